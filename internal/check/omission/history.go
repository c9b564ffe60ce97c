package omission

import (
	"maps"
	"slices"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/uses"
	"github.com/groundplan/groundplan/internal/repo/past"
)

// commitsCounted is how many of a file's last commits say what goes with it.
const commitsCounted = 10

// company counts how often each file changed in the latest of some commits.
type company struct {
	times   map[string]int
	commits int
}

func (c *company) count(commit past.Commit) {
	if c.times == nil {
		c.times = map[string]int{}
	}
	c.commits++
	for _, file := range commit {
		c.times[file]++
	}
}

// share is that of the commits which changed a file. Two more are counted against it, since a few commits prove little.
func (c *company) share(file string) float64 { return float64(c.times[file]) / float64(c.commits+2) }

// atLeast returns the files with some share, in order.
func (c *company) atLeast(share float64) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.times)), func(file string) bool { return c.share(file) < share })
}

// companies returns that of each planned file, over the latest commits that changed it.
func (h *hints) companies() map[string]*company {
	all := map[string]*company{}
	for _, c := range h.edited {
		all[c.Path] = &company{}
	}
	for _, commit := range h.history {
		for _, file := range commit {
			if c := all[file]; c != nil && c.commits < commitsCounted {
				c.count(commit)
			}
		}
	}
	return all
}

// together finds the files that nearly always change with a planned one.
func (h *hints) together() {
	all := h.companies()
	for _, c := range h.edited {
		own := all[c.Path]
		for _, file := range own.atLeast(0.7) {
			weight := weak
			switch {
			case uses.IsTest(c.Path) || claim.IsDocument(c.Path): // these follow other files, and seldom lead them
			case own.times[file] == commitsCounted:
				weight = strong
			case own.times[file] == commitsCounted-1:
				weight = fair
			}
			h.add(Together, weight, c.At(), citation.Target{Path: file}, "It changed with %s in %d of that file's last %d commits.",
				citation.Code(c.Path), own.times[file], own.commits)
		}
	}
}

// habits finds the files that most commits change, as some repositories do their changelog.
func (h *hints) habits() {
	const latest, often = 20, 12
	var all company
	for _, commit := range h.history[:min(len(h.history), latest)] {
		all.count(commit)
	}
	for _, file := range all.atLeast(0.45) {
		weight := weak
		if all.times[file] >= often && !claim.IsProgram(file) {
			weight = fair
		}
		h.add(Habit, weight, slices.Concat(h.edited, h.created)[0].At(), citation.Target{Path: file},
			"It changed in %d of the repository's last %d commits.", all.times[file], all.commits)
	}
}
