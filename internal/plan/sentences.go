package plan

import (
	"context"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/check/doc"

	"github.com/groundplan/groundplan/internal/check/citation"
)

// sentenceReach is how many bytes of a sentence are taken on each side of a citation.
const sentenceReach = 400

// sentenceBreak ends a sentence, a paragraph, an item, a heading's or a table's line.
var sentenceBreak = regexp.MustCompile(`[.!?]\s+|[。！？]|\n\s*(?:\n|[-*+#|>] ?|\d+\. )`)

// CitedSentence is a sentence of a plan, and lines that it cites.
type CitedSentence struct {
	// Line is its line in the body. Otherwise Assumption says which assumption has it, counted from 1.
	Line       int             `json:"line,omitempty"`
	Assumption int             `json:"assumption,omitempty"`
	Sentence   string          `json:"sentence"`
	Cites      citation.Target `json:"cites"`
	Problem    string          `json:"problem,omitempty"`
}

// CitedSentences returns, in order, the sentences of the current revision that cite lines which exist.
func (h *Handle) CitedSentences(ctx context.Context) (sentences []CitedSentence, revision int, err error) {
	p, err := h.GetAuthorized(ctx)
	if err != nil {
		return nil, 0, err
	}
	err = h.Share().Run(ctx, func() error {
		claims, _ := h.Claims(p.Document)
		texts, seen := p.Document.Texts(), map[CitedSentence]bool{}
		for _, m := range claims.Mentions {
			c, _ := p.Own(m)
			if !c.IsPlace() || !c.HasLines() || len(sentences) == citation.MaxChecked {
				continue
			}
			cited := CitedSentence{Assumption: m.Text, Sentence: sentenceAround(texts[m.Text], m.Place), Cites: c.Target, Problem: c.Problem}
			if m.Text == 0 {
				cited.Line = m.Line
			}
			if !seen[cited] {
				sentences, seen[cited] = append(sentences, cited), true
			}
		}
		return nil
	})
	return sentences, p.Revision, err
}

// sentenceAround returns the sentence that has a place, on one line. A citation that stands after a full stop goes with the
// sentence before it.
func sentenceAround(text string, place doc.Span) string {
	const fewestBytes = 20
	place.End = min(place.End, place.Start+sentenceReach)
	before, after := text[max(0, place.Start-sentenceReach):place.Start], text[place.End:min(len(text), place.End+sentenceReach)]
	if end := sentenceBreak.FindStringIndex(after); end != nil {
		_, size := utf8.DecodeRuneInString(after[end[0]:])
		after = after[:end[0]+size]
	}
	breaks := sentenceBreak.FindAllStringIndex(before, -1)
	if n := len(breaks); n > 0 && before[breaks[n-1][0]] != '\n' && len(before)-breaks[n-1][1]+len(after) < fewestBytes {
		breaks = breaks[:n-1]
	}
	if len(breaks) > 0 {
		before = before[breaks[len(breaks)-1][1]:]
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(before+text[place.Start:place.End]+after, "")), " ")
}
