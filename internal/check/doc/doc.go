// Package doc is the one parse of a plan's Markdown. The check, the steps, the anchors of comments and the pages all read a
// Document, so they agree on where each block is. It does no I/O.
package doc

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"

	"github.com/groundplan/groundplan/internal/base/markdown"
	"github.com/groundplan/groundplan/internal/check/lang"
)

// Document is a parsed text.
type Document struct {
	markdown.Document
	// Text is Source. Each of its bytes is at the offset that it had in the text that was given.
	Text string
	// Lexicon reads the languages of the document's prose.
	Lexicon func() lang.Lexicon

	lineEnds []int
}

// Parse reads a plan, however an editor saved it. Its only error is *markdown.LimitError.
func Parse(text string) (*Document, error) {
	d := &Document{}
	for at := range len(text) {
		if text[at] == '\n' || text[at] == '\r' && !strings.HasPrefix(text[at+1:], "\n") {
			d.lineEnds = append(d.lineEnds, at)
		}
	}
	even := []byte(text)
	for _, at := range d.lineEnds {
		even[at] = '\n'
	}
	rest, _ := strings.CutPrefix(string(even), "\ufeff") // the mark would hide what the first line is
	d.Text, d.Lexicon = strings.Repeat("\n", len(text)-len(rest))+FenceFrontMatter(rest), sync.OnceValue(d.detect)
	var err error
	d.Document, err = markdown.Parse(d.Text)
	return d, err
}

// FrontMatter matches YAML or TOML at the top of a text, and captures its closing mark.
var FrontMatter = regexp.MustCompile(`\A(?:---|\+\+\+)[ \t\r]*\n(?:#.*\n|\r?\n)*[\w"'-]+[ \t]*[:=].*\n` +
	`(?:.*\n)*?(---|\+\+\+|\.\.\.)[ \t\r]*(?:\n|\z)`)

// FenceFrontMatter makes front matter a block of code, since it would read as a heading. No byte moves.
func FenceFrontMatter(text string) string {
	const fence = "~~~"
	at := FrontMatter.FindStringSubmatchIndex(text)
	if at == nil {
		return text
	}
	return fence + text[len(fence):at[2]] + fence + text[at[3]:]
}

func (d *Document) detect() lang.Lexicon {
	const sampleBytes = 16 << 10
	var prose strings.Builder
	_ = ast.Walk(d.Root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if text, isText := node.(*ast.Text); isText && entering && !text.IsRaw() && prose.Len() < sampleBytes {
			prose.WriteString(d.Text[text.Segment.Start:min(text.Segment.Stop, text.Segment.Start+sampleBytes)] + " ")
		}
		return ast.WalkContinue, nil
	})
	return lang.Detect(prose.String())
}

// LineAt returns the line of an offset, counted from 1.
func (d *Document) LineAt(offset int) int {
	before, _ := slices.BinarySearch(d.lineEnds, offset)
	return before + 1
}

// Extent returns the bytes of a block's own lines.
func Extent(block ast.Node) Span {
	lines := block.Lines()
	if lines.Len() == 0 {
		return Span{}
	}
	return Span{lines.At(0).Start, lines.At(lines.Len() - 1).Stop}
}

// StartOf returns where the line starts on which a block does.
func (d *Document) StartOf(block ast.Node) int {
	at := block.Pos()
	if block.Lines().Len() > 0 && block.Kind() != ast.KindFencedCodeBlock {
		at = block.Lines().At(0).Start
	}
	if at < 0 {
		return len(d.Text)
	}
	return strings.LastIndexByte(d.Text[:at], '\n') + 1
}

// EndOf returns where the next block starts that is not within a block.
func (d *Document) EndOf(block ast.Node) int {
	if next := Next(block); next != nil {
		return d.StartOf(next)
	}
	return len(d.Text)
}

// Next returns the first block after one that is not within it, or nil.
func Next(block ast.Node) ast.Node {
	for block != nil && block.NextSibling() == nil {
		block = block.Parent()
	}
	if block == nil {
		return nil
	}
	return block.NextSibling()
}
