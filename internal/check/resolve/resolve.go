// Package resolve says which path of a tree each mention of a plan means. It reads the plan as a whole: a short name may be given in
// full elsewhere, a file may be created by another step, and paths may start at a sub-project or on the author's machine.
package resolve

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// maxRivals is how many files a short name is tried on, and maxNamesakes how many of one name are looked at.
	maxRivals, maxNamesakes = 12, 500
	// maxGlobs is how many of a plan's globs are matched. Each costs a pass over the tree.
	maxGlobs = 50
)

// Standing is whether a path is there.
type Standing uint8

// The standings.
const (
	Absent  Standing = iota
	Present          // for a glob, something matches
	Planned          // the plan creates it
	Untried          // it is past a limit
)

// Place is what a mention means.
type Place struct {
	// Path is "" if the mention leads out of the repository.
	Path     string
	Standing Standing
	// Rivals are the files that a short name or a guess may mean, starting with Path. IsOpen says that nothing in the plan prefers one.
	Rivals []string
	IsOpen bool
	// IsShort says that the path was found by its end alone.
	IsShort, IsGlob bool
}

// Resolver holds one plan against one tree.
type Resolver struct {
	Tree    source.Tree
	plan    *claim.Plan
	ignored ignoreRules

	byName     map[string][]string // the tree's paths, for the names that the plan uses
	extensions map[string]bool
	// given holds, by name, the mentions that write a path in full which exists or is created. folders are those of these paths.
	given   map[string][]int
	folders map[string]bool
	// created are the paths that the plan makes, with their new folders, and createdNames the names of those.
	created, createdNames map[string]bool
	own                   map[string]bool
	// MakesFolder says that the plan names a folder that it makes.
	MakesFolder bool

	places       []Place
	suggested    map[string][]string
	endings      map[string][]string
	misspellings map[string]string
	globs        map[string]bool
}

// New reads a plan. repository is its name without the owner, and gitignore the text of the tree's own.
func New(tree source.Tree, plan *claim.Plan, repository, gitignore string) *Resolver {
	r := &Resolver{
		Tree: tree, plan: plan, ignored: readIgnoreRules(gitignore), places: make([]Place, len(plan.Mentions)),
		byName: map[string][]string{}, extensions: map[string]bool{},
		given: map[string][]int{}, folders: map[string]bool{},
		created: map[string]bool{}, createdNames: map[string]bool{}, own: map[string]bool{},
		suggested: map[string][]string{}, endings: map[string][]string{}, misspellings: map[string]string{}, globs: map[string]bool{},
	}
	for _, m := range plan.Mentions {
		if name := source.Base(m.Path); m.Naming != claim.Word || strings.Contains(name, ".") {
			r.byName[name], r.byName[source.Base(source.Parent(m.Path))], r.byName[asTypeScript(name)] = nil, nil, nil
		}
	}
	for _, branch := range plan.Branches {
		r.byName[source.Base(branch.Path)] = nil
	}
	for _, entry := range tree {
		name := source.Base(entry.Path)
		if paths, isWanted := r.byName[name]; isWanted && len(paths) < maxNamesakes {
			r.byName[name] = append(paths, entry.Path)
		}
		r.extensions[claim.Extension(name)] = true
	}
	for _, file := range plan.Own {
		for ; file != ""; file = source.Parent(file) {
			r.own[file] = true
		}
	}
	r.findRoots(repository)
	for i, m := range plan.Mentions {
		r.noteGiven(i, m)
	}
	for i, m := range plan.Mentions { // a short name is new only if no path that is given in full accounts for it
		if file := r.places[i].Path; r.makes(m, file) && len(r.givenEndingIn(file, i)) == 0 {
			r.noteCreated(file)
		}
	}
	return r
}

// Places returns the place of each of the plan's mentions.
func (r *Resolver) Places() []Place {
	places, latest := make([]Place, len(r.places)), map[string]Place{} // the latest of each path as it is written
	for i, m := range r.plan.Mentions {
		if r.places[i].Path != "" {
			places[i] = r.resolve(i, m, r.places[i].Path)
		}
		for _, other := range m.OrPaths {
			if known := latest[other]; known.Standing == Present && !known.IsOpen && places[i].Standing == Present {
				places[i].Rivals = append(slices.Clip(places[i].Rivals), known.Path)
			}
		}
		latest[m.Path] = places[i]
	}
	return places
}

// Drawn returns the one file that a path in a drawing of folders means. Its first folder may be the repository itself.
func (r *Resolver) Drawn(file string) (meant string, exists bool) {
	if _, below, _ := strings.Cut(file, "/"); !r.Has(file) && !r.Has(Top(file)) && r.Has(Top(below)) && len(r.endingIn(file)) == 0 {
		file = below
	}
	if only := r.endingIn(file); !r.Has(file) && len(only) == 1 && strings.Contains(file, "/") {
		return only[0], true
	}
	return file, r.Has(file)
}

// Has reports whether the tree has a path.
func (r *Resolver) Has(file string) bool {
	_, exists := r.Tree.Resolve(file)
	return exists
}

// IsFolder reports whether the tree has a folder at a path.
func (r *Resolver) IsFolder(file string) bool {
	entry, _ := r.Tree.Find(file)
	return entry.Type == source.TypeDir
}

// Top returns the first name of a path.
func Top(file string) string {
	top, _, _ := strings.Cut(file, "/")
	return top
}

// makes reports whether a mention asks for a path that is not there to be created.
func (r *Resolver) makes(m claim.Mention, file string) bool {
	if m.Intent != claim.New || m.Basis == claim.Suspected || file == "" || r.Has(file) || !LooksLikePath(m) && !r.IsFolder(source.Parent(file)) {
		return false
	}
	return m.Basis == claim.Stated || !m.HasLines() && len(r.endingIn(file)) == 0 && !IsPlaceholder(file) && !r.IsIgnored(file) && !r.IsSlip(m, file)
}

func (r *Resolver) noteGiven(index int, m claim.Mention) {
	file := r.places[index].Path
	if m.Naming != claim.Named || !strings.Contains(file, "/") && !m.EndSlash {
		return
	}
	isMade := r.makes(m, file) && (r.IsFolder(Top(file)) || m.Basis == claim.Stated)
	if isMade {
		r.noteCreated(file)
		r.MakesFolder = r.MakesFolder || m.EndSlash
	}
	if name := source.Base(file); (isMade || r.Has(file)) && len(r.given[name]) < maxRivals*maxRivals {
		r.given[name] = append(r.given[name], index)
		for ; file != ""; file = source.Parent(file) {
			r.folders[file] = true
		}
	}
}

func (r *Resolver) noteCreated(file string) {
	r.createdNames[source.Base(file)] = true
	for ; file != "" && !r.Has(file); file = source.Parent(file) {
		r.created[file] = true
	}
}

// givenEndingIn returns the other paths that the plan gives in full and that end in a short one: first those before an index, the
// nearest first, and then those that are still to come.
func (r *Resolver) givenEndingIn(short string, index int) (paths []string) {
	given := slices.Clone(r.given[source.Base(short)])
	earlier, _ := slices.BinarySearch(given, index)
	slices.Reverse(given[:earlier])
	for _, i := range given {
		if file := r.places[i].Path; strings.HasSuffix(file, "/"+short) && !slices.Contains(paths, file) {
			paths = append(paths, file)
		}
	}
	return paths
}

// endingIn returns the tree's paths that end in a short one. It leaves out vendored and generated ones, unless there are no others.
func (r *Resolver) endingIn(short string) []string {
	all, isKnown := r.endings[short]
	if !isKnown {
		end := "/" + short
		all = where(r.byName[source.Base(short)], func(file string) bool { return strings.HasSuffix(file, end) })
		if own := where(all, func(file string) bool { return filekind.OfPath(file) != filekind.Derived }); len(own) > 0 {
			all = own
		}
		r.endings[short] = slices.Clone(all)
	}
	return slices.Clone(all)
}

func where(paths []string, isKept func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return !isKept(file) })
}

func (r *Resolver) resolve(index int, m claim.Mention, file string) Place {
	entry, exists := r.Tree.Resolve(file)
	if !exists && m.Naming != claim.Word && claim.Extension(file) == "" && !m.EndSlash { // a document may be named without its ending
		entry, exists = r.Tree.Resolve(file + ".md")
	}
	switch {
	case m.Naming == claim.Word: // a word such as "test" may match by chance; "Makefile" and "grammar.pest" do not
		if exists && entry.Type != source.TypeDir && (file != strings.ToLower(file) || strings.Contains(file, ".")) {
			return present(entry.Path)
		} else if meant := r.endingIn(file); len(meant) == 1 && strings.Contains(file[1:], ".") && !r.IsFolder(meant[0]) {
			return Place{Path: meant[0], Standing: Present, Rivals: meant}
		}
		return Place{Path: file}
	case strings.Contains(file, "*") && !exists:
		return r.glob(m, file)
	}
	var given, others []string
	if m.Form != claim.Permalink && !m.Absolute && (!m.DotSlash || !exists) {
		given, others = r.givenEndingIn(file, index), r.endingIn(file)
	}
	existing := where(given, r.Has)
	switch meansNew := len(given) > 0 && r.created[given[0]]; {
	case meansNew && m.States(claim.New), meansNew && !exists && !r.created[file] && (!m.HasLines() || len(others) == 0):
		return Place{Path: given[0], Standing: Planned}
	case exists:
		return present(append([]string{entry.Path}, existing...)...)
	case r.created[file]:
		return Place{Path: file, Standing: Planned}
	case len(existing)+len(others) == 0 && !m.Absolute && !m.FromRoot:
		existing = r.abbreviated(m, file)
	}
	others = where(others, func(other string) bool { return !slices.Contains(existing, other) })
	near := r.nearest(others)
	if index > 0 && r.plan.Mentions[index-1].Line == m.Line { // as in "a/b.go, c.go"
		if beside := path.Join(source.Parent(r.places[index-1].Path), file); slices.Contains(near, beside) {
			near = []string{beside}
		}
	}
	rivals := slices.Concat(existing, near, where(others, func(other string) bool { return !slices.Contains(near, other) }))
	if len(rivals) == 0 || r.IsFolder(rivals[0]) && (m.Form == claim.Prose || !m.EndSlash && !strings.Contains(file, "/")) {
		return r.absent(m, file)
	}
	place := present(rivals...)
	place.IsShort, place.IsOpen = true, len(existing) == 0 && len(others) > 1 && len(near) != 1
	return place
}

// nearest returns those of some paths that are deepest in the folders of the paths that the plan gives in full.
func (r *Resolver) nearest(paths []string) (near []string) {
	deepest := 1 // a folder at the top says too little, unless the file is right in it
	for _, file := range paths {
		dir := source.Parent(file)
		for dir != "" && !r.folders[dir] {
			dir = source.Parent(dir)
		}
		depth := 2 * strings.Count(dir, "/")
		if dir == source.Parent(file) {
			depth++
		}
		if depth > deepest {
			deepest, near = depth, nil
		}
		if depth == deepest {
			near = append(near, file)
		}
	}
	return near
}

func present(rivals ...string) Place {
	return Place{Path: rivals[0], Standing: Present, Rivals: rivals[:min(len(rivals), maxRivals)]}
}

// abbreviated returns the paths of which a written one leaves parts out. Those are folders, as in ws/main.rs for
// crates/shop-ws/src/main.rs, or the start of a name that the plan has just given in full, as in routes.ts:9 for shop-routes.ts.
func (r *Resolver) abbreviated(m claim.Mention, short string) (paths []string) {
	if strings.Contains(short, "/") && !r.IsFolder(Top(short)) {
		return where(r.byName[source.Base(short)], func(file string) bool { return hasFoldersOf(file, source.Parent(short)) })
	}
	for name, given := range r.given {
		if !m.HasLines() || len(r.given) > maxNamesakes {
			break
		}
		if file := r.places[given[0]].Path; strings.HasSuffix(name, "-"+short) && r.Has(file) {
			paths = append(paths, file)
		}
	}
	slices.Sort(paths)
	return paths
}

// hasFoldersOf reports whether a file's folders end in the names of some others, in order.
func hasFoldersOf(file, folders string) bool {
	wanted := strings.Split(folders, "/")
	for folder := range strings.SplitSeq(source.Parent(file), "/") {
		if len(wanted) == 0 {
			break
		}
		if before, endsSo := strings.CutSuffix(folder, wanted[0]); endsSo && (before == "" || strings.ContainsAny(before[len(before)-1:], "-_.")) {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

// glob matches a pattern, which may start in any folder. One that is too costly or too vague leads nowhere.
func (r *Resolver) glob(m claim.Mention, pattern string) Place {
	const mostStars = 6
	if !strings.Contains(pattern, "/") && claim.Extension(pattern) == "" || strings.ContainsAny(pattern, " <>()") || strings.HasPrefix(pattern, "*.") ||
		strings.Count(pattern, "*") > mostStars || strings.Count(pattern, "{") > 2 || !doublestar.ValidatePattern(pattern) || m.HasLines() {
		return Place{}
	}
	place, ending := Place{Path: pattern, IsGlob: true}, pattern[strings.LastIndexAny(pattern, "*}]?")+1:]
	matches := func(file string) bool { return strings.HasSuffix(file, ending) && citation.GlobMatches(pattern, file) }
	base, _ := doublestar.SplitPattern(pattern)
	if _, isKnown := r.globs[pattern]; !isKnown && len(r.globs) < maxGlobs {
		within := r.Tree
		if r.IsFolder(base) {
			within = r.Tree.Below(base)
		}
		r.globs[pattern] = slices.ContainsFunc(within, func(e source.Entry) bool { return matches(e.Path) })
	}
	switch isMatched, isKnown := r.globs[pattern]; {
	case !isKnown:
		place.Standing = Untried
	case isMatched:
		place.Standing = Present
	case m.Intent == claim.New && r.IsFolder(Top(pattern)) || r.created[base] || slices.ContainsFunc(slices.Collect(maps.Keys(r.created)), matches):
		place.Standing = Planned
	}
	return place
}
