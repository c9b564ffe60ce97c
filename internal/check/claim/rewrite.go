package claim

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// Replacement puts text in the place of some bytes. With an empty span it inserts.
type Replacement struct {
	Span
	Text string
}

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

// MoveLines returns the replacements that give a mention with lines other ones, in the form in which it is written.
func (m Mention) MoveLines(text string, to source.LineRange) []Replacement {
	if m.StartAt.IsEmpty() || to == m.Lines {
		return nil
	}
	first, last := strconv.Itoa(to.Start), strconv.Itoa(to.End)
	switch {
	case !m.EndAt.IsEmpty():
		return []Replacement{{m.StartAt, first}, {m.EndAt, last}}
	case to.End == to.Start:
		return []Replacement{{m.StartAt, first}}
	case strings.HasSuffix(text[:m.StartAt.Start], "L"):
		return []Replacement{{m.StartAt, first + "-L" + last}}
	}
	return []Replacement{{m.StartAt, first + "-" + last}}
}

// MovePath returns the replacement that gives a mention another path, and false if its path cannot be replaced. Every mention
// that has the same PathAt moves with it.
func (m Mention) MovePath(to string) (Replacement, bool) {
	if m.Form == LinkTarget || m.Form == Permalink {
		to = strings.ReplaceAll(url.PathEscape(to), "%2F", "/")
	}
	isSafe := !strings.ContainsAny(to, "`|\n") && (m.Form == CodeSpan || !strings.ContainsAny(to, " <>*"))
	return Replacement{m.PathAt, to}, isSafe && !m.PathAt.IsEmpty()
}

// MoveCommit returns the replacement that gives a permalink another commit.
func (m Mention) MoveCommit(text string, to source.ObjectID) Replacement {
	end := m.PathAt.Start - len("/")
	return Replacement{Span{strings.LastIndexByte(text[:end], '/') + 1, end}, string(to)}
}

// Numbers returns the bytes of a mention's range, which are none if it has no lines.
func (m Mention) Numbers() Span { return Span{m.StartAt.Start, max(m.StartAt.End, m.EndAt.End)} }

// Holds reports whether another span is within this one. An empty one is.
func (s Span) Holds(other Span) bool {
	return other.IsEmpty() || s.Start <= other.Start && other.End <= s.End
}

// IsAddress reports whether the mention is where a link leads, so that only another address can take its place.
func (m Mention) IsAddress(text string) bool {
	isDefinition := m.Form == Prose && strings.HasSuffix(text[:m.Place.Start], "]: ")
	return isDefinition || (m.Form == LinkTarget || m.Form == Permalink) && m.Node == nil
}
