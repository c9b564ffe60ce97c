// Package search answers questions about a whole snapshot: which lines match, which files there are,
// which are meant, and what the repository is.
package search

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"sort"
	"time"

	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/repo/snapshot"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

const (
	// MaxCounted is the greatest total that is exact.
	MaxCounted = 10_000
	// foldedNamed is how many of the folded files a page names, and foldedShown how many of their matches it shows
	// when no other file has any.
	foldedNamed = 3
	foldedShown = 10
)

// FilesMode asks for the files that match, and not their lines.
const FilesMode = "files"

// TimedOut is the reason for skipping a stretch of text that alone took a search's whole time.
const TimedOut source.Reason = "timed-out"

// Request is a search as it is asked for.
type Request struct {
	Query             string
	Regex, IgnoreCase bool
	Glob, Exclude     string
	Context, Limit    int
	Mode              string
	Cursor            string
}

// Reader is how a call reads a snapshot, and how much it may take.
type Reader struct {
	Snapshot *snapshot.Snapshot
	Commit   source.ObjectID
	Parsers  *symbol.Parsers
	Share    limit.Share
	Budget   source.Budget
	// Patience is how long a search goes on before it answers with what it has.
	Patience time.Duration
	// ForModel puts what a model seldom wants behind the rest: generated, vendored and minified files, and imports.
	ForModel bool
}

// Search is a checked Request.
type Search struct {
	Request
	Reader

	pattern *pattern
	scope   Scope
	from    position
}

// position is where a search goes on. It carries the totals, so that only the first page counts.
type position struct {
	Search uint32 `json:"s"` // a digest of the commit and of what decides the matches
	Offset int64  `json:"o"` // in the snapshot's text
	Part   part   `json:"p,omitempty"`
	Lines  int    `json:"l,omitempty"`
	Files  int    `json:"f,omitempty"`
	Floors bool   `json:"c,omitempty"`
	// Folded is set while derived files with matches may be still to come.
	Folded bool `json:"d,omitempty"`
}

// Totals count the matches of a whole search.
type Totals struct {
	TotalMatches int `json:"totalMatches"`
	TotalFiles   int `json:"totalFiles"`
	// TotalsAreFloors is set when counting stopped, at MaxCounted or for lack of time.
	TotalsAreFloors bool `json:"totalsAreFloors,omitempty"`
}

// FileMatches is how many lines of a file match.
type FileMatches struct {
	Path    string `json:"path"`
	Matches int    `json:"matches"`
}

// Folded is the matches in generated, vendored and minified files, which come after all others.
type Folded struct {
	Totals
	// Largest are the files with the most.
	Largest []FileMatches
}

// Page is one answer of a search.
type Page struct {
	Matches []Match
	Files   []FileMatches // in FilesMode
	Totals
	Folded Folded // on the first page for a model
	// Skipped counts, by reason, the files within the globs that were not searched.
	Skipped map[source.Reason]int
	// Cursor goes on from here. It is "" when the whole commit has been searched.
	Cursor string
	// OnlyFoldedFollow is set when Cursor leads to the first of the folded files.
	OnlyFoldedFollow bool
	TimedOut         bool
	// NoFiles is set when the globs select no file, so that nothing was searched.
	NoFiles bool
	// Meant is set if nothing matched, but a search that may have been meant does.
	Meant    *Guess
	Excerpts []source.Excerpt
}

// Prepare checks a request. Its error is a refusal that names the argument.
func Prepare(request Request) (s *Search, err error) {
	s = &Search{Request: request}
	if s.Mode != "" && s.Mode != "lines" && s.Mode != FilesMode {
		return nil, source.BadArgument("mode", `The mode is "lines", the default, or "files".`)
	}
	if s.pattern, err = compile(request.Query, request.Regex, request.IgnoreCase); err != nil {
		return nil, err
	}
	if s.scope, err = NewScope(request.Glob, request.Exclude); err != nil {
		return nil, err
	}
	s.from, err = cursor.Decode[position](request.Cursor)
	return s, err
}

// Run returns the next page of matching lines, in the order of path and line. If it runs out of patience,
// it returns what it has, and a cursor.
func (s *Search) Run(ctx context.Context, reader Reader) (Page, error) {
	s.Reader = reader
	in, at := reader.Snapshot, s.from
	digest := crc32.ChecksumIEEE(fmt.Appendf(nil, "%s %q %t %t %q %q", s.Commit, s.Query, s.Regex, s.IgnoreCase, s.Glob, s.Exclude))
	if s.Cursor != "" && (at.Search != digest || at.Part > derivedFiles || !startsLine(in, at.Offset)) {
		return Page{}, cursor.Invalid()
	}
	timed, cancel := context.WithTimeout(ctx, s.Patience)
	defer cancel()
	page := Page{Matches: []Match{}, Skipped: s.skippedFiles()}
	var (
		found findings
		err   error
	)
	if s.Cursor == "" {
		found, at, err = s.begin(timed, &page)
	} else {
		found, err = s.sweep(at.Part, at.Offset, 0).run(timed)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return Page{}, err
	}
	at.Search, page.Totals = digest, Totals{at.Lines, at.Files, at.Floors}
	page.NoFiles = at.Lines == 0 && !slices.ContainsFunc(in.Tree, func(e source.Entry) bool {
		return e.Type != source.TypeDir && s.scope.Has(e.Path)
	})
	next, hasMore, err := s.fill(ctx, &page, found)
	switch {
	case err != nil:
		return Page{}, err
	case hasMore:
		at.Offset = next
	case found.isComplete() && at.Folded:
		at.Part, at.Offset, at.Folded, page.OnlyFoldedFollow = derivedFiles, 0, false, true
	case found.isComplete():
		if at.Lines == 0 && s.Cursor == "" && !page.NoFiles {
			page.Meant = s.meant(timed)
		}
		return page, nil
	case found.searched > 0:
		piece := found.pieces[found.searched]
		from, _ := piece.Span()
		at.Offset, page.TimedOut = in.Files[piece.File()].Offset+int64(from), true
	default: // to go on from the same place would never end
		_, to := found.pieces[0].Span()
		at.Offset, page.TimedOut, page.Skipped[TimedOut] = in.Files[found.pieces[0].File()].Offset+int64(to), true, 1
	}
	page.Cursor = cursor.Encode(at)
	return page, nil
}

func (s *Search) sweep(of part, from int64, countLines int) sweep {
	w := sweep{Search: s, in: s.Snapshot, part: of, from: from, keep: s.Limit, wantLines: countLines}
	if s.Mode == FilesMode {
		w.keep, w.wantFiles = 0, s.Limit
	}
	return w
}

// begin finds the first page's matches, and counts all.
func (s *Search) begin(ctx context.Context, page *Page) (found findings, at position, err error) {
	add := func(t Totals) {
		at.Lines, at.Files, at.Floors = at.Lines+t.TotalMatches, at.Files+t.TotalFiles, at.Floors || t.TotalsAreFloors
	}
	if s.ForModel {
		at.Part = ownFiles
	}
	found, err = s.sweep(at.Part, 0, MaxCounted).run(ctx)
	if add(found.totals()); err != nil || !s.ForModel {
		return found, at, err
	}
	derived, err := s.sweep(derivedFiles, 0, MaxCounted).run(ctx)
	page.Folded = Folded{Totals: derived.totals(), Largest: s.largest(derived.tallies)}
	add(page.Folded.Totals)
	at.Folded = derived.lines > 0 || !derived.isComplete()
	if found.lines == 0 && found.isComplete() && derived.lines > 0 {
		found, at.Part, at.Folded = derived, derivedFiles, false
		if s.Glob == "" {
			s.Limit = min(s.Limit, foldedShown)
		}
	}
	return found, at, err
}

// totals stop at MaxCounted, so that they do not depend on how far the cores had got by then.
func (f *findings) totals() Totals {
	totals := Totals{TotalsAreFloors: !f.isComplete() || f.lines > MaxCounted}
	for _, t := range f.tallies {
		if totals.TotalMatches < MaxCounted {
			totals.TotalMatches, totals.TotalFiles = min(MaxCounted, totals.TotalMatches+t.lines), totals.TotalFiles+1
		}
	}
	return totals
}

func (s *Search) largest(tallies []tally) (files []FileMatches) {
	tallies = slices.Clone(tallies)
	slices.SortStableFunc(tallies, func(a, b tally) int { return b.lines - a.lines })
	for _, t := range tallies[:min(len(tallies), foldedNamed)] {
		files = append(files, FileMatches{s.Snapshot.Path(t.file), t.lines})
	}
	return files
}

func (s *Search) skippedFiles() map[source.Reason]int {
	skipped := map[source.Reason]int{}
	for _, i := range s.Snapshot.Skipped {
		if s.scope.Has(s.Snapshot.Path(i)) {
			skipped[s.Snapshot.Files[i].Skipped]++
		}
	}
	return skipped
}

// fill puts the findings on the page, and returns the offset of the first for which there was no room.
func (s *Search) fill(ctx context.Context, page *Page, found findings) (next int64, hasMore bool, err error) {
	in := s.Snapshot
	if s.Mode == FilesMode {
		page.Files = []FileMatches{}
		room := newRoom(s.Budget)
		for i, t := range found.tallies {
			if i == s.Limit || !room.take(in.Path(t.file)) {
				return in.Files[t.file].Offset, true, nil
			}
			page.Files = append(page.Files, FileMatches{in.Path(t.file), t.lines})
		}
		return 0, false, nil
	}
	shown := page.show(in, found.hits[:min(len(found.hits), s.Limit)], s.Context, s.Budget)
	if err := s.nameEnclosing(ctx, page.Matches, found.hits); err != nil || shown == len(found.hits) {
		return 0, false, err
	}
	return in.Files[found.hits[shown].file].Offset + int64(found.hits[shown].start), true, nil
}

func startsLine(in *snapshot.Snapshot, offset int64) bool {
	i := sort.Search(len(in.Files), func(i int) bool { return in.Files[i].Offset+int64(in.Files[i].Length) > offset })
	if i == len(in.Files) {
		return offset == in.TextBytes
	}
	within := offset - in.Files[i].Offset
	return within == 0 || within > 0 && in.Text(i)[within-1] == '\n'
}
