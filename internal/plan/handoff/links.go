package handoff

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/doc"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/plan"
)

// withPermalinks returns the plan's document with each citation of something that exists as a link.
func (s *Service) withPermalinks(ctx context.Context, h *plan.Handle, p plan.Plan) (plan.Document, error) {
	return h.Rewrite(ctx, p.Document, func(text string, mentions []claim.Mention) (links []doc.Replacement) {
		room := claim.MostLinked(len(text))
		for run := range claim.ByPlace(mentions) {
			room -= len(run)
			if room >= 0 {
				links = append(links, s.links(p, text, run)...)
			}
		}
		return links
	})
}

// links returns the replacements that link the mentions of one place, which are none unless all of them can be linked.
func (s *Service) links(p plan.Plan, text string, run []claim.Mention) (links []doc.Replacement) {
	run = slices.CompactFunc(slices.Clone(run), func(a, b claim.Mention) bool { return a.Offset() == b.Offset() && a.Path == b.Path })
	var addresses, spelledOut []string
	for _, m := range run {
		c, _ := p.Own(m)
		if mayExist := c.State == citation.Unchecked && c.Path != "" && !c.Glob; m.Gone || !c.IsPlace() && !mayExist {
			return nil
		}
		address := citation.Permalink(s.GitHubWeb, p.Pin, c.Target)
		addresses, spelledOut = append(addresses, address), append(spelledOut, fmt.Sprintf("[%s](%s)", citation.Code(c.String()), address))
	}
	link := func(span doc.Span, address string) doc.Replacement {
		return doc.Replacement{Span: span, Text: fmt.Sprintf("[%s](%s)", text[span.Start:span.End], address)}
	}
	switch first := run[0]; {
	case first.Form == claim.Permalink || first.Form == claim.InBlock || first.Form == claim.InCommand:
	case first.IsAddress(text):
		links = append(links, doc.Replacement{Span: first.Place, Text: addresses[0]})
	case first.InLink:
	case len(run) == 1:
		links = append(links, link(first.Place, addresses[0]))
	case first.Place.Holds(first.StartAt):
		links = append(links, doc.Replacement{Span: first.Place, Text: strings.Join(spelledOut, ", ")})
	case first.StartAt.Start > first.Place.End && strings.Contains(text[first.Place.End:first.StartAt.Start], "`"): // a span holds no link
		links = append(links, link(first.Place, addresses[0]))
	default:
		for i, m := range run {
			links = append(links, link(m.Numbers(), addresses[i]))
		}
	}
	return links
}
