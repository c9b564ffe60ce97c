package uses

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// Type is an enumeration or a record, with the cases or the fields that it has.
type Type struct {
	Definition
	// Members leaves out methods, and the fields that need not be given. Those of a type in the commit must not be shown.
	Members []string
}

// dataMember is a line that opens with the name of a case or a field.
var dataMember = regexp.MustCompile(`^(?:pub(?:\(\w+\))? |readonly |case )?(\w+)(?:$|[,;]|: | = | \{|\(.*\),?$| +[\w*\[])`)

func (f *file) membersOf(head *typeHead) (names []string) {
	const most = 200
	for index := head.line + 1; index < len(f.lines()) && len(names) < most; index++ {
		parent, text := f.lines()[index].parent, f.textOf(index)
		if parent < head.line && len(text) > 0 {
			break
		}
		match := dataMember.FindSubmatch(text)
		if parent != head.line || match == nil {
			continue
		}
		isCode := syntax.GuessDefined(text) != nil && !isCapitalised(string(match[1])) || bytes.Contains(text, []byte("=>")) && f.family != script
		if name := string(match[1]); !isCode && !slices.Contains(notMembers, name) {
			names = append(names, name)
		}
	}
	return names
}

// notMembers may open a line in a type without naming a member.
var notMembers = strings.Fields(`pass private public protected internal static final const val var let async override type`)

// TypeIn returns the one that a file has by a name.
func (f *Finder) TypeIn(path, name string) (found Type, exists bool) {
	read := f.file(path)
	if read == nil {
		return found, false
	}
	for _, d := range read.definitions(name) {
		if head := read.typeAt(d.Line - 1); head != nil && head.name == name {
			return Type{d, read.membersOf(head)}, true
		}
	}
	return found, false
}

// TypesInListing returns those at the top of some proposed code.
func TypesInListing(path, listing string) (all []Type) {
	read := newFile(path, []byte(listing))
	for index, l := range read.lines() {
		if l.parent < 0 {
			if head := read.typeAt(index); head != nil && head.name != "" && !bytes.HasPrefix(read.textOf(index), []byte("impl")) {
				all = append(all, Type{Definition: Definition{Name: head.name}, Members: read.membersOf(head)})
			}
		}
	}
	return all
}

// Listers returns the other files that use a type and have all of its members. A struct of Go has none, since any field may be left out.
func (f *Finder) Listers(t Type) (listers []Use) {
	const fewest = 3
	if len(t.Members) < fewest || t.at.family == golang || len(f.Holders(t.Name)) > MaxFiles {
		return nil
	}
	for _, use := range f.Of(t.Definition).Uses {
		isListed := len(listers) > 0 && listers[len(listers)-1].Path == use.Path
		lacks := func(member string) bool { return !f.files[use.Path].has(member) }
		if use.Path != t.Path && use.Role != Imports && !isListed && !slices.ContainsFunc(t.Members, lacks) {
			listers = append(listers, use)
		}
	}
	return listers
}

// LineOf returns the first line of a file that has a word, or 0.
func (f *Finder) LineOf(path, word string) int {
	if read := f.file(path); read != nil {
		for start := range symbol.Occurrences(read.withStrings(), word) {
			return 1 + bytes.Count(read.withStrings()[:start], []byte("\n"))
		}
	}
	return 0
}
