package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/plan/turn"
)

// ClaimTurn implements turn.Store.
func (db *DB) ClaimTurn(ctx context.Context, ref turn.Ref, length time.Duration) (turn.Lease, turn.Turn, error) {
	row, err := db.as(ref.Tenant().ID()).TurnClaim(ctx, length.Seconds(), ref.Tenant().ID(), ref.Plan(), ref.Turn)
	return turn.Lease{Ref: ref, Epoch: row.Epoch}, toTurn(row), db.translate("turn", err)
}

// RenewLease implements turn.Store.
func (db *DB) RenewLease(ctx context.Context, lease turn.Lease, length time.Duration) error {
	_, err := db.as(lease.Tenant().ID()).TurnRenew(ctx, query.TurnRenewParams{
		AccountID: lease.Tenant().ID(), PlanID: lease.Plan(), ID: lease.Turn, Epoch: lease.Epoch, Lease: length.Seconds(),
	})
	return db.translate("turn", fenced(err))
}

func fenced(err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return callbackError{plan.ErrFenced}
	}
	return err
}

// RequeueTurns implements turn.Store.
func (db *DB) RequeueTurns(ctx context.Context, lease time.Duration) error {
	return db.translate("turn", db.ofLookup(bySweep).begin(ctx, queryTimeout, func(ctx context.Context, tx transaction) error {
		due, err := tx.TurnsRequeue(ctx, lease.Seconds())
		for i := 0; i < len(due) && err == nil; i++ {
			err = db.enqueue(ctx, tx.raw, turnJob{due[i].Starter, due[i].AccountID, due[i].PlanID, due[i].ID})
		}
		return err
	}))
}

// Conversation implements turn.Store.
func (db *DB) Conversation(ctx context.Context, ref plan.Ref, most int) ([]turn.Entry, error) {
	rows, err := db.as(ref.Tenant().ID()).MessageContents(ctx, ref.Tenant().ID(), ref.Plan(), most)
	entries := make([]turn.Entry, len(rows))
	for i, content := range rows {
		if err := json.Unmarshal(content, &entries[i]); err != nil {
			return nil, fmt.Errorf("decode a message of plan %s: %w", ref.Plan(), err)
		}
	}
	slices.Reverse(entries)
	return entries, db.translate("plan", err)
}

// WriteTurn implements turn.Store. Like every writer, it locks the plan before the turn.
func (db *DB) WriteTurn(ctx context.Context, lease turn.Lease, write turn.Write) error {
	return db.translate("turn", db.inTx(ctx, lease.Tenant().ID(), func(ctx context.Context, tx transaction) error {
		_, err := tx.PlanLock(ctx, lease.Tenant().ID(), lease.Plan())
		if err == nil {
			err = appendEvents(ctx, tx, lease.Ref.Ref, write.Events...)
		}
		if err == nil {
			_, err = tx.TurnHeld(ctx, lease.Tenant().ID(), lease.Plan(), lease.Turn, lease.Epoch)
		}
		if err == nil && write.Entry != nil {
			err = tx.MessageInsert(ctx, query.MessageInsertParams{
				AccountID: lease.Tenant().ID(), PlanID: lease.Plan(), TurnID: lease.Turn, Content: toJSON(write.Entry), Shown: toJSON(write.Shown),
			})
		}
		if err == nil && len(write.Served) > 0 {
			err = addServed(ctx, tx, lease.Ref.Ref, write.Served)
		}
		if err == nil && write.UsedCheckout {
			err = tx.TurnUsedCheckout(ctx, lease.Tenant().ID(), lease.Plan(), lease.Turn)
		}
		if err == nil && write.End != "" {
			err = finishTurn(ctx, tx, lease.Ref, write)
		}
		return fenced(err)
	}))
}

func finishTurn(ctx context.Context, tx transaction, ref turn.Ref, write turn.Write) error {
	starter, err := endTurn(ctx, tx, ref, write.End, write.Reason)
	if err != nil {
		return err
	}
	notices := review.Notices{Subject: &ref.Turn}
	notices.Add(review.TurnEnded, account.Member{Account: starter})
	return notify(ctx, tx, ref.Ref, notices)
}
