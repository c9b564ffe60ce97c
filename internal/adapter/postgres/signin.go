package postgres

import (
	"context"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/signin"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/base/secret"
)

// CreateSession implements account.SessionStore.
func (db *DB) CreateSession(ctx context.Context, owner account.ID, hash secret.Hash, lifetime time.Duration) error {
	return db.translate("account", db.as(owner).SessionInsert(ctx, hash, owner, seconds(lifetime)))
}

// SessionAccount implements account.SessionStore.
func (db *DB) SessionAccount(ctx context.Context, hash secret.Hash) (account.Account, error) {
	row, err := db.before(byCredential).SessionAccount(ctx, hash)
	return toAccount(row), db.translate("session", err)
}

// ListSessions implements account.SessionStore.
func (db *DB) ListSessions(ctx context.Context, owner account.ID) ([]account.Session, error) {
	rows, err := db.as(owner).SessionList(ctx, owner)
	return mapSlice(rows, func(row query.SessionListRow) account.Session { return account.Session(row) }), db.translate("session", err)
}

// DeleteSession implements account.SessionStore.
func (db *DB) DeleteSession(ctx context.Context, hash secret.Hash) error {
	return db.translate("session", db.before(byCredential).SessionDelete(ctx, hash))
}

// PutTicket implements signin.Store.
func (db *DB) PutTicket(ctx context.Context, key signin.TicketKey, ticket signin.Ticket, lifetime time.Duration) error {
	return db.translate("ticket", db.before(byCredential).TicketInsert(ctx, query.TicketInsertParams{
		Hash: key.Hash, Kind: string(key.Kind), Holder: append([]byte{}, key.Holder...), AccountID: ticket.Account,
		ReturnTo: ticket.ReturnTo, ViaHost: ticket.ViaHost, Pending: ticket.Pending, Seconds: seconds(lifetime),
	}))
}

// TakeTicket implements signin.Store.
func (db *DB) TakeTicket(ctx context.Context, key signin.TicketKey) (signin.Ticket, error) {
	row, err := db.before(byCredential).TicketTake(ctx, key.Hash, string(key.Kind), append([]byte{}, key.Holder...))
	return signin.Ticket{Account: row.AccountID, ReturnTo: row.ReturnTo, ViaHost: row.ViaHost,
		Pending: row.Pending}, db.translate("ticket", err)
}

// TakeAbandoned implements signin.Store.
func (db *DB) TakeAbandoned(ctx context.Context) ([]signin.Abandoned, error) {
	rows, err := db.before(bySweep).AbandonedTicketsTake(ctx)
	return mapSlice(rows, func(row query.AbandonedTicketsTakeRow) signin.Abandoned {
		return signin.Abandoned{Account: row.Owner, Pending: row.Pending}
	}), db.translate("sweep", err)
}

// TakePending implements signin.Store.
func (db *DB) TakePending(ctx context.Context, owner account.ID) ([][]byte, error) {
	pending, err := db.as(owner).PendingTicketsTake(ctx, owner)
	return pending, db.translate("ticket", err)
}

func seconds(d time.Duration) int { return int(d / time.Second) }
