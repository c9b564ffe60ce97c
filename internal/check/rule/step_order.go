package rule

import (
	"slices"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/command"
	"github.com/groundplan/groundplan/internal/check/uses"
)

var stepOrder = &Rule{
	ID: "step-order", Severity: citation.Error,
	Doc: "A step edits or uses what an earlier step deletes, moves or removes, or what only a later step creates. A test may come before " +
		"the code that it is for.",
	Seeks: func(pass *Pass) (words []string) {
		made, _ := pass.lifetimes()
		for _, needed := range pass.Plan.Needed {
			if made[needed.Word] > pass.Plan.PositionOf(needed.Text, needed.Offset) {
				words = append(words, needed.Word)
			}
		}
		return words
	},
	Run: func(pass *Pass) {
		made, gone := pass.lifetimes()
		isSaid := map[string]bool{}
		judge := func(at claim.At, verb, subject string) {
			position := pass.Plan.PositionOf(at.Text, at.Offset)
			switch {
			case position == 0 || isSaid[subject]:
			case gone[subject] > 0 && gone[subject] < position && (made[subject] < gone[subject] || made[subject] > position):
				isSaid[subject] = pass.sayAt(at, "Step %d %s %s, which step %d has taken away by then.", position, verb, citation.Code(subject), gone[subject])
			case made[subject] > position && gone[subject] == 0:
				isSaid[subject] = pass.sayAt(at, "Step %d %s %s, which only step %d creates.", position, verb, citation.Code(subject), made[subject])
			}
		}
		for _, c := range pass.Changes {
			if c.Kind == change.Edit && c.IsAsked && !c.IsFolder {
				judge(c.At(), "edits", c.Path)
			}
		}
		for _, needed := range pass.Plan.Needed {
			if gone[needed.Word] > 0 || made[needed.Word] > 0 && pass.isNowhere(needed.Word) {
				judge(needed.At, "uses", needed.Word)
			}
		}
		for _, need := range pass.needs() {
			if need.Kind == command.TestPath && len(need.Folders) == 0 && claim.IsProgram(need.Name) {
				judge(need.at, "runs", need.Name)
			}
		}
		for _, s := range pass.Subjects {
			if s.IsNeeded() && !uses.IsTest(s.Meant.Path) {
				judge(claim.At{Text: s.Text, Line: s.Line, Offset: s.Place.Start}, "uses", s.Meant.Path)
			}
		}
	},
}

// lifetimes returns, for each path and name, the first step that brings it in and the first that takes it away.
func (p *Pass) lifetimes() (made, gone map[string]int) {
	made, gone = map[string]int{}, map[string]int{}
	note := func(steps map[string]int, subject string, position int) {
		if first, exists := steps[subject]; !exists || position < first {
			steps[subject] = position
		}
	}
	for _, c := range p.Changes {
		word := c.Word()
		switch {
		case c.Kind == change.Define:
			note(made, word, c.Position)
		case c.Kind == change.Create && !c.IsFolder && (!c.Exists || gone[c.Path] > 0):
			note(made, c.Path, c.Position)
		case !c.IsAsked || c.IsBridged || c.IsMoved:
		case c.Kind == change.Delete, c.Kind == change.Move:
			note(gone, c.Path, c.Position)
			note(made, c.To, c.Position)
		case c.Kind == change.Remove, c.Kind == change.Rename:
			note(gone, word, c.Position)
			note(made, c.To, c.Position)
		}
	}
	delete(made, "")
	return made, gone
}

// isNowhere reports whether no code has a word.
func (p *Pass) isNowhere(word string) bool {
	return !slices.ContainsFunc(p.Code.Holders(word), claim.IsProgram) && !p.Code.IsBlind
}
