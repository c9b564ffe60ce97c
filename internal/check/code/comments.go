package code

import (
	"bytes"
	"iter"
	"path"
	"regexp"
	"strings"
)

// style is how a language writes comments and strings.
type style struct {
	lines  []string
	blocks []delimiters
	// longStrings may go on over lines. Any other string ends with its line, so that a stray quote costs only that.
	longStrings []string
	// hasDocstrings says that a long string which begins a statement is a comment.
	hasDocstrings bool
	// isIndented says that indentation makes its blocks.
	isIndented bool
}

type delimiters struct{ open, close string }

var (
	slashStar, markup = delimiters{"/*", "*/"}, delimiters{"<!--", "-->"}

	styles = byEnding(map[string]style{
		"c cc cpp cxx h hh hpp m mm cs java kt kts scala groovy gradle swift dart rs proto sol zig scss less jsonc prisma": {
			lines: []string{"//"}, blocks: []delimiters{slashStar}, longStrings: []string{`"""`},
		},
		"go js jsx mjs cjs ts tsx mts cts": {lines: []string{"//"}, blocks: []delimiters{{"{/*", "*/}"}, slashStar}, longStrings: []string{"`"}},
		"vue svelte astro razor cshtml":    {lines: []string{"//"}, blocks: []delimiters{slashStar, markup}, longStrings: []string{"`"}},
		"php tf hcl":                       {lines: []string{"//", "#"}, blocks: []delimiters{slashStar}},
		"py pyi":                           {lines: []string{"#"}, longStrings: []string{`"""`, `'''`}, hasDocstrings: true, isIndented: true},
		"rb rake ex exs sh bash zsh pl r jl ps1 nix cmake toml graphql gql dockerfile": {lines: []string{"#"}},
		"yml yaml gd mk makefile":       {lines: []string{"#"}, isIndented: true},
		"sql lua hs elm":                {lines: []string{"--"}, blocks: []delimiters{slashStar}},
		"css":                           {blocks: []delimiters{slashStar}},
		"html htm xml xaml csproj erb ": {blocks: []delimiters{markup}},
	})
)

func byEnding(grouped map[string]style) map[string]style {
	all := map[string]style{}
	for endings, s := range grouped {
		for ending := range strings.FieldsSeq(endings) {
			all[ending] = s
		}
	}
	return all
}

func styleOf(file string) style {
	name := strings.ToLower(path.Base(file))
	return styles[name[strings.LastIndexByte(name, '.')+1:]]
}

// directive looks like a comment, but tells a compiler or a shell what to do.
var directive = regexp.MustCompile(`^(?://go:|//export |#!|#\[|/// <reference)`)

func (s style) blankComments(text []byte) Code {
	if s.lines == nil && s.blocks == nil {
		return text
	}
	scan := scanner{style: s, text: text, unclosed: map[string]bool{}}
	code := bytes.Clone(text)
	for token, isComment := range scan.tokens() {
		if isComment {
			blank(code[token.start:token.end])
		}
	}
	return code
}

// token is the bytes of a comment or a string.
type token struct{ start, end int }

// mayOpen has the bytes with which a comment or a string can start.
var mayOpen = [256]bool{'/': true, '#': true, '-': true, '{': true, '<': true, '"': true, '\'': true, '`': true}

// tokens yields each comment and string, and whether it is a comment.
func (s *scanner) tokens() iter.Seq2[token, bool] {
	return func(yield func(token, bool) bool) {
		for at := 0; at < len(s.text); {
			length, isComment := 1, false
			if mayOpen[s.text[at]] {
				length, isComment = s.tokenAt(at)
			}
			isString := length > 1 && s.text[at] != '/' && s.text[at] != '#'
			if (isComment || isString) && !yield(token{at, at + length}, isComment) {
				return
			}
			if !isComment && s.text[at] > ' ' {
				s.last = s.text[at+length-1]
			}
			at += length
		}
	}
}

type scanner struct {
	style
	text []byte
	// last is the last byte of code so far that is no white space.
	last byte
	// unclosed has the closing marks that the rest of the text lacks.
	unclosed map[string]bool
	// hasLifetimes says that a single quote opens nothing longer than one character, as in Rust.
	hasLifetimes bool
}

// tokenAt returns the length of the comment or string that starts at an offset, or else 1.
func (s *scanner) tokenAt(at int) (length int, isComment bool) {
	rest := s.text[at:]
	starts := func(mark string) bool { return bytes.HasPrefix(rest, []byte(mark)) }
	// Within an address, a glob or a regular expression, the marks of comments follow other signs than these.
	mayBeComment := at == 0 || strings.IndexByte(" \t\r\n;,{}()>", s.text[at-1]) >= 0
	for _, mark := range s.lines {
		if mayBeComment && starts(mark) {
			line, _, _ := bytes.Cut(rest, []byte("\n"))
			return len(line), !directive.Match(line)
		}
	}
	for _, block := range s.blocks {
		if mayBeComment && starts(block.open) {
			if length = s.through(rest, block); length > 0 {
				return length, true
			}
		}
	}
	for _, quote := range s.longStrings {
		if starts(quote) {
			isOwnLine := len(bytes.TrimRight(s.text[:at], " \t")) == 0 || bytes.HasSuffix(bytes.TrimRight(s.text[:at], " \t"), []byte("\n"))
			return max(1, s.through(rest, delimiters{quote, quote})), s.hasDocstrings && isOwnLine && (s.last == 0 || s.last == ':')
		}
	}
	if rest[0] == '\'' && s.hasLifetimes {
		return shortString(rest[:min(len(rest), len(`'\"'`))]), false
	}
	if rest[0] == '"' || rest[0] == '\'' {
		return shortString(rest), false
	}
	return 1, false
}

// through returns the length of what some delimiters enclose, with them, or 0 if it is never closed.
func (s *scanner) through(rest []byte, marks delimiters) int {
	if !s.unclosed[marks.close] {
		if end := bytes.Index(rest[len(marks.open):], []byte(marks.close)); end >= 0 {
			return len(marks.open) + end + len(marks.close)
		}
	}
	s.unclosed[marks.close] = true
	return 0
}

// shortString returns the length of the string with which a text starts, or 1 if its quote is not closed soon on the same line.
func shortString(rest []byte) int {
	const longest = 1000
	for i := 1; i < min(len(rest), longest) && rest[i] != '\n'; i++ {
		switch rest[i] {
		case '\\':
			i++
		case rest[0]:
			return i + 1
		}
	}
	return 1
}
