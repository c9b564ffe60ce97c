package web

import (
	"iter"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// Ways to put marks into the tree of a text.

// ownMarkup is HTML of our own, around the node that is its child if it has one. No text parses to one, so none can be faked.
type ownMarkup struct {
	ast.BaseInline
	before, after string
}

var kindOwnMarkup = ast.NewNodeKind("OwnMarkup")

func (*ownMarkup) Kind() ast.NodeKind { return kindOwnMarkup }

func (c *ownMarkup) Dump(text []byte, level int) { ast.DumpHelper(c, text, level, nil, nil) }

// wrap puts our own HTML around a node.
func wrap(node ast.Node, before, after string) {
	mark := &ownMarkup{before: before, after: after}
	node.Parent().ReplaceChild(node.Parent(), node, mark)
	mark.AppendChild(mark, node)
}

// putBefore puts our own HTML before a node.
func putBefore(node ast.Node, html string) {
	node.Parent().InsertBefore(node.Parent(), node, &ownMarkup{before: html})
}

// putLast puts our own HTML after all that is in a node.
func putLast(node ast.Node, html string) { node.AppendChild(node, &ownMarkup{before: html}) }

// childrenOf yields a node's children, as they were before any was wrapped.
func childrenOf(node ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			within := child
			for within != nil && within.Kind() == kindOwnMarkup {
				within = within.FirstChild()
			}
			if within != nil && !yield(within) {
				return
			}
		}
	}
}

// nodesOf returns, in order, the outermost nodes in a tree that are of some kinds.
func nodesOf(root ast.Node, kinds ...ast.NodeKind) (found []ast.Node) {
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		for _, kind := range kinds {
			if entering && node.Kind() == kind {
				found = append(found, node)
				return ast.WalkSkipChildren, nil
			}
		}
		return ast.WalkContinue, nil
	})
	return found
}

// cutOff makes a node of the text before an offset. The node itself keeps the rest, and its line break.
func cutOff(node *ast.Text, offset int) *ast.Text {
	piece := ast.NewTextSegment(text.NewSegment(node.Segment.Start, offset))
	node.Parent().InsertBefore(node.Parent(), node, piece)
	node.Segment.Start = offset
	return piece
}

func endsLine(node *ast.Text) bool { return node.SoftLineBreak() || node.HardLineBreak() }

// plainText returns the words in a node, without their marks.
func plainText(source []byte, node ast.Node) string {
	var plain []byte
	for _, leaf := range nodesOf(node, ast.KindText) {
		if leaf, isText := leaf.(*ast.Text); isText {
			plain = append(plain, leaf.Segment.Value(source)...)
		}
	}
	return string(plain)
}
