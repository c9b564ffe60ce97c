package postgres

import (
	"context"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	pushQueue = "push"
	// pushGathering lets a burst of pushes become one refresh, and pushRest keeps a busy repository to a few a minute.
	pushGathering = time.Second
	pushRest      = 10 * time.Second
	// A refresh has pushTimeout. One that fails is tried again after as many times pushRest as it has been tried.
	pushTimeout      = 5 * time.Minute
	mostPushAttempts = 10
)

// pushJob refreshes the plans of a repository. Pushes share a job until that begins.
type pushJob struct {
	Repository int64 `json:"repository"`
	// Elsewhere says that the push was not to the default branch.
	Elsewhere bool `json:"elsewhere,omitempty"`
	// After is the job that was running when the push came, and may have missed it.
	After int64 `json:"after,omitempty"`
}

func (pushJob) Kind() string { return "push" }

func (pushJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: pushQueue, MaxAttempts: mostPushAttempts, UniqueOpts: onceUntilFinished}
}

// NotePush stores that a branch has moved, if that may concern any plan.
func (db *DB) NotePush(ctx context.Context, push source.Push) error {
	isPlanned, err := db.before(bySweep).RepositoryHasPlans(ctx, push.Repository, push.IsToDefault)
	if err != nil || !isPlanned {
		return db.translate("push", err)
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	job := pushJob{Repository: push.Repository, Elsewhere: !push.IsToDefault}
	queued, err := db.jobs.Insert(ctx, job, nil)
	for err == nil && queued.Job.State == rivertype.JobStateRunning {
		job.After = queued.Job.ID
		queued, err = db.jobs.Insert(ctx, job, &river.InsertOpts{ScheduledAt: time.Now().Add(pushRest)})
	}
	return db.translate("push", err)
}

type pushWorker struct {
	river.WorkerDefaults[pushJob]
	refresh func(context.Context, source.Push) error
}

func (pushWorker) Timeout(*river.Job[pushJob]) time.Duration { return pushTimeout }

func (pushWorker) NextRetry(job *river.Job[pushJob]) time.Time {
	return time.Now().Add(time.Duration(job.Attempt) * pushRest)
}

func (w pushWorker) Work(ctx context.Context, job *river.Job[pushJob]) error {
	// River starts a job that is scheduled so soon up to five seconds late, but not one that it has put off.
	if age := time.Since(job.CreatedAt); age < pushGathering {
		return river.JobSnooze(min(pushGathering-age, pushGathering))
	}
	return handedOnIfStopping(ctx, w.refresh(ctx, source.Push{Repository: job.Args.Repository, IsToDefault: !job.Args.Elsewhere}))
}
