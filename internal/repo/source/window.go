package source

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/base/cursor"
)

// MaxWindowChars is the most text that one read returns.
const MaxWindowChars = 60_000

// Selection is the part of a file or folder that a caller asks for. Zero fields are absent.
type Selection struct {
	StartLine int    `json:"startLine,omitempty" min:"1" max:"1000000000"`
	EndLine   int    `json:"endLine,omitempty" min:"1" max:"1000000000"`
	Cursor    string `json:"cursor,omitempty" max:"8192"` // goes on from an earlier window, and overrides StartLine
}

// position is what a Selection's cursor holds: an offset in a file, or the next path of a folder.
type position struct {
	Blob   ObjectID `json:"b,omitempty"`
	Offset int      `json:"o,omitempty"`
	Path   []byte   `json:"p,omitempty"` // a name need not be UTF-8
}

// Check refuses a selection that fits no file.
func (s Selection) Check() error {
	if s.EndLine != 0 && s.EndLine < s.StartLine {
		return BadArgument("endLine", "The last line asked for, %d, is before the first, %d.", s.EndLine, s.StartLine)
	}
	return nil
}

// CheckCursor refuses a cursor that no window or listing gave.
func (s Selection) CheckCursor() error {
	_, err := cursor.Decode[position](s.Cursor)
	return err
}

// Window is a run of a file's text. The byte offsets are half-open and into the blob.
type Window struct {
	Blob       ObjectID `json:"blob"`
	Content    string   `json:"content"`
	StartLine  int      `json:"startLine"`
	EndLine    int      `json:"endLine"`
	TotalLines int      `json:"totalLines"`
	StartByte  int      `json:"startByte"`
	EndByte    int      `json:"endByte"`
	Size       int      `json:"size"`
	Encoding   Encoding `json:"encoding,omitempty"`
	Redactions int      `json:"redactions,omitempty"`

	// Skips are the places in Content at which base64 was left out, under Budget.ElideBase64.
	Skips []Skip `json:"-"`
	// Rest selects what did not fit. It is nil when nothing was cut.
	Rest *Selection `json:"-"`
}

// Unseen returns those of the window's lines, in order, that it does not show: the ones that went with a skip, and a last
// one that is cut. The page that ends that line will serve it.
func (w Window) Unseen() (lines []int) {
	line, counted := w.StartLine, 0
	for _, skip := range w.Skips {
		line, counted = line+strings.Count(w.Content[counted:skip.At], "\n"), skip.At
		for range skip.Lines {
			line++
			lines = append(lines, line)
		}
	}
	if w.Rest != nil && !strings.HasSuffix(w.Content, "\n") {
		lines = append(lines, w.EndLine)
	}
	return slices.Compact(lines)
}

// Window returns as much of the selection as fits the budget, cut at a line's end unless one line
// alone is longer.
func (t *Text) Window(selection Selection, budget Budget) (Window, error) {
	totalLines := CountLines(t.Shown)
	start, err := t.start(selection, totalLines)
	if err != nil {
		return Window{}, err
	}
	limit := len(t.Shown)
	if selection.EndLine != 0 {
		limit = lineOffset(t.Shown, selection.EndLine+1)
	}
	if selection.Cursor != "" && start >= limit {
		return Window{}, cursor.Invalid()
	}
	content, end, skips := t.fit(start, limit, budget)
	startLine := bytes.Count(t.Shown[:start], []byte{'\n'}) + 1
	window := Window{
		Blob:       t.Blob,
		Content:    content,
		Skips:      skips,
		StartLine:  startLine,
		EndLine:    startLine + CountLines(t.Shown[start:end]) - 1,
		TotalLines: totalLines,
		StartByte:  t.blobOffset(start),
		EndByte:    t.blobOffset(end),
		Size:       len(t.decoded.blob),
		Encoding:   t.decoded.Encoding,
		Redactions: t.redactions(start, end),
	}
	if end < limit {
		window.Rest = &Selection{EndLine: selection.EndLine, Cursor: cursor.Encode(position{Blob: t.Blob, Offset: end})}
	}
	return window, nil
}

func (t *Text) start(selection Selection, totalLines int) (int, error) {
	if selection.Cursor == "" {
		if selection.StartLine > max(1, totalLines) {
			return 0, PastTheEnd(selection.StartLine, totalLines)
		}
		return lineOffset(t.Shown, selection.StartLine), nil
	}
	at, err := cursor.Decode[position](selection.Cursor)
	if err != nil {
		return 0, err
	}
	if at.Blob != t.Blob {
		return 0, BadArgument("cursor", "The cursor belongs to another file, or the file has changed since. Start again without it.")
	}
	if _, inside := t.splitsMarker(at.Offset); inside || at.Offset < 0 || at.Offset >= len(t.Shown) || !utf8.RuneStart(t.Shown[at.Offset]) {
		return 0, cursor.Invalid()
	}
	return at.Offset, nil
}

// fit returns as much text from start as the budget allows, and where that ends in Shown.
func (t *Text) fit(start, limit int, budget Budget) (content string, end int, skips []Skip) {
	if budget.ElideBase64 {
		return t.elideWindow(start, limit, budget)
	}
	end = t.cut(start, limit, budget)
	return string(t.Shown[start:end]), end, nil
}

// cut returns the end of the longest run from start that fits the budget.
func (t *Text) cut(start, limit int, budget Budget) int {
	end := start + fitting(budget, t.Shown[start:limit])
	if markerStart, inside := t.splitsMarker(end); inside {
		return markerStart
	}
	return end
}

// Beginning returns the start of text that fits limit bytes, cut at a line's end unless the first is longer.
func Beginning(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	if end := strings.LastIndexByte(text[:limit], '\n'); end >= 0 {
		return text[:end+1]
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// lineOffset returns where a line starts, or the text's length if there is no such line.
func lineOffset(text []byte, line int) int {
	offset := 0
	for ; line > 1; line-- {
		i := bytes.IndexByte(text[offset:], '\n')
		if i < 0 {
			return len(text)
		}
		offset += i + 1
	}
	return offset
}

// MaxEntries is the most entries that one listing returns.
const MaxEntries = 500

// From returns the entries from the selection's cursor on.
func (t Tree) From(selection Selection) (Tree, error) {
	at, err := cursor.Decode[position](selection.Cursor)
	if err != nil || at.Blob != "" {
		return nil, cursor.Invalid()
	}
	return t[t.Seek(string(at.Path)):], nil
}

// Page returns the entries from the selection's cursor on that fit the budget, and the selection of
// the rest, if any.
func (t Tree) Page(selection Selection, budget Budget) (Tree, *Selection, error) {
	t, err := t.From(selection)
	if err != nil {
		return nil, nil, err
	}
	left := budget.Chars
	for i, entry := range t {
		if left -= budget.EntryCost(entry); i == MaxEntries || i > 0 && left < 0 {
			return t[:i], &Selection{Cursor: cursor.Encode(position{Path: []byte(entry.Path)})}, nil
		}
	}
	return t, nil, nil
}
