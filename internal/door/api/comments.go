package api

import (
	"github.com/google/uuid"
	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
)

func (s *server) ListComments(c echo.Context, id api.PlanID, params api.ListCommentsParams) error {
	return onPlan(s, c, id, plan.Reading, func(h *plan.Handle) (api.ThreadList, error) {
		threads, next, err := s.Reviews.Threads(ctx(c), h, params.Cursor, !params.Open)
		return api.ThreadList{Threads: mapSlice(threads, toThread), Cursor: next}, err
	})
}

func (s *server) AddComment(c echo.Context, id api.PlanID, params api.AddCommentParams) error {
	return onPlanWith(s, c, id, plan.Commenting, func(h *plan.Handle, request api.CommentRequest) (api.CommentAnswer, error) {
		comment, err := s.Reviews.AddComment(ctx(c), h, review.CommentInput{
			Body: request.Body, Quote: request.Quote, Before: request.Before, Parent: request.ParentID, Resolve: request.Resolve,
			Revision: request.Revision, IdempotencyKey: params.IdempotencyKey,
		})
		if err != nil {
			return api.CommentAnswer{}, err
		}
		return api.CommentAnswer{Comment: toComment(comment), Warnings: h.WarnOfOutsiders(ctx(c), review.Mentions(comment.Body))}, nil
	})
}

func (s *server) ChangeComment(c echo.Context, id api.PlanID, commentID uuid.UUID) error {
	return onPlanWith(s, c, id, plan.Commenting, func(h *plan.Handle, request api.CommentChange) (api.CommentAnswer, error) {
		thread, err := s.Reviews.ChangeComment(ctx(c), h, commentID, review.CommentChange(request))
		changed := api.CommentAnswer{Thread: toThread(thread)}
		if comment, exists := thread.Comment(commentID); exists {
			changed.Comment = toComment(comment)
		}
		return changed, err
	})
}

func (s *server) DeleteComment(c echo.Context, id api.PlanID, commentID uuid.UUID) error {
	return onPlan(s, c, id, plan.Reading, func(h *plan.Handle) (api.Deletion, error) {
		return api.Deletion{Deleted: true}, s.Reviews.DeleteComment(ctx(c), h, commentID)
	})
}

func toThread(t review.Thread) api.Thread {
	return api.Thread{
		ID: t.ID, Quote: t.Quote, Line: t.Line, Revision: t.Revision, Outdated: t.IsOutdated(), Resolved: t.Resolved,
		Comments: mapSlice(t.Comments, toComment),
	}
}

func toComment(c review.Comment) api.Comment {
	return api.Comment{ID: c.ID, ThreadID: c.Thread, Author: toAuthor(c.Author), Body: c.Body, CreatedAt: c.CreatedAt, EditedAt: orZero(c.EditedAt)}
}

func toAuthor(actor account.Actor) api.Author {
	author := api.Author{Login: actor.For.Login, Kind: api.ActorKind(actor.Kind)}
	if actor.Kind != account.Person {
		author.Name = actor.Name
	}
	return author
}

func toContribution(left review.Contribution) api.Contribution {
	return api.Contribution{
		PlanID: left.Plan, Reviews: mapSlice(left.Reviews, toReview),
		Comments: mapSlice(left.Comments, func(c review.Comment) api.Comment {
			comment := toComment(c)
			comment.Quote = left.Quotes[c.Thread]
			return comment
		}),
	}
}
