package github

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"strings"

	gh "github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// checkedID returns an id that GitHub sent, or "" if it answered that there is none.
func checkedID(text string, err error) (source.ObjectID, error) {
	switch id := source.ObjectID(strings.TrimSpace(text)); {
	case absent(err):
		return "", nil
	case err != nil:
		return "", err
	case id.Valid():
		return id, nil
	}
	return "", errGarbled()
}

func escapeSegments(name string) string { return strings.ReplaceAll(url.PathEscape(name), "%2F", "/") }

// RefCommit implements history.GitHub. git/ref matches a name exactly, but only commits/ sees through
// an annotated tag, so for a tag both are asked.
func (c *Client) RefCommit(ctx context.Context, access source.Access, kind history.RefKind, name string) (source.ObjectID, error) {
	var (
		group     task.Group
		peeled    source.ObjectID
		namespace = "heads/"
	)
	if kind == history.Tag {
		namespace = "tags/"
		group.Go(func() (err error) {
			peeled, err = c.ExpandCommit(ctx, access, "tags/"+name)
			return err
		})
	}
	var ref gh.Reference
	_, err := c.get(ctx, access.Credential, inRepository(access.Repository, "/git/ref/%s", escapeSegments(namespace+name)), &ref)
	id, err := checkedID(ref.GetObject().GetSHA(), err)
	if err = cmp.Or(group.Wait(), err); err != nil || id == "" || kind == history.Branch {
		return id, err
	}
	return peeled, nil
}

// BranchNow implements branch.GitHub. Only branches/ redirects from a name that a branch had.
func (c *Client) BranchNow(ctx context.Context, access source.Access, name string) (now string, tip source.ObjectID, err error) {
	var found gh.Branch
	_, err = c.get(ctx, access.Credential, inRepository(access.Repository, "/branches/%s", escapeSegments(name)), &found)
	if tip, err = checkedID(found.GetCommit().GetSHA(), err); tip == "" {
		return "", "", err
	}
	return found.GetName(), tip, nil
}

// ExpandCommit implements history.GitHub.
func (c *Client) ExpandCommit(ctx context.Context, access source.Access, name string) (source.ObjectID, error) {
	var id strings.Builder
	_, err := c.get(ctx, access.Credential, inRepository(access.Repository, "/commits/%s", escapeSegments(name)), &id,
		withHeader("Accept", "application/vnd.github.sha"))
	return checkedID(id.String(), err)
}

// MergeBase implements history.GitHub. Only a comparison's first page has files, so the second is asked for.
func (c *Client) MergeBase(ctx context.Context, access source.Access, a, b source.ObjectID) (source.ObjectID, error) {
	var comparison gh.CommitsComparison
	_, err := c.get(ctx, access.Credential, inRepository(access.Repository, "/compare/%s...%s?per_page=1&page=2", a, b), &comparison)
	return checkedID(comparison.GetMergeBaseCommit().GetSHA(), err)
}

// RefPage implements history.GitHub.
func (c *Client) RefPage(ctx context.Context, access source.Access, kind history.RefKind, page int) ([]history.Ref, bool, error) {
	collection := "branches"
	if kind == history.Tag {
		collection = "tags"
	}
	var listed []*gh.RepositoryTag // a branch has the same name and commit
	response, err := c.get(ctx, access.Credential, inRepository(access.Repository, "/%s?per_page=100&page=%d", collection, page), &listed)
	if err != nil {
		return nil, false, err
	}
	var refs []history.Ref
	for _, ref := range listed {
		id, err := checkedID(ref.GetCommit().GetSHA(), nil)
		if err != nil {
			return nil, false, err
		}
		refs = append(refs, history.Ref{Name: ref.GetName(), Kind: kind, Commit: id})
	}
	return refs, response.NextPage != 0, nil
}

// LogPage implements history.GitHub.
func (c *Client) LogPage(ctx context.Context, access source.Access, path string, size, page int) ([]history.Commit, bool, error) {
	query := url.Values{"sha": {string(access.Commit)}, "per_page": {strconv.Itoa(size)}, "page": {strconv.Itoa(page)}}
	if path != "" {
		query.Set("path", path)
	}
	var listed []*gh.RepositoryCommit
	response, err := c.get(ctx, access.Credential, inRepository(access.Repository, "/commits?%s", query.Encode()), &listed)
	if err != nil {
		return nil, false, err
	}
	if listed == nil {
		return nil, false, errGarbled()
	}
	commits := make([]history.Commit, len(listed))
	for i, commit := range listed {
		author := commit.GetCommit().GetAuthor()
		commits[i] = history.Commit{Author: author.GetName(), Date: author.GetDate().UTC(), Message: commit.GetCommit().GetMessage()}
		if commits[i].Commit, err = checkedID(commit.GetSHA(), nil); err == nil {
			commits[i].Parents, err = parentIDs(commit.Parents)
		}
		if err != nil {
			return nil, false, err
		}
	}
	return commits, response.NextPage != 0, nil
}

func parentIDs(parents []*gh.Commit) (ids []source.ObjectID, err error) {
	ids = make([]source.ObjectID, len(parents))
	for i := 0; i < len(ids) && err == nil; i++ {
		ids[i], err = checkedID(parents[i].GetSHA(), nil)
	}
	return ids, err
}
