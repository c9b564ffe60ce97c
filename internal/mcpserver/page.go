package mcpserver

import (
	"strings"

	"github.com/groundplan/groundplan/internal/cursor"
)

// pageBytes leaves room for a heading within 25,000 tokens, since no token is less than a byte.
const pageBytes = 23_400

// listPosition is a place within one of a service's pages, which may be too long for one answer.
type listPosition struct {
	Page string `json:"p,omitempty"` // the service's cursor
	Skip uint   `json:"s,omitempty"`
}

// fit joins the lines of a service's page from the position on, as far as they fit an answer. It
// returns the cursor of what follows, if anything does.
func (at listPosition) fit(lines []string, nextPage string) (text, next string) {
	var page strings.Builder
	for i := at.Skip; i < uint(len(lines)); i++ {
		if i > at.Skip && page.Len()+len(lines[i]) > pageBytes {
			return page.String(), cursor.Encode(listPosition{Page: at.Page, Skip: i})
		}
		page.WriteString(lines[i])
	}
	if nextPage != "" {
		next = cursor.Encode(listPosition{Page: nextPage})
	}
	return page.String(), next
}
