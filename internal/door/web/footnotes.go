package web

import (
	"fmt"
	"regexp"

	"github.com/yuin/goldmark/ast"
)

// footnoteMark is "[^1]". With a colon, at the start of a line, it begins the note itself.
var footnoteMark = regexp.MustCompile(`\[\^([^\s\[\]\\&]{1,40})\]:?`)

// footnoteUse is a mark in the text, whose bytes are from start to end.
type footnoteUse struct {
	text       *ast.Text
	label      string
	start, end int
	isNote     bool
}

// linkFootnotes ties each note to the marks that refer to it. A note stays where it was written, and the brackets stay in the page,
// hidden, so that the page still has the text in its own order for quotes and changes.
func (d *drawing) linkFootnotes() {
	if !d.isDocument {
		return
	}
	uses, numbers := d.footnoteUses(), map[string]int{}
	for _, use := range uses {
		if use.isNote && numbers[use.label] == 0 {
			numbers[use.label] = len(numbers) + 1
		}
	}
	hasID := map[string]bool{}
	for _, use := range uses {
		if numbers[use.label] == 0 {
			continue
		}
		own, other := fmt.Sprint("noted-", numbers[use.label]), fmt.Sprint("note-", numbers[use.label])
		before := "<sup>"
		if use.isNote {
			own, other, before = other, own, `<span class="note"></span><sup>`
		}
		before += fmt.Sprintf(`<a href="#%s"`, other)
		if !hasID[own] {
			before += fmt.Sprintf(` id="%s"`, own)
			hasID[own] = true
		}
		cutOff(use.text, use.start)
		wrap(cutOff(use.text, use.start+len("[^")), before+"><span hidden>", "</span>")
		cutOff(use.text, use.start+len("[^")+len(use.label))
		wrap(cutOff(use.text, use.end), "<span hidden>", "</span></a></sup>")
	}
}

// footnoteUses returns the marks in order, but for those in code or in a link.
func (d *drawing) footnoteUses() (uses []footnoteUse) {
	for _, node := range nodesOf(d.Root, ast.KindText, ast.KindCodeSpan, ast.KindLink, ast.KindImage, kindOwnMarkup) {
		text, isText := node.(*ast.Text)
		if !isText {
			continue
		}
		if next, isText := text.NextSibling().(*ast.Text); isText && next.Segment.Start == text.Segment.Stop && !endsLine(text) {
			next.Segment.Start = text.Segment.Start // the parser cuts text at each bracket
			text.Parent().RemoveChild(text.Parent(), text)
			continue
		}
		previous, followsText := text.PreviousSibling().(*ast.Text)
		startsLine := text.PreviousSibling() == nil && text.Parent().Kind() == ast.KindParagraph || followsText && endsLine(previous)
		offset := text.Segment.Start
		for _, at := range footnoteMark.FindAllStringSubmatchIndex(d.Text[offset:text.Segment.Stop], -1) {
			use := footnoteUse{text: text, label: d.Text[offset+at[2] : offset+at[3]], start: offset + at[0], end: offset + at[3] + len("]")}
			if startsLine && at[0] == 0 && offset+at[1] > use.end {
				use.isNote, use.end = true, offset+at[1]
			}
			uses = append(uses, use)
		}
	}
	return uses
}
