package step

import (
	"context"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/plan"
)

// FollowSave implements plan.StepKeeper.
func (s *Service) FollowSave(ctx context.Context, h *plan.Handle, saved *plan.Plan) error {
	_, err := s.follow(ctx, h, plan.Writing, saved)
	return err
}

// follow brings the stored steps up to a plan's revision, and its status with them, for a caller who may take the action.
func (s *Service) follow(ctx context.Context, h *plan.Handle, action plan.Action, p *plan.Plan) (List, error) {
	ref, err := h.For(action)
	if err != nil {
		return List{}, err
	}
	list, err := s.Store.Steps(ctx, ref)
	if err == nil && list.IsOutdated() {
		list, err = s.reread(ctx, h, ref, p, list.Revision)
	}
	if err != nil || list.Revision >= p.Revision {
		return list, err
	}
	written, err := findFor(ctx, h, p.Document.Body)
	if err != nil || len(written)+len(list.Steps) == 0 {
		return list, err
	}
	return s.keep(ctx, h, p, func(list *List) {
		if list.Revision < p.Revision {
			list.Follow(p.Revision, written)
		}
	})
}

// reread finds the steps of a stored list again, in the revision that it was made from.
func (s *Service) reread(ctx context.Context, h *plan.Handle, ref plan.Ref, p *plan.Plan, number int) (List, error) {
	revision, err := s.Store.Revision(ctx, ref, number)
	if err != nil {
		return List{}, err
	}
	written, err := findFor(ctx, h, revision.Document.Body)
	if err != nil {
		return List{}, err
	}
	return s.keep(ctx, h, p, func(list *List) {
		if list.IsOutdated() && list.Revision == number {
			list.Reread(written)
		}
	})
}

// findFor is Find within the caller's share of the processor.
func findFor(ctx context.Context, h *plan.Handle, body string) (written []Written, err error) {
	err = h.Share().Run(ctx, func() error {
		if parsed, err := h.Parse(body); err == nil { // plain text has no steps
			written = Find(parsed)
		}
		return nil
	})
	return written, err
}

// keep stores a change that follows from the text alone, and gives the plan the status that results.
func (s *Service) keep(ctx context.Context, h *plan.Handle, p *plan.Plan, change func(*List)) (list List, err error) {
	state, err := h.Upkeep(ctx, func(ctx context.Context, tx *plan.Tx) (_ *plan.News, err error) {
		if list, err = s.Store.Steps(ctx, tx); err != nil {
			return nil, err
		}
		change(&list)
		return plan.NoNews(), s.Store.PutSteps(ctx, tx, list)
	})
	if err == nil {
		p.State, p.Progress = state, list.Progress()
	}
	return list, err
}

// Carry prepares the steps of a successor, whose body was made from that of p. Each takes the id and state of the one that it is.
// merged is what the successor's commit has.
func (s *Service) Carry(ctx context.Context, h *plan.Handle, p plan.Plan, body string, merged Merged) (plan.Carry, error) {
	if _, err := s.follow(ctx, h, plan.Succeeding, &p); err != nil {
		return nil, err
	}
	written, err := findFor(ctx, h, body)
	return func(ctx context.Context, from, to *plan.Tx) error {
		return s.rewrite(ctx, from, to, func(list *List) {
			if merged.IsElsewhere {
				list.reopenMerged()
			}
			list.noteMerged(merged)
			for i, step := range list.Steps {
				list.Steps[i].IsInCommit = step.IsMerged()
			}
			list.Carry(p.Revision, written)
		})
	}, err
}

// ForgetGuest implements plan.StepKeeper.
func (s *Service) ForgetGuest(ctx context.Context, tx *plan.Tx, guest account.ID) error {
	return s.rewrite(ctx, tx, tx, func(list *List) { list.Forget(guest) })
}

// rewrite stores under one plan what change makes of the steps of another or the same, if that has any.
func (s *Service) rewrite(ctx context.Context, from, to *plan.Tx, change func(*List)) error {
	list, err := s.Store.Steps(ctx, from)
	if err != nil || list.Made == 0 {
		return err
	}
	change(&list)
	return s.Store.PutSteps(ctx, to, list)
}
