package web

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/plan/step"
)

// How the blocks are drawn that models write beyond CommonMark: task lists, alerts and tables.

// sentenceBytes is the length from which a cell's text needs a column of some width.
const sentenceBytes = 30

var ownBlocks = []ast.NodeKind{
	ast.KindHeading, ast.KindListItem, ast.KindBlockquote, ast.KindFencedCodeBlock, ast.KindCodeBlock, ast.KindHTMLBlock,
	ast.KindLinkReferenceDefinition, gfm.KindTable, gfm.KindTableHeader, gfm.KindTableRow, gfm.KindTableCell,
}

// prepare takes the signs of tasks and alerts out of the tree, puts in what a table's rows have too many cells for, and names the
// places that links can lead to.
func (d *drawing) prepare() {
	_ = ast.Walk(d.Root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		if sign := d.SignOf(node); !sign.IsEmpty() {
			d.signs[node] = sign
			dropUpTo(node.FirstChild(), sign.End)
		} else if surplus := d.SurplusOf(node); !surplus.IsEmpty() {
			lastCell := node.LastChild()
			lastCell.AppendChild(lastCell, ast.NewTextSegment(text.NewSegment(surplus.Start, surplus.End)))
		}
		return ast.WalkContinue, nil
	})
	d.nameTargets()
}

// dropUpTo removes the text with which a block starts, up to an offset.
func dropUpTo(block ast.Node, offset int) {
	for first, isText := block.FirstChild().(*ast.Text); isText && first.Segment.Start < offset; first, isText = block.FirstChild().(*ast.Text) {
		if first.Segment.Stop > offset {
			first.Segment.Start = offset
		} else {
			block.RemoveChild(block, first)
		}
	}
}

func (d *drawing) aroundBlock(node ast.Node) (before, after string) {
	switch node := node.(type) {
	case *ast.Heading:
		return d.aroundHeading(node)
	case *ast.ListItem:
		return d.itemOpening(node), "</li>\n"
	case *ast.Blockquote:
		if kind := d.alertKind(node); kind != "" {
			return fmt.Sprintf(`<blockquote class="alert alert-%s"><p class="alert-title" data-added>%[1]s</p>`, kind), "</blockquote>\n"
		}
		return "<blockquote>", "</blockquote>\n"
	case *gfm.Table:
		return `<div class="sideways" tabindex="0"><table>`, "</table></div>\n"
	case *gfm.TableHeader:
		return "<thead>" + d.fates[node].opening("tr", ""), "</tr></thead>\n"
	case *gfm.TableRow:
		return d.fates[node].opening("tr", ""), "</tr>\n"
	case *gfm.TableCell:
		return aroundCell(node)
	}
	return d.drawLines(node), ""
}

// alertKind returns that of a quote, in lower case, or "" if it is no alert.
func (d *drawing) alertKind(quote ast.Node) string {
	sign := d.signs[quote]
	return strings.ToLower(strings.Trim(d.Text[sign.Start:sign.End], "[!]"))
}

// itemOpening draws a task's box. If the item is a step, its box shows the step's state, which is kept beside the text.
func (d *drawing) itemOpening(item *ast.ListItem) string {
	var status step.Status
	if blocks := slices.Collect(childrenOf(item)); len(blocks) > 0 && blocks[0].Lines().Len() > 0 {
		status = d.stepAt(blocks[0].Lines().At(0).Start)
	}
	class := "numbered"
	if sign, isTask := d.signs[item]; isTask {
		written := step.Todo
		if box, _ := doc.BoxAt(d.Text[sign.Start:sign.End]); box.IsTicked {
			written = step.Done
		}
		class, status = "task", cmp.Or(status, written)
	} else if status == "" || status == step.Todo {
		return d.fates[item].opening("li", "")
	}
	return d.fates[item].opening("li", class) + fmt.Sprintf(`<span class="box %s" role="img" aria-label="%[1]s"></span>`, status)
}

// stepAt returns the state of the step whose first line has an offset, or "".
func (d *drawing) stepAt(offset int) step.Status {
	at := sort.Search(len(d.steps), func(i int) bool { return d.steps[i].Start > offset }) - 1
	if at < 0 || strings.Contains(d.Text[d.steps[at].Start:offset], "\n") {
		return ""
	}
	return d.steps[at].Status
}

func aroundCell(cell *gfm.TableCell) (before, after string) {
	tag, attributes := "td", ""
	if cell.Parent().Kind() == gfm.KindTableHeader {
		tag = "th"
	}
	if cell.Alignment != gfm.AlignNone { // the content policy allows no style attribute
		attributes = fmt.Sprintf(` align="%s"`, cell.Alignment)
	}
	if written := doc.Extent(cell); written.End-written.Start >= sentenceBytes {
		attributes += ` class="sentence"`
	}
	return "<" + tag + attributes + ">", "</" + tag + ">\n"
}
