package uses

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// Borrowed is a name of the repository's that some proposed code takes.
type Borrowed struct {
	Name string
	// Module is the file that it is taken from or, in Go, the folder.
	Module string
	// Line counts from 0 within the code.
	Line int
	// Definition is nil if the module does not define it. IsLacking then says that it certainly has no such name.
	Definition *Definition
	IsLacking  bool
	// Calls are the places that call it.
	Calls []Use
}

// maxPackageFiles is the most that a package of Go may have for proposed code to be held against it.
const maxPackageFiles = 60

// Borrowings returns what some code for a file imports from the repository or, without importing it, calls there. It knows Python,
// JavaScript, TypeScript and Go. If isThere, the file is surely the one, so that the code also has what that has.
func (f *Finder) Borrowings(file, listing string, isThere bool) (all []Borrowed) {
	const most = 100
	proposed := newFile(file, []byte(listing))
	statements := proposed.imports()
	if existing := f.file(file); existing != nil && isThere {
		statements = slices.Concat(statements, existing.imports())
	}
	isSeen := map[string]bool{}
	borrow := func(module, name, as, qualifier string, line int) {
		if key := qualifier + "." + as; !isSeen[key] && len(all) < most && (qualifier != "" || !proposed.declares(as)) {
			isSeen[key] = true
			all = append(all, f.borrowed(Borrowed{Name: name, Module: module, Line: line, Calls: proposed.callsOf(as, qualifier)}, file))
		}
	}
	for i, statement := range statements {
		module, isOwn := f.resolve(file, statement.module), i < len(proposed.imports())
		if module == "" || strings.HasPrefix(statement.module, ".") && !isThere {
			continue
		}
		qualifier := cmp.Or(statement.alias, path.Base(module))
		if proposed.family == golang && !proposed.declares(qualifier) && (isOwn || !f.files[file].declares(qualifier)) {
			for s := range proposed.spots(qualifier) {
				_, isMember := s.qualifier()
				if name := exportedMember.FindSubmatch(s.after()); name != nil && !isMember {
					borrow(module, string(name[1]), string(name[1]), qualifier, s.lineOf(s.start))
				}
			}
		}
		for _, taken := range statement.names {
			isModule := proposed.family == python && f.resolve(file, submodule(statement.module, taken.name)) != ""
			switch {
			case taken.name == defaultExport || isModule || strings.Contains(taken.name, "."):
			case isOwn:
				borrow(module, taken.name, taken.as, "", proposed.lineOf(statement.start))
			case proposed.has(taken.as):
				borrow(module, taken.name, taken.as, "", 0)
			}
		}
	}
	home := file
	if proposed.family == golang {
		home = path.Dir(file)
	}
	for _, d := range f.Exports(file) {
		if isThere && proposed.has(d.Name) {
			borrow(home, d.Name, d.Name, "", 0)
		}
	}
	return all
}

var exportedMember = regexp.MustCompile(`^\.([A-Z]\w*)`)

// declares reports whether some code gives a word a meaning of its own, as a definition, a variable or a parameter.
func (f *file) declares(word string) bool {
	for s := range f.spots(word) {
		_, _, isDefinition := s.definition()
		_, isQualified := s.qualifier()
		next := bytes.TrimLeft(s.after(), " ")
		mayBeParameter := f.family == golang && !bytes.ContainsAny(next[:min(1, len(next))], ".(")
		isAssigned := bytes.HasPrefix(next, []byte(":")) || bytes.HasPrefix(next, []byte("= ")) || mayBeParameter
		if !s.isInImport() && !isQualified && (isDefinition || isAssigned) {
			return true
		}
	}
	return false
}

// callsOf returns the calls of a word that have a qualifier, or none. One that has a comment in the place of an argument is a sketch.
func (f *file) callsOf(word, qualifier string) (calls []Use) {
	for s := range f.spots(word) {
		before, isQualified := s.qualifier()
		if before != qualifier || isQualified != (qualifier != "") || !bytes.HasPrefix(s.after(), []byte("(")) {
			continue
		}
		isSketch := bytes.Contains(s.after(), []byte("   )")) || bytes.Contains(s.after(), []byte("(   "))
		if arguments := s.arguments(); arguments != nil && !isSketch {
			calls = append(calls, Use{Line: s.lineOf(s.start), Role: Calls, Arguments: arguments})
		}
	}
	return calls
}

// borrowed looks a name up in its module, for some file.
func (f *Finder) borrowed(b Borrowed, file string) Borrowed {
	paths := []string{b.Module}
	if familyOf(file) == golang {
		paths = nil
		for _, entry := range f.tree.Children(strings.TrimPrefix(b.Module, ".")) {
			if familyOf(entry.Path) == golang && entry.Type == source.TypeFile {
				paths = append(paths, entry.Path)
			}
		}
	}
	if len(paths) == 0 || len(paths) > maxPackageFiles {
		return b
	}
	f.Load(paths...)
	b.IsLacking = true
	for _, path := range paths {
		read := f.files[path]
		if read == nil || !AreAkin(path, file) {
			return Borrowed{Name: b.Name, Module: b.Module}
		}
		b.IsLacking = b.IsLacking && !symbol.Occurs(read.withStrings(), b.Name) && !read.hasUnlistedNames()
		if d, exists := f.Define(path, symbol.Name{Last: b.Name}); exists && d.owner == nil && b.Definition == nil {
			b.Definition = &d
		}
	}
	return b
}

// hasUnlistedNames reports whether a module may offer names that its text does not have.
func (f *file) hasUnlistedNames() bool {
	takesAll := func(i imported) bool { return i.takesAll }
	return f.family != golang && (slices.ContainsFunc(f.imports(), takesAll) || f.has("__getattr__") || f.has("exports") || f.has("globals"))
}

// IsWrapped reports whether a decorator stands over the definition, and may change what it takes.
func (d Definition) IsWrapped() bool {
	if d.Line < 2 {
		return false
	}
	above := d.at.textOf(d.Line - 2)
	return bytes.HasPrefix(above, []byte("@")) || d.at.family == python && bytes.HasSuffix(above, []byte(")"))
}

// Functions returns the names that a file seems to define.
func (f *Finder) Functions(path string) (names []string, isRead bool) {
	read := f.file(path)
	if read == nil {
		return nil, false
	}
	for d := range read.bare().Definitions() {
		names = append(names, d.Name)
	}
	return names, true
}

// Lacks reports whether a file has been read, and does not have a word anywhere.
func (f *Finder) Lacks(path, word string) bool {
	read := f.file(path)
	return read != nil && !symbol.Occurs(read.withStrings(), word)
}

// Definers returns the definitions of a name in the whole commit. It returns none if too many files have the name to be sure.
func (f *Finder) Definers(name symbol.Name) (all []Definition) {
	const most = 60
	paths := slices.DeleteFunc(slices.Clone(f.Holders(name.Word())), func(path string) bool { return !claim.IsProgram(path) })
	if len(paths) > most {
		return nil
	}
	f.Load(paths...)
	for _, path := range paths {
		if d, exists := f.Define(path, name); exists {
			all = append(all, d)
		}
	}
	return all
}
