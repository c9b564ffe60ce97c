package change

import (
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// readFiles finds what becomes of each path.
func (r *reading) readFiles() {
	for i := 0; i < len(r.places); i++ {
		place := r.places[i]
		if place.IsGuess() || place.Form == claim.InCommand || place.IsDone {
			continue
		}
		if to, isMove := r.destinationOf(i); isMove {
			r.addMove(place, to)
			i++
		} else if planned, isChange := r.plannedAt(place); isChange {
			r.add(planned)
		}
	}
	r.readMovedLines()
	r.excuse()
	r.readDrawings()
	r.readCitedInSteps()
}

// readMovedLines adds the lines of "move the defaults (a.go:5-9)" to the places at which their step edits that file.
func (r *reading) readMovedLines() {
	for _, place := range r.places {
		verb := place.Before.Skip(lang.Tag | lang.Then).First()
		if !place.HasLines() || !verb.Is(lang.Order) || !verb.Is(lang.Move) || verb.Is(lang.Like) || place.Before.Has(lang.To|lang.Like) || place.LeavesOpen() {
			continue
		}
		planned := place.planned(Edit)
		planned.Position = r.plan.PositionOf(place.Text, place.Place.Start)
		if at, isEdited := r.index[keyOf(planned)]; isEdited && planned.Position > 0 {
			r.changes[at].absorb(planned)
		}
	}
}

func (p Place) planned(kind Kind) Planned {
	planned := Planned{
		Change: Change{Kind: kind, Path: p.Meant, Line: p.Line}, Text: p.Text, Offset: p.Place.Start,
		Exists: p.Exists, IsFolder: p.IsFolder || p.EndSlash, IsPattern: p.IsPattern,
	}
	if strings.HasSuffix("/"+p.Meant, "/"+p.Path) && !p.Absolute && !p.FromRoot {
		planned.Written = p.Path
	}
	if spot := (Spot{p.Cited.Start, p.Cited.End, p.Name}); spot != (Spot{}) && kind == Edit && !p.IsFolder && !p.IsPattern {
		planned.Spots = []Spot{spot}
	}
	return planned
}

// isSaidToExist reports whether a place's words take its file for granted. "Implement it in a.go" does not.
func (p Place) isSaidToExist() bool {
	return p.States(claim.Edit) || p.Intent == claim.Delete || p.HasLines() || p.Intent == claim.Edit && p.Before.Since(lang.Comma).Has(lang.Edit|lang.Delete)
}

// plannedAt returns the change that a place stands for, unless it is only cited.
func (r *reading) plannedAt(p Place) (planned Planned, isChange bool) {
	intent, isSaid := intentSaidOf(p)
	if isSaid {
		p.Purpose = claim.Purpose{Intent: intent, Basis: claim.Stated}
	}
	c := candidate{Place: p, kind: Edit, hasSteps: len(r.plan.Steps) > 0, isSaid: isSaid}
	c.isInStep, c.isInBackground = r.plan.PositionOf(p.Text, p.Place.Start) > 0, r.plan.IsBackground(p.Text, p.Line)
	c.isOutside = !p.Exists && r.namesOutside[p.Meant]
	isPlaceOfWork := c.isInStep && (p.opensItem() || isWorkedIn(c)) || p.IsInRowOfChange && len(p.Before) == 0
	switch isWhole := !p.HasLines() && p.Symbol == nil; {
	case p.Intent == claim.Evidence && !isPlaceOfWork, p.Intent == claim.New && p.Exists && p.IsFolder, isOnlyUsed(c):
		return planned, false
	case p.Intent == claim.Delete && isWhole && p.Basis == claim.Stated:
		c.kind = Delete
	case p.States(claim.New) && isWhole, !p.Exists && !p.isSaidToExist():
		c.kind = Create
	}
	planned = p.planned(c.kind)
	planned.Ground, planned.Firm = c.judge()
	planned.MayGo = p.Sentence.Is(lang.Delete | lang.Move)
	return planned, true
}

// destinationOf returns where the file at an index is to go, as in "move a.go to b/a.go" and "a.go → b.go".
func (r *reading) destinationOf(i int) (to Place, isMove bool) {
	from := r.places[i]
	if i+1 == len(r.places) || !from.Exists || from.HasLines() || from.Symbol != nil || from.IsPattern {
		return to, false
	}
	to = r.places[i+1]
	between := from.After.Until(lang.Atom)
	isNext := to.Text == from.Text && to.Line == from.Line && len(between) > 0 && len(between) < len(from.After)
	verb := from.Before.Trim(lang.Article | lang.File | lang.Colon | lang.Today).Last()
	isMoved := verb.Is(lang.Move) && !verb.Is(lang.Like) || between.Has(lang.Move) && !between.Has(lang.Like) ||
		between.Has(lang.Object) && to.After.Head(2).Has(lang.Move)
	return to, isNext && isMoved && between.Only(lang.To|lang.Arrow|lang.Move|lang.Object|lang.Is|lang.Dash) && (!to.Exists || to.IsFolder)
}

func (r *reading) addMove(from, to Place) {
	planned := from.planned(Move)
	planned.To, planned.Ground = to.Meant, "moved"
	planned.Firm = !from.LeavesOpen() && !from.IsAmbiguous && !r.plan.IsBackground(from.Text, from.Line) && from.Stance != claim.Current &&
		(from.Stance == claim.Proposed || from.Before.Has(lang.Move))
	switch {
	case to.IsFolder || to.EndSlash && !from.IsFolder:
		planned.To += "/" + source.Base(from.Meant)
	case !strings.Contains(to.Path, "/") && to.Meant == to.Path && source.Parent(from.Meant) != "": // a new name in the same folder
		planned.To = source.Parent(from.Meant) + "/" + to.Meant
	}
	r.add(planned)
}

// readDrawings adds the marked files of drawings of folders, unless the plan names them elsewhere too.
func (r *reading) readDrawings() {
	isNamed := map[string]bool{}
	isOnlyList := !slices.ContainsFunc(r.changes, func(p Planned) bool { return p.Firm }) // beside firm changes, a drawing is a sketch
	for _, planned := range r.changes {
		isNamed[source.Base(planned.Path)] = true
	}
	for _, branch := range r.plan.Branches {
		path, exists := r.commit.Find(branch.Path)
		planned := Planned{Change: Change{Kind: Edit, Path: path, Line: branch.Line}, Text: branch.Text, Offset: branch.Offset, Exists: exists}
		switch {
		case isNamed[source.Base(path)], !exists && branch.Intent != claim.New:
			continue
		case branch.Intent == claim.Delete:
			planned.Kind = Delete
		case !exists:
			planned.Kind = Create
		}
		planned.Ground = "drawn"
		planned.Firm = branch.Basis == claim.Stated && !branch.IsDoubted && !r.plan.IsBackground(branch.Text, branch.Line) && isOnlyList && (branch.Intent != claim.New || !exists)
		r.add(planned)
	}
}

// readCitedInSteps gives a step that names no change the files that it cites and that the plan changes elsewhere, as in a table at its top.
func (r *reading) readCitedInSteps() {
	kinds, hasOwn, isInStep := map[string]Kind{}, map[int]bool{}, map[string]bool{}
	for _, planned := range r.changes {
		hasOwn[planned.Position], isInStep[planned.Path] = true, isInStep[planned.Path] || planned.Position > 0
		if planned.Kind != Move {
			kinds[planned.Path] = planned.Kind
		}
	}
	for _, place := range r.places {
		position, kind := r.plan.PositionOf(place.Text, place.Place.Start), kinds[place.Meant]
		if kind == "" || position == 0 || place.IsGuess() || place.Form == claim.InCommand || hasOwn[position] && isInStep[place.Meant] {
			continue
		}
		if isInStep[place.Meant] {
			kind = Edit
		}
		planned := place.planned(kind)
		planned.IsCited, planned.Ground = true, "cited"
		r.add(planned)
	}
}
