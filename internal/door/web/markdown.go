package web

import (
	"fmt"
	"html/template"
	"strings"
	"time"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/groundplan/groundplan/internal/base/linediff"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/step"
)

// prose is text that a model or a person wrote, and what the page is to show beside it.
type prose struct {
	text string
	// isDocument gives the text headings and footnotes of its own. Otherwise headings are only bold.
	isDocument bool
	// path is set for a file of the repository, whose links lead to others.
	path string
	// number is the text's in the report.
	number int
	report citation.Report
	// canCorrect offers to mend wrong citations.
	canCorrect bool
	passages   []passage
	// earlier is the text as the reader knew it, if what has changed is to be marked.
	earlier *string
	steps   []step.WithPaths
}

type rendered struct {
	HTML     template.HTML
	Headings []heading
	// HasChanges says that something is marked as changed.
	HasChanges bool
}

// markdown renders prose. HTML in it is shown as text, an image is never loaded, and a link leads only to the web, within the text,
// or to the plan's source. Text that is past a limit of Markdown is shown whole, as it is.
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
	d := newDrawing(p, id)
	d.markCitations(site)
	d.prepare()
	d.linkFootnotes()
	d.markPassages()
	if p.earlier != nil {
		earlier := newDrawing(prose{text: *p.earlier, isDocument: p.isDocument}, id)
		earlier.isRemoved, earlier.deadline = true, d.deadline
		earlier.prepare()
		page.HasChanges = markChanges(earlier, d)
	}
	drawn := strings.ReplaceAll(d.html(d.Root), "</ins><ins>", "")
	if d.whyPlain != nil {
		drawn = fmt.Sprintf(`<p class="notice" data-added>This is shown as plain text, because %s.</p>`, escaped(d.whyPlain.Error())) + drawn
	}
	page.HTML, page.Headings = template.HTML(drawn), d.headings //nolint:gosec // goldmark escapes text, and our renderers do the rest
	return page
}

// drawing is prose on its way to being HTML. Marks are put into its tree, so that is its own.
//
// Whatever is drawn that is not the text's own words has the attribute data-added, which keeps it out of a quoted selection.
type drawing struct {
	prose
	*doc.Document
	plan plan.ID
	// whyPlain is set if the text is past a limit of Markdown. The tree is then one block that has it all.
	whyPlain error
	// isRemoved says that this is the earlier text, of which only what is gone is drawn.
	isRemoved bool
	// deadline is when code stops being coloured.
	deadline time.Time
	renderer renderer.Renderer

	headings []heading
	// headingOf has each heading's place in headings, and targets the ids that links can lead to, by anchorKey.
	headingOf map[ast.Node]int
	targets   map[string]string
	// signs are the boxes of tasks and the kinds of alerts, which are no longer in the tree.
	signs map[ast.Node]doc.Span
	// citedLinks are drawn as citations, and spelledLinks with their addresses.
	citedLinks, spelledLinks map[ast.Node]bool
	// fates are of the items and rows that were added or removed. patches are of the blocks whose lines are marked.
	fates   map[ast.Node]fate
	patches map[ast.Node]*linediff.Diff
}

func newDrawing(p prose, id plan.ID) *drawing {
	d := &drawing{
		prose: p, plan: id, deadline: time.Now().Add(highlightTime),
		headingOf: map[ast.Node]int{}, targets: map[string]string{}, signs: map[ast.Node]doc.Span{},
		citedLinks: map[ast.Node]bool{}, spelledLinks: map[ast.Node]bool{}, fates: map[ast.Node]fate{}, patches: map[ast.Node]*linediff.Diff{},
	}
	if d.Document, d.whyPlain = doc.Parse(p.text); d.whyPlain != nil {
		whole := ast.NewHTMLBlock(ast.HTMLBlockType7)
		whole.Lines().Append(text.NewSegment(0, len(d.Text)))
		d.Source, d.Root = []byte(d.Text), ast.NewDocument()
		d.Root.AppendChild(d.Root, whole)
	}
	d.renderer = renderer.NewRenderer(renderer.WithNodeRenderers(util.Prioritized(d, 1), util.Prioritized(html.NewRenderer(), 1000)))
	return d
}

// html draws a node of the tree, with all that is in it.
func (d *drawing) html(node ast.Node) string {
	var out strings.Builder
	_ = d.renderer.Render(&out, d.Source, node) // a builder takes everything
	return out.String()
}

// RegisterFuncs takes over from goldmark the nodes that could carry markup or an address, and those that are drawn as on GitHub.
func (d *drawing) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	register(registry, d.aroundBlock, ownBlocks...)
	register(registry, d.aroundInline, ownInlines...)
	registry.Register(ast.KindCodeSpan, d.drawCodeSpan)
}

// aroundFunc returns the HTML that goes before and after a node's children.
type aroundFunc func(node ast.Node) (before, after string)

func register(registry renderer.NodeRendererFuncRegisterer, around aroundFunc, kinds ...ast.NodeKind) {
	var closings []string
	for _, kind := range kinds {
		registry.Register(kind, func(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			var written string
			if entering {
				var closing string
				written, closing = around(node)
				closings = append(closings, closing)
			} else {
				written, closings = closings[len(closings)-1], closings[:len(closings)-1]
			}
			_, err := w.WriteString(written)
			return ast.WalkContinue, err
		})
	}
}
