package hosted

import (
	"context"
	"slices"
	"time"

	"github.com/groundplan/groundplan/internal/check"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/omission"
	"github.com/groundplan/groundplan/internal/repo/search"
	"github.com/groundplan/groundplan/internal/repo/snapshot"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// NewUses returns the code that a later commit has gained, and that some planned changes would break. It searches the snapshots of both
// commits, which it waits for no longer than patience. isComplete is false if they were not at hand, or a name has too many uses.
func (s *Service) NewUses(
	ctx context.Context, access source.Access, head source.ObjectID, changes []change.Planned, patience time.Duration,
) (found []omission.NewUse, isComplete bool, err error) {
	if head == access.Commit || !slices.ContainsFunc(changes, omission.MayBreak) {
		return nil, true, nil
	}
	if s.Snapshots == nil || !s.awaitSnapshot(ctx, access, patience) || !s.awaitSnapshot(ctx, access.At(head), patience) {
		return nil, false, ctx.Err()
	}
	share := s.Processor.For(access.Credential.Holder)
	dependents := func(access source.Access) (omission.Dependents, error) {
		return snapshot.Read(ctx, s.Snapshots, access, func(ctx context.Context, in *snapshot.Snapshot) (omission.Dependents, error) {
			commit := inSnapshot{onGitHub{s, access}, search.Reader{Snapshot: in, Share: share}}
			return check.Checker{Commit: commit, Share: share}.Dependents(ctx, changes)
		})
	}
	before, err := dependents(access)
	if err != nil {
		return nil, false, err
	}
	after, err := dependents(access.At(head))
	found, isComplete = after.Since(before)
	return found, isComplete, err
}
