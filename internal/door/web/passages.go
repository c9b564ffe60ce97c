package web

import (
	"fmt"
	"slices"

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

// markPassages highlights the passages. Text is cut at their ends, and code is highlighted whole.
func markPassages(root ast.Node, passages []passage) {
	if len(passages) == 0 {
		return
	}
	for _, leaf := range nodesOf(root, ast.KindText, ast.KindCodeSpan, ast.KindFencedCodeBlock, ast.KindCodeBlock) {
		for _, piece := range cutAtPassages(leaf, passages) {
			at := spanOf(piece)
			if i := slices.IndexFunc(passages, func(p passage) bool { return max(p.Start, at.Start) < min(p.End, at.End) }); i >= 0 {
				highlightPassage(piece, passages[i].thread)
			}
		}
	}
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
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		if lines := node.Lines(); lines.Len() > 0 {
			return review.Span{Start: lines.At(0).Start, End: lines.At(lines.Len() - 1).Stop}
		}
	}
	return review.Span{}
}

func highlightPassage(node ast.Node, thread uuid.UUID) {
	tag := "mark"
	if node.Type() == ast.TypeBlock {
		tag = "div"
	}
	wrap(node, fmt.Sprintf(`<%s class="passage" data-thread="%s">`, tag, thread), "</"+tag+">")
}
