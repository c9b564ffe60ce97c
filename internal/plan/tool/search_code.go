package tool

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/groundplan/groundplan/internal/repo/search"
	"github.com/groundplan/groundplan/internal/repo/snapshot"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const defaultMatches = 50

// SearchArguments are those of search_code.
type SearchArguments struct {
	Query      string `json:"query" required:"true" min:"1" max:"1000"`
	Regex      bool   `json:"regex,omitempty"`
	IgnoreCase bool   `json:"ignoreCase,omitempty"`
	Glob       string `json:"glob,omitempty" max:"500" about:"Such as *.go or src/**/*.ts"`
	Exclude    string `json:"exclude,omitempty" max:"500"`
	Context    int    `json:"context,omitempty" min:"0" max:"20" about:"Lines around each match"`
	Limit      int    `json:"limit,omitempty" min:"1" max:"1000"`
	Mode       string `json:"mode,omitempty" max:"20" about:"files: only the files, with counts"`
	Cursor     string `json:"cursor,omitempty" max:"8192"`
}

var searchCode = define(Tool{
	Name: "search_code",
	Description: `Find the lines that match in every text file of the plan's commit. ` +
		`Literal and case-sensitive unless asked; regex is RE2, and a CRLF line keeps its \r.`,
	offered: hasSnapshots,
}, func(ctx context.Context, c *call, arguments SearchArguments) (Result, error) {
	request := search.Request(arguments)
	request.Limit = cmp.Or(request.Limit, defaultMatches)
	prepared, err := search.Prepare(request)
	if err != nil {
		return nil, err
	}
	return inSnapshot(ctx, c, func(ctx context.Context, in *snapshot.Snapshot) (Result, error) {
		page, err := prepared.Run(ctx, c.reading(in))
		result := Matches{
			Origin: c.origin("matches"), Matches: page.Matches, Files: page.Files, Totals: page.Totals, Skipped: page.Skipped,
			TimedOut: page.TimedOut, NoFiles: page.NoFiles, Hint: hint(page.Meant),
			excerpts: page.Excerpts, folded: page.Folded, onlyFoldedFollow: page.OnlyFoldedFollow,
		}
		if next := arguments; page.Cursor != "" {
			next.Cursor = page.Cursor
			result.More = goOn(c, next)
		}
		return result, err
	})
})

// hint says why nothing matched, and gives the arguments that do.
func hint(meant *search.Guess) string {
	if meant == nil {
		return ""
	}
	query, _ := jsontext.AppendQuote(nil, meant.Query) // it came as JSON
	return fmt.Sprintf(`%s This has matches: {"query":%s,"regex":%t,"ignoreCase":%t}`, meant.Why, query, meant.Regex, meant.IgnoreCase)
}

// Matches is a page of a search.
type Matches struct {
	Origin
	Matches []search.Match       `json:"matches"`
	Files   []search.FileMatches `json:"files,omitzero"`
	search.Totals
	Skipped  map[source.Reason]int `json:"skipped"`
	TimedOut bool                  `json:"timedOut,omitempty"`
	NoFiles  bool                  `json:"noFiles,omitempty"`
	Hint     string                `json:"hint,omitempty"`
	More[SearchArguments]

	excerpts         []source.Excerpt
	folded           search.Folded
	onlyFoldedFollow bool
}

// Outcome implements Result.
func (m Matches) Outcome() Outcome { return m.outcome(m.excerpts...) }

// Text implements Result.
func (m Matches) Text() string {
	about := shownOf(len(m.Matches), m.TotalMatches, m.TotalsAreFloors, "matching line") + " in " + counted(m.TotalFiles, "file")
	if m.Files != nil {
		about = shownOf(len(m.Files), m.TotalFiles, m.TotalsAreFloors, "file") + " with " + counted(m.TotalMatches, "matching line")
	}
	text := m.heading("%s", about)
	writeMatches(text, m.Matches)
	for _, file := range m.Files {
		fmt.Fprintf(text, "%s\t%d\n", oneLine(file.Path), file.Matches)
	}
	m.writeFolded(text)
	if len(m.Skipped) > 0 {
		fmt.Fprintf(text, "[Files not searched: %s]\n", byReason(m.Skipped))
	}
	if m.NoFiles {
		text.WriteString("[The globs select no file, so nothing was searched.]\n")
	}
	if m.Hint != "" {
		fmt.Fprintf(text, "[%s]\n", m.Hint)
	}
	if m.TimedOut {
		text.WriteString("[The search ran out of time, so there may be more.]\n")
	}
	if m.onlyFoldedFollow {
		text.WriteString("[Only folded matches are left.]\n")
	}
	return m.finish(text)
}

func (m Matches) writeFolded(text *strings.Builder) {
	if m.folded.TotalMatches == 0 {
		return
	}
	names := make([]string, len(m.folded.Largest))
	for i, file := range m.folded.Largest {
		names[i] = fmt.Sprintf("%s (%d)", oneLine(file.Path), file.Matches)
	}
	if m.folded.TotalMatches == m.TotalMatches {
		text.WriteString("[All are in generated, vendored or minified files")
	} else {
		fmt.Fprintf(text, "[Folded to the end: %s in generated, vendored or minified files", counted(m.folded.TotalMatches, "line"))
	}
	fmt.Fprintf(text, ", most in %s]\n", strings.Join(names, ", "))
}
