package githubfake

import (
	"fmt"
	"strconv"
)

// pull is a pull request, which stays as it was opened.
type pull struct {
	Number       int      `json:"number"`
	State        string   `json:"state"`
	Merged       bool     `json:"merged"`
	Head         pullSide `json:"head"`
	Base         pullSide `json:"base"`
	ChangedFiles int      `json:"changed_files"`
}

type pullSide struct {
	SHA string `json:"sha"`
	Ref string `json:"ref,omitempty"`
}

// AddPull opens a pull request against the branch's present tip, points
// refs/pull/N/head at headCommit, and returns N. An unknown commit or branch, or
// unrelated histories, fail as in [Fake.MustAddRepo].
func (r *Repo) AddPull(headCommit, baseBranch string) (number int) {
	r.fake.must(r.update("open a pull request on", func(s *store) error {
		if _, err := s.commit(headCommit); err != nil {
			return fmt.Errorf("commit %q: %w", headCommit, err)
		}
		base, err := s.resolve(branchRef(baseBranch))
		if err != nil {
			return fmt.Errorf("branch %q: %w", baseBranch, err)
		}
		common, err := s.mergeBase(base.id, headCommit)
		if err != nil {
			return fmt.Errorf("common ancestor: %w", err)
		}
		files, err := s.diff(common.id, headCommit)
		if err != nil {
			return err
		}
		r.fake.locked(func() {
			number = len(r.pulls) + 1
			r.pulls = append(r.pulls, pull{
				Number: number, State: "open", ChangedFiles: len(files),
				Head: pullSide{SHA: headCommit}, Base: pullSide{SHA: base.id, Ref: baseBranch},
			})
		})
		return s.setRef(fmt.Sprintf("refs/pull/%d/head", number), headCommit)
	}))
	return number
}

// getPull answers pulls/{number}.
func (c *repoCall) getPull(digits string) response {
	var pulls []pull
	c.fake.locked(func() { pulls = c.repo.pulls })
	number, err := strconv.Atoi(digits)
	if err != nil || number < 1 || number > len(pulls) {
		return notFound()
	}
	return jsonResponse(pulls[number-1])
}
