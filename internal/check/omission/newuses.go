package omission

import (
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/uses"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Dependents is the code of one commit that some planned changes would break, whether or not the plan names it.
type Dependents []dependents

type dependents struct {
	Break
	uses.Found
}

// DependentsOf looks for them.
func DependentsOf(changes []change.Planned, tree source.Tree, finder *uses.Finder) (all Dependents) {
	breaks := slices.DeleteFunc(Breaks(changes, tree, finder), func(b Break) bool { return b.isLikely })
	breaks = breaks[:min(len(breaks), MaxBreaks)]
	finder.Seek(wordsOf(breaks)...)
	for _, b := range breaks {
		all = append(all, dependents{b, b.Find()})
	}
	return all
}

// NewUse is a file of a later commit that depends on something in a way that it did not before.
type NewUse struct {
	citation.Omission
	// Home is the file that the plan changes.
	Home string
}

// Since returns what is new since an earlier commit. A definition that has changed meanwhile is left out, since the plan's own work may
// have done that. isComplete is false if something has too many uses to tell.
func (later Dependents) Since(earlier Dependents) (found []NewUse, isComplete bool) {
	isComplete = true
	for _, now := range later {
		at := slices.IndexFunc(earlier, func(then dependents) bool { return then.identity == now.identity })
		if at < 0 {
			continue
		}
		if earlier[at].Unread > 0 || len(found) >= MaxCertain {
			isComplete = false
			continue
		}
		isComplete = isComplete && now.Unread == 0
		for _, inFile := range byFile(gained(earlier[at].Uses, now.Uses)) {
			if isLive(inFile[0].Path) && len(found) < MaxCertain {
				found = append(found, NewUse{now.omission(inFile).Omission, now.Path})
			}
		}
	}
	return found, isComplete
}

// gained returns the uses of the files that have more than they had. Of those it leaves out as many as look as they did.
func gained(before, after []uses.Use) (added []uses.Use) {
	lookOf := func(use uses.Use) string {
		return strings.Join(slices.Concat([]string{use.Path, string(use.Role)}, use.Within, use.Arguments), "\x00")
	}
	had, looks := map[string]int{}, map[string]int{}
	for _, use := range before {
		had[use.Path]++
		looks[lookOf(use)]++
	}
	for _, inFile := range byFile(after) {
		for _, use := range inFile {
			if looks[lookOf(use)]--; looks[lookOf(use)] < 0 && len(inFile) > had[use.Path] {
				added = append(added, use)
			}
		}
	}
	return added
}
