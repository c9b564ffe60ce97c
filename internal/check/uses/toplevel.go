package uses

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// topLevel finds the uses of a definition at the top of its file, which others reach through imports or their package.
type topLevel struct {
	*Finder
	Definition
	// definers are the other files that define the name at their top. isSole says that there is none in the whole commit.
	definers map[string]bool
	isSole   bool
}

func (f *Finder) newTopLevel(d Definition, namesakes []Definition, isCut bool) topLevel {
	t := topLevel{Finder: f, Definition: d, definers: map[string]bool{}}
	for _, other := range namesakes {
		isPrototype := d.at.family == cFamily && other.Parameters != nil
		if other.owner == nil && !isPrototype {
			t.definers[other.Path] = true
		}
	}
	t.isSole = len(t.definers) == 0 && !isCut
	return t
}

// reach is how a file can name the definition.
type reach struct {
	// names stand for it with nothing before them, and qualifiers stand before its own name.
	names, qualifiers []string
	// statements are the imports that name it.
	statements []imported
	isIndirect bool
}

func (t topLevel) usesIn(f *file) (uses []Use) {
	r := t.reachOf(f)
	add := func(use Use) {
		use.IsIndirect = r.isIndirect
		uses = append(uses, use)
	}
	for _, statement := range r.statements {
		add(Use{Path: f.path, Line: f.lineOf(statement.start) + 1, Role: Imports})
	}
	for _, word := range slices.Compact(append([]string{t.Name}, r.names...)) {
		for s := range f.spots(word) {
			qualifier, isQualified := s.qualifier()
			isOurs := !isQualified && slices.Contains(r.names, word) && !s.isLabel() ||
				isQualified && word == t.Name && t.isQualifiedBy(s, qualifier, r)
			if !isOurs || s.isInImport() {
				continue
			}
			if _, isLocal, isDefinition := s.definition(); !isDefinition || f.family == cFamily && f.path != t.Path {
				add(s.use())
			} else if isLocal && f.path != t.Path && len(r.statements) == 0 { // from here on it may be the local one
				break
			}
		}
	}
	for use, object := range f.patches(t.Name) {
		if slices.Contains(r.qualifiers, object) {
			add(use)
		}
	}
	if f.family == python { // tests replace a function by its dotted name
		for start := range symbol.Occurrences(f.withStrings(), t.Name) {
			if module := dottedNameBefore(f.withStrings(), start); module != "" && f.bare()[start] == ' ' && t.resolve(f.path, module) == t.Path {
				add(Use{Path: f.path, Line: f.lineOf(start) + 1, Role: Refers})
			}
		}
	}
	slices.SortStableFunc(uses, func(a, b Use) int { return a.Line - b.Line })
	return uses
}

// isLabel reports whether the word is the name of a field or an argument, as in "name: 1" and "name=1".
func (s spot) isLabel() bool {
	after, before := s.after(), bytes.TrimRight(s.before(), " ")
	isFirst := len(before) == 0 || bytes.ContainsAny(before[len(before)-1:], "({,")
	return isFirst && (bytes.HasPrefix(after, []byte(": ")) || bytes.HasPrefix(after, []byte("=")) && !bytes.HasPrefix(after, []byte("==")))
}

// dottedNameBefore returns a.b for an offset just after "a.b. in a string.
func dottedNameBefore(text []byte, offset int) string {
	lead := text[max(0, offset-longestLine):offset]
	name, hasDot := strings.CutSuffix(string(lead[bytes.LastIndexAny(lead, `"'`)+1:]), ".")
	if !hasDot || strings.ContainsAny(name, " \n") || strings.HasPrefix(name, ".") {
		return ""
	}
	return name
}

var loadedBefore = regexp.MustCompile(`["']([^"'\n]+)["']\)\.$`)

func (t topLevel) isQualifiedBy(s spot, qualifier string, r reach) bool {
	isPath := bytes.HasSuffix(s.before(), []byte("::"))
	switch {
	case slices.Contains(r.qualifiers, qualifier):
		return s.family != rust || isPath
	case s.family == script && qualifier == "import": // as in import("./types").Name
		loaded := loadedBefore.FindSubmatch(s.withStrings()[max(0, s.start-longestLine):s.start])
		return loaded != nil && t.resolve(s.path, string(loaded[1])) == t.Path
	case s.family == rust:
		return isPath && !isCapitalised(qualifier) && (t.isSole && code.IsIdentifier(t.Name) || t.isOnlyOursAt(s.file, qualifier))
	case s.family == python: // as in package.module.name
		return t.isSole && code.IsIdentifier(t.Name) && qualifier == path.Base(ModuleOf(t.Path))
	case s.family == jvm && qualifier != stemOf(t.Path)+"Kt" && t.Parameters != nil: // an extension function
		return len(r.names) > 0 && bytes.HasSuffix(t.at.before(), []byte("."))
	}
	return s.family.hasBareMembers() && t.isSole && isCapitalised(t.Name) && isPath
}

func (t topLevel) reachOf(f *file) (r reach) {
	switch {
	case f.path == t.Path:
		r.names = []string{t.Name}
	case f.family == python || f.family == script:
		return t.reachByModules(f)
	case t.definers[f.path]:
	case f.family == golang:
		return t.reachInGo(f)
	case f.family == rust:
		return t.reachInRust(f)
	case f.family.hasPackages():
		return t.reachByPackages(f)
	case t.isSole && (code.IsIdentifier(t.Name) || isCapitalised(t.Name)):
		r.names = []string{t.Name}
	}
	return r
}

// passesOn reports whether a module that is not the definition's own has it all the same, as the index of a package does.
func (t topLevel) passesOn(module string) bool {
	if module == "" || t.definers[module] {
		return false
	}
	for definer := range t.definers {
		if t.isBeneath(definer, module) {
			return t.isImportedBy(t.files[module])
		}
	}
	return t.isBeneath(t.Path, module) || t.isSole
}

// isImportedBy reports whether a file, which may be nil, takes the definition from its own module under its own name.
func (t topLevel) isImportedBy(f *file) bool {
	return f != nil && slices.ContainsFunc(f.imports(), func(statement imported) bool {
		return slices.Contains(statement.names, importedName{t.Name, t.Name}) && t.resolve(f.path, statement.module) == t.Path
	})
}

func (t topLevel) reachByModules(f *file) (r reach) {
	isDefault := bytes.Contains(t.at.before(), []byte("export default")) || bytes.Contains(t.at.bare(), []byte("export default "+t.Name))
	r.isIndirect = true
	for _, statement := range f.imports() {
		module := t.resolve(f.path, statement.module)
		isOwn, before := module == t.Path, len(r.names)+len(r.qualifiers)
		for _, taken := range statement.names {
			switch {
			case taken.name == t.Name && (isOwn || t.passesOn(module)), taken.name == defaultExport && isOwn && isDefault:
				r.names, r.statements = append(r.names, taken.as), append(r.statements, statement)
			case f.family == python && t.resolve(f.path, submodule(statement.module, taken.name)) == t.Path:
				r.qualifiers, isOwn = append(r.qualifiers, taken.as), true
			}
		}
		if isOwn || t.isBeneath(t.Path, module) && t.passesOn(module) {
			if statement.alias != "" {
				r.qualifiers = append(r.qualifiers, statement.alias)
			} else if statement.takesAll && f.family == python && !t.definers[f.path] {
				r.names = append(r.names, t.Name)
			}
		}
		if isOwn && len(r.names)+len(r.qualifiers) > before {
			r.isIndirect = false
		}
	}
	return r
}

// submodule returns what "from module import name" imports if the name is that of a module.
func submodule(module, name string) string {
	if strings.HasSuffix(module, ".") {
		return module + name
	}
	return module + "." + name
}

func (t topLevel) reachInGo(f *file) (r reach) {
	if t.isBeside(f) && f.packageName() == t.at.packageName() {
		for definer := range t.definers { // it is built for another system, and may take this one's place
			if t.isApart && source.Parent(definer) == source.Parent(t.Path) && !strings.HasSuffix(definer, "_test.go") {
				return r
			}
		}
		r.names = []string{t.Name}
	}
	for _, statement := range f.imports() {
		if t.resolve(f.path, statement.module) != path.Dir(t.Path) {
			continue
		}
		if r.qualifiers = append(r.qualifiers, cmp.Or(statement.alias, t.at.packageName())); statement.takesAll {
			r.names = []string{t.Name}
		}
	}
	return r
}

func (t topLevel) reachByPackages(f *file) (r reach) {
	ours, theirs := t.at.packageName(), f.packageName()
	r.qualifiers = []string{ours[strings.LastIndexByte(ours, '.')+1:], stemOf(t.Path) + "Kt"}
	sees := ours == theirs || f.family == csharp && (strings.HasPrefix(theirs, ours+".") || t.isSole && code.IsIdentifier(t.Name))
	for _, statement := range f.imports() {
		switch isNamed := len(statement.names) > 0 && statement.names[0].name == t.Name; {
		case isNamed && statement.module != ours:
			return reach{}
		case isNamed:
			r.names, r.statements = append(r.names, statement.names[0].as), append(r.statements, statement)
		case strings.HasPrefix(statement.module+".", ours+"."+t.Name+"."): // it takes something out of the type
			r.statements = append(r.statements, statement)
		}
		sees = sees || statement.takesAll && statement.module == ours
	}
	for definer := range t.definers {
		sees = sees && t.files[definer].packageName() != theirs
	}
	if sees && len(r.names) == 0 {
		r.names = []string{t.Name}
	}
	return r
}
