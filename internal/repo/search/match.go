package search

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/repo/snapshot"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

const (
	// MaxLineChars is how much of one line is shown.
	MaxLineChars = 300
	charsBefore  = 200 // the end of a long line's match
	ellipsis     = "…"
	// matchOverhead is charged to a budget for each match, for its keys and line number.
	matchOverhead = 32
)

// Line is one line of a file, without its line end.
type Line struct {
	Line int    `json:"line"`
	Text string `json:"text"`
	// Cut is set when something shown here is only part of its line. An ellipsis marks where.
	Cut        bool `json:"cut,omitempty"`
	Redactions int  `json:"redactions,omitempty"`
}

// Match is a matching line, and the lines around it.
type Match struct {
	Path string `json:"path"`
	Line
	// In is the enclosing definition, with its containers. InLines is where that stands.
	In       string           `json:"in,omitempty"`
	InLines  source.LineRange `json:"-"`
	Before   []string         `json:"before,omitempty"`
	After    []string         `json:"after,omitempty"`
	Encoding source.Encoding  `json:"encoding,omitempty"`
}

// show turns hits into the page's matches while they fit the budget, and returns how many did.
func (p *Page) show(in *snapshot.Snapshot, hits []fileHit, context int, budget source.Budget) int {
	p.Matches = []Match{}
	var text []byte
	file, counted, number, room := -1, 0, 0, newRoom(budget)
	for i, h := range hits {
		if h.file != file {
			text, file, counted, number = in.Checked(h.file), h.file, 0, 1
		}
		number, counted = number+bytes.Count(text[counted:h.start], []byte{'\n'}), h.start
		match := Match{Path: in.Path(file), Line: Line{Line: number}, Encoding: in.Files[file].Encoding}
		var glimpsed []int
		show := func(number int, line []byte, at int) string {
			shown, cut := clip(line, at)
			if cut {
				match.Cut, glimpsed = true, append(glimpsed, number)
			}
			return shown
		}
		match.Text = show(number, text[h.start:h.end], h.match-h.start)
		for end := h.start - 1; end >= 0 && len(match.Before) < context; {
			start := bytes.LastIndexByte(text[:end], '\n') + 1
			match.Before, end = append(match.Before, show(number-len(match.Before)-1, text[start:end], 0)), start-1
		}
		slices.Reverse(match.Before)
		for line := range bytes.Lines(text[min(h.end+1, len(text)):]) {
			if len(match.After) == context {
				break
			}
			match.After = append(match.After, show(number+len(match.After)+1, line, 0))
		}
		shown := strings.Join(slices.Concat(match.Before, []string{match.Text}, match.After), "\n") + "\n"
		if in.Files[file].Redactions > 0 {
			match.Redactions = strings.Count(shown, source.Marker)
		}
		if !room.take(match.Path, shown) {
			return i
		}
		p.Matches = append(p.Matches, match)
		lines := source.LineRange{Start: number - len(match.Before), End: number + len(match.After)}
		p.Excerpts = noteLines(p.Excerpts, in.Tree[file], lines, glimpsed)
	}
	return len(hits)
}

// nameEnclosing gives each match its definition. hits start with those of the matches.
func (r Reader) nameEnclosing(ctx context.Context, matches []Match, hits []fileHit) error {
	const patience = 2 * time.Second // a match is of use without it
	var files []int
	for i := range matches {
		if i == 0 || hits[i].file != hits[i-1].file {
			files = append(files, hits[i].file)
		}
	}
	parsed, err := r.Parsers.Parse(ctx, r.Share, r.Snapshot.Parsable(files...), min(patience, r.Patience))
	if err != nil {
		return ctx.Err()
	}
	for i := range matches {
		if i > 0 && hits[i].file != hits[i-1].file {
			parsed = parsed[1:]
		}
		matches[i].placeIn(parsed[0])
	}
	return nil
}

func (m *Match) placeIn(parsed symbol.Parsed) {
	if parsed.File == nil {
		return
	}
	if in, found := parsed.Enclosing(m.Line.Line); found {
		m.In, m.InLines = in.Qualified(), source.LineRange{Start: in.StartLine, End: in.EndLine}
		if in.Kind == syntax.Heading {
			m.In = in.Name
		}
	}
}

// noteLines adds lines to the excerpts, in which an entry's are together.
func noteLines(excerpts []source.Excerpt, entry source.Entry, lines source.LineRange, glimpsed []int) []source.Excerpt {
	if len(excerpts) == 0 || excerpts[len(excerpts)-1].Path != entry.Path {
		excerpts = append(excerpts, source.Excerpt{Path: entry.Path, Blob: entry.ID})
	}
	last := &excerpts[len(excerpts)-1]
	last.Lines = append(last.Lines, lines)
	for _, line := range glimpsed {
		if at, known := slices.BinarySearch(last.Glimpsed, line); !known {
			last.Glimpsed = slices.Insert(last.Glimpsed, at, line)
		}
	}
	return excerpts
}

// clip returns a line without its line end, cut around the offset match if it is long.
func clip(line []byte, match int) (shown string, cut bool) {
	line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
	if len(line) <= MaxLineChars*utf8.UTFMax && utf8.RuneCount(line) <= MaxLineChars {
		return string(line), false
	}
	start := min(match, len(line))
	for range charsBefore {
		_, size := utf8.DecodeLastRune(line[:start])
		start -= size
	}
	end := start
	for range MaxLineChars {
		_, size := utf8.DecodeRune(line[end:])
		end += size
	}
	shown = string(line[start:end])
	if start > 0 {
		shown = ellipsis + shown
	}
	if end < len(line) {
		shown += ellipsis
	}
	return shown, true
}
