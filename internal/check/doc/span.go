package doc

import (
	"cmp"
	"slices"
	"strings"
)

// Span is a half-open range of bytes in a text.
type Span struct{ Start, End int }

// Between returns the span from one offset to another.
func Between(start, end int) Span { return Span{start, end} }

// IsEmpty reports whether the span has no bytes.
func (s Span) IsEmpty() bool { return s.End <= s.Start }

// Holds reports whether another span is within this one. An empty one is.
func (s Span) Holds(other Span) bool {
	return other.IsEmpty() || s.Start <= other.Start && other.End <= s.End
}

// In returns the span's bytes of a text.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// Replacement puts text in the place of some bytes. With an empty span it inserts.
type Replacement struct {
	Span
	Text string
}

// To returns the replacement of the span by a text.
func (s Span) To(text string) Replacement { return Replacement{s, text} }

// Settled returns the replacements that can be made, in order. Of those that overlap or are the same, it keeps the first.
func Settled(replacements []Replacement) (settled []Replacement) {
	slices.SortStableFunc(replacements, func(a, b Replacement) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	reached := 0
	for i, r := range replacements {
		if r.Start >= reached && (i == 0 || r != replacements[i-1]) {
			settled, reached = append(settled, r), r.End
		}
	}
	return settled
}

// Apply makes the replacements that Settled keeps.
func Apply(text string, replacements []Replacement) string {
	var result strings.Builder
	copied := 0
	for _, r := range Settled(replacements) {
		result.WriteString(text[copied:r.Start] + r.Text)
		copied = r.End
	}
	return result.String() + text[copied:]
}
