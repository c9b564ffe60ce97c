package postgres

import (
	"context"
	"encoding/json"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/postgres/query"
)

// Revise implements plan.Store.
func (db *DB) Revise(ctx context.Context, ref plan.Ref, author account.Actor, change func(plan.Plan) (plan.Document, error)) (plan.Plan, error) {
	var revised plan.Plan
	err := db.inTx(ctx, ref.Account, func(ctx context.Context, q transaction) (err error) {
		// Locking and reading are two statements, so that the read sees the writer that held the lock.
		if _, err := q.PlanLock(ctx, ref.Account, ref.Plan); err != nil {
			return err
		}
		if revised, err = getPlan(ctx, q.Queries, ref); err != nil {
			return err
		}
		if revised.Document, err = change(revised); err != nil {
			return callbackError{err}
		}
		assumptions, err := json.Marshal(revised.Document.Assumptions)
		if err != nil {
			return callbackError{err}
		}
		row, err := q.RevisionAppend(ctx, query.RevisionAppendParams{
			AccountID: ref.Account, PlanID: ref.Plan, AuthorKind: string(author.Kind), AuthorName: author.Name,
			Body: revised.Document.Body, Assumptions: assumptions,
		})
		revised.Revision, revised.UpdatedAt = row.Number, row.CreatedAt.UTC()
		return err
	})
	return revised, db.translate("plan", err)
}

// Revision implements plan.Store.
func (db *DB) Revision(ctx context.Context, ref plan.Ref, number int) (plan.Revision, error) {
	row, err := db.as(ref.Account).RevisionGet(ctx, ref.Account, ref.Plan, number)
	revision := plan.Revision{Number: row.Number, Author: toActor(row.AuthorKind, row.AuthorName), CreatedAt: row.CreatedAt.UTC()}
	if err == nil {
		revision.Document, err = toDocument(row.Body, row.Assumptions)
	}
	return revision, db.translate("revision", err)
}

func toActor(kind, name string) account.Actor {
	return account.Actor{Kind: account.ActorKind(kind), Name: name}
}
