package postgres

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan"
)

// handoverTimeout allows for a long log of reads, each row of which is written again.
const handoverTimeout = 2 * time.Minute

// MoveFamily implements plan.HandoverStore.
func (db *DB) MoveFamily(
	ctx context.Context, ref plan.Ref, heir account.ID, room plan.Room, prepare func(context.Context, plan.Lock) error,
) (family []plan.ID, err error) {
	owner := ref.Tenant().ID()
	err = db.inLongTx(ctx, owner, handoverTimeout, func(ctx context.Context, tx transaction) (err error) {
		if family, err = lockFamily(ctx, tx, ref, heir); err != nil {
			return err
		}
		for _, id := range family {
			lock, err := db.lock(ctx, tx, owner, id) // which is held already
			if err != nil {
				return err
			}
			if err := prepare(ctx, lock); err != nil {
				return callbackError{err}
			}
		}
		if err := tx.under(ctx, byHandover, func() error { return tx.PlansMove(ctx, heir, owner, family) }); err != nil {
			return err
		}
		return requireRoom(ctx, tx, heir, room)
	})
	return family, db.translate("plan", err)
}

// lockFamily first holds both accounts, so that the owner starts no successor and the heir's count holds until the commit.
func lockFamily(ctx context.Context, tx transaction, ref plan.Ref, heir account.ID) ([]plan.ID, error) {
	owner := ref.Tenant().ID()
	for _, id := range slices.SortedFunc(slices.Values([]account.ID{owner, heir}), compareAccounts) {
		if err := tx.actAs(ctx, id); err != nil {
			return nil, err
		}
		if _, err := tx.AccountLock(ctx, id); err != nil {
			return nil, err
		}
	}
	if err := tx.actAs(ctx, owner); err != nil {
		return nil, err
	}
	family, err := tx.PlanFamily(ctx, owner, ref.Plan())
	if err != nil {
		return nil, err
	}
	if family == nil {
		return nil, pgx.ErrNoRows
	}
	if err := tx.PlansLock(ctx, owner, false, family); err != nil {
		return nil, err
	}
	isBusy, err := tx.PlansHaveRunningTurn(ctx, owner, family)
	if isBusy {
		err = callbackError{plan.ErrTurnRunning}
	}
	return family, err
}

func compareAccounts(a, b account.ID) int { return bytes.Compare(a[:], b[:]) }

func requireRoom(ctx context.Context, tx transaction, heir account.ID, room plan.Room) error {
	if err := tx.actAs(ctx, heir); err != nil {
		return err
	}
	count, err := tx.PlanCount(ctx, heir)
	if err != nil {
		return err
	}
	stored, err := tx.StoredBytes(ctx, heir)
	if count > room.Plans || stored > room.Bytes {
		return callbackError{plan.ErrTooMany}
	}
	return err
}

// SwapOwner implements plan.HandoverStore.
func (db *DB) SwapOwner(ctx context.Context, tx *plan.Tx, owner account.Member, heir account.ID) error {
	return db.translate("plan", within(tx).OwnerSwap(ctx, query.OwnerSwapParams{
		AccountID: tx.Tenant().ID(), PlanID: tx.Plan(), GithubUser: owner.GitHubID, Login: owner.Login, Heir: heir,
	}))
}

// AccountsOfUser implements plan.HandoverStore.
func (db *DB) AccountsOfUser(ctx context.Context, githubID int64) ([]account.ID, error) {
	ids, err := db.before(byWebhook).ConnectionOwnersByUser(ctx, githubID)
	return ids, db.translate("account", err)
}
