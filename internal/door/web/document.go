package web

import (
	"html/template"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/plan/step"
	"github.com/groundplan/groundplan/internal/repo/source"
)

type documentView struct {
	Revision int
	// Since is the revision from which changes are marked, or 0. Unless HasChanges is set, they are only of spacing and spelling.
	Since        int
	HasChanges   bool
	Body         template.HTML
	Outline      []heading
	Assumptions  []assumptionView
	Citations    citationTotals
	Unchecked    *uncheckedView
	UnknownNames []citation.UnknownName
	Promise      promiseView
	Mistakes     []citation.Diagnostic
	// CanEdit offers to change the assumptions. CanReview says that a model can be asked to go through the citations.
	CanEdit, CanReview bool
}

type citationTotals struct{ All, Verified, Unread, New, Unchecked, Problems int }

func totalsOf(citations []citation.Citation) citationTotals {
	totals := citationTotals{All: len(citations)}
	for _, c := range citations {
		switch {
		case isProblem(c):
			totals.Problems++
		case c.State == citation.Verified:
			totals.Verified++
		case c.State == citation.Unread:
			totals.Unread++
		case c.State == citation.New:
			totals.New++
		default:
			totals.Unchecked++
		}
	}
	return totals
}

// uncheckedView says why a plan could not be checked at all.
type uncheckedView struct {
	Cause string
	// HiddenErrors are those of an earlier check.
	HiddenErrors int
	// Settings is where the connection can be mended, if the cause is there.
	Settings string
}

// unchecked returns nil for a plan that was checked.
func (v visit) unchecked(p plan.Plan) *uncheckedView {
	if p.CheckFailure == nil {
		return nil
	}
	view := &uncheckedView{Cause: inWords(fault.Explain(v.r.Context(), v.Log, p.CheckFailure)), HiddenErrors: p.HiddenErrors}
	if isOfConnection(source.ReasonOf(p.CheckFailure)) {
		view.Settings = "/settings?plan=" + v.plan.ID.String()
	}
	return view
}

// marks is what is shown in a document beside its text and its citations.
type marks struct {
	threads []review.Thread
	steps   []step.WithPaths
	// earlier, if not nil, is the document from which changes are marked.
	earlier *plan.Document
	canEdit bool
}

func (v visit) document(p plan.Plan, with marks) documentView {
	body := prose{
		text: p.Document.Body, isDocument: true, report: p.Report, canCorrect: with.canEdit, passages: passagesOf(with.threads, 0), steps: with.steps,
	}
	if with.earlier != nil {
		body.earlier = &with.earlier.Body
	}
	drawn := v.markdown(body)
	view := documentView{
		Revision: p.Revision, HasChanges: drawn.HasChanges, Body: drawn.HTML, Outline: outlineOf(drawn.Headings), Assumptions: v.assumptions(p, with),
		Citations: totalsOf(p.Citations), Unchecked: v.unchecked(p), UnknownNames: p.UnknownNames, Promise: promiseOf(p, with.steps),
		Mistakes: p.Mistakes, CanEdit: with.canEdit,
	}
	for _, assumption := range view.Assumptions {
		view.HasChanges = view.HasChanges || assumption.hasChanges
	}
	return view
}

// unsavedDocument checks and renders a document that is not the plan's current one. earlier may be nil.
func (v visit) unsavedDocument(document plan.Document, earlier *plan.Document) (*documentView, error) {
	unsaved, err := v.plan.Preview(v.r.Context(), document)
	if err != nil {
		return nil, err
	}
	return new(v.document(unsaved, marks{earlier: earlier})), nil
}
