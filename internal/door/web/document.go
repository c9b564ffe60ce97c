package web

import (
	"html/template"
	"slices"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/plan/step"
)

type documentView struct {
	Revision int
	// Since is the revision from which changes are marked, or 0.
	Since        int
	Body         template.HTML
	Outline      []heading
	Assumptions  []assumptionView
	Citations    citationTotals
	UnknownNames []citation.UnknownName
	Promise      promiseView
	Mistakes     []citation.Diagnostic
	// CanEdit offers to change the assumptions. CanReview says that a model can be asked to go through the citations.
	CanEdit, CanReview bool
}

type assumptionView struct {
	plan.Assumption
	HTML  template.HTML
	IsNew bool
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

// document renders a plan's document. earlier, if not nil, is the one from which changes are marked.
func (v visit) document(p plan.Plan, threads []review.Thread, steps []step.WithPaths, earlier *plan.Document) documentView {
	body := prose{text: p.Document.Body, isDocument: true, report: p.Report, passages: passagesOf(threads, 0), steps: steps}
	if earlier != nil {
		body.earlier = &earlier.Body
	}
	drawn := v.markdown(body)
	view := documentView{
		Revision: p.Revision, Body: drawn.HTML, Outline: outlineOf(drawn.Headings), Citations: totalsOf(p.Citations), UnknownNames: p.UnknownNames,
		Promise: promiseOf(p, steps), Mistakes: p.Mistakes,
	}
	for i, assumption := range p.Document.Assumptions {
		text := prose{text: assumption.Text, number: i + 1, report: p.Report, passages: passagesOf(threads, review.OffsetOf(p.Document, i+1))}
		isNew := earlier != nil && !slices.ContainsFunc(earlier.Assumptions, func(a plan.Assumption) bool { return a.Text == assumption.Text })
		view.Assumptions = append(view.Assumptions, assumptionView{assumption, v.markdown(text).HTML, isNew})
	}
	return view
}

// outlineOf keeps two levels of headings, below the title if the document has one.
func outlineOf(headings []heading) (outline []heading) {
	const most = 200
	hasTitle := len(headings) > 1 && !slices.ContainsFunc(headings[1:], func(h heading) bool { return h.Depth == 0 })
	for _, h := range headings {
		if hasTitle {
			h.Depth--
		}
		if (h.Depth == 0 || h.Depth == 1) && h.Text != "" && len(outline) < most {
			outline = append(outline, h)
		}
	}
	return outline
}

// unsavedDocument checks and renders a document that is not the plan's current one.
func (v visit) unsavedDocument(document plan.Document) (*documentView, error) {
	unsaved, err := v.plan.Preview(v.r.Context(), document)
	if err != nil {
		return nil, err
	}
	return new(v.document(unsaved, nil, nil, nil)), nil
}
