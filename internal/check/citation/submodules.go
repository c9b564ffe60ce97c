package citation

import (
	"context"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Submodules gives the paths in the submodules of a commit, as far as they are at hand.
type Submodules interface {
	SubmoduleTree(ctx context.Context, submodule source.Entry) (tree source.Tree, isKnown bool)
}

// excuseSubmodules leaves a missing path unchecked if it is, or may be, the short name of a file in a submodule.
func (c *check) excuseSubmodules(ctx context.Context) {
	missing, cited := map[string][]*finding{}, map[string]bool{}
	for _, f := range c.findings {
		cited[f.Citation.Path] = true
		if f.State == Missing && !f.Glob && !f.Absolute && f.Form != claim.Permalink {
			missing[f.Citation.Path] = append(missing[f.Citation.Path], f)
		}
	}
	if len(missing) == 0 {
		return
	}
	var unlisted []string
	for _, entry := range c.tree {
		if entry.Type == source.TypeSubmodule && !c.excuseThoseIn(ctx, entry, missing) {
			unlisted = append(unlisted, entry.Path)
		}
	}
	if len(unlisted) == 0 {
		return
	}
	citedAt := slices.IndexFunc(unlisted, func(submodule string) bool { return cited[submodule] })
	for path, findings := range missing {
		// A path that resembles one of the commit's own, or starts in one of its folders, is more likely a slip.
		_, startsHere := c.tree.Find(topOf(path))
		for _, f := range findings {
			if len(f.Suggestions) == 0 && (!startsHere || citedAt >= 0) {
				f.leaveUnchecked("is not in this commit. It may be within the submodule %s, which is not read.", Code(unlisted[max(0, citedAt)]))
			}
		}
	}
}

// excuseThoseIn takes out of the missing paths those that end one of a submodule's. It reports whether the submodule could be listed.
func (c *check) excuseThoseIn(ctx context.Context, submodule source.Entry, missing map[string][]*finding) bool {
	if c.Submodules == nil {
		return false
	}
	tree, isKnown := c.Submodules.SubmoduleTree(ctx, submodule)
	for _, entry := range tree {
		for ending := submodule.Path + "/" + entry.Path; ending != ""; _, ending, _ = strings.Cut(ending, "/") {
			for _, f := range missing[ending] {
				f.leaveUnchecked("is within the submodule %s, which is not read.", Code(submodule.Path))
			}
			delete(missing, ending)
		}
	}
	return isKnown
}

// leaveUnchecked takes back all that was said of a finding, and gives the reason.
func (f *finding) leaveUnchecked(format string, args ...any) {
	f.Checked, f.Suggestions, f.fix = []Aspect{}, nil, nil
	f.wrong(Unchecked, format, args...)
}
