package offline

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// startingPoint is where some work begins.
type startingPoint struct {
	commit source.ObjectID
	// fork is where the work left the branch that it is for. It is earlier than commit if commits of the plan's branch come along.
	fork   source.ObjectID
	branch string
	// earlier counts the files that only those commits change. isBeforePlan says that they have all the work, which begins at the fork.
	earlier      int
	isBeforePlan bool
}

// startOf finds where the work begins. For a plan that is linked to another branch than the default one, that is never before its commit.
func (v Verification) startOf(ctx context.Context, c *Checker, link Link) (start startingPoint, err error) {
	if v.Since != "" {
		return startSince(ctx, c, v.Since), nil
	}
	base := source.BaseRef{Branch: link.Branch}
	if v.Base != "" || base.IsDefault() {
		start.fork, start.branch, err = c.clone.Fork(ctx, cmp.Or(v.Base, v.PullBase))
		start.commit = start.fork
		return start, err
	}
	working := cmp.Or(v.RefBranch, v.Ref, v.PullHead, c.clone.Branch(ctx))
	isOnBase := !base.IsLasting() && slices.Contains([]string{working, strings.TrimPrefix(working, "origin/")}, base.Branch)
	var tips []string
	if !isOnBase {
		tips = c.clone.TipsOf(ctx, base.Branch)
	}
	if start.fork, start.branch, err = c.clone.Fork(ctx, v.PullBase, tips...); err != nil {
		return start, err
	}
	if isOnBase && v.PullBase == "" { // nothing names the branch that the work is for
		fork, release, err := c.clone.ReleaseFork(ctx, start.fork)
		if err != nil {
			return start, err
		}
		start.fork, start.branch = cmp.Or(fork, start.fork), cmp.Or(release, start.branch)
	}
	start.commit = start.fork
	if isHere, err := c.clone.HasCommit(ctx, string(link.Commit)); err != nil || !isHere {
		return start, err
	}
	own := link.Commit
	if !isOnBase {
		own = c.clone.MergeBase(ctx, link.Commit, c.clone.Head(ctx))
	}
	if own != "" && c.clone.MergeBase(ctx, own, start.fork) != own {
		start.commit = own
	}
	return start, nil
}

// startSince returns the earlier of a commit and the point where the work left the default branch, if there is one.
func startSince(ctx context.Context, c *Checker, since source.ObjectID) startingPoint {
	fork, branch, err := c.clone.Fork(ctx, "")
	if err != nil {
		fork, branch = c.clone.Head(ctx), since.Short()
	}
	fork = cmp.Or(c.clone.MergeBase(ctx, fork, since), fork)
	return startingPoint{commit: fork, fork: fork, branch: branch}
}

// requestFrom is requestFor that leaves out what came before the plan's commit, or with a merge or a rebase since. It completes start.
func (c *Checker) requestFrom(ctx context.Context, files []File, start *startingPoint, link Link) (verify.Request, []planFile, error) {
	request, names, err := c.requestFor(ctx, files, start.commit, link)
	if err != nil || start.commit == start.fork {
		return request, names, err
	}
	forked, err := c.clone.At(ctx, start.fork)
	if err != nil {
		return request, nil, err
	}
	proposed, err := c.clone.ChangesFrom(ctx, forked)
	if err != nil {
		return request, nil, err
	}
	isWanted := request.Plan.Names()
	request.Work.Files = gitdata.Among(request.Work.Files, proposed, isWanted)
	if start.commit == link.Commit && gitdata.IsAllEarlier(request.Work.Files, proposed, isWanted) {
		start.commit, start.isBeforePlan = start.fork, true
		return c.requestFor(ctx, files, start.fork, link)
	}
	start.earlier = max(0, len(proposed)-len(request.Work.Files))
	return request, names, nil
}
