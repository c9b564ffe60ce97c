package postgres

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/webhook"
)

const (
	deliveryQueue = "delivery"
	// sendersPerReplica is how many accounts' deliveries one replica sends at once.
	sendersPerReplica = 64
)

// deliveryJob sends an account's deliveries that are due. An account has one such job at a time, so they go out in order, and
// a slow receiver holds up only its own.
type deliveryJob struct {
	Account account.ID `json:"account"`
}

func (deliveryJob) Kind() string { return "delivery" }

func (deliveryJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: deliveryQueue, UniqueOpts: onceUntilFinished}
}

// queueDeliveries stores those of some events that can be sent, for each webhook that wants them: the owner's, and those of the
// accounts that may have the plan.
func (l lockedPlan) queueDeliveries(ctx context.Context, events []plan.Event) error {
	events = slices.DeleteFunc(slices.Clone(events), func(event plan.Event) bool { return !slices.Contains(webhook.Events(), event.Type) })
	if len(events) == 0 {
		return nil
	}
	owner := query.PlanFollowersRow{AccountID: l.row.AccountID}
	followers, err := l.followers(ctx, events)
	if err != nil {
		return err
	}
	if len(followers) == 0 {
		return l.queueFor(ctx, owner, events)
	}
	followers = append(followers, owner)
	slices.SortFunc(followers, func(a, b query.PlanFollowersRow) int { return compareAccounts(a.AccountID, b.AccountID) })
	for _, follower := range followers {
		if err := l.tx.actAs(ctx, follower.AccountID); err != nil {
			return err
		}
		if err := l.queueFor(ctx, follower, events); err != nil {
			return err
		}
	}
	return l.tx.actAs(ctx, owner.AccountID)
}

// followers returns the other accounts that may be told of some events. Whether they may know of the plan is asked before each post.
func (l lockedPlan) followers(ctx context.Context, events []plan.Event) (followers []query.PlanFollowersRow, err error) {
	params := query.PlanFollowersParams{
		Owner: l.row.AccountID, PlanID: l.row.ID, RepositoryID: l.row.RepositoryID, Most: webhook.MaxFollowers,
		HasAudience: plan.Audience(l.row.Audience) != plan.Private,
	}
	for _, event := range events {
		params.Addressed = append(params.Addressed, event.To...)
	}
	if !l.row.Shared && params.Addressed == nil { // the row is from before the change, which may have shared the plan
		return nil, nil
	}
	err = l.tx.under(ctx, bySweep, func() (err error) {
		followers, err = l.tx.PlanFollowers(ctx, params)
		return err
	})
	return followers, err
}

func (l lockedPlan) queueFor(ctx context.Context, to query.PlanFollowersRow, events []plan.Event) error {
	var queued int64
	for _, event := range events {
		count, err := l.tx.DeliveriesInsert(ctx, query.DeliveriesInsertParams{
			AccountID: to.AccountID, IsAddressed: to.AccountID == l.row.AccountID || slices.Contains(event.To, to.GithubUserID),
			PlanAccount: l.row.AccountID, PlanID: l.row.ID, PlanName: l.row.Name, Repository: l.Plan().Repository.String(),
			Event: string(event.Type), Data: event.Data, ByLogin: event.By,
		})
		if err != nil {
			return err
		}
		queued += count
	}
	if queued == 0 {
		return nil
	}
	return l.db.wakeSender(ctx, l.tx, to.AccountID)
}

// wakeSender sees that an account has a job which is running, or due now. One that it finds stays locked until the commit, so
// that it cannot finish without seeing what this transaction has written.
func (db *DB) wakeSender(ctx context.Context, tx transaction, owner account.ID) error {
	queued, err := db.jobs.InsertTx(ctx, tx.raw, deliveryJob{owner}, nil)
	if err == nil && queued.UniqueSkippedAsDuplicate && queued.Job.ScheduledAt.After(time.Now()) { // it waits for a retry
		_, err = db.jobs.JobRetryTx(ctx, tx.raw, queued.Job.ID)
	}
	return err
}

// wakeSenders finds the deliveries that are overdue. They have no job if River gave up on it, or after an upgrade or a restore.
func (db *DB) wakeSenders(ctx context.Context) error {
	owners, err := db.before(bySweep).AccountsWithDueDeliveries(ctx)
	for i := 0; i < len(owners) && err == nil; i++ {
		err = db.inTx(ctx, owners[i], func(ctx context.Context, tx transaction) error { return db.wakeSender(ctx, tx, owners[i]) })
	}
	return err
}

type deliveryWorker struct {
	river.WorkerDefaults[deliveryJob]
	db   *DB
	send func(ctx context.Context, owner account.ID) error
}

func (deliveryWorker) Timeout(*river.Job[deliveryJob]) time.Duration { return rescueAfter }

func (w deliveryWorker) Work(ctx context.Context, job *river.Job[deliveryJob]) error {
	err := w.send(ctx, job.Args.Account)
	if err == nil {
		err = w.db.inTx(ctx, job.Args.Account, func(ctx context.Context, tx transaction) error { return w.finish(ctx, tx, job) })
	}
	return handedOnIfStopping(ctx, err)
}

// finish ends a job, and schedules the account's next for when a delivery is due. Ending it first waits for wakeSender.
func (w deliveryWorker) finish(ctx context.Context, tx transaction, job *river.Job[deliveryJob]) error {
	if _, err := river.JobCompleteTx[*riverpgxv5.Driver](ctx, tx.raw, job); errors.Is(err, river.ErrNotFound) {
		return nil // it was deleted with its account
	} else if err != nil {
		return err
	}
	next, err := tx.DeliveryNext(ctx, job.Args.Account)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	var when river.InsertOpts
	if !next.IsDue {
		when.ScheduledAt = next.Delivery.DueAt
	}
	_, err = w.db.jobs.InsertTx(ctx, tx.raw, job.Args, &when)
	return err
}
