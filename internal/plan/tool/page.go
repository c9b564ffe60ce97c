package tool

import (
	"strings"

	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// listPosition is a place within one of a service's pages, which may be too long for one answer.
type listPosition struct {
	Page string `json:"p,omitempty"` // the service's cursor
	Skip uint   `json:"s,omitempty"`
}

// fit joins the lines of a service's page from the position on, as far as they fit an answer. It
// returns the cursor of what follows, if anything does.
func (at listPosition) fit(budget source.Budget, lines []string, nextPage string) (text, next string) {
	text, end := at.fitting(budget, lines)
	switch {
	case end < uint(len(lines)):
		next = cursor.Encode(listPosition{Page: at.Page, Skip: end})
	case nextPage != "":
		next = cursor.Encode(listPosition{Page: nextPage})
	}
	return text, next
}

// fitting joins the lines that fit an answer, and returns the index of the first that does not.
func (at listPosition) fitting(budget source.Budget, lines []string) (text string, end uint) {
	var page strings.Builder
	left := budget.Chars
	for end = at.Skip; end < uint(len(lines)); end++ {
		if left -= budget.Cost(lines[end]); left < 0 && end > at.Skip {
			break
		}
		page.WriteString(lines[end])
	}
	return page.String(), end
}
