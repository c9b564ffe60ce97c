package verify

import (
	"cmp"
	"maps"
	"slices"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// judge decides what some work owes, given what its base has and what it answers for.
type judge struct {
	*promise
	past, work *examination
	scope      Scope
	formerly   []change.Planned
	states     []State // by change
	// isLeftAlone has the edits that name places, of which the work has changed none.
	isLeftAlone map[int]bool
}

func (j *judge) report(places []Place) Report {
	r := Report{Definitions: []DefinitionReport{}, Places: []Place{}, Steps: []StepReport{}, Findings: []Finding{}}
	j.states, j.isLeftAlone = make([]State, len(j.Changes)), map[int]bool{}
	for _, place := range places {
		soFar, isKnown := j.isLeftAlone[place.change]
		j.isLeftAlone[place.change] = place.State == unchanged && (soFar || !isKnown)
	}
	for position := range j.Steps {
		j.settle(position+1, j.scope.asks(position+1))
		r.Steps = append(r.Steps, j.stepReport(position+1, places))
		r.Steps[position].IsNotAsked = !j.scope.asks(position + 1)
	}
	// What no step has is owed by the work that leaves no step remaining.
	j.settle(0, !slices.ContainsFunc(r.Steps, func(s StepReport) bool { return s.State == Remaining && s.Status != statusSkipped }))
	j.listPaths(&r)
	for i, c := range j.Changes {
		if !c.IsOfFile() && (c.Firm || j.states[i] != Absent) {
			r.Definitions = append(r.Definitions, DefinitionReport{c.Kind, c.Symbol, c.Path, j.states[i]})
		}
	}
	complaints := j.complaints()
	r.Outcomes = j.outcomes(complaints)
	r.Findings = append(r.Findings, slices.Concat(
		findingsOfChanges(complaints), j.findingOfNoCode(), j.listPlaces(&r, places), j.findingsOfSteps(r.Steps), j.findingOfDropped(),
		j.findingOfUnreadPromises(), j.listUnplanned(&r),
	)...)
	urgency := []citation.Severity{citation.Error, citation.Warning, citation.Note}
	for i := range r.Findings {
		r.Findings[i].Severity = r.Findings[i].Kind.Severity()
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return slices.Index(urgency, a.Severity) - slices.Index(urgency, b.Severity) })
	r.Passes = len(r.Findings) == 0 || r.Findings[0].Severity != citation.Error
	r.Seen = j.printsOf(r.Steps)
	return r
}

const statusSkipped = "skipped"

// settle gives the changes of a position their states.
func (j *judge) settle(position int, isAsked bool) {
	wasInCommit := position > 0 && (j.Steps[position-1].IsInCommit || j.isInCommit(position))
	for _, i := range j.ofStep[position] {
		c, now, before := j.Changes[i], j.work.results[i], j.past.results[i]
		wasDone := before.isFound() && j.past.isShown(i) || wasInCommit || isTrueOfCommit(c) && before.outcome != contradicted && (c.Exists || j.past.byNew[c.Path] == nil)
		switch {
		case now.outcome == contradicted && (isAsked || wasDone):
			j.states[i] = Contradicted
		case wasDone && (!now.isFound() || !isAsked || !j.work.showsItself(i) || c.Kind == change.Define || c.Kind == change.Create):
			j.states[i] = Merged
		case !isAsked && !j.work.isShown(i):
			j.states[i] = Remaining
		case now.outcome == done && !j.isAnotherStepsEdit(i):
			j.states[i] = Covered
		case now.outcome == elsewhere:
			j.states[i] = Elsewhere
		case now.outcome == unread || before.outcome == unread || j.mayBeMerged(i):
			j.states[i] = Unchecked
		case before.outcome == contradicted && c.Kind != change.Edit || c.Kind == change.Delete || c.Kind == change.Remove:
			j.states[i] = Contradicted
		default:
			j.states[i] = Absent
		}
		if j.states[i] == Merged && now.isFound() && !before.isFound() && !wasInCommit {
			j.states[i] = Covered
		}
		if state := j.states[i]; j.isCutShort(i) && (state == Covered || state == Absent || state == Contradicted) {
			j.states[i] = Unchecked
		}
	}
}

// isCutShort reports whether a limit leaves a change unsettled: in the work or, if that has nothing of it, in the base.
func (j *judge) isCutShort(i int) bool {
	now := j.work.results[i]
	return now.isCutShort || now.outcome == absent && j.past.results[i].isCutShort
}

// isAnotherStepsEdit reports whether a file has changed, but plainly not for a firm edit: other steps change it too, none of this one's
// places has changed, and none of its names or code is there. That counts only against work that lists its steps. In a whole plan the
// lines are too often ones that it merely points at.
func (j *judge) isAnotherStepsEdit(i int) bool {
	c, at := j.Changes[i], j.work.results[i].at
	return j.scope.asked != nil && c.Firm && j.isLeftAlone[i] && j.isShared(c) && at.isRead() && len(j.work.signsOf(c, at)) == 0
}

// isTrueOfCommit reports whether the plan's own commit is already as a change would leave it.
func isTrueOfCommit(c change.Planned) bool {
	return c.Exists && (c.Kind == change.Create || c.Kind == change.Define) || !c.Exists && c.Kind == change.Delete
}

// isInCommit reports whether a step was plainly carried out before the plan's commit: all that it creates, defines and deletes is so
// there, and the work leaves that alone. That is how earlier work shows where the plan has no history.
func (j *judge) isInCommit(position int) (isSo bool) {
	for _, i := range j.ofStep[position] {
		if c := j.Changes[i]; c.Firm && c.Kind != change.Edit {
			if !isTrueOfCommit(c) || c.IsOfFile() && j.work.results[i].isFound() {
				return false
			}
			isSo = true
		}
	}
	return isSo
}

// mayBeMerged reports whether a file has changed in the base, with nothing to say whether that is the planned work or not.
func (j *judge) mayBeMerged(i int) bool {
	c, before := j.Changes[i], j.past.results[i]
	if before.outcome != done || j.past.isSomeoneElses(i) || before.at.isRead() && j.past.expectsNames(c, before.at) {
		return false
	}
	// It is not, if it is another step's, or lacks a definition that this one promises.
	return !slices.ContainsFunc(j.ofPath[c.Path], func(other int) bool {
		o := j.Changes[other]
		return j.past.isShown(other) || !o.IsOfFile() && o.Firm && o.Position == c.Position && !j.past.results[other].isFound()
	})
}

// telling returns the changes by which a step is judged: its firm ones or, if it has none, all.
func (p *promise) telling(position int) (changes []int, areFirm bool) {
	firm := slices.DeleteFunc(slices.Clone(p.ofStep[position]), func(i int) bool { return !p.Changes[i].Firm })
	if len(firm) > 0 {
		return firm, true
	}
	return p.ofStep[position], false
}

func (j *judge) stepReport(position int, places []Place) StepReport {
	step := j.Steps[position-1]
	report := StepReport{ID: step.ID, Title: step.Title, Status: step.Status, State: j.stateOfStep(position, places)}
	if reason, isSkipped := j.skipOf(position); isSkipped {
		report.Status, report.Reason = statusSkipped, source.Printable(reason, maxReasonChars)
	}
	return report
}

func (j *judge) skipOf(position int) (reason string, isSkipped bool) {
	if position == 0 {
		return "", false
	}
	step := j.Steps[position-1]
	if reason, isSkipped = j.scope.skipped[position]; !isSkipped && step.IsSkipped {
		return step.Reason, true
	}
	return reason, isSkipped
}

func (j *judge) stateOfStep(position int, places []Place) State {
	changes, areFirm := j.telling(position)
	counts := map[State]int{}
	for _, i := range changes {
		counts[j.states[i]]++
	}
	here, lacking := counts[Covered]+counts[Elsewhere], counts[Absent]+counts[Contradicted]
	switch {
	case j.Steps[position-1].IsInCommit && here == 0:
		return Merged
	case counts[Remaining] > 0 && (areFirm || here+counts[Merged] == 0), len(changes) == 0 && !j.scope.asks(position):
		return Remaining
	case here+counts[Merged] == 0 && lacking == 0:
		return Unchecked
	case here+counts[Merged] == 0:
		return Absent
	case areFirm && lacking+counts[Unchecked] > 0:
		return Partial
	case here == 0:
		return Merged
	case j.isOnlyOthersWork(position, changes, places):
		return Partial
	}
	return Covered
}

// isOnlyOthersWork reports whether a step's files have changed, but maybe not for it: none of the places that it names has, or it
// shares them all with other steps and nothing of its own code is there.
func (j *judge) isOnlyOthersWork(position int, changes []int, places []Place) bool {
	own := slices.DeleteFunc(slices.Clone(places), func(p Place) bool { return j.Changes[p.change].Position != position })
	if slices.ContainsFunc(changes, j.work.showsItself) || slices.ContainsFunc(own, func(p Place) bool { return p.State != unchanged }) {
		return false
	}
	return len(own) > 0 || !slices.ContainsFunc(changes, func(i int) bool {
		c, at := j.Changes[i], j.work.results[i].at
		return !j.isShared(c) || !at.isRead() || !j.work.expectsNames(c, at)
	})
}

// listPaths puts each planned path in one list, by the worst that became of it among the firm changes, or else the best.
func (j *judge) listPaths(r *Report) {
	r.Touched, r.Merged, r.Remaining, r.Untouched, r.Contradicted = []string{}, []string{}, []string{}, []string{}, []string{}
	lists := map[State]*[]string{
		Covered: &r.Touched, Elsewhere: &r.Touched, Merged: &r.Merged, Unchecked: &r.Unchecked, Remaining: &r.Remaining,
		Absent: &r.Untouched, Contradicted: &r.Contradicted,
	}
	order, states := []State{Contradicted, Covered, Elsewhere, Absent, Unchecked, Remaining, Merged}, map[string]State{}
	for i, c := range j.Changes {
		state := j.states[i]
		_, isSkipped := j.skipOf(c.Position)
		if isLacking := state == Absent || state == Contradicted; !c.IsOfFile() || isLacking && !c.Firm {
			continue
		} else if isLacking && isSkipped || state == Unchecked && !j.isCutShort(i) { // the work has not touched it
			state = Absent
		}
		if known := states[c.Path]; known == "" || slices.Index(order, state) < slices.Index(order, known) {
			states[c.Path] = state
		}
	}
	for _, path := range slices.Sorted(maps.Keys(states)) {
		list := lists[states[path]]
		*list = append(*list, path)
	}
}

// printsOf returns the lines of the work by each step that it covers. Those of the other files that the plan cites go with the first.
func (j *judge) printsOf(steps []StepReport) map[string][]Print {
	const most, mostOfNewFile = 4000, 20
	seen, left := map[string][]Print{}, most
	add := func(step string, d *diff) {
		if !d.isRead() {
			return
		}
		lines := d.gained().lines
		if d.isAdded() || d.isDeleted() {
			lines = lines[:min(len(lines), mostOfNewFile)]
		}
		if len(lines) > left { // some lines of a file would make the rest look like somebody else's
			return
		}
		left -= len(lines)
		for _, line := range lines {
			if mark, isTelling := PrintOf(d.Path(), line); isTelling {
				seen[step] = append(seen[step], mark)
			}
		}
	}
	first := ""
	for position, step := range steps {
		isAdded := map[*diff]bool{}
		for _, i := range j.ofStep[position+1] {
			if r := j.work.results[i]; step.State == Covered && r.isFound() && !isAdded[r.at] {
				add(step.ID, r.at)
				first, isAdded[r.at] = cmp.Or(first, step.ID), true
			}
		}
	}
	for _, d := range j.work.diffs {
		if first != "" && j.Cited[d.Old.Path] && len(j.ofPath[d.Old.Path]) == 0 {
			add(first, d)
		}
	}
	return seen
}
