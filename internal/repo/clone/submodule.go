package clone

import (
	"context"
	"path/filepath"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// SubmoduleTree returns the paths in a submodule, and false if it is not checked out or lacks the commit that is wanted of it.
// A repository that only lies in the work tree, such as a second worktree, is no part of this one and has no paths.
func (c *Clone) SubmoduleTree(ctx context.Context, submodule source.Entry) (source.Tree, bool) {
	if c.strangers[submodule.Path] {
		return nil, true
	}
	dir := filepath.Join(c.Root, submodule.Path)
	inner, err := Open(ctx, dir, string(submodule.ID))
	if err != nil || inner.Root != dir { // from an empty folder, Git finds the repository above
		return nil, false
	}
	return inner.tree, true
}
