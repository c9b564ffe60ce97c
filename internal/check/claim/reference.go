package claim

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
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
	startAt, endAt Span
}

// reference is a path as it is written, with what is attached to it.
type reference struct {
	paths  []string // more than one from braces
	pathAt Span
	Style
	ranges []numbers
	symbol *Symbol
	intent Intent // from a mark within the span
}

const (
	number     = `~?L?(\d+)(?:[:C]\d+)?`
	dash       = `\s*(?:-|–|—|−|\.\.|to|through)\s*`
	oneRange   = number + `(?:` + dash + number + `)?\+?`
	rangeList  = oneRange + `(?:\s*(?:,|/|&|, and|and)\s*:?` + oneRange + `)*`
	lineMarker = `(?::\s?|#|\s+\(?[Ll]ines?\s+|\s+\(?L|,\s*[Ll]ines?\s+)`
)

var (
	rangePattern = regexp.MustCompile(oneRange)
	// suffixed is a path, its lines, and perhaps a name after those.
	suffixed = pattern(`^(.+?)` + lineMarker + `(` + rangeList + `)\)?(?:(?::|::|\s+)\(?([A-Za-z_$][\w$.:]*(?:\(\))?)\)?)?:?$`)
	// addressed is a file and a definition in it.
	addressed    = pattern(`^([^\s:#]+\.\w+)(?:::|#|:|\s+(?:→|->|>)\s+)(\(?\*?[\pL_$][^\s]*)$`)
	markedInside = pattern(`(?i)\s+[(\[](new|new file|edit|modify|delete|remove)[)\]]$`)
	diskRoot     = regexp.MustCompile(`^(?:file://|vscode://file)?(?:/?[A-Za-z]:/|~/|/|\$\{?\w+\}?/|<[\w -]+>/)`)
)

// readReference reads text that stands at an offset as a path, with optional lines or a definition.
func readReference(text string, at int) (ref reference, ok bool) {
	if len(text) > maxReferenceBytes || strings.Contains(text, "\n") {
		return ref, false
	}
	if strings.HasSuffix(text, ")") || strings.HasSuffix(text, "]") {
		if mark := markedInside.FindStringSubmatch(text); mark != nil {
			ref.intent, text = intentOfWord(mark[1]), text[:len(text)-len(mark[0])]
		}
	}
	path := text
	if !strings.ContainsAny(text, ":# ") {
		return ref, ref.setPath(path, at)
	}
	if match := suffixed.FindStringSubmatchIndex(text); match != nil {
		path, ref.ranges = text[:match[3]], readRanges(text[match[4]:match[5]], at+match[4])
		if last := len(match) - 2; match[last] >= 0 {
			ref.symbol = readSymbol(text[match[last]:match[last+1]])
		}
	}
	if document, _, hasSection := strings.Cut(path, "#"); hasSection && isProse(document) {
		path = document
	} else if match := addressed.FindStringSubmatch(path); match != nil {
		if ref.symbol = readSymbol(strings.TrimSuffix(match[2], "(...)")); ref.symbol != nil {
			path, ref.symbol.Addressed, ref.symbol.Role = match[1], true, Definition
		}
	}
	return ref, len(ref.ranges)*len(path) <= maxListedBytes && ref.setPath(path, at)
}

func isProse(path string) bool {
	return strings.HasSuffix(path, ".md") || strings.HasSuffix(path, ".mdx") || strings.HasSuffix(path, ".html") ||
		strings.HasSuffix(path, ".rst")
}

// setPath reports whether what is written can be a path.
func (ref *reference) setPath(written string, at int) bool {
	path := written
	if startsWithAbout(path) {
		path = path[len("~"):]
	}
	if !strings.Contains(path, "/") || strings.Contains(path, `:\`) {
		path = strings.ReplaceAll(path, `\`, "/")
	}
	if root := diskRoot.FindString(path); root != "" {
		path, ref.Absolute = path[len(root):], true
	}
	path, ref.DotSlash = strings.CutPrefix(path, "./")
	for strings.HasPrefix(path, "../") || strings.HasPrefix(path, ".../") {
		_, path, _ = strings.Cut(path, "/")
		ref.Above = true
	}
	ref.EndSlash = strings.HasSuffix(path, "/")
	ref.pathAt = Span{at + len(written) - len(path), at + len(strings.TrimRight(written, `/\`))}
	ref.paths = expandBraces(path)
	if len(ref.paths) > 1 {
		ref.pathAt = Span{}
	}
	for i, alternative := range ref.paths {
		clean, err := source.LiteralPath(alternative)
		if err != nil || clean == "" || strings.Contains(clean, "://") {
			return false
		}
		ref.paths[i] = clean
	}
	return true
}

// startsWithAbout reports whether a path has a tilde before it that means "about", and not a home folder.
func startsWithAbout(written string) bool {
	return len(written) > 1 && written[0] == '~' && written[1] != '/' && written[1] != '\\'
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

// readRanges reads a list such as "3,9-12" or "L12-L30", which stands at an offset.
func readRanges(list string, at int) (ranges []numbers) {
	for _, match := range rangePattern.FindAllStringSubmatchIndex(list, -1) {
		n := numbers{startAt: Span{at + match[2], at + match[3]}}
		n.Start = lineNumber(list[match[2]:match[3]])
		n.End = n.Start
		// In 12:5-9 the second number is a column.
		if match[4] >= 0 && (list[match[3]] != ':' || match[5] < match[1]) {
			n.End, n.endAt = lineNumber(list[match[4]:match[5]]), Span{at + match[4], at + match[5]}
		}
		if n.Start == 0 && n.End == 0 {
			n.End = 1
		}
		ranges = append(ranges, n)
	}
	return ranges
}

// lineNumber makes too large a number the largest, which no file reaches.
func lineNumber(digits string) int {
	n, _ := strconv.ParseInt(digits, 10, 32)
	return int(n)
}

// readSymbol reads a name, a call or a signature, and returns nil for any other code.
func readSymbol(code string) *Symbol {
	const longest = 400
	if len(code) > longest {
		return nil
	}
	head, isDeclared := code, declares.MatchString(code)
	if end := endOfParameters(code); end > 0 {
		if head = code[:end]; !resultType.MatchString(code[end:]) {
			return nil
		}
	}
	name, isName := symbol.ParseName(head)
	if !isName || len(name.Qualifiers) == 0 && reserved[name.Last] || strings.ContainsAny(code[:1], "#.") && len(name.Qualifiers) == 0 &&
		!strings.HasSuffix(code, ")") {
		return nil
	}
	s := &Symbol{Name: name}
	s.Parameters, s.Typed = signatureIn(code, name.Last)
	s.Typed = s.Parameters != nil && (s.Typed || isDeclared)
	return s
}

// reserved are the words of programming languages that plans put in code spans, and that name nothing of a repository.
var reserved = set(`true false nil null undefined None True False this self if else for while switch case default return
	break continue try catch finally throw async await defer go var let const func def fn function class struct interface type
	import export new delete void any string int bool boolean number float error object unknown never`)
