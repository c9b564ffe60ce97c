// Package comment keeps one comment up to date on a pull request, with a workflow's own token. It is the only code that writes to GitHub,
// and the service does not import it. As in the package above, its errors have none of GitHub's words.
package comment

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	gh "github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/internal/adapter/github"
)

const (
	// marker starts the comment. It is not shown.
	marker = "<!-- groundplan -->\n"
	// workflowLogin is the author of what a workflow's token writes.
	workflowLogin = "github-actions[bot]"
	// maxPages of 100 hold more comments than GitHub allows on a pull request, which is 2,500.
	maxPages = 30
	patience = 30 * time.Second
)

// ErrNotAllowed says that the token may not comment, as that of a pull request from a fork may not.
var ErrNotAllowed = errors.New("the token may not comment")

// Thread is the conversation of one pull request.
type Thread struct {
	client      *gh.Client
	owner, name string
	number      int
}

// On returns the thread of a pull request in OWNER/NAME, on the GitHub whose REST API is at an address. It sends nothing.
func On(apiURL, token, repository string, number int) (Thread, error) {
	api, err := github.ParseSecureURL(strings.TrimRight(apiURL, "/") + "/")
	if err != nil {
		return Thread{}, fmt.Errorf("GITHUB_API_URL: %w", err)
	}
	owner, name, isNamed := strings.Cut(repository, "/")
	if !isNamed {
		return Thread{}, errors.New("GITHUB_REPOSITORY must be OWNER/NAME")
	}
	// A workflow knows its repository's present name, so nothing needs a redirect, which the token would follow to any host.
	direct := &http.Client{Timeout: patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	client := gh.NewClient(direct).WithAuthToken(token)
	client.BaseURL = api
	return Thread{client, url.PathEscape(owner), url.PathEscape(name), number}, nil
}

// Write makes a text that of our comment, and posts one if there is none.
func (t Thread) Write(ctx context.Context, text string) error {
	isThere, err := t.Amend(ctx, text)
	if err != nil || isThere {
		return err
	}
	_, response, err := t.client.Issues.CreateComment(ctx, t.owner, t.name, t.number, &gh.IssueComment{Body: new(marker + text)})
	return failure("post the comment", response, err)
}

// Amend makes a text that of our comment, if there is one.
func (t Thread) Amend(ctx context.Context, text string) (isThere bool, err error) {
	ours, err := t.find(ctx)
	if ours == nil || strings.TrimSpace(ours.GetBody()) == strings.TrimSpace(marker+text) {
		return ours != nil, err
	}
	_, response, err := t.client.Issues.EditComment(ctx, t.owner, t.name, ours.GetID(), &gh.IssueComment{Body: new(marker + text)})
	return true, failure("edit the comment", response, err)
}

// find returns our comment, or nil. Anyone can type the marker, and a token may edit other people's comments, so the author must be us too.
func (t Thread) find(ctx context.Context) (*gh.IssueComment, error) {
	login := ""
	options := &gh.IssueListCommentsOptions{ListOptions: gh.ListOptions{PerPage: 100}}
	for range maxPages {
		comments, response, err := t.client.Issues.ListComments(ctx, t.owner, t.name, t.number, options)
		if err != nil {
			return nil, failure("read the comments", response, err)
		}
		for _, comment := range comments {
			if !strings.HasPrefix(comment.GetBody(), strings.TrimSpace(marker)) {
				continue
			}
			if login == "" {
				if login, err = t.login(ctx); err != nil {
					return nil, err
				}
			}
			if comment.GetUser().GetLogin() == login {
				return comment, nil
			}
		}
		if options.Page = response.NextPage; options.Page == 0 {
			return nil, nil
		}
	}
	return nil, errors.New("read the comments: there are too many")
}

// login returns whom the token writes as. GitHub tells a person's token, and refuses a workflow's.
func (t Thread) login(ctx context.Context) (string, error) {
	user, response, err := t.client.Users.Get(ctx, "")
	if err = failure("ask whose the token is", response, err); errors.Is(err, ErrNotAllowed) {
		return workflowLogin, nil
	}
	return user.GetLogin(), err
}

func failure(doing string, response *gh.Response, err error) error {
	_, isPlainRefusal := errors.AsType[*gh.ErrorResponse](err) // a rate limit has a type of its own
	switch {
	case err == nil:
		return nil
	case response == nil || response.Response == nil:
		return fmt.Errorf("%s: GitHub did not answer", doing)
	case isPlainRefusal && response.StatusCode == http.StatusForbidden:
		return ErrNotAllowed
	}
	return fmt.Errorf("%s: GitHub answered with status %d", doing, response.StatusCode)
}
