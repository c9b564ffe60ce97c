package plan

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan/review"
)

// ReviewStore keeps reviews, and the status that follows from them.
type ReviewStore interface {
	// AddReview reports *StaleError unless the plan is at the review's revision, and ErrTooMany past review.MaxReviewsEach. If
	// origin has given a review already, it returns that one.
	AddReview(ctx context.Context, ref Ref, given review.Review, origin string, notices review.Notices) (review.Review, error)
	// ListReviews returns those before a position, newest first.
	ListReviews(ctx context.Context, ref Ref, before Position, limit int) ([]review.Review, error)
	// DecisiveReviews returns those that are not advisory, oldest first, without their bodies.
	DecisiveReviews(ctx context.Context, ref Ref) ([]review.Review, error)
	// ReviewsByID returns some, newest first.
	ReviewsByID(ctx context.Context, ref Ref, ids []uuid.UUID) ([]review.Review, error)
	// GuestWriters returns those, other than the owner, who ever changed the body of the plan or of one before it to one of
	// some, or changed its assumptions to these while it had such a body. If the plan began with that body, its
	// Inheritance.Writers are among them.
	GuestWriters(ctx context.Context, ref Ref, bodies []string, assumptions []Assumption) ([]account.Member, error)
}

// ReviewInput is a review as its writer gives it.
type ReviewInput struct {
	Verdict        review.Verdict
	Revision       int
	Body           string
	IdempotencyKey string
}

// Review records the caller's verdict on the present revision.
func (h *Handle) Review(ctx context.Context, input ReviewInput) (review.Review, error) {
	ref, err := h.For(Reviewing)
	if err != nil {
		return review.Review{}, err
	}
	if err := h.RequireRoom(ctx); err != nil {
		return review.Review{}, err
	}
	given := review.Review{ID: uuid.New(), Author: h.caller.Actor.For, Verdict: input.Verdict, Revision: input.Revision}
	switch {
	case input.Verdict != review.Approve && input.Verdict != review.RequestChanges:
		return given, fault.Invalid("verdict", `The verdict must be "approve" or "request-changes".`)
	case input.Revision != h.Revision:
		return given, &StaleError{Base: input.Revision, Current: h.Revision, OfReview: true}
	case h.Revision == 0:
		return given, fault.New(fault.Conflict, "Nothing is written yet, so there is nothing to review.")
	}
	if given.Body, err = cleanRemark(input.Body); err != nil {
		return given, err
	}
	p, err := h.service.Store.Plan(ctx, ref)
	if err != nil {
		return given, err
	}
	if given.Weight, err = h.ReviewWeight(ctx, p); err != nil {
		return given, err
	}
	mentioned, err := h.mentionedIn(ctx, given.Body)
	if err != nil {
		return given, err
	}
	notices := review.Notices{By: given.Author}
	notices.Add(review.Reviewed, h.Owner)
	notices.Add(review.Mentioned, mentioned...)
	origin := h.origin(input.IdempotencyKey, string(input.Verdict), fmt.Sprint(input.Revision), input.Body)
	given, err = h.service.Store.AddReview(ctx, ref, given, origin, notices)
	if errors.Is(err, ErrTooMany) {
		err = fault.New(fault.Conflict, "You have reviewed this plan %d times, which is the limit.", review.MaxReviewsEach)
	}
	return given, err
}

// ReviewWeight returns what the caller's review of a plan that Get returned would weigh.
func (h *Handle) ReviewWeight(ctx context.Context, p Plan) (review.Weight, error) {
	reviewer := review.Reviewer{Member: h.caller.Actor.For, IsNamed: h.isNamed}
	if h.guest == nil {
		return review.WeightOf(reviewer, h.Owner, h.IsShared), nil
	}
	reviewer.CanPush = h.guest.rights[h.Repository.ID].CanPush
	authors, err := h.writersOf(ctx, p)
	if err != nil {
		return "", err
	}
	latest, err := h.service.Store.ListRevisions(ctx, h.ref, p.Revision+1, 1)
	for _, revision := range latest {
		authors = append(authors, revision.Author.For)
	}
	return review.WeightOf(reviewer, h.Owner, h.IsShared, authors...), err
}

// writersOf returns the guests who wrote a plan's present text. It goes by the text and not by who saved it last, so that their
// words stay theirs when someone confirms an assumption, restores or saves them again, or starts a successor.
func (h *Handle) writersOf(ctx context.Context, p Plan) ([]account.Member, error) {
	spellings := []string{p.Document.Body}
	for _, ending := range []string{"", "\n", "\n\n"} { // editors and browsers change these unasked
		body := strings.TrimRight(withLF(p.Document.Body), " \t\n") + ending
		spellings = append(spellings, body, strings.ReplaceAll(body, "\n", "\r\n"))
	}
	return h.service.Store.GuestWriters(ctx, h.ref, spellings, p.Document.Assumptions)
}

// Reviews returns a page of reviews, newest first, and the cursor of the next page, if any.
func (h *Handle) Reviews(ctx context.Context, after string) ([]review.Review, string, error) {
	ref, err := h.For(Reading)
	if err != nil {
		return nil, "", err
	}
	at, err := cursor.Decode[Position](after)
	if err != nil {
		return nil, "", err
	}
	reviews, err := h.service.Store.ListReviews(ctx, ref, at, PageSize+1)
	reviews, next := cursor.Page(reviews, PageSize, func(last review.Review) Position { return Position{last.CreatedAt, last.ID} })
	return reviews, next, err
}

// StandingReviews returns each reviewer's last word on the text that a plan has, but for those that are advisory.
func (h *Handle) StandingReviews(ctx context.Context, p Summary) ([]review.Review, error) {
	ref, err := h.For(Reading)
	if err != nil || p.Status == review.Draft {
		return nil, err
	}
	reviews, err := h.service.Store.DecisiveReviews(ctx, ref)
	return review.Record{Reviews: reviews, ContentRevision: p.ContentRevision}.Standing(), err
}

// approvalNote says in a sentence or two who approved which revision of a plan, or that nobody has.
func (h *Handle) approvalNote(ctx context.Context, p Summary) (string, error) {
	standing, err := h.StandingReviews(ctx, p)
	if err != nil {
		return "", err
	}
	var approvals, objections []string
	for _, given := range standing {
		if given.Weight == review.Counts && given.Verdict == review.Approve {
			approvals = append(approvals, fmt.Sprintf("@%s approved revision %d.", given.Author.Login, given.Revision))
		} else if given.Weight == review.Counts {
			objections = append(objections, fmt.Sprintf("@%s asked for changes to revision %d.", given.Author.Login, given.Revision))
		}
	}
	switch {
	case len(objections) > 0:
		return "This plan is not approved. " + strings.Join(append(objections, approvals...), " "), nil
	case p.Approval == review.ByColleague:
		return strings.Join(approvals, " "), nil
	case p.Approval == review.ByOwner:
		return fmt.Sprintf("Only its owner, @%s, approved revision %d. No colleague has.", h.Owner.Login, p.ApprovedRevision), nil
	case p.ApprovedRevision > 0:
		return fmt.Sprintf("Nobody has approved this revision. The approval of revision %d has ended.", p.ApprovedRevision), nil
	}
	return "Nobody has approved this plan.", nil
}
