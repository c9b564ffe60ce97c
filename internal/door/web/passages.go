package web

import (
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/yuin/goldmark/ast"

	"github.com/groundplan/groundplan/internal/plan/review"
)

// passage is the bytes of one text that an open thread hangs on.
type passage struct {
	review.Span
	thread uuid.UUID
}

// passagesOf returns those of the open threads in a text that starts at an offset, the shortest first.
func passagesOf(threads []review.Thread, offset int) (passages []passage) {
	for _, thread := range threads {
		if !thread.Resolved && thread.At.End > offset {
			passages = append(passages, passage{review.Span{Start: thread.At.Start - offset, End: thread.At.End - offset}, thread.ID})
		}
	}
	slices.SortStableFunc(passages, func(a, b passage) int { return (a.End - a.Start) - (b.End - b.Start) })
	return passages
}

// markPassages highlights the passages. Text is cut at their ends, and a span of code is highlighted whole. The lines of a block of
// code are highlighted as they are drawn.
func (d *drawing) markPassages() {
	if len(d.passages) == 0 {
		return
	}
	for _, leaf := range nodesOf(d.Root, ast.KindText, ast.KindCodeSpan) {
		for _, piece := range cutAtPassages(leaf, d.passages) {
			if opening, closing := d.passageTags(spanOf(piece)); opening != "" {
				wrap(piece, opening, closing)
			}
		}
	}
}

// passageTags returns those that go around some bytes, which name the threads on them, the shortest first. They are "" if there are none.
func (d *drawing) passageTags(at review.Span) (opening, closing string) {
	const mostNamed = 8
	var threads []string
	for _, p := range d.passages {
		if max(p.Start, at.Start) < min(p.End, at.End) && len(threads) < mostNamed {
			threads = append(threads, p.thread.String())
		}
	}
	if len(threads) == 0 {
		return "", ""
	}
	return `<mark class="passage" data-threads="` + strings.Join(threads, " ") + `">`, "</mark>"
}

// cutAtPassages cuts a text node wherever a passage starts or ends, and returns the pieces. Any other node stays whole.
func cutAtPassages(node ast.Node, passages []passage) []ast.Node {
	last, isText := node.(*ast.Text)
	if !isText {
		return []ast.Node{node}
	}
	var cuts []int
	for _, p := range passages {
		for _, cut := range [...]int{p.Start, p.End} {
			if last.Segment.Start < cut && cut < last.Segment.Stop {
				cuts = append(cuts, cut)
			}
		}
	}
	slices.Sort(cuts)
	var pieces []ast.Node
	for _, cut := range slices.Compact(cuts) {
		pieces = append(pieces, cutOff(last, cut))
	}
	return append(pieces, last)
}

func spanOf(node ast.Node) review.Span {
	switch node := node.(type) {
	case *ast.Text:
		return review.Span{Start: node.Segment.Start, End: node.Segment.Stop}
	case *ast.CodeSpan:
		if node.HasChildren() {
			return review.Span{Start: spanOf(node.FirstChild()).Start, End: spanOf(node.LastChild()).End}
		}
	}
	return review.Span{}
}
