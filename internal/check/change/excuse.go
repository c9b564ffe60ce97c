package change

import (
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// mentions counts how a plan speaks of a file: in words that leave its change open, and in any others.
type mentions struct{ open, others int }

// excuse weighs each firm change against the rest of its step. One is tentative after all if it only lists its file, and all else that
// is said of that file leaves the change open. A step whose edits are all of files that are not there is about another repository.
func (r *reading) excuse() {
	type stepFile struct {
		position int
		path     string
	}
	inStep, inPlan := map[stepFile]mentions{}, map[string]mentions{}
	for _, place := range r.places {
		if !place.IsGuess() && place.Form != claim.InCommand {
			at, isOpen := stepFile{r.plan.PositionOf(place.Text, place.Place.Start), place.Meant}, place.LeavesOpen()
			inStep[at], inPlan[place.Meant] = inStep[at].with(isOpen), inPlan[place.Meant].with(isOpen)
		}
	}
	hasStrangers, hasOurs := map[int]bool{}, map[int]bool{}
	for _, p := range r.changes {
		hasStrangers[p.Position] = hasStrangers[p.Position] || p.Ground == notThere
		hasOurs[p.Position] = hasOurs[p.Position] || p.Exists && source.Parent(p.Path) != ""
	}
	for i, p := range r.changes {
		said, isForeign := inStep[stepFile{p.Position, p.Path}], hasStrangers[p.Position] && !hasOurs[p.Position]
		if p.Position == 0 {
			said, isForeign = inPlan[p.Path], false
		}
		if p.Firm && (isForeign || said.open > 0 && said.others == 1 && (p.Kind == Edit || p.Position == 0)) {
			r.changes[i].Firm, r.changes[i].Ground = false, "excused"
		}
	}
}

func (m mentions) with(isOpen bool) mentions {
	if isOpen {
		return mentions{m.open + 1, m.others}
	}
	return mentions{m.open, m.others + 1}
}
