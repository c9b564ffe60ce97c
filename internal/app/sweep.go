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
	if err := a.prune(ctx); err != nil || a.retention == 0 {
		return err
	}
	// A backlog is worked off over several sweeps, so that it does not hold the others up.
	timed, cancel := context.WithTimeout(ctx, sweepEvery/2)
	defer cancel()
	if err := a.database.Expire(timed, a.retention); timed.Err() == nil {
		return err
	}
	return ctx.Err()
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
