package omission

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/uses"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// MaxBreaks is how many definitions and files of one plan are followed to their uses.
const MaxBreaks = 100

// The signals of what is certain.
const (
	Removed     Signal = "removed"
	Renamed     Signal = "renamed"
	Resigned    Signal = "signature"
	FileGone    Signal = "file-gone"
	Unfulfilled Signal = "implementer"
)

// Break is a planned change that other code may depend on.
type Break struct {
	At     claim.At
	Signal Signal
	// Path is the file that changes, and Symbol the definition, as the plan writes it.
	Path, Symbol string
	// Fate ends a sentence about it, as in "which the plan removes".
	Fate string
	// Words are those that Find searches for. Find returns the uses that the change breaks.
	Words []string
	Find  func() uses.Found
	// isLikely says that the plan leaves it open whether they break.
	isLikely bool
	// identity is the same in two commits for as long as the thing that changes is.
	identity string
}

// Subject names what changes.
func (b Break) Subject() string { return citation.Code(cmp.Or(b.Symbol, b.Path)) }

// MayBreak reports whether a change takes something away that others may use.
func MayBreak(c change.Planned) bool {
	takesAway := c.Kind != change.Create && c.Kind != change.Edit && c.Kind != change.Define
	return takesAway && c.Exists && !c.IsBridged && (c.Firm || c.Reshaping.Parameters != nil)
}

func wordsOf(breaks []Break) (words []string) {
	for _, b := range breaks[:min(len(breaks), MaxBreaks)] {
		words = append(words, b.Words...)
	}
	return words
}

// Breaks returns the changes that take something away from others, in the order of the plan. There may be more than MaxBreaks.
func Breaks(changes []change.Planned, tree source.Tree, finder *uses.Finder) []Break {
	r := breakReader{tree: tree, finder: finder, made: map[string]bool{}, defined: map[string][]string{}, isRead: map[change.Change]bool{}}
	var homes []string
	for _, c := range changes {
		switch c.Kind {
		case change.Create:
			r.made[uses.ModuleOf(c.Path)], r.made[source.Parent(c.Path)+"/"] = true, true
		case change.Move:
			r.made[uses.ModuleOf(c.To)] = true
		case change.Define:
			r.defined[c.Word()] = append(r.defined[c.Word()], c.Path)
		case change.Remove, change.Rename, change.Signature:
			homes = append(homes, c.Path)
		}
	}
	finder.Load(homes[:min(len(homes), MaxBreaks)]...)
	for _, c := range changes {
		key := change.Change{Kind: c.Kind, Path: c.Path, Symbol: c.Word()}
		if !MayBreak(c) || r.isRead[key] || len(r.breaks) > MaxBreaks {
			continue
		}
		r.isRead[key] = true
		if c.IsOfFile() {
			r.addPath(c)
		} else {
			r.addDefinition(c)
		}
	}
	return r.breaks
}

type breakReader struct {
	tree   source.Tree
	finder *uses.Finder
	// made has the modules that the plan brings in, and with a slash the folders in which it creates files.
	made map[string]bool
	// defined has the files in which the plan defines each name.
	defined map[string][]string
	isRead  map[change.Change]bool
	breaks  []Break
}

func (r *breakReader) addDefinition(c change.Planned) {
	name, _ := symbol.ParseName(c.Symbol)
	d, exists := r.finder.Define(c.Path, name)
	if !exists || slices.Contains(r.defined[d.Name], c.Path) && c.Kind == change.Remove {
		return
	}
	b := Break{At: c.At(), Path: c.Path, Symbol: c.Symbol, Words: d.Words(), isLikely: !c.Firm}
	b.identity = fmt.Sprint(c.Kind, d.Path, d.Owner, d.Name, d.Parameters)
	isBroken := func(uses.Use) bool { return true }
	switch c.Kind {
	case change.Rename:
		b.Signal, b.Fate = Renamed, "which the plan renames to "+citation.Code(c.To)
	case change.Remove:
		b.Signal, b.Fate = Removed, "which the plan removes"
		isInherited := sync.OnceValue(func() bool { return r.finder.IsInherited(d) })
		d, isBroken = d.Apart(), func(uses.Use) bool { return !isInherited() }
		if homes := r.defined[d.Name]; c.IsMoved || len(homes) > 0 {
			if d.Owner != "" || slices.ContainsFunc(homes, func(home string) bool { return isSamePackage(c.Path, home) }) {
				return
			}
			b.Fate, isBroken = "which the plan moves out of "+citation.Code(c.Path), func(use uses.Use) bool { return !use.IsIndirect }
		}
	default:
		after := resigningOf(d, c.Reshaping)
		if d.Parameters == nil || after.breaksNothing() {
			return
		}
		b.Signal, b.Fate, b.isLikely, isBroken = Resigned, "whose signature the plan changes", b.isLikely || after.isOpen(), after.breaks
	}
	b.Find = func() uses.Found { return only(r.finder.Of(d), isBroken) }
	r.breaks = append(r.breaks, b)
}

func only(found uses.Found, isWanted func(uses.Use) bool) uses.Found {
	found.Uses = slices.DeleteFunc(found.Uses, func(use uses.Use) bool { return !isWanted(use) })
	return found
}

// isSamePackage reports whether a definition can go from one file to another without its users noticing.
func isSamePackage(from, to string) bool {
	hasOneSpace := slices.Contains([]string{"swift", "cs", "rb"}, claim.Extension(from))
	return to == "" || hasOneSpace || !uses.IsImportedByPath(from) && source.Parent(from) == source.Parent(to)
}

// addPath adds a file that is deleted or moved, or each file of such a folder.
func (r *breakReader) addPath(c change.Planned) {
	b := Break{At: c.At(), Signal: FileGone, Path: c.Path, Fate: "which the plan deletes"}
	if c.Kind == change.Move {
		b.Fate = "which the plan moves to " + citation.Code(c.To)
	}
	if !c.IsFolder {
		r.addFile(b, c.Path, c.To, false)
		return
	}
	isDone := map[string]bool{}
	for _, entry := range r.tree.Below(c.Path) {
		isGo, folder := claim.Extension(entry.Path) == "go", source.Parent(entry.Path)
		if entry.Type != source.TypeFile || uses.IsTest(entry.Path) || isGo && isDone[folder] || len(r.breaks) > MaxBreaks {
			continue
		}
		isDone[folder] = isDone[folder] || isGo
		to := ""
		if c.Kind == change.Move {
			to = c.To + strings.TrimPrefix(entry.Path, c.Path)
		}
		r.addFile(b, entry.Path, to, true)
	}
}

// addFile adds one that goes to a path or, if that is "", away.
func (r *breakReader) addFile(b Break, file, to string, withItsFolder bool) {
	isGo := claim.Extension(file) == "go"
	b.identity = file
	switch {
	case !claim.IsProgram(file):
	case isGo && withItsFolder:
		b.Words, b.Find = uses.WordsOfImport(path.Dir(file)+".go"), func() uses.Found { return r.finder.Importers(file) }
		r.breaks = append(r.breaks, b)
	case uses.IsImportedByPath(file):
		if !r.made[uses.ModuleOf(file)] { // otherwise another file takes its place, as a/index.ts does that of a.ts
			b.Words, b.Find = uses.WordsOfImport(file), func() uses.Found { return r.finder.Importers(file) }
			r.breaks = append(r.breaks, b)
		}
	case to == "" && isGo && r.made[source.Parent(file)+"/"]: // it is split up within its package
	default:
		r.addExports(b, file, to)
	}
}

// addExports adds what a file defines, in a language whose files are not imported.
func (r *breakReader) addExports(b Break, file, to string) {
	class, _, _ := strings.Cut(source.Base(file), ".")
	var lost []uses.Definition
	for _, d := range r.finder.Exports(file) {
		isKept := slices.ContainsFunc(r.defined[d.Name], func(home string) bool { return isSamePackage(file, home) })
		isRenamed := d.Name == class && source.Base(to) != source.Base(file)
		if !isKept && (to == "" || isRenamed || !isSamePackage(file, to)) {
			lost, b.Words = append(lost, d), append(b.Words, d.Name)
		}
	}
	b.Find = func() (all uses.Found) {
		for _, d := range lost {
			found := r.finder.Of(d)
			all.Uses, all.Unread = append(all.Uses, found.Uses...), max(all.Unread, found.Unread)
		}
		slices.SortStableFunc(all.Uses, func(a, b uses.Use) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
		for i := range all.Uses {
			all.Uses[i].Role = uses.Refers
		}
		return all
	}
	if lost != nil {
		r.breaks = append(r.breaks, b)
	}
}
