package web

import (
	"fmt"
	"html/template"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/step"
)

// prose is text that a model or a person wrote, and what the page is to show beside it.
type prose struct {
	text string
	// isDocument gives the text headings of its own. Otherwise they are only bold.
	isDocument bool
	// number is the text's in the report.
	number   int
	report   citation.Report
	passages []passage
	// earlier is the text as the reader knew it, if what has changed is to be marked.
	earlier *string
	steps   []step.WithPaths
}

type rendered struct {
	HTML     template.HTML
	Headings []heading
}

// markdown renders prose. HTML in it is shown as text, an image is never loaded, and only web links are links. Text that is past
// a limit of Markdown is shown whole, as it is.
func (v visit) markdown(p prose) (page rendered) {
	// This fails only when the visitor has left.
	_ = v.plan.Share().Run(v.r.Context(), func() error {
		page = p.render(v.plan.Site(), v.plan.ID)
		return nil
	})
	return page
}

// remark renders text whose citations are not checked, such as a comment.
func (v visit) remark(text string) template.HTML { return v.markdown(prose{text: text}).HTML }

func (p prose) render(site claim.Site, id plan.ID) (page rendered) {
	var out strings.Builder
	// Marks are put into the tree, so it is the page's own.
	if document, err := doc.Parse(p.text); err != nil {
		fmt.Fprintf(&out, `<p class="notice">This is shown as plain text, because %s.</p><pre class="plain">%s</pre>`,
			escaped(err.Error()), escaped(p.text))
	} else {
		blocks := &blockRenderer{prose: p, deadline: time.Now().Add(highlightTime), changes: changesOf(p)}
		markCitations(document, site, id, p.number, p.report)
		blocks.prepare(document)
		markPassages(document.Root, p.passages)
		blocks.changes.mark(document.Root)
		_ = renderer.NewRenderer(renderer.WithNodeRenderers(
			util.Prioritized(safeNodes{}, 1),
			util.Prioritized(blocks, 2),
			// The content policy allows no style attribute.
			util.Prioritized(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), 500),
			util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
			util.Prioritized(html.NewRenderer(), 1000),
		)).Render(&out, document.Source, document.Root)
		page.Headings = blocks.headings
	}
	page.HTML = template.HTML(strings.ReplaceAll(out.String(), "</ins><ins>", "")) //nolint:gosec // goldmark escapes text, and our renderers do the rest
	return page
}

// aroundFunc returns the HTML that goes before and after a node's children.
type aroundFunc func(text []byte, node ast.Node) (before, after string)

func register(registry renderer.NodeRendererFuncRegisterer, around aroundFunc, kinds ...ast.NodeKind) {
	var closings []string
	for _, kind := range kinds {
		registry.Register(kind, func(w util.BufWriter, text []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			var written string
			if entering {
				var closing string
				written, closing = around(text, node)
				closings = append(closings, closing)
			} else {
				written, closings = closings[len(closings)-1], closings[:len(closings)-1]
			}
			_, err := w.WriteString(written)
			return ast.WalkContinue, err
		})
	}
}

// safeNodes renders the nodes that could carry markup or an address.
type safeNodes struct{}

func (s safeNodes) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	register(registry, s.around, ast.KindRawHTML, ast.KindHTMLBlock, ast.KindImage, ast.KindLink, ast.KindAutoLink, kindOwnMarkup)
}

// lineBreak is the one tag that is honoured, since a table's cell has no other way to break a line.
var lineBreak = regexp.MustCompile(`^<(?i:br) ?/?>$`)

func (s safeNodes) around(text []byte, node ast.Node) (before, after string) {
	escape := func(raw []byte) string { return template.HTMLEscapeString(string(raw)) }
	link := func(address []byte) (string, string) {
		if parsed, err := url.Parse(string(address)); err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" {
			return "", ` <span class="address">(` + escape(address) + ")</span>"
		}
		return `<a rel="noreferrer nofollow" href="` + escape(address) + `">`, "</a>"
	}
	switch node := node.(type) {
	case *ast.RawHTML:
		if raw := node.Segments.Value(text); !lineBreak.Match(raw) {
			return escape(raw), ""
		}
		return "<br>", ""
	case *ast.HTMLBlock:
		line := string(node.Lines().Value(text))
		if name := doc.FileMarkedBy(line); name != "" {
			return `<p class="file-name">` + escape([]byte(name)), "</p>"
		}
		if folder := doc.FolderMarkedBy(line); folder != "" {
			return `<p class="folder-name">` + escape([]byte(folder+"/")), "</p>"
		}
		before = `<pre class="plain">` + escape(node.Lines().Value(text))
		if node.HasClosure() {
			before += escape(node.ClosureLine.Value(text))
		}
		return before, "</pre>"
	case *ast.Image:
		return "[image: ", " " + escape(node.Destination) + "]"
	case *ast.Link:
		if _, isCitation := node.Parent().(*ownMarkup); isCitation {
			return "", ""
		}
		return link(node.Destination)
	case *ownMarkup:
		return node.before, node.after
	case *ast.AutoLink:
		if before, after = link(node.URL(text)); before == "" {
			after = ""
		}
		return before + escape(node.Label(text)), after
	}
	return "", ""
}
