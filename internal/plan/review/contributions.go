package review

import (
	"context"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// ContributionStore finds what an account has left on other people's plans.
type ContributionStore interface {
	PlansContributedTo(ctx context.Context, author account.ID) ([]plan.ID, error)
	Contribution(ctx context.Context, author account.ID, id plan.ID) (Contribution, error)
}

// Contribution is the comments and reviews that someone has left on another's plan. They are theirs even once the plan is not.
type Contribution struct {
	Plan     plan.ID
	Comments []Comment
	Reviews  []Review
	// Quotes are by thread. They are the plan's text, so they are nil unless the plan can be opened now.
	Quotes map[uuid.UUID]string
}

// PlansContributedTo returns the other people's plans on which the caller has comments or reviews.
func (s *Service) PlansContributedTo(ctx context.Context, caller account.Caller) ([]plan.ID, error) {
	if err := caller.RequireUnlimited(account.Manage); err != nil {
		return nil, err
	}
	return s.Store.PlansContributedTo(ctx, caller.Account)
}

// Contribution returns what the caller has left on one of those.
func (s *Service) Contribution(ctx context.Context, caller account.Caller, id plan.ID) (Contribution, error) {
	if err := caller.RequireUnlimited(account.Manage); err != nil {
		return Contribution{}, err
	}
	left, err := s.Store.Contribution(ctx, caller.Account, id)
	if err != nil {
		return Contribution{}, err
	}
	h, err := s.Plans.Open(ctx, caller, id, plan.Reading)
	if fault.Is(err, fault.NotFound) || source.FromGitHub(err) {
		return left, nil
	}
	if err != nil {
		return left, err
	}
	ref, err := h.For(plan.Reading)
	left.Quotes = map[uuid.UUID]string{}
	for after, more := 0, true; more && err == nil; {
		var threads []Thread
		threads, more, err = s.Store.ListThreads(ctx, ref, after, true)
		for _, thread := range threads {
			left.Quotes[thread.ID], after = thread.Quote, thread.Number
		}
	}
	return left, err
}
