package citation

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// maxGlobs is how many of a document's globs are matched. Each costs a pass over the tree.
const maxGlobs = 50

// glob judges a mention of a pattern. It returns nil if the text makes no claim about the repository's files.
func (r *resolver) glob(m claim.Mention, pattern string) *finding {
	const mostStars = 6
	if !strings.Contains(pattern, "/") && extensionOf(pattern) == "" || strings.ContainsAny(pattern, " <>()") ||
		strings.HasPrefix(pattern, "*.") ||
		strings.Count(pattern, "*") > mostStars || strings.Count(pattern, "{") > 2 || !doublestar.ValidatePattern(pattern) || m.HasLines() {
		return nil
	}
	f := newFinding(m, pattern, Unread)
	f.Glob, f.Checked, f.Mention.Symbol, f.Quote = true, []Aspect{OfPath}, nil, nil
	matches, known := r.globs[pattern]
	if !known && len(r.globs) == maxGlobs {
		f.State, f.Checked = Unchecked, []Aspect{}
		return f
	}
	base, _ := doublestar.SplitPattern(pattern)
	if !known {
		within := r.tree
		if r.isFolder(base) {
			within = r.tree.Below(base)
		}
		ending := pattern[strings.LastIndexAny(pattern, "*}]?")+1:]
		matches = slices.ContainsFunc(within, func(e source.Entry) bool { return strings.HasSuffix(e.Path, ending) && f.Matches(e.Path) })
		r.globs[pattern] = matches
	}
	switch {
	case matches:
		if m.Intent == claim.New {
			f.Citation.Intent = claim.Edit
		}
	case m.Intent == claim.New && r.isFolder(topOf(pattern)) || r.created[base]:
		f.State, f.Citation.Intent = New, claim.New
	case m.Hedged || m.Proposed && m.Intent == claim.Evidence || m.Form == claim.Prose || !r.isFolder(topOf(pattern)) ||
		r.ignored.cover(base) || r.matchesCreated(f):
		return nil
	default:
		f.wrong(Missing, "matches no file.")
	}
	return f
}

func (r *resolver) matchesCreated(glob *finding) bool {
	for file := range r.created {
		if glob.Matches(file) {
			return true
		}
	}
	return false
}
