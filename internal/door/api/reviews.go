package api

import (
	"github.com/google/uuid"
	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/inbox"
	"github.com/groundplan/groundplan/internal/plan/review"
)

func (s *server) ListReviews(c echo.Context, id api.PlanID, params api.ListReviewsParams) error {
	return onPlan(s, c, id, plan.Reading, func(h *plan.Handle) (api.PlanReviewList, error) {
		reviews, next, err := s.Reviews.List(ctx(c), h, params.Cursor)
		if err != nil {
			return api.PlanReviewList{}, err
		}
		seen, err := s.Inbox.LastSeen(ctx(c), h)
		if seen >= h.Revision {
			seen = 0
		}
		return api.PlanReviewList{Reviews: mapSlice(reviews, toReview), LastSeenRevision: seen, Cursor: next}, err
	})
}

func (s *server) SubmitReview(c echo.Context, id api.PlanID, params api.SubmitReviewParams) error {
	return onPlanWith(s, c, id, plan.Reviewing, func(h *plan.Handle, request api.VerdictRequest) (api.PlanReviewAnswer, error) {
		given, err := s.Reviews.Submit(ctx(c), h, review.Input{
			Verdict: plan.Verdict(request.Verdict), Revision: request.Revision, Body: request.Body, IdempotencyKey: params.IdempotencyKey,
		})
		if err != nil {
			return api.PlanReviewAnswer{}, err
		}
		return api.PlanReviewAnswer{Review: toReview(given), Warnings: h.WarnOfOutsiders(ctx(c), review.Mentions(given.Body))}, nil
	})
}

func (s *server) DismissReview(c echo.Context, id api.PlanID, reviewID uuid.UUID) error {
	return onPlanWith(s, c, id, plan.Dismissing, func(h *plan.Handle, _ noFields) (api.PlanReviewAnswer, error) {
		dismissed, err := s.Reviews.Dismiss(ctx(c), h, reviewID)
		return api.PlanReviewAnswer{Review: toReview(dismissed)}, err
	})
}

func (s *server) GetInbox(c echo.Context, params api.GetInboxParams) error {
	inbox, err := s.Inbox.List(ctx(c), callerOf(c), params.Cursor)
	if err != nil {
		return err
	}
	return answer(c, api.Inbox{
		Notifications: mapSlice(inbox.Notifications, toNotification), Unread: inbox.Unread, Cursor: inbox.Next, Truncated: inbox.Truncated,
	})
}

func (s *server) MarkInboxRead(c echo.Context) error {
	request, err := bind[api.InboxReadRequest](s, c)
	if err != nil {
		return err
	}
	if err := s.Inbox.MarkRead(ctx(c), callerOf(c), request.Ids); err != nil {
		return err
	}
	return answer(c, api.InboxRead{Read: true})
}

func toReview(r review.Review) api.PlanReview {
	return api.PlanReview{
		ID: r.ID, Author: api.Author{Login: r.Author.Login, Kind: api.ActorKindPerson}, Verdict: api.Verdict(r.Verdict),
		Revision: r.Revision, Weight: api.PlanReviewWeight(r.Weight), Body: r.Body, CreatedAt: r.CreatedAt, Dismissed: r.IsDismissed,
	}
}

func toNotification(n inbox.Notification) api.Notification {
	return api.Notification{
		ID: n.ID, Kind: api.NotificationKind(n.Kind), PlanID: n.Plan, PlanName: n.About.Name, By: n.By, SubjectID: n.Subject,
		Verdict: api.Verdict(n.Verdict), Read: n.Read, CreatedAt: n.CreatedAt,
	}
}
