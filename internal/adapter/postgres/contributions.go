package postgres

import (
	"context"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
)

// PlansContributedTo implements review.ContributionStore.
func (db *DB) PlansContributedTo(ctx context.Context, author account.ID) ([]plan.ID, error) {
	ids, err := db.as(author).PlansRemarkedOn(ctx, author)
	return ids, db.translate("plan", err)
}

// Contribution implements review.ContributionStore.
func (db *DB) Contribution(ctx context.Context, author account.ID, id plan.ID) (review.Contribution, error) {
	comments, err := db.as(author).CommentsOnOthers(ctx, author, id)
	if err != nil {
		return review.Contribution{}, db.translate("plan", err)
	}
	reviews, err := db.as(author).ReviewsOnOthers(ctx, author, id)
	return review.Contribution{Plan: id, Comments: mapSlice(comments, toComment), Reviews: mapSlice(reviews, toReview)}, db.translate("plan", err)
}
