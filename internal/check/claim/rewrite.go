package claim

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// MoveLines returns the replacements that give a mention with lines other ones, in the form in which it is written.
func (m Mention) MoveLines(text string, to source.LineRange) []doc.Replacement {
	if m.StartAt.IsEmpty() || to == m.Lines {
		return nil
	}
	first, last := strconv.Itoa(to.Start), strconv.Itoa(to.End)
	switch {
	case !m.EndAt.IsEmpty():
		return []doc.Replacement{m.StartAt.To(first), m.EndAt.To(last)}
	case to.End == to.Start:
		return []doc.Replacement{m.StartAt.To(first)}
	case strings.HasSuffix(text[:m.StartAt.Start], "L"):
		return []doc.Replacement{m.StartAt.To(first + "-L" + last)}
	}
	return []doc.Replacement{m.StartAt.To(first + "-" + last)}
}

// MovePath returns the replacement that gives a mention another path, and false if its path cannot be replaced. Every mention
// that has the same PathAt moves with it.
func (m Mention) MovePath(to string) (doc.Replacement, bool) {
	if m.Form == LinkTarget || m.Form == Permalink {
		to = strings.ReplaceAll(url.PathEscape(to), "%2F", "/")
	}
	isSafe := !strings.ContainsAny(to, "`|\n") && (m.Form == CodeSpan || !strings.ContainsAny(to, " <>*"))
	return m.PathAt.To(to), isSafe && !m.PathAt.IsEmpty()
}

// MoveCommit returns the replacement that gives a permalink another commit.
func (m Mention) MoveCommit(text string, to source.ObjectID) doc.Replacement {
	end := m.PathAt.Start - len("/")
	return doc.Between(strings.LastIndexByte(text[:end], '/')+1, end).To(string(to))
}

// Numbers returns the bytes of a mention's range, which are none if it has no lines.
func (m Mention) Numbers() doc.Span {
	return doc.Between(m.StartAt.Start, max(m.StartAt.End, m.EndAt.End))
}

// IsAddress reports whether the mention is where a link leads, so that only another address can take its place.
func (m Mention) IsAddress(text string) bool {
	isDefinition := m.Form == Prose && strings.HasSuffix(text[:m.Place.Start], "]: ")
	return isDefinition || (m.Form == LinkTarget || m.Form == Permalink) && !m.InCode
}
