package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/step"
)

// Steps implements step.Store.
func (db *DB) Steps(ctx context.Context, at plan.RefOrTx) (list step.List, err error) {
	stored, err := db.on(at).StepsGet(ctx, at.Tenant().ID(), at.Plan())
	if errors.Is(err, pgx.ErrNoRows) {
		return list, nil
	} else if err != nil {
		return list, db.translate("plan", err)
	}
	if err := json.Unmarshal(stored, &list); err != nil {
		return list, fmt.Errorf("decode the steps of plan %s: %w", at.Plan(), err)
	}
	return list, nil
}

// PutSteps implements step.Store.
func (db *DB) PutSteps(ctx context.Context, tx *plan.Tx, list step.List) error {
	progress := list.Progress()
	return db.translate("plan", within(tx).StepsPut(ctx, query.StepsPutParams{
		AccountID: tx.Tenant().ID(), PlanID: tx.Plan(), List: toJSON(list), Total: progress.Total, Closed: progress.Closed, Begun: progress.Begun,
	}))
}

// Successors implements step.Store.
func (db *DB) Successors(ctx context.Context, tx *plan.Tx) ([]plan.ID, error) {
	ids, err := within(tx).PlanSuccessors(ctx, tx.Tenant().ID(), tx.Plan())
	return ids, db.translate("plan", err)
}
