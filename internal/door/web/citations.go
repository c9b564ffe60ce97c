package web

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/fix"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// quotedBytes is how much of a quote is set beside the lines that lack it.
const quotedBytes = 1500

// shownCitation is a citation, and what the panel beside the plan needs if it is wrong.
type shownCitation struct {
	citation.Citation
	// quote is the code that the plan says is there, if it quotes any.
	quote string
	// editAt is where the editor finds it: "L12" in the body, or "A2" for an assumption. It is "" if the reader cannot edit.
	editAt string
	// correction is the query of a plan.Correction, without its base, if one is suggested.
	correction url.Values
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
func (d *drawing) markCitations(site claim.Site) {
	if len(d.report.Citations) == 0 || d.whyPlain != nil {
		return
	}
	var claims claim.Plan
	claims.Add(d.number, d.Document, site)
	var suggestions map[int]fix.Suggestion
	if d.canCorrect && slices.ContainsFunc(d.report.Citations, isProblem) {
		suggestions = fix.Suggestions(d.text, claims.Mentions, d.report)
	}
	var places []markedPlace
	anchors := anchorsOf(d.Root)
	for _, m := range claims.Mentions[:min(len(claims.Mentions), claim.MostLinked(len(d.Source)))] {
		c, isCited := d.report.Own(m)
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
		places[len(places)-1].add(d.show(c, m, suggestions))
	}
	for _, place := range slices.Backward(places) { // so that cutting a text leaves the earlier places in its first part
		place.mark(d)
	}
}

func (d *drawing) show(c citation.Citation, m claim.Mention, suggestions map[int]fix.Suggestion) shownCitation {
	shown := shownCitation{Citation: c}
	if m.Quote != nil && c.State == citation.Mismatch {
		shown.quote = source.Beginning(m.Quote.Text, quotedBytes)
	}
	if !d.canCorrect || !isProblem(c) {
		return shown
	}
	shown.editAt = fmt.Sprint("L", d.LineAt(m.Offset()))
	if d.number > 0 {
		shown.editAt = fmt.Sprint("A", d.number)
	}
	if suggestion, exists := suggestions[m.Offset()]; exists {
		shown.correction = url.Values{"text": {strconv.Itoa(d.number)}, "offset": {strconv.Itoa(m.Offset())}, "to": {suggestion.To().String()}}
	}
	return shown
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
func anchorsOf(root ast.Node) []ast.Node {
	anchors := nodesOf(root, ast.KindText, ast.KindCodeSpan, ast.KindLink, ast.KindImage, ast.KindAutoLink, ast.KindFencedCodeBlock)
	return slices.DeleteFunc(anchors, func(node ast.Node) bool { return node.Pos() < 0 })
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

func (p markedPlace) mark(d *drawing) {
	node, parent := p.node, p.node.Parent()
	if text, isText := node.(*ast.Text); isText {
		node = isolate(text, p.start, p.end)
	}
	link, isLink := node.(*ast.Link)
	canBeLink := node.Kind() == ast.KindCodeSpan || node.Kind() == ast.KindText || isLink && !strings.Contains(string(link.Destination), "://")
	if canBeLink && len(p.citations) == 1 {
		opening, closing := p.citations[0].tags(d.plan, "cite")
		wrap(node, opening, closing)
		d.citedLinks[node] = true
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
		opening, closing := c.tags(d.plan, "cite chip")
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
		attribute("data-edit", c.editAt)
		attribute("data-correction", c.correction.Encode())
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
