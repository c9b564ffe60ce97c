package claim

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/groundplan/groundplan/internal/check/doc"
)

// Silence is a comment that keeps some rules quiet about a block.
type Silence struct {
	Rules      []string
	Text, Line int
	Block      doc.Span
}

// ignoreComment has the names of rules, and perhaps a reason after a colon, a dash or a bracket.
var ignoreComment = regexp.MustCompile(`(?i)^\s*<!--\s*groundplan\s*[:：]\s*ignore\b((?:[\s,]+\w[\w-]*\b)*)`)

// silenceNext reads a block of HTML, which may be a comment about the next block that is no comment.
func (r *reader) silenceNext(comment *ast.HTMLBlock) {
	whole := doc.Extent(comment)
	if comment.HasClosure() {
		whole.End = comment.ClosureLine.Stop
	}
	const mostStacked = 10
	next := doc.Next(comment)
	for stacked := 0; next != nil && next.Kind() == ast.KindHTMLBlock && stacked < mostStacked; stacked++ {
		next = doc.Next(next)
	}
	r.silence(whole, next)
}

// silence reads some HTML, which may be a comment about a block. The block is nil at the end of the text.
func (r *reader) silence(html doc.Span, block ast.Node) {
	match := ignoreComment.FindStringSubmatch(html.In(r.text))
	if match == nil {
		return
	}
	found := Silence{Rules: strings.Fields(strings.ToLower(strings.ReplaceAll(match[1], ",", " "))), Text: r.number, Line: r.document.LineAt(html.Start)}
	if block != nil {
		found.Block = doc.Between(r.document.StartOf(block), r.document.EndOf(block))
	}
	r.plan.Silences = append(r.plan.Silences, found)
}
