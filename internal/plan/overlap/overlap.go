// Package overlap finds the open plans that cannot all be carried out as they are written: one takes away what another works on, or both
// change the same definition. Two plans that only edit the same file do not overlap.
package overlap

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// maxPaths is how many paths of one overlap are listed.
const maxPaths = 50

// Overlap is another plan that gets in the way of one.
type Overlap struct {
	PlanID plan.ID  `json:"planId"`
	Name   string   `json:"name"`
	Owner  string   `json:"owner,omitempty"`
	Paths  []string `json:"paths"`
	// Reason says what the two plans do at the first of the paths.
	Reason string `json:"reason"`
}

// Found is the overlaps of one plan.
type Found struct {
	// Overlaps is never nil.
	Overlaps []Overlap
	// Truncated says that not all open plans were compared.
	Truncated bool
}

// Find returns the overlaps of a plan that has some changes, among the plans that the caller may open.
func Find(ctx context.Context, h *plan.Handle, planned []change.Planned) (Found, error) {
	ours, overlaps := indexOf(planned), []Overlap{}
	if len(ours.byPath) == 0 {
		return Found{Overlaps: overlaps}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, plan.CheckTimeout)
	defer cancel()
	neighbours, areAll, err := h.Neighbours(ctx, ours.places())
	for _, other := range neighbours {
		found := Overlap{PlanID: other.ID, Name: other.Name, Owner: other.Owner.Login}
		for _, theirs := range other.Changes {
			own, clashes := ours.clashWith(theirs)
			if !clashes {
				continue
			}
			if path := max(own.Path, theirs.Path); len(found.Paths) < maxPaths && !slices.Contains(found.Paths, path) { // the file, not its folder
				found.Paths = append(found.Paths, path)
			}
			if found.Reason == "" {
				found.Reason = fmt.Sprintf("This plan %s, and that one %s.", deedOf(own), deedOf(theirs))
			}
		}
		if found.Paths != nil {
			overlaps = append(overlaps, found)
		}
	}
	return Found{overlaps, !areAll}, err
}

func deedOf(c change.Change) string { return c.Kind.Verb() + " " + c.Label(citation.Code) }

// index is a plan's firm changes.
type index struct {
	byPath map[string][]change.Change
	// inFolder has, for each folder, the first change of something in it.
	inFolder map[string]change.Change
}

func indexOf(planned []change.Planned) index {
	ours := index{map[string][]change.Change{}, map[string]change.Change{}}
	for _, c := range planned {
		if !c.Firm || c.Path == "" || c.IsPattern {
			continue
		}
		ours.byPath[c.Path] = append(ours.byPath[c.Path], c.Change)
		for folder := source.Parent(c.Path); folder != "" && ours.inFolder[folder].Path == ""; folder = source.Parent(folder) {
			ours.inFolder[folder] = c.Change
		}
	}
	return ours
}

// places are all at which another plan's change may clash.
func (ours index) places() (at plan.Places) {
	at.Paths = slices.AppendSeq(slices.Collect(maps.Keys(ours.byPath)), maps.Keys(ours.inFolder))
	for path, changes := range ours.byPath {
		if slices.ContainsFunc(changes, takesAway) {
			at.Folders = append(at.Folders, path+"/")
		}
	}
	return at
}

func takesAway(c change.Change) bool { return c.Kind == change.Delete || c.Kind == change.Move }

// clashWith returns a change of the plan's that cannot go with another.
func (ours index) clashWith(theirs change.Change) (own change.Change, clashes bool) {
	if inside, has := ours.inFolder[theirs.Path]; has && takesAway(theirs) {
		return inside, true
	}
	for path := theirs.Path; path != ""; path = source.Parent(path) {
		for _, own := range ours.byPath[path] {
			if takesAway(own) || path == theirs.Path && clashInFile(own, theirs) {
				return own, true
			}
		}
	}
	return own, false
}

func clashInFile(own, theirs change.Change) bool {
	isOfOneType := strings.HasSuffix("."+own.Symbol, "."+theirs.Symbol) || strings.HasSuffix("."+theirs.Symbol, "."+own.Symbol)
	return takesAway(theirs) || own.Kind == change.Create && theirs.Kind == change.Create || !own.IsOfFile() && isOfOneType
}
