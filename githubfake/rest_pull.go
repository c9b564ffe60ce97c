package githubfake

import (
	"errors"
	"fmt"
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

// getPull answers pulls/{number}.
func (c *repoCall) getPull(digits string) response {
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
