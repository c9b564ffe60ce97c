package offline

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/base/linediff"
	"github.com/groundplan/groundplan/internal/check/doc"

	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// MaxFileBytes is the size of the largest plan that is read.
	MaxFileBytes = 2 << 20
	// StandardInput is the name that stands for it.
	StandardInput = "-"
)

// File is a plan as an editor saved it.
type File struct {
	// Name is the path as the user gave it.
	Name string

	saved   []byte
	decoded source.Decoded
	// text is UTF-8, and its lines end in line feeds.
	text string
}

// ReadFile reads a plan from a file, or from standard input. Its errors start with the name.
func ReadFile(name string) (File, error) {
	saved, err := readBytes(name)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", name, withoutPath(err))
	}
	return NewFile(name, saved)
}

func readBytes(name string) ([]byte, error) {
	from := os.Stdin
	if name != StandardInput {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		from = file
	}
	return io.ReadAll(io.LimitReader(from, MaxFileBytes+1))
}

func withoutPath(err error) error {
	if failure, hasPath := errors.AsType[*fs.PathError](err); hasPath {
		return failure.Err
	}
	return err
}

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

// NewFile returns the plan that has some bytes.
func NewFile(name string, saved []byte) (File, error) {
	if len(saved) > MaxFileBytes {
		return File{}, fmt.Errorf("%s: a plan may have up to %d MiB", name, MaxFileBytes>>20)
	}
	decoded, err := source.Decode(name, saved)
	if err != nil {
		return File{}, fmt.Errorf("%s: it is not text; save the plan as Markdown", name)
	}
	return File{Name: name, saved: saved, decoded: decoded, text: lineEnd.ReplaceAllString(string(decoded.Text), "\n")}, nil
}

// Text is the plan in UTF-8, with lines that end in line feeds.
func (f File) Text() string { return f.text }

// withoutTicks opens the boxes of a text, and ends its lines in line feeds.
var withoutTicks = strings.NewReplacer("[x]", "[ ]", "[X]", "[ ]", "\r", "")

// DiffersOnlyInTicks reports whether two files have the same text, whatever is ticked in them.
func (f File) DiffersOnlyInTicks(other File) bool {
	return withoutTicks.Replace(f.text) == withoutTicks.Replace(other.text)
}

// Body is the plan as Markdown, with its front matter as a block of code. No byte moves.
func (f File) Body() string { return doc.FenceFrontMatter(f.text) }

var heading = regexp.MustCompile(`\A\s*(?:~~~(?s:.*?)\n~~~\s*)?(?:<!--(?s:.*?)-->\s*)?#{1,6}[ \t]+(\S.*?)[ \t#]*(?:\n|\z)`)

// Title is the heading that the plan starts with, or else the name of its file.
func (f File) Title() string {
	if match := heading.FindStringSubmatch(f.Body()); match != nil {
		return match[1]
	}
	if f.Name == StandardInput {
		return "Plan"
	}
	return strings.TrimSuffix(filepath.Base(f.Name), ".md")
}

// strayByteAt returns the line of the first byte that keeps a file from being UTF-8, if it has more characters that are. Otherwise it is 0.
// Any other encoding would garble those.
func (f File) strayByteAt() (line int) {
	sound, stray := 0, 0
	for at := 0; f.decoded.Encoding != source.UTF8 && at < len(f.saved); {
		char, size := utf8.DecodeRune(f.saved[at:])
		if size > 1 {
			sound++
		} else if char == utf8.RuneError {
			if stray++; stray == 1 {
				line = bytes.Count(f.saved[:at], []byte("\n")) + 1
			}
		}
		at += size
	}
	if sound <= stray || bytes.IndexByte(f.saved, 0) >= 0 {
		return 0
	}
	return line
}

// rewrite replaces the file with a text.
func (f File) rewrite(text string) error {
	encoded, err := f.encode(text)
	if err != nil {
		return err
	}
	return withoutPath(Replace(f.Name, f.saved, encoded))
}

// encode returns a text as the file would hold it, in its encoding. Each line ends as the one that it is or replaces did, and a new one
// as the one before it.
func (f File) encode(text string) ([]byte, error) {
	ends, diff := lineEnd.FindAll(f.decoded.Text, -1), linediff.Compare([]byte(f.text), []byte(text))
	var joined []byte
	write := func(lines [][]byte, oldStart, oldEnd int) {
		for i, line := range lines {
			end := []byte("\n")
			if len(ends) > 0 {
				end = ends[max(0, min(oldStart+i, oldEnd-1, len(ends)-1))]
			}
			joined = append(joined, bytes.Replace(line, []byte("\n"), end, 1)...)
		}
	}
	done := 0
	for _, edit := range diff.Edits {
		write(diff.Old[done:edit.OldStart], done, edit.OldStart)
		write(diff.New[edit.NewStart:edit.NewEnd], edit.OldStart, edit.OldEnd)
		done = edit.OldEnd
	}
	write(diff.Old[done:], done, len(diff.Old))
	if len(f.saved) == 0 {
		return joined, nil
	}
	encoded, isExact := f.decoded.Encode(joined)
	if !isExact {
		return nil, fmt.Errorf("it cannot be written back in its encoding (%s); save it as UTF-8", f.decoded.Encoding)
	}
	return encoded, nil
}

var errChangedMeanwhile = errors.New("it changed while this command ran")

// Replace gives a file new content in one step, if it still has the old. A link stays a link, and the mode is kept.
func Replace(name string, old, content []byte) error {
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() || info.Mode().Perm()&0o200 == 0 {
		return errors.New("it is read-only, or not an ordinary file")
	}
	next, err := os.CreateTemp(filepath.Dir(target), ".groundplan-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(next.Name()) }() // it is gone already if all went well
	_, err = next.Write(content)
	if err = errors.Join(err, next.Chmod(info.Mode().Perm()), next.Sync(), next.Close()); err != nil {
		return err
	}
	if now, err := os.ReadFile(target); err != nil || !bytes.Equal(now, old) {
		return errChangedMeanwhile
	}
	return os.Rename(next.Name(), target)
}
