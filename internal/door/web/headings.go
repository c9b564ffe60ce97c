package web

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// heading is a line of a document's outline. Depth is 0 for the outermost.
type heading struct {
	ID, Text string
	Depth    int
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func sectionID(title string) string { return "section-" + strings.Join(wordsOf(title), "-") }

// anchorKey is what a heading and the anchors that GitHub and other tools make of it have in common: its letters and digits.
func anchorKey(title string) string { return strings.Join(wordsOf(title), "") }

// fileKey is the anchorKey of a file in a plan that is a folder. No heading has such a key.
func fileKey(name string) string { return "/" + name }

// nameTargets gives an id to each of a document's headings, and to each of its files if it is a folder.
func (d *drawing) nameTargets() {
	if !d.isDocument || d.isRemoved {
		return
	}
	var enclosing []int // the levels of the headings above the one at hand, as they were written
	idCounts, keyCounts := map[string]int{}, map[string]int{}
	for i, node := range nodesOf(d.Root, ast.KindHeading, ast.KindHTMLBlock) {
		switch node := node.(type) {
		case *ast.HTMLBlock:
			if name := d.PartNamedBy(node); name != "" && d.targets[fileKey(name)] == "" {
				d.targets[fileKey(name)] = fmt.Sprint("part-", i)
				putBefore(node, fmt.Sprintf(`<div id="part-%d"></div>`, i))
			}
		case *ast.Heading:
			enclosing = slices.DeleteFunc(enclosing, func(level int) bool { return level >= node.Level })
			title := plainText(d.Source, node)
			found := heading{Text: source.Printable(title, 120), Depth: len(enclosing)}
			found.ID = sectionID(found.Text)
			if idCounts[found.ID]++; idCounts[found.ID] > 1 {
				found.ID += fmt.Sprint("--", idCounts[found.ID])
			}
			key := anchorKey(title)
			if keyCounts[key]++; keyCounts[key] > 1 { // GitHub calls the second "goal-1"
				key += strconv.Itoa(keyCounts[key] - 1)
			}
			d.targets[key], d.headingOf[node] = found.ID, len(d.headings)
			enclosing, d.headings = append(enclosing, node.Level), append(d.headings, found)
		}
	}
}

// aroundHeading keeps the size that was written, but gives the level that follows from the headings before it, below the page's own.
func (d *drawing) aroundHeading(node *ast.Heading) (before, after string) {
	switch {
	case !d.isDocument:
		return `<p class="heading">`, "</p>\n"
	case d.isRemoved:
		return fmt.Sprintf(`<p class="h%d">`, node.Level), "</p>\n"
	}
	found := d.headings[d.headingOf[node]]
	level := min(2+found.Depth, 6)
	return fmt.Sprintf(`<h%d class="h%d" id="%s">`, level, node.Level, found.ID), fmt.Sprintf("</h%d>\n", level)
}

// outlineOf keeps two levels of headings, below the title if the document has one.
func outlineOf(headings []heading) (outline []heading) {
	const most = 200
	hasTitle := len(headings) > 1 && !slices.ContainsFunc(headings[1:], func(h heading) bool { return h.Depth == 0 })
	for _, h := range headings {
		if hasTitle {
			h.Depth--
		}
		if (h.Depth == 0 || h.Depth == 1) && h.Text != "" && len(outline) < most {
			outline = append(outline, h)
		}
	}
	return outline
}
