package api

import (
	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/step"
)

func (s *server) ListSteps(c echo.Context, id api.PlanID) error {
	return onPlan(s, c, id, plan.Reading, func(h *plan.Handle) (api.PlanStepList, error) {
		p, err := h.Get(ctx(c))
		if err != nil {
			return api.PlanStepList{}, err
		}
		steps, err := s.Steps.List(ctx(c), h, &p)
		return api.PlanStepList{Steps: mapSlice(steps, toStep)}, err
	})
}

func (s *server) UpdateStep(c echo.Context, id api.PlanID, stepID string, params api.UpdateStepParams) error {
	return onPlanWith(s, c, id, plan.Working, func(h *plan.Handle, request api.StepChange) (api.PlanStepAnswer, error) {
		changed, _, err := s.Steps.Update(ctx(c), h, stepID, step.Input{
			Status: step.Status(request.Status), Note: request.Note, Commit: request.Commit, IdempotencyKey: params.IdempotencyKey,
		})
		return api.PlanStepAnswer{Step: toStep(changed)}, err
	})
}

func toStep(s step.WithPaths) api.PlanStep {
	return api.PlanStep{
		ID: s.ID, Title: s.Title, Status: api.StepStatus(s.Status), Paths: append([]string{}, s.Paths...), Line: s.Written.Line,
		By: toAuthor(s.By), Note: s.Note, Commit: s.Commit, ChangedAt: s.ChangedAt, Merged: s.IsMerged(), InCommit: s.IsMerged() && s.IsInCommit,
	}
}
