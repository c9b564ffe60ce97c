package review

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
)

// MaxReviewsEach is how many reviews one account may leave on one plan.
const MaxReviewsEach = 100

// Review is a decision with what its author wrote.
type Review struct {
	plan.Decision
	Body string
}

// ReviewStore keeps reviews.
type ReviewStore interface {
	// InsertReview also ends the request for its author's review. origin may be "".
	InsertReview(ctx context.Context, tx *plan.Tx, given Review, origin string) (Review, error)
	ReviewByOrigin(ctx context.Context, tx *plan.Tx, origin string) (Review, error)
	CountReviews(ctx context.Context, tx *plan.Tx, author account.ID) (int, error)
	DismissReview(ctx context.Context, tx *plan.Tx, id uuid.UUID) error
	// ListReviews returns those before a position, newest first.
	ListReviews(ctx context.Context, ref plan.Ref, before plan.Position, limit int) ([]Review, error)
	// Decisions returns those that are not advisory, oldest first.
	Decisions(ctx context.Context, at plan.RefOrTx) ([]plan.Decision, error)
	// ReviewsByID returns some, newest first.
	ReviewsByID(ctx context.Context, ref plan.Ref, ids []uuid.UUID) ([]Review, error)
	// CopyReviews makes some reviews those of a successor's first revision.
	CopyReviews(ctx context.Context, from, to *plan.Tx, ids []uuid.UUID) error

	Revision(ctx context.Context, at plan.RefOrTx, number int) (plan.Revision, error)
	// GuestWriters returns those, other than the owner, who ever changed the body of the plan or of one before it to one of
	// some, or changed its assumptions to these while it had such a body. If the plan began with that body, those of
	// MarkFirstWriters are among them.
	GuestWriters(ctx context.Context, at plan.RefOrTx, bodies []string, assumptions []plan.Assumption) ([]account.Member, error)
	// MarkFirstWriters notes the guests who wrote the text with which a successor begins.
	MarkFirstWriters(ctx context.Context, tx *plan.Tx, writers []account.Member) error
}

// Input is a review as its writer gives it.
type Input struct {
	Verdict        plan.Verdict
	Revision       int
	Body           string
	IdempotencyKey string
}

// Submit records the caller's verdict on the present revision.
func (s *Service) Submit(ctx context.Context, h *plan.Handle, input Input) (given Review, err error) {
	if err := h.Require(plan.Reviewing); err != nil {
		return Review{}, err
	}
	if err := h.RequireRoom(ctx); err != nil {
		return Review{}, err
	}
	if input.Verdict != plan.Approve && input.Verdict != plan.RequestChanges {
		return Review{}, fault.Invalid("verdict", `The verdict must be "approve" or "request-changes".`)
	}
	given.Decision = plan.Decision{ID: uuid.New(), Author: h.Caller().Actor.For, Verdict: input.Verdict, Revision: input.Revision}
	if given.Body, err = cleanRemark(input.Body); err != nil {
		return Review{}, err
	}
	mentioned, err := h.Members(ctx, Mentions(given.Body))
	if err != nil {
		return Review{}, err
	}
	notices := plan.Notices{By: given.Author, Verdict: given.Verdict}
	notices.Add(plan.NoticeOfReview, h.Owner)
	notices.Add(plan.NoticeOfMention, mentioned...)
	origin := h.Origin(input.IdempotencyKey, string(input.Verdict), fmt.Sprint(input.Revision), input.Body)

	_, err = h.Change(ctx, plan.Reviewing, func(ctx context.Context, tx *plan.Tx) (_ *plan.News, err error) {
		if origin != "" {
			if earlier, err := s.Store.ReviewByOrigin(ctx, tx, origin); !fault.Is(err, fault.NotFound) {
				given = earlier
				return plan.NoNews(), err
			}
		}
		if err := s.admitReview(ctx, tx, given); err != nil {
			return nil, err
		}
		if given.Weight, err = s.weigh(ctx, h, tx, given.Revision); err != nil {
			return nil, err
		}
		given, err = s.Store.InsertReview(ctx, tx, given, origin)
		return plan.Tell(reviewEvent(plan.ReviewSubmitted, given.Decision)).AndNotify(notices), err
	})
	return given, err
}

// admitReview refuses a review of any text but the one that the plan has under its lock, one of an archived plan, and one too many.
func (s *Service) admitReview(ctx context.Context, tx *plan.Tx, given Review) error {
	switch current := tx.Before().Revision; {
	case given.Revision != current:
		return &plan.StaleError{Base: given.Revision, Current: current, Advice: "Read what has changed, and review that revision."}
	case current == 0:
		return fault.New(fault.Conflict, "Nothing is written yet, so there is nothing to review.")
	case tx.Before().Status == plan.StatusArchived:
		return fault.New(fault.Conflict, "The plan is archived, so it cannot be reviewed. One of its editors can unarchive it.")
	}
	count, err := s.Store.CountReviews(ctx, tx, given.Author.Account)
	if count >= MaxReviewsEach {
		return fault.New(fault.Conflict, "You have reviewed this plan %d times, which is the limit.", MaxReviewsEach)
	}
	return err
}

func reviewEvent(kind plan.EventType, given plan.Decision) plan.Event {
	return plan.NewEvent(kind, struct {
		Review   uuid.UUID    `json:"review"`
		Verdict  plan.Verdict `json:"verdict"`
		Revision int          `json:"revision"`
	}{given.ID, given.Verdict, given.Revision})
}

// List returns a page of reviews, newest first, and the cursor of the next page, if any.
func (s *Service) List(ctx context.Context, h *plan.Handle, after string) ([]Review, string, error) {
	ref, err := h.For(plan.Reading)
	if err != nil {
		return nil, "", err
	}
	at, err := cursor.Decode[plan.Position](after)
	if err != nil {
		return nil, "", err
	}
	reviews, err := s.Store.ListReviews(ctx, ref, at, plan.PageSize+1)
	reviews, next := cursor.Page(reviews, plan.PageSize, func(last Review) plan.Position { return plan.Position{At: last.CreatedAt, ID: last.ID} })
	return reviews, next, err
}

// Standing returns each reviewer's last word on the text that a plan has, but for those that are advisory.
func (s *Service) Standing(ctx context.Context, h *plan.Handle, p plan.Summary) ([]plan.Decision, error) {
	ref, err := h.For(plan.Reading)
	if err != nil || p.Status == plan.StatusDraft {
		return nil, err
	}
	decisions, err := s.Store.Decisions(ctx, ref)
	return plan.Standing(decisions, p.ContentRevision), err
}

// LastWords returns each reviewer's last decision that is not advisory, whether or not it still stands.
func (s *Service) LastWords(ctx context.Context, h *plan.Handle) ([]plan.Decision, error) {
	ref, err := h.For(plan.Reading)
	if err != nil {
		return nil, err
	}
	decisions, err := s.Store.Decisions(ctx, ref)
	return plan.LastWords(decisions), err
}

// ChangeRequests returns the reviews that hold the present text back and say why, newest first. The plan's status does not tell
// whether there are any, since work on its steps outweighs them there.
func (s *Service) ChangeRequests(ctx context.Context, h *plan.Handle) ([]Review, error) {
	ref, err := h.For(plan.Reading)
	if err != nil {
		return nil, err
	}
	standing, err := s.Standing(ctx, h, h.Summary)
	ids := requestsAmong(standing)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	requests, err := s.Store.ReviewsByID(ctx, ref, ids)
	return slices.DeleteFunc(requests, func(given Review) bool { return given.Body == "" }), err
}

// requestsAmong returns the ids of those decisions that ask for changes.
func requestsAmong(decisions []plan.Decision) (ids []uuid.UUID) {
	for _, decision := range decisions {
		if decision.Verdict == plan.RequestChanges {
			ids = append(ids, decision.ID)
		}
	}
	return ids
}
