package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/chat"
	"github.com/groundplan/groundplan/internal/plan/turn"
)

// CreateTurn implements turn.Store.
func (db *DB) CreateTurn(
	ctx context.Context, ref turn.Ref, asked turn.Turn, request plan.Request, lease time.Duration, admit func(turn.Load) error,
) (turn.Turn, error) {
	owner, starter := ref.Tenant().ID(), asked.Starter.Account
	params := query.TurnInsertParams{
		AccountID: owner, PlanID: ref.Plan(), ID: ref.Turn, Message: asked.Message, Lease: lease.Seconds(),
		StarterAccount: guestAccount(ref.Ref, asked.Starter), StarterLogin: asked.Starter.Login,
	}
	if request.Key != "" {
		params.RequestKey, params.RequestDigest = &request.Key, request.Digest
	}
	var row query.Turn
	err := db.inTx(ctx, starter, func(ctx context.Context, tx transaction) (err error) {
		if _, err := tx.AccountLock(ctx, starter); err != nil { // so that the load holds until the commit
			return err
		}
		load, err := tx.TurnLoad(ctx, starter)
		if err != nil {
			return err
		}
		if err := admit(turn.Load(load)); err != nil {
			return callbackError{err}
		}
		if err := tx.actAs(ctx, owner); err != nil {
			return err
		}
		if _, err := tx.PlanLock(ctx, owner, ref.Plan()); err != nil {
			return err
		}
		if row, err = tx.TurnInsert(ctx, params); errors.Is(err, pgx.ErrNoRows) {
			return callbackError{plan.ErrRepeated}
		} else if err != nil {
			return err
		}
		return db.enqueue(ctx, tx.raw, turnJob{starter, owner, ref.Plan(), ref.Turn})
	})
	return toTurn(row), db.translate("plan", err)
}

// TurnByRequest implements turn.Store.
func (db *DB) TurnByRequest(ctx context.Context, ref plan.Ref, key string) (uuid.UUID, []byte, error) {
	row, err := db.on(ref).TurnByRequest(ctx, ref.Tenant().ID(), ref.Plan(), key)
	return row.ID, row.RequestDigest, db.translate("turn", err)
}

// Turn implements turn.Store.
func (db *DB) Turn(ctx context.Context, ref turn.Ref) (turn.Turn, error) {
	row, err := db.on(ref).TurnGet(ctx, ref.Tenant().ID(), ref.Plan(), ref.Turn)
	if err != nil {
		return turn.Turn{}, db.translate("turn", err)
	}
	turns, err := db.withSteps(ctx, ref.Ref, []query.Turn{row})
	if err != nil {
		return turn.Turn{}, err
	}
	return turns[0], nil
}

// ListTurns implements turn.Store.
func (db *DB) ListTurns(ctx context.Context, ref plan.Ref, before int64, limit int, withCheckout bool) ([]turn.Turn, error) {
	if before == 0 {
		before = math.MaxInt64
	}
	rows, err := db.on(ref).TurnList(ctx, query.TurnListParams{
		AccountID: ref.Tenant().ID(), PlanID: ref.Plan(), Before: before, PageSize: limit, WithCheckout: withCheckout,
	})
	if err != nil {
		return nil, db.translate("turn", err)
	}
	return db.withSteps(ctx, ref, rows)
}

func (db *DB) withSteps(ctx context.Context, ref plan.Ref, rows []query.Turn) ([]turn.Turn, error) {
	messages, err := db.on(ref).MessagesShown(ctx, ref.Tenant().ID(), ref.Plan(),
		mapSlice(rows, func(row query.Turn) uuid.UUID { return row.ID }))
	if err != nil {
		return nil, db.translate("turn", err)
	}
	parts := map[uuid.UUID][]turn.Shown{}
	for _, message := range messages {
		var shown turn.Shown
		if err := json.Unmarshal(message.Shown, &shown); err != nil {
			return nil, fmt.Errorf("decode a step of turn %s: %w", message.TurnID, err)
		}
		parts[message.TurnID] = append(parts[message.TurnID], shown)
	}
	return mapSlice(rows, func(row query.Turn) turn.Turn {
		found := toTurn(row)
		found.Steps = turn.Steps(parts[row.ID])
		if len(row.StoppedText) > 0 {
			found.Steps = append(found.Steps, turn.Step{Text: string(row.StoppedText)})
		}
		return found
	}), nil
}

// TurnsThatUsedCheckout implements turn.Store.
func (db *DB) TurnsThatUsedCheckout(ctx context.Context, ref plan.Ref, ownersToo bool) ([]uuid.UUID, error) {
	ids, err := db.on(ref).TurnsWithCheckout(ctx, ref.Tenant().ID(), ref.Plan(), ownersToo)
	return ids, db.translate("turn", err)
}

// StopTurn implements turn.Store.
func (db *DB) StopTurn(ctx context.Context, tx *plan.Tx, id uuid.UUID, status turn.Status, reason turn.Reason) (wasRunning bool, err error) {
	pieces, err := within(tx).TurnUnfinishedText(ctx, tx.Tenant().ID(), tx.Plan(), id)
	if err == nil {
		err = endTurn(ctx, tx, id, status, reason)
	}
	if errors.Is(err, pgx.ErrNoRows) {
		return false, nil
	}
	if err == nil {
		err = within(tx).TurnKeepText(ctx, []byte(turn.TextOf(pieces)), tx.Tenant().ID(), tx.Plan(), id)
	}
	return true, db.translate("turn", err)
}

// UnfinishedText implements turn.Store.
func (db *DB) UnfinishedText(ctx context.Context, ref turn.Ref) (string, error) {
	pieces, err := db.on(ref).TurnUnfinishedText(ctx, ref.Tenant().ID(), ref.Plan(), ref.Turn)
	return turn.TextOf(pieces), db.translate("turn", err)
}

// LastActivity implements turn.Store.
func (db *DB) LastActivity(ctx context.Context, ref turn.Ref) (turn.LastActivity, error) {
	row, err := db.on(ref).TurnLastActivity(ctx, ref.Tenant().ID(), ref.Plan(), ref.Turn)
	age := func(seconds float64) time.Duration { return time.Duration(max(0, seconds) * float64(time.Second)) }
	return turn.LastActivity{
		TurnAge: age(row.TurnAge), EventAge: age(row.EventAge), Event: plan.Event{Type: plan.EventType(row.Type), Data: row.Data}, Waits: row.Waits,
	}, db.translate("turn", err)
}

func endTurn(ctx context.Context, tx *plan.Tx, id uuid.UUID, status turn.Status, reason turn.Reason) error {
	_, err := within(tx).TurnEnd(ctx, query.TurnEndParams{
		AccountID: tx.Tenant().ID(), PlanID: tx.Plan(), ID: id, Status: string(status), Reason: string(reason),
	})
	return err
}

// AddUsage implements turn.Store.
func (db *DB) AddUsage(ctx context.Context, ref turn.Ref, starter account.ID, usage chat.Usage) (today int64, err error) {
	err = db.inTx(ctx, ref.Tenant().ID(), func(ctx context.Context, tx transaction) error {
		// The tokens count even if the plan has been deleted.
		if _, err := tx.PlanLock(ctx, ref.Tenant().ID(), ref.Plan()); err != nil && !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		err := tx.TurnCharge(ctx, query.TurnChargeParams{
			AccountID: ref.Tenant().ID(), PlanID: ref.Plan(), ID: ref.Turn,
			Input: usage.Input, Output: usage.Output, CacheRead: usage.CacheRead, CacheWrite: usage.CacheWrite,
		})
		if err == nil {
			err = tx.actAs(ctx, starter)
		}
		if err == nil {
			today, err = tx.UsageAdd(ctx, starter, int64(usage.Total()))
		}
		return err
	})
	return today, db.translate("account", err)
}

// Usage implements turn.Store.
func (db *DB) Usage(ctx context.Context, owner account.ID) ([]turn.DayUsage, error) {
	rows, err := db.as(owner).UsageList(ctx, owner)
	return mapSlice(rows, func(row query.UsageListRow) turn.DayUsage { return turn.DayUsage(row) }), db.translate("account", err)
}

func toTurn(row query.Turn) turn.Turn {
	return turn.Turn{
		ID: row.ID, Number: row.Number, Status: turn.Status(row.Status), Reason: turn.Reason(row.Reason),
		Message: row.Message, AfterEvent: row.AfterEvent,
		Starter: toMember(row.AccountID, row.StarterAccount, 0, row.StarterLogin), UsedCheckout: row.UsedCheckout,
		Usage:     chat.Usage{Input: row.InputTokens, Output: row.OutputTokens, CacheRead: row.CacheReadTokens, CacheWrite: row.CacheWriteTokens},
		CreatedAt: row.CreatedAt.UTC(), StartedAt: row.StartedAt, EndedAt: row.EndedAt,
	}
}
