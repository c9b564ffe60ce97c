package postgres

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan"
)

const (
	deletionTimeout  = time.Minute
	deletionAttempts = 5
)

// errNewVisit ends an attempt at a deletion that has not locked every plan that it must change.
var errNewVisit = errors.New("the account became a guest of another plan meanwhile")

type leaveFunc = func(ctx context.Context, visited plan.Lock, guest account.Member) error

// DeleteAccount implements plan.Store. Every table of account data cascades from the account's row; River's is its own.
func (db *DB) DeleteAccount(ctx context.Context, id account.ID, leave leaveFunc) (err error) {
	for range deletionAttempts {
		err = db.inLongTx(ctx, id, deletionTimeout, func(ctx context.Context, tx transaction) error { return db.deleteAccount(ctx, tx, id, leave) })
		// The sweep and River delete and update rows in bulk, in an order that is not ours to set.
		server, fromServer := errors.AsType[*pgconn.PgError](err)
		if isDeadlock := fromServer && server.Code == "40P01"; !isDeadlock && !errors.Is(err, errNewVisit) {
			break
		}
	}
	return db.translate("account", err)
}

// deleteAccount takes its locks in the order that the package's comment gives. A writer who holds a plan goes on to rows that
// refer to its guests' accounts, so the account's row is claimed for deletion only once all of its plans are held.
func (db *DB) deleteAccount(ctx context.Context, tx transaction, id account.ID, leave leaveFunc) error {
	if _, err := tx.AccountLock(ctx, id); errors.Is(err, pgx.ErrNoRows) {
		return nil // another request has just deleted it
	} else if err != nil {
		return err
	}
	visits, err := tx.GuestVisits(ctx, id)
	if err != nil {
		return err
	}
	if err := lockPlans(ctx, tx, id, visits); err != nil {
		return err
	}
	if visits, err = closeToNewVisits(ctx, tx, id, visits); err != nil {
		return err
	}
	for _, visit := range visits {
		if err := tx.actAs(ctx, visit.AccountID); err != nil {
			return err
		}
		visited, err := db.lock(ctx, tx, visit.AccountID, visit.PlanID) // which is held already
		if err != nil {
			return err
		}
		if err := leave(ctx, visited, account.Member{Account: id, Login: visit.Login}); err != nil {
			return callbackError{err}
		}
	}
	if err := tx.actAs(ctx, id); err != nil {
		return err
	}
	if err := tx.AccountDelete(ctx, id); err != nil {
		return err
	}
	_, err = tx.raw.Exec(ctx, "DELETE FROM river_job WHERE args @> jsonb_build_object('account', $1::text)", id.String())
	return err
}

// lockPlans locks an account's own plans and those that it has visited, by owner and then by id.
func lockPlans(ctx context.Context, tx transaction, id account.ID, visits []query.GuestVisitsRow) error {
	owners, visited := []account.ID{id}, map[account.ID][]plan.ID{}
	for _, visit := range visits {
		owners, visited[visit.AccountID] = append(owners, visit.AccountID), append(visited[visit.AccountID], visit.PlanID)
	}
	slices.SortFunc(owners, compareAccounts)
	for _, owner := range slices.Compact(owners) {
		if err := tx.actAs(ctx, owner); err != nil {
			return err
		}
		if err := tx.PlansLock(ctx, owner, owner == id, visited[owner]); err != nil {
			return err
		}
	}
	return tx.actAs(ctx, id)
}

// closeToNewVisits keeps any new row from referring to an account, and returns its visits, which are then final. It reports
// errNewVisit if one is not among those that are locked, since locking it now would break the order.
func closeToNewVisits(ctx context.Context, tx transaction, id account.ID, locked []query.GuestVisitsRow) ([]query.GuestVisitsRow, error) {
	if err := tx.AccountClaim(ctx, id); err != nil {
		return nil, err
	}
	isLocked := map[plan.ID]bool{}
	for _, visit := range locked {
		isLocked[visit.PlanID] = true
	}
	visits, err := tx.GuestVisits(ctx, id)
	if slices.ContainsFunc(visits, func(visit query.GuestVisitsRow) bool { return !isLocked[visit.PlanID] }) {
		return nil, errNewVisit
	}
	return visits, err
}
