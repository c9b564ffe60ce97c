package api

import (
	"net/http"

	"github.com/google/uuid"
	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
)

func (s *server) ListComments(c echo.Context, id api.PlanID, params api.ListCommentsParams) error {
	h, err := s.open(c, id, plan.Reading)
	if err != nil {
		return err
	}
	threads, next, err := s.Reviews.Threads(ctx(c), h, params.Cursor, !params.Open)
	if err != nil {
		return err
	}
	return ok(c, api.ThreadList{Threads: mapSlice(threads, toThread), Cursor: next})
}

func (s *server) AddComment(c echo.Context, id api.PlanID, params api.AddCommentParams) error {
	request, err := bind[api.CommentRequest](s, c)
	if err != nil {
		return err
	}
	h, err := s.open(c, id, plan.Commenting)
	if err != nil {
		return err
	}
	comment, err := s.Reviews.AddComment(ctx(c), h, review.CommentInput{
		Body: request.Body, Quote: request.Quote, Before: request.Before, Parent: request.ParentID, Resolve: request.Resolve,
		IdempotencyKey: params.IdempotencyKey,
	})
	if err != nil {
		return err
	}
	return answer(c, http.StatusCreated, api.CommentAnswer{Comment: toComment(comment)})
}

func (s *server) ChangeComment(c echo.Context, id api.PlanID, commentID uuid.UUID) error {
	request, err := bind[api.CommentChange](s, c)
	if err != nil {
		return err
	}
	h, err := s.open(c, id, plan.Commenting)
	if err != nil {
		return err
	}
	thread, err := s.Reviews.ChangeComment(ctx(c), h, commentID, review.CommentChange(request))
	if err != nil {
		return err
	}
	changed := api.CommentAnswer{Thread: toThread(thread)}
	if comment, exists := thread.Comment(commentID); exists {
		changed.Comment = toComment(comment)
	}
	return ok(c, changed)
}

func (s *server) DeleteComment(c echo.Context, id api.PlanID, commentID uuid.UUID) error {
	h, err := s.open(c, id, plan.Reading)
	if err != nil {
		return err
	}
	if err := s.Reviews.DeleteComment(ctx(c), h, commentID); err != nil {
		return err
	}
	return ok(c, api.Deletion{Deleted: true})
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
