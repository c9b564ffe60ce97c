package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/coverage"
	"github.com/groundplan/groundplan/internal/plan/overlap"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/repo/history"
)

// documentRequest is api.DocumentRequest, but tells an absent "confirmed" from false.
type documentRequest struct {
	plan.DocumentInput
	BaseRevision int `json:"baseRevision"`
}

func (s *server) PutDocument(c echo.Context, id api.PlanID) error {
	return onPlanWith(s, c, id, plan.Writing, func(h *plan.Handle, request documentRequest) (api.PlanAnswer, error) {
		saved, err := h.Save(ctx(c), &request.BaseRevision, request.DocumentInput)
		found, _ := overlap.Find(ctx(c), h, saved.Changes) // the save is committed, and the route of overlaps says why they are not known
		return api.PlanAnswer{Plan: toPlan(saved), Overlaps: mapSlice(found.Overlaps, toOverlap), OverlapsTruncated: found.Truncated}, err
	})
}

func (s *server) PreviewDocument(c echo.Context, id api.PlanID) error {
	return onPlanWith(s, c, id, plan.Reading, func(h *plan.Handle, request api.PreviewRequest) (api.Preview, error) {
		report, err := h.Preview(ctx(c), plan.Document{Body: request.Body})
		return api.Preview{
			Citations: mapSlice(report.Citations, toCitation), UnknownNames: mapSlice(report.UnknownNames, toUnknownName),
			Diagnostics: mapSlice(report.Diagnostics, toDiagnostic), Changes: mapSlice(report.ShownChanges, toChange),
			Omissions: mapSlice(report.Omissions, toOmission), OmissionsTruncated: report.OmissionsTruncated, WithoutHistory: report.WithoutHistory,
		}, err
	})
}

func (s *server) ListRevisions(c echo.Context, id api.PlanID, params api.ListRevisionsParams) error {
	return onPlan(s, c, id, plan.Reading, func(h *plan.Handle) (api.RevisionList, error) {
		revisions, next, err := h.Revisions(ctx(c), params.Cursor)
		return api.RevisionList{Revisions: mapSlice(revisions, toRevision), Cursor: next}, err
	})
}

func (s *server) GetRevision(c echo.Context, id api.PlanID, number api.RevisionNumber) error {
	return onPlan(s, c, id, plan.Reading, func(h *plan.Handle) (api.RevisionAnswer, error) {
		revision, err := h.RevisionAt(ctx(c), number)
		return api.RevisionAnswer{Revision: toRevision(revision)}, err
	})
}

func (s *server) DiffRevision(c echo.Context, id api.PlanID, number api.RevisionNumber, params api.DiffRevisionParams) error {
	base := number - 1
	if params.Base != nil {
		base = *params.Base
	}
	return onPlan(s, c, id, plan.Reading, func(h *plan.Handle) (api.RevisionDiff, error) {
		difference, err := h.Compare(ctx(c), base, number)
		return api.RevisionDiff{Base: base, Revision: number, Body: difference.Body, Assumptions: difference.Assumptions}, err
	})
}

func (s *server) RestoreRevision(c echo.Context, id api.PlanID, number api.RevisionNumber) error {
	return onPlanWith(s, c, id, plan.Writing, func(h *plan.Handle, request api.RestoreRequest) (api.PlanAnswer, error) {
		restored, err := h.Restore(ctx(c), request.BaseRevision, number)
		return api.PlanAnswer{Plan: toPlan(restored)}, err
	})
}

func (s *server) GetDrift(c echo.Context, id api.PlanID, params api.GetDriftParams) error {
	result, err := s.Tools.Run(ctx(c), callerOf(c), tool.Request{Plan: id, Tool: tool.CheckDrift, Arguments: tool.Arguments(params)})
	if err != nil {
		return err
	}
	return answer(c, result)
}

func (s *server) StartSuccessor(c echo.Context, id api.PlanID, params api.StartSuccessorParams) error {
	return onPlanWith(s, c, id, plan.Succeeding, func(h *plan.Handle, request api.SuccessorRequest) (api.PlanAnswer, error) {
		successor, err := s.Successors.Start(ctx(c), h, params.IdempotencyKey, toChoice(request.Base))
		return api.PlanAnswer{Plan: toPlan(successor)}, err
	})
}

func (s *server) GetHandoff(c echo.Context, id api.PlanID, params api.GetHandoffParams) error {
	h, err := s.open(c, id, plan.Reading)
	if err != nil {
		return err
	}
	p, err := h.Get(ctx(c))
	if err != nil {
		return err
	}
	write := s.Handoffs.Linked
	if params.Compact {
		write = s.Handoffs.Compact
	}
	handoff, err := write(ctx(c), h, p)
	if err != nil {
		return err
	}
	return c.Blob(http.StatusOK, "text/markdown; charset=utf-8", []byte(s.Handoffs.StalenessNote(ctx(c), h)+handoff))
}

func (s *server) GetCoverage(c echo.Context, id api.PlanID, params api.GetCoverageParams) error {
	return onPlan(s, c, id, plan.Reading, func(h *plan.Handle) (coverage.Coverage, error) {
		return s.Verifier.Coverage(ctx(c), h, history.Proposal{Pull: params.Pull, Ref: params.Ref}, params.Steps)
	})
}
