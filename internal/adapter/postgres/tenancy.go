package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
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
	byShare      lookup = "shared"
	bySweep      lookup = "sweep"
	byHandover   lookup = "handover"
)

// scope is whose rows a query sees. Its value is safe in SQL: a UUID, or a lookup's name.
type scope struct {
	db             *DB
	setting, value string
}

func (db *DB) ofAccount(id account.ID) scope { return scope{db, accountSetting, id.String()} }

func (db *DB) ofLookup(name lookup) scope { return scope{db, lookupSetting, string(name)} }

// as returns queries that see only the account's rows. Each is one round trip and one transaction.
func (db *DB) as(id account.ID) *query.Queries {
	return query.New(db.ofAccount(id))
}

// before returns queries under a named exception to tenancy.
func (db *DB) before(name lookup) *query.Queries {
	return query.New(db.ofLookup(name))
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

// actAs has the rest of the transaction see another account's rows, for work that touches two.
func (tx transaction) actAs(ctx context.Context, id account.ID) error {
	return tx.ActAs(ctx, id.String())
}

// under runs some queries of a transaction that also see what a lookup does.
func (tx transaction) under(ctx context.Context, name lookup, queries func() error) error {
	if err := tx.LookUpAs(ctx, string(name)); err != nil {
		return err
	}
	if err := queries(); err != nil {
		return err
	}
	return tx.LookUpAs(ctx, "")
}

// inLongTx is inTx with a timeout of its own. The server enforces it too, so that a replica that is
// paused or cut off cannot keep a lock.
func (db *DB) inLongTx(ctx context.Context, id account.ID, timeout time.Duration, fn func(context.Context, transaction) error) error {
	return db.ofAccount(id).begin(ctx, timeout, fn)
}

func (s scope) begin(ctx context.Context, timeout time.Duration, fn func(context.Context, transaction) error) (err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	done, err := s.use(ctx, "transaction")
	if err != nil {
		return err
	}
	defer func() { done(err) }()
	begin := fmt.Sprintf("BEGIN; SET LOCAL %s = '%s'; SET LOCAL idle_in_transaction_session_timeout = %d",
		s.setting, s.value, timeout.Milliseconds())
	return pgx.BeginTxFunc(ctx, s.db.pool, pgx.TxOptions{BeginQuery: begin}, func(tx pgx.Tx) error {
		return fn(ctx, transaction{query.New(tx), tx})
	})
}
