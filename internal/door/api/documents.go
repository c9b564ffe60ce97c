package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/repo/history"
)

// documentRequest is api.DocumentRequest, but tells an absent "confirmed" from false.
type documentRequest struct {
	plan.DocumentInput
	BaseRevision int `json:"baseRevision"`
}

func (s *server) PutDocument(c echo.Context, id api.PlanID) error {
	request, err := bind[documentRequest](s, c)
	if err != nil {
		return err
	}
	h, err := s.open(c, id, plan.Writing)
	if err != nil {
		return err
	}
	saved, err := h.Save(ctx(c), &request.BaseRevision, request.DocumentInput)
	if err != nil {
		return err
	}
	return ok(c, api.PlanAnswer{Plan: toPlan(saved)})
}

func (s *server) PreviewDocument(c echo.Context, id api.PlanID) error {
	request, err := bind[api.PreviewRequest](s, c)
	if err != nil {
		return err
	}
	h, err := s.open(c, id, plan.Reading)
	if err != nil {
		return err
	}
	report, err := h.Preview(ctx(c), plan.Document{Body: request.Body})
	if err != nil {
		return err
	}
	return ok(c, api.Preview{Citations: mapSlice(report.Citations, toCitation), UnknownNames: mapSlice(report.UnknownNames, toUnknownName)})
}

func (s *server) ListRevisions(c echo.Context, id api.PlanID, params api.ListRevisionsParams) error {
	h, err := s.open(c, id, plan.Reading)
	if err != nil {
		return err
	}
	revisions, next, err := h.Revisions(ctx(c), params.Cursor)
	if err != nil {
		return err
	}
	return ok(c, api.RevisionList{Revisions: mapSlice(revisions, toRevision), Cursor: next})
}

func (s *server) GetRevision(c echo.Context, id api.PlanID, number api.RevisionNumber) error {
	h, err := s.open(c, id, plan.Reading)
	if err != nil {
		return err
	}
	revision, err := h.RevisionAt(ctx(c), number)
	if err != nil {
		return err
	}
	return ok(c, api.RevisionAnswer{Revision: toRevision(revision)})
}

func (s *server) DiffRevision(c echo.Context, id api.PlanID, number api.RevisionNumber, params api.DiffRevisionParams) error {
	base := number - 1
	if params.Base != nil {
		base = *params.Base
	}
	h, err := s.open(c, id, plan.Reading)
	if err != nil {
		return err
	}
	difference, err := h.Compare(ctx(c), base, number)
	if err != nil {
		return err
	}
	return ok(c, api.RevisionDiff{Base: base, Revision: number, Body: difference.Body, Assumptions: difference.Assumptions})
}

func (s *server) RestoreRevision(c echo.Context, id api.PlanID, number api.RevisionNumber) error {
	request, err := bind[api.RestoreRequest](s, c)
	if err != nil {
		return err
	}
	h, err := s.open(c, id, plan.Writing)
	if err != nil {
		return err
	}
	restored, err := h.Restore(ctx(c), request.BaseRevision, number)
	if err != nil {
		return err
	}
	return ok(c, api.PlanAnswer{Plan: toPlan(restored)})
}

func (s *server) GetDrift(c echo.Context, id api.PlanID, params api.GetDriftParams) error {
	result, err := s.Tools.Run(ctx(c), callerOf(c), tool.Request{Plan: id, Tool: tool.CheckDrift, Arguments: tool.Arguments(params)})
	if err != nil {
		return err
	}
	return ok(c, result)
}

func (s *server) StartSuccessor(c echo.Context, id api.PlanID, params api.StartSuccessorParams) error {
	if _, err := bind[struct{}](s, c); err != nil {
		return err
	}
	h, err := s.open(c, id, plan.Succeeding)
	if err != nil {
		return err
	}
	successor, err := s.Successors.Start(ctx(c), h, params.IdempotencyKey)
	if err != nil {
		return err
	}
	return answer(c, http.StatusCreated, api.PlanAnswer{Plan: toPlan(successor)})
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
	h, err := s.open(c, id, plan.Reading)
	if err != nil {
		return err
	}
	coverage, err := s.Verifier.Coverage(ctx(c), h, history.Proposal{Pull: params.Pull, Ref: params.Ref})
	if err != nil {
		return err
	}
	return ok(c, coverage)
}
