package web

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// quotedBytes is how much of a quote is set beside the lines that lack it.
const quotedBytes = 1500

// ownMarkup is HTML of our own, around the node that is its child if it has one. No text parses to one, so none can be faked.
type ownMarkup struct {
	ast.BaseInline
	before, after string
}

var kindOwnMarkup = ast.NewNodeKind("OwnMarkup")

func (*ownMarkup) Kind() ast.NodeKind { return kindOwnMarkup }

func (c *ownMarkup) Dump(text []byte, level int) { ast.DumpHelper(c, text, level, nil, nil) }

// wrap puts our own HTML around a node, and returns what now stands in its place.
func wrap(node ast.Node, before, after string) ast.Node {
	mark := &ownMarkup{before: before, after: after}
	node.Parent().ReplaceChild(node.Parent(), node, mark)
	mark.AppendChild(mark, node)
	return mark
}

// shownCitation is a citation, and the code that the plan says is there, if it quotes any.
type shownCitation struct {
	citation.Citation
	quote string
}

// isProblem reports whether a reviewer should stop at a citation.
func isProblem(c citation.Citation) bool { return c.State.IsWrong() || c.State == citation.Ambiguous }

// markedPlace is the citations that are shown at one node, or at one offset of a text node.
type markedPlace struct {
	node       ast.Node
	start, end int
	citations  []shownCitation
}

// markCitations makes each citation a link to its lines, and puts its problem, if any, beside it. The text stays as it was written.
func markCitations(document *doc.Document, site claim.Site, id plan.ID, number int, report citation.Report) {
	if len(report.Citations) == 0 {
		return
	}
	var claims claim.Plan
	claims.Add(number, document, site)
	var places []markedPlace
	anchors := anchorsOf(document.Root)
	for _, m := range claims.Mentions[:min(len(claims.Mentions), claim.MostLinked(len(document.Source)))] {
		c, isCited := report.Own(m)
		node := anchorAt(anchors, m)
		if !isCited || node == nil {
			continue
		}
		start, end := 0, 0
		if text, isText := node.(*ast.Text); isText {
			start, end = max(m.Place.Start, text.Segment.Start), min(m.Place.End, text.Segment.Stop)
			if n := len(places); n > 0 && places[n-1].node == node && places[n-1].end < end {
				start = max(start, places[n-1].end)
			}
		}
		if n := len(places); n == 0 || places[n-1].node != node || places[n-1].end != end {
			places = append(places, markedPlace{node: node, start: start, end: end})
		}
		shown := shownCitation{Citation: c}
		if m.Quote != nil && c.State == citation.Mismatch {
			shown.quote = source.Beginning(m.Quote.Text, quotedBytes)
		}
		places[len(places)-1].add(shown)
	}
	for _, place := range slices.Backward(places) { // so that cutting a text leaves the earlier places in its first part
		place.mark(id)
	}
}

// add takes in a citation. Of several of one target, as with several names, it keeps the first that is wrong.
func (p *markedPlace) add(c shownCitation) {
	if at := slices.IndexFunc(p.citations, func(other shownCitation) bool { return other.Target == c.Target }); at < 0 {
		p.citations = append(p.citations, c)
	} else if c.State.IsWrong() && !p.citations[at].State.IsWrong() {
		p.citations[at] = c
	}
}

// anchorsOf returns, in order, the nodes beside which a mark can stand.
func anchorsOf(root ast.Node) (anchors []ast.Node) {
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node.Kind() {
		case ast.KindText, ast.KindCodeSpan, ast.KindLink, ast.KindImage, ast.KindAutoLink, ast.KindFencedCodeBlock:
			if entering && node.Pos() >= 0 {
				anchors = append(anchors, node)
			}
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	return anchors
}

// anchorAt returns the anchor in which a mention ends, or nil if the page does not show it, as with the definition of a link.
func anchorAt(anchors []ast.Node, m claim.Mention) ast.Node {
	at := sort.Search(len(anchors), func(i int) bool { return anchors[i].Pos() >= m.Place.End }) - 1
	if at < 0 {
		return nil
	}
	if text, isText := anchors[at].(*ast.Text); isText && text.Segment.Stop <= m.Place.Start {
		return nil
	}
	return anchors[at]
}

func (p markedPlace) mark(id plan.ID) {
	node, parent := p.node, p.node.Parent()
	if text, isText := node.(*ast.Text); isText {
		node = isolate(text, p.start, p.end)
	}
	link, isLink := node.(*ast.Link)
	canBeLink := node.Kind() == ast.KindCodeSpan || node.Kind() == ast.KindText || isLink && !strings.Contains(string(link.Destination), "://")
	if canBeLink && len(p.citations) == 1 {
		opening, closing := p.citations[0].tags(id, "cite")
		wrap(node, opening, closing)
		return
	}
	chips := &ownMarkup{}
	for _, c := range p.citations {
		label := c.String() // what tells it from the others, or names a block's file
		if node.Kind() != ast.KindFencedCodeBlock && c.Path == p.citations[0].Path && c.HasLines() {
			label = strings.TrimPrefix(label, c.Path+":")
		} else if len(p.citations) == 1 && node.Kind() != ast.KindFencedCodeBlock {
			label = source.Base(c.Path)
		}
		opening, closing := c.tags(id, "cite chip")
		chips.before += " " + opening + string(escaped(cmp.Or(label, c.Commit, "here"))) + closing
	}
	if node.Kind() == ast.KindFencedCodeBlock {
		chips.before = `<p class="caption">` + chips.before + "</p>"
		parent.InsertBefore(parent, node, chips)
	} else {
		parent.InsertAfter(parent, node, chips)
	}
}

// isolate returns a node of some of a text node's bytes. The node itself keeps those before them, where earlier places may be.
func isolate(node *ast.Text, start, end int) ast.Node {
	start = min(max(start, node.Segment.Start), node.Segment.Stop)
	end = min(max(end, start), node.Segment.Stop)
	middle, rest := ast.NewTextSegment(text.NewSegment(start, end)), ast.NewTextSegment(node.Segment.WithStart(end))
	rest.SetSoftLineBreak(node.SoftLineBreak())
	rest.SetHardLineBreak(node.HardLineBreak())
	node.Segment.Stop = start
	node.SetSoftLineBreak(false)
	node.SetHardLineBreak(false)
	node.Parent().InsertAfter(node.Parent(), node, rest)
	node.Parent().InsertAfter(node.Parent(), node, middle)
	return middle
}

func sourceLink(id plan.ID, target citation.Target) string {
	link := fmt.Sprintf("/plans/%s/source?path=%s", id, url.QueryEscape(target.Path))
	if target.HasLines() {
		link += fmt.Sprintf("&from=%d&to=%d#L%[1]d", max(1, target.StartLine), target.EndLine)
	}
	return link
}

// tags returns those around a citation: a link to its source, unless it has no one place to show. They carry what the page's script
// shows beside the lines, and a problem follows them.
func (c shownCitation) tags(id plan.ID, class string) (opening, closing string) {
	attributes := ""
	attribute := func(name, value string) {
		if value != "" {
			attributes += fmt.Sprintf(` %s="%s"`, name, escaped(value))
		}
	}
	if isProblem(c.Citation) {
		class += " is-wrong"
	}
	attribute("class", class)
	if isProblem(c.Citation) {
		attribute("data-claim", cmp.Or(c.quote, c.Symbol))
		if c.Found != nil {
			attribute("data-found", sourceLink(id, *c.Found))
		} else if len(c.Suggestions) == 1 && c.State == citation.Missing {
			attribute("data-found", sourceLink(id, citation.Target{Path: c.Suggestions[0]}))
		}
	}
	attribute("data-state", string(c.State))
	tag := "a"
	switch {
	case c.Path != "" && !c.Glob && c.State != citation.New && c.State != citation.Ambiguous && c.State != citation.Missing:
		attribute("href", sourceLink(id, c.Target))
	case isProblem(c.Citation):
		tag = "span"
		attributes += ` role="button" tabindex="0"`
	default:
		tag = "span"
	}
	closing = "</" + tag + ">"
	if c.Problem != "" {
		problem := c.Problem
		if rest, namesItself := strings.CutPrefix(problem, c.Label()+" "); namesItself {
			problem = "This " + rest
		}
		closing += `<span class="problem" data-added title="Rule: ` + string(escaped(c.Rule)) + `">` + withCode(problem) + "</span>"
	}
	return "<" + tag + attributes + ">", closing
}

// withCode escapes a sentence of the checker's, and shows what it has between backticks as code.
func withCode(sentence string) string {
	parts := strings.Split(template.HTMLEscapeString(sentence), "`")
	if len(parts)%2 == 0 || strings.Contains(sentence, "``") { // some code has a backtick of its own
		return strings.Join(parts, "`")
	}
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "<code>" + parts[i] + "</code>"
	}
	return strings.Join(parts, "")
}
