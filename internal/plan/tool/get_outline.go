package tool

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

type outlineArguments struct {
	Path   string `json:"path" required:"true"`
	Cursor string `json:"cursor,omitempty" max:"8192"`
}

// outlinePosition is the index of the symbol with which an outline goes on.
type outlinePosition struct {
	Blob source.ObjectID `json:"b"`
	Skip uint32          `json:"s"`
}

var getOutline = define(Tool{
	Name:        "get_outline",
	Description: "A file's definitions, with their signatures and lines. Use it before reading a long file.",
}, func(ctx context.Context, c *call, arguments outlineArguments) (Result, error) {
	path, err := readablePath(source.LiteralPath, arguments.Path)
	if err != nil {
		return nil, err
	}
	at, err := cursor.Decode[outlinePosition](arguments.Cursor)
	if err != nil {
		return nil, err
	}
	item, err := source.Read(ctx, c.plan.Repo(), func(ctx context.Context, access source.Access) (source.Item, error) {
		return c.readToParse(ctx, access, path)
	})
	switch path = cmp.Or(item.Path, path); {
	case err != nil:
		return nil, err
	case item.IsDir():
		return nil, source.BadArgument("path", "That is a folder. Give one of its files.").Because(source.FolderOutlined).At(path)
	case arguments.Cursor != "" && at.Blob != item.Blob:
		return nil, cursor.Invalid()
	}
	c.plan.Share().Moved(int64(len(item.Data)))
	outline, err := c.outline(ctx, path, item)
	if err != nil {
		return nil, err
	}
	outline.total = len(outline.Symbols)
	outline.Symbols = outline.Symbols[min(int(at.Skip), len(outline.Symbols)):]
	left := c.budget.Chars
	for i, s := range outline.Symbols {
		if left -= c.budget.Cost(s.Signature+"\n") + 24; left < 0 && i > 0 {
			arguments.Cursor = cursor.Encode(outlinePosition{item.Blob, at.Skip + uint32(i)})
			outline.Symbols, outline.More = outline.Symbols[:i], goOn(c, arguments)
			break
		}
	}
	return outline, nil
})

// readToParse reads as get_file_contents does, and as get_file_at does what that one cannot.
func (c *call) readToParse(ctx context.Context, access source.Access, path string) (source.Item, error) {
	if _, err := source.PlainPath(path); err == nil {
		if item, err := c.Reader.Read(ctx, access, path); source.ReasonOf(err) != source.TooLarge {
			return item, err
		}
	}
	return c.History.Item(ctx, access, path)
}

func (c *call) outline(ctx context.Context, path string, item source.Item) (Outline, error) {
	var text *source.Text
	err := c.plan.Share().Run(ctx, func() (err error) {
		text, err = c.Redactor.Open(path, item.Blob, item.Data)
		return err
	})
	if err != nil {
		return Outline{}, err
	}
	parsed, err := c.Parsers.Parse(ctx, c.plan.Share(), []symbol.File{symbol.NewFile(path, item.Blob, text.Shown)}, time.Minute)
	if err != nil {
		return Outline{}, err
	}
	if reason := parsed[0].Skipped; reason != "" {
		return Outline{}, source.Refuse(reason, "%s It may well have definitions.", symbol.Explain(reason)).Because(source.NotParsed).At(path)
	}
	return Outline{
		Origin: c.origin("outline"), Path: path, Blob: item.Blob, TotalLines: source.CountLines(text.Shown),
		Encoding: text.Encoding(), Symbols: parsed[0].Outline(),
	}, nil
}

// Outline is a page of a file's definitions.
type Outline struct {
	Origin
	Path       string          `json:"path"`
	Blob       source.ObjectID `json:"blob"`
	TotalLines int             `json:"totalLines"`
	Encoding   source.Encoding `json:"encoding,omitempty"`
	Symbols    []syntax.Symbol `json:"symbols"`
	More[outlineArguments]

	total int // of the file's definitions, on all pages
}

// Outcome implements Result. An outline serves no lines.
func (o Outline) Outcome() Outcome { return o.outcome(source.Excerpt{Path: o.Path, Blob: o.Blob}) }

// Text implements Result.
func (o Outline) Text() string {
	about := counted(o.TotalLines, "line") + ", " + shownOf(len(o.Symbols), o.total, false, "definition")
	if o.Encoding != source.UTF8 {
		about += ", decoded from " + string(o.Encoding)
	}
	text := o.heading("%s, %s", oneLine(o.Path), about)
	var open []syntax.Symbol
	for _, s := range o.Symbols {
		for len(open) > 0 && (s.StartLine > open[len(open)-1].EndLine || !strings.HasPrefix(s.Container, open[len(open)-1].Qualified())) {
			open = open[:len(open)-1]
		}
		const deepest = 8
		fmt.Fprintf(text, "%s%s %s\n", strings.Repeat(" ", min(len(open), deepest)), lineSpan(s.StartLine, s.EndLine),
			describe(s, len(open) == 0))
		open = append(open, s)
	}
	return o.finish(text)
}

// describe is a symbol's signature, with its name or container if that does not show them.
func describe(s syntax.Symbol, needsContainer bool) string {
	innermost := s.Container[strings.LastIndexByte(s.Container, '.')+1:]
	switch {
	case !strings.Contains(s.Signature, s.Name):
		return oneLine(s.Qualified() + ": " + s.Signature)
	case needsContainer && !strings.Contains(s.Signature, innermost):
		return oneLine(s.Container + ": " + s.Signature)
	}
	return oneLine(s.Signature)
}

func lineSpan(start, end int) string {
	if start == end {
		return fmt.Sprint(start)
	}
	return fmt.Sprintf("%d-%d", start, end)
}

func counted(n int, noun string) string { return fmt.Sprint(n, " ", agreeing(n, noun, noun+"s")) }

// agreeing returns the form of a word that goes with a number.
func agreeing(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}
