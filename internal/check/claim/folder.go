package claim

import (
	"cmp"
	"path"
	"slices"
	"sort"

	"github.com/groundplan/groundplan/internal/check/doc"
)

// AddFolder has the first text read as the folder that it is, if it is one.
func (p *Plan) AddFolder(text *doc.Document) {
	folder, parts := doc.PartsOf(text.Text)
	for _, each := range parts {
		p.partLines = append(p.partLines, text.LineAt(each.Start))
		p.Own = append(p.Own, path.Join(cmp.Or(folder, "plan"), each.Name))
	}
}

// FileAt returns the path of the plan's own file that has a line of a text, or "" if that is not known to be in the repository.
func (p *Plan) FileAt(text, line int) string {
	if text > 0 || p.partLines == nil {
		return p.Files[text]
	}
	return p.Own[max(0, sort.Search(len(p.partLines), func(i int) bool { return p.partLines[i] > line })-1)]
}

// IsBackground reports whether a line of a text only explains the plan: one of an assumption or, in a folder that has its steps in one
// file, of the research and the requirements beside that.
func (p *Plan) IsBackground(text, line int) bool {
	if len(p.Files) < 2 && (text > 0 || len(p.partLines) < 2) {
		return text > 0 && p.Files[text] == ""
	}
	hasTasks := len(p.Steps) > 0 && doc.HoldsSteps(p.FileAt(p.Steps[0].Text, p.Steps[0].Line))
	return hasTasks && !slices.Contains([]string{"tasks.md", "plan.md", "design.md", "proposal.md"}, path.Base(p.FileAt(text, line)))
}
