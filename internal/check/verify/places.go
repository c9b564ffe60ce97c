package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/linediff"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// Place is some lines or a definition that were to be edited, and whether they were.
type Place struct {
	citation.Target
	Symbol string     `json:"symbol,omitempty"`
	State  PlaceState `json:"state"`

	change int
}

// PlaceState says whether some work changed a place.
type PlaceState string

const (
	changed   PlaceState = "changed"
	unchanged PlaceState = "unchanged"
	// notKnown is of a place that was gone before the work began, a name with no one definition, or a file that is not read.
	notKnown PlaceState = "unchecked"
)

// places looks at each planned place. It also reads the cited files that changed, whose lines the report keeps prints of.
func (j *judge) places(ctx context.Context) (places []Place) {
	j.work.read(ctx, slices.DeleteFunc(slices.Clone(j.work.diffs), func(d *diff) bool { return !j.Cited[d.Old.Path] })...)
	if !slices.ContainsFunc(j.work.diffs, func(d *diff) bool { return claim.IsProgram(d.Path()) && d.isRead() && !d.changesOnlyComments() }) {
		j.work.readAll(ctx)
	}
	meter := j.work.Share.Meter()
	for i, c := range j.Changes {
		for _, spot := range c.Spots {
			if len(places) < citation.MaxChecked && meter.Proceed(ctx) {
				target := citation.Target{Path: c.Path, StartLine: spot.StartLine, EndLine: spot.EndLine}
				places = append(places, Place{target, spot.Symbol, j.stateOfSpot(ctx, c.Path, spot), i})
			}
		}
	}
	return places
}

func (j *judge) stateOfSpot(ctx context.Context, path string, spot change.Spot) PlaceState {
	d := j.work.diffAt(path)
	switch {
	case d == nil:
		return unchanged
	case d.isDeleted():
		return changed
	case !d.isRead():
		return notKnown
	}
	if earlier := j.past.byOld[path]; earlier != nil && spot.StartLine > 0 { // the work starts from another text than the plan's
		if !earlier.isRead() || spot.EndLine > len(earlier.edits().Old) {
			return notKnown
		}
		trail := earlier.follower().Follow(spot.StartLine-1, spot.EndLine)
		if trail.Fate == linediff.Deleted {
			return notKnown
		}
		spot.StartLine, spot.EndLine = trail.Start+1, trail.End
	}
	lines, isDefinition := j.work.linesOf(ctx, d.before, spot)
	switch {
	case lines == source.LineRange{}:
		return notKnown
	case len(d.editsAt(lines, !isDefinition)) > 0:
		return changed
	}
	return unchanged
}

// linesOf returns the lines of a spot. Those of a name are its one definition's, if that starts within the lines that are given.
func (e *examination) linesOf(ctx context.Context, v *version, spot change.Spot) (lines source.LineRange, isDefinition bool) {
	lines = source.LineRange{Start: spot.StartLine, End: spot.EndLine}
	name, isName := symbol.ParseName(spot.Symbol)
	if !isName {
		return lines, false
	}
	e.parse(ctx, v)
	meant := slices.DeleteFunc(slices.Clone(v.symbols[name.Word()]), func(s syntax.Symbol) bool {
		return !name.Means(v.path, s) || spot.StartLine > 0 && (s.StartLine < spot.StartLine || s.StartLine > spot.EndLine)
	})
	if len(meant) != 1 {
		return lines, false
	}
	return source.LineRange{Start: meant[0].StartLine, End: max(meant[0].EndLine, spot.EndLine)}, true
}

// editsAt returns the edits within some of the earlier lines and, with orBeside, those that put new ones just before or after them.
func (d *diff) editsAt(lines source.LineRange, orBeside bool) (within []linediff.Edit) {
	edits := d.edits().Edits
	first, _ := slices.BinarySearchFunc(edits, lines.Start-1, func(edit linediff.Edit, start int) int { return edit.OldEnd - start })
	for _, edit := range edits[first:] {
		if edit.OldStart > lines.End {
			break
		}
		if orBeside && edit.OldStart == edit.OldEnd || edit.OldStart < lines.End && edit.OldEnd > lines.Start-1 {
			within = append(within, edit)
		}
	}
	return within
}

// listPlaces reports the places that the plan marks, and finds those that were left alone in a file that changed.
func (j *judge) listPlaces(r *Report, places []Place) (findings []Finding) {
	isListed := map[Place]bool{}
	for _, place := range places {
		c, same := j.Changes[place.change], place
		if same.change = 0; c.IsCited || isListed[same] {
			continue
		}
		r.Places, isListed[same] = append(r.Places, place), true
		isSaid := j.altered[place.Symbol] || j.work.results[place.change].at.changesOnlyCommentsIfRead()
		if place.State == unchanged && j.states[place.change] == Covered && c.Firm && !isSaid {
			label := "lines " + strings.TrimPrefix(place.String(), place.Path+":")
			if place.Symbol != "" {
				label = citation.Code(place.Symbol)
			}
			findings = append(findings, Finding{Kind: PlaceUnchanged, Path: place.Path, Step: j.stepOf(c).ID, Line: c.Line, Text: c.Text,
				Message: fmt.Sprintf("%s changed, but not at %s, which the plan names.", citation.Code(place.Path), label)})
		}
	}
	return findings
}
