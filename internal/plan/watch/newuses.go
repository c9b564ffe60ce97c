package watch

import (
	"context"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/drift"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// How long a comparison waits for each commit to be searchable: when somebody has asked for it, and after a push.
const patienceOfCallers, patienceAfterPush = 3 * time.Second, time.Minute

// findNewUses adds the code that the head has gained, and that the plan would break.
func (s *Service) findNewUses(ctx context.Context, h *plan.Handle, access source.Access, d *Drift) error {
	patience := patienceOfCallers
	if h.Caller().Actor.Kind == account.Groundplan {
		patience = patienceAfterPush
	}
	found, isComplete, err := s.Plans.Citations.NewUses(ctx, access, d.Head.Commit, d.Plan.Changes, patience)
	d.UsesIncomplete = !isComplete
	for _, use := range found {
		d.Citations = append(d.Citations, drift.Drifted{
			Target: citation.Target{Path: use.Home}, Symbol: use.Symbol, Change: drift.Used, Now: new(use.Target()), Reason: use.Sentence(),
		})
	}
	return err
}
