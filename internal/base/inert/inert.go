// Package inert keeps what a command prints from being taken for an order by the runner of GitHub Actions. The runner obeys a line
// that starts with "::", after any white space, and a line that has "##[" anywhere. A space within either mark disarms it.
package inert

import (
	"io"
	"regexp"
	"strings"
	"unicode"
)

// Text returns a text in which no line is a workflow command.
func Text(text string) string { return new(Stream).Next(text) }

// Line is Text for what must stay on one line. It has spaces for control characters, so it sends nothing to a terminal either.
func Line(text string) string {
	return Text(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
}

// Stream is Text for a text that comes in pieces, which may split a mark. Its zero value is at the start of a line.
type Stream struct {
	// previous and beforePrevious are the last two characters of the line. Both are 0 in its indentation.
	previous, beforePrevious rune
}

// Next returns the next piece as it may be printed.
func (s *Stream) Next(piece string) string {
	var printed strings.Builder
	for _, r := range piece {
		if r == '[' && s.previous == '#' && s.beforePrevious == '#' || r == ':' && s.previous == ':' && s.beforePrevious == 0 {
			printed.WriteByte(' ')
		}
		printed.WriteRune(r)
		switch {
		case r == '\n' || r == '\r':
			*s = Stream{}
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Mn): // a comparison that follows a locale may overlook these
		case s.previous != 0 || !unicode.IsSpace(r):
			s.previous, s.beforePrevious = r, s.previous
		}
	}
	return printed.String()
}

// Writer prints text to another writer as a Stream gives it. No write may end within a character.
func Writer(to io.Writer) io.Writer { return &writer{to: to} }

type writer struct {
	to     io.Writer
	stream Stream
}

func (w *writer) Write(text []byte) (int, error) {
	if _, err := io.WriteString(w.to, w.stream.Next(string(text))); err != nil {
		return 0, err
	}
	return len(text), nil
}

var markInJSON = regexp.MustCompile(`(#[\p{Cc}\p{Cf}\p{Mn}]*#[\p{Cc}\p{Cf}\p{Mn}]*)\[`)

// JSON is Text for encoded JSON, none of whose lines can start with a colon. It uses an escape, so every value stays the same.
func JSON(encoded []byte) []byte { return markInJSON.ReplaceAll(encoded, []byte(`${1}\u005b`)) }
