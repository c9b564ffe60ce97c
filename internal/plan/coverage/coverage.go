// Package coverage holds a change, such as a pull request, against what its plan meant to change. It does no I/O.
package coverage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/drift"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// maxGlobs bounds the patterns that each changed file is held against.
const maxGlobs = 100

// Report is a change against its plan.
type Report struct {
	// Touched, Untouched and Contradicted are the planned paths. A folder stands for all in it, and a glob for all that it matches.
	Touched      []string `json:"touched"`
	Untouched    []string `json:"untouched"`
	Contradicted []string `json:"contradicted"`
	// Unplanned are the other files that changed, but for the tests and lock files that go with planned ones. A test that is
	// removed goes only with a deletion.
	Unplanned    []string      `json:"unplanned"`
	Accompanying []string      `json:"accompanying"`
	Places       []drift.Touch `json:"places"`
	Steps        []StepReport  `json:"steps"`
	// Findings say in a sentence each what needs attention.
	Findings []Finding `json:"findings"`
}

// State is how much of a step a change holds.
type State string

// The states.
const (
	Covered State = "covered"
	Partial State = "partial"
	Absent  State = "absent"
	// Unchecked is of a step that names no file to change.
	Unchecked State = "unchecked"
)

// StepReport is a change against one step.
type StepReport struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status string `json:"status"`
	State  State  `json:"state"`
}

// Kind is what a finding is about.
type Kind string

// The kinds. Only the first two mean that the plan was not carried out.
const (
	IsAbsent        Kind = "absent"
	IsContradicted  Kind = "contradicted"
	IsUnplanned     Kind = "unplanned"
	PlaceUnchanged  Kind = "place-unchanged"
	DoneButAbsent   Kind = "done-but-absent"
	SkippedAsMarked Kind = "skipped"
	NothingPlanned  Kind = "nothing-planned"
)

// Finding is something that needs attention.
type Finding struct {
	Kind    Kind   `json:"kind"`
	Path    string `json:"path,omitempty"`
	Step    string `json:"step,omitempty"`
	Message string `json:"message"`
}

// Facts are what was learnt of a change.
type Facts struct {
	Changes []gitdata.Change
	// Remaining are those of the Intention's Deletions and DeletedGlobs that are still there.
	Remaining map[string]bool
	// Places and UnmarkedPlaces are the Intention's.
	Places, UnmarkedPlaces []drift.Touch
}

// planned is one path of the plan's, and what the change did there.
type planned struct {
	intent                    claim.Intent
	isGlob, isTouched, isGone bool
}

// Judge holds a change against a plan.
func Judge(in Intention, steps []Step, facts Facts) Report {
	r := Report{
		Touched: []string{}, Untouched: []string{}, Contradicted: []string{}, Unplanned: []string{}, Accompanying: []string{},
		Places: append([]drift.Touch{}, facts.Places...), Steps: []StepReport{}, Findings: []Finding{},
	}
	paths, others := markTouched(in, facts.Changes)
	if len(paths) == 0 {
		r.Findings = append(r.Findings, Finding{Kind: NothingPlanned,
			Message: "The plan names no file to change. Mark its files (new), (edit) or (delete)."})
	}
	isDone, skipped := map[string]bool{}, onlyInSkipped(in, steps)
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		switch p := paths[path]; {
		case p.intent == claim.Delete && facts.Remaining[path] && !skipped[path]:
			r.Contradicted = append(r.Contradicted, path)
			r.find(IsContradicted, path, "was to be deleted, and is still there.")
		case p.isGone && (p.intent == claim.Edit || p.intent == claim.New):
			r.Contradicted = append(r.Contradicted, path)
			r.find(IsContradicted, path, "was to be changed, and is deleted.")
		case p.isTouched || p.intent == claim.Delete && !p.isGlob && !facts.Remaining[path]:
			r.Touched, isDone[path] = append(r.Touched, path), true
		case skipped[path]:
			r.Untouched = append(r.Untouched, path)
			r.find(SkippedAsMarked, path, "did not change, and its step is skipped.")
		default:
			r.Untouched = append(r.Untouched, path)
			r.find(IsAbsent, path, cmp.Or(absences[p.intent], "is named by the plan, and did not change."))
		}
	}
	for _, place := range facts.Places {
		if place.Outcome == drift.NotChanged && isDone[place.Path] {
			r.Findings = append(r.Findings, Finding{Kind: PlaceUnchanged, Path: place.Path,
				Message: fmt.Sprintf("%s changed, but not at %s, which the plan names.", citation.Code(place.Path), place.Label())})
		}
	}
	r.judgeSteps(in, steps, isDone, slices.Concat(facts.Places, facts.UnmarkedPlaces))
	r.sortOthers(in, facts.Changes, others)
	return r
}

var absences = map[claim.Intent]string{
	claim.Edit:   "was to be changed, and was not.",
	claim.New:    "was to be created, and was not.",
	claim.Delete: "was to be deleted, and was not.",
}

func (r *Report) find(kind Kind, path, predicate string) {
	r.Findings = append(r.Findings, Finding{Kind: kind, Path: path, Message: citation.Code(path) + " " + predicate})
}

// markTouched returns the planned paths, and the changes that none of them takes in. A folder or a glob takes in the removal of a
// test only if it is to be deleted itself.
func markTouched(in Intention, changes []gitdata.Change) (paths map[string]*planned, others []gitdata.Change) {
	paths = map[string]*planned{}
	var globs []citation.Citation
	for _, c := range in.Changes {
		if paths[c.Path] == nil {
			paths[c.Path] = &planned{isGlob: c.Glob}
			if c.Glob && len(globs) < maxGlobs {
				globs = append(globs, c)
			}
		}
		if p := paths[c.Path]; isDeletion(c) || p.intent != claim.Delete && c.Intent != claim.Delete {
			p.intent = c.Intent
		}
	}
	for _, change := range changes {
		isPlanned, needsDeletion := false, removesTest(change)
		for _, path := range []string{change.Old.Path, change.New.Path} {
			for _, glob := range globs {
				if p := paths[glob.Path]; path != "" && glob.Matches(path) {
					p.isTouched = true
					isPlanned = isPlanned || !needsDeletion || p.intent == claim.Delete
				}
			}
			for above := path; above != ""; above = source.Parent(above) {
				if p := paths[above]; p != nil {
					p.isTouched, p.isGone = true, above == path && change.New.Path == ""
					isPlanned = isPlanned || !needsDeletion || p.intent == claim.Delete || above == change.Old.Path && p.intent != claim.Evidence
				}
			}
		}
		if !isPlanned {
			others = append(others, change)
		}
	}
	return paths, others
}

// onlyInSkipped returns the paths that skipped steps have, and no others do.
func onlyInSkipped(in Intention, steps []Step) map[string]bool {
	skipped := map[string]bool{}
	for i, s := range steps {
		for _, path := range in.OfSteps[i] {
			soFar, isKnown := skipped[path]
			skipped[path] = s.IsSkipped && (soFar || !isKnown)
		}
	}
	return skipped
}

func (r *Report) judgeSteps(in Intention, steps []Step, isDone map[string]bool, touches []drift.Touch) {
	unchanged := map[placeKey]bool{}
	for _, place := range touches {
		unchanged[placeKey{place.Target, place.Symbol}] = place.Outcome == drift.NotChanged
	}
	isUnchanged := func(c citation.Citation) bool { return unchanged[placeKey{c.Target, c.Symbol}] }
	for i, s := range steps {
		places, state := in.placesOfSteps[i], Covered
		switch {
		case len(places) == 0:
			state = Unchecked
		case !slices.ContainsFunc(places, func(c citation.Citation) bool { return isDone[c.Path] }):
			state = Absent
		case slices.ContainsFunc(places, func(c citation.Citation) bool { return !isDone[c.Path] || isMarked(c) && isUnchanged(c) }):
			state = Partial
		case !slices.ContainsFunc(places, func(c citation.Citation) bool { return !isUnchanged(c) }):
			// Unmarked lines may be only evidence, so they raise no finding. But if none of them changed, the change to their file
			// may be another step's.
			state = Partial
		}
		r.Steps = append(r.Steps, StepReport{s.ID, s.Title, s.Status, state})
		if s.IsDone && state == Absent {
			r.Findings = append(r.Findings, Finding{Kind: DoneButAbsent, Step: s.ID,
				Message: fmt.Sprintf("The step %s is marked done, but none of its files changed as planned.", citation.Code(s.Title))})
		}
	}
}

// sortOthers tells what goes with the planned files from what is unplanned.
func (r *Report) sortOthers(in Intention, changes, others []gitdata.Change) {
	isOther, company := map[string]bool{}, newCompany()
	for _, change := range others {
		isOther[change.Path()] = true
	}
	for _, change := range changes {
		if !isOther[change.Path()] {
			company.add(change)
		}
	}
	for _, change := range others {
		path, predicate := change.Path(), "changed, and the plan does not name it."
		switch {
		case in.IsMarked && company.includes(change):
			r.Accompanying = append(r.Accompanying, path)
			continue
		case change.New.Path == "":
			predicate = "was deleted, and the plan does not ask for that. If that is meant, mark it (delete)."
		case removesTest(change):
			path, predicate = change.Old.Path, "was moved to "+citation.Code(change.New.Path)+", and the plan does not ask for that."
		case in.Evidence[path]:
			predicate = "changed, but the plan cites it only as evidence. If that is meant, mark it (edit)."
		}
		r.Unplanned = append(r.Unplanned, path)
		r.find(IsUnplanned, path, predicate)
	}
}
