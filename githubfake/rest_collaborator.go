package githubfake

import (
	"net/http"
	"strings"
)

// getPermission answers collaborators/LOGIN/permission, which only those who can push may ask.
func (c *repoCall) getPermission(path string) response {
	login, isPermission := strings.CutSuffix(path, "/permission")
	var named *User
	mayAsk, permission := false, "none"
	c.fake.locked(func() {
		named, mayAsk = c.fake.users[strings.ToLower(login)], c.repo.canPush(c.user)
		switch {
		case named == nil:
		case c.repo.canPush(named):
			permission = "write"
		case c.repo.hasMember(named) || !c.state.private:
			permission = "read"
		}
	})
	switch {
	case isPermission && !mayAsk:
		return failure(http.StatusForbidden, "Must have push access to view collaborator permission.")
	case !isPermission || named == nil:
		return notFound()
	}
	return jsonResponse(struct {
		Permission string   `json:"permission"`
		User       userJSON `json:"user"`
	}{permission, c.describeUser(named)})
}
