package postgres

import (
	"context"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
)

// InsertReview implements review.ReviewStore.
func (db *DB) InsertReview(ctx context.Context, tx *plan.Tx, given review.Review, origin string) (review.Review, error) {
	row, err := within(tx).ReviewInsert(ctx, query.ReviewInsertParams{
		AccountID: tx.Tenant().ID(), PlanID: tx.Plan(), ID: given.ID, Origin: orNull(origin),
		AuthorAccount: given.Author.Account, AuthorUser: given.Author.GitHubID, AuthorLogin: given.Author.Login,
		Verdict: string(given.Verdict), Revision: given.Revision, Weight: string(given.Weight), Body: given.Body,
	})
	if err == nil {
		err = within(tx).PersonAnswered(ctx, tx.Tenant().ID(), tx.Plan(), given.Author.GitHubID)
	}
	return toReview(row), db.translate("plan", err)
}

// ReviewByOrigin implements review.ReviewStore.
func (db *DB) ReviewByOrigin(ctx context.Context, tx *plan.Tx, origin string) (review.Review, error) {
	row, err := within(tx).ReviewByOrigin(ctx, tx.Tenant().ID(), tx.Plan(), origin)
	return toReview(row), db.translate("review", err)
}

// CountReviews implements review.ReviewStore.
func (db *DB) CountReviews(ctx context.Context, tx *plan.Tx, author account.ID) (int, error) {
	count, err := within(tx).ReviewCount(ctx, tx.Tenant().ID(), tx.Plan(), author)
	return count, db.translate("plan", err)
}

// DismissReview implements review.ReviewStore.
func (db *DB) DismissReview(ctx context.Context, tx *plan.Tx, id uuid.UUID) error {
	return db.translate("review", within(tx).ReviewDismiss(ctx, tx.Tenant().ID(), tx.Plan(), id))
}

// CopyReviews implements review.ReviewStore.
func (db *DB) CopyReviews(ctx context.Context, from, to *plan.Tx, ids []uuid.UUID) error {
	return db.translate("plan", within(to).ReviewsCopy(ctx, to.Plan(), to.Tenant().ID(), from.Plan(), ids))
}

// ListReviews implements review.ReviewStore.
func (db *DB) ListReviews(ctx context.Context, ref plan.Ref, before plan.Position, limit int) ([]review.Review, error) {
	before = orLatest(before)
	rows, err := db.on(ref).ReviewList(ctx, query.ReviewListParams{
		AccountID: ref.Tenant().ID(), PlanID: ref.Plan(), BeforeTime: before.At, BeforeID: before.ID, PageSize: limit,
	})
	return mapSlice(rows, toReview), db.translate("plan", err)
}

// ReviewsByID implements review.ReviewStore.
func (db *DB) ReviewsByID(ctx context.Context, ref plan.Ref, ids []uuid.UUID) ([]review.Review, error) {
	rows, err := db.on(ref).ReviewsByID(ctx, ref.Tenant().ID(), ref.Plan(), ids)
	return mapSlice(rows, toReview), db.translate("plan", err)
}

// GuestWriters implements review.ReviewStore.
func (db *DB) GuestWriters(ctx context.Context, at plan.RefOrTx, bodies []string, assumptions []plan.Assumption) ([]account.Member, error) {
	rows, err := db.on(at).GuestWriters(ctx, at.Tenant().ID(), at.Plan(), bodies, toJSON(assumptions))
	return mapSlice(rows, func(row query.GuestWritersRow) account.Member {
		return account.Member{Account: row.Account, GitHubID: row.GithubUser}
	}), db.translate("plan", err)
}

// MarkFirstWriters implements review.ReviewStore.
func (db *DB) MarkFirstWriters(ctx context.Context, tx *plan.Tx, writers []account.Member) error {
	accounts := mapSlice(writers, func(writer account.Member) account.ID { return writer.Account })
	return db.translate("plan", within(tx).GuestsWroteFirst(ctx, accounts, tx.Tenant().ID(), tx.Plan()))
}

// Decisions implements review.ReviewStore.
func (db *DB) Decisions(ctx context.Context, at plan.RefOrTx) ([]plan.Decision, error) {
	decisions, err := listDecisions(ctx, db.on(at), at.Tenant().ID(), at.Plan())
	return decisions, db.translate("plan", err)
}

func listDecisions(ctx context.Context, q *query.Queries, owner account.ID, id plan.ID) ([]plan.Decision, error) {
	rows, err := q.ReviewsWithWeight(ctx, owner, id)
	return mapSlice(rows, func(row query.ReviewsWithWeightRow) plan.Decision {
		return toReview(query.Review{
			ID: row.ID, AuthorAccount: row.AuthorAccount, AuthorUser: row.AuthorUser, AuthorLogin: row.AuthorLogin,
			Verdict: row.Verdict, Revision: row.Revision, Weight: row.Weight, CreatedAt: row.CreatedAt, DismissedAt: row.DismissedAt,
		}).Decision
	}), err
}

func toReview(row query.Review) review.Review {
	return review.Review{Body: row.Body, Decision: plan.Decision{
		ID: row.ID, Author: account.Member{Account: row.AuthorAccount, GitHubID: row.AuthorUser, Login: row.AuthorLogin},
		Verdict: plan.Verdict(row.Verdict), Revision: row.Revision, Weight: plan.Weight(row.Weight), CreatedAt: row.CreatedAt.UTC(),
		IsDismissed: row.DismissedAt != nil,
	}}
}
