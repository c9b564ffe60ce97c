package symbol

import (
	"bytes"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// Name is a name as somebody asks for it.
type Name struct {
	// Qualifiers are what stands before Last: containers, and before those perhaps a package or a module.
	Qualifiers []string
	Last       string
}

var (
	keywords      = regexp.MustCompile(`^(?:(?:export|pub|async|func|def|fn|fun|function|class|struct|interface|trait|enum|type|const)\s+)+`)
	receiver      = regexp.MustCompile(`\((?:\w+\s+)?\*?\s*(\w+)(?:\[[^\]]*\])?\)(?:\.|\s+)(\w)`)
	arguments     = regexp.MustCompile(`\s*\(.*\)$`)
	typeArguments = regexp.MustCompile(`(\w)(?:<[^<>]+>|\[[^\[\]]+\])`)
	separators    = regexp.MustCompile(`\.prototype\.|::|->|[.#\\]`)
	identifier    = regexp.MustCompile(`^(?:[#~]?[\pL_$][\pL\pN_$]*[?!=]?|operator\W{1,3})$`)
)

// ParseName reads save, Store.save, Store::save, Store#save or (*Store).save, with or without (). It reports false
// for what is no name.
func ParseName(written string) (Name, bool) {
	written = keywords.ReplaceAllString(strings.Trim(written, " \t\r\n`"), "")
	written = arguments.ReplaceAllString(receiver.ReplaceAllString(written, "$1.$2"), "")
	written = strings.TrimLeft(typeArguments.ReplaceAllString(written, "$1"), "*&@")
	parts := slices.DeleteFunc(separators.Split(written, -1), func(part string) bool { return part == "" })
	if len(parts) == 0 || slices.ContainsFunc(parts, func(part string) bool { return !identifier.MatchString(part) }) {
		return Name{}, false
	}
	qualifiers := parts[:len(parts)-1]
	if len(qualifiers) > 0 && slices.Contains([]string{"self", "this", "$this", "cls", "Self", "crate"}, qualifiers[0]) {
		qualifiers = qualifiers[1:]
	}
	return Name{Qualifiers: qualifiers, Last: parts[len(parts)-1]}, true
}

func (n Name) String() string { return strings.Join(append(slices.Clip(n.Qualifiers), n.Last), ".") }

// IsLastOf reports whether the symbol has the name, qualifiers aside. The marks of JavaScript's #private names,
// PHP's $fields and Rust's macros! may be left out or put in.
func (n Name) IsLastOf(symbol syntax.Symbol) bool {
	return symbol.Name == n.Last || strings.TrimPrefix(symbol.Name, "#") == n.Last ||
		symbol.Kind == syntax.Field && "$"+symbol.Name == n.Last || symbol.Kind == syntax.Macro && symbol.Name+"!" == n.Last
}

// Means reports whether the name is that of a symbol in a file. Qualifiers that go beyond the symbol's containers
// must end in the name of the file or of one of its folders, as the http of http.Server does.
func (n Name) Means(file string, symbol syntax.Symbol) bool {
	if !n.IsLastOf(symbol) {
		return false
	}
	left := n.Qualifiers
	for containers := symbol.Container; containers != "" && len(left) > 0; {
		dot := strings.LastIndexByte(containers, '.')
		if innermost := containers[dot+1:]; innermost != left[len(left)-1] {
			return false
		}
		containers, left = containers[:max(dot, 0)], left[:len(left)-1]
	}
	if len(left) == 0 {
		return true
	}
	module := strings.ToLower(left[len(left)-1])
	places := strings.Split(strings.ToLower(strings.TrimSuffix(file, path.Ext(file))), "/")
	// A package at the root has the repository's name, which the path does not hold.
	return slices.Contains(places, module) || len(places) == 1 && module == left[len(left)-1] && path.Ext(file) == ".go"
}

// Word is the part of the name that is looked for in a text.
func (n Name) Word() string { return strings.TrimPrefix(strings.TrimRight(n.Last, "!="), "$") }

// IsWordRune reports whether r can be part of a name.
func IsWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// IsWhole reports whether text[start:end] is not part of a longer name.
func IsWhole(text []byte, start, end int) bool {
	before, _ := utf8.DecodeLastRune(text[:start])
	after, _ := utf8.DecodeRune(text[end:])
	return !IsWordRune(before) && !IsWordRune(after)
}

// Occurs reports whether a text has a word, other than as part of a longer name.
func Occurs(text []byte, word string) bool {
	for range Occurrences(text, word) {
		return true
	}
	return false
}

// Occurrences yields the offsets at which word starts, wherever it is not part of a longer name.
func Occurrences(text []byte, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; word != ""; {
			at := bytes.Index(text[from:], []byte(word))
			if at < 0 || IsWhole(text, from+at, from+at+len(word)) && !yield(from+at) {
				return
			}
			from += at + len(word)
		}
	}
}
