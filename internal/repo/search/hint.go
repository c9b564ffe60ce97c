package search

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// hintTime bounds the searches that look for the reason why one found nothing.
const hintTime = 500 * time.Millisecond

// Guess is a search that may have been meant, and why the one that was asked differs.
type Guess struct {
	Query             string
	Regex, IgnoreCase bool
	Why               string
}

var (
	// grepOperators pairs the operators of grep's basic syntax with RE2's.
	grepOperators = []string{`\\`, `\\`, `\|`, `|`, `\(`, `(`, `\)`, `)`, `\{`, `{`, `\}`, `}`, `\+`, `+`, `\?`, `?`, `\<`, `\b`, `\>`, `\b`}
	// grepLiterals pairs what that syntax takes literally with RE2's escapes.
	grepLiterals = []string{`|`, `\|`, `(`, `\(`, `)`, `\)`, `{`, `\{`, `}`, `\}`, `+`, `\+`, `?`, `\?`}

	grepEscapes = strings.NewReplacer(grepOperators...)
	// grepBasic is for a pattern wholly in that syntax, such as `Open(\|Close(`.
	grepBasic = strings.NewReplacer(slices.Concat(grepOperators, grepLiterals)...)
	// grepAlternatives is for a pattern that mixes the two syntaxes, as `Open\(\|Close\(` does.
	grepAlternatives = strings.NewReplacer(`\\`, `\\`, `\|`, `|`)

	lineEnd = regexp.MustCompile(`((?:^|[^\\])(?:\\\\)*)\$($|[|)])`)
)

// guesses returns the searches that the request may have meant, the likeliest first.
func (r Request) guesses() []Guess {
	var guesses []Guess
	add := func(query string, regex bool, why string) {
		if query != r.Query || regex != r.Regex {
			guesses = append(guesses, Guess{query, regex, r.IgnoreCase, why})
		}
	}
	const literal = "The query was taken literally, not as a pattern."
	hasOperators := regexp.QuoteMeta(r.Query) != r.Query
	if !r.Regex && hasOperators {
		add(r.Query, true, literal)
	}
	if grepEscapes.Replace(r.Query) != r.Query {
		const why = `The query has grep's own escapes. A pattern here is RE2, which writes | ( ) { } + ? bare and \b for \< and \>.`
		for _, translate := range []*strings.Replacer{grepAlternatives, grepEscapes, grepBasic} {
			add(translate.Replace(r.Query), true, why)
		}
	}
	if crlf := lineEnd.ReplaceAllString(r.Query, `$1\r?$$$2`); crlf != r.Query {
		add(crlf, true, `Lines that end in CRLF keep their \r, which stands before $.`)
	}
	if r.Regex && hasOperators {
		add(r.Query, false, "The query was taken as a pattern, in which some of its characters are operators.")
	}
	if !r.Regex && strings.ContainsFunc(r.Query, unicode.IsSpace) {
		add(strings.Join(strings.Fields(regexp.QuoteMeta(r.Query)), `[\t\pZ]*`), true, "The text is there with other spacing.")
	}
	for _, form := range []norm.Form{norm.NFC, norm.NFD} {
		add(form.String(r.Query), r.Regex, "The text writes its accents in another Unicode form.")
	}
	if r.IgnoreCase {
		return guesses
	}
	const otherCase = "The text is there in another letter case."
	for _, g := range append([]Guess{{Query: r.Query, Regex: r.Regex}}, guesses...) {
		guesses = append(guesses, Guess{g.Query, g.Regex, true, strings.TrimSpace(g.Why + " " + otherCase)})
	}
	return guesses
}

// meant returns the likeliest guess that finds something, or nil.
func (s *Search) meant(ctx context.Context) *Guess {
	ctx, cancel := context.WithTimeout(ctx, hintTime)
	defer cancel()
	for _, g := range s.guesses() {
		if ctx.Err() != nil {
			break
		}
		compiled, err := compile(g.Query, g.Regex, g.IgnoreCase)
		if err != nil || g.Regex && matchesAnywhere(g.Query) {
			continue
		}
		other := &Search{pattern: compiled, scope: s.scope, Reader: s.Reader} // with no limit, the first hit ends it
		if found, _ := other.sweep(allFiles, 0, 0).run(ctx); found.lines > 0 {
			return &g
		}
	}
	return nil
}

// matchesAnywhere reports whether a pattern needs no text at all, as "a||b" does, so that its matches prove nothing.
func matchesAnywhere(pattern string) bool {
	compiled, err := regexp.Compile(pattern)
	return err != nil || compiled.MatchString("") && compiled.MatchString("\x00")
}
