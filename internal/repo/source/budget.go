package source

import (
	"strings"
	"unicode/utf8"
)

// Budget bounds a page of a result. A door whose clients take less than MaxWindowChars sets a smaller one.
type Budget struct {
	Chars   int // at least len(Marker), or 100 with ByTokens
	PerLine int // charged for each line, where it will be numbered
	// ElideBase64 replaces each long run of base64 in a file by a notice. It is for text that a model is shown.
	ElideBase64 bool
	// InBytes counts a text's bytes in UTF-8, and not its characters.
	InBytes bool
	// ByTokens charges dense text more than its length, so that a page is at most about Chars / 2.5 tokens.
	ByTokens bool
}

// FullBudget is the largest window.
var FullBudget = Budget{Chars: MaxWindowChars}

// Cost is how much of Chars the text takes. Each line feed in it is charged PerLine as well.
func (b Budget) Cost(text string) int {
	var m meter
	for _, r := range text {
		m.add(r)
	}
	return m.cost(b) + b.PerLine*strings.Count(text, "\n")
}

// Overhead is what an item's keys and ids take: inText if the page is shown to a model as text, and else inJSON.
func (b Budget) Overhead(inJSON, inText int) int {
	if b.PerLine > 0 {
		return inText
	}
	return inJSON
}

// EntryCost is how much of Chars an entry of a listing takes.
func (b Budget) EntryCost(entry Entry) int {
	const typeAndSize = 24
	return b.Cost(entry.Path) + typeAndSize
}

// Beginning returns the start of text that fits the budget, cut at a line's end unless the first line alone is longer.
func (b Budget) Beginning(text string) string { return text[:fitting(b, text)] }

// fitting returns the length of Beginning. It reads no further than that.
func fitting[Text string | []byte](b Budget, text Text) int {
	var m meter
	lineEnd, left := 0, b.Chars
	for end := 0; end < len(text); {
		r, size := utf8.DecodeRuneInString(string(text[end:min(end+utf8.UTFMax, len(text))]))
		m.add(r)
		endsLine, cost := r == '\n' || end+size == len(text), m.cost(b)
		if endsLine && lineEnd > 0 { // a first line is not cut for its number's sake
			cost += b.PerLine
		}
		if cost > left {
			if lineEnd > 0 {
				return lineEnd
			}
			return end
		}
		if end += size; endsLine {
			lineEnd, left, m = end, left-m.cost(b)-b.PerLine, meter{}
		}
	}
	return len(text)
}
