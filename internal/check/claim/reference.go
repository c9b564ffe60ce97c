package claim

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/width"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// maxReferenceBytes bounds what is read as one path with its lines.
	maxReferenceBytes = 2000
	// maxListedBytes bounds a list of ranges times the length of its path, since each range repeats the path in
	// every report. A longer list cites nothing.
	maxListedBytes  = 10_000
	maxAlternatives = 32 // in braces
)

// numbers is a range of lines, and where its two numbers stand. A single line has no EndAt.
type numbers struct {
	source.LineRange
	startAt, endAt doc.Span
}

// reference is a path as it is written, with what is attached to it.
type reference struct {
	paths  []string // more than one from braces
	pathAt doc.Span
	Style
	ranges  []numbers
	isAbout bool // of the lines
	symbol  *Symbol
	intent  Intent // from a mark within the span
}

// linePatterns read lists of lines, with the words that any language has for a range and for "and".
type linePatterns struct {
	oneRange *regexp.Regexp
	// linesAlone is a code span of lines, and linesInProse the lines with which some prose starts.
	linesAlone, linesInProse *regexp.Regexp
	// suffixed is a path, its lines, and perhaps a name after those.
	suffixed *regexp.Regexp
	// through is what stands between "line 3" and "line 9" in a range, with perhaps an article.
	through *regexp.Regexp
}

var patterns = sync.OnceValue(func() linePatterns {
	anyOf := func(list string) string {
		words := lang.List(list)
		for i, word := range words {
			words[i] = regexp.QuoteMeta(word)
		}
		return `\s*(?:` + strings.Join(words, "|") + `)\s*`
	}
	const number = `~?L?([\d０-９]+)(?:[:C]\d+)?`
	oneRange := number + `(?:` + anyOf("through") + number + `)?\+?`
	list := oneRange + `(?:,?` + anyOf("list-and") + `:?` + oneRange + `)*`
	return linePatterns{
		regexp.MustCompile(oneRange), regexp.MustCompile(`^(?::|#L|[Ll]ines? )?` + list + `$`), regexp.MustCompile(`^:?` + list),
		regexp.MustCompile(`^(.+?)(?:[:：]\s?|#|,?\s+\(?[Ll]ines?\s+|\s+\(?L)(` + list + `)\)?(?:(?::|::|\s+)\(?([A-Za-z_$][\w$.:]*(?:\(\))?)\)?)?:?$`),
		regexp.MustCompile(`^` + anyOf("through") + `(?:\pL{1,3}\s+)?$`),
	}
})

var (
	// addressed is a file and a definition in it.
	addressed    = regexp.MustCompile(`^([^\s:#]+\.\w+)(?:::|#|:|\s+(?:→|->|>)\s+)(\(?\*?[\pL_$][^\s]*)$`)
	markedInside = regexp.MustCompile(`(?i)\s+[(\[](?:(new|new file)|(edit|modify)|delete|remove)[)\]]$`)
	diskRoot     = regexp.MustCompile(`^(?:file://|vscode://file)?(?:/?[A-Za-z]:/|~/|/|\$\{?[A-Z_]+\}?/|<[\w -]+>/|%\w+%/)`)
	// separator is a backslash that escapes nothing, and so parts the folders of a path from Windows.
	separator = regexp.MustCompile(`\\(?:[\pL\pN.\\]|$)`)
)

// readReference reads text that stands at an offset as a path, with optional lines or a definition.
func readReference(text string, at int) (ref reference, isPath bool) {
	if len(text) > maxReferenceBytes {
		return ref, false
	}
	if !strings.ContainsAny(text, ":：# ") {
		return ref, ref.setPath(text, at)
	}
	var intent Intent
	if mark := markedInside.FindStringSubmatch(text); mark != nil {
		text, intent = strings.TrimSuffix(text, mark[0]), Delete
		if mark[1] != "" {
			intent = New
		} else if mark[2] != "" {
			intent = Edit
		}
	}
	path := text
	if match := patterns().suffixed.FindStringSubmatchIndex(text); match != nil {
		path, ref = text[:match[3]], readLines(text[match[4]:match[5]], at+match[4])
		if last := len(match) - 2; match[last] >= 0 {
			ref.symbol = readSymbol(text[match[last]:match[last+1]])
		}
	}
	if document, _, hasSection := strings.Cut(path, "#"); hasSection && IsDocument(document) {
		path = document
	} else if match := addressed.FindStringSubmatch(path); match != nil {
		ref.symbol = readSymbol(strings.TrimSuffix(match[2], "(...)"))
		if ref.symbol != nil {
			path, ref.symbol.Addressed, ref.symbol.Role = match[1], true, Definition
		}
	}
	ref.intent = intent
	return ref, len(ref.ranges)*len(path) <= maxListedBytes && ref.setPath(path, at)
}

// setPath reports whether what is written can be a path.
func (ref *reference) setPath(written string, at int) bool {
	path := written
	if len(path) > 1 && path[0] == '~' && path[1] != '/' && path[1] != '\\' { // it means "about", and not a home folder
		path = path[len("~"):]
	}
	if strings.Contains(path, `\`) && separator.MatchString(path) {
		path = strings.ReplaceAll(path, `\`, "/")
	}
	root := diskRoot.FindString(path)
	path, ref.DotSlash = strings.CutPrefix(path[len(root):], "./")
	for strings.HasPrefix(path, "../") || strings.HasPrefix(path, ".../") {
		_, path, _ = strings.Cut(path, "/")
		ref.Up++
	}
	ref.Absolute, ref.EndSlash = root != "", strings.HasSuffix(path, "/")
	ref.pathAt = doc.Between(at+len(written)-len(path), at+len(strings.TrimRight(written, `/\`)))
	ref.paths = expandBraces(strings.ReplaceAll(path, `\`, ""))
	if len(ref.paths) > 1 {
		ref.pathAt = doc.Span{}
	}
	for i, alternative := range ref.paths {
		clean, err := source.LiteralPath(alternative)
		if err != nil || clean == "" || strings.Contains(alternative, "://") {
			return false
		}
		ref.paths[i] = clean
	}
	return true
}

// expandBraces turns a/{b,c}.go into its paths. It leaves a glob, a {placeholder}, and too long a list as they are.
func expandBraces(path string) []string {
	before, rest, opens := strings.Cut(path, "{")
	list, after, closes := strings.Cut(rest, "}")
	if !opens || !closes || !strings.Contains(list, ",") || strings.ContainsAny(path, "*:") || strings.Contains(list, "{") ||
		before+after == "" || strings.Contains(before, " ") {
		return []string{path}
	}
	endings, alternatives := expandBraces(after), strings.Split(list, ",")
	if len(endings)*len(alternatives) > maxAlternatives {
		return []string{path}
	}
	var paths []string
	for _, alternative := range alternatives {
		for _, ending := range endings {
			paths = append(paths, before+strings.TrimSpace(alternative)+ending)
		}
	}
	return paths
}

// readLines reads a list such as "3,9-12" or "L12-L30", which stands at an offset.
func readLines(list string, at int) (ref reference) {
	for _, match := range patterns().oneRange.FindAllStringSubmatchIndex(list, -1) {
		n := numbers{startAt: doc.Between(at+match[2], at+match[3])}
		n.Start = lineNumber(list[match[2]:match[3]])
		n.End = n.Start
		// In 12:5-9 the second number is a column.
		if match[4] >= 0 && (list[match[3]] != ':' || match[5] < match[1]) {
			n.End, n.endAt = lineNumber(list[match[4]:match[5]]), doc.Between(at+match[4], at+match[5])
		}
		if n.Start == 0 && n.End == 0 {
			n.End = 1
		}
		ref.ranges, ref.isAbout = append(ref.ranges, n), ref.isAbout || list[match[0]] == '~'
	}
	return ref
}

// lineNumber makes too large a number the largest, which no file reaches.
func lineNumber(digits string) int {
	n, _ := strconv.ParseInt(width.Narrow.String(digits), 10, 32)
	return int(n)
}
