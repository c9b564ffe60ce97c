package search

import (
	"strings"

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

// NewScope checks a call's globs. One without a slash matches a name at any depth, one that matches a
// folder matches all below it, and several may be given with commas between them.
func NewScope(include, exclude string) (scope Scope, err error) {
	if scope.include, err = parseGlob("glob", include); err == nil {
		scope.exclude, err = parseGlob("exclude", exclude)
	}
	return scope, err
}

func parseGlob(field, text string) (glob, error) {
	if strings.Count(text, "{") > maxGlobGroups {
		return nil, source.BadArgument(field, "A glob may have up to %d groups in braces.", maxGlobGroups)
	}
	var patterns glob
	for _, pattern := range splitOutsideBrackets(source.Composed(text)) {
		pattern = strings.TrimSpace(pattern)
		trimmed := strings.Trim(strings.TrimPrefix(pattern, "./"), "/")
		switch {
		case pattern == "":
			continue
		case strings.HasPrefix(pattern, "!"):
			return nil, source.BadArgument(field, "A glob cannot start with !.").Because(source.NegatedGlob)
		case !doublestar.ValidatePattern(trimmed) || strings.Count(trimmed, "*") > maxGlobStars:
			return nil, source.BadArgument(field,
				"The glob has an unclosed bracket or brace, or over %d stars. Examples: *.go, src/**/*.{ts,tsx}, docs.", maxGlobStars)
		case trimmed == "" || trimmed == ".":
			trimmed = "**"
		case !strings.Contains(strings.TrimSuffix(pattern, "/"), "/"):
			trimmed = "**/" + trimmed
		}
		patterns = append(patterns, trimmed)
		// Web frameworks put brackets in folder names, as in app/[slug]; such a path is meant as it is too.
		if strings.Contains(trimmed, "[") && !strings.Contains(trimmed, `\`) {
			patterns = append(patterns, strings.NewReplacer("[", `\[`, "]", `\]`).Replace(trimmed))
		}
	}
	return patterns, nil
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
