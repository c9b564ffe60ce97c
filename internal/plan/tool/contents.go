package tool

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// FileArguments name a file or folder, and the part of it that is wanted.
type FileArguments struct {
	Path string `json:"path" required:"true"`
	Revision
	source.Selection
}

// File is a window of a text file.
type File struct {
	Origin
	Path string `json:"path"`
	source.Window
	More[FileArguments]
}

// Directory is a page of a folder's entries.
type Directory struct {
	Origin
	Path    string      `json:"path"`
	Entries source.Tree `json:"entries"`
	More[FileArguments]
}

// present applies the source rules to an item and cuts out the part that was asked for. adjust, if
// set, completes the arguments of the next call.
func (c *call) present(
	ctx context.Context, origin Origin, arguments FileArguments, item source.Item, adjust func(*FileArguments),
) (part, error) {
	committed := cmp.Or(item.Path, arguments.Path)
	more := func(rest *source.Selection) More[FileArguments] {
		if rest == nil {
			return More[FileArguments]{}
		}
		next := FileArguments{Path: arguments.Path, Selection: *rest}
		if adjust != nil {
			adjust(&next)
		}
		return goOn(c, next)
	}
	if item.IsDir() {
		entries, rest, err := item.Entries.Page(arguments.Selection, c.budget)
		origin.Status = "directory"
		return Directory{origin, committed, entries, more(rest)}, err
	}
	var window source.Window
	err := c.plan.Share().Run(ctx, func() error {
		text, err := c.Redactor.Open(committed, item.Blob, item.Data)
		if err == nil {
			window, err = text.Window(arguments.Selection, c.budget)
		}
		return err
	})
	origin.Status = "file"
	return File{origin, committed, window, more(window.Rest)}, err
}

// check applies a path rule and refuses, before anything is sent, what could never be read.
func (a *FileArguments) check(rule func(string) (string, error)) (err error) {
	if a.Path, err = readablePath(rule, a.Path); err != nil {
		return err
	}
	return a.Check()
}

func readablePath(rule func(string) (string, error), raw string) (string, error) {
	path, err := rule(raw)
	if err != nil {
		return "", err
	}
	return path, source.RefuseSecret(path)
}

// Outcome implements Result.
func (f File) Outcome() Outcome {
	excerpt := source.Excerpt{Path: f.Path, Blob: f.Blob, Glimpsed: f.Unseen()}
	if f.EndLine >= f.StartLine {
		excerpt.Lines = []source.LineRange{{Start: f.StartLine, End: f.EndLine}}
	}
	return f.outcome(excerpt)
}

// Text implements Result.
func (f File) Text() string {
	text := f.heading("%s", f.about())
	writeNumbered(text, f.Content, f.StartLine, f.Skips)
	return f.finish(text)
}

// about says which part of which file this is, and what was done to it.
func (f File) about() string {
	about := fmt.Sprintf("lines %d-%d of %d", f.StartLine, f.EndLine, f.TotalLines)
	if f.TotalLines == 0 {
		about = "an empty file"
	}
	if f.Encoding != source.UTF8 {
		about += ", decoded from " + string(f.Encoding)
	}
	if f.Redactions > 0 {
		about += fmt.Sprintf(", %d credentials replaced by %s", f.Redactions, source.Marker)
	}
	if len(f.Skips) > 0 {
		about += fmt.Sprintf(", %d long runs of base64 left out", len(f.Skips))
	}
	return f.Path + ", " + about
}

// writeNumbered starts every line of source with its number, so that none can pass for the tool's own words.
// The numbers leap over the lines that went with a skip.
func writeNumbered(text *strings.Builder, content string, number int, skips []source.Skip) {
	written := 0
	for line := range strings.Lines(content) {
		fmt.Fprintf(text, "%d\t%s\n", number, strings.TrimSuffix(line, "\n"))
		number++
		written += len(line)
		for len(skips) > 0 && skips[0].At <= written {
			number += skips[0].Lines
			skips = skips[1:]
		}
	}
}

// Outcome implements Result.
func (d Directory) Outcome() Outcome {
	outcome := d.outcome(source.Excerpt{Path: d.Path})
	if d.IsPlanCommit {
		outcome.Served = outcome.Excerpts // a listing serves its folder, though that has no lines
	}
	return outcome
}

// Text implements Result.
func (d Directory) Text() string {
	text := d.heading("%s", d.about())
	writeEntries(text, d.Entries)
	return d.finish(text)
}

func (d Directory) about() string {
	return fmt.Sprintf("folder %q, %d %s", d.Path, len(d.Entries), agreeing(len(d.Entries), "entry", "entries"))
}

func writeEntries(text *strings.Builder, entries source.Tree) {
	for _, entry := range entries {
		switch path := oneLine(entry.Path); {
		case entry.Type == source.TypeDir:
			fmt.Fprintf(text, "%s/\n", path)
		case entry.Size != nil:
			fmt.Fprintf(text, "%s\t%d\n", path, *entry.Size)
		default:
			fmt.Fprintf(text, "%s\t%s\n", path, entry.Type)
		}
	}
}
