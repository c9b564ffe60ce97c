package uses

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// crateOf returns the folder of the crate that a file of Rust is in.
func (f *Finder) crateOf(file string) string {
	folder := source.Parent(file)
	for ; folder != ""; folder = source.Parent(folder) {
		if _, exists := f.tree.Find(folder + "/Cargo.toml"); exists {
			break
		}
	}
	return folder
}

// rustModuleName returns the name by which other files of Rust reach one: that of its module or, for a crate's root, of the crate's folder.
func (f *Finder) rustModuleName(file string) string {
	if stem := stemOf(file); stem == "lib" || stem == "main" {
		return strings.ReplaceAll(path.Base(f.crateOf(file)), "-", "_")
	}
	return path.Base(ModuleOf(file))
}

// leadsInto reports whether a path of Rust that starts with a word may lead from one file to the crate of another.
func (f *Finder) leadsInto(from, root, file string) bool {
	crate := f.crateOf(file)
	if root == "crate" || root == "super" || root == "self" || slices.Contains(strings.Split(ModuleOf(file), "/"), root) {
		return f.crateOf(from) == crate || root == path.Base(crate)
	}
	manifest := f.file(path.Join(crate, "Cargo.toml"))
	return manifest != nil && slices.ContainsFunc(manifest.crateNames(), func(name string) bool { return strings.ReplaceAll(name, "-", "_") == root })
}

var crateName = regexp.MustCompile(`(?m)^name\s*=\s*"([\w-]+)"`)

// readCrateNames returns the names that a Cargo.toml gives to its package and to its library.
func (f *file) readCrateNames() (names []string) {
	const most = 5
	for _, match := range crateName.FindAllSubmatch(f.withStrings(), most) {
		names = append(names, string(match[1]))
	}
	return names
}

func (t topLevel) isOurRustPath(f *file, root string) bool { return t.leadsInto(f.path, root, t.Path) }

// isOnlyOursAt reports whether a path that starts with a word may lead to the definition, and to no other of its name.
func (t topLevel) isOnlyOursAt(f *file, root string) bool {
	for definer := range t.definers {
		if t.leadsInto(f.path, root, definer) {
			return false
		}
	}
	return t.isOurRustPath(f, root) && (t.isSole || len(t.definers) > 0)
}

// rootOf returns the first word of a tree of Rust's use.
func rootOf(tree string) string {
	for word := range code.Words([]byte(tree)) {
		return string(word)
	}
	return ""
}

func (t topLevel) reachInRust(f *file) (r reach) {
	module := t.rustModuleName(t.Path)
	isRivalled := func(tree []byte, root string) bool { // some other definer is as likely, of those that a path's root may lead to
		for definer := range t.definers {
			if root != "" && !t.leadsInto(f.path, root, definer) {
				continue
			}
			if symbol.Occurs(tree, t.rustModuleName(definer)) || !symbol.Occurs(tree, module) && t.crateOf(definer) == t.crateOf(t.Path) {
				return true
			}
		}
		return false
	}
	seesCrate := t.crateOf(f.path) == t.crateOf(t.Path) || f.has(t.rustModuleName(t.crateOf(t.Path)+"/lib.rs"))
	if !isRivalled([]byte(module), "") && (code.IsIdentifier(t.Name) || seesCrate) {
		r.qualifiers = []string{module}
	}
	if parent := path.Dir(ModuleOf(f.path)); parent == ModuleOf(t.Path) || parent == path.Dir(t.Path) && stemOf(t.Path) == "lib" {
		r.qualifiers = append(r.qualifiers, "super")
	}
	r.isIndirect = true
	for _, statement := range f.imports() {
		tree := []byte(statement.module)
		isNamed, isFromModule := symbol.Occurs(tree, t.Name), symbol.Occurs(tree, module) || slices.Contains(r.qualifiers, rootOf(statement.module))
		root := rootOf(statement.module)
		isOurs := t.isOurRustPath(f, root) && (isFromModule && !symbol.Occurs(tree, "std") && !isRivalled([]byte(module), root) || !isRivalled(tree, root))
		switch {
		case isNamed && !isOurs:
			return reach{qualifiers: r.qualifiers}
		case isNamed:
			r.names, r.statements, r.isIndirect = []string{t.Name}, append(r.statements, statement), !isFromModule
		case statement.takesAll && isOurs && (isFromModule || t.isSole && (code.IsIdentifier(t.Name) || isCapitalised(t.Name))):
			r.names = []string{t.Name}
		}
	}
	return r
}
