package github

import (
	"context"
	"net/url"

	gh "github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Rights implements plan.GitHub, with one conditional request.
func (c *Client) Rights(ctx context.Context, credential source.Credential, repository int64) (connection.Rights, error) {
	rights, _, err := getConditional(ctx, c, credential, inRepository(source.Repository{ID: repository}, ""),
		func(found listedRepository, _ *gh.Response) (connection.Rights, int, error) {
			if found.ID != repository {
				return connection.Rights{}, 0, errGarbled()
			}
			return connection.Rights{CanRead: true, CanPush: found.Permissions.Push, IsPrivate: found.Private, IsInternal: found.isInternal()}, 0, nil
		})
	return rights, err
}

// PersonNamed implements plan.GitHub.
func (c *Client) PersonNamed(ctx context.Context, credential source.Credential, login string) (connection.User, error) {
	var user gh.User
	switch _, err := c.get(ctx, credential, "users/"+url.PathEscape(login), &user); {
	case absent(err):
		return connection.User{}, nil
	case err != nil:
		return connection.User{}, err
	case user.GetID() == 0 || user.GetLogin() == "":
		return connection.User{}, errGarbled()
	case user.GetType() != "User":
		return connection.User{}, nil
	}
	return connection.User{ID: user.GetID(), Login: user.GetLogin()}, nil
}

// RightsOf implements plan.GitHub.
func (c *Client) RightsOf(ctx context.Context, credential source.Credential, repository int64, login string) (connection.Rights, error) {
	var level gh.RepositoryPermissionLevel
	path := inRepository(source.Repository{ID: repository}, "/collaborators/%s/permission", url.PathEscape(login))
	if _, err := c.get(ctx, credential, path, &level); err != nil {
		return connection.Rights{}, err
	}
	switch level.GetPermission() {
	case "admin", "write":
		return connection.Rights{CanRead: true, CanPush: true}, nil
	case "read":
		return connection.Rights{CanRead: true}, nil
	case "none":
		return connection.Rights{}, nil
	}
	return connection.Rights{}, errGarbled()
}
