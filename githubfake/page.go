package githubfake

import (
	"fmt"
	"strconv"
	"strings"
)

// paging is the page of a list that a call asks for.
type paging struct {
	call         *call
	size, number int
}

func (c *call) paging(defaultSize, maxSize int) paging {
	query := c.request.URL.Query()
	number := func(name string, fallback int) int {
		if n, err := strconv.ParseInt(query.Get(name), 10, 32); err == nil && n > 0 {
			return int(n)
		}
		return fallback
	}
	return paging{call: c, size: min(number("per_page", defaultSize), maxSize), number: number("page", 1)}
}

// page is [paging.cut] with the usual page sizes.
func (c *call) page(total int) (from, to int, link string) {
	return c.paging(defaultPageSize, maxPageSize).cut(total)
}

// cut returns the bounds of the page in a list, and its Link header.
func (p paging) cut(total int) (from, to int, link string) {
	last := max((total+p.size-1)/p.size, 1)
	from = min(min(p.number-1, last)*p.size, total)
	return from, min(from+p.size, total), p.link(p.number < last, last)
}

// link returns the Link header. last is zero for a list that was not counted.
func (p paging) link(more bool, last int) string {
	address := p.call.request.URL
	query := address.Query()
	var links []string
	add := func(when bool, rel string, n int) {
		if when {
			query.Set("page", strconv.Itoa(n))
			links = append(links, fmt.Sprintf("<%s%s?%s>; rel=%q", p.call.origin, address.EscapedPath(), query.Encode(), rel))
		}
	}
	add(p.number > 1, "prev", p.number-1)
	add(more, "next", p.number+1)
	add(last != 0 && p.number != last, "last", last)
	add(p.number > 1, "first", 1)
	return strings.Join(links, ", ")
}
