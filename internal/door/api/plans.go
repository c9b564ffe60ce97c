package api

import (
	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

func (s *server) StartPlan(c echo.Context, params api.StartPlanParams) error {
	request, err := bind[api.StartRequest](s, c)
	if err != nil {
		return err
	}
	started, err := s.Plans.Start(ctx(c), callerOf(c), plan.Start{
		Name: request.Name, Owner: request.Repository.Owner, Repository: request.Repository.Name, IdempotencyKey: params.IdempotencyKey,
		Base: toChoice(request.Base),
	})
	if err != nil {
		return err
	}
	return answer(c, api.PlanAnswer{Plan: toPlan(started)})
}

func (s *server) ListPlans(c echo.Context, params api.ListPlansParams) error {
	filter := plan.Filter{View: plan.View(params.View), Search: params.Q, Repository: params.Repository, Status: plan.Status(params.Status)}
	page, err := s.Plans.List(ctx(c), callerOf(c), filter, params.Cursor)
	if err != nil {
		return err
	}
	return answer(c, api.PlanList{Plans: mapSlice(page.Plans, toSummary), Cursor: page.Next, Truncated: page.Truncated})
}

func (s *server) GetPlan(c echo.Context, id api.PlanID) error {
	return onPlan(s, c, id, plan.Reading, func(h *plan.Handle) (api.PlanAnswer, error) {
		found, err := h.Get(ctx(c))
		return api.PlanAnswer{Plan: toPlan(found)}, err
	})
}

func (s *server) RenamePlan(c echo.Context, id api.PlanID) error {
	return onPlanWith(s, c, id, plan.Writing, func(h *plan.Handle, request api.RenameRequest) (_ api.PlanAnswer, err error) {
		var changed plan.Plan
		if request.Name != "" || request.Archived == nil {
			changed, err = h.Rename(ctx(c), request.Name)
		}
		if err == nil && request.Archived != nil {
			changed, err = h.Archive(ctx(c), *request.Archived)
		}
		return api.PlanAnswer{Plan: toPlan(changed)}, err
	})
}

func (s *server) DeletePlan(c echo.Context, id api.PlanID) error {
	return onPlan(s, c, id, plan.Deleting, func(h *plan.Handle) (api.Deletion, error) {
		return api.Deletion{Deleted: true}, h.Delete(ctx(c))
	})
}

func (s *server) ListReads(c echo.Context, id api.PlanID, params api.ListReadsParams) error {
	return onPlan(s, c, id, plan.Reading, func(h *plan.Handle) (api.ReadList, error) {
		reads, next, err := h.Reads(ctx(c), plan.Everyone, params.Cursor)
		return api.ReadList{Reads: mapSlice(reads, toRead), Cursor: next}, err
	})
}

func toSummary(p plan.Summary) api.PlanSummary {
	return api.PlanSummary{
		ID: p.ID, Name: p.Name, Revision: p.Revision, CreatedAt: p.CreatedAt, UpdatedAt: p.UpdatedAt, PredecessorID: p.Predecessor, Port: p.IsPort,
		Repository: api.PinnedRepository{Owner: p.Repository.Owner, Name: p.Repository.Name, Branch: p.Branch, Commit: string(p.Commit)},
		Base:       toBase(p), Owner: api.Member{Login: p.Owner.Login}, Role: api.Role(p.Role),
		Status: api.PlanStatus(p.Status), Approval: api.Approval(p.Approval), ApprovedRevision: p.ApprovedRevision,
		Progress: api.StepProgress{Total: p.Progress.Total, Closed: p.Progress.Closed}, Freshness: toFreshness(p.Freshness),
	}
}

func toFreshness(f plan.Freshness) api.Freshness {
	if f.Head == "" {
		return api.Freshness{}
	}
	return api.Freshness{Head: string(f.Head), CheckedAt: f.CheckedAt, Moved: f.Moved, Edited: f.Edited, Deleted: f.Deleted, Own: f.Own}
}

func toPlan(p plan.Plan) api.Plan {
	summary := toSummary(p.Summary)
	return api.Plan{
		ID: p.ID, Name: p.Name, Repository: summary.Repository, Base: summary.Base, Revision: p.Revision, CreatedAt: p.CreatedAt, UpdatedAt: p.UpdatedAt,
		Document: toDocument(p.Document), PredecessorID: p.Predecessor, Port: p.IsPort, PlainText: p.PlainText, ContentWithheld: p.Withheld,
		Owner: summary.Owner, Role: summary.Role, Status: summary.Status, Approval: summary.Approval, ApprovedRevision: p.ApprovedRevision,
		SuccessorIds: append([]plan.ID{}, p.Successors...), Progress: summary.Progress, Freshness: summary.Freshness,
		Citations:    mapSlice(p.Citations, toCitation),
		UnknownNames: mapSlice(p.UnknownNames, toUnknownName),
		Diagnostics:  mapSlice(p.Diagnostics, toDiagnostic),
		Changes:      mapSlice(p.ShownChanges, toChange),
		Omissions:    mapSlice(p.Omissions, toOmission), OmissionsTruncated: p.OmissionsTruncated, WithoutHistory: p.WithoutHistory,
	}
}

func toChange(c change.Change) api.PlannedChange {
	return api.PlannedChange{Kind: api.ChangeKind(c.Kind), Path: c.Path, To: c.To, Symbol: c.Symbol, Step: c.Step, Firm: c.Firm, Line: c.Line}
}

func toDiagnostic(d citation.Diagnostic) api.Diagnostic {
	return api.Diagnostic{Rule: d.Rule, Severity: api.Severity(d.Severity), Line: d.Line, Assumption: d.Assumption, Message: d.Message}
}

func toCitation(c citation.Citation) api.Citation {
	var found citation.Target
	if c.Found != nil {
		found = *c.Found
	}
	return api.Citation{
		Path: c.Path, StartLine: c.StartLine, EndLine: c.EndLine, Written: c.Written, Commit: c.Commit, Symbol: c.Symbol, Line: c.Line,
		Intent: api.CitationIntent(c.Intent), State: api.CitationState(c.State),
		Checked: mapSlice(c.Checked, func(aspect citation.Aspect) api.CitationAspect { return api.CitationAspect(aspect) }),
		Problem: c.Problem, Found: api.Place{Path: found.Path, StartLine: found.StartLine, EndLine: found.EndLine},
		Suggestions: c.Suggestions, TotalLines: c.TotalLines, Folder: c.Folder, Glob: c.Glob, Rule: c.Rule, Ignored: c.Ignored,
	}
}

func toDocument(document plan.Document) api.PlanDocument {
	return api.PlanDocument{Body: document.Body, Assumptions: mapSlice(document.Assumptions, func(a plan.Assumption) api.Assumption {
		return api.Assumption{Text: a.Text, Confirmed: a.Confirmed, ConfirmedBy: api.ActorKind(a.ConfirmedBy), ConfirmedByLogin: a.Confirmer}
	})}
}

func toActor(actor account.Actor) api.Actor {
	return api.Actor{Kind: api.ActorKind(actor.Kind), Name: actor.Name, Login: actor.For.Login}
}

func toRead(read plan.Read) api.Read {
	shown := api.Read{
		Actor: toActor(read.Actor), Tool: read.Tool, Status: read.Status, Reason: api.Reason(read.Reason),
		Query: read.Query, Path: read.Path, Commit: string(read.Commit), Blob: string(read.Blob), CreatedAt: read.At,
	}
	if len(read.Lines) > 0 {
		shown.StartLine, shown.EndLine = read.Lines[0].Start, read.Lines[len(read.Lines)-1].End
		shown.Lines = mapSlice(read.Lines, toLineRange)
	}
	return shown
}

func toLineRange(r source.LineRange) api.LineRange {
	return api.LineRange{StartLine: r.Start, EndLine: r.End}
}

func toServed(served []source.Excerpt) []api.ServedPath {
	return mapSlice(served, func(e source.Excerpt) api.ServedPath {
		return api.ServedPath{Path: e.Path, Lines: mapSlice(e.Lines, toLineRange)}
	})
}

func toRevision(r plan.Revision) api.Revision {
	revision := api.Revision{Number: r.Number, Author: toActor(r.Author), CreatedAt: r.CreatedAt}
	if r.Document.Assumptions != nil {
		revision.Document = toDocument(r.Document)
	}
	return revision
}

func toUnknownName(name citation.UnknownName) api.UnknownName {
	return api.UnknownName{Name: name.Name, Line: name.Line, Suggestions: name.Suggestions}
}
