package plan

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// identify gives people their GitHub ids, and returns each once. field is a login's place in the request, with # for its index.
func (h *Handle) identify(ctx context.Context, people []Person, field string) (identified []Person, err error) {
	if len(people) > MaxPeople {
		return nil, errTooManyPeople()
	}
	logins, fieldOf := make([]string, len(people)), func(i int) string { return strings.Replace(field, "#", strconv.Itoa(i), 1) }
	for i, person := range people {
		login, isLogin := account.ParseLogin(person.Login)
		logins[i] = login
		if !isLogin {
			return nil, fault.Invalid(fieldOf(i), "%q is not a GitHub login.", source.Printable(person.Login, 100))
		}
	}
	members, err := h.lookUp(ctx, logins, true)
	if err != nil {
		return nil, err
	}
	for i, person := range people {
		person.GitHubID, person.Login = members[i].GitHubID, members[i].Login
		switch at := indexOfUser(identified, person.GitHubID); {
		case person.GitHubID == 0:
			return nil, fault.Invalid(fieldOf(i), "GitHub has no person with the login %s. An organisation or a team cannot be named.",
				logins[i])
		case at < 0:
			identified = append(identified, person)
		case identified[at].Role != person.Role:
			return nil, fault.Invalid(fieldOf(i), "%s is named twice, as %s and as %s.", person.Login, identified[at].Role, person.Role)
		}
	}
	return identified, nil
}

// lookUp returns who has each login, or the zero Member. One that the plan has already keeps its meaning, even if GitHub has
// since given it to someone else. GitHub is asked about the others if askGitHub is set.
func (h *Handle) lookUp(ctx context.Context, logins []string, askGitHub bool) ([]account.Member, error) {
	if len(logins) == 0 {
		return nil, nil
	}
	shares, err := h.Shares(ctx)
	if err != nil {
		return nil, err
	}
	known := []account.Member{}
	for _, person := range shares.People {
		known = append(known, person.member())
	}
	if h.Owner.GitHubID != 0 {
		known = append(known, h.Owner)
	}
	members := make([]account.Member, len(logins))
	group, ctx := task.WithContext(ctx)
	group.SetLimit(askedAtOnce)
	for i, login := range logins {
		if at := slices.IndexFunc(known, func(m account.Member) bool { return strings.EqualFold(m.Login, login) }); at >= 0 {
			members[i] = known[at]
		} else if askGitHub {
			group.Go(func() error {
				user, err := asCaller(ctx, h.caller, h.tokens, func(credential source.Credential) (connection.User, error) {
					return h.service.GitHub.PersonNamed(ctx, credential, login)
				})
				members[i] = account.Member{GitHubID: user.ID, Login: user.Login}
				return err
			})
		}
	}
	return members, group.Wait()
}

// Members returns the people who have some logins, and who may have the plan.
func (h *Handle) Members(ctx context.Context, logins []string) ([]account.Member, error) {
	members, err := h.lookUp(ctx, logins, h.Reach.Audience != Private)
	return slices.DeleteFunc(members, func(m account.Member) bool { return m.GitHubID == 0 }), unlessDenied(err)
}
