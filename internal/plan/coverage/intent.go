package coverage

import (
	"slices"
	"sort"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Step is a part of a plan's body that is carried out as one.
type Step struct {
	ID, Title string
	// Start and End are its bytes in the body.
	Start, End int
	// Status is passed on to the report as it is.
	Status            string
	IsDone, IsSkipped bool
}

// Intention is what a plan means to change.
type Intention struct {
	// IsMarked says that the plan marks some intent. If it marks none, all that it cites stands for a change.
	IsMarked bool
	// Changes are the citations of what is to change, and Evidence the paths that are cited only to bear something out.
	Changes  []citation.Citation
	Evidence map[string]bool
	// OfSteps has the paths of each step, and placesOfSteps the citations that they come from.
	OfSteps       [][]string
	placesOfSteps [][]citation.Citation
}

// Intended reads a plan's intention from its report and its steps.
func Intended(report citation.Report, steps []Step) Intention {
	in := Intention{IsMarked: slices.ContainsFunc(report.Citations, isMarked), Evidence: map[string]bool{}}
	planned := map[string]bool{}
	for _, c := range report.Citations {
		switch {
		case c.Path == "" || c.State == citation.Ambiguous || c.State == citation.Missing && !isMarked(c):
		case isMarked(c) || !in.IsMarked:
			in.Changes, planned[c.Path] = append(in.Changes, c), true
		default:
			in.Evidence[c.Path] = true
		}
	}
	in.OfSteps, in.placesOfSteps = make([][]string, len(steps)), make([][]citation.Citation, len(steps))
	for _, place := range report.Places {
		at := sort.Search(len(steps), func(i int) bool { return steps[i].End > place.Offset })
		if c := report.Citations[place.Citation]; place.Text == 0 && at < len(steps) && steps[at].Start <= place.Offset && planned[c.Path] {
			in.placesOfSteps[at] = append(in.placesOfSteps[at], c)
		}
	}
	for i, places := range in.placesOfSteps {
		// A step that marks nothing is about the files that it cites and that the plan changes.
		if slices.ContainsFunc(places, isMarked) {
			places = slices.DeleteFunc(places, func(c citation.Citation) bool { return !isMarked(c) })
		}
		paths, isListed := []string{}, map[string]bool{}
		for _, c := range places {
			if !isListed[c.Path] {
				paths, isListed[c.Path] = append(paths, c.Path), true
			}
		}
		in.OfSteps[i], in.placesOfSteps[i] = paths, places
	}
	return in
}

// Names reports whether the plan means to change just this path.
func (in Intention) Names() func(path string) bool {
	named := map[string]bool{}
	for _, c := range in.Changes {
		named[c.Path] = true
	}
	return func(path string) bool { return named[path] }
}

// Places returns the lines and definitions that are to change.
func (in Intention) Places() []citation.Citation {
	if !in.IsMarked {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(in.Changes), isWhole)
}

// UnmarkedPlaces returns the lines and definitions that are cited by steps which mark nothing, in files that the plan changes.
func (in Intention) UnmarkedPlaces() (places []citation.Citation) {
	if !in.IsMarked {
		return nil
	}
	isListed := map[placeKey]bool{}
	for _, c := range slices.Concat(in.placesOfSteps...) {
		if key := (placeKey{c.Target, c.Symbol}); !isMarked(c) && !isWhole(c) && !isListed[key] {
			places, isListed[key] = append(places, c), true
		}
	}
	return places
}

type placeKey struct {
	citation.Target
	symbol string
}

func isMarked(c citation.Citation) bool { return c.Intent != claim.Evidence && c.Intent != "" }

// isWhole reports whether a citation can only be judged by its path.
func isWhole(c citation.Citation) bool {
	return !c.Holds() || c.Glob || c.Folder || !c.HasLines() && c.Symbol == ""
}

// Deletions returns the files and folders that are to go. Deleting some of a file's lines is an edit.
func (in Intention) Deletions() (paths []string) {
	for _, c := range in.Changes {
		if isDeletion(c) && !c.Glob {
			paths = append(paths, c.Path)
		}
	}
	return paths
}

// DeletedGlobs returns the patterns whose files are to go.
func (in Intention) DeletedGlobs() (patterns []string) {
	for _, c := range in.Changes {
		if isDeletion(c) && c.Glob && len(patterns) < maxGlobs && !slices.Contains(patterns, c.Path) {
			patterns = append(patterns, c.Path)
		}
	}
	return patterns
}

// IsLeftIn reports whether a tree has a file that a pattern matches from the root, other than those that the plan creates or edits.
func (in Intention) IsLeftIn(tree source.Tree, pattern string) bool {
	kept := map[string]bool{}
	for _, c := range in.Changes {
		kept[c.Path] = kept[c.Path] || !isDeletion(c)
	}
	ending := pattern[strings.LastIndexAny(pattern, "*}]?")+1:]
	return slices.ContainsFunc(tree, func(e source.Entry) bool {
		return e.Type != source.TypeDir && strings.HasSuffix(e.Path, ending) && doublestar.MatchUnvalidated(pattern, e.Path) && !kept[e.Path]
	})
}

func isDeletion(c citation.Citation) bool {
	return c.Intent == claim.Delete && !c.HasLines() && c.Symbol == ""
}
