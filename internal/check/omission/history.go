package omission

import (
	"maps"
	"path"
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
	for _, file := range commit.Changed {
		c.times[file]++
	}
}

// share is that of the commits which changed a file. Two more are counted against it, since a few commits prove little.
func (c *company) share(file string) float64 { return float64(c.times[file]) / float64(c.commits+2) }

// atLeast returns the files with some share, in order.
func (c *company) atLeast(share float64) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.times)), func(file string) bool { return c.share(file) < share })
}

// companies returns that of each of some keys, over the latest commits that have the key.
func companies(history past.Log, keys []string, keysOf func(past.Commit) []string) map[string]*company {
	all := map[string]*company{}
	for _, key := range keys {
		all[key] = &company{}
	}
	for _, commit := range history {
		for _, key := range slices.Compact(keysOf(commit)) {
			if c := all[key]; c != nil && c.commits < commitsCounted {
				c.count(commit)
			}
		}
	}
	return all
}

// together finds the files that nearly always change with a planned one.
func (h *hints) together() {
	var files []string
	for _, c := range h.edited {
		files = append(files, c.Path)
	}
	all := companies(h.history, files, func(commit past.Commit) []string { return slices.Clone(commit.Changed) })
	for _, c := range h.edited {
		own := all[c.Path]
		for _, file := range own.atLeast(0.7) {
			weight := weak
			if own.times[file] == commitsCounted {
				weight = strong
			} else if 10*own.times[file] >= 9*own.commits {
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

// kindOf returns what files that are listed together have in common: their folder and their extension.
func kindOf(file string) string { return path.Join(path.Dir(file), "*"+path.Ext(file)) }

// registries finds the files that change whenever one is added like a planned one.
func (h *hints) registries() {
	var kinds []string
	for _, c := range h.created {
		kinds = append(kinds, kindOf(c.Path))
	}
	all := companies(h.history, kinds, func(commit past.Commit) (kinds []string) {
		for _, file := range commit.Added {
			kinds = append(kinds, kindOf(file))
		}
		slices.Sort(kinds)
		return kinds
	})
	for _, c := range h.created {
		own := all[kindOf(c.Path)]
		if uses.IsTest(c.Path) || claim.IsDocument(c.Path) { // nothing lists those
			continue
		}
		for _, file := range own.atLeast(0.3) {
			weight, isIndex := weak, uses.ModuleOf(file) == path.Dir(c.Path) || file == path.Dir(c.Path)+"/lib.rs"
			if own.share(file) >= 0.7 {
				weight = fair
			} else if !isIndex {
				continue
			}
			h.add(Registry, weight, c.At(), citation.Target{Path: file}, "It changed in %d of the last %d commits that added a file like %s.",
				own.times[file], own.commits, citation.Code(c.Path))
		}
	}
}
