package citation

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// maxLoadedBytes bounds the text that one check holds. Citations of files beyond it stay unchecked.
const maxLoadedBytes = 96 << 20

// file is a cited file's text, and what has been worked out from it.
type file struct {
	source.Entry
	text []byte
	// lineEnds holds the offset after each line.
	lineEnds []int

	parsed   bool
	syntax   *syntax.File // nil if the file has no parser
	squeezes [2]*squeezed // with its comments, and without
}

func (c *check) isAbsent(m claim.Mention) bool {
	_, exists := c.tree.Resolve(m.Path)
	return !exists && !m.IsWord && m.Path != ""
}

// isReadable reports whether an entry's lines are ever looked at.
func isReadable(entry source.Entry) bool {
	return entry.Type == source.TypeFile && !source.IsSecret(entry.Path) && entry.Bytes() <= source.MaxTextBytes
}

// loadFor loads the files of which more than the path is claimed, all at once.
func (c *check) loadFor(ctx context.Context, findings []*finding) error {
	var paths, rivals []string
	for _, f := range findings {
		if f.claimsText() {
			paths, rivals = append(paths, f.Citation.Path), append(rivals, f.rivals...)
		}
	}
	return c.load(ctx, append(paths, rivals...))
}

func (c *check) load(ctx context.Context, paths []string) error {
	var wanted []source.Entry
	size, asked := int64(0), map[string]bool{}
	for _, loaded := range c.files {
		size += int64(len(loaded.text))
	}
	for _, path := range paths {
		entry, _ := c.tree.Find(path)
		if c.files[path] == nil && !asked[path] && isReadable(entry) && size+entry.Bytes() <= maxLoadedBytes {
			wanted, asked[path], size = append(wanted, entry), true, size+entry.Bytes()
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	texts, err := c.Commit.Texts(ctx, wanted)
	for _, entry := range wanted {
		text, isThere := texts[entry.Path]
		if !isThere {
			c.partial = true
			continue
		}
		loaded, end := &file{Entry: entry, text: text}, 0
		for line := range bytes.Lines(text) {
			end += len(line)
			loaded.lineEnds = append(loaded.lineEnds, end)
		}
		c.files[entry.Path] = loaded
	}
	return err
}

// parse returns a file's syntax, or nil if it has none.
func (c *check) parse(ctx context.Context, f *file) (*syntax.File, error) {
	if f.parsed {
		return f.syntax, nil
	}
	if f.ID == "" { // a file on disk
		f.ID = source.BlobID(f.text)
	}
	parsed, err := c.Parsers.Parse(ctx, c.Share, []symbol.File{symbol.NewFile(f.Path, f.ID, f.text)}, time.Minute)
	if err != nil {
		return nil, err
	}
	f.parsed, f.syntax = true, parsed[0].File
	return f.syntax, nil
}

func (f *file) lineAt(offset int) int {
	before, _ := slices.BinarySearch(f.lineEnds, offset+1)
	return before + 1
}

// lines returns the text of a range, as far as the file has it.
func (f *file) lines(r source.LineRange) []byte {
	offset := func(line int) int {
		if line = min(line, len(f.lineEnds)); line < 1 {
			return 0
		}
		return f.lineEnds[line-1]
	}
	return f.text[offset(r.Start-1):max(offset(r.Start-1), offset(r.End))]
}

const mostLinesWithWord = 200

// linesWith returns the first few lines that have a word.
func (f *file) linesWith(word string) (lines []int) {
	for start := range symbol.Occurrences(f.text, word) {
		if line := f.lineAt(start); len(lines) == 0 || lines[len(lines)-1] != line {
			if lines = append(lines, line); len(lines) == mostLinesWithWord {
				break
			}
		}
	}
	return lines
}

func hasWord(text []byte, word string) bool {
	for range symbol.Occurrences(text, word) {
		return true
	}
	return false
}
