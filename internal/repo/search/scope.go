package search

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// Bounds on what makes a glob slow to match.
const (
	maxGlobGroups = 4
	maxGlobStars  = 12
)

// Scope is the paths that a call is about.
type Scope struct{ include, exclude glob }

// glob is patterns of which any may match. None means that the argument was absent.
type glob []string

// NewScope checks a call's globs. One without a slash matches a name at any depth, one that matches a folder matches all below it, and
// several may be given with commas between them. One that starts with ! excludes, whichever argument it is in.
func NewScope(include, exclude string) (Scope, error) {
	included, negated, err := parseGlobs("glob", include)
	if err != nil {
		return Scope{}, err
	}
	excluded, alsoExcluded, err := parseGlobs("exclude", exclude)
	return Scope{include: included, exclude: slices.Concat(negated, excluded, alsoExcluded)}, err
}

// parseGlobs returns an argument's patterns, and apart from them those that start with !.
func parseGlobs(field, text string) (plain, negated glob, err error) {
	text = inBraces(source.Composed(text))
	if strings.Count(text, "{") > maxGlobGroups {
		return nil, nil, source.BadArgument(field, "A glob may have up to %d groups in braces.", maxGlobGroups)
	}
	for _, listed := range splitOutsideBrackets(text) {
		for _, written := range splitWildcards(listed) {
			written, isNegated := strings.CutPrefix(strings.Trim(written, `"' `+"\t\r\n"), "!")
			patterns, isValid := patternsOf(written)
			switch {
			case !isValid:
				return nil, nil, source.BadArgument(field,
					"The glob has an unclosed bracket or brace, or over %d stars. Examples: *.go, src/**/*.{ts,tsx}, docs.", maxGlobStars)
			case isNegated:
				negated = append(negated, patterns...)
			default:
				plain = append(plain, patterns...)
			}
		}
	}
	return plain, negated, nil
}

var (
	choiceInParentheses = regexp.MustCompile(`@?\(([^()|]+(?:\|[^()|]+)+)\)`)
	choiceInBraces      = regexp.MustCompile(`\{[^{}]*\}`)
	spacedComma         = regexp.MustCompile(` *[,|] *`)
)

// inBraces rewrites the other ways to write a choice, such as *.(ts|tsx) and *.{ts, tsx}, as *.{ts,tsx}.
func inBraces(text string) string {
	return choiceInBraces.ReplaceAllStringFunc(choiceInParentheses.ReplaceAllString(text, "{$1}"), func(choice string) string {
		return spacedComma.ReplaceAllString(choice, ",")
	})
}

// splitWildcards separates globs that are listed with spaces, semicolons or bars. Those may be part of a name too, so each piece must
// be a wildcard or a negation.
func splitWildcards(text string) []string {
	pieces := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == ';' || r == '|' })
	if slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(piece, "*") && piece[0] != '!' }) {
		return []string{text}
	}
	return pieces
}

// starsBeforeName is ** where it is not a whole segment, as in src/**.go. It is meant to cross folders there too.
var starsBeforeName = regexp.MustCompile(`(^|/)\*\*([^/*])`)

// patternsOf returns the patterns that a glob may mean.
func patternsOf(written string) (patterns glob, isValid bool) {
	if written == "" {
		return nil, true
	}
	pattern := strings.Trim(strings.TrimPrefix(written, "./"), "/")
	if !doublestar.ValidatePattern(pattern) || strings.Count(pattern, "*") > maxGlobStars {
		return nil, false
	}
	switch {
	case pattern == "" || pattern == ".":
		return glob{"**"}, true
	case strings.Contains(strings.TrimSuffix(written, "/"), "/"):
		patterns = glob{starsBeforeName.ReplaceAllString(pattern, "$1**/*$2")}
	case pattern == path.Ext(written): // .go is an extension, and .github a name
		patterns = glob{"**/*" + pattern}
	default:
		patterns = glob{"**/" + pattern}
	}
	hasBackslash := strings.Contains(pattern, `\`)
	// Web frameworks put brackets in folder names, as in app/[slug]; such a path is meant as it is too.
	if strings.Contains(pattern, "[") && !hasBackslash {
		patterns = append(patterns, strings.NewReplacer("[", `\[`, "]", `\]`).Replace(patterns[0]))
	}
	if hasBackslash && !strings.ContainsAny(pattern, "[]") { // it may separate folders, as on Windows
		asOnWindows, _ := patternsOf(strings.ReplaceAll(written, `\`, "/"))
		patterns = append(patterns, asOnWindows...)
	}
	return patterns, true
}

func splitOutsideBrackets(text string) (parts []string) {
	depth, start := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case ',':
			if depth == 0 {
				parts, start = append(parts, text[start:i]), i+1
			}
		}
	}
	return append(parts, text[start:])
}

// Has reports whether path is in the scope, in whichever Unicode form each is written.
func (s Scope) Has(path string) bool {
	if s.include != nil || s.exclude != nil {
		path = source.Composed(path)
	}
	return (s.include == nil || s.include.matches(path)) && !s.exclude.matches(path)
}

func (g glob) matches(path string) bool {
	for _, pattern := range g {
		for within := path; within != ""; within = source.Parent(within) {
			if doublestar.MatchUnvalidated(pattern, within) {
				return true
			}
		}
	}
	return false
}
