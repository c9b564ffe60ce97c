package remote

import (
	"context"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/door/offline"
)

// PushToSuccessor starts a plan's successor and pushes a copy to that. Nothing is saved to the plan itself.
//
// The successor's citations have been moved from the old commit to the new, and the copy takes that in. But if the copy was written for
// the newer code, as when that was not pushed yet, its citations must not be moved, and it is saved as it stands.
func (s Service) PushToSuccessor(ctx context.Context, local offline.Copy, predecessor api.Plan, bases Bases) (Outcome, error) {
	first, err := s.Pull(ctx, local, predecessor)
	if err != nil || first.Conflicts != nil {
		return first, err
	}
	local = first.Copy
	successor, err := s.startSuccessor(ctx, predecessor.ID, bases)
	if err != nil {
		return Outcome{}, err
	}
	theirs, err := local.Shaped(contentOf(successor.Document))
	if err != nil {
		return Outcome{}, err
	}
	base, err := local.Shaped(contentOf(predecessor.Document))
	if err != nil {
		return Outcome{}, err
	}
	if body := local.Content.Pack(); s.errorsOf(ctx, successor.ID, body) < s.errorsOf(ctx, predecessor.ID, body) {
		base.Folder = theirs.Folder
	}
	pushed, err := s.saveAndWrite(ctx, local, successor, local.Merge(base, theirs, labelOf(successor)), theirs)
	return first.followedBy(pushed), err
}

// errorsOf counts those that a body has against a plan's commit. If they cannot be had, it counts none.
func (s Service) errorsOf(ctx context.Context, id api.PlanID, body string) (count int) {
	checked, err := s.PreviewDocumentWithResponse(ctx, id, api.PreviewRequest{Body: body})
	if err != nil || checked.JSON200 == nil {
		return 0
	}
	for _, d := range checked.JSON200.Diagnostics {
		if d.Severity == api.SeverityError {
			count++
		}
	}
	return count
}
