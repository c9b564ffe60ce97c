package fix

import (
	"slices"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/lang"
)

// Suggestion corrects one wrong citation. It need not be certain, so it is made only when a person has seen it and asks.
type Suggestion struct {
	correction
	text string
	// twins give an order by the same lines' numbers alone; see withTwins.
	twins [][]claim.Mention
}

// To is what the citation would become.
func (s Suggestion) To() citation.Target { return s.to }

// Apply returns the text with the citation rewritten, and its twins too where the code only shifted.
func (s Suggestion) Apply() string {
	set := []correction{s.correction}
	if sets := withTwins(set, map[citation.Target][][]claim.Mention{s.from: s.twins}); len(sets) > 0 {
		set = sets[0]
	}
	var replacements []doc.Replacement
	for _, c := range set {
		replacements = append(replacements, c.replacements(s.text)...)
	}
	return doc.Apply(s.text, replacements)
}

// Suggestions returns, by the offset of each mention, those for the citations of a text for which the report knows one other place.
// mentions are the text's own, and the report is of them.
func Suggestions(text string, mentions []claim.Mention, report citation.Report) map[int]Suggestion {
	report.Places = slices.Clone(report.Places)
	sharers := map[doc.Span]int{} // how many mentions each written path has
	for _, m := range mentions {
		sharers[m.PathAt]++
		places := report.PlacesOf(m)
		for i, place := range places {
			if place.Fix == nil {
				places[i].Fix = otherPlace(m, report.Citations[place.Citation])
			}
		}
	}
	links, unclaimed := byLink(mentions), map[citation.Target][][]claim.Mention{}
	for _, written := range links {
		if lines, isUnclaimed := unclaimedLines(written, report); isUnclaimed {
			unclaimed[lines] = append(unclaimed[lines], written)
		}
	}
	suggestions := map[int]Suggestion{}
	sharesPath := func(m claim.Mention) bool { return sharers[m.PathAt] > 1 && m.LinkLabel.IsEmpty() }
	for _, written := range links {
		c, exists := correctionOf(written, report)
		if !exists || len(c.replacements(text)) == 0 || c.movesPath() && slices.ContainsFunc(written, sharesPath) {
			continue
		}
		for _, m := range written {
			suggestions[m.Offset()] = Suggestion{c, text, unclaimed[c.from]}
		}
	}
	return suggestions
}

// otherPlace returns the one place that a wrong citation may mean, in the mention's own form: with lines, one line or none.
// It returns nil where the sentence could pass the check there and be false: a use is no definition, and a likeness no reason to delete.
func otherPlace(m claim.Mention, c citation.Citation) *citation.Target {
	var to citation.Target
	switch {
	case !c.State.IsWrong(), c.Intent == claim.Delete, m.Sentence.Is(lang.Delete):
		return nil
	case c.Found != nil && m.Symbol != nil && m.Symbol.Role == claim.Definition && c.Found.Lines().Length() <= 1:
		return nil
	case c.Found != nil:
		to = *c.Found
	case c.State == citation.Missing && len(c.Suggestions) == 1:
		to = citation.At(c.Suggestions[0], m.Lines)
	default:
		return nil
	}
	if !m.HasLines() {
		to.StartLine, to.EndLine = 0, 0
	} else if m.EndAt.IsEmpty() {
		to.EndLine = to.StartLine
	}
	return &to
}
