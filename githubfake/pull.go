package githubfake

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
)

// PullRequest describes a pull request to open.
type PullRequest struct {
	// Title is required.
	Title, Body string
	// Head is the branch with the changes.
	Head string
	// Base is the branch to merge into: the default branch if empty.
	Base string
	// Author is a login. An empty one is an account that was deleted.
	Author string
}

// pull is what a pull request has and an issue lacks.
type pull struct {
	head pullSide // without a branch if AddPull opened it
	// base is the base branch as it was when the head last moved. A push to the base, or the merge, leaves it alone.
	base         pullSide
	commits      int
	changedFiles int
	mergeCommit  string // empty until it is merged
	mergedAt     time.Time
}

type pullSide struct{ branch, commit string }

func (p pull) merged() bool { return p.mergeCommit != "" }

func pullRef(number int) string { return fmt.Sprintf("refs/pull/%d/head", number) }

// comparePull returns an open pull request of head against base, or errMissing for unrelated histories.
func (s *store) comparePull(base, head pullSide) (pull, error) {
	common, err := s.mergeBase(base.commit, head.commit)
	if err != nil {
		return pull{}, fmt.Errorf("common ancestor: %w", err)
	}
	files, diffErr := s.diff(common.id, head.commit)
	commits, listErr := s.revList(base.commit+".."+head.commit, "--")
	return pull{head: head, base: base, commits: len(commits), changedFiles: len(files)}, errors.Join(diffErr, listErr)
}

// AddPull opens a pull request against the branch's present tip, points
// refs/pull/N/head at headCommit for good, and returns N. An unknown commit or branch, or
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
		opened, err := s.comparePull(pullSide{baseBranch, base.id}, pullSide{commit: headCommit})
		if err != nil {
			return err
		}
		number = r.addThread(thread{pull: &opened})
		return s.setRef(pullRef(number), headCommit)
	}))
	return number
}

// OpenPull opens a pull request and returns its number. While it is open, its head and refs/pull/N/head
// follow the head branch. It closes if either branch is deleted, and counts as merged if a push brings its
// head into the base.
//
// Like GitHub, it refuses an empty title, an unknown branch, a head that adds no commit or shares no
// history, and a second open pull request between the same branches.
func (r *Repo) OpenPull(request PullRequest) (number int, err error) {
	err = r.update("open a pull request on", func(s *store) error {
		if r.snapshot().archived {
			return errArchived
		}
		if strings.TrimSpace(request.Title) == "" {
			return invalidField("title", "missing_field")
		}
		opened, err := r.proposePull(s, cmp.Or(request.Base, r.DefaultBranch()), request.Head)
		if err != nil {
			return err
		}
		number = r.addThread(thread{Issue: Issue{Title: request.Title, Body: request.Body, Author: request.Author}, pull: &opened})
		return s.setRef(pullRef(number), opened.head.commit)
	})
	return number, err
}

// proposePull compares two branches, or refuses them if no pull request can be opened between them.
func (r *Repo) proposePull(s *store, baseBranch, headBranch string) (pull, error) {
	base, baseErr := s.tip(baseBranch)
	head, headErr := s.tip(headBranch)
	switch err := errors.Join(baseErr, headErr); {
	case err != nil:
		return pull{}, err
	case base == nil:
		return pull{}, invalidField("base", "invalid")
	case head == nil:
		return pull{}, invalidField("head", "invalid")
	}
	for _, other := range r.followedPulls() {
		if other.base.branch == baseBranch && other.head.branch == headBranch {
			return pull{}, invalidPull("A pull request already exists for %s:%s.", r.snapshot().owner.login, headBranch)
		}
	}
	proposed, err := s.comparePull(pullSide{baseBranch, base.id}, pullSide{headBranch, head.id})
	switch {
	case errors.Is(err, errMissing):
		return pull{}, invalidPull("The %s branch has no history in common with %s", headBranch, baseBranch)
	case err == nil && proposed.commits == 0:
		return pull{}, invalidPull("No commits between %s and %s", baseBranch, headBranch)
	}
	return proposed, err
}

// pullThread returns a copy of a pull request's thread, or errNoPull.
func (r *Repo) pullThread(number int) (t thread, err error) {
	r.fake.mu.Lock()
	defer r.fake.mu.Unlock()
	if number < 1 || number > len(r.threads) || r.threads[number-1].pull == nil {
		return thread{}, errNoPull
	}
	return r.threads[number-1], nil
}

// savePull replaces a pull request's commits and state, and moves its ref.
func (r *Repo) savePull(s *store, number int, p pull, closed bool) error {
	r.changeThread(number, func(t *thread) { t.pull, t.Closed = &p, closed })
	return s.setRef(pullRef(number), p.head.commit)
}
