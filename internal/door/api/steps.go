package api

import (
	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/step"
)

func (s *server) ListSteps(c echo.Context, id api.PlanID) error {
	h, err := s.open(c, id, plan.Reading)
	if err != nil {
		return err
	}
	p, err := h.Get(ctx(c))
	if err != nil {
		return err
	}
	steps, err := s.Steps.List(ctx(c), h, &p)
	if err != nil {
		return err
	}
	return ok(c, api.PlanStepList{Steps: mapSlice(steps, toStep)})
}

func (s *server) UpdateStep(c echo.Context, id api.PlanID, stepID string, params api.UpdateStepParams) error {
	request, err := bind[api.StepChange](s, c)
	if err != nil {
		return err
	}
	h, err := s.open(c, id, plan.Working)
	if err != nil {
		return err
	}
	changed, _, err := s.Steps.Update(ctx(c), h, stepID, step.Input{
		Status: step.Status(request.Status), Note: request.Note, Commit: request.Commit, IdempotencyKey: params.IdempotencyKey,
	})
	if err != nil {
		return err
	}
	return ok(c, api.PlanStepAnswer{Step: toStep(changed)})
}

func toStep(s step.WithPaths) api.PlanStep {
	return api.PlanStep{
		ID: s.ID, Title: s.Title, Status: api.StepStatus(s.Status), Paths: append([]string{}, s.Paths...), Line: s.Written.Line,
		By: toAuthor(s.By), Note: s.Note, Commit: s.Commit, ChangedAt: s.ChangedAt,
	}
}
