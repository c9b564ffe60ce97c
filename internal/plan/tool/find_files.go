package tool

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/repo/rank"
	"github.com/groundplan/groundplan/internal/repo/search"
	"github.com/groundplan/groundplan/internal/repo/snapshot"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

const (
	findFilesName = "find_files"
	defaultRanked = 10
	// rankedParsePatience is how long find_files goes on parsing. The files that are left are listed without definitions.
	rankedParsePatience = 3 * time.Second
)

type findArguments struct {
	Query   string `json:"query" required:"true" min:"1" max:"20000"`
	Glob    string `json:"glob,omitempty" max:"500" about:"Such as *.go or src/**/*.ts"`
	Exclude string `json:"exclude,omitempty" max:"500"`
	Limit   int    `json:"limit,omitempty" min:"1" max:"100"`
}

var findFiles = define(Tool{
	Name: findFilesName,
	Description: "Rank the files that a sentence or a whole bug report (title first) most likely means, " +
		"with their best definitions and lines. Use it when you do not know the exact words.",
	offered: hasSnapshots,
}, func(ctx context.Context, c *call, arguments findArguments) (Result, error) {
	scope, err := search.NewScope(arguments.Glob, arguments.Exclude)
	if err != nil {
		return nil, err
	}
	if !rank.HasWords(arguments.Query) {
		return nil, source.BadArgument("query", "The query has no word to rank by.").Because(source.NothingToRank)
	}
	return inSnapshot(ctx, c, func(ctx context.Context, in *snapshot.Snapshot) (Result, error) {
		index, err := c.Snapshots.Ranking(ctx, in)
		if err != nil {
			return nil, err
		}
		result := RankedFiles{Origin: c.origin("ranked")}
		result.Files, result.excerpts, err = search.Find(in, index, search.Finding{
			Query: arguments.Query, Scope: scope, Limit: cmp.Or(arguments.Limit, defaultRanked), Budget: c.budget,
			Parse: func(files []symbol.File) ([]symbol.Parsed, error) {
				return c.Parsers.Parse(ctx, c.plan.Share(), files, rankedParsePatience)
			},
		})
		if err != nil {
			return nil, err
		}
		return result, nil
	})
})

// RankedFiles is the files that a sentence may mean, best first.
type RankedFiles struct {
	Origin
	Files []search.Ranked `json:"files"`
	More[findArguments]

	excerpts []source.Excerpt
}

// Outcome implements Result.
func (r RankedFiles) Outcome() Outcome { return r.outcome(r.excerpts...) }

// Text implements Result.
func (r RankedFiles) Text() string {
	text := r.heading("%s, best first", counted(len(r.Files), "file"))
	r.writeFiles(text)
	return text.String()
}

func (r RankedFiles) writeFiles(text *strings.Builder) {
	for _, file := range r.Files {
		fmt.Fprintln(text, oneLine(file.Path)+rangesOfBest(file.Symbols))
		for _, line := range file.Lines {
			fmt.Fprintf(text, "%d:\t%s\n", line.Line, line.Text)
		}
	}
}

// rangesOfBest is " (Store.save 10-42, load 50-61)", or nothing.
func rangesOfBest(symbols []syntax.Symbol) string {
	if len(symbols) == 0 {
		return ""
	}
	ranges := make([]string, len(symbols))
	for i, defined := range symbols {
		ranges[i] = fmt.Sprintf("%s %d-%d", oneLine(defined.Qualified()), defined.StartLine, defined.EndLine)
	}
	return " (" + strings.Join(ranges, ", ") + ")"
}
