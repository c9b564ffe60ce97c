package verify

import (
	"cmp"
	"context"
	"slices"

	"github.com/groundplan/groundplan/internal/base/linediff"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Progress is how much of what has happened since a plan's commit is the plan's own work.
type Progress struct {
	// Merged has the ids of the steps whose work is all there.
	Merged []string
	// Taken are the paths that the plan would create, and that somebody else has.
	Taken []string
	// Fates has that of each place that was asked about.
	Fates []Fate
	// Lost has the names that the plan's work has taken out of a file.
	Lost map[string]bool
}

// Fate says whose work has changed a place. It is the zero value where that is not known, or nothing has changed.
type Fate struct {
	// IsOwn says that the plan's work has changed its file, and nobody else the place itself.
	IsOwn bool
	// OwnEdited says that this work has changed its very lines.
	OwnEdited bool
	// OthersEdited says that somebody else has changed its lines, and OthersMoved how many are before them.
	OthersEdited, OthersMoved bool
}

// Progress looks for a plan's work in all that has happened since its commit, and says whether that explains what became of some
// places of that commit.
func (v Verifier) Progress(ctx context.Context, plan Plan, since Work, places []citation.Citation) (Progress, error) {
	e, err := v.examine(ctx, newPromise(plan), since, nil)
	if err != nil {
		return Progress{}, err
	}
	var cited []*diff
	for _, place := range places {
		cited = append(cited, e.byOld[place.Path])
	}
	e.read(ctx, cited...)
	progress, meter := Progress{Fates: make([]Fate, len(places))}, v.Share.Meter()
	for position, step := range e.Steps {
		if meter.Proceed(ctx) && e.isMerged(position+1) {
			progress.Merged = append(progress.Merged, step.ID)
		}
	}
	e.each(ctx, true, func(c change.Planned, _ *result) {
		if d := e.byNew[c.Path]; c.Kind == change.Create && c.Firm && !c.Exists && d != nil && !slices.ContainsFunc(e.ofPath[c.Path], e.isShown) {
			progress.Taken = append(progress.Taken, c.Path)
		}
	})
	a := attribution{examination: e, seen: slices.Clone(plan.Seen), wasAltered: map[string]bool{}, strangers: map[*diff][]linediff.Edit{}}
	e.each(ctx, false, func(c change.Planned, r *result) {
		a.wasAltered[wordOf(c)] = a.wasAltered[wordOf(c)] || c.Kind != change.Define && r.outcome >= contradicted
	})
	for _, step := range e.Steps {
		a.seen = append(a.seen, step.Seen...)
	}
	slices.Sort(a.seen)
	for i, place := range places {
		if meter.Proceed(ctx) {
			progress.Fates[i] = a.fateOf(ctx, place)
		}
	}
	progress.Lost = a.lostNames()
	return progress, cmp.Or(e.err, ctx.Err())
}

// isMerged reports whether a step's firm changes were all found, as its own work. Of a step that has none, one will do.
func (e *examination) isMerged(position int) bool {
	changes, areFirm := e.telling(position)
	isThere := func(i int) bool {
		return e.isShown(i) || isTrueOfCommit(e.Changes[i]) || classOfChange(e.Changes[i]) == derived
	}
	return slices.ContainsFunc(changes, e.isShown) && (!areFirm || !slices.ContainsFunc(changes, func(i int) bool { return !isThere(i) }))
}

// attribution tells the plan's edits from those of others, within one file too.
type attribution struct {
	*examination
	seen []Print // sorted
	// wasAltered has the names that are removed, renamed or have another signature, as the plan says. Their users change with them.
	wasAltered map[string]bool
	// strangers has the edits of each file that are not the plan's.
	strangers map[*diff][]linediff.Edit
}

func (a attribution) fateOf(ctx context.Context, place citation.Citation) Fate {
	if place.Folder {
		within := a.below(place.Path)
		isStranger := func(d *diff) bool {
			return !a.isFileOwn(d) && d.class != test && d.class != derived
		}
		isOwn := slices.ContainsFunc(within, a.isFileOwn) && !slices.ContainsFunc(within, isStranger)
		return Fate{IsOwn: isOwn}
	}
	d := cmp.Or(a.byOld[place.Path], a.byNew[place.Path])
	if d == nil {
		return Fate{}
	} else if !d.isRead() || d.isAdded() || d.isDeleted() {
		return Fate{IsOwn: a.isFileOwn(d)}
	}
	strangers := a.strangersIn(ctx, d)
	lines, _ := a.linesOf(ctx, d.before, change.Spot{StartLine: place.StartLine, EndLine: place.EndLine, Symbol: place.Symbol})
	if place.HasLines() {
		lines = place.Lines()
	}
	if lines == (source.LineRange{}) {
		// Without known lines of the plan's, an edit that shows no sign may as well be the plan's.
		isOwn := len(strangers) == 0 || a.isFileOwn(d) && !d.hasAnyOf(a.seen)
		return Fate{IsOwn: isOwn}
	}
	isAt := func(edit linediff.Edit) bool { return edit.OldStart < lines.End && edit.OldEnd > lines.Start-1 }
	shift := 0
	for _, edit := range strangers {
		if edit.OldEnd < lines.Start {
			shift += (edit.NewEnd - edit.NewStart) - (edit.OldEnd - edit.OldStart)
		}
	}
	isEdited, hasOwnEdits := slices.ContainsFunc(strangers, isAt), len(strangers) < len(d.edits().Edits) || a.isFileOwn(d)
	return Fate{IsOwn: hasOwnEdits && !isEdited, OwnEdited: !isEdited && len(d.editsAt(lines, false)) > 0, OthersEdited: isEdited, OthersMoved: shift != 0}
}

func (a attribution) lostNames() map[string]bool {
	lost := map[string]bool{}
	for _, d := range a.diffs {
		if d.isRead() && !d.isAdded() && a.isFileOwn(d) {
			for word := range d.gained().words {
				lost[word] = lost[word] || d.before.words()[word]
			}
		}
	}
	return lost
}

// isFileOwn reports whether some change of the plan's shows in a file, or in a folder that it is deleted or moved with.
func (a attribution) isFileOwn(d *diff) bool {
	for _, path := range []string{d.Old.Path, d.New.Path} {
		for above := path; above != ""; above = source.Parent(above) {
			if slices.ContainsFunc(a.ofPath[above], a.isShown) {
				return true
			}
		}
	}
	return d.hasAnyOf(a.seen)
}

// strangersIn returns the edits of a file that nothing shows to be the plan's. If the file's change is the plan's, and nothing says
// where in it that work is, there are none.
func (a attribution) strangersIn(ctx context.Context, d *diff) []linediff.Edit {
	if known, exists := a.strangers[d]; exists {
		return known
	}
	var shown []change.Planned
	isPlanned := map[linediff.Edit]bool{}
	for _, i := range a.ofPath[d.Old.Path] {
		if c := a.Changes[i]; a.isShown(i) && len(shown) < mostStepsOfFile {
			shown = append(shown, c)
			for _, spot := range a.spotsOf(ctx, c, d) {
				lines, _ := a.linesOf(ctx, d.before, spot)
				edits := d.editsAt(lines, true)
				// Where the plan's own lines are known, the other edits at the place are not the plan's.
				isKnown := slices.ContainsFunc(edits, func(edit linediff.Edit) bool { return a.isEditSeen(d, edit, false) })
				for _, edit := range edits {
					isPlanned[edit] = isPlanned[edit] || lines != source.LineRange{} && !isKnown
				}
			}
		}
	}
	hasSeenLines := d.hasAnyOf(a.seen)
	strangers := slices.DeleteFunc(slices.Clone(d.edits().Edits), func(edit linediff.Edit) bool {
		return a.isEditSeen(d, edit, hasSeenLines) || isPlanned[edit] || a.hasWordsOf(shown, d, edit)
	})
	if len(shown) > 0 && len(strangers) == len(d.edits().Edits) {
		strangers = nil
	}
	a.strangers[d] = strangers
	return strangers
}

const mostStepsOfFile = 50

// spotsOf returns where in a file a change is to be: at the places that it names, and in the definitions that its text does.
func (a attribution) spotsOf(ctx context.Context, c change.Planned, d *diff) []change.Spot {
	a.parse(ctx, d.before)
	spots := slices.Clone(c.Spots)
	for name := range a.wordingOf(c).names {
		if known := d.before.symbols[name]; len(known) == 1 && known[0].Kind.IsCallable() {
			spots = append(spots, change.Spot{Symbol: name})
		}
	}
	return spots
}

func linesOfEdit(d *diff, edit linediff.Edit) [][]byte {
	return slices.Concat(d.edits().Old[edit.OldStart:edit.OldEnd], d.edits().New[edit.NewStart:edit.NewEnd])
}

// isEditSeen reports whether all that tells in an edit is known as the plan's work. With a few lines that are not, most will do.
func (a attribution) isEditSeen(d *diff, edit linediff.Edit, hasSeenLines bool) bool {
	seen, unseen := 0, 0
	for _, line := range linesOfEdit(d, edit) {
		mark, isTelling := PrintOf(d.Path(), line)
		if _, isSeen := slices.BinarySearch(a.seen, mark); isTelling && isSeen {
			seen++
		} else if isTelling {
			unseen++
		}
	}
	return seen > 4*unseen || seen+unseen == 0 && hasSeenLines
}

// hasWordsOf reports whether an edit brings in or takes out a name or a line of some changes, or a name that the plan alters anywhere.
func (a attribution) hasWordsOf(changes []change.Planned, d *diff, edit linediff.Edit) bool {
	for _, line := range linesOfEdit(d, edit) {
		squeezed := code.Squeeze(line)
		if slices.ContainsFunc(changes, func(c change.Planned) bool { return a.wordingOf(c).lines[squeezed] }) {
			return true
		}
		for word := range code.Words(line) {
			name := string(word)
			isInStep := func(c change.Planned) bool { return a.wordingOf(c).names[name] }
			if d.gained().words[name] && (a.names[name] || slices.ContainsFunc(changes, isInStep)) || a.wasAltered[name] {
				return true
			}
		}
	}
	return false
}
