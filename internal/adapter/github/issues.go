package github

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	gh "github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/internal/repo/issue"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// post is what an issue, a pull request and a comment all have.
type post struct {
	User      struct{ Login string }
	Body      string
	CreatedAt time.Time `json:"created_at"`
}

// author is "ghost" for an account that was deleted, as on GitHub's pages.
func (p post) author() string { return cmp.Or(p.User.Login, "ghost") }

type merging struct {
	MergedAt *time.Time `json:"merged_at"`
}

// issueAnswer is the answer of issues/N, which has PullRequest if it is one, or of pulls/N.
type issueAnswer struct {
	post
	merging
	Number, Comments int
	Title, State     string
	PullRequest      *merging `json:"pull_request"`
}

// Issue implements issue.GitHub.
func (c *Client) Issue(ctx context.Context, access source.Access, number int) (issue.Issue, error) {
	var answer issueAnswer
	path := inRepository(access.Repository, "/issues/%d", number)
	response, err := c.get(ctx, access.Credential, path, &answer)
	switch {
	case wasRedirected(response, path): // by its id, a repository never moves, so the issue did
		return issue.Issue{}, source.Refuse(source.NotFound, "Issue %d was transferred to another repository.", number)
	case absent(err) && response.StatusCode == http.StatusGone:
		return issue.Issue{}, source.Refuse(source.NotFound, "Issue %d was deleted, or the repository has issues turned off.", number)
	case absent(err):
		return issue.Issue{}, source.Refuse(source.NotFound, "The repository has no issue or pull request %d.", number)
	case source.ReasonOf(err) == source.AccessDenied && response != nil && response.StatusCode == http.StatusForbidden:
		// issues/N needs the Issues permission even for a pull request, which its own permission may still let us read.
		if _, asPull := c.get(ctx, access.Credential, inRepository(access.Repository, "/pulls/%d", number), &answer); asPull != nil {
			return issue.Issue{}, err
		}
		answer.PullRequest = &answer.merging
	case err != nil:
		return issue.Issue{}, err
	}
	if answer.Number != number || answer.State != "open" && answer.State != "closed" {
		return issue.Issue{}, errGarbled()
	}
	found := issue.Issue{
		Number: number, Kind: issue.Plain, Title: answer.Title, State: answer.State,
		Author: answer.author(), Date: answer.CreatedAt.UTC(), Body: answer.Body, TotalComments: answer.Comments,
	}
	if answer.PullRequest != nil {
		if found.Kind = issue.Pull; answer.PullRequest.MergedAt != nil {
			found.State = "merged"
		}
	}
	return found, nil
}

func wasRedirected(response *gh.Response, path string) bool {
	return response != nil && response.Response != nil && response.Request != nil && !strings.HasSuffix(response.Request.URL.Path, path)
}

// IssueComments implements issue.GitHub.
func (c *Client) IssueComments(ctx context.Context, access source.Access, number, page int) ([]issue.Comment, bool, error) {
	var listed []post
	path := inRepository(access.Repository, "/issues/%d/comments?per_page=%d&page=%d", number, issue.CommentsPerPage, page)
	response, err := c.get(ctx, access.Credential, path, &listed)
	if err != nil {
		return nil, false, err
	}
	if listed == nil {
		return nil, false, errGarbled()
	}
	comments := make([]issue.Comment, len(listed))
	for i, comment := range listed {
		comments[i] = issue.Comment{Author: comment.author(), Date: comment.CreatedAt.UTC(), Body: comment.Body}
	}
	return comments, response.NextPage != 0, nil
}
