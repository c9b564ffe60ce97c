package web

import (
	"slices"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/step"
)

// mostChangesShown keeps the page of a huge plan light. The API has them all.
const mostChangesShown = 400

// promiseView is the map of a change: what a plan was understood to do, by step, and beside that what it left out.
type promiseView struct {
	Groups []promiseGroup
	// Firm counts the firm changes, and Left those that are not shown.
	Firm, Left int
	// Broken counts the files that the plan is certain to break, and Omitted all that it left out.
	Broken, Omitted int
	// Caveats say what the list of omissions may lack.
	Caveats []string
	// CanSend and CanComment offer to pass an omission on to the model, and to the reviewers.
	CanSend, CanComment bool
}

// promiseGroup is the changes of one step. Those outside the steps have no title.
type promiseGroup struct {
	Title     string
	Changes   []shownChange
	Omissions []shownOmission
}

type shownChange struct {
	change.Change
	// Place is where it is in the plan's commit. It has no path if the commit has no such thing yet.
	Place citation.Target
}

type shownOmission struct {
	citation.Omission
	// Number tells its buttons from the others'.
	Number int
}

// Request asks the model to deal with the omission.
func (o shownOmission) Request() string {
	return "The plan does not account for this: " + o.Sentence() + " Add it to the plan, or say there why it stays as it is."
}

// Remark is the omission as a comment.
func (o shownOmission) Remark() string { return "The plan does not account for this: " + o.Sentence() }

func promiseOf(p plan.Plan, steps []step.WithPaths) (view promiseView) {
	titles, groups := map[string]string{}, map[string]int{}
	for _, s := range steps {
		titles[s.ID] = s.Title
	}
	groupOf := func(stepID string) *promiseGroup {
		if _, exists := groups[stepID]; !exists {
			groups[stepID] = len(view.Groups)
			view.Groups = append(view.Groups, promiseGroup{Title: titles[stepID]})
		}
		return &view.Groups[groups[stepID]]
	}
	planned := slices.DeleteFunc(slices.Clone(p.Changes), func(c change.Planned) bool { return c.IsCited }) // one for each that is shown
	for i, c := range p.ShownChanges {
		if c.Firm {
			view.Firm++
		}
		if i >= mostChangesShown {
			view.Left++
			continue
		}
		group := groupOf(c.Step)
		group.Changes = append(group.Changes, shownChange{c, placeOf(planned[i])})
	}
	isOmitted := map[string]bool{}
	for i, o := range p.Omissions {
		group := groupOf(stepAt(p.ShownChanges, o.PlanLine))
		group.Omissions = append(group.Omissions, shownOmission{o, i})
		if !isOmitted[o.Path] && o.Certain {
			view.Broken++
		}
		isOmitted[o.Path] = true
	}
	view.Omitted, view.Caveats = len(isOmitted), p.Caveats()
	return view
}

// stepAt returns the step of the last change that stands at or above a line.
func stepAt(changes []change.Change, line int) (id string) {
	for _, c := range changes {
		if c.Line <= line {
			id = c.Step
		}
	}
	return id
}

// placeOf returns the lines that a change is made to, as far as they are known.
func placeOf(c change.Planned) citation.Target {
	if !c.Exists || c.IsPattern {
		return citation.Target{}
	}
	for _, spot := range c.Spots {
		if spot.StartLine > 0 {
			return citation.Target{Path: c.Path, StartLine: spot.StartLine, EndLine: spot.EndLine}
		}
	}
	return citation.Target{Path: c.Path, StartLine: c.DefinedAt, EndLine: c.DefinedAt}
}
