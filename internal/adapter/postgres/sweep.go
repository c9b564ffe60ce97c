package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan/webhook"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Sweep deletes what has expired, and wakes the senders of overdue deliveries. Any number of replicas may run it at once.
func (db *DB) Sweep(ctx context.Context) error {
	q := db.before(bySweep)
	return db.translate("sweep", errors.Join(q.SignInSweep(ctx), q.TokensSweep(ctx), q.ClientsSweep(ctx), q.LoginsSweep(ctx),
		q.DeliveriesSweep(ctx, webhook.DeliveriesKept.Seconds()), db.wakeSenders(ctx)))
}

// expiryBatch keeps each deletion's transaction short.
const expiryBatch = 5000

// Expire deletes the reads, events and notifications that are older than age. The lines that were served are kept
// apart from the reads, so no citation changes its state.
func (db *DB) Expire(ctx context.Context, age time.Duration) error {
	q := db.before(bySweep)
	for _, expire := range []func(context.Context, float64, int) (int, error){q.ReadsExpire, q.EventsExpire, q.NotificationsExpire} {
		for deleted := expiryBatch; deleted == expiryBatch; {
			var err error
			if deleted, err = expire(ctx, age.Seconds(), expiryBatch); err != nil {
				return db.translate("sweep", err)
			}
		}
	}
	return nil
}

// UnusedPins returns those of the commits that no plan of any account has.
func (db *DB) UnusedPins(ctx context.Context, pins []source.Pin) ([]source.Pin, error) {
	rows, err := db.before(bySweep).PinsUnused(ctx,
		mapSlice(pins, func(pin source.Pin) int64 { return pin.Repository.ID }),
		mapSlice(pins, func(pin source.Pin) string { return string(pin.Commit) }))
	return mapSlice(rows, func(row query.PinsUnusedRow) source.Pin {
		return source.Pin{Repository: source.Repository{ID: row.AskedRepositoryID}, Commit: source.ObjectID(row.AskedCommitID)}
	}), db.translate("plan", err)
}
