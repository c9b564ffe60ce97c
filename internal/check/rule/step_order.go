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
			if made[needed.Word].step > pass.Plan.PositionOf(needed.Text, needed.Offset) {
				words = append(words, needed.Word)
			}
		}
		return words
	},
	Run: func(pass *Pass) {
		made, gone := pass.lifetimes()
		isSaid := map[string]bool{}
		judge := func(at claim.At, verb, subject string) {
			step, start, end := pass.Plan.PositionOf(at.Text, at.Offset), made[subject], gone[subject]
			switch {
			case step == 0 || isSaid[subject]:
			case end.step > 0 && end.step < step && (start.step < end.step || start.step > step):
				isSaid[subject] = pass.sayAt(at, "This step %s %s, which an earlier one takes away, at line %d.", verb, citation.Code(subject), end.line)
			case start.step > step && end.step == 0:
				isSaid[subject] = pass.sayAt(at, "This step %s %s, which only a later one creates, at line %d.", verb, citation.Code(subject), start.line)
			}
		}
		for _, c := range pass.Changes {
			if c.Kind == change.Edit && c.IsAsked && !c.IsFolder {
				judge(c.At(), "edits", c.Path)
			}
		}
		for _, needed := range pass.Plan.Needed {
			if gone[needed.Word].step > 0 || made[needed.Word].step > 0 && pass.isNowhere(needed.Word) {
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

// moment is a line of a plan, and the position of its step, which is 0 outside the steps.
type moment struct{ step, line int }

// lifetimes returns, for each path and name, the first step that brings it in and the first that takes it away.
func (p *Pass) lifetimes() (made, gone map[string]moment) {
	made, gone = map[string]moment{}, map[string]moment{}
	note := func(steps map[string]moment, subject string, c change.Planned) {
		if first, exists := steps[subject]; !exists || c.Position < first.step {
			steps[subject] = moment{c.Position, c.Line}
		}
	}
	for _, c := range p.Changes {
		word := c.Word()
		switch {
		case c.Kind == change.Define:
			note(made, word, c)
		case c.Kind == change.Create && !c.IsFolder && (!c.Exists || gone[c.Path].step > 0):
			note(made, c.Path, c)
		case !c.IsAsked || c.IsBridged || c.IsMoved:
		case c.Kind == change.Delete, c.Kind == change.Move:
			note(gone, c.Path, c)
			note(made, c.To, c)
		case c.Kind == change.Remove, c.Kind == change.Rename:
			note(gone, word, c)
			note(made, c.To, c)
		}
	}
	delete(made, "")
	return made, gone
}

// isNowhere reports whether no code has a word.
func (p *Pass) isNowhere(word string) bool {
	return !slices.ContainsFunc(p.Code.Holders(word), claim.IsProgram) && !p.Code.IsBlind
}
