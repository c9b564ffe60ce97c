package uses

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// requiredOf returns the methods that an interface leaves to those who implement it.
func (f *file) requiredOf(head *typeHead) (names []string) {
	const most = 200
	for index := head.line + 1; index < len(f.lines()) && len(names) < most; index++ {
		parent, text := f.lines()[index].parent, f.textOf(index)
		if parent < head.line && len(text) > 0 {
			break
		}
		name := lastWord(withoutBracketed(bytes.TrimRight(text[:max(0, bytes.IndexByte(text, '('))], " :"), '<', '>'))
		if parent != head.line || name == "" || text[0] == '@' || bytes.ContainsAny(text[:bytes.IndexByte(text, '(')], "?.") && f.family == script {
			continue
		}
		start := f.lines()[index].start + bytes.Index(f.bare()[f.lines()[index].start:], []byte(name))
		if (spot{f, start, start + len(name)}).isRequired(head) {
			names = append(names, name)
		}
	}
	return names
}

// isRequired reports whether the method at a spot is one that its type leaves to others.
func (s spot) isRequired(owner *typeHead) bool {
	const longestHead = 1500
	index := s.lineOf(s.start)
	switch {
	case !owner.isInterface || !syntax.IsWordByte(s.bare()[s.start]):
		return false
	case s.family == python:
		return slices.Contains(owner.bases, "Protocol") || symbol.Occurs(s.bare()[s.lines()[max(0, index-2)].start:s.start], "abstractmethod")
	case symbol.Occurs(s.textOf(owner.line), "class"):
		return symbol.Occurs(s.before(), "abstract")
	case s.family == golang || s.family == script:
		return true
	}
	rest := withoutBracketed(s.bare()[s.end:min(len(s.bare()), s.end+longestHead)], '(', ')')
	if s.family != rust {
		rest, _, _ = bytes.Cut(rest, []byte("\n"))
	}
	end := bytes.IndexAny(withoutBracketed(rest, '<', '>'), "{;=")
	return end < 0 || withoutBracketed(rest, '<', '>')[end] == ';'
}

// Interface is a type whose methods others must supply.
type Interface struct {
	Definition
	// Methods are those that it requires.
	Methods []string
}

// Words returns those that a search for its implementations looks for.
func (i Interface) Words() []string {
	const most = 6
	if i.at.family == golang {
		return i.Methods[:min(len(i.Methods), most)]
	}
	return []string{i.Name}
}

// InterfaceIn returns the one that a file has by a name.
func (f *Finder) InterfaceIn(path, name string) (found Interface, exists bool) {
	if read := f.file(path); read != nil {
		return read.interfaceNamed(name)
	}
	return found, false
}

var interfaceHeads = map[family]string{
	golang: "type I interface {", rust: "trait I {", script: "interface I {", jvm: "interface I {", csharp: "interface I {",
}

// InterfacesInListing returns those that some proposed code has. Code that has only methods without bodies is taken for the inside of
// each of some types.
func InterfacesInListing(path, listing string, owners []string) (all []Interface) {
	read := newFile(path, []byte(listing))
	hasType := false
	for index := range read.lines() {
		if read.lines()[index].parent >= 0 {
			continue
		}
		head := read.typeAt(index)
		if hasType = hasType || head != nil; head != nil && head.isInterface {
			all = append(all, Interface{Definition{Name: head.name, at: spot{file: read}}, read.requiredOf(head)})
		}
	}
	head, isKnown := interfaceHeads[read.family]
	if hasType || !isKnown || len(owners) == 0 || bytes.ContainsAny(bytes.ReplaceAll(read.bare(), []byte("interface{}"), nil), "{=") {
		return all
	}
	inside := newFile(path, []byte(head+"\n\t"+strings.ReplaceAll(listing, "\n", "\n\t")))
	for _, owner := range owners {
		all = append(all, Interface{Definition{Name: owner, at: spot{file: inside}}, inside.requiredOf(inside.typeAt(0))})
	}
	return all
}

// MayHaveDefaults reports whether the interface is a protocol of Swift whose file extends it, as is done to give its methods a body.
func (i Interface) MayHaveDefaults() bool {
	return bytes.Contains(i.at.bare(), []byte("extension "+i.Name))
}

// HasOnlyMethods reports whether the interface's language lets it have nothing else.
func (i Interface) HasOnlyMethods() bool {
	return i.at.family == golang || i.at.family == rust || i.at.family == jvm || i.at.family == php
}

func (f *file) interfaceNamed(name string) (found Interface, exists bool) {
	for _, d := range f.definitions(name) {
		if head := f.typeAt(d.Line - 1); head != nil && head.isInterface && head.name == name {
			return Interface{d, f.requiredOf(head)}, true
		}
	}
	return found, false
}

// Has reports whether the interface's file has a word in its code.
func (i Interface) Has(word string) bool { return i.at.has(word) }

// Implementers returns the types that implement an interface, and do not have a method of some name already.
func (f *Finder) Implementers(i Interface, lacking string) Found {
	if len(i.Words()) == 0 {
		return Found{}
	}
	if i.at.family == golang {
		return f.implementersInGo(i, lacking)
	}
	files, unread := f.readHolders(i.Path, MaxFiles, i.Name)
	found := Found{Unread: unread}
	users := map[string]bool{}
	for _, use := range f.Of(i.Definition).Uses {
		users[use.Path] = true
	}
	for _, read := range files {
		for _, head := range read.subtypesOf(i.Name) {
			if users[read.path] && !head.isInterface && !read.has(lacking) && slices.ContainsFunc(i.Methods, read.has) {
				found.Uses = append(found.Uses, Use{Path: read.path, Line: head.line + 1, Role: Implements})
			}
		}
	}
	return found
}

// implementersInGo finds them by their methods, since they need not name the interface.
func (f *Finder) implementersInGo(i Interface, lacking string) (found Found) {
	type typeName struct{ folder, name string }
	var candidates []Definition
	has, inFile := map[typeName]map[string]bool{}, map[typeName]map[string]int{}
	for _, method := range i.Words() {
		declared, _ := f.Define(i.Path, symbol.Name{Qualifiers: []string{i.Name}, Last: method})
		files, unread := f.readHolders(i.Path, MaxFiles, method)
		found.Unread = max(found.Unread, unread)
		for _, read := range files {
			for _, d := range read.definitions(method) {
				key := typeName{source.Parent(d.Path), d.Owner}
				if d.owner == nil || d.owner.isInterface || declared.owner == nil || !haveSameTypes(declared, d) {
					continue
				}
				if has[key] == nil {
					has[key], inFile[key] = map[string]bool{}, map[string]int{}
				}
				if inFile[key][d.Path] == 0 {
					candidates = append(candidates, d)
				}
				has[key][method] = true
				inFile[key][d.Path]++
			}
		}
	}
	isTelling := len(i.Methods) > 2 || slices.ContainsFunc(i.Methods, func(name string) bool { return code.IsIdentifier(name) && !isLibraryName(name) })
	for _, d := range candidates {
		key := typeName{source.Parent(d.Path), d.Owner}
		isComplete := len(has[key]) == len(i.Words()) && !strings.HasSuffix(d.Path, ".pb.go")
		// A type's methods may be spread over files, and each system may have a type of its own by that name.
		isChief := inFile[key][d.Path] == slices.Max(slices.Collect(maps.Values(inFile[key]))) || 2*inFile[key][d.Path] > len(i.Words())
		isSeen := i.isVisibleIn(d.at.file) && (isTelling || d.at.has(i.Name))
		if isComplete && isChief && isSeen && !d.at.has(lacking) {
			found.Uses = append(found.Uses, Use{Path: d.Path, Line: d.Line, Role: Implements})
		}
	}
	slices.SortStableFunc(found.Uses, func(a, b Use) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	return found
}
