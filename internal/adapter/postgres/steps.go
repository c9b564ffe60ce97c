package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/plan/step"
)

// Steps implements plan.StepStore.
func (db *DB) Steps(ctx context.Context, ref plan.Ref) (step.List, error) {
	list, err := getSteps(ctx, db.as(ref.Tenant().ID()), ref.Tenant(), ref.Plan())
	return list, db.translate("plan", err)
}

func getSteps(ctx context.Context, q *query.Queries, owner plan.Tenant, id plan.ID) (list step.List, err error) {
	stored, err := q.StepsGet(ctx, owner.ID(), id)
	if errors.Is(err, pgx.ErrNoRows) {
		return list, nil
	} else if err != nil {
		return list, err
	}
	if err := json.Unmarshal(stored, &list); err != nil {
		return list, callbackError{fmt.Errorf("decode the steps of plan %s: %w", id, err)}
	}
	return list, nil
}

// ChangeSteps implements plan.StepStore.
func (db *DB) ChangeSteps(
	ctx context.Context, ref plan.Ref, author account.Caller, change plan.StepsChange,
) (list step.List, state review.State, err error) {
	err = db.withPlanLocked(ctx, ref, func(ctx context.Context, tx transaction, before plan.Summary) (err error) {
		if err := holdFence(ctx, tx, ref, author); err != nil {
			return err
		}
		if list, err = getSteps(ctx, tx.Queries, ref.Tenant(), ref.Plan()); err != nil {
			return err
		}
		successors, err := tx.PlanSuccessors(ctx, ref.Tenant().ID(), ref.Plan())
		if err != nil {
			return err
		}
		events, err := change(&list, before, successors)
		if err != nil {
			return callbackError{err}
		}
		if err := putSteps(ctx, tx, ref, list); err != nil {
			return err
		}
		if err := appendEvents(ctx, tx, ref, events...); err != nil {
			return err
		}
		if state = before.State; list.Progress() != before.Progress {
			state, err = settledState(ctx, tx, ref)
		}
		return err
	})
	return list, state, db.translate("plan", err)
}

func putSteps(ctx context.Context, tx transaction, ref plan.Ref, list step.List) error {
	progress := list.Progress()
	return tx.StepsPut(ctx, query.StepsPutParams{
		AccountID: ref.Tenant().ID(), PlanID: ref.Plan(), List: toJSON(list), Total: progress.Total, Closed: progress.Closed, Begun: progress.Begun,
	})
}

// rewriteSteps stores under one plan what change makes of the steps of another or the same, if that has any.
func rewriteSteps(ctx context.Context, tx transaction, from plan.ID, to plan.Ref, change func(*step.List)) error {
	list, err := getSteps(ctx, tx.Queries, to.Tenant(), from)
	if err != nil || list.Made == 0 {
		return err
	}
	change(&list)
	if err := putSteps(ctx, tx, to, list); err != nil {
		return err
	}
	return settleStatus(ctx, tx, to)
}

// SetArchived implements plan.StepStore.
func (db *DB) SetArchived(ctx context.Context, ref plan.Ref, archived bool) error {
	return db.translate("plan", db.withPlanLocked(ctx, ref, func(ctx context.Context, tx transaction, _ plan.Summary) error {
		if err := tx.PlanArchive(ctx, archived, ref.Tenant().ID(), ref.Plan()); err != nil {
			return err
		}
		return settleStatus(ctx, tx, ref)
	}))
}
