package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/turn"
)

// ClaimTurn implements turn.Store.
func (db *DB) ClaimTurn(ctx context.Context, ref turn.Ref, length time.Duration) (turn.Lease, turn.Turn, error) {
	row, err := db.on(ref).TurnClaim(ctx, length.Seconds(), ref.Tenant().ID(), ref.Plan(), ref.Turn)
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
	rows, err := db.on(ref).MessageContents(ctx, ref.Tenant().ID(), ref.Plan(), most)
	entries := make([]turn.Entry, len(rows))
	for i, content := range rows {
		if err := json.Unmarshal(content, &entries[i]); err != nil {
			return nil, fmt.Errorf("decode a message of plan %s: %w", ref.Plan(), err)
		}
	}
	slices.Reverse(entries)
	return entries, db.translate("plan", err)
}

// WriteTurn implements turn.Store.
func (db *DB) WriteTurn(ctx context.Context, tx *plan.Tx, lease turn.Lease, write turn.Write) error {
	owner, q := tx.Tenant().ID(), within(tx)
	_, err := q.TurnHeld(ctx, owner, tx.Plan(), lease.Turn, lease.Epoch)
	if err == nil && write.Entry != nil {
		err = q.MessageInsert(ctx, query.MessageInsertParams{
			AccountID: owner, PlanID: tx.Plan(), TurnID: lease.Turn, Content: toJSON(write.Entry), Shown: toJSON(write.Shown),
		})
	}
	if err == nil && len(write.Served) > 0 {
		err = fromCallback(db.AddServed(ctx, tx, write.Served))
	}
	if err == nil && write.UsedCheckout {
		err = q.TurnUsedCheckout(ctx, owner, tx.Plan(), lease.Turn)
	}
	if err == nil && write.End != "" {
		err = endTurn(ctx, tx, lease.Turn, write.End, write.Reason)
	}
	return db.translate("turn", fenced(err))
}
