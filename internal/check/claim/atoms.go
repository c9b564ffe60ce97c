package claim

import (
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// An atom is a piece of a passage that means something by itself. The words between atoms say how they belong together.
type atom struct {
	kind  atomKind
	place Span
	form  Form
	// gap is the words since the atom before, in lower case and without emphasis. Of a long gap it is the two ends.
	gap string
	// sentence is the index of the sentence that the atom is in.
	sentence int
	code     string // of a code span
	reference
	node   ast.Node
	inLink bool
	// label is that of the link that the atom is in, or is the target of.
	label Span
	// mentions are the indexes of those that the atom has become.
	mentions []int
}

type atomKind uint8

const (
	otherCode atomKind = iota
	pathAtom
	linesAtom
	symbolAtom
	commitAtom
)

var (
	// continuation is a code span of lines alone. Without a colon or an L it counts only in a list after others.
	continuation = pattern(`^(:|#?L|[Ll]ines? )?(` + rangeList + `)$`)
	commitID     = pattern(`^[0-9a-f]{7,40}$`)
	// inProse finds, in this order: an address, a marker of Codex, lines, a path, and a commit.
	inProse = pattern(`(https?://)|(【F:[^†】\n]+†[^】\n]*】)|` +
		`((?:\b[Ll]ines?:? ?|\b[Ll]l?\. ?|\bL|\B:)` + strings.ReplaceAll(rangeList, `(\d+)`, `\d+`) + `)|` +
		`([~@/]?[\pL\pN_.@/\[\]*+-]*[\pL\pN_\]*](?:\.[A-Za-z]\w{0,9}|/)(?:[\pL\pN_./\[\]*-]*[\pL\pN_/])?` +
		`(?:(?::|#L)\d[\d,L:–-]*|::[\w.:]*\w)?)|(\b[0-9a-f]{7,40}\b)`)
	counted = regexp.MustCompile(`^\s*(?:lines|chars|characters|bytes|files|times|ms|px|%|\.\d|[A-Za-z_]\w*\b:?\d)`)
)

// inline returns the atoms of a block's text.
func (r *reader) inline(block ast.Node) []atom {
	lines := block.Lines()
	if lines.Len() == 0 {
		return nil
	}
	s := inlineScanner{reader: r, done: lines.At(0).Start, end: lines.At(lines.Len() - 1).Stop}
	s.walk(block, false)
	s.skip(s.end, s.end, false)
	return s.atoms
}

// inlineScanner moves through a block once. What lies between code spans and HTML is prose.
type inlineScanner struct {
	*reader
	atoms     []atom
	done, end int
}

func (s *inlineScanner) walk(parent ast.Node, inLink bool) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.CodeSpan:
			s.codeSpan(node, inLink)
		case *ast.RawHTML:
			if n := node.Segments.Len(); n > 0 {
				s.skip(node.Segments.At(0).Start, node.Segments.At(n-1).Stop, inLink)
			}
		case *ast.Link:
			s.link(node)
		case *ast.Image:
			s.walk(node, true)
		default:
			s.walk(node, inLink)
		}
	}
}

// skip reads the prose before start, and goes on from end.
func (s *inlineScanner) skip(start, end int, inLink bool) {
	if start > s.done {
		s.prose(s.done, start, inLink)
	}
	s.done = max(s.done, end)
}

// link reads a link's text, and then its target, unless that is defined elsewhere.
func (s *inlineScanner) link(link *ast.Link) {
	if link.Pos() >= s.done {
		s.skip(link.Pos(), link.Pos()+1, false)
	}
	first, labelStart := len(s.atoms), s.done
	s.walk(link, true)
	const farthest = 2 * maxReferenceBytes
	target := string(link.Destination)
	ahead := s.text[min(s.done, s.end):min(s.end, s.done+farthest)]
	closes := strings.Index(ahead, "](")
	if closes < 0 || link.Reference != nil || target == "" {
		return
	}
	opens := closes + len("](")
	if strings.HasPrefix(ahead[opens:], "<") {
		opens++
	}
	if !strings.HasPrefix(ahead[opens:], target) {
		return
	}
	label, place := Span{labelStart, s.done + closes}, Span{s.done + opens, s.done + opens + len(target)}
	s.skip(label.End, place.End, true)
	if found, ok := s.address(target, place.Start); ok {
		s.atoms = append(s.atoms, found)
	} else if ref, ok := readTarget(target, place.Start); ok && (ref.Absolute || !strings.Contains(target, "//")) {
		s.atoms = append(s.atoms, atom{kind: pathAtom, place: place, form: LinkTarget, reference: ref, inLink: true})
	}
	for i := first; i < len(s.atoms); i++ {
		s.atoms[i].label = label
	}
}

// readTarget reads a path that is written as in an address.
func readTarget(target string, at int) (reference, bool) {
	ref, ok := readReference(target, at)
	for i, escaped := range ref.paths {
		escaped, _, _ = strings.Cut(escaped, "?")
		ok = ok && ref.setEscaped(i, escaped)
	}
	return ref, ok && !strings.HasPrefix(target, "#") && !strings.HasPrefix(target, "mailto:")
}

// setEscaped reports whether a path from an address is a plain one.
func (ref *reference) setEscaped(i int, escaped string) bool {
	unescaped, err := url.PathUnescape(escaped)
	if err == nil {
		ref.paths[i], err = source.LiteralPath(unescaped)
	}
	return err == nil && ref.paths[i] != ""
}

func (s *inlineScanner) codeSpan(span *ast.CodeSpan, inLink bool) {
	first, isText := span.FirstChild().(*ast.Text)
	last, alsoText := span.LastChild().(*ast.Text)
	if !isText || !alsoText || first.Segment.Start < s.done || last.Segment.Stop < first.Segment.Start {
		return
	}
	from, to := first.Segment.Start, last.Segment.Stop
	before, after := strings.TrimRight(s.text[:from], " "), strings.TrimLeft(s.text[to:], " ")
	// The closing run gives the length, since an escaped backtick may precede the opening one.
	ticks := after[:len(after)-len(strings.TrimLeft(after, "`"))]
	if ticks == "" || !strings.HasSuffix(before, ticks) { // a line break stands next to a backtick
		s.skip(from, to, inLink)
		return
	}
	place := Span{len(before) - len(ticks), len(s.text) - len(after) + len(ticks)}
	s.skip(place.Start, place.End, inLink)
	padded := s.text[len(before) : place.End-len(ticks)]
	code := strings.Trim(padded, " ")
	found := s.readCode(code, len(before)+strings.Index(padded, code))
	if found.form != Permalink {
		found.place = place
	}
	found.code, found.node, found.inLink = code, span, inLink
	s.atoms = append(s.atoms, found)
}

// readCode says what the content of a code span is.
func (r *reader) readCode(code string, at int) atom {
	if code = strings.ReplaceAll(code, "\n", " "); code == "" {
		return atom{}
	}
	if found, ok := r.address(code, at); ok {
		return found
	}
	if commitID.MatchString(code) && strings.ContainsAny(code, "abcdef") {
		return atom{kind: commitAtom}
	}
	if match := continuation.FindStringSubmatchIndex(code[:min(len(code), maxReferenceBytes)]); match != nil {
		return atom{kind: linesAtom, reference: reference{ranges: readRanges(code[match[4]:match[5]], at+match[4])}}
	}
	ref, isPath := readReference(code, at)
	if isPath && (len(ref.ranges) > 0 || ref.symbol != nil || ref.intent != "" || strings.Contains(code, "/") || isFileName(ref.paths[0])) {
		return atom{kind: pathAtom, reference: ref}
	}
	if symbol := readSymbol(code); symbol != nil {
		ref.symbol = symbol // it keeps its path, since a file may have any name
		if !isPath {
			ref.paths = nil
		}
		return atom{kind: symbolAtom, reference: ref}
	}
	if isPath && (strings.Contains(code, ".") || !strings.Contains(code, " ")) {
		return atom{kind: otherCode, reference: ref}
	}
	return atom{}
}

// isFileName reports whether a name without a folder is more likely a file's than a member's.
func isFileName(name string) bool {
	extension := strings.TrimPrefix(path.Ext(name), ".")
	return !strings.ContainsAny(name, " (") && (IsWellKnown(name) || IsExtension(extension) && !memberNames[extension] &&
		name != "."+extension)
}

// prose looks at one word at a time, and only at those with a digit, a dot or a slash within them.
func (s *inlineScanner) prose(from, to int, inLink bool) {
	for from < to {
		wordEnd := from + wordLength(s.text[from:to])
		nextWord := wordEnd
		if wordEnd < to && (s.text[wordEnd] == ' ' || s.text[wordEnd] == '\n') {
			nextWord++
		}
		word := s.text[from:wordEnd]
		limit := wordEnd
		switch bare := strings.ToLower(strings.Trim(word, "([*_~:,")); {
		case strings.HasSuffix(bare, "line") || strings.HasSuffix(bare, "lines") || strings.Contains(word, "【") ||
			strings.HasSuffix(word, ",") && strings.ContainsAny(word, "0123456789"):
			limit = min(to, wordEnd+maxListBytes) // what follows may belong to it
		case !strings.ContainsAny(strings.TrimRight(word, ".,:;)*"), "0123456789./"):
			from = nextWord
			continue
		}
		for from < wordEnd {
			match := inProse.FindStringSubmatchIndex(strings.ReplaceAll(s.text[from:limit], "\n", " "))
			if match == nil || from+match[0] >= wordEnd {
				break
			}
			var found atom
			if found, from = s.proseAtom(from, to, match); found.kind != otherCode {
				found.inLink = found.inLink || inLink
				s.atoms = append(s.atoms, found)
			}
		}
		from = max(from, nextWord)
	}
}

// maxListBytes is how far a list of lines in prose is read.
const maxListBytes = 100

// proseAtom reads a match of inProse in the text from an offset, and says where reading goes on.
func (s *inlineScanner) proseAtom(offset, to int, match []int) (found atom, end int) {
	place := Span{offset + match[0], offset + match[1]}
	written := s.text[place.Start:place.End]
	switch {
	case match[2] >= 0:
		place.End = place.Start + urlLength(s.text[place.Start:to])
		address := s.text[place.Start:place.End]
		if !strings.HasSuffix(s.text[:place.Start], "<") {
			address = strings.TrimRight(address, `.,:;!?*_~'`)
		}
		found, _ = s.address(address, place.Start)
		return found, max(place.End, offset+match[1])
	case match[4] >= 0:
		name, lines, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(written, "【F:"), "】"), "†")
		nameAt := place.Start + len("【F:")
		if found.setPath(name, nameAt) {
			found.kind, found.form, found.ranges = pathAtom, Marker, readRanges(lines, nameAt+len(name+"†"))
		}
	case match[6] >= 0:
		isAttached := written[0] != ':' || strings.HasSuffix(strings.TrimRight(s.text[:place.Start], "*"), "`") ||
			strings.HasSuffix(s.text[:place.Start], "(") || strings.HasSuffix(s.text[:place.Start], " ")
		if isAttached && !counted.MatchString(s.text[place.End:min(to, place.End+20)]) {
			found = atom{kind: linesAtom, form: Prose, code: written, reference: reference{ranges: readRanges(written, place.Start)}}
		}
	case match[8] >= 0:
		if startsWithAbout(written) { // the tilde belongs to the words before the path
			written, place.Start = written[len("~"):], place.Start+len("~")
		}
		trimmed := strings.TrimRight(strings.TrimLeft(written, "*["), ",:–-")
		if !strings.Contains(trimmed, "[") {
			trimmed = strings.TrimRight(trimmed, "]")
		}
		place.Start += len(written) - len(strings.TrimLeft(written, "*["))
		place.End = place.Start + len(trimmed)
		if ref, ok := readReference(trimmed, place.Start); ok && (strings.Contains(trimmed, "/") || isFileName(ref.paths[0])) {
			found = atom{kind: pathAtom, form: Prose, reference: ref}
		}
	case strings.ContainsAny(written, "abcdef") && strings.ContainsAny(written, "0123456789"):
		found = atom{kind: commitAtom, form: Prose, code: written}
	}
	found.place = place
	return found, offset + match[1]
}
