package offline

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// startingPoint is where some work begins.
type startingPoint struct {
	commit source.ObjectID
	// fork is where the work left the branch that it is for. It is earlier than commit if commits of the plan's branch come along.
	fork   source.ObjectID
	branch string
}

// startOf finds where the work begins. For a plan that is linked to another branch than the default one, that is never before its commit.
func (v Verification) startOf(ctx context.Context, c *Checker, link Link) (start startingPoint, err error) {
	base := source.BaseRef{Branch: link.Branch}
	if v.Base != "" || base.IsDefault() {
		start.fork, start.branch, err = c.clone.Fork(ctx, cmp.Or(v.Base, v.PullBase))
		start.commit = start.fork
		return start, err
	}
	working := cmp.Or(v.Ref, v.PullHead, c.clone.Branch(ctx))
	isOnBase := !base.IsLasting() && slices.Contains([]string{working, strings.TrimPrefix(working, "origin/")}, base.Branch)
	var tips []string
	if !isOnBase {
		tips = c.clone.TipsOf(ctx, base.Branch)
	}
	if start.fork, start.branch, err = c.clone.Fork(ctx, v.PullBase, tips...); err != nil {
		return start, err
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
