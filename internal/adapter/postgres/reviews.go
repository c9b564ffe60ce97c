package postgres

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
)

// AddReview implements plan.ReviewStore.
func (db *DB) AddReview(
	ctx context.Context, ref plan.Ref, given review.Review, origin string, notices review.Notices,
) (review.Review, error) {
	var row query.Review
	err := db.withPlanLocked(ctx, ref, func(ctx context.Context, tx transaction, now plan.Summary) (err error) {
		if origin != "" {
			if row, err = tx.ReviewByOrigin(ctx, ref.Tenant().ID(), ref.Plan(), origin); !errors.Is(err, pgx.ErrNoRows) {
				return err
			}
		}
		if now.Revision != given.Revision {
			return callbackError{&plan.StaleError{Base: given.Revision, Current: now.Revision, OfReview: true}}
		}
		row, err = tx.ReviewInsert(ctx, query.ReviewInsertParams{
			AccountID: ref.Tenant().ID(), PlanID: ref.Plan(), ID: given.ID, Origin: orNull(origin), Most: review.MaxReviewsEach,
			AuthorAccount: given.Author.Account, AuthorUser: given.Author.GitHubID, AuthorLogin: given.Author.Login,
			Verdict: string(given.Verdict), Revision: given.Revision, Weight: string(given.Weight), Body: given.Body,
		})
		if errors.Is(err, pgx.ErrNoRows) {
			return callbackError{plan.ErrTooMany}
		}
		if err == nil {
			err = tx.PersonAnswered(ctx, ref.Tenant().ID(), ref.Plan(), given.Author.GitHubID)
		}
		if err == nil {
			err = announce(ctx, tx, ref, plan.ReviewEvent(given), notices)
		}
		if err != nil {
			return err
		}
		return settleStatus(ctx, tx, ref)
	})
	return toReview(row), db.translate("plan", err)
}

// settleStatus brings a plan's status up to date with all that it follows from. The plan must be locked.
func settleStatus(ctx context.Context, tx transaction, ref plan.Ref) error {
	_, err := settledState(ctx, tx, ref)
	return err
}

// settledState is settleStatus, and returns the outcome.
func settledState(ctx context.Context, tx transaction, ref plan.Ref) (review.State, error) {
	row, err := tx.PlanLock(ctx, ref.Tenant().ID(), ref.Plan())
	if err != nil {
		return review.State{}, err
	}
	people, err := listPeople(ctx, tx.Queries, ref)
	if err != nil {
		return review.State{}, err
	}
	record := review.Record{ContentRevision: row.ContentRevision}
	record.Awaited = slices.ContainsFunc(people, func(p plan.Person) bool { return p.Asked })
	if record.Reviews, err = decisiveReviews(ctx, tx.Queries, ref.Tenant(), ref.Plan()); err != nil {
		return review.State{}, err
	}
	summary := toSummary(row)
	before, now := summary.State, record.State().WithWork(summary.Progress, row.Archived)
	if now == before {
		return now, nil
	}
	err = tx.StatusSet(ctx, query.StatusSetParams{
		AccountID: ref.Tenant().ID(), ID: ref.Plan(),
		Status: string(now.Status), Approval: string(now.Approval), ApprovedRevision: now.ApprovedRevision,
	})
	if err != nil || now.Status == before.Status {
		return now, err
	}
	return now, announce(ctx, tx, ref, plan.StatusEvent(before.Status, now.Status), review.Notices{})
}

// copyRequests gives a successor the requests for changes that stand against its predecessor's text.
func copyRequests(ctx context.Context, tx transaction, from query.Plan, to plan.Ref) error {
	reviews, err := decisiveReviews(ctx, tx.Queries, to.Tenant(), from.ID)
	ids := review.RequestsAmong(review.Record{Reviews: reviews, ContentRevision: from.ContentRevision}.Standing())
	if err != nil || len(ids) == 0 {
		return err
	}
	if err := tx.ReviewsCopy(ctx, to.Plan(), to.Tenant().ID(), from.ID, ids); err != nil {
		return err
	}
	return settleStatus(ctx, tx, to)
}

// ListReviews implements plan.ReviewStore.
func (db *DB) ListReviews(ctx context.Context, ref plan.Ref, before plan.Position, limit int) ([]review.Review, error) {
	before = orLatest(before)
	rows, err := db.as(ref.Tenant().ID()).ReviewList(ctx, query.ReviewListParams{
		AccountID: ref.Tenant().ID(), PlanID: ref.Plan(), BeforeTime: before.At, BeforeID: before.ID, PageSize: limit,
	})
	return mapSlice(rows, toReview), db.translate("plan", err)
}

// ReviewsByID implements plan.ReviewStore.
func (db *DB) ReviewsByID(ctx context.Context, ref plan.Ref, ids []uuid.UUID) ([]review.Review, error) {
	rows, err := db.as(ref.Tenant().ID()).ReviewsByID(ctx, ref.Tenant().ID(), ref.Plan(), ids)
	return mapSlice(rows, toReview), db.translate("plan", err)
}

// GuestWriters implements plan.ReviewStore.
func (db *DB) GuestWriters(ctx context.Context, ref plan.Ref, bodies []string, assumptions []plan.Assumption) ([]account.Member, error) {
	rows, err := db.as(ref.Tenant().ID()).GuestWriters(ctx, ref.Tenant().ID(), ref.Plan(), bodies, toJSON(assumptions))
	return mapSlice(rows, func(row query.GuestWritersRow) account.Member {
		return account.Member{Account: row.Account, GitHubID: row.GithubUser}
	}), db.translate("plan", err)
}

// DecisiveReviews implements plan.ReviewStore.
func (db *DB) DecisiveReviews(ctx context.Context, ref plan.Ref) ([]review.Review, error) {
	reviews, err := decisiveReviews(ctx, db.as(ref.Tenant().ID()), ref.Tenant(), ref.Plan())
	return reviews, db.translate("plan", err)
}

func decisiveReviews(ctx context.Context, q *query.Queries, owner plan.Tenant, id plan.ID) ([]review.Review, error) {
	rows, err := q.ReviewsWithWeight(ctx, owner.ID(), id)
	return mapSlice(rows, func(row query.ReviewsWithWeightRow) review.Review {
		return toReview(query.Review{
			ID: row.ID, AuthorAccount: row.AuthorAccount, AuthorUser: row.AuthorUser, AuthorLogin: row.AuthorLogin,
			Verdict: row.Verdict, Revision: row.Revision, Weight: row.Weight, CreatedAt: row.CreatedAt,
		})
	}), err
}

func toReview(row query.Review) review.Review {
	return review.Review{
		ID: row.ID, Author: account.Member{Account: row.AuthorAccount, GitHubID: row.AuthorUser, Login: row.AuthorLogin},
		Verdict: review.Verdict(row.Verdict), Revision: row.Revision, Weight: review.Weight(row.Weight), Body: row.Body,
		CreatedAt: row.CreatedAt.UTC(),
	}
}
