package web

import (
	"fmt"
	"html/template"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/doc"
)

// How links, HTML and code are drawn within a line.

var ownInlines = []ast.NodeKind{ast.KindRawHTML, ast.KindImage, ast.KindLink, ast.KindAutoLink, gfm.KindStrikethrough, kindOwnMarkup}

func (d *drawing) aroundInline(node ast.Node) (before, after string) {
	switch node := node.(type) {
	case *ownMarkup:
		return node.before, node.after
	case *ast.RawHTML:
		if raw := node.Segments.Value(d.Source); !doc.IsLineBreak(raw) {
			return template.HTMLEscapeString(string(raw)), ""
		}
		return "<br>", ""
	case *ast.Image:
		return "<span data-added>[image: </span>", "<span data-added> " + addressOf(node.Destination, node.Title) + "]</span>"
	case *ast.Link:
		return d.aroundLink(node)
	case *ast.AutoLink:
		label := template.HTMLEscapeString(string(node.Label(d.Source)))
		if opening := webLink(string(node.URL(d.Source))); opening != "" && !d.isRemoved {
			return opening + label, "</a>"
		}
		return label, ""
	}
	return "<s>", "</s>" // del is for what a revision removed
}

func addressOf(destination, title []byte) string {
	return template.HTMLEscapeString(strings.TrimSpace(string(destination) + " " + string(title)))
}

// aroundLink spells out the address of a link that leads nowhere here, or that has changed.
func (d *drawing) aroundLink(link *ast.Link) (before, after string) {
	if address := string(link.Destination); !d.citedLinks[link] && !d.isRemoved {
		if before = webLink(address); before == "" {
			before = d.localLink(address)
		}
	}
	if before != "" {
		after = "</a>"
	}
	if d.spelledLinks[link] || before == "" && !d.citedLinks[link] {
		after += `<span class="address" data-added> (` + addressOf(link.Destination, link.Title) + ")</span>"
	}
	return before, after
}

// webLink returns the tag that opens a link to the web, or "" for any other address.
func webLink(address string) string {
	if parsed, err := url.Parse(address); err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return ""
	}
	return `<a rel="noreferrer nofollow" href="` + template.HTMLEscapeString(address) + `">`
}

// localLink returns the tag that opens a link within the text or, in a file of the repository, to another. It may be "".
func (d *drawing) localLink(address string) string {
	to, err := url.Parse(address)
	if err != nil || to.Scheme != "" || to.Host != "" {
		return ""
	}
	href := ""
	if id := d.targetOf(to); id != "" {
		href = "#" + id
	} else if d.path != "" && to.Path != "" {
		href = d.fileLink(to)
	}
	if href == "" {
		return ""
	}
	return `<a href="` + template.HTMLEscapeString(href) + `">`
}

// targetOf returns the id that an address leads to within the plan, or "".
func (d *drawing) targetOf(to *url.URL) string {
	file, section := d.targets[fileKey(path.Clean(to.Path))], d.targets[anchorKey(to.Fragment)]
	switch {
	case to.Path != "" && file == "":
		return ""
	case to.Fragment == "":
		return file
	case !d.isDocument: // a remark on the plan means one of the plan's
		return sectionID(to.Fragment)
	case section != "":
		return section
	}
	return file
}

var lineAnchor = regexp.MustCompile(`^L\d+(?:-L\d+)?$`)

// fileLink returns the page of a file that a file of the repository links to, or "" if that is outside the repository.
func (d *drawing) fileLink(to *url.URL) string {
	target := path.Join(path.Dir(d.path), to.Path)
	if strings.HasPrefix(to.Path, "/") {
		target = path.Clean(to.Path)[1:]
	}
	if strings.HasPrefix(target+"/", "../") {
		return ""
	}
	if target == "." {
		target = ""
	}
	link := sourceLink(d.plan, citation.Target{Path: target})
	switch {
	case to.Fragment == "":
		return link
	case lineAnchor.MatchString(to.Fragment):
		return link + "#" + to.Fragment
	}
	return link + "#" + sectionID(to.Fragment)
}

// codeOf returns a span of code as it is shown.
func (d *drawing) codeOf(span ast.Node) string {
	return onOneLine.Replace(plainText(d.Source, span))
}

var onOneLine = strings.NewReplacer("\r\n", " ", "\n", " ")

// breakable lets a path break after each folder and, on a narrow screen, a name between its words.
var breakable = strings.NewReplacer("/", "/<wbr>", "_", `_<wbr class="cramped">`, ".", `<wbr class="cramped">.`)

// drawCodeSpan makes code in a table breakable, since it would take the room of the other columns.
func (d *drawing) drawCodeSpan(w util.BufWriter, _ []byte, span ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	code, block := template.HTMLEscapeString(d.codeOf(span)), span
	for block.Type() != ast.TypeBlock {
		block = block.Parent()
	}
	if block.Kind() == gfm.KindTableCell {
		code = breakable.Replace(code)
	}
	_, err := fmt.Fprintf(w, "<code>%s</code>", code)
	return ast.WalkSkipChildren, err
}
