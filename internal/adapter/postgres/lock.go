package postgres

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/inbox"
)

// lockedPlan implements plan.Lock.
type lockedPlan struct {
	db  *DB
	tx  transaction
	row query.Plan
}

// WithLock implements plan.Store.
func (db *DB) WithLock(ctx context.Context, ref plan.Ref, fn func(context.Context, plan.Lock) error) error {
	return db.translate("plan", db.inTx(ctx, ref.Tenant().ID(), func(ctx context.Context, tx transaction) error {
		lock, err := db.lock(ctx, tx, ref.Tenant().ID(), ref.Plan())
		if err != nil {
			return err
		}
		return fromCallback(fn(ctx, lock))
	}))
}

// lock waits for a plan. It is a statement of its own, so that the next one sees what the writer before has committed.
func (db *DB) lock(ctx context.Context, tx transaction, owner account.ID, id plan.ID) (lockedPlan, error) {
	row, err := tx.PlanLock(ctx, owner, id)
	return lockedPlan{db, tx, row}, err
}

// within returns the queries of a change's transaction.
func within(tx *plan.Tx) transaction { return tx.Lock().(lockedPlan).tx }

// on returns the queries that read a plan, within a change to it if that is given.
func (db *DB) on(at plan.RefOrTx) *query.Queries {
	if tx, isChange := at.(*plan.Tx); isChange {
		return within(tx).Queries
	}
	return db.as(at.Tenant().ID())
}

func (l lockedPlan) Plan() plan.Summary { return toSummary(l.row) }

func (l lockedPlan) HoldFence(ctx context.Context, fence account.Fence) error {
	_, err := l.tx.TurnHeld(ctx, l.row.AccountID, l.row.ID, fence.Turn, fence.Epoch)
	return l.db.translate("turn", fenced(err))
}

func (l lockedPlan) StatusFacts(ctx context.Context) (plan.StatusFacts, error) {
	row, err := l.tx.StatusFacts(ctx, l.row.AccountID, l.row.ID)
	facts := plan.StatusFacts{
		ContentRevision: row.ContentRevision, IsAwaited: row.IsAwaited, IsArchived: row.Archived,
		Progress: plan.Progress{Total: row.StepsTotal, Closed: row.StepsClosed, Begun: row.StepsBegun},
	}
	if row.HasReviews {
		facts.Decisions, err = listDecisions(ctx, l.tx.Queries, l.row.AccountID, l.row.ID)
	}
	return facts, l.db.translate("plan", err)
}

func (l lockedPlan) SetState(ctx context.Context, state plan.State) error {
	return l.db.translate("plan", l.tx.StatusSet(ctx, query.StatusSetParams{
		AccountID: l.row.AccountID, ID: l.row.ID,
		Status: string(state.Status), Approval: string(state.Approval), ApprovedRevision: state.ApprovedRevision,
	}))
}

func (l lockedPlan) Notify(ctx context.Context, notices plan.Notices) error {
	for _, notice := range notices.All {
		err := l.tx.NotificationInsert(ctx, query.NotificationInsertParams{
			AccountID: l.row.AccountID, PlanID: l.row.ID, Kind: string(notice.Kind), SubjectID: notices.Subject,
			RecipientAccount: orNull(notice.To.Account), RecipientUser: pgtype.Int8{Int64: notice.To.GitHubID, Valid: notice.To.Account == uuid.Nil},
			ActorAccount: orNull(notices.By.Account), ActorLogin: notices.By.Login, Verdict: string(notices.Verdict), Most: inbox.MaxEach,
		})
		if err != nil {
			return l.db.translate("notification", err)
		}
	}
	return nil
}

func (l lockedPlan) AppendEvents(ctx context.Context, events []plan.Event) error {
	if len(events) == 0 {
		return nil
	}
	err := l.tx.EventsAppend(ctx,
		mapSlice(events, func(e plan.Event) string { return string(e.Type) }), l.row.AccountID, l.row.ID,
		mapSlice(events, func(e plan.Event) string { return e.Data }))
	if err == nil {
		err = l.queueDeliveries(ctx, events)
	}
	return l.db.translate("plan", err)
}
