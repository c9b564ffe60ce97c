package api

import (
	"context"
	"encoding/json"

	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/plan"
)

func ctx(c echo.Context) context.Context { return c.Request().Context() }

func (s *server) open(c echo.Context, id api.PlanID, action plan.Action) (*plan.Handle, error) {
	return s.Plans.Open(ctx(c), callerOf(c), id, action)
}

// onPlan opens a plan for an action, and answers with what serve returns. With an error, only that is sent.
func onPlan[Answer any](s *server, c echo.Context, id api.PlanID, action plan.Action, serve func(*plan.Handle) (Answer, error)) error {
	h, err := s.open(c, id, action)
	if err != nil {
		return err
	}
	body, err := serve(h)
	if err != nil {
		return err
	}
	return answer(c, body)
}

// onPlanWith is onPlan for an operation that takes a body. A bad body is refused first, so that it costs no request to GitHub.
func onPlanWith[Request, Answer any](
	s *server, c echo.Context, id api.PlanID, action plan.Action, serve func(*plan.Handle, Request) (Answer, error),
) error {
	request, err := bind[Request](s, c)
	if err != nil {
		return err
	}
	return onPlan(s, c, id, action, func(h *plan.Handle) (Answer, error) { return serve(h, request) })
}

// noFields is the body of an operation that takes an empty object, or nothing.
type noFields struct{}

// answer writes JSON in which source stays readable. The nosniff header keeps it from being HTML. Unless it has been changed,
// the status is the one that the contract gives the operation for a success.
func answer[Body any](c echo.Context, body Body) error {
	c.Response().Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
	encoder := json.NewEncoder(c.Response())
	encoder.SetEscapeHTML(false)
	return encoder.Encode(body)
}
