package github

import (
	"context"
	"net/url"

	gh "github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const pullBytes = 700 // as cached, with a long title and without its description

// Pull implements history.GitHub, with one conditional request.
func (c *Client) Pull(ctx context.Context, access source.Access, number int) (history.PullRequest, error) {
	found, _, err := getConditional(ctx, c, access.Credential, inRepository(access.Repository, "/pulls/%d", number),
		func(pull gh.PullRequest, _ *gh.Response) (history.PullRequest, int, error) {
			found, err := toPull(access.Repository, &pull)
			found.Description = pull.GetBody()
			return found, pullBytes + len(found.Description), err
		})
	if absent(err) {
		return history.PullRequest{}, nil
	}
	return found, err
}

// PullsFrom implements branch.GitHub.
func (c *Client) PullsFrom(ctx context.Context, access source.Access, branch string) (own []history.PullRequest, err error) {
	pulls, err := c.listPulls(ctx, access, url.Values{"state": {"all"}, "head": {access.Repository.Owner + ":" + branch}, "per_page": {"10"}})
	for _, pull := range pulls {
		if pull.Branch == branch { // the owner may have a fork too, and GitHub ignores a filter that it cannot read
			own = append(own, pull)
		}
	}
	return own, err
}

// OpenPulls implements branch.GitHub.
func (c *Client) OpenPulls(ctx context.Context, access source.Access) ([]history.PullRequest, error) {
	return c.listPulls(ctx, access, url.Values{"state": {"open"}, "per_page": {"30"}})
}

// listPulls returns one page, the newest first, with one conditional request.
func (c *Client) listPulls(ctx context.Context, access source.Access, query url.Values) ([]history.PullRequest, error) {
	pulls, _, err := getConditional(ctx, c, access.Credential, inRepository(access.Repository, "/pulls?%s", query.Encode()),
		func(listed []*gh.PullRequest, _ *gh.Response) (pulls []history.PullRequest, bytes int, err error) {
			pulls = make([]history.PullRequest, len(listed))
			for i := 0; i < len(listed) && err == nil; i++ {
				pulls[i], err = toPull(access.Repository, listed[i])
			}
			return pulls, len(pulls) * pullBytes, err
		})
	if absent(err) { // the repository has pull requests turned off
		return nil, nil
	}
	return pulls, err
}

func toPull(repository source.Repository, pull *gh.PullRequest) (history.PullRequest, error) {
	head, base := pull.GetHead(), pull.GetBase()
	found := history.PullRequest{
		Number: pull.GetNumber(), Head: source.ObjectID(head.GetSHA()), Base: source.ObjectID(base.GetSHA()), BaseBranch: base.GetRef(),
		IsOpen: pull.GetState() == "open", MergedAt: pull.GetMergedAt().Time, Title: pull.GetTitle(),
	}
	if head.GetRepo().GetID() == repository.ID {
		found.Branch = head.GetRef()
	} else {
		found.ForkBranch = head.GetLabel()
	}
	if !found.Head.Valid() || !found.Base.Valid() {
		return history.PullRequest{}, errGarbled()
	}
	return found, nil
}
