package uses

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"sync"

	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// file is some source. Each thing is worked out when it is first asked for.
type file struct {
	path   string
	family family
	// texts returns it without comments, and without the text of its strings either.
	texts   func() (withStrings, bare code.Code)
	lines   func() []line
	imports func() []imported
	// crateNames is for a Cargo.toml.
	crateNames func() []string
	// types has what typeAt has found, by line.
	types map[int]*typeHead
	// pace is Repository.Pace. It does nothing for a plan's own code.
	pace func()
}

// line is one of a file's.
type line struct {
	start int
	// parent is the index of the line that opens its block, or -1.
	parent int
}

func newFile(path string, text []byte) *file {
	f := &file{path: path, family: familyOf(path), types: map[int]*typeHead{}, pace: func() {}}
	f.texts = sync.OnceValues(func() (code.Code, code.Code) { return code.Bare(path, bytes.TrimPrefix(text, []byte("\ufeff"))) })
	f.lines, f.imports, f.crateNames = sync.OnceValue(f.readLines), sync.OnceValue(f.readImports), sync.OnceValue(f.readCrateNames)
	return f
}

func (f *file) bare() code.Code {
	_, bare := f.texts()
	return bare
}

func (f *file) withStrings() code.Code {
	text, _ := f.texts()
	return text
}

// readLines nests the lines by their indentation. One that only goes on with a head, as a brace on its own does, opens no block.
func (f *file) readLines() []line {
	const tabWidth = 4
	type opener struct{ index, indentation int }
	var open []opener
	lines, start := make([]line, 0, bytes.Count(f.bare(), []byte("\n"))+1), 0
	for text := range bytes.Lines(f.bare()) {
		rest := bytes.TrimLeft(text, " \t")
		lead := text[:len(text)-len(rest)]
		indentation := len(lead) + (tabWidth-1)*bytes.Count(lead, []byte("\t"))
		isOwn := len(rest) > 0 && bytes.IndexByte([]byte("\r\n{})]>#\"'`"), rest[0]) < 0 && !isLabel(rest)
		for isOwn && len(open) > 0 && open[len(open)-1].indentation >= indentation {
			open = open[:len(open)-1]
		}
		this := line{start, -1}
		if len(open) > 0 {
			this.parent = open[len(open)-1].index
		}
		if isOwn {
			open = append(open, opener{len(lines), indentation})
		}
		lines, start = append(lines, this), start+len(text)
	}
	return lines
}

// isLabel reports whether a line is Rust's "where", or one such as "public:" in C++.
func isLabel(text []byte) bool {
	switch string(bytes.TrimRight(text, " \r\n")) {
	case "where", "public:", "private:", "protected:":
		return true
	}
	return false
}

// lineOf returns the index of the line that has an offset.
func (f *file) lineOf(offset int) int {
	after, _ := slices.BinarySearchFunc(f.lines(), offset+1, func(l line, offset int) int { return l.start - offset })
	return after - 1
}

// longestLine is as much of a line as is looked at.
const longestLine = 400

// textOf returns a line without its indentation.
func (f *file) textOf(index int) []byte {
	rest := f.bare()[f.lines()[index].start:]
	text, _, _ := bytes.Cut(rest[:min(len(rest), longestLine)], []byte("\n"))
	return bytes.TrimSpace(text)
}

// has reports whether the code has a word.
func (f *file) has(word string) bool { return symbol.Occurs(f.bare(), word) }

// spot is one place of a word in a file's code.
type spot struct {
	*file
	start, end int
}

// spots yields the first places of a word.
func (f *file) spots(word string) iter.Seq[spot] {
	return func(yield func(spot) bool) {
		f.pace()
		count := 0
		for start := range symbol.Occurrences(f.bare(), word) {
			if count++; count > maxPerFile || !yield(spot{f, start, start + len(word)}) {
				return
			}
		}
	}
}

func (s spot) word() string { return string(s.bare()[s.start:s.end]) }

// before returns the line up to the word, without its indentation, and after the rest of it.
func (s spot) before() []byte { return syntax.LineBefore(s.bare(), s.start) }

func (s spot) after() []byte {
	rest, _, _ := bytes.Cut(s.bare()[s.end:min(len(s.bare()), s.end+longestLine)], []byte("\n"))
	return bytes.TrimRight(rest, " \t\r")
}

// qualifier returns the word before the sign in a.b, a::b or a->b, even across lines. It is "" if something else stands there.
func (s spot) qualifier() (word string, isQualified bool) {
	text := bytes.TrimRight(s.bare()[max(0, s.start-longestLine):s.start], " \t\r\n")
	if bytes.HasSuffix(text, []byte("..")) { // a spread or a range
		return "", false
	}
	for _, sign := range []string{"?.", "!.", "&.", ".", "::", "->"} {
		if rest, has := bytes.CutSuffix(text, []byte(sign)); has && (sign != "->" || s.family == php || s.family == cFamily) {
			return nameOfValue(bytes.TrimRight(rest, " \t\r\n")), true
		}
	}
	return "", false
}

var cast = regexp.MustCompile(`^\(\((\w+)\)| as (\w+)\)$`)

// nameOfValue returns the word that names the expression with which a text ends. For a call it is what is called or, if that is
// Type::new, the type. For a cast it is the type too.
func nameOfValue(text []byte) string {
	whole := text
	for depth := 0; len(text) > 0 && (depth > 0 || text[len(text)-1] == ')'); text = text[:len(text)-1] {
		switch text[len(text)-1] {
		case ')':
			depth++
		case '(':
			depth--
		}
	}
	if kind := cast.FindSubmatch(whole[len(text):]); kind != nil && lastWord(text) == "" {
		return string(kind[1]) + string(kind[2])
	}
	return lastWord(bytes.TrimSuffix(bytes.TrimSuffix(text, []byte("::new")), []byte("::default")))
}

func lastWord(text []byte) string {
	start := len(text)
	for start > 0 && syntax.IsWordByte(text[start-1]) {
		start--
	}
	return string(text[start:])
}

// arguments returns what stands in the brackets after the word, or nil if it has none.
func (s spot) arguments() []string {
	const longestList = 6000
	text := bytes.TrimPrefix(s.bare()[s.end:min(len(s.bare()), s.end+longestList)], []byte("::"))
	// Only the start is searched for the bracket, so that a later call of the same name is not taken for this one.
	if _, hasList := syntax.Parameters(s.word()+openingOf(text)+")", s.word()); !hasList {
		return nil
	}
	arguments, isClosed := syntax.Parameters(s.word()+string(text), s.word())
	if !isClosed {
		return nil
	}
	return append([]string{}, arguments...)
}

// openingOf returns a text up to the first round bracket of its first line.
func openingOf(text []byte) string {
	return string(text[:max(0, bytes.IndexAny(text[:min(len(text), longestLine)], "(\n")+1)])
}

// use returns the spot as a use: a call if it has arguments.
func (s spot) use() Use {
	index := s.lineOf(s.start)
	use := Use{Path: s.path, Line: index + 1, Role: Refers, Arguments: s.arguments()}
	if use.Arguments != nil {
		use.Role = Calls
	}
	const deepest = 20
	for depth := 0; index >= 0 && depth < deepest; index, depth = s.lines()[index].parent, depth+1 {
		if name := syntax.GuessDefined(s.textOf(index)); name != nil {
			use.Within = append(use.Within, string(name))
		}
	}
	return use
}
