// Package markdown parses Markdown at a cost that grows no faster than its size. goldmark does the
// parsing. Some shapes cost it the square of their size, so guards count that work before it is done,
// and give up on a text that is past a limit. The verdict depends on the text alone, never on a clock.
package markdown

import (
	"bytes"
	"fmt"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// The limits. A text that is past one is plain text.
const (
	// MaxNesting is of lists and quotes, one within another.
	MaxNesting = 32
	// MaxCells is of all the tables in a text. Nor may they have more cells than the text has bytes.
	MaxCells = 50_000
	// addressBytesPerByte bounds links' addresses and titles, which a definition can repeat many times.
	addressBytesPerByte = 8
	// stepsPerByte bounds the work of matching marks. Written plans take under one.
	stepsPerByte = 100
)

// LimitError says why a text is not read as Markdown.
type LimitError struct {
	// Reason ends a sentence that starts "It is plain text, because".
	Reason string
}

func (e *LimitError) Error() string { return e.Reason }

// Document is a parsed text. Its nodes hold offsets into Source.
type Document struct {
	Source []byte
	Root   ast.Node
}

// Parse reads CommonMark with tables, strikethrough and bare web addresses. Its only error is *LimitError.
func Parse(markdown string) (document Document, err error) {
	// goldmark has no way to stop a parse, so a guard leaves it by a panic, which ends here.
	defer func() {
		cause := recover()
		if past, isLimit := cause.(*LimitError); isLimit {
			document, err = Document{}, past
		} else if cause != nil {
			panic(cause)
		}
	}()
	source, context := []byte(markdown), parser.NewContext()
	context.Set(budgetKey, newBudget(len(source)))
	return Document{source, guardedParser.Parse(text.NewReader(source), parser.WithContext(context))}, nil
}

func giveUp(format string, args ...any) { panic(&LimitError{fmt.Sprintf(format, args...)}) }

// goldmark's own patterns for bare addresses can read far ahead and then fail. These cannot, and they end
// before a backtick, so that an address never swallows a citation. Email addresses are not links here.
const hostAndPath = `[-\w]+(?:\.[-\w]+)*(?::\d+)?(?:[/#?][-\w@:%+.~#$!?&/=();,'^{}\[\]]*)?`

var bareAddresses = extension.NewLinkifyParser(
	extension.WithLinkifyURLRegexp(regexp.MustCompile(`^https?://`+hostAndPath)),
	extension.WithLinkifyWWWRegexp(regexp.MustCompile(`^www\.`+hostAndPath)),
	extension.WithLinkifyEmailRegexp(regexp.MustCompile(`^[^\s\S]`)),
)

// linkDefinitions leaves a footnote as text. CommonMark would take "[^1]: word" for the definition of a link.
type linkDefinitions struct{}

func (linkDefinitions) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	if lines := paragraph.Lines(); lines.Len() == 0 || !bytes.HasPrefix(bytes.TrimLeft(reader.Value(lines.At(0)), " \t"), []byte("[^")) {
		parser.LinkReferenceParagraphTransformer.Transform(paragraph, reader, context)
	}
}

// The priorities are goldmark's own. A guard has 0, so it runs first.
var guardedParser = parser.NewParser(
	parser.WithBlockParsers(append(guardBlocks(parser.DefaultBlockParsers()), util.Prioritized(nestingGuard{}, 0))...),
	parser.WithInlineParsers(
		util.Prioritized(codeSpanGuard{parser.NewCodeSpanParser()}, 100),
		util.Prioritized(newLinkGuard(), 200),
		util.Prioritized(parser.NewAutoLinkParser(), 300),
		util.Prioritized(parser.NewRawHTMLParser(), 400),
		util.Prioritized(delimiterGuard{parser.NewEmphasisParser()}, 500),
		util.Prioritized(delimiterGuard{extension.NewStrikethroughParser()}, 500),
		util.Prioritized(bareAddresses, 999),
	),
	parser.WithParagraphTransformers(
		util.Prioritized(paragraphGuard{}, 0),
		util.Prioritized(linkDefinitions{}, 100),
		util.Prioritized(extension.NewTableParagraphTransformer(), 200),
	),
	parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
)
