package search

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"iter"
	"slices"
	"sync/atomic"
	"time"

	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/repo/snapshot"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// filesPerBatch is how many files are parsed before it is asked whether that is enough.
const filesPerBatch = 64

// NameQuery is a checked question about a name.
type NameQuery struct {
	Name  symbol.Name
	Scope Scope
	Limit int

	skip   int
	cursor string
	asked  string // what decides the answer
}

// namePosition is where a listing of definitions or references goes on.
type namePosition struct {
	Query uint32 `json:"s"`
	Skip  uint32 `json:"n"`
}

// NewNameQuery checks a question about the definitions of a name, or the references to it.
func NewNameQuery(name, glob, exclude string, limit int, from string) (q NameQuery, err error) {
	q = NameQuery{Limit: limit, cursor: from, asked: fmt.Sprintf("%q %q %q", name, glob, exclude)}
	isName := false
	if q.Name, isName = symbol.ParseName(name); !isName {
		return q, source.BadArgument("name", "Give one name, such as save or Store.save.").Because(source.NotAName)
	}
	q.Scope, err = NewScope(glob, exclude)
	return q, err
}

func (q *NameQuery) digest(commit source.ObjectID, variant string) uint32 {
	return crc32.ChecksumIEEE([]byte(string(commit) + variant + q.asked))
}

// resume reads the cursor, which must be of the same question.
func (q *NameQuery) resume(digest uint32) error {
	at, err := cursor.Decode[namePosition](q.cursor)
	if err != nil || q.cursor != "" && at.Query != digest {
		return cursor.Invalid()
	}
	q.skip = int(at.Skip)
	return nil
}

// Coverage says what an answer about a name leaves out.
type Coverage struct {
	// Skipped counts, by reason, the files that hold the name and were not parsed, and those too large to be searched.
	Skipped map[source.Reason]int `json:"skipped"`
	// SkippedFiles are the first few of them.
	SkippedFiles []string `json:"skippedFiles,omitempty"`
	// TotalIsFloor is set when counting stopped, at MaxCounted or for lack of time.
	TotalIsFloor bool `json:"totalIsFloor,omitempty"`
	TimedOut     bool `json:"timedOut,omitempty"`
}

func (c *Coverage) skip(path string, reason source.Reason) {
	const named = 3
	if c.Skipped[reason]++; len(c.SkippedFiles) < named {
		c.SkippedFiles = append(c.SkippedFiles, path)
	}
}

// holders returns the files in scope that have a word in a place that counts, a project's own code first.
// It calls counts on several goroutines.
func (r Reader) holders(ctx context.Context, word string, scope Scope, counts func(file int, text []byte, start int) bool) ([]int, error) {
	in, wanted := r.Snapshot, newLiteral([]byte(word))
	compiled, err := compile(word, false, false)
	if err != nil {
		return nil, err
	}
	portions := inPortions(in.Candidates(compiled.mayHold, 0))
	holdersIn := func(pieces []snapshot.Piece) (files []int) {
		for _, piece := range pieces {
			file := piece.File()
			if len(files) > 0 && files[len(files)-1] == file || !scope.Has(in.Path(file)) {
				continue
			}
			from, to := piece.Span()
			text := in.Text(file)[from:to]
			for start := range wholeWords(text, wanted) {
				if counts(file, text, start) {
					files = append(files, file)
					break
				}
			}
		}
		return files
	}
	found := make([][]int, len(portions))
	var taken atomic.Int64
	err = onAllCores(in, len(portions), func() {
		meter := r.Share.Meter()
		for next := int(taken.Add(1)); next <= len(portions) && meter.Proceed(ctx); next = int(taken.Add(1)) {
			found[next-1] = holdersIn(portions[next-1])
		}
	})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	files := slices.Compact(slices.Concat(found...))
	slices.SortStableFunc(files, func(a, b int) int { return cmp.Compare(in.Files[a].Kind, in.Files[b].Kind) })
	return files, nil
}

// wholeWords yields the offsets at which word starts, wherever it is not part of a longer one.
func wholeWords(text []byte, word literal) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; {
			start := shifted(word.index(text[from:]), from)
			if start < 0 || symbol.IsWhole(text, start, start+len(word.text)) && !yield(start) {
				return
			}
			from = start + len(word.text)
		}
	}
}

// eachParsed calls visit with the files in order, until that returns false or the time is up.
func (r Reader) eachParsed(ctx context.Context, files []int, scope Scope, visit func(file int, parsed *syntax.File) bool) (Coverage, error) {
	in, coverage, until := r.Snapshot, Coverage{Skipped: map[source.Reason]int{}}, time.Now().Add(r.Patience)
	for _, i := range in.Skipped {
		if in.Files[i].Skipped == source.TooLarge && syntax.LanguageOf(in.Path(i)) != "" && scope.Has(in.Path(i)) {
			coverage.skip(in.Path(i), source.TooLarge)
		}
	}
	for done := 0; done < len(files); {
		batch := files[done:min(done+filesPerBatch, len(files))]
		results, err := r.Parsers.Parse(ctx, r.Share, in.Parsable(batch...), time.Until(until))
		if err != nil {
			return coverage, err
		}
		for n, parsed := range results {
			switch {
			case parsed.Skipped == symbol.NotYetParsed: // to leave a gap would shift the later pages
				coverage.Skipped[symbol.NotYetParsed] = len(files) - done
				coverage.TimedOut, coverage.TotalIsFloor = true, true
				return coverage, nil
			case parsed.Skipped != "":
				coverage.skip(in.Path(batch[n]), parsed.Skipped)
			case !visit(batch[n], parsed.File):
				coverage.TotalIsFloor = true
				return coverage, nil
			}
			done++
		}
	}
	return coverage, nil
}
