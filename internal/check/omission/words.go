package omission

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/check/uses"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// maxWords is how many names of one kind are looked for in the whole commit.
const maxWords = 25

// outdatedName is one that the plan takes away or gives another value, whether or not it is a definition: a setting, a flag, a field.
type outdatedName struct {
	at         claim.At
	word, fate string
}

func (s *Search) outdated() (names []outdatedName) {
	add := func(at claim.At, word, fate string) {
		isListed := slices.ContainsFunc(names, func(other outdatedName) bool { return other.word == word })
		if len(names) < maxWords && !isListed && code.IsIdentifier(word) && !s.IsBackground(at.Text, at.Line) && s.NeedsHistory() {
			names = append(names, outdatedName{at, word, fate})
		}
	}
	for _, order := range s.Orders {
		switch {
		case order.IsDoubted:
		case order.Deed == claim.Removes:
			add(order.At, order.Name.Word(), "removes")
		case order.Deed == claim.Renames:
			add(order.At, order.Name.Word(), "renames")
		}
	}
	for _, value := range s.Values {
		if name, isName := symbol.ParseName(value.Name); isName && value.To != "" {
			add(value.At, name.Word(), "changes")
		}
	}
	return names
}

// isManual reports whether a document is kept true: a README, or one in a folder of docs that is no plan and tells nothing of the past.
func isManual(file string) bool {
	name := strings.ToLower(file)
	has := func(word string) bool { return strings.Contains(name, word) }
	isRecord := slices.ContainsFunc([]string{"plan", "spec", "change", "history", "release", "archive", "adr", "research", "design", "review", "20"}, has)
	return !isRecord && (has("readme") || has("doc/") || has("docs/") || has("documentation/"))
}

// unnamedHolders returns the files that have a word, and that the plan does not name. It returns none unless a planned file has it too.
func (h *hints) unnamedHolders(word string) []string {
	const most = 100
	holders := h.finder.Holders(word)
	if len(holders) > most || !slices.ContainsFunc(h.edited, func(c change.Planned) bool { return slices.Contains(holders, c.Path) }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(holders), func(file string) bool {
		return h.Names(file) || !isLive(file) || claim.IsDocument(file) && !isManual(file)
	})
}

// oldNames finds the few tests and documents that have a name which is to go, and all files that have a renamed field or setting.
func (h *hints) oldNames() {
	const few = 4
	followed := h.WordsOfBreaks()
	for _, name := range h.outdated() {
		holders := h.unnamedHolders(name.word)
		if name.fate == "renames" && !slices.Contains(followed, name.word) {
			h.renamedField(name, holders)
			continue
		}
		for _, file := range holders {
			target := citation.Target{Path: file}
			switch {
			case len(holders) > few:
			case claim.IsDocument(file):
				target.StartLine = h.finder.LineOf(file, name.word)
				h.add(Document, fair, name.at, target, "It speaks of %s, which the plan %s.", citation.Code(name.word), name.fate)
			case uses.IsTest(file):
				target.StartLine = h.finder.LineOf(file, name.word)
				h.add(OldName, fair, name.at, target, "It tests %s, which the plan %s.", citation.Code(name.word), name.fate)
			}
		}
	}
}

// renamedField adds the files that have a name which is no definition. They cannot be told from those with a namesake, so none is certain.
// Only a few hints are said, so each tells how many files there are.
func (h *hints) renamedField(name outdatedName, holders []string) {
	const most = 20
	if len(holders) > most {
		return
	}
	others := ""
	if len(holders) > MaxLikely {
		others = fmt.Sprintf(" It is one of %d such files that the plan does not name.", len(holders))
	}
	for _, file := range holders {
		target := citation.Target{Path: file, StartLine: h.finder.LineOf(file, name.word)}
		h.add(OldName, strong, name.at, target, "It has %s, which the plan renames.%s", citation.Code(name.word), others)
	}
}

// workedOn returns the names that the plan speaks of most.
func (s *Search) workedOn() []string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Uses)), func(word string) bool { return !code.IsIdentifier(word) || len(s.edited) == 0 })
	slices.SortStableFunc(names, func(a, b string) int { return s.Uses[b] - s.Uses[a] })
	return names[:min(len(names), 2*maxWords)]
}

// exercises finds the files that have several of those names, where few others do. That alone is too little to be said.
func (h *hints) exercises() {
	const enough = 3.0
	weights, names := map[string]float64{}, map[string][]string{}
	for _, word := range h.workedOn() {
		holders := h.unnamedHolders(word)
		for _, file := range holders {
			weights[file] += float64(min(3, h.Uses[word])) / float64(len(holders))
			names[file] = append(names[file], word)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(weights)) {
		if claim.IsProgram(file) && (weights[file] >= enough || weights[file] >= enough/2 && uses.IsTest(file)) {
			h.add(Exercises, weak-0.01, h.edited[0].At(), citation.Target{Path: file}, "It is one of the few other files that have %s.",
				citation.CodeList(names[file][:min(3, len(names[file]))]))
		}
	}
}

// grownType is one of the commit's, to which the plan adds a case or a field.
type grownType struct {
	uses.Type
	at    claim.At
	added string
}

func (s *Search) grown() []grownType {
	if s.grownTypes != nil {
		return s.grownTypes
	}
	s.grownTypes = []grownType{}
	var planned []string
	for _, c := range s.edited {
		if claim.IsProgram(c.Path) {
			planned = append(planned, c.Path)
		}
	}
	for _, e := range s.additions() {
		isListed := slices.ContainsFunc(s.grownTypes, func(other grownType) bool { return other.Name == e.owner })
		for _, file := range slices.Concat(e.files, planned) {
			if isListed || len(s.grownTypes) == maxWords {
				break
			}
			if grown, exists := s.finder.TypeIn(file, e.owner); exists {
				if !slices.Contains(grown.Members, e.member) {
					s.grownTypes = append(s.grownTypes, grownType{grown, e.at, e.member})
				}
				break
			}
		}
	}
	return s.grownTypes
}

// sameCases finds the other files that spell out all the cases or fields of a type that gets one more.
func (h *hints) sameCases() {
	for _, grown := range h.grown() {
		for _, use := range h.finder.Listers(grown.Type) {
			h.add(SameCases, fair, grown.at, citation.Target{Path: use.Path, StartLine: use.Line}, "It lists what %s has, and the plan adds %s to that.",
				citation.Code(grown.Name), citation.Code(grown.added))
		}
	}
}
