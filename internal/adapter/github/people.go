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

// QuotaLeft implements plan.GitHub.
func (c *Client) QuotaLeft(ctx context.Context, credential source.Credential) (float64, error) {
	var limits struct {
		Resources struct {
			Core struct{ Limit, Remaining float64 }
		}
	}
	_, err := c.get(ctx, credential, "rate_limit", &limits)
	if core := limits.Resources.Core; err == nil && core.Limit > 0 {
		return core.Remaining / core.Limit, nil
	}
	if absent(err) { // an Enterprise Server without rate limits
		return 1, nil
	}
	return 1, err
}
