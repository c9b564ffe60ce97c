package postgres

import (
	"context"
	"time"

	"github.com/riverqueue/river"
)

// mostRevocationAttempts take River about three weeks.
const mostRevocationAttempts = 25

// revocationJob revokes a GitHub token that is no longer kept.
type revocationJob struct {
	Sealed []byte `json:"sealed"`
}

func (revocationJob) Kind() string { return "revocation" }

func (revocationJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: sweepQueue, MaxAttempts: mostRevocationAttempts}
}

// QueueRevocation implements connection.Store.
func (db *DB) QueueRevocation(ctx context.Context, sealed []byte) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	_, err := db.jobs.Insert(ctx, revocationJob{sealed}, nil)
	return db.translate("connection", err)
}

type revocationWorker struct {
	river.WorkerDefaults[revocationJob]
	revoke func(ctx context.Context, sealed []byte) error
}

// Timeout lets River rescue the job of a replica that died, which it never does for one without.
func (revocationWorker) Timeout(*river.Job[revocationJob]) time.Duration { return rescueAfter }

func (w revocationWorker) Work(ctx context.Context, job *river.Job[revocationJob]) error {
	return handedOnIfStopping(ctx, w.revoke(ctx, job.Args.Sealed))
}
