package web

import (
	"net/http"
	"strings"

	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// The parts beside a file, which its page loads once it is drawn: the tree and the outline.

const maxOpenFolders = 12

type treeFolder struct {
	found[tool.Directory]
	Path  string
	Nodes []treeNode
}

type treeNode struct {
	source.Entry
	IsCurrent bool
	// Open is set for a folder that is shown with its entries.
	Open *treeFolder
}

// treePart lists a folder, and within it those on the way to the path in "open".
func treePart(v visit) error {
	root, current := v.text("path"), v.text("open")
	folders := map[string]*treeFolder{root: {Path: root}}
	for dir := current; len(dir) > len(root) && strings.Count(current, "/") < maxOpenFolders; dir = source.Parent(dir) {
		if dir != current || v.r.Form.Has("folder") {
			folders[dir] = &treeFolder{Path: dir}
		}
	}
	var listing task.Group
	for _, folder := range folders {
		listing.Go(func() (err error) {
			folder.found, _, err = look[tool.Directory](v, "get_file_at", tool.FileArguments{Path: folder.Path}, source.FullBudget)
			return err
		})
	}
	if err := listing.Wait(); err != nil {
		return err
	}
	for _, folder := range folders {
		if folder.Result != nil {
			for _, entry := range foldersFirst(folder.Result.Entries) {
				folder.Nodes = append(folder.Nodes, treeNode{entry, entry.Path == current, folders[entry.Path]})
			}
		}
	}
	return renderPart(v, http.StatusOK, "source", "tree", folders[root])
}

func outlinePart(v visit) error {
	part, _, err := look[tool.Outline](v, "get_outline", pagedArguments{Path: v.text("path")}, source.Budget{Chars: viewerChars})
	if err != nil {
		return err
	}
	return renderPart(v, http.StatusOK, "source", "outline", part)
}
