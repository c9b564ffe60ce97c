package postgres

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/riverqueue/river/rivertype"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/plan/turn"
	"github.com/groundplan/groundplan/internal/plan/webhook"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// TurnsPerReplica is how many turns one replica runs at once.
	TurnsPerReplica = 256
	// River waits this long between two fetches, and by default a turn would start 100 ms late.
	fetchCooldown   = 5 * time.Millisecond
	jobRetention    = time.Minute
	sweepQueue      = "sweep"
	queueSchemaLock = 0x67706c616e
	// pollEvery finds the jobs that River sends no notification for: those that it has put off or brought forward.
	pollEvery = 500 * time.Millisecond
	// rescueAfter is how long a job of a replica that died stays running at least. River looks for them every 30 seconds, and
	// leaves each job its own timeout.
	rescueAfter = webhook.LongestRound
)

// onceUntilFinished keeps one job for the same arguments, until that has ended.
var onceUntilFinished = river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
	rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRetryable, rivertype.JobStateRunning, rivertype.JobStateScheduled,
}}

// handedOnIfStopping leaves the job of a replica that is stopping to another, at once and with no attempt counted.
func handedOnIfStopping(ctx context.Context, err error) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return river.JobSnooze(0)
	}
	return err
}

// turnJob only wakes a worker. The turn's own lease decides who runs it, so a job may be lost or doubled.
type turnJob struct {
	Account uuid.UUID `json:"account"`
	Owner   uuid.UUID `json:"owner"`
	Plan    uuid.UUID `json:"plan"`
	Turn    uuid.UUID `json:"turn"`
}

func (turnJob) Kind() string { return "turn" }

func (turnJob) InsertOpts() river.InsertOpts { return river.InsertOpts{MaxAttempts: 1} }

func (db *DB) enqueue(ctx context.Context, tx pgx.Tx, job turnJob) error {
	_, err := db.jobs.InsertTx(ctx, tx, job, nil)
	return err
}

func newJobInserter(db *DB) (*river.Client[pgx.Tx], error) {
	return river.NewClient(riverpgxv5.New(db.pool), &river.Config{FetchCooldown: fetchCooldown, Logger: slog.New(slog.DiscardHandler)})
}

// queueDriver has River listen on a direct connection. All else that River does, its locks and its election
// of a leader too, lasts one transaction and so works through a pooler.
type queueDriver struct {
	*riverpgxv5.Driver
	direct *riverpgxv5.Driver
}

func (d queueDriver) GetListener(params *riverdriver.GetListenenerParams) riverdriver.Listener {
	return d.direct.GetListener(params)
}

// sweepJob has one replica delete what has expired. It has a queue of its own, which replicas without a model work on too.
type sweepJob struct{}

func (sweepJob) Kind() string { return "sweep" }

// Jobs is the work that a replica takes from the queue.
type Jobs struct {
	// Turn is called for each queued turn, if RunsTurns is set.
	Turn      func(context.Context, turn.Job)
	RunsTurns bool
	// Sweep is called on one replica when a leader is elected, and then after each SweepEvery.
	Sweep      func(context.Context)
	SweepEvery time.Duration
	// Refresh is called after NotePush, Send for an account that has a delivery due, and Revoke after QueueRevocation. Each is
	// called again if it fails.
	Refresh func(context.Context, source.Push) error
	Send    func(ctx context.Context, owner account.ID) error
	Revoke  func(ctx context.Context, sealed []byte) error
}

// RunJobs works on jobs until ctx ends, then ends their contexts and waits for them.
func (db *DB) RunJobs(ctx context.Context, jobs Jobs, log *slog.Logger) error {
	queues := map[string]river.QueueConfig{sweepQueue: {MaxWorkers: 1}, pushQueue: {MaxWorkers: 1}, deliveryQueue: {MaxWorkers: sendersPerReplica}}
	if jobs.RunsTurns {
		queues[river.QueueDefault] = river.QueueConfig{MaxWorkers: TurnsPerReplica}
	}
	sweeps := river.NewPeriodicJob(river.PeriodicInterval(jobs.SweepEvery), func() (river.JobArgs, *river.InsertOpts) {
		return sweepJob{}, &river.InsertOpts{Queue: sweepQueue, MaxAttempts: 1}
	}, &river.PeriodicJobOpts{RunOnStart: true})
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[sweepJob]) error {
		jobs.Sweep(ctx)
		return nil
	}))
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[turnJob]) error {
		jobs.Turn(ctx, turn.Job(job.Args))
		return handedOnIfStopping(ctx, nil)
	}))
	river.AddWorker(workers, pushWorker{refresh: jobs.Refresh})
	river.AddWorker(workers, deliveryWorker{db: db, send: jobs.Send})
	river.AddWorker(workers, revocationWorker{revoke: jobs.Revoke})
	client, err := river.NewClient(queueDriver{riverpgxv5.New(db.pool), riverpgxv5.New(db.direct)}, &river.Config{
		Queues: queues, Workers: workers, PeriodicJobs: []*river.PeriodicJob{sweeps},
		FetchCooldown: fetchCooldown, FetchPollInterval: pollEvery, JobTimeout: -1, RescueStuckJobsAfter: rescueAfter,
		CompletedJobRetentionPeriod: jobRetention, DiscardedJobRetentionPeriod: jobRetention,
		ReindexerSchedule: river.NeverSchedule(), Logger: slog.New(warningsOnly{log.Handler()}),
	})
	if err != nil {
		return fmt.Errorf("set up the job queue: %w", err)
	}
	if err := client.Start(context.WithoutCancel(ctx)); err != nil {
		return fmt.Errorf("start the job queue: %w", err)
	}
	<-ctx.Done()
	stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*queryTimeout)
	defer cancel()
	return client.StopAndCancel(stopping)
}

// warningsOnly passes on River's warnings and errors, other than those of work that was stopped.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && !errors.Is(ctx.Err(), context.Canceled) && h.Handler.Enabled(ctx, level)
}

// migrateQueue applies River's own migrations, one replica at a time.
func (db *DB) migrateQueue(ctx context.Context) error {
	migrator, err := rivermigrate.New(riverpgxv5.New(db.direct), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	// With nothing to do it does not wait for the lock, which a release that was once started through a pooler
	// leaves held by one of the pooler's sessions. If the check fails, the migration says why.
	if state, err := migrator.Validate(ctx, nil); err == nil && state.OK {
		return nil
	}
	lock, err := pgx.ConnectConfig(ctx, db.direct.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close(ctx) }()
	waiting, cancel := context.WithTimeout(ctx, migrationPatience)
	defer cancel()
	if _, err := lock.Exec(waiting, "SELECT pg_advisory_lock($1)", queueSchemaLock); err != nil {
		return fmt.Errorf("wait for the session that holds the migration's advisory lock: %w", err)
	}
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}
