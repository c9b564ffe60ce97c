package githubfake

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

type pullJSON struct {
	threadJSON
	URL      string       `json:"url"`
	HTMLURL  string       `json:"html_url"`
	Head     pullSideJSON `json:"head"`
	Base     pullSideJSON `json:"base"`
	Merged   bool         `json:"merged"`
	MergedAt *time.Time   `json:"merged_at"`
	// MergeCommit is a test merge while the pull request is open, so it does not mean that it was merged.
	MergeCommit  *string `json:"merge_commit_sha"`
	Mergeable    *bool   `json:"mergeable"`
	Commits      int     `json:"commits"`
	ChangedFiles int     `json:"changed_files"`
}

type pullSideJSON struct {
	SHA   string    `json:"sha"`
	Ref   string    `json:"ref,omitempty"`
	Label string    `json:"label,omitempty"`
	Repo  *repoJSON `json:"repo"` // null for a head without a branch, as when its fork was deleted
}

func (c *repoCall) describePullSide(side pullSide) pullSideJSON {
	if side.branch == "" {
		return pullSideJSON{SHA: side.commit}
	}
	return pullSideJSON{SHA: side.commit, Ref: side.branch, Label: c.state.owner.login + ":" + side.branch, Repo: new(c.describeRepo(c.state))}
}

func (p pull) mergedAtJSON() *time.Time {
	if !p.merged() {
		return nil
	}
	return new(p.mergedAt.UTC().Truncate(time.Second))
}

func (c *repoCall) describePull(number int, t thread) pullJSON {
	p := t.pull
	described := pullJSON{
		threadJSON: t.describe(number),
		URL:        c.apiURL(fmt.Sprint("pulls/", number)), HTMLURL: c.webURL(fmt.Sprint("pull/", number)),
		Head: c.describePullSide(p.head), Base: c.describePullSide(p.base),
		Merged: p.merged(), MergedAt: p.mergedAtJSON(), Commits: p.commits, ChangedFiles: p.changedFiles,
	}
	if p.merged() {
		described.MergeCommit = &p.mergeCommit
	}
	return described
}

// getPull answers pulls/{number}, and pulls.
func (c *repoCall) getPull(digits string) response {
	if digits == "" {
		return c.listPulls()
	}
	t, number, _ := c.thread(digits)
	if t.pull == nil {
		return notFound()
	}
	described := c.describePull(number, t)
	if t.state() == stateOpen && t.pull.head.branch != "" {
		switch id, err := c.repo.testMerge(*t.pull); {
		case errors.Is(err, ErrConflict):
			described.Mergeable = new(false)
		case err != nil:
			return storeFailure(err, notFound())
		default:
			described.Mergeable, described.MergeCommit = new(true), &id
		}
	}
	return jsonResponse(described)
}

// listPulls answers pulls, the newest first. Like GitHub, it ignores a head that is not OWNER:BRANCH.
func (c *repoCall) listPulls() response {
	query := c.request.URL.Query()
	state := cmp.Or(query.Get("state"), stateOpen)
	owner, branch, isOfHead := strings.Cut(query.Get("head"), ":")
	var threads []thread
	c.fake.locked(func() { threads = slices.Clone(c.repo.threads) })
	list := []pullJSON{}
	for i, t := range slices.Backward(threads) {
		switch {
		case t.pull == nil, state != "all" && t.state() != state:
		case isOfHead && (!strings.EqualFold(owner, c.state.owner.login) || t.pull.head.branch != branch):
		default:
			listed := c.describePull(i+1, t)
			listed.Merged, listed.Commits, listed.ChangedFiles = false, 0, 0 // a list has none of these
			list = append(list, listed)
		}
	}
	from, to, link := c.page(len(list))
	return jsonResponse(list[from:to]).with("Link", link)
}
