package web

import (
	"bytes"
	"strings"
	"time"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/yuin/goldmark/ast"

	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// How the blocks are drawn that are shown line for line: code, HTML, and the definitions of links.

// linesOf returns such a block's text, with a line feed after each line.
func (d *drawing) linesOf(block ast.Node) []byte {
	written := block.Lines().Value(d.Source)
	if html, isHTML := block.(*ast.HTMLBlock); isHTML && html.HasClosure() {
		written = append(written, html.ClosureLine.Value(d.Source)...)
	}
	var even []byte
	for line := range bytes.Lines(written) {
		even = append(append(even, bytes.TrimRight(line, "\r\n")...), '\n')
	}
	return even
}

// fenceOf returns what follows the opening fence of a block of code: its language, and any more.
func (d *drawing) fenceOf(block ast.Node) string {
	if fenced, isFenced := block.(*ast.FencedCodeBlock); isFenced && fenced.Info != nil {
		return strings.TrimSpace(string(fenced.Info.Segment.Value(d.Source)))
	}
	return ""
}

func (d *drawing) drawLines(block ast.Node) string {
	switch block := block.(type) {
	case *ast.LinkReferenceDefinition:
		if d.patches[block] == nil { // it matters only when it changes
			return ""
		}
		return `<pre class="plain" data-added>` + d.markedLines(block, nil) + "</pre>\n"
	case *ast.HTMLBlock:
		if name := d.PartNamedBy(block); name != "" {
			return d.drawPartName(block, name)
		}
		return `<pre class="plain"><code>` + d.markedLines(block, nil) + "</code></pre>\n"
	}
	language, caption, _ := strings.Cut(d.fenceOf(block), " ")
	lexer := d.lexerFor(language)
	if strings.EqualFold(language, "mermaid") {
		caption = strings.TrimSpace("A Mermaid diagram, shown as its source " + caption)
	} else if lexer == nil && d.patches[block] != nil { // nothing else would show that it is there
		caption = d.fenceOf(block)
	}
	if caption != "" {
		caption = `<p class="caption" data-added>` + string(escaped(caption)) + "</p>"
	}
	return caption + `<pre tabindex="0"><code>` + d.markedLines(block, lexer) + "</code></pre>\n"
}

// drawPartName draws where a file begins in a plan that is a folder, or the folder's path.
func (d *drawing) drawPartName(block ast.Node, name string) string {
	class, html := "file-name", string(escaped(name))
	if strings.HasSuffix(name, "/") {
		class = "folder-name"
	}
	if d.isRemoved {
		html = "<del data-added>" + html + "</del>"
	} else if d.patches[block] != nil {
		html = "<ins>" + html + "</ins>"
	}
	return `<p class="` + class + `" data-added>` + html + "</p>\n"
}

// markedLines returns a block's lines, coloured, with those that were removed from it among them.
func (d *drawing) markedLines(block ast.Node, lexer chroma.Lexer) string {
	var html strings.Builder
	lines, done := coloured(lexer, string(d.linesOf(block)), d.deadline), 0
	writeUpTo := func(end int, before, after string) {
		for ; done < end; done++ {
			var opening, closing string
			if written := block.Lines(); done < written.Len() {
				opening, closing = d.passageTags(review.Span{Start: written.At(done).Start, End: written.At(done).Stop})
			}
			html.WriteString(before + opening + string(lines[done]) + closing + "\n" + after)
		}
	}
	if d.isRemoved {
		writeUpTo(len(lines), "<del data-added>", "</del>")
	} else if patch := d.patches[block]; patch != nil {
		for _, edit := range patch.Edits {
			writeUpTo(edit.NewStart, "", "")
			for _, line := range patch.Old[edit.OldStart:edit.OldEnd] {
				html.WriteString("<del data-added>" + string(escaped(string(line))) + "</del>")
			}
			writeUpTo(edit.NewEnd, "<ins>", "</ins>")
		}
	}
	writeUpTo(len(lines), "", "")
	return html.String()
}

// lexerFor takes a fence's language, or the path that some agents put there. It may return nil.
func (d *drawing) lexerFor(language string) chroma.Lexer {
	const longestName = 300
	if language == "" || len(language) > longestName || time.Now().After(d.deadline) {
		return nil
	}
	return lexers.Get(source.Base(language[strings.LastIndexByte(language, ':')+1:]))
}
