package app

import (
	"context"
	"time"
)

const sweepEvery = 5 * time.Minute

// sweep deletes what has expired, at once and then now and again, until ctx ends.
func (a *App) sweep(ctx context.Context) {
	for tick := time.Tick(sweepEvery); ; {
		if err := a.Sweep(ctx); err != nil && ctx.Err() == nil {
			a.log.WarnContext(ctx, "sweep failed", "error", err)
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}

// Sweep deletes what has expired.
func (a *App) Sweep(ctx context.Context) error { return a.database.Sweep(ctx) }
