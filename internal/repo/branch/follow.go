package branch

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// maxMerges is how far up a stack of branches the work is followed, before the default branch is taken for its end.
	maxMerges = 8
	// clockSlack allows for GitHub's clock and ours.
	clockSlack = time.Minute
)

// Started is where and when a plan was started.
type Started struct {
	Base   source.BaseRef
	Commit source.ObjectID
	At     time.Time
}

// Follow returns where a plan's base stands, given the head of the default branch. If the base has ended, that is the head of the
// branch where the work went, through any that were merged in their turn. Nothing is final: a branch that comes back is followed again.
func (s *Service) Follow(ctx context.Context, access source.Access, byDefault source.Head, started Started) (source.Head, error) {
	if started.Base.IsDefault() {
		return byDefault, nil
	}
	access.Repository = byDefault.Repository // which has the owner's name as it is now
	first, err := s.stateOf(ctx, access, byDefault, started)
	now, how := first, first.Ended.How
	for merges := 0; err == nil && now.Ended.How != ""; merges++ {
		isLost := now.Ended.How == source.Deleted || now.Ended.How == source.Closed // then the work has not come any further
		if isLost || how == source.Renamed {
			how = now.Ended.How
		}
		if now.Ended.WentTo == byDefault.Branch || merges == maxMerges {
			now = byDefault
			break
		}
		next := source.BaseRef{Branch: now.Ended.WentTo, IsAhead: how == source.Renamed && started.Base.IsAhead}
		now, err = s.stateOf(ctx, access, byDefault, Started{next, started.Commit, started.At})
	}
	if how != "" {
		now.Ended = source.Ending{How: how, WentTo: now.Branch}
	}
	if !now.Ended.IsSameBranch() {
		now.Onto = ""
	}
	now.Last = cmp.Or(first.Commit, started.Commit)
	return now, err
}

// stateOf returns a base's own head, or the last that it is known to have had. If it has ended, WentTo is only the next branch.
func (s *Service) stateOf(ctx context.Context, access source.Access, byDefault source.Head, started Started) (source.Head, error) {
	base := started.Base
	if base.Pull == 0 || base.IsLasting() {
		return s.stateOfBranch(ctx, access, byDefault, started)
	}
	pull, err := s.GitHub.Pull(ctx, access, base.Pull)
	head := headOfPull(access.Repository, pull)
	switch {
	case err != nil:
		return head, err
	case pull.IsOpen:
		head.Onto = pull.Base
	case pull.IsMerged():
		head.Ended = source.Ending{How: source.Merged, WentTo: pull.BaseBranch}
	case base.Branch != "": // the work may go on there
		return s.stateOfBranch(ctx, access, byDefault, started)
	default:
		head.Ended = source.Ending{How: source.Closed, WentTo: cmp.Or(pull.BaseBranch, byDefault.Branch)}
	}
	return head, nil
}

func (s *Service) stateOfBranch(ctx context.Context, access source.Access, byDefault source.Head, started Started) (source.Head, error) {
	base := source.BaseRef{Branch: started.Base.Branch}
	if base.Branch == byDefault.Branch {
		return byDefault, nil
	}
	tip, err := s.GitHub.RefCommit(ctx, access, history.Branch, base.Branch)
	head := headOfBranch(access.Repository, base.Branch, tip)
	if err != nil || tip != "" && base.IsLasting() {
		return head, err
	}
	pulls, err := s.GitHub.PullsFrom(ctx, access, base.Branch)
	if unlessNotPermitted(err) != nil {
		return head, err
	}
	if at := slices.IndexFunc(pulls, func(pull history.PullRequest) bool { return pull.IsOpen }); at >= 0 && tip != "" {
		head.Onto = pulls[at].Base
		return head, nil
	}
	for _, pull := range pulls {
		// A name is used again, so an old pull request may be of another branch.
		isOurs := pull.Head == tip || tip == "" && (pull.Head == started.Commit || pull.MergedAt.After(started.At.Add(-clockSlack)))
		if pull.IsMerged() && isOurs {
			head.Commit, head.Ended = pull.Head, source.Ending{How: source.Merged, WentTo: pull.BaseBranch}
			return head, nil
		}
	}
	if tip == "" {
		renamed, err := s.renaming(ctx, access, byDefault, started)
		if err != nil || renamed.Ended.How != "" {
			return renamed, err
		}
	}
	isMerged, err := s.isMergedByGit(ctx, access, byDefault.Commit, started, cmp.Or(tip, started.Commit))
	switch {
	case isMerged:
		head.Ended = source.Ending{How: source.Merged, WentTo: byDefault.Branch}
	case tip == "" && len(pulls) > 0:
		head.Ended = source.Ending{How: source.Deleted, WentTo: pulls[0].BaseBranch}
	case tip == "":
		head.Ended = source.Ending{How: source.Deleted, WentTo: byDefault.Branch}
	}
	return head, err
}

// renaming returns the state of a branch that is gone, if it was renamed, and otherwise one that has not ended.
func (s *Service) renaming(ctx context.Context, access source.Access, byDefault source.Head, started Started) (source.Head, error) {
	name, tip, err := s.GitHub.BranchNow(ctx, access, started.Base.Branch)
	isRenamed := name != "" && name != started.Base.Branch
	if isRenamed && name == byDefault.Branch { // GitHub also leads there from a "master" that was deleted
		isRenamed, err = s.has(ctx, access, tip, started.Commit)
	}
	head := headOfBranch(access.Repository, started.Base.Branch, tip)
	if isRenamed {
		head.Ended = source.Ending{How: source.Renamed, WentTo: name}
	}
	return head, err
}

// isMergedByGit finds a merge into the default branch of which no pull request tells.
func (s *Service) isMergedByGit(ctx context.Context, access source.Access, byDefault source.ObjectID, started Started, tip source.ObjectID) (bool, error) {
	if !started.Base.IsAhead {
		return false, nil
	}
	hasStart, err := s.has(ctx, access, byDefault, started.Commit)
	if !hasStart || tip == started.Commit {
		return hasStart, err
	}
	return s.has(ctx, access, byDefault, tip)
}
