package doc

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

// Where a page shows other text than the tree has. The page and the search for a quoted passage must agree on that.

var (
	alertSign = regexp.MustCompile(`(?i)^\[!(?:note|tip|important|warning|caution)\]\s*$`)
	lineBreak = regexp.MustCompile(`^<(?i:br) ?/?>$`)
)

// SignOf returns the bytes of a task's box, such as "[x]", or of an alert's kind, such as "[!NOTE]". It is empty for any block
// but a list's item or a quote that starts with one.
func (d *Document) SignOf(block ast.Node) Span {
	first := block.FirstChild()
	if first == nil || first.Kind() != ast.KindParagraph && first.Kind() != ast.KindTextBlock {
		return Span{}
	}
	if first.Lines().Len() == 0 || first.FirstChild() == nil || first.FirstChild().Kind() != ast.KindText { // a link may be called x
		return Span{}
	}
	at := first.Lines().At(0)
	line := d.Text[at.Start:at.Stop]
	_, hasBox := BoxAt(line)
	if hasBox && block.Kind() == ast.KindListItem || block.Kind() == ast.KindBlockquote && alertSign.MatchString(line) {
		return Span{at.Start, at.Start + strings.IndexByte(line, ']') + 1}
	}
	return Span{}
}

// SurplusOf returns what a table's row has after its last column. Markdown drops that, but an agent would read it, so a page shows it.
// It is empty for any other block.
func (d *Document) SurplusOf(row ast.Node) Span {
	if row.Kind() != gfm.KindTableRow || row.LastChild() == nil || row.LastChild().Lines().Len() == 0 {
		return Span{}
	}
	end := Extent(row.LastChild()).End
	rest, _, _ := strings.Cut(d.Text[end:], "\n")
	return Span{end, end + len(strings.TrimRight(rest, "| \t\r"))}
}

// IsLineBreak reports whether some HTML is the one tag that is honoured, since a table's cell has no other way to break a line.
func IsLineBreak(html []byte) bool { return lineBreak.Match(html) }

// PartNamedBy returns the name of the file, or the folder's path with a slash, that a block of HTML marks. It is "" for any other.
func (d *Document) PartNamedBy(block *ast.HTMLBlock) string {
	if block.Lines().Len() != 1 || block.HasClosure() { // the rest of it would be hidden
		return ""
	}
	line := string(block.Lines().Value(d.Source))
	if folder := FolderMarkedBy(line); folder != "" {
		return folder + "/"
	}
	return FileMarkedBy(line)
}
