package syntax

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"
)

// The limits of one file. A longer signature or container is cut, and a longer name is passed over.
const (
	MaxSymbols        = 100_000
	maxNameBytes      = 200
	maxContainerBytes = 300
	maxSignatureBytes = 300
	maxValueBytes     = 100 // the signature of a constant, variable or field
)

// ErrTooComplex refuses a file with over MaxSymbols definitions, or past the limits of its parser.
var ErrTooComplex = errors.New("the file is too complex to parse")

// definition is a symbol as a parser finds it, in offsets.
type definition struct {
	kind   Kind
	name   string
	isStub bool
	// qualifier is a container that the definition names itself: a receiver, or the A of A::f.
	qualifier           string
	nameEnd             int
	start, end          int
	signature, bodyFrom int // where the signature starts and ends; bodyFrom is 0 if it is the first line
}

// found is a parser's findings, in any order.
type found struct {
	definitions []definition
	File
}

// Parse reads a text in a language that LanguageOf gave. Mistakes in the text cost only the definitions around them.
func Parse(language Language, text []byte) (*File, error) {
	var (
		result *found
		err    error
	)
	switch language {
	case Go:
		result, err = parseGo(text)
	case Markdown:
		result, err = parseMarkdown(text)
	case Vue, Svelte:
		result, err = parseComponent(text)
	default:
		result, err = parseWithGrammar(language, text)
	}
	if err != nil {
		return nil, err
	}
	file := &result.File
	file.Symbols = symbolsOf(result.definitions, text)
	if len(file.Symbols) > MaxSymbols {
		return nil, ErrTooComplex
	}
	for _, symbol := range file.Symbols {
		file.Defined = append(file.Defined, uint32(symbol.NameEnd))
	}
	file.Prose, file.Imports = merged(file.Prose), merged(file.Imports)
	for _, ends := range [][]uint32{file.Defined, file.Called, file.Extended} {
		slices.Sort(ends)
	}
	return file, nil
}

// opened is a definition within which others may follow.
type opened struct {
	definition
	path  string // its container and name
	index int    // of its symbol; for a scope, that of the symbol around it
}

// symbolsOf nests the definitions, and drops the local variables.
func symbolsOf(definitions []definition, text []byte) []Symbol {
	slices.SortStableFunc(definitions, func(a, b definition) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end), cmp.Compare(a.nameEnd, b.nameEnd))
	})
	lineOf := lineCounter(text)
	var symbols []Symbol
	open := []opened{{definition: definition{kind: Module, start: -1, end: len(text) + 1}, index: -1}}
	for _, d := range definitions {
		// Two names of one statement have the same span, and neither holds the other.
		for top := open[len(open)-1]; d.end > top.end || d.start == top.start && d.end == top.end; top = open[len(open)-1] {
			open = open[:len(open)-1]
		}
		outer := open[len(open)-1]
		if d.kind = kindWithin(outer.kind, d); d.kind == "" || d.name == "" || len(d.name) > maxNameBytes {
			continue
		}
		container := joinNames(outer.path, d.qualifier)
		if outer.kind == Type && (d.kind == Struct || d.kind == Enum) { // typedef struct a {…} b gives two names to one thing
			container = open[len(open)-2].path
		}
		inner := opened{d, joinNames(container, d.name), outer.index}
		if d.kind != scope {
			inner.index = len(symbols)
			last := d.start + len(bytes.TrimRight(text[d.start:d.end], " \t\r\n")) - 1
			symbols = append(symbols, Symbol{
				Name: d.name, Kind: d.kind, Container: container, StartLine: lineOf(d.start), EndLine: lineOf(max(d.start, last)),
				Signature: signatureOf(d, text), IsStub: d.isStub, NameEnd: d.nameEnd, Parent: outer.index,
			})
		}
		open = append(open, inner)
	}
	return symbols
}

// kindWithin returns what a definition is where it stands, or "" for one that is local to a function or a value.
func kindWithin(outer Kind, d definition) Kind {
	isMember := slices.Contains([]Kind{Class, Struct, Interface, Enum, Type, scope}, outer)
	isData := d.kind == Variable || d.kind == Constant || d.kind == Field
	switch {
	case d.kind == Function && (isMember || d.qualifier != ""):
		return Method
	case (isData || d.kind == Prototype) && !isMember && outer != Module:
		return ""
	case d.kind == Variable && isShouted(d.name):
		return Constant
	case d.kind == Variable && isMember:
		return Field
	}
	return d.kind
}

// isShouted reports whether a name is written as constants are where a language has no word for them.
func isShouted(name string) bool {
	return strings.ContainsFunc(name, unicode.IsUpper) && !strings.ContainsFunc(name, unicode.IsLower)
}

func joinNames(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	joined := outer + "." + inner
	for len(joined) > maxContainerBytes {
		_, joined, _ = strings.Cut(joined, ".")
	}
	return joined
}

// lineCounter returns a function that gives the line of an offset.
func lineCounter(text []byte) func(offset int) int {
	var ends []int
	end := 0
	for line := range bytes.Lines(text) {
		end += len(line)
		ends = append(ends, end)
	}
	return func(offset int) int {
		before, _ := slices.BinarySearch(ends, offset+1)
		return before + 1
	}
}

var tightBrackets = strings.NewReplacer("( ", "(", ", )", ")", " )", ")")

func signatureOf(d definition, text []byte) string {
	limit, end := maxSignatureBytes, d.bodyFrom
	if d.kind == Constant || d.kind == Variable || d.kind == Field || d.kind == Macro {
		limit = maxValueBytes
	}
	if end <= d.signature {
		end = d.end
	}
	head := text[d.signature:min(end, d.signature+8*limit)]
	if d.bodyFrom <= d.signature {
		head, _, _ = bytes.Cut(head, []byte("\n"))
	}
	signature := tightBrackets.Replace(strings.Join(strings.Fields(string(head)), " "))
	if d.kind != Heading {
		signature = strings.TrimRight(signature, " {:;=\\")
	}
	if len(signature) > limit {
		signature = signature[:limit] + "…"
	}
	return strings.ToValidUTF8(signature, "")
}
