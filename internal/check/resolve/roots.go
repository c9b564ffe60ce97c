package resolve

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// findRoots gives each mention its path from the top of the repository, as far as it is known where the path starts: on the
// author's machine, in the plan's own folder, or in a sub-project.
func (r *Resolver) findRoots(repository string) {
	var clones []string
	for _, m := range r.plan.Mentions {
		const most = 8
		if clone := r.cloneIn(m, repository); clone != "" && !slices.Contains(clones, clone) && len(clones) < most {
			clones = append(clones, clone)
		}
	}
	slices.SortFunc(clones, func(a, b string) int { return len(b) - len(a) })
	// starts counts, by the first folder of a path, how often the plan's paths turn out to start in each folder of the tree.
	starts := map[string]map[string]int{}
	for i, m := range r.plan.Mentions {
		file := r.fromRoot(m, clones)
		r.places[i].Path = file
		if start, isKnown := r.startOf(m, file); isKnown {
			if starts[Top(file)] == nil {
				starts[Top(file)] = map[string]int{}
			}
			starts[Top(file)][start]++
		}
	}
	for i, m := range r.plan.Mentions {
		if file := r.places[i].Path; isShortable(m, file) && !r.Has(file) && (m.States(claim.New) || len(r.endingIn(file)) == 0) {
			r.places[i].Path = r.subProject(file, starts[Top(file)]) + file
		}
	}
}

func isShortable(m claim.Mention, file string) bool {
	return strings.Contains(file, "/") && m.Naming == claim.Named && !m.Absolute && !m.FromRoot && !strings.Contains(file, "*")
}

// startOf returns the folder, with its slash, in which a path starts that fits one file.
func (r *Resolver) startOf(m claim.Mention, file string) (start string, isKnown bool) {
	if !isShortable(m, file) || m.States(claim.New) || !claim.IsFileName(file) {
		return "", false
	}
	if meant := r.endingIn(file); !r.Has(file) && len(meant) == 1 {
		return strings.TrimSuffix(meant[0], file), true
	}
	return "", r.Has(file)
}

// subProject returns the folder, with its slash, in which a path starts that the tree does not have. That is where the plan's other
// paths with the same first folder start, or else the one place that has its folder.
func (r *Resolver) subProject(file string, starts map[string]int) (best string) {
	dir := source.Parent(file)
	for _, start := range slices.Sorted(maps.Keys(starts)) {
		hasFolder, bestHasFolder := r.IsFolder(start+dir), r.IsFolder(best+dir) && starts[best] > 0
		if hasFolder && !bestHasFolder || hasFolder == bestHasFolder && starts[start] > starts[best] {
			best = start
		}
	}
	if only := where(r.endingIn(dir), r.IsFolder); len(starts) == 0 && len(only) == 1 && !r.Has(Top(file)) && strings.Contains(dir, "/") {
		return strings.TrimSuffix(only[0], dir)
	}
	return best
}

// cloneIn returns the start of an absolute path whose end is in the tree, which is where the author has the repository.
func (r *Resolver) cloneIn(m claim.Mention, repository string) (clone string) {
	if !m.Absolute || strings.HasPrefix(m.Path, ".") {
		return ""
	}
	segments := strings.Split(m.Path, "/")
	isHome := 3 < len(segments) && len(segments) < 7 && (segments[0] == "Users" || segments[0] == "home") && !strings.HasPrefix(segments[2], ".")
	const deepest = 16
	for i := 1; i < min(len(segments), deepest); i++ {
		rest := strings.Join(segments[i:], "/")
		entry, exists := r.Tree.Resolve(rest)
		if segments[i-1] == repository || entry.Type == source.TypeFile && (i < len(segments)-1 || isHome) {
			clone = strings.Join(segments[:i], "/") + "/"
			if exists || r.IsFolder(source.Parent(rest)) && i < len(segments)-1 {
				break
			}
		}
	}
	return clone
}

// nameEnding is how the names of a kind of file end. Go builds no file that starts with an underscore.
var nameEnding = regexp.MustCompile(`^_\w+\.go$|^[_.-](?:\w+[_.-])?(?:test|spec)\.\w+$`)

// fromRoot returns a mention's path without what stands before the repository, or "" if it leads elsewhere.
func (r *Resolver) fromRoot(m claim.Mention, clones []string) string {
	if len(r.byName[m.Path]) == 0 && !m.HasLines() && nameEnding.MatchString(m.Path) {
		return ""
	}
	if rest, isMarked := strings.CutPrefix(m.Path, "@"); isMarked && !r.Has(m.Path) {
		return strings.TrimPrefix(rest, "/")
	}
	if own := r.plan.FileAt(m.Text, m.Line); own != "" && !m.Absolute && !m.FromRoot && m.Naming != claim.Word && m.Path != "" {
		beside := path.Join(source.Parent(own), strings.Repeat("../", m.Up), m.Path)
		isRelative := m.Form == claim.LinkTarget || m.Up > 0 || !r.Has(m.Path)
		// A link may be to a file that is not there, but authors also write links from the top.
		isOnlyRelative := m.Form == claim.LinkTarget && m.Up > 0 && !r.Has(m.Path) && len(r.endingIn(m.Path)) == 0 && r.IsFolder(source.Parent(beside))
		if isRelative && (r.Has(beside) && !m.States(claim.New) || r.IsOwn(beside)) || isOnlyRelative {
			return beside
		}
	}
	if at := slices.IndexFunc(clones, func(clone string) bool { return m.Absolute && strings.HasPrefix(m.Path, clone) }); at >= 0 {
		return m.Path[len(clones[at]):]
	}
	entry, _ := r.Tree.Resolve(m.Path)
	// People start a path from the top with a slash. A route may have a folder's name, but hardly two and an extension.
	isFromTop := entry.Type == source.TypeFile || strings.Count(m.Path, "/") > 1 && r.IsFolder(source.Parent(m.Path)) && claim.IsProgram(m.Path)
	if m.Absolute && (m.Form != claim.LinkTarget || !r.IsFolder(Top(m.Path))) && (!isFromTop || m.Path[0] == '.') {
		return ""
	}
	return m.Path
}

// IsOwn reports whether a path is one of the plan's own files, or a folder that holds one.
func (r *Resolver) IsOwn(file string) bool { return r.own[file] }
