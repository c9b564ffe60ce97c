package citation

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// maxSuggested is how many missing paths get suggestions. Each costs a pass over the tree.
	maxSuggested = 25
	maxRivals    = 12
	// A bare name that more files have than this, such as index.ts, is a kind of file and not one of them.
	mostMeant = 4
)

// resolver reads a plan as a whole, to tell which mentions are citations and of what.
type resolver struct {
	tree       source.Tree
	claims     claim.Claims
	repository string
	ignored    ignoreRules

	byName     map[string][]string // the tree's paths, for the names that the plan uses
	extensions map[string]bool
	// given holds, by name, the paths that the plan writes in full, and where. They exist or are created.
	given map[string][]givenPath
	// folders are those that the plan names, or names something in.
	folders map[string]bool
	// created are the paths that the plan makes, with their new folders. drawn are those that only its blocks show.
	created, createdNames, drawn map[string]bool
	// latestFolder is that of the last path that was written in full, on latestLine.
	latestFolder string
	latestLine   int
	// namesNewFolder says that the plan names a folder that it makes.
	namesNewFolder bool
	// roots are the folders on the author's machine that have been seen to hold the repository.
	roots        []string
	suggested    map[string][]string
	misspellings map[string]string
	globs        map[string]bool
}

type givenPath struct {
	path  string
	index int
}

func newResolver(tree source.Tree, claims claim.Claims, repository string, ignored ignoreRules) *resolver {
	r := &resolver{
		tree: tree, claims: claims, repository: repository, ignored: ignored,
		byName: map[string][]string{}, extensions: map[string]bool{}, given: map[string][]givenPath{}, folders: map[string]bool{},
		created: map[string]bool{}, createdNames: map[string]bool{},
		drawn: map[string]bool{}, suggested: map[string][]string{}, globs: map[string]bool{},
		misspellings: map[string]string{},
	}
	for _, m := range claims.Mentions {
		if !m.IsWord {
			r.byName[source.Base(m.Path)], r.byName[source.Base(source.Parent(m.Path))] = nil, nil
			r.byName[strings.TrimSuffix(source.Base(m.Path), ".js")+".ts"] = nil
		}
	}
	for _, entry := range tree {
		name := source.Base(entry.Path)
		if paths, wanted := r.byName[name]; wanted {
			r.byName[name] = append(paths, entry.Path)
		}
		r.extensions[extensionOf(name)] = true
	}
	for _, drawn := range claims.Created {
		r.drawn[drawn] = true
	}
	return r
}

func extensionOf(name string) string { return strings.TrimPrefix(path.Ext(name), ".") }

// findings returns the citations. Those that are Unread have a place that exists, of which nothing more is checked yet.
func (r *resolver) findings() (findings []*finding) {
	mentions := slices.Clone(r.claims.Mentions)
	paths := make([]string, len(mentions))
	for _, m := range mentions {
		r.learnRoot(m)
	}
	for i, m := range mentions {
		paths[i] = r.fromRoot(m)
		r.noteGiven(i, m, paths[i])
	}
	for i, m := range mentions { // a short name is new only if no path that is given in full accounts for it
		if r.makes(m, paths[i]) && len(r.endingIn(paths[i], i)) == 0 {
			r.noteCreated(paths[i])
		}
	}
	for i, m := range mentions {
		var f *finding
		switch {
		case m.Commit != "":
			f = newFinding(m, "", Unread)
		case paths[i] != "":
			f = r.resolve(i, m, paths[i])
		}
		if f != nil {
			findings = append(findings, f)
			if f.Written == "" && strings.Contains(paths[i], "/") {
				r.latestFolder, r.latestLine = source.Parent(paths[i]), m.Line
			}
		}
	}
	return findings
}

// excuseStrangers leaves missing paths unchecked if several have no folder that the repository has. A plan that makes one such
// slip is wrong; one that makes many speaks of another tree, or of files that it makes without saying so.
func (r *resolver) excuseStrangers(findings []*finding) {
	const many = 3
	var strangers []*finding
	paths := map[string]bool{}
	for _, f := range findings {
		if dir := source.Parent(f.Citation.Path); f.State == Missing && !f.Glob && !r.isFolder(dir) && f.fix == nil &&
			r.misspellings[f.Citation.Path] == "" && (dir != "" || len(f.Suggestions) == 0) {
			strangers, paths[f.Citation.Path] = append(strangers, f), true
		}
	}
	for _, f := range strangers {
		if len(paths) >= many {
			f.leaveUnchecked("is not in this commit. If the plan creates it, put (new) after it; otherwise correct it.")
		}
	}
}

// learnRoot notes the start of an absolute path whose end is a file of the tree.
func (r *resolver) learnRoot(m claim.Mention) {
	const mostRoots = 8
	if !m.Absolute || strings.HasPrefix(m.Path, ".") || len(r.roots) == mostRoots {
		return
	}
	segments := strings.Split(m.Path, "/")
	isHome := len(segments) > 3 && (segments[0] == "Users" || segments[0] == "home") && !strings.HasPrefix(segments[2], ".")
	for i := 1; i < len(segments); i++ {
		entry, exists := r.tree.Resolve(strings.Join(segments[i:], "/"))
		isNamed := segments[i-1] == r.repository
		if root := strings.Join(segments[:i], "/") + "/"; isNamed || exists && entry.Type == source.TypeFile && (i < len(segments)-1 || isHome) {
			if !slices.Contains(r.roots, root) && (exists || !slices.Contains(segments[i:], r.repository)) {
				r.roots = append(r.roots, root)
			}
			if exists {
				return
			}
		}
	}
}

// fromRoot returns a mention's path without what stands before the repository, or "" if it leads elsewhere.
func (r *resolver) fromRoot(m claim.Mention) string {
	if rest, isMarked := strings.CutPrefix(m.Path, "@"); isMarked && !r.exists(m.Path) {
		return strings.TrimPrefix(rest, "/")
	}
	if !m.Absolute {
		return m.Path
	}
	longest := ""
	for _, root := range r.roots {
		if strings.HasPrefix(m.Path, root) && len(root) > len(longest) {
			longest = root
		}
	}
	entry, _ := r.tree.Resolve(m.Path)
	isRooted := m.Form == claim.LinkTarget && r.isFolder(topOf(m.Path)) || entry.Type == source.TypeFile && m.Path[0] != '.'
	if longest == "" && !isRooted {
		return ""
	}
	return m.Path[len(longest):]
}

func topOf(file string) string {
	top, _, _ := strings.Cut(file, "/")
	return top
}

func (r *resolver) exists(file string) bool {
	_, exists := r.tree.Resolve(file)
	return exists
}

func (r *resolver) isFolder(file string) bool {
	entry, _ := r.tree.Find(file)
	return entry.Type == source.TypeDir
}

// makes reports whether a mention asks for a path that is not there to be created.
func (r *resolver) makes(m claim.Mention, file string) bool {
	if m.Intent != claim.New || file == "" || m.IsWord || r.exists(file) || !looksLikePath(m) && !r.isFolder(source.Parent(file)) {
		return false
	}
	return !m.IntentImplied || !m.HasLines() && len(r.inTreeEndingIn(file)) == 0 && !isPlaceholder(file) && !r.ignored.cover(file) &&
		r.misspelt(m, file) == ""
}

func (r *resolver) noteGiven(index int, m claim.Mention, file string) {
	if m.IsWord || !strings.Contains(file, "/") && !m.EndSlash {
		return
	}
	isMade := r.makes(m, file) && (r.isFolder(topOf(file)) || !m.IntentImplied)
	if isMade {
		r.noteCreated(file)
		r.namesNewFolder = r.namesNewFolder || m.EndSlash
	}
	if isMade || r.exists(file) {
		name := source.Base(file)
		if len(r.given[name]) < maxRivals*maxRivals {
			r.given[name] = append(r.given[name], givenPath{file, index})
		}
		r.folders[file], r.folders[source.Parent(file)] = true, true
	}
}

func (r *resolver) noteCreated(file string) {
	r.createdNames[source.Base(file)] = true
	for ; file != "" && !r.exists(file); file = source.Parent(file) {
		r.created[file] = true
	}
}

// endingIn returns the other paths that the plan gives in full and that end in a short one, the nearest to an index first.
func (r *resolver) endingIn(short string, index int) (paths []string) {
	given := slices.Clone(r.given[source.Base(short)])
	distance := func(g givenPath) int {
		if g.index > index { // one that is still to come is less likely to be meant
			return len(r.claims.Mentions) + g.index
		}
		return index - g.index
	}
	slices.SortFunc(given, func(a, b givenPath) int { return distance(a) - distance(b) })
	for _, g := range given {
		if strings.HasSuffix(g.path, "/"+short) && !slices.Contains(paths, g.path) {
			paths = append(paths, g.path)
		}
	}
	return paths
}

// inTreeEndingIn leaves out vendored and generated paths, unless there are no others.
func (r *resolver) inTreeEndingIn(short string) (paths []string) {
	var derived []string
	for _, file := range r.byName[source.Base(short)] {
		switch {
		case !strings.HasSuffix(file, "/"+short):
		case filekind.OfPath(file) == filekind.Derived:
			derived = append(derived, file)
		default:
			paths = append(paths, file)
		}
		if len(paths) > maxRivals*maxRivals {
			break
		}
	}
	if paths == nil {
		return derived
	}
	return paths
}

// bareSuffix is how the names of a kind of file end, as _test.go and .spec.ts do. Go builds no file that starts with an underscore.
var bareSuffix = regexp.MustCompile(`^_\w+\.go$|^[_.-](?:\w+[_.-])?(?:test|spec)\.\w+$`)

// resolve returns nil for a mention that is no citation.
func (r *resolver) resolve(index int, m claim.Mention, file string) *finding {
	entry, exists := r.tree.Resolve(file)
	if !exists && !m.IsWord && extensionOf(file) == "" && !m.EndSlash { // a document may be named without its ending
		entry, exists = r.tree.Resolve(file + ".md")
	}
	switch {
	case m.IsWord: // a word such as "test" may match by chance; "Makefile" does not
		if exists && entry.Type != source.TypeDir && (file != strings.ToLower(file) || strings.Contains(file, ".")) {
			return r.present(m, entry.Path)
		}
		return nil
	case strings.Contains(file, "*") && !exists:
		return r.glob(m, file)
	case bareSuffix.MatchString(file) && len(r.byName[file]) == 0 && !m.HasLines():
		return nil
	}
	given := r.endingIn(file, index)
	if m.DotSlash && exists || m.Form == claim.Permalink || m.Absolute {
		given = nil
	}
	isMarkedNew := m.Intent == claim.New && !m.IntentImplied
	switch {
	case isMarkedNew && len(given) > 0 && r.created[given[0]]:
		return r.planned(m, given[0])
	case exists:
		f := r.present(m, entry.Path)
		f.rivals = append([]string{entry.Path}, slices.DeleteFunc(given, func(other string) bool { return r.created[other] })...)
		return f
	case r.created[file]:
		return r.planned(m, file)
	case len(given) > 0 && r.created[given[0]] && (!m.HasLines() || len(r.inTreeEndingIn(file)) == 0):
		return r.planned(m, given[0])
	case m.Form == claim.Permalink || m.Absolute:
		return r.absent(m, file)
	}
	given = slices.DeleteFunc(given, func(other string) bool { return r.created[other] })
	others := slices.DeleteFunc(r.inTreeEndingIn(file), func(other string) bool { return slices.Contains(given, other) })
	if len(given)+len(others) == 0 && (m.HasLines() || strings.Contains(file, "/")) {
		given = r.abbreviated(file)
	}
	if len(given)+len(others) == 0 {
		return r.absent(m, file)
	}
	return r.short(m, given, others)
}

// abbreviated returns the paths of which a written one leaves parts out. Those are folders, as in ws/main.rs for
// crates/shop-ws/src/main.rs, or the start of a name that the plan gives in full.
func (r *resolver) abbreviated(short string) (paths []string) {
	const mostLooked = 500
	if dir := source.Parent(short); dir != "" {
		for _, file := range r.byName[source.Base(short)][:min(mostLooked, len(r.byName[source.Base(short)]))] {
			if !r.isFolder(topOf(short)) && hasFoldersOf(file, dir) {
				paths = append(paths, file)
			}
		}
		return paths[:min(len(paths), maxRivals)]
	}
	if len(r.given) > mostLooked {
		return nil
	}
	for name, given := range r.given {
		if strings.HasSuffix(name, "-"+short) && !r.created[given[0].path] {
			paths = append(paths, given[0].path)
		}
	}
	slices.Sort(paths)
	return paths
}

// hasFoldersOf reports whether a file's folders end in the names of some others, in order.
func hasFoldersOf(file, folders string) bool {
	wanted := strings.Split(folders, "/")
	for folder := range strings.SplitSeq(source.Parent(file), "/") {
		if len(wanted) > 0 && (folder == wanted[0] || strings.HasSuffix(folder, "-"+wanted[0]) || strings.HasSuffix(folder, "_"+wanted[0])) {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

// short chooses among the paths that a short name may mean: those that the plan gives, and the others in the tree.
func (r *resolver) short(m claim.Mention, given, others []string) *finding {
	near := slices.DeleteFunc(slices.Clone(others), func(other string) bool { return !r.folders[source.Parent(other)] })
	if beside := path.Join(r.latestFolder, m.Path); slices.Contains(near, beside) && r.latestLine == m.Line { // as in "a/b.go, c.go"
		near = []string{beside}
	}
	rivals := slices.Concat(given, near, slices.DeleteFunc(slices.Clone(others),
		func(other string) bool { return slices.Contains(near, other) }))
	isFile := !r.isFolder(rivals[0])
	if !isFile && !m.EndSlash && !strings.Contains(m.Path, "/") || !isFile && m.Form == claim.Prose {
		return nil
	}
	m.IntentImplied = true // a name that is marked as new and exists elsewhere may still be new here
	f := r.present(m, rivals[0])
	f.rivals = rivals[:min(len(rivals), maxRivals)]
	if len(given) > 0 || len(others) == 1 || len(near) == 1 || r.areCopies(others) {
		return f
	}
	isSpecific := m.HasLines() || m.Symbol != nil && m.Symbol.Asserted || m.Quote != nil && m.Quote.Asserted
	if !isSpecific && (!isFile || len(rivals) > mostMeant || m.Hedged || m.Form == claim.Prose || !isOwnProgram(rivals[0])) {
		return nil
	}
	f.Suggestions = f.rivals // judge settles it, or reports it
	return f
}

func isOwnProgram(file string) bool {
	return claim.IsProgramExtension(extensionOf(file)) && filekind.OfPath(file) != filekind.Derived &&
		!strings.Contains("/"+file, "/testdata/")
}

// areCopies reports whether some files are known to have the same bytes, so that any of them will do.
func (r *resolver) areCopies(files []string) bool {
	first, _ := r.tree.Find(files[0])
	return first.ID != "" && !slices.ContainsFunc(files, func(file string) bool {
		entry, _ := r.tree.Find(file)
		return entry.ID != first.ID
	})
}

// present returns the finding of a path that exists.
func (r *resolver) present(m claim.Mention, file string) *finding {
	f := newFinding(m, file, Unread)
	f.Checked, f.Folder = []Aspect{OfPath}, r.isFolder(file)
	if m.Intent != claim.New {
		return f
	}
	// A bare name may be of a file in one of the plan's new folders.
	if m.IntentImplied || f.Folder || m.HasLines() || !strings.Contains(file, "/") && r.namesNewFolder {
		f.Citation.Intent = claim.Evidence
		if !f.Folder && m.Form != claim.InBlock && m.Proposed {
			f.Citation.Intent = claim.Edit
		}
	} else {
		f.wrong(Exists, "is marked as new, but exists already. Mark it (edit), or choose another name.")
	}
	return f
}

// planned returns the finding of a path that the plan creates.
func (r *resolver) planned(m claim.Mention, file string) *finding {
	if m.PathImplied {
		return nil
	}
	f := newFinding(m, file, New)
	f.Citation.Intent, f.Checked = claim.New, []Aspect{OfPath}
	if meant := r.folderMeant(file); meant != "" {
		f.Suggestions = []string{meant}
		f.wrong(New, "is in a folder that does not exist. Did you mean %s?", Code(meant))
	}
	return f
}

// folderMeant returns a new path with its first new folder replaced by one beside it that is a typo away, or "".
func (r *resolver) folderMeant(file string) string {
	firstNew := ""
	for dir := source.Parent(file); dir != "" && !r.exists(dir); dir = source.Parent(dir) {
		firstNew = dir
	}
	if firstNew == "" {
		return ""
	}
	meant, known := r.suggested[firstNew+"/"]
	if !known && len(r.suggested) < 2*maxSuggested {
		for _, sibling := range r.tree.Children(source.Parent(firstNew)) {
			if sibling.Type == source.TypeDir && isTypoOf(source.Base(firstNew), source.Base(sibling.Path)) {
				meant = append(meant, sibling.Path)
			}
		}
		r.suggested[firstNew+"/"] = meant
	}
	if len(meant) != 1 {
		return ""
	}
	return meant[0] + file[len(firstNew):]
}
