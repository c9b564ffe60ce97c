package github

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	gh "github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// User implements connection.GitHub.
func (c *Client) User(ctx context.Context, credential source.Credential) (connection.User, error) {
	user, response, err := c.rest(credential).Users.Get(ctx, "")
	if err := classify(response, err); err != nil {
		return connection.User{}, neverAbsent(err)
	}
	if user.GetID() == 0 || user.GetLogin() == "" {
		return connection.User{}, errGarbled()
	}
	return connection.User{ID: user.GetID(), Login: user.GetLogin()}, nil
}

// neverAbsent is for a path that every GitHub has.
func neverAbsent(err error) error {
	if absent(err) {
		return source.Outage("status 404: the address is not GitHub's API")
	}
	return err
}

// Ping reports whether the REST API answers, without a credential.
func (c *Client) Ping(ctx context.Context) error {
	_, err := c.get(ctx, source.Credential{}, "meta", &struct{}{})
	if reason := source.ReasonOf(err); reason == source.AccessDenied || reason == source.RateLimited {
		return nil // a private instance, or a busy address; either way GitHub is there
	}
	return neverAbsent(err)
}

const repositoryBytes = 160 // as cached

// listedRepository is the little that the picker needs of a repository's 6 KB.
type listedRepository struct {
	ID         int64                  `json:"id"`
	Name       string                 `json:"name"`
	Owner      struct{ Login string } `json:"owner"`
	Private    bool                   `json:"private"`
	Visibility string                 `json:"visibility"`
	PushedAt   time.Time              `json:"pushed_at"`
	// Permissions are the user's own in the repository, whatever their token was narrowed to.
	Permissions struct{ Push bool } `json:"permissions"`
}

func (r listedRepository) isInternal() bool { return r.Visibility == "internal" }

// RepositoryPage implements connection.Lister.
func (c *Client) RepositoryPage(ctx context.Context, credential source.Credential, number int) (connection.Page, error) {
	path := fmt.Sprintf("user/repos?sort=pushed&direction=desc&per_page=%d&page=%d", connection.PageSize, number)
	page, err := getPage(ctx, c, credential, path, func(listed []listedRepository) []listedRepository { return listed })
	return page, neverAbsent(err)
}

func getPage[Body any](
	ctx context.Context, c *Client, credential source.Credential, path string, unwrap func(Body) []listedRepository,
) (connection.Page, error) {
	page, response, err := getConditional(ctx, c, credential, path, func(body Body, response *gh.Response) (connection.Page, int, error) {
		page := connection.Page{More: response.NextPage != 0, Last: response.LastPage}
		if strings.HasPrefix(response.Header.Get("X-GitHub-SSO"), "partial-results") {
			page.HiddenBy = source.SSORequired
		}
		for _, r := range unwrap(body) {
			page.Repositories = append(page.Repositories, connection.Repository{
				Repository: source.Repository{ID: r.ID, Owner: r.Owner.Login, Name: r.Name}, Private: r.Private, PushedAt: r.PushedAt,
				CanPush: r.Permissions.Push, Internal: r.isInternal(),
			})
		}
		return page, len(page.Repositories) * repositoryBytes, nil
	})
	// An ETag covers a page's content, not what follows it: a full page may have gained a successor.
	if err == nil && response.StatusCode == http.StatusNotModified {
		if response.Header.Get("Link") != "" {
			page.More, page.Last = response.NextPage != 0, response.LastPage
		} else if len(page.Repositories) == connection.PageSize {
			page.More = true
		}
	}
	return page, err
}

// Head implements plan.GitHub.
func (c *Client) Head(ctx context.Context, credential source.Credential, wanted source.Repository) (source.Head, error) {
	repository, branch, err := c.repository(ctx, credential, wanted)
	if err != nil {
		return source.Head{}, err
	}
	ref, response, err := c.rest(credential).Git.GetRef(ctx, repository.Owner, repository.Name, "heads/"+branch)
	if err := classify(response, err); absent(err) {
		return source.Head{}, source.Refuse(source.EmptyRepository,
			"%s has no commit on its default branch. Push one, then try again.", repository)
	} else if err != nil {
		return source.Head{}, err
	}
	commit := source.ObjectID(ref.GetObject().GetSHA())
	if !commit.Valid() {
		return source.Head{}, errGarbled()
	}
	return source.Head{Pin: source.Pin{Repository: repository, Commit: commit}, Branch: branch}, nil
}

// repository returns a repository as GitHub spells it now, and its default branch.
func (c *Client) repository(
	ctx context.Context, credential source.Credential, wanted source.Repository,
) (source.Repository, string, error) {
	var (
		found    *gh.Repository
		response *gh.Response
		err      error
	)
	if wanted.ID != 0 {
		found, response, err = c.rest(credential).Repositories.GetByID(ctx, wanted.ID)
	} else {
		found, response, err = c.rest(credential).Repositories.Get(ctx, wanted.Owner, wanted.Name)
	}
	if err := classify(response, err); absent(err) && wanted.ID == 0 {
		return source.Repository{}, "", source.Refuse(source.NotFound,
			"GitHub shows this connection no repository named %s. Check the name, and that the connection was granted it.", wanted)
	} else if err != nil {
		return source.Repository{}, "", err
	}
	repository := source.Repository{ID: found.GetID(), Owner: found.GetOwner().GetLogin(), Name: found.GetName()}
	if _, err := source.NameRepository(repository.Owner, repository.Name); err != nil || repository.ID == 0 || found.GetDefaultBranch() == "" {
		return source.Repository{}, "", errGarbled()
	}
	return repository, found.GetDefaultBranch(), nil
}

// byName calls use with the repository's name, for the interfaces that cannot address it by id. If
// that fails in a way that a stale name could explain, it looks the name up and calls once more.
func (c *Client) byName(ctx context.Context, access source.Access, use func(source.Repository) error) error {
	named, renamed := c.names.Get(access.Repository.ID)
	if !renamed {
		named = access.Repository
	}
	err := use(named)
	if !absent(err) && (source.ReasonOf(err) != source.AccessDenied || source.IsDeadToken(err)) {
		return err
	}
	present, _, lookupErr := c.repository(ctx, access.Credential, access.Repository)
	if lookupErr != nil {
		return lookupErr
	}
	if present == named {
		return err
	}
	c.names.Put(present.ID, present, 0)
	return use(present)
}
