package web

import (
	"cmp"
	"fmt"
	"regexp"
	"sort"
	"strings"
	"time"
	"unicode"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/yuin/goldmark/ast"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/plan/step"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// heading is a line of a document's outline. Depth is 0 for the outermost.
type heading struct {
	ID, Text string
	Depth    int
}

// blockRenderer draws what models write beyond CommonMark: task lists, alerts, wide tables and coloured code.
type blockRenderer struct {
	prose
	deadline time.Time
	changes  changes

	headings []heading
	// levels are those of the headings that enclose the one at hand, as they were written.
	levels []int
	ids    map[string]int
	// openings replace the tags of some list items and quotes.
	openings map[ast.Node]string
}

var alertMarker = regexp.MustCompile(`(?i)^\[!(note|tip|important|warning|caution)\]\s*$`)

// prepare takes the markers of tasks and alerts out of the text, and notes what to draw in their place.
func (b *blockRenderer) prepare(document *doc.Document) {
	b.openings, b.ids = map[ast.Node]string{}, map[string]int{}
	_ = ast.Walk(document.Root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		first := node.FirstChild()
		if !entering || first == nil || first.Kind() != ast.KindParagraph && first.Kind() != ast.KindTextBlock || first.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		line := first.Lines().At(0)
		text := line.Value(document.Source)
		if box, hasBox := doc.BoxAt(string(text)); hasBox && node.Kind() == ast.KindListItem && dropUpTo(first, line.Start+len("[ ]")) {
			b.openings[node] = b.taskOpening(line.Start, box.IsTicked)
		} else if status := b.stepAt(line.Start); node.Kind() == ast.KindListItem && status != "" && status != step.Todo {
			b.openings[node] = fmt.Sprintf(`<li class="numbered"><span class="box %s" role="img" aria-label="%[1]s"></span>`, status)
		} else if alert := alertMarker.FindSubmatch(text); alert != nil && node.Kind() == ast.KindBlockquote && dropUpTo(first, line.Stop) {
			b.openings[node] = fmt.Sprintf(`<blockquote class="alert alert-%s"><p class="alert-title" data-added>%[1]s</p>`,
				strings.ToLower(string(alert[1])))
		}
		return ast.WalkContinue, nil
	})
}

// dropUpTo removes a block's text before an offset, unless the block starts with something else.
func dropUpTo(block ast.Node, offset int) bool {
	text, isText := block.FirstChild().(*ast.Text)
	if !isText {
		return false
	}
	for ; isText && text.Segment.Start < offset; text, isText = block.FirstChild().(*ast.Text) {
		if text.Segment.Stop > offset {
			text.Segment.Start = offset
		} else {
			block.RemoveChild(block, text)
		}
	}
	return true
}

// taskOpening draws a task's box. If the task is a step, the box shows the step's state, which is kept beside the text.
func (b *blockRenderer) taskOpening(offset int, isTicked bool) string {
	status := step.Todo
	if isTicked {
		status = step.Done
	}
	return fmt.Sprintf(`<li class="task"><span class="box %s" role="img" aria-label="%[1]s"></span>`, cmp.Or(b.stepAt(offset), status))
}

// stepAt returns the state of the step whose first line has an offset, or "".
func (b *blockRenderer) stepAt(offset int) step.Status {
	at := sort.Search(len(b.steps), func(i int) bool { return b.steps[i].Start > offset }) - 1
	if at < 0 || strings.Contains(b.text[b.steps[at].Start:offset], "\n") {
		return ""
	}
	return b.steps[at].Status
}

func (b *blockRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	register(registry, b.around, ast.KindHeading, ast.KindListItem, ast.KindBlockquote, ast.KindFencedCodeBlock, ast.KindCodeBlock, table.KindTable)
}

func (b *blockRenderer) around(text []byte, node ast.Node) (before, after string) {
	switch node := node.(type) {
	case *ast.Heading:
		return b.heading(text, node)
	case *ast.ListItem:
		return cmp.Or(b.openings[node], "<li>"), "</li>\n"
	case *ast.Blockquote:
		return cmp.Or(b.openings[node], "<blockquote>"), "</blockquote>\n"
	case *table.Table:
		return `<div class="sideways" tabindex="0"><table>`, "</table></div>\n"
	case *ast.FencedCodeBlock:
		return b.code(text, node, string(node.Language(text))), ""
	}
	return b.code(text, node, ""), ""
}

// heading keeps the size that was written, but gives the level that follows from the headings before it, below the page's own.
func (b *blockRenderer) heading(text []byte, node *ast.Heading) (before, after string) {
	if !b.isDocument {
		return `<p class="heading">`, "</p>\n"
	}
	for len(b.levels) > 0 && b.levels[len(b.levels)-1] >= node.Level {
		b.levels = b.levels[:len(b.levels)-1]
	}
	found := heading{Text: source.Printable(plainText(text, node), 120), Depth: len(b.levels)}
	words := strings.FieldsFunc(strings.ToLower(found.Text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	found.ID = "section-" + strings.Join(words, "-")
	if b.ids[found.ID]++; b.ids[found.ID] > 1 {
		found.ID += fmt.Sprint("--", b.ids[found.ID])
	}
	b.levels, b.headings = append(b.levels, node.Level), append(b.headings, found)
	level := min(2+found.Depth, 6)
	return fmt.Sprintf(`<h%d class="h%d" id="%s">`, level, node.Level, found.ID), fmt.Sprintf("</h%d>\n", level)
}

func plainText(text []byte, node ast.Node) string {
	var plain strings.Builder
	_ = ast.Walk(node, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if leaf, isText := node.(*ast.Text); isText && entering {
			plain.Write(leaf.Segment.Value(text))
		}
		return ast.WalkContinue, nil
	})
	return plain.String()
}

func (b *blockRenderer) code(text []byte, node ast.Node, language string) string {
	var html strings.Builder
	if strings.EqualFold(language, "mermaid") {
		html.WriteString(`<p class="caption" data-added>A Mermaid diagram, shown as its source</p>`)
	}
	html.WriteString(`<pre tabindex="0"><code>`)
	segments := node.Lines()
	for i, line := range coloured(b.lexerFor(language), string(segments.Value(text)), b.deadline) {
		if i < segments.Len() && b.changes.touches(segments.At(i).Start, segments.At(i).Stop) {
			line = "<ins>" + line + "</ins>"
		}
		html.WriteString(string(line) + "\n")
	}
	return html.String() + "</code></pre>\n"
}

// lexerFor takes a fence's language, or the path that some agents put there. It may return nil.
func (b *blockRenderer) lexerFor(language string) chroma.Lexer {
	const longestName = 300
	if language == "" || len(language) > longestName || time.Now().After(b.deadline) {
		return nil
	}
	return lexers.Get(source.Base(language[strings.LastIndexByte(language, ':')+1:]))
}
