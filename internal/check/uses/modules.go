package uses

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// maxManifests is how many files that name a package are read.
const maxManifests = 300

// moduleIndex leads from what an import says to what the tree has.
type moduleIndex struct {
	// byName has the files by the last name of their module.
	byName map[string][]string
	// packages has, for each name of a manifest, the folder of each package that such a file declares.
	packages map[string]map[string]string
	resolved map[importKey]string
}

type importKey struct {
	folder, module string
	family         family
}

func (f *Finder) index() *moduleIndex {
	if f.modules == nil {
		f.modules = &moduleIndex{byName: map[string][]string{}, packages: map[string]map[string]string{}, resolved: map[importKey]string{}}
		for _, entry := range f.tree {
			if entry.Type == source.TypeFile {
				name := path.Base(ModuleOf(entry.Path))
				f.modules.byName[name] = append(f.modules.byName[name], entry.Path)
			}
		}
	}
	return f.modules
}

var goModule = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)

// packages returns the folder of each package that a go.mod or a package.json declares.
func (f *Finder) packages(manifest string) map[string]string {
	if known, isRead := f.index().packages[manifest]; isRead {
		return known
	}
	files := slices.DeleteFunc(slices.Clone(f.index().byName[stemOf(manifest)]), func(file string) bool {
		return source.Base(file) != manifest || filekind.OfPath(file) == filekind.Derived
	})
	files = files[:min(len(files), maxManifests)]
	f.Load(files...)
	folders := map[string]string{}
	for _, name := range files {
		if read := f.files[name]; read != nil {
			var declared struct{ Name string }
			if match := goModule.FindSubmatch(read.withStrings()); match != nil {
				declared.Name = string(match[1])
			} else {
				_ = json.Unmarshal(read.withStrings(), &declared) // one that cannot be read declares nothing
			}
			folders[declared.Name] = source.Parent(name)
		}
	}
	delete(folders, "")
	f.index().packages[manifest] = folders
	return folders
}

// inPackage returns the folder of the package that an import starts with, and the rest of the import.
func (f *Finder) inPackage(manifest, module string) (folder, rest string, exists bool) {
	for name := module; name != ""; name = source.Parent(name) {
		if folder, exists = f.packages(manifest)[name]; exists {
			return folder, strings.TrimPrefix(module[len(name):], "/"), true
		}
	}
	return "", "", false
}

// resolve returns the file that an import means or, for a package, its folder, which is "." at the top. It is "" for other people's code.
func (f *Finder) resolve(from, module string) string {
	key := importKey{source.Parent(from), module, familyOf(from)}
	meant, isKnown := f.index().resolved[key]
	if !isKnown {
		meant = f.resolveAnew(from, module)
		f.index().resolved[key] = meant
	}
	return meant
}

func (f *Finder) resolveAnew(from, module string) string {
	folder := path.Dir(from)
	switch familyOf(from) {
	case golang:
		if root, rest, exists := f.inPackage("go.mod", module); exists {
			return path.Join(".", root, rest)
		}
	case python:
		name := strings.TrimLeft(module, ".")
		if dots := len(module) - len(name); dots > 0 {
			return f.moduleAt(from, path.Join(folder, strings.Repeat("../", dots-1), strings.ReplaceAll(name, ".", "/")))
		}
		return f.moduleEndingIn(from, strings.ReplaceAll(name, ".", "/"), func(root string) bool {
			_, isPackage := f.tree.Find(path.Join(root, "__init__.py"))
			return !isPackage && (strings.Contains(name, ".") || isUnder(from, root) || source.Base(root) == "src" || f.isProject(root))
		})
	case script:
		return f.resolveScript(from, module)
	case ruby, cFamily, dart:
		if _, inLibrary, isOurs := strings.Cut(module, "/"); isOurs && strings.HasPrefix(module, "package:") {
			module = "lib/" + inLibrary
		}
		hasExtension := familyOf(module) == familyOf(from)
		if _, exists := f.tree.Find(path.Join(folder, module)); exists && hasExtension {
			return path.Join(folder, module)
		} else if hasExtension {
			return f.nearest(from, f.index().byName[stemOf(module)], func(file string) bool { return strings.HasSuffix("/"+file, "/"+module) })
		}
		return cmp.Or(f.moduleAt(from, path.Join(folder, module)), f.moduleEndingIn(from, module, func(root string) bool { return source.Base(root) == "lib" }))
	}
	return ""
}

func (f *Finder) isProject(folder string) bool {
	_, exists := f.tree.Find(path.Join(folder, "pyproject.toml"))
	return exists
}

func (f *Finder) resolveScript(from, module string) string {
	module, _, _ = strings.Cut(module, "?")
	if strings.HasPrefix(module, ".") {
		written := path.Join(path.Dir(from), module)
		if entry, _ := f.tree.Find(written); entry.Type == source.TypeFile {
			return written
		}
		return f.moduleAt(from, scriptModule(written))
	}
	if folder, rest, exists := f.inPackage("package.json", module); exists {
		isInside := func(root string) bool { return isUnder(root+"/", folder) }
		return cmp.Or(f.moduleEndingIn(from, scriptModule(rest), isInside), folder, ".")
	}
	// What an alias such as @/ or ~/ stands for is set in many ways, and is nearly always a folder above the file or beside that.
	isNear := func(root string) bool { return isUnder(from, root) || isUnder(from, source.Parent(root)) }
	first, rest, hasFolder := strings.Cut(module, "/")
	if !hasFolder {
		return ""
	}
	meant := f.moduleEndingIn(from, scriptModule(strings.TrimLeft(module, "@~#$/")), isNear)
	if meant == "" && strings.ContainsAny(first, "@~#$") && !strings.ContainsAny(first, "-") {
		return f.moduleEndingIn(from, scriptModule(rest), isNear)
	}
	return meant
}

// scriptModule returns what is imported without its extension, since a.js may stand for a.ts.
func scriptModule(written string) string {
	if familyOf(written) == script || path.Base(written) == "index" {
		return ModuleOf(strings.TrimSuffix(written, path.Ext(written)) + ".js")
	}
	return written
}

// moduleAt returns the file of the module at a path.
func (f *Finder) moduleAt(from, module string) string {
	return f.nearest(from, f.index().byName[path.Base(module)], func(file string) bool { return ModuleOf(file) == module })
}

// moduleEndingIn returns the nearest file of a module whose path is a root, and then some names.
func (f *Finder) moduleEndingIn(from, names string, isRoot func(folder string) bool) string {
	return f.nearest(from, f.index().byName[path.Base(names)], func(file string) bool {
		root, endsSo := strings.CutSuffix("/"+ModuleOf(file), "/"+names)
		return endsSo && isRoot(strings.TrimPrefix(root, "/"))
	})
}

// nearest returns the one of some files that fits, and shares the most folders with another.
func (f *Finder) nearest(from string, files []string, fits func(file string) bool) (nearest string) {
	for _, file := range files {
		if AreAkin(file, from) && (nearest == "" || sharedFolders(file, from) > sharedFolders(nearest, from)) && fits(file) {
			nearest = file
		}
	}
	return nearest
}

// isBeneath reports whether a file is part of the package that an import has been resolved to.
func (f *Finder) isBeneath(file, module string) bool {
	if entry, _ := f.tree.Find(module); entry.Type == source.TypeFile {
		module = ModuleOf(module)
	}
	return module == "." || module != "" && isUnder(file, module)
}
