package change

import (
	"cmp"
	"slices"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// settle puts the changes in order, and makes those of one path agree with each other.
func (r *reading) settle() {
	r.joinRepeats()
	slices.SortStableFunc(r.changes, func(a, b Planned) int { return cmp.Or(a.Text-b.Text, a.Line-b.Line) })
	created, gone := map[string]bool{}, map[string]bool{}
	for _, p := range r.changes {
		created[p.To] = created[p.To] || p.Kind == Move
		gone[p.Path] = gone[p.Path] || p.Kind == Delete && p.Firm || p.Kind == Move
	}
	for i := range r.changes {
		p := &r.changes[i]
		if p.Kind == Create && created[p.Path] { // another step has made it by then
			p.Kind = Edit
		}
		created[p.Path] = created[p.Path] || p.Kind == Create
	}
	for i := range r.changes { // what one step makes or edits and another deletes, no tree need show
		p := &r.changes[i]
		isUndone := gone[p.Path] && (p.Kind == Edit || p.Kind == Create) || p.Kind == Delete && created[p.Path]
		p.IsAsked, p.Firm = p.Firm, p.Firm && !isUndone
	}
}

// joinRepeats makes one change of a file's creation and its edit in the same step. What is said outside the steps, as in a summary,
// goes to the first step that says it too.
func (r *reading) joinRepeats() {
	subjectOf := func(p Planned, position int) key {
		if p.Kind == Create {
			p.Kind = Edit
		}
		return key{p.Kind, p.Path, p.Symbol, position}
	}
	// A file is created by the first step that names it at all, and otherwise changed by the first that says so, which comes before
	// those that only cite it.
	inSteps, isCreated := map[key]int{}, map[string]bool{}
	for _, p := range r.changes {
		isCreated[p.Path] = isCreated[p.Path] || p.Kind == Create && p.Position == 0
	}
	for i, p := range r.changes {
		first, exists := inSteps[subjectOf(p, 0)]
		if p.Position > 0 && (!exists || isCreated[p.Path] && p.Position < r.changes[first].Position) {
			inSteps[subjectOf(p, 0)] = i
		}
	}
	kept := map[key]int{}
	for i, p := range r.changes {
		into, isRepeat := kept[subjectOf(p, p.Position)]
		if inStep, exists := inSteps[subjectOf(p, 0)]; p.Position == 0 && exists {
			into, isRepeat = inStep, true
		}
		if isRepeat {
			r.changes[into].absorb(p)
			r.changes[i].Kind = ""
		} else {
			kept[subjectOf(p, p.Position)] = i
		}
	}
	r.changes = slices.DeleteFunc(r.changes, func(p Planned) bool { return p.Kind == "" })
}

// absorb takes in what another statement of the same change adds.
func (p *Planned) absorb(other Planned) {
	const mostSpots = 50
	if other.Firm && !p.Firm && other.Position == p.Position {
		p.Text, p.Line, p.Offset = other.Text, other.Line, other.Offset
	}
	if other.Firm && !p.Firm {
		p.Ground = other.Ground
	}
	if other.Kind == Create {
		p.Kind = Create
	}
	p.Firm, p.IsCited = p.Firm || other.Firm, p.IsCited && other.IsCited
	if other.Reshaping.Parameters != nil {
		p.Reshaping = other.Reshaping
	}
	p.IsMoved = p.IsMoved || other.IsMoved
	p.MayBeUse = p.MayBeUse && other.MayBeUse
	p.MayGo, p.IsDefinition = p.MayGo || other.MayGo, p.IsDefinition || other.IsDefinition
	for _, spot := range other.Spots {
		if len(p.Spots) < mostSpots && !slices.Contains(p.Spots, spot) {
			p.Spots = append(p.Spots, spot)
		}
	}
}

// markBridged marks the changes whose step, or a passage that names them, speaks of a bridge.
func (r *reading) markBridged() {
	steps, names := map[int]bool{}, map[string]bool{}
	for _, bridge := range r.plan.Bridges {
		steps[r.plan.PositionOf(bridge.Text, bridge.Offset)] = true
		for _, name := range bridge.Names {
			names[name] = true
		}
	}
	for i, p := range r.changes {
		name := cmp.Or(p.Word(), source.Base(p.Path))
		isTakenAway := p.Kind == Remove || p.Kind == Rename || p.Kind == Move
		r.changes[i].IsBridged = isTakenAway && (p.Position > 0 && steps[p.Position] || names[name] || names[source.Base(p.Path)] && p.IsMoved)
	}
}
