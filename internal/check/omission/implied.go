package omission

import (
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/command"
	"github.com/groundplan/groundplan/internal/check/uses"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// changesOfConstants returns the removals and new names of those constants that no keyword defines, as in Python and Java. They are
// not among a plan's changes, since verify could not tell whether they were made, but their users break all the same.
func (p *Plan) changesOfConstants(finder *uses.Finder) (changes []change.Planned) {
	isKnown := map[string]bool{}
	for _, c := range p.Changes {
		isKnown[c.Word()] = true
	}
	for _, bridge := range p.Bridges {
		for _, name := range bridge.Names {
			isKnown[name] = true
		}
	}
	kinds := map[claim.Deed]change.Kind{claim.Removes: change.Remove, claim.Renames: change.Rename}
	for _, order := range p.Orders {
		word, files := order.Name.Word(), p.FilesAt(order.Text, order.Files)
		isAsked := kinds[order.Deed] != "" && !order.IsDoubted && order.IsFileSure && !p.IsBackground(order.Text, order.Line)
		if !isAsked || isKnown[word] || word != strings.ToUpper(word) || len(changes) == maxWords || !slices.ContainsFunc(files, claim.IsProgram) {
			continue
		}
		isKnown[word] = true
		if _, exists := finder.Define(files[0], order.Name); exists {
			changes = append(changes, change.Planned{
				Change: change.Change{Kind: kinds[order.Deed], Path: files[0], Symbol: order.Name.String(), To: order.To, Firm: true, Line: order.Line},
				Text:   order.Text, Offset: order.Offset, Exists: true,
			})
		}
	}
	return changes
}

// changesByGit returns what the plan's git mv and git rm do to files that are there, unless it says so in words too.
func (p *Plan) changesByGit(tree source.Tree) (changes []change.Planned) {
	isSaid := map[string]bool{}
	for _, c := range p.Changes {
		isSaid[c.Path] = isSaid[c.Path] || c.Kind == change.Delete || c.Kind == change.Move
	}
	for _, c := range p.Commands {
		if !strings.Contains(c.Script, "git ") || p.IsBackground(c.Text, c.Line) || len(changes) > MaxBreaks {
			continue
		}
		for _, moved := range command.Needs(c.Script) {
			entry, exists := tree.Find(moved.Name)
			if moved.Kind != command.Moved || !exists || len(moved.Folders) > 0 || isSaid[moved.Name] {
				continue
			}
			planned := change.Planned{Text: c.Text, Offset: c.Offset, Exists: true, IsFolder: entry.Type != source.TypeFile}
			planned.Change = change.Change{Kind: change.Move, Path: moved.Name, To: moved.Path, Firm: true, Line: c.Line}
			if moved.Path == "" {
				planned.Kind = change.Delete
			}
			changes = append(changes, planned)
		}
	}
	return changes
}
