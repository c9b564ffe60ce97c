package app

import (
	"context"
	"errors"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const sweepEvery = time.Minute

// runJobs works on the queue until ctx ends, and then hands the turns that are running to other replicas.
func (a *App) runJobs(ctx context.Context) {
	jobs := postgres.Jobs{
		Turn: a.turns.Work, RunsTurns: a.turns.Model != nil,
		Sweep: func(ctx context.Context) {
			a.reportSweep(ctx, errors.Join(a.deleteExpired(ctx), a.Webhooks.ListRepositoriesDue(ctx)))
		},
		SweepEvery: sweepEvery,
		Refresh:    a.refresh, Send: a.send, Revoke: a.Connections.Revoke,
	}
	for ctx.Err() == nil { // the queue does not start while the database is away
		if err := a.database.RunJobs(ctx, jobs, a.log); err != nil {
			a.log.ErrorContext(ctx, "turns, webhooks, refreshes and sweeps do not run", "error", err)
		}
		_ = task.Sleep(ctx, time.Second)
	}
}

func (a *App) send(ctx context.Context, owner account.ID) error {
	err := a.Webhooks.SendDue(ctx, owner)
	if err != nil && ctx.Err() == nil && !fault.Is(err, fault.Unavailable) { // readiness reports a database that is down
		a.log.WarnContext(ctx, "an account's deliveries are left for later", "account", owner, "error", err)
	}
	return err
}

// refresh compares the plans of a repository that was pushed to.
func (a *App) refresh(ctx context.Context, push source.Push) error {
	started := time.Now()
	plans, err := a.Watch.Refresh(ctx, push)
	a.log.InfoContext(ctx, "plans refreshed", "repository", push.Repository, "compared", plans.Compared, "unaffected", plans.Unaffected,
		"left", plans.Left, "ms", time.Since(started).Milliseconds())
	if err != nil && !errors.Is(ctx.Err(), context.Canceled) {
		a.log.WarnContext(ctx, "plans were not all refreshed after a push", "error", err)
	}
	return err
}

// keepToLists holds accounts to the allow-lists until ctx ends. It is no job, so that a replica that starts with other lists
// acts on them at once.
func (a *App) keepToLists(ctx context.Context) {
	if a.SignIn.Enabled && a.SignIn.Lists.AreEmpty() {
		a.log.WarnContext(ctx, "signing in makes no account until GROUNDPLAN_ALLOWED_USERS or GROUNDPLAN_ALLOWED_ORGS is set")
	}
	for tick := time.Tick(sweepEvery); ctx.Err() == nil; {
		checked, err := a.SignIn.Recheck(ctx)
		if checked > 0 {
			a.log.InfoContext(ctx, "accounts checked against the allow-lists", "accounts", checked)
		}
		a.reportSweep(ctx, err)
		select {
		case <-tick:
		case <-ctx.Done():
		}
	}
}

// keepPruning drops the snapshots that no plan uses, until ctx ends. It is no job, since each replica has its own.
func (a *App) keepPruning(ctx context.Context) {
	for tick := time.Tick(sweepEvery); ctx.Err() == nil; {
		a.reportSweep(ctx, a.prune(ctx))
		select {
		case <-a.plansDeleted:
		case <-tick:
		case <-ctx.Done():
		}
	}
}

func (a *App) reportSweep(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		a.log.WarnContext(ctx, "sweep failed", "error", err)
	}
}

// Sweep deletes what has expired and the snapshots that no plan uses, without waiting for either to be due.
func (a *App) Sweep(ctx context.Context) error {
	return errors.Join(a.deleteExpired(ctx), a.prune(ctx))
}

func (a *App) deleteExpired(ctx context.Context) error {
	if err := errors.Join(a.database.Sweep(ctx), a.SignIn.DiscardAbandoned(ctx)); err != nil || a.retention == 0 {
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
