package uses

import (
	"path"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// IsImportedByPath reports whether others name a file to use it. Otherwise they name only its package, or what it defines.
func IsImportedByPath(file string) bool {
	return slices.Contains([]family{python, script, rust, ruby, cFamily, dart}, familyOf(file))
}

// WordsOfImport returns those that any import of a file or a folder has.
func WordsOfImport(file string) (words []string) {
	for word := range code.Words([]byte(path.Base(ModuleOf(file)))) {
		words = append(words, string(word))
	}
	return words
}

// Importers returns the statements that import a file or, for a file of Go, its package.
func (f *Finder) Importers(target string) Found {
	words := WordsOfImport(target)
	if familyOf(target) == golang {
		words = WordsOfImport(path.Dir(target) + ".go")
	}
	if len(words) == 0 {
		return Found{}
	}
	files, unread := f.readHolders(target, 2*MaxFiles, words...)
	found := Found{Unread: unread}
	for _, read := range files {
		for _, offset := range f.importsOf(read, target, words[0]) {
			if read.path != target {
				found.Uses = append(found.Uses, Use{Path: read.path, Line: read.lineOf(offset) + 1, Role: Imports})
			}
		}
	}
	return found
}

// importsOf returns the offsets at which one file imports another, whose module's name has a word.
func (f *Finder) importsOf(read *file, target, word string) (offsets []int) {
	if read.family == rust {
		return f.importsInRust(read, target)
	}
	for _, statement := range read.imports() {
		isOfSubmodule := func(taken importedName) bool {
			return read.family == python && taken.name == word && f.resolve(read.path, submodule(statement.module, word)) == target
		}
		meant := f.resolve(read.path, statement.module)
		if meant == target || read.family == golang && meant == path.Dir(target) || slices.ContainsFunc(statement.names, isOfSubmodule) {
			offsets = append(offsets, statement.start)
		}
	}
	return offsets
}

// importsInRust returns where a file declares another as its module, or names it in a path.
func (f *Finder) importsInRust(read *file, target string) (offsets []int) {
	name, parent := path.Base(ModuleOf(target)), path.Dir(ModuleOf(target))
	isParent := ModuleOf(read.path) == parent || path.Dir(read.path) == parent && (stemOf(read.path) == "lib" || stemOf(read.path) == "main")
	isSole := len(slices.DeleteFunc(slices.Clone(f.index().byName[name]), func(file string) bool { return f.crateOf(file) != f.crateOf(target) })) == 1
	for s := range read.spots(name) {
		qualifier, _ := s.qualifier()
		statement, isImport := s.importAt()
		isDeclared := isParent && lastWord([]byte(strings.TrimSpace(string(s.before())))) == "mod"
		isInPath := strings.HasPrefix(string(s.after()), "::") || isImport
		root := qualifier
		if isImport {
			root = rootOf(statement.module)
		}
		isBelowParent := qualifier == path.Base(parent) || isImport && symbol.Occurs([]byte(statement.module), path.Base(parent))
		if isDeclared || isInPath && (isSole || isBelowParent) && root != "" && f.leadsInto(read.path, root, target) && (root != name || isParent) {
			offsets = append(offsets, s.start)
		}
	}
	return offsets
}
