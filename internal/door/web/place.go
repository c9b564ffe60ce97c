package web

import (
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// typedPlace is what a person typed or pasted to go to a file.
type typedPlace struct {
	citation.Target
	// literal is the text as it is, for a file whose name looks like a path with lines.
	literal string
	// isFolder says that the path ended in a slash.
	isFolder bool
}

var (
	// linesAtEnd is how citations, editors, compilers, tracebacks and GitHub give lines. A column, and any further lines, are dropped.
	linesAtEnd = regexp.MustCompile("(?i)[`\"']?" + `(?::\s?L?|#L|\(|,?\s+\(?lines?\s+)(\d{1,9})(?:[C:]\d+)?` +
		`(?:\s?(?:-|–|—|\.\.|to)\s?L?(\d{1,9})(?:[C:]\d+)?)?(?:,\s?[\d-]+)*\)?(?::.*)?$`)
	// onGitHub is a file's or a folder's address there. Its ref is taken to have no slash.
	onGitHub = regexp.MustCompile(`^https?://[^/]+/[^/]+/[^/]+/(?:blob|tree|blame)/[^/]+/([^?#]*)(?:\?[^#]*)?(#L.*)?`)
)

// readPlace takes a path out of its quotes and its lines, and gives it from the repository's root.
func readPlace(typed string) typedPlace {
	typed = strings.TrimSpace(source.Printable(typed, source.MaxPathChars))
	place, text := typedPlace{literal: typed}, unwrapped(strings.TrimPrefix(typed, `File "`))
	if match := onGitHub.FindStringSubmatch(text); match != nil {
		if decoded, err := url.PathUnescape(match[1]); err == nil {
			text = decoded + match[2]
		}
	}
	text, _, _ = strings.Cut(text, ", in ") // a traceback's function
	if match := linesAtEnd.FindStringSubmatch(text); match != nil {
		first, _ := strconv.Atoi(match[1])
		last, err := strconv.Atoi(match[2])
		if err != nil {
			last = first
		}
		place.StartLine, place.EndLine, text = min(first, last), max(first, last), strings.TrimSuffix(text, match[0])
	}
	text, _, _ = strings.Cut(text, "::") // a definition's name
	text = strings.ReplaceAll(strings.TrimRight(unwrapped(text), ":#"), `\`, "/")
	place.Path, place.isFolder = strings.TrimPrefix(path.Clean("/"+text), "/"), strings.HasSuffix(text, "/")
	return place
}

// unwrapped drops the quotes, brackets and punctuation that come along when a path is copied from a sentence.
func unwrapped(text string) string {
	for before := ""; text != before; {
		before, text = text, strings.Trim(strings.TrimRight(text, ".,;"), "`\"'“”‘’<>* ")
		// A path may start with a folder in brackets, as in (admin)/page.tsx.
		if inner, isOpened := strings.CutPrefix(text, "("); isOpened && strings.Index(inner, ")") == len(inner)-1 {
			text = strings.TrimSuffix(inner, ")")
		}
	}
	return text
}
