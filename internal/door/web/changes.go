package web

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"github.com/groundplan/groundplan/internal/base/linediff"
)

// How a text is marked with what has changed in it. A reviewer approves on the strength of these marks, so they leave out only
// spacing and how the same Markdown is spelled. Blocks are paired first. One without a partner is shown whole, as added or removed,
// and partners are compared block by block, line by line or word by word.

// fate is what became of a whole block. It is "" for one that is still there.
type fate string

const (
	wasAdded   fate = "is-added"
	wasRemoved fate = "is-removed"
)

// opening returns a tag that shows the fate, and has a class, which may be "".
func (f fate) opening(tag, class string) string {
	switch class = strings.TrimSpace(class + " " + string(f)); {
	case class == "":
		return "<" + tag + ">"
	case f == wasRemoved:
		return fmt.Sprintf(`<%s class="%s" data-added>`, tag, class)
	}
	return fmt.Sprintf(`<%s class="%s">`, tag, class)
}

// content is what a block is made of.
type content int

const (
	ofBlocks content = iota
	ofWords
	ofLines
)

// block is a node as it is compared.
type block struct {
	node    ast.Node
	content content
	// kind is what two blocks must share to be partners. shape says in words how they may still differ, beyond their content.
	kind, shape string
	// key is the same for blocks that show the same.
	key      string
	children []*block
	words    []word
	lines    []byte
	known    vocabulary
}

func (d *drawing) blockOf(node ast.Node) *block {
	b := &block{node: node, kind: node.Kind().String(), shape: d.shapeOf(node)}
	switch node := node.(type) {
	case *ast.Paragraph, *ast.TextBlock: // a blank line anywhere in a list turns one into the other
		b.kind, b.content = "text", ofWords
	case *ast.Heading, *gfm.TableCell:
		b.content = ofWords
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		b.kind, b.content = "code", ofLines
	case *ast.HTMLBlock:
		b.kind, b.content = "html "+d.PartNamedBy(node), ofLines
	case *ast.LinkReferenceDefinition:
		b.content = ofLines
	case *gfm.Table:
		b.kind = fmt.Sprint("table of ", len(node.Alignments))
	}
	keys := []string{b.kind, b.shape}
	switch b.content {
	case ofWords:
		b.words = d.wordsIn(node)
		keys = append(keys, keysOf(b.words)...)
	case ofLines:
		b.lines = d.linesOf(node)
		keys = append(keys, string(b.lines))
	case ofBlocks:
		for child := range childrenOf(node) {
			b.children = append(b.children, d.blockOf(child))
		}
		keys = append(keys, b.childKeys()...)
	}
	b.key = digest(keys...)
	return b
}

func (d *drawing) shapeOf(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Heading:
		return fmt.Sprint("level ", node.Level)
	case *ast.List:
		if node.IsOrdered() {
			return fmt.Sprint("numbered from ", node.Start)
		}
		return "bullets"
	case *ast.ListItem:
		sign := d.signs[node]
		box := strings.ToLower(d.Text[sign.Start:sign.End])
		if said, isCommon := boxesInWords[box]; isCommon {
			return said
		}
		return box
	case *ast.Blockquote:
		if kind := d.alertKind(node); kind != "" {
			return kind
		}
		return "quote"
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return strings.TrimSpace("code " + d.fenceOf(node))
	case *gfm.TableCell:
		if node.Parent().Kind() == gfm.KindTableHeader {
			return "aligned: " + node.Alignment.String()
		}
	}
	return ""
}

var boxesInWords = map[string]string{"": "no box", "[ ]": "not ticked", "[x]": "ticked"}

func (b *block) childKeys() (keys []string) {
	for _, child := range b.children {
		keys = append(keys, child.key)
	}
	return keys
}

func (b *block) vocabulary() vocabulary {
	if b.known == nil {
		b.known = vocabulary{}.add(string(b.lines))
		for _, w := range b.words {
			b.known.add(w.text)
		}
		for _, child := range b.children {
			for known := range child.vocabulary() {
				b.known[known] = true
			}
		}
	}
	return b.known
}

// likenessTo rates a later block as this one's partner.
func (b *block) likenessTo(later *block) float64 {
	const faint = 0.01
	if b.kind != later.kind {
		return 0
	}
	likeness := b.vocabulary().likenessTo(later.vocabulary())
	switch kind := b.node.Kind(); {
	case likeness >= leastLikeness:
		return likeness
	case kind == gfm.KindTableHeader, kind == ast.KindList: // what is in them finds its own partners
		return faint + likeness
	case kind == gfm.KindTable, b.content == ofLines:
		return likeness
	}
	return 0
}

// marker marks a later text.
type marker struct{ earlier, later *drawing }

// markChanges marks in a drawing how it differs from an earlier one, and reports whether it does.
func markChanges(earlier, later *drawing) bool {
	before, after := earlier.blockOf(earlier.Root), later.blockOf(later.Root)
	marker{earlier, later}.compare(before, after)
	return before.key != after.key
}

// compare marks how a block differs from its partner.
func (m marker) compare(before, after *block) {
	if before.key == after.key {
		return
	}
	switch after.content {
	case ofWords:
		m.compareWords(before, after)
	case ofLines:
		m.later.patches[after.node] = linediff.Compare(before.lines, after.lines)
	case ofBlocks:
		m.compareChildren(before, after)
	}
	if before.shape != after.shape {
		noteShapes(before, after)
	}
}

func (m marker) compareChildren(before, after *block) {
	isRow := after.node.Kind() == gfm.KindTableRow || after.node.Kind() == gfm.KindTableHeader
	if isRow || len(before.children) == 1 && len(after.children) == 1 && before.children[0].kind == after.children[0].kind {
		for i, child := range after.children {
			m.compare(before.children[i], child)
		}
		return
	}
	var gone strings.Builder
	likeness := func(i, j int) float64 { return before.children[i].likenessTo(after.children[j]) }
	for _, pair := range align(before.childKeys(), after.childKeys(), likeness) {
		if pair.after == absent {
			gone.WriteString(m.earlier.html(m.earlier.markWhole(before.children[pair.before], wasRemoved)))
			continue
		}
		child := after.children[pair.after]
		if gone.Len() > 0 {
			putBefore(outermost(child.node), gone.String())
			gone.Reset()
		}
		if pair.before == absent {
			m.later.markWhole(child, wasAdded)
		} else {
			m.compare(before.children[pair.before], child)
		}
	}
	if gone.Len() > 0 {
		putLast(after.node, gone.String())
	}
}

// outermost returns a node with the markup that is wrapped around it.
func outermost(node ast.Node) ast.Node {
	for node.Parent().Kind() == kindOwnMarkup {
		node = node.Parent()
	}
	return node
}

// markWhole shows a block as added or removed, and returns the node that draws it.
func (d *drawing) markWhole(b *block, f fate) ast.Node {
	d.markContent(b, f)
	switch b.node.Kind() {
	case ast.KindListItem, gfm.KindTableRow, gfm.KindTableHeader: // nothing may stand between these and their parents
		d.fates[b.node] = f
	default:
		wrap(outermost(b.node), f.opening("div", ""), "</div>\n")
	}
	return outermost(b.node)
}

func (d *drawing) markContent(b *block, f fate) {
	switch {
	case b.content == ofLines:
		d.patches[b.node] = linediff.Compare(nil, b.lines)
	case b.content == ofWords && b.node.HasChildren():
		opening, closing := "<ins>", "</ins>"
		if f == wasRemoved {
			opening, closing = "<del data-added>", "</del>"
		}
		putBefore(b.node.FirstChild(), opening)
		putLast(b.node, closing)
		for _, link := range nodesOf(b.node, ast.KindLink) {
			d.spelledLinks[link] = true
		}
	}
	for _, child := range b.children {
		d.markContent(child, f)
	}
}

// noteShapes says that a block has another shape: after its first words if it starts with some, and else above it.
func noteShapes(before, after *block) {
	note := fmt.Sprintf(`<span class="reshaped" data-added><del>%s</del> <ins>%s</ins></span>`, escaped(before.shape), escaped(after.shape))
	switch {
	case after.content == ofWords:
		putLast(after.node, note)
	case len(after.children) > 0 && after.children[0].content == ofWords:
		putLast(after.children[0].node, note)
	case after.node.Kind() == ast.KindListItem:
		putLast(after.node, note)
	default:
		putBefore(outermost(after.node), `<p class="caption">`+note+"</p>")
	}
}
