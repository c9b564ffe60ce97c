package review

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
)

// Dismiss sets a request for changes aside, as when its author has left. It stays in the list of reviews, and its author is told.
// Dismissing it again does nothing.
func (s *Service) Dismiss(ctx context.Context, h *plan.Handle, id uuid.UUID) (Review, error) {
	_, err := h.Change(ctx, plan.Dismissing, func(ctx context.Context, tx *plan.Tx) (*plan.News, error) {
		decisions, err := s.Store.Decisions(ctx, tx)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(decisions, func(d plan.Decision) bool { return d.ID == id })
		switch {
		case at < 0:
			return nil, fault.New(fault.NotFound, "There is no such review that counts.")
		case decisions[at].IsDismissed:
			return plan.NoNews(), nil
		case !slices.Contains(requestsAmong(plan.Standing(decisions, tx.Before().ContentRevision)), id):
			return nil, fault.New(fault.Conflict, "That review does not hold the plan back, so there is nothing to dismiss.")
		}
		notices := plan.Notices{By: h.Caller().Actor.For}
		notices.Add(plan.NoticeOfDismissal, decisions[at].Author)
		return plan.Tell(reviewEvent(plan.ReviewDismissed, decisions[at])).AndNotify(notices), s.Store.DismissReview(ctx, tx, id)
	})
	if err != nil {
		return Review{}, err
	}
	ref, err := h.For(plan.Reading)
	if err != nil {
		return Review{}, err
	}
	found, err := s.Store.ReviewsByID(ctx, ref, []uuid.UUID{id})
	if err != nil || len(found) == 0 { // its author's account may have been deleted meanwhile
		return Review{}, err
	}
	return found[0], nil
}
