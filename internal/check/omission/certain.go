package omission

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/uses"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// MaxCertain is how many omissions of a plan are certain. With that many the search ends.
const MaxCertain = 100

// Search finds what one plan left out. It is made before anything is searched for, so that one pass over the commit serves all of it.
type Search struct {
	*Plan
	tree   source.Tree
	finder *uses.Finder
	breaks []Break
	// open are the uses that a change may break, and that are no more than likely to.
	open []Omission
	// edited and created are the files that the plan firmly changes.
	edited, created []change.Planned
	grownTypes      []grownType
}

// NewSearch reads the files that a plan changes.
func NewSearch(plan *Plan, tree source.Tree, finder *uses.Finder) *Search {
	changes := slices.Concat(plan.Changes, plan.changesOfConstants(finder), plan.changesByGit(tree))
	return &Search{
		Plan: plan, tree: tree, finder: finder, breaks: slices.Concat(Breaks(changes, tree, finder), plan.newMethods(finder)),
		edited: firmFiles(plan.Changes, change.Edit, change.Delete, change.Move), created: firmFiles(plan.Changes, change.Create),
	}
}

// WordsOfBreaks returns those that Certain searches for.
func (s *Search) WordsOfBreaks() []string { return wordsOf(s.breaks) }

// Cut says that not all the uses of something are listed.
type Cut struct {
	Break
	// Unread counts the files that have the name and were not read, and Unlisted those that it breaks and that are not listed. With
	// neither it was not looked for at all.
	Unread, Unlisted int
}

// Certain returns the files that the plan breaks and does not name, each once for each change that breaks it.
func (s *Search) Certain() (certain []Omission, cuts []Cut) {
	type said struct{ path, subject string }
	isSaid := map[said]bool{}
	for i, b := range s.breaks {
		if i == MaxBreaks || len(certain) == MaxCertain || s.finder.IsBlind {
			return certain, append(cuts, Cut{Break: b})
		}
		found := b.Find()
		cut := Cut{Break: b, Unread: found.Unread}
		for _, inFile := range byFile(found.Uses) {
			path := inFile[0].Path
			if isSaid[said{path, b.Subject()}] || s.Names(path) || !isLive(path) || s.namesAll(inFile, b) {
				continue
			}
			isSaid[said{path, b.Subject()}] = true
			switch left := b.omission(inFile); {
			case b.isLikely:
				s.open = append(s.open, left)
			case len(certain) == MaxCertain:
				cut.Unlisted++
			default:
				left.Certain = true
				certain = append(certain, left)
			}
		}
		if cut.Unread+cut.Unlisted > 0 && !b.isLikely {
			cuts = append(cuts, cut)
		}
	}
	return certain, cuts
}

// namesAll reports whether the plan names each function in which a file uses something, as in "update its caller `run`".
func (s *Search) namesAll(inFile []uses.Use, b Break) bool {
	inCode := slices.DeleteFunc(slices.Clone(inFile), func(use uses.Use) bool { return use.Role == uses.Imports })
	return len(inCode) > 0 && !slices.ContainsFunc(inCode, func(use uses.Use) bool {
		return len(use.Within) == 0 || s.Uses[use.Within[0]] == 0 || slices.Contains(b.Words, use.Within[0])
	})
}

// isLive reports whether a file is code that must keep working, and no record of the past or sample in a document's folder.
func isLive(path string) bool {
	for folder := range strings.SplitSeq(source.Parent(path), "/") {
		if slices.Contains([]string{"archive", "_archive", "archived", "testdata", "specs"}, strings.TrimPrefix(folder, ".")) {
			return false
		}
	}
	return filekind.OfPath(path) != filekind.Derived
}

// byFile parts uses that are in the order of their paths.
func byFile(all []uses.Use) (parts [][]uses.Use) {
	for start, end := 0, 0; start < len(all); start = end {
		for end < len(all) && all[end].Path == all[start].Path {
			end++
		}
		parts = append(parts, all[start:end])
	}
	return parts
}

// rolesByWeight are in the order in which they say most about a file.
var rolesByWeight = []uses.Role{uses.Implements, uses.Overrides, uses.Declares, uses.Calls, uses.Refers, uses.Imports}

// Describe says what the uses in one file do, and returns the first line that does that.
func (b Break) Describe(inFile []uses.Use) (line int, reason string) {
	const linesNamed = 5
	chief := slices.MinFunc(inFile, func(a, b uses.Use) int {
		return slices.Index(rolesByWeight, a.Role) - slices.Index(rolesByWeight, b.Role)
	})
	var lines []string
	for _, use := range inFile {
		if number := strconv.Itoa(use.Line); use.Line != chief.Line && use.Role != uses.Imports && !slices.Contains(lines, number) {
			lines = append(lines, number)
		}
	}
	reason = fmt.Sprintf("It %s %s, %s.", chief.Role, b.Subject(), b.Fate)
	switch {
	case len(lines) == 1:
		reason += " So does line " + lines[0] + "."
	case len(lines) > linesNamed:
		reason += fmt.Sprintf(" So do lines %s and %d more.", strings.Join(lines[:linesNamed], ", "), len(lines)-linesNamed)
	case len(lines) > 1:
		reason += fmt.Sprintf(" So do lines %s and %s.", strings.Join(lines[:len(lines)-1], ", "), lines[len(lines)-1])
	}
	return chief.Line, reason
}

func (b Break) omission(inFile []uses.Use) Omission {
	line, reason := b.Describe(inFile)
	return Omission{Omission: citation.Omission{Path: inFile[0].Path, Line: line, Symbol: b.Symbol, Reason: reason}, At: b.At, Signal: b.Signal}
}
