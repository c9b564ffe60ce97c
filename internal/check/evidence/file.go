// Package evidence holds what a mention says of a file's text against that text, and reports facts. What is worth an alarm is for
// the rules to say.
package evidence

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/repo/past"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// maxLoadedBytes bounds the text that one check holds, and maxScannedBytes what it looks through. What is left stays unread.
const maxLoadedBytes, maxScannedBytes = 96 << 20, 1 << 30

// Commit is what claims are held against: a commit on GitHub, its snapshot, or a local clone.
type Commit interface {
	// Tree has at least the paths that the plan names, and their folders.
	Tree() source.Tree
	// Texts returns files as they may be shown. One that is not text has no bytes. One that is left out can be had
	// in a later check.
	Texts(ctx context.Context, files []source.Entry) (map[string][]byte, error)
	// Sightings looks for whole words in every file. It returns nil if this commit cannot be searched.
	Sightings(ctx context.Context, words []symbol.Sought) (map[string]symbol.Sighting, error)
	// Holders returns all the files that have each of some words, but for generated ones. It returns nil if this commit cannot be searched.
	Holders(ctx context.Context, words []string) (map[string][]string, error)
	// Skim returns files in order, for as long as they fit in so many bytes. Unlike those of Texts, they must not be shown.
	Skim(ctx context.Context, files []source.Entry, room int) (map[string][]byte, error)
	// Past returns the commits that led to this one, or nil if they are not at hand. It waits for no network.
	Past(ctx context.Context) past.Log
	// HasCommit reports whether the repository has a commit whose id starts so.
	HasCommit(ctx context.Context, id string) (bool, error)
}

// Reader reads a commit for one check. Its facts count only if Err is nil at the end.
type Reader struct {
	Commit  Commit
	Parsers *symbol.Parsers
	Share   limit.Share
	// Err is the first failure, and IsPartial says that another check may get further.
	Err       error
	IsPartial bool

	files           map[string]*file
	loaded, scanned int
}

// file is a cited file's text, and what has been worked out from it.
type file struct {
	source.Entry
	text []byte
	// lineEnds holds the offset after each line.
	lineEnds []int

	isParsed   bool
	syntax     *syntax.File // nil if the file has no parser
	docstrings []source.Span
	squeezes   [2]*squeezed // with its comments, and without
}

// Load reads some files, all at once.
func (r *Reader) Load(ctx context.Context, paths ...string) {
	if r.files == nil {
		r.files = map[string]*file{}
	}
	var wanted []source.Entry
	for _, path := range paths {
		entry, _ := r.Commit.Tree().Find(path)
		if _, isAsked := r.files[path]; !isAsked && entry.IsReadable() && r.loaded+int(entry.Bytes()) <= maxLoadedBytes {
			wanted, r.files[path], r.loaded = append(wanted, entry), nil, r.loaded+int(entry.Bytes())
		}
	}
	if len(wanted) == 0 || r.Err != nil {
		return
	}
	var texts map[string][]byte
	texts, r.Err = r.Commit.Texts(ctx, wanted)
	for _, entry := range wanted {
		text, isThere := texts[entry.Path]
		if !isThere {
			r.IsPartial = true
			continue
		}
		loaded, end := &file{Entry: entry, text: text}, 0
		for line := range bytes.Lines(text) {
			end += len(line)
			loaded.lineEnds = append(loaded.lineEnds, end)
		}
		r.files[entry.Path] = loaded
	}
}

// Text returns that of a file, which is "" if it cannot be had.
func (r *Reader) Text(ctx context.Context, path string) string {
	r.Load(ctx, path)
	if r.files[path] == nil {
		return ""
	}
	return string(r.files[path].text)
}

// parse returns a file's syntax, or nil if it has none.
func (r *Reader) parse(ctx context.Context, f *file) *syntax.File {
	if !f.isParsed && r.Err == nil {
		if f.ID == "" { // a file on disk
			f.ID = source.BlobID(f.text)
		}
		parsed, err := r.Parsers.Parse(ctx, r.Share, []symbol.File{symbol.NewFile(f.Path, f.ID, f.text)}, time.Minute)
		f.isParsed, r.Err = true, cmp.Or(r.Err, err)
		if err == nil {
			f.syntax = parsed[0].File
		}
	}
	return f.syntax
}

// lineAt returns the line of an offset, given the offset after each line.
func lineAt(lineEnds []int, offset int) int {
	before, _ := slices.BinarySearch(lineEnds, offset+1)
	return before + 1
}

// endOf returns the offset after a line, as far as the file has it.
func (f *file) endOf(line int) int {
	if line < 1 || len(f.lineEnds) == 0 {
		return 0
	}
	return f.lineEnds[min(line, len(f.lineEnds))-1]
}

// lines returns the text from one line to another.
func (f *file) lines(first, last int) []byte {
	return f.text[f.endOf(first-1):f.endOf(max(first-1, last))]
}
