package account

import (
	"regexp"
	"strings"
)

// LoginPattern matches a GitHub login. An underscore is in those of enterprises' managed users.
const LoginPattern = `[A-Za-z0-9][A-Za-z0-9_-]{0,38}`

var typedLogin = regexp.MustCompile(`^(?:@|https?://[^/\s]+/)?(` + LoginPattern + `)/?$`)

// ParseLogin reads a GitHub login as people type it: bare, after an @, or as the address of its profile.
func ParseLogin(typed string) (login string, isLogin bool) {
	match := typedLogin.FindStringSubmatch(strings.TrimSpace(typed))
	if match == nil {
		return "", false
	}
	return match[1], true
}
