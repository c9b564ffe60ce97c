package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/inbox"
	"github.com/groundplan/groundplan/internal/plan/review"
)

func (s *server) ListReviews(c echo.Context, id api.PlanID, params api.ListReviewsParams) error {
	h, err := s.open(c, id, plan.Reading)
	if err != nil {
		return err
	}
	reviews, next, err := s.Reviews.List(ctx(c), h, params.Cursor)
	if err != nil {
		return err
	}
	seen, err := s.Inbox.LastSeen(ctx(c), h)
	if err != nil {
		return err
	}
	return ok(c, api.PlanReviewList{Reviews: mapSlice(reviews, toReview), LastSeenRevision: seen, Cursor: next})
}

func (s *server) SubmitReview(c echo.Context, id api.PlanID, params api.SubmitReviewParams) error {
	request, err := bind[api.VerdictRequest](s, c)
	if err != nil {
		return err
	}
	h, err := s.open(c, id, plan.Reviewing)
	if err != nil {
		return err
	}
	given, err := s.Reviews.Submit(ctx(c), h, review.Input{
		Verdict: plan.Verdict(request.Verdict), Revision: request.Revision, Body: request.Body, IdempotencyKey: params.IdempotencyKey,
	})
	if err != nil {
		return err
	}
	return answer(c, http.StatusCreated, api.PlanReviewAnswer{Review: toReview(given)})
}

func (s *server) GetInbox(c echo.Context, params api.GetInboxParams) error {
	inbox, err := s.Inbox.List(ctx(c), callerOf(c), params.Cursor)
	if err != nil {
		return err
	}
	return ok(c, api.Inbox{Notifications: mapSlice(inbox.Notifications, toNotification), Unread: inbox.Unread, Cursor: inbox.Next})
}

func (s *server) MarkInboxRead(c echo.Context) error {
	request, err := bind[api.InboxReadRequest](s, c)
	if err != nil {
		return err
	}
	if err := s.Inbox.MarkRead(ctx(c), callerOf(c), request.Ids); err != nil {
		return err
	}
	return ok(c, api.InboxRead{Read: true})
}

func toReview(r review.Review) api.PlanReview {
	return api.PlanReview{
		ID: r.ID, Author: api.Author{Login: r.Author.Login, Kind: api.ActorKindPerson}, Verdict: api.Verdict(r.Verdict),
		Revision: r.Revision, Weight: api.PlanReviewWeight(r.Weight), Body: r.Body, CreatedAt: r.CreatedAt,
	}
}

func toNotification(n inbox.Notification) api.Notification {
	return api.Notification{
		ID: n.ID, Kind: api.NotificationKind(n.Kind), PlanID: n.Plan, PlanName: n.About.Name, By: n.By, SubjectID: n.Subject,
		Read: n.Read, CreatedAt: n.CreatedAt,
	}
}
