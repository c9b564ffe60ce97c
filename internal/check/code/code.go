// Package code reads source in any language without a parser: which of it is comments, and which names it defines. So it serves for
// the fragments in a plan, and for the languages that have no parser. It does no I/O.
package code

import (
	"bytes"
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// Code is a text whose comments are blanked out. Every line is where it was.
type Code []byte

// Of returns the code of a file. A document, or a file of an unknown kind, has no comments.
func Of(file string, text []byte) Code { return styleOf(file).blankComments(text) }

// Squeeze returns some code without its white space.
func Squeeze(code []byte) string { return string(bytes.Join(bytes.Fields(code), nil)) }

// IsEmpty reports whether there is nothing but white space.
func (c Code) IsEmpty() bool { return len(bytes.TrimSpace(c)) == 0 }

// IsSame reports whether two versions of a file's code differ only in white space that means nothing. It does in a string, and where
// indentation makes the blocks.
func IsSame(file string, a, b Code) bool {
	texts := func(c Code) []byte { return bytes.Join(quoted.FindAll(c, -1), nil) }
	return Squeeze(a) == Squeeze(b) && bytes.Equal(texts(a), texts(b)) && (!styleOf(file).isIndented || slices.Equal(a.depths(), b.depths()))
}

var quoted = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`[^`]*`")

// depths returns how many blocks each line is in, however wide an indentation is.
func (c Code) depths() (depths []int) {
	var open []int
	for line := range bytes.Lines(c) {
		if rest := bytes.TrimLeft(line, " \t"); len(bytes.TrimSpace(rest)) > 0 {
			width := len(line) - len(rest)
			for len(open) > 0 && open[len(open)-1] >= width {
				open = open[:len(open)-1]
			}
			open, depths = append(open, width), append(depths, len(open))
		}
	}
	return depths
}

// Words yields each name and number in a text.
func Words(text []byte) iter.Seq[[]byte] {
	return bytes.FieldsFuncSeq(text, func(r rune) bool { return !symbol.IsWordRune(r) })
}

// WordSet returns the words of a text.
func WordSet(text []byte) map[string]bool {
	words := map[string]bool{}
	for word := range Words(text) {
		if !words[string(word)] {
			words[string(word)] = true
		}
	}
	return words
}

var compound = regexp.MustCompile(`[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z\d]|^[A-Z]{2,}[a-z]{2}`)

// IsIdentifier reports whether a word is put together as no human language does it.
func IsIdentifier(word string) bool { return compound.MatchString(word) }

var part = regexp.MustCompile(`\p{Lu}+\p{Ll}*|\p{Ll}+|\p{Lo}+`)

// Parts returns the words that a name is made of, in small letters and without a plural's ending.
func Parts(name string) []string {
	parts := part.FindAllString(name, -1)
	for i := range parts {
		parts[i] = strings.TrimSuffix(strings.ToLower(parts[i]), "s")
	}
	return parts
}

// Definition is a line that seems to define a name.
type Definition struct {
	Name string
	// Line counts from 1, and Head is that line without its indentation.
	Line int
	Head string
	// LastLine is the one before the next definition. Only DefinitionsByName gives it.
	LastLine int
	// Holder is the head of the type that it stands in, or else its own.
	Holder string
	// Parameters are nil unless the name has a list of them, which may go on in the next lines.
	Parameters []string
}

// Definitions yields them in order.
func (c Code) Definitions() iter.Seq[Definition] {
	const longestList = 1500
	return func(yield func(Definition) bool) {
		start, number, holder := 0, 0, ""
		for line := range bytes.Lines(c) {
			number++
			plain := withoutScope(line)
			if name := syntax.GuessDefined(plain); name != nil {
				found := Definition{Name: string(name), Line: number, Head: string(bytes.TrimSpace(plain))}
				if line[0] > ' ' || holder == "" || typeHead.MatchString(found.Head) {
					holder = found.Head
				}
				found.Holder = holder
				if parameters, hasList := syntax.Parameters(string(c[start:min(len(c), start+longestList)]), found.Name); hasList {
					found.Parameters = append([]string{}, parameters...)
				}
				if !yield(found) {
					return
				}
			}
			start += len(line)
		}
	}
}

// IsOf reports whether the definition may be the one that a name means, whose qualifier may be a type.
func (d Definition) IsOf(name symbol.Name) bool {
	if len(name.Qualifiers) == 0 {
		return true
	}
	owner := name.Qualifiers[len(name.Qualifiers)-1]
	before, _, _ := strings.Cut(d.Holder, " "+d.Name+"(")
	return !unicode.IsUpper(rune(owner[0])) || symbol.Occurs([]byte(before), owner)
}

var typeHead = regexp.MustCompile(`\b(?:class|struct|interface|enum|impl|trait|record|object|extension) `)

// scopedModifier is what would hide a definition: Rust's pub(crate), Swift's private(set) and Ruby's def self.name.
var scopedModifier = regexp.MustCompile(`^(\s*(?:pub|private|def ))(?:\(\w+\)|self\.)`)

func withoutScope(line []byte) []byte {
	if code := bytes.TrimSpace(line); len(code) == 0 || code[0] != 'p' && code[0] != 'd' { // the pattern is slow, and most lines are such
		return line
	}
	return scopedModifier.ReplaceAll(line, []byte("$1"))
}

// DefinitionsByName returns the definitions of each name.
func (c Code) DefinitionsByName() map[string][]Definition {
	byName := map[string][]Definition{}
	all := slices.Collect(c.Definitions())
	for i, definition := range all {
		if definition.LastLine = math.MaxInt32; i+1 < len(all) {
			definition.LastLine = all[i+1].Line - 1
		}
		byName[definition.Name] = append(byName[definition.Name], definition)
	}
	return byName
}
