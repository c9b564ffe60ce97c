package signin

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/base/secret"
)

// Everyone is the entry of the allowed users that lets any GitHub user in.
const Everyone = "*"

// Lists are the operator's allow-lists. While both are empty no account is made, and those that exist stay as they are.
type Lists struct {
	// Users are logins, ids in the form id:12345, or Everyone.
	Users         []string
	Organizations []string
}

// AreEmpty reports whether the operator has yet to say who may use the service.
func (l Lists) AreEmpty() bool { return len(l.Users)+len(l.Organizations) == 0 }

// digest tells these lists from others, so that a change is acted on at once.
func (l Lists) digest() string { return secret.HashOf(fmt.Sprint(l.Users, l.Organizations)).String() }

// nameID reports whether the lists let a user in whatever their login is.
func (l Lists) nameID(user connection.User) bool {
	return slices.Contains(l.Users, Everyone) || slices.Contains(l.Users, "id:"+strconv.FormatInt(user.ID, 10))
}

// name reports whether the lists let a user in without a question to GitHub.
func (l Lists) name(user connection.User) bool {
	return l.nameID(user) || slices.ContainsFunc(l.Users, func(login string) bool { return strings.EqualFold(login, user.Login) })
}
