package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/postgres/query"
)

const (
	accountSetting = "groundplan.account"
	lookupSetting  = "groundplan.lookup"
)

// lookup names a query that has to come before an account is known. Each has a policy of the same
// name on the few tables that it may see.
type lookup string

const (
	byCredential lookup = "credential"
	byIdentity   lookup = "identity"
	byWebhook    lookup = "webhook"
	bySweep      lookup = "sweep"
)

// as returns queries that see only the account's rows. Each is one round trip and one transaction.
func (db *DB) as(id account.ID) *query.Queries {
	return query.New(scoped{db.pool, accountSetting, id.String()})
}

// before returns queries under a named exception to tenancy.
func (db *DB) before(name lookup) *query.Queries {
	return query.New(scoped{db.pool, lookupSetting, string(name)})
}

// inTx runs fn in one transaction that sees only the account's rows.
func (db *DB) inTx(ctx context.Context, id account.ID, fn func(context.Context, transaction) error) error {
	return db.inLongTx(ctx, id, queryTimeout, fn)
}

// transaction is the queries of one transaction.
type transaction struct {
	*query.Queries
	raw pgx.Tx
}

// inLongTx is inTx with a timeout of its own. The server enforces it too, so that a replica that is
// paused or cut off cannot keep a lock.
func (db *DB) inLongTx(ctx context.Context, id account.ID, timeout time.Duration, fn func(context.Context, transaction) error) error {
	return db.begin(ctx, accountSetting, id.String(), timeout, fn)
}

// begin needs a value that is safe in SQL: a UUID, or a lookup's name.
func (db *DB) begin(ctx context.Context, setting, value string, timeout time.Duration, fn func(context.Context, transaction) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	begin := fmt.Sprintf("BEGIN; SET LOCAL %s = '%s'; SET LOCAL idle_in_transaction_session_timeout = %d", setting, value, timeout.Milliseconds())
	return pgx.BeginTxFunc(ctx, db.pool, pgx.TxOptions{BeginQuery: begin}, func(tx pgx.Tx) error {
		return fn(ctx, transaction{query.New(tx), tx})
	})
}

// scoped sends a transaction-local setting and a query as one batch, which PostgreSQL runs as one
// transaction. The commit's outcome arrives when the batch is closed, so every path reports that.
type scoped struct {
	pool           *pgxpool.Pool
	setting, value string
}

func (s scoped) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	batch := &pgx.Batch{}
	batch.Queue("SELECT set_config($1, $2, true)", s.setting, s.value)
	batch.Queue(sql, args...)
	results := s.pool.SendBatch(ctx, batch)
	_, err := results.Exec()
	var rows pgx.Rows
	if err == nil {
		rows, err = results.Query() //nolint:sqlclosecheck // closed through batchRows
	}
	if err != nil {
		_ = results.Close()
		cancel()
		return nil, err
	}
	return &batchRows{Rows: rows, results: results, cancel: cancel}, nil
}

func (s scoped) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	rows, err := s.Query(ctx, sql, args...)
	if err != nil {
		return pgconn.CommandTag{}, err
	}
	rows.Close()
	return rows.CommandTag(), rows.Err()
}

func (s scoped) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return rowFunc(func(dest ...any) error {
		rows, err := s.Query(ctx, sql, args...)
		if err != nil {
			return err
		}
		err = pgx.ErrNoRows
		if rows.Next() {
			err = rows.Scan(dest...)
		}
		rows.Close()
		if rows.Err() != nil {
			return rows.Err()
		}
		return err
	})
}

type rowFunc func(dest ...any) error

func (f rowFunc) Scan(dest ...any) error { return f(dest...) }

// batchRows ends its batch when the rows end.
type batchRows struct {
	pgx.Rows
	results   pgx.BatchResults
	cancel    context.CancelFunc
	commitErr error
}

func (r *batchRows) Next() bool {
	more := r.Rows.Next()
	if !more {
		r.Close()
	}
	return more
}

func (r *batchRows) Close() {
	if r.results == nil {
		return
	}
	r.Rows.Close()
	r.commitErr, r.results = r.results.Close(), nil
	r.cancel()
}

func (r *batchRows) Err() error {
	if err := r.Rows.Err(); err != nil {
		return err
	}
	return r.commitErr
}
