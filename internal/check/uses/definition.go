package uses

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// Definition is one that a file has.
type Definition struct {
	Path, Name string
	Line       int
	// Owner is the type that it is a member of, or "".
	Owner string
	// Parameters are nil unless it is a function.
	Parameters []string
	// IsOverloaded says that its file defines it more than once for the same owner.
	IsOverloaded bool

	// isApart says that the other types which implement the same base are not meant with it.
	isApart bool
	at      spot
	owner   *typeHead
}

// Signature returns what it takes.
func (d Definition) Signature() code.Signature { return code.SignatureOf(d.Path, d.Parameters) }

// Apart returns the definition without its counterparts in the other types that share its base. They must follow a new name or a new
// signature, but can stay if it goes.
func (d Definition) Apart() Definition {
	d.isApart = true
	return d
}

// Words returns those that a search for its uses looks for.
func (d Definition) Words() []string {
	if slices.Contains(constructors, d.Name) {
		return []string{d.Owner}
	}
	return strings.Fields(d.Name + " " + d.Owner)
}

// Define returns the definition that a name means in a file. One at the top comes before a member, unless the name has an owner.
func (f *Finder) Define(path string, name symbol.Name) (found Definition, exists bool) {
	read := f.file(path)
	if read == nil {
		return found, false
	}
	all := read.definitions(name.Word())
	if n := len(name.Qualifiers); n > 0 && isCapitalised(name.Qualifiers[n-1]) {
		all = slices.DeleteFunc(all, func(d Definition) bool { return d.Owner != name.Qualifiers[n-1] })
	}
	if len(all) == 0 {
		return found, false
	}
	if functions := slices.DeleteFunc(slices.Clone(all), func(d Definition) bool { return d.Parameters == nil && d.owner != nil }); len(functions) > 0 {
		all = functions // a field may have the name of the method that gives it
	}
	found = all[max(0, slices.IndexFunc(all, func(d Definition) bool { return d.owner == nil || d.owner.isInterface }))]
	found.IsOverloaded = slices.ContainsFunc(all, func(d Definition) bool { return d.Owner == found.Owner && d.Line != found.Line })
	return found, true
}

// Exports returns the definitions at the top of a file.
func (f *Finder) Exports(path string) (all []Definition) {
	const most = 40
	read := f.file(path)
	if read == nil {
		return nil
	}
	for guessed := range read.bare().Definitions() {
		isListed := slices.ContainsFunc(all, func(d Definition) bool { return d.Name == guessed.Name })
		if isListed || !read.isAtTop(read.lines()[guessed.Line-1].parent) {
			continue
		}
		if d, exists := f.Define(path, symbol.Name{Last: guessed.Name}); exists && d.Line == guessed.Line && guessed.Name != "init" && guessed.Name != "main" {
			all = append(all, d)
		}
		if len(all) == most {
			break
		}
	}
	return all
}

// definitions returns those of a word, but for the local ones.
func (f *file) definitions(word string) (all []Definition) {
	for s := range f.spots(word) {
		owner, isLocal, isDefinition := s.definition()
		if !isDefinition || isLocal || owner != nil && owner.name == word { // a constructor goes with its class
			continue
		}
		d := Definition{Path: f.path, Name: word, Line: s.lineOf(s.start) + 1, at: s, owner: owner}
		if owner != nil {
			d.Owner = owner.name
		}
		if f.typeAt(d.Line-1) == nil {
			d.Parameters = s.arguments()
		}
		all = append(all, d)
	}
	return all
}

var privateMark = regexp.MustCompile(`\b(?:private|fileprivate|defp)\b`)

// isVisibleIn reports whether another file may use the definition at all.
func (d Definition) isVisibleIn(other *file) bool {
	switch lead := d.at.before(); {
	case other == d.at.file:
		return true
	case d.at.family == golang:
		return isCapitalised(d.Name) && d.Name[0] != '_' && !strings.HasSuffix(d.Path, "_test.go") || d.isBeside(other)
	case d.at.family == rust && !bytes.HasPrefix(lead, []byte("pub")) && (d.owner == nil || !d.owner.isInterface && len(d.owner.bases) == 0):
		return isUnder(other.path, ModuleOf(d.Path)) || stemOf(d.Path) == "lib" || stemOf(d.Path) == "main"
	case d.at.family == cFamily && d.owner == nil:
		return !bytes.HasPrefix(lead, []byte("static ")) || strings.Contains(d.Path, ".h")
	default:
		return !privateMark.Match(lead) || d.at.family == csharp && d.at.has("partial")
	}
}

// isBeside reports whether a file is in the same folder as the definition.
func (d Definition) isBeside(other *file) bool {
	return source.Parent(other.path) == source.Parent(d.Path)
}

// constructors are the names of the methods that are called by the name of their class.
var constructors = []string{"__init__", "constructor", "__construct"}

// Of returns the uses of a definition, in its own file too.
func (f *Finder) Of(d Definition) Found {
	if class, exists := f.Define(d.Path, symbol.Name{Last: d.Owner}); exists && slices.Contains(constructors, d.Name) {
		found := f.Of(class)
		found.Uses = slices.DeleteFunc(found.Uses, func(use Use) bool { return use.Role != Calls })
		return found
	}
	f.Seek(d.Words()...)
	files, unread := f.readHolders(d.Path, MaxFiles, d.Name)
	if !slices.Contains(files, d.at.file) { // it is generated, or past a limit
		files = append(files, d.at.file)
	}
	var namesakes []Definition
	for _, read := range files {
		namesakes = append(namesakes, slices.DeleteFunc(read.definitions(d.Name), func(other Definition) bool {
			return other.Path == d.Path && other.Owner == d.Owner && (other.owner == nil) == (d.owner == nil)
		})...)
	}
	var usesIn func(*file) []Use
	if d.owner == nil {
		usesIn = f.newTopLevel(d, namesakes, unread > 0).usesIn
	} else {
		usesIn = f.newMember(d, namesakes, files, unread > 0).usesIn
	}
	found := Found{Unread: unread}
	for _, read := range files {
		if d.isVisibleIn(read) {
			found.Uses = append(found.Uses, usesIn(read)...)
		}
	}
	return found
}
