package web

import (
	"bufio"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/groundplan/groundplan/internal/base/linediff"
)

// How a paragraph, a heading or a cell is marked word by word.

// wordPattern keeps a footnote's mark, an escape and an entity whole. Dashes go with the word after them, since a struck dash looks
// like any other. A script without spaces goes by character.
var wordPattern = regexp.MustCompile(`(?s)` + footnoteMark.String() + `|\\[[:punct:]]|&#?\w+;|\s+` +
	`|[\p{Pd}−]*(?:[^\PL\p{Han}\p{Hiragana}\p{Katakana}]|[\pN\pM_])+|.`)

// style is the tags of emphasis around some text.
type style struct{ opening, closing string }

func (s style) with(tag string) style {
	return style{s.opening + "<" + tag + ">", "</" + tag + ">" + s.closing}
}

// leaf is text, or what changes only as a whole: a span of code, a link, an image or a tag.
type leaf struct {
	node  ast.Node
	style style
}

// length is how many places a leaf takes in its block: one for each byte of text, and one for a line's end or for anything else.
func (l leaf) length() int {
	text, isText := l.node.(*ast.Text)
	switch {
	case !isText:
		return 1
	case endsLine(text):
		return text.Segment.Len() + 1
	}
	return text.Segment.Len()
}

func leavesIn(node ast.Node, around style) (leaves []leaf) {
	for child := range childrenOf(node) {
		switch child := child.(type) {
		case *ast.Emphasis:
			leaves = append(leaves, leavesIn(child, around.with([]string{"em", "strong"}[child.Level-1]))...)
		case *gfm.Strikethrough:
			leaves = append(leaves, leavesIn(child, around.with("s"))...)
		default:
			leaves = append(leaves, leaf{child, around})
		}
	}
	return leaves
}

// word is the least that is marked: a word, a sign, some space, a line break, or a leaf that is not text.
type word struct {
	// text is as it is written, but any space is one blank, and a line break is a line feed. For a whole, it is all that that says.
	text  string
	style style
	whole ast.Node
	// place is where it starts in its block; see leaf.length.
	place int
}

func keysOf(words []word) (keys []string) {
	for _, w := range words {
		key := w.style.opening + " " + w.text
		if w.whole != nil {
			key = w.whole.Kind().String() + key
		}
		keys = append(keys, key)
	}
	return keys
}

func (d *drawing) wordsIn(node ast.Node) (words []word) {
	// Citations and comments cut text anywhere, so it is gathered while its style lasts.
	var gathered []byte
	var start word
	flush := func() {
		for _, at := range wordPattern.FindAllIndex(gathered, -1) {
			text := string(gathered[at[0]:at[1]])
			if strings.Trim(text, " \t\r\n\f") == "" {
				text = " "
			}
			words = append(words, word{text: text, style: start.style, place: start.place + at[0]})
		}
		gathered = nil
	}
	place := 0
	for _, l := range leavesIn(node, style{}) {
		text, isText := l.node.(*ast.Text)
		if !isText || l.style != start.style || len(gathered) == 0 {
			flush()
			start = word{style: l.style, place: place}
		}
		place += l.length()
		if !isText {
			words = append(words, word{text: d.saidBy(l.node), style: l.style, whole: l.node, place: start.place})
			continue
		}
		gathered = append(gathered, d.Source[text.Segment.Start:text.Segment.Stop]...)
		if text.HardLineBreak() {
			flush()
			words = append(words, word{text: "\n", style: l.style, place: place - 1})
		} else if text.SoftLineBreak() {
			gathered = append(gathered, ' ')
		}
	}
	flush()
	return words
}

// saidBy returns all that a leaf which is not text says.
func (d *drawing) saidBy(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Link:
		return strings.Join(keysOf(d.wordsIn(node)), "\x00") + "\x00" + addressOf(node.Destination, node.Title)
	case *ast.Image:
		return strings.Join(keysOf(d.wordsIn(node)), "\x00") + "\x00" + addressOf(node.Destination, node.Title)
	case *ast.AutoLink:
		return string(node.URL(d.Source))
	case *ast.RawHTML:
		return onOneLine.Replace(string(node.Segments.Value(d.Source)))
	}
	return d.codeOf(node)
}

// rewordings returns the edits between two blocks' words. Those that only a blank separates are one.
func rewordings(before, after []word) (edits []linediff.Edit) {
	for _, edit := range editsBetween(keysOf(before), keysOf(after)) {
		if last := len(edits) - 1; last >= 0 && edit.NewStart == edits[last].NewEnd+1 && after[edits[last].NewEnd].text == " " {
			edits[last].OldEnd, edits[last].NewEnd = edit.OldEnd, edit.NewEnd
		} else {
			edits = append(edits, edit)
		}
	}
	return edits
}

// compareWords shows new words as inserted, with those that they replaced before them.
func (m marker) compareWords(before, after *block) {
	placeOf := func(index int) int {
		if index == len(after.words) {
			return math.MaxInt
		}
		return after.words[index].place
	}
	edits := rewordings(before.words, after.words)
	var cuts []int
	for _, edit := range edits {
		cuts = append(cuts, placeOf(edit.NewStart), placeOf(edit.NewEnd))
	}
	pieces, place := cutAt(leavesIn(after.node, style{}), slices.Compact(cuts)), 0
	for _, edit := range edits {
		for ; len(pieces) > 0 && place < placeOf(edit.NewStart); pieces = pieces[1:] {
			place += pieces[0].length()
		}
		if gone := m.earlier.drawRemoved(before.words[edit.OldStart:edit.OldEnd]); len(pieces) == 0 {
			putLast(after.node, gone)
		} else {
			putBefore(startedBy(pieces[0].node), gone)
		}
		for ; len(pieces) > 0 && place < placeOf(edit.NewEnd); pieces = pieces[1:] {
			place += pieces[0].length()
			m.later.spelledLinks[pieces[0].node] = true
			wrap(pieces[0].node, "<ins>", "</ins>")
		}
	}
}

// cutAt returns the leaves that take any room, with their text cut at some places, which are in order.
func cutAt(leaves []leaf, cuts []int) (pieces []leaf) {
	place := 0
	for _, l := range leaves {
		end := place + l.length()
		for ; len(cuts) > 0 && cuts[0] < end; cuts = cuts[1:] {
			if text, isText := l.node.(*ast.Text); isText && cuts[0] > place {
				pieces = append(pieces, leaf{cutOff(text, text.Segment.Start+cuts[0]-place), l.style})
				place = cuts[0]
			}
		}
		if l.length() > 0 {
			pieces = append(pieces, l)
		}
		place = end
	}
	return pieces
}

// startedBy returns the outermost node within a line that starts with a leaf. What was removed before it belongs outside its
// emphasis and its link.
func startedBy(node ast.Node) ast.Node {
	for node.PreviousSibling() == nil && node.Parent().Type() == ast.TypeInline {
		node = node.Parent()
	}
	return node
}

// drawRemoved returns words of an earlier text as removed, or "" if there are none.
func (d *drawing) drawRemoved(words []word) string {
	if len(words) == 0 {
		return ""
	}
	var drawn strings.Builder
	out := bufio.NewWriter(&drawn) // a builder takes everything
	for i, w := range words {
		if i == 0 || words[i-1].style != w.style {
			_, _ = out.WriteString(w.style.opening)
		}
		switch {
		case w.whole != nil:
			_, _ = out.WriteString(d.html(w.whole))
		case w.text == "\n":
			_, _ = out.WriteString("<br>")
		default:
			html.DefaultWriter.Write(out, []byte(w.text))
		}
		if i == len(words)-1 || words[i+1].style != w.style {
			_, _ = out.WriteString(w.style.closing)
		}
	}
	_ = out.Flush()
	return "<del data-added>" + drawn.String() + "</del>"
}
