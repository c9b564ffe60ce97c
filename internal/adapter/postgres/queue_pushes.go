package postgres

import (
	"context"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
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
	// After is the job that was running when the push came, and may have missed it.
	After int64 `json:"after,omitempty"`
}

func (pushJob) Kind() string { return "push" }

func (pushJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: pushQueue, MaxAttempts: mostPushAttempts, UniqueOpts: onceUntilFinished}
}

// NotePush stores that a repository's default branch has moved, if any plan is on it.
func (db *DB) NotePush(ctx context.Context, repository int64) error {
	isPlanned, err := db.before(bySweep).RepositoryHasPlans(ctx, repository)
	if err != nil || !isPlanned {
		return db.translate("push", err)
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	queued, err := db.jobs.Insert(ctx, pushJob{Repository: repository}, nil)
	for err == nil && queued.Job.State == rivertype.JobStateRunning {
		queued, err = db.jobs.Insert(ctx, pushJob{repository, queued.Job.ID}, &river.InsertOpts{ScheduledAt: time.Now().Add(pushRest)})
	}
	return db.translate("push", err)
}

type pushWorker struct {
	river.WorkerDefaults[pushJob]
	refresh func(ctx context.Context, repository int64) error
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
	return handedOnIfStopping(ctx, w.refresh(ctx, job.Args.Repository))
}
