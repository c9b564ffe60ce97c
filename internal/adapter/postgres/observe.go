package postgres

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/telemetry"
)

// use begins a query or a transaction, within its account's share of the pool. So an account whose
// writers all wait for one row leaves connections for the others. done takes how it ended.
func (s scope) use(ctx context.Context, name string) (done func(error), err error) {
	_, op := telemetry.Start(ctx, telemetry.Postgres, name)
	release := func() {}
	done = func(err error) {
		release()
		switch {
		case err == nil || errors.Is(err, pgx.ErrNoRows) || isRefusal(err):
			op.End(telemetry.OK, false)
		case errors.Is(err, context.Canceled):
			op.End("cancelled", false)
		default:
			op.End("failed", true)
		}
	}
	if s.setting == accountSetting {
		held, err := s.db.shares.Wait(ctx, s.value)
		if err != nil {
			done(err)
			return nil, err
		}
		release = held
	}
	return done, nil
}

// isRefusal reports whether a service ended its transaction for a reason of its own, and not because a query in it failed.
func isRefusal(err error) bool {
	return errors.As(err, new(callbackError)) && !fault.Is(err, fault.Unavailable) && !errors.As(err, new(*pgconn.PgError))
}

// queryName is the name in the first line of a generated query.
func queryName(sql string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(sql, "-- name: "), " ")
	return name
}

// InUse is how many connections of the pool are busy.
func (db *DB) InUse() int { return int(db.pool.Stat().AcquiredConns()) }
