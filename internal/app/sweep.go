package app

import (
	"context"
	"time"
)

const sweepEvery = time.Minute

// sweep deletes what has expired or is unused, at once and then now and again, until ctx ends.
func (a *App) sweep(ctx context.Context) {
	for tick := time.Tick(sweepEvery); ; {
		if err := a.Sweep(ctx); err != nil && ctx.Err() == nil {
			a.log.WarnContext(ctx, "sweep failed", "error", err)
		}
		for waiting := true; waiting; {
			select {
			case <-a.plansDeleted:
				_ = a.prune(ctx) // the next sweep tries again, and reports it
			case <-tick:
				waiting = false
			case <-ctx.Done():
				return
			}
		}
	}
}

// Sweep deletes what has expired, and the snapshots that no plan uses.
func (a *App) Sweep(ctx context.Context) error {
	if err := a.database.Sweep(ctx); err != nil {
		return err
	}
	return a.prune(ctx)
}

func (a *App) prune(ctx context.Context) error {
	if a.snapshots == nil {
		return nil
	}
	return a.snapshots.Prune(ctx, a.database.UnusedPins)
}

// pruneSoon has this replica drop unused snapshots without waiting for its next sweep.
func (a *App) pruneSoon() {
	select {
	case a.plansDeleted <- struct{}{}:
	default:
	}
}
