package claim

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/lang"
)

// An atom is a piece of a passage that means something by itself. The words between atoms say how they belong together.
type atom struct {
	kind  atomKind
	place doc.Span
	form  Form
	code  string // as it is written, without backticks
	reference
	inCode, inLink bool
	// needsPath says that its numbers are lines only beside a path.
	needsPath bool
	// spaced is the path that a command may be instead, as `my docs/a.md` may. It is one if it is marked as a file to change.
	spaced *reference
	// label is that of the link that the atom is in, or is the target of.
	label doc.Span

	// at is its index among the passage's words. gap is the words since the atom before, and before and after those of its sentence.
	at                 int
	gap, before, after lang.Words
	sentence           *sentence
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

func (a atom) isPlace() bool {
	return (a.kind == pathAtom || a.kind == linesAtom) && len(a.mentions) > 0
}

func (a atom) isFile() bool { return a.isPlace() && a.kind == pathAtom && IsFileName(a.paths[0]) }

// inline returns the atoms of a block's text.
func (r *reader) inline(block ast.Node) []atom {
	whole := doc.Extent(block)
	s := scanner{reader: r, block: block, done: whole.Start, end: whole.End}
	s.walk(block, false)
	s.skip(s.end, s.end, false)
	return s.atoms
}

// scanner moves through a block once. What lies between code spans and HTML is prose.
type scanner struct {
	*reader
	block     ast.Node
	atoms     []atom
	done, end int
}

func (s *scanner) walk(parent ast.Node, inLink bool) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.CodeSpan:
			s.codeSpan(node, inLink)
		case *ast.RawHTML:
			s.html(node, inLink)
		case *ast.Link:
			s.link(node)
		default:
			s.walk(node, inLink || node.Kind() == ast.KindImage)
		}
	}
}

// skip reads the prose before start, and goes on from end. What is between the two has no words.
func (s *scanner) skip(start, end int, inLink bool) {
	if start > s.done {
		s.readProse(s.done, start, inLink)
	}
	copy(s.prose[start:max(start, end)], bytes.Repeat([]byte(" "), max(0, end-start)))
	s.done = max(s.done, end)
}

// html passes over a tag. A comment may silence rules for its own block, which in a table is the row.
func (s *scanner) html(node *ast.RawHTML, inLink bool) {
	if node.Segments.Len() == 0 {
		return
	}
	tag, block := doc.Between(node.Segments.At(0).Start, node.Segments.At(node.Segments.Len()-1).Stop), s.block
	if block.Kind() == east.KindTableCell {
		block = block.Parent()
	}
	s.silence(tag, block)
	s.skip(tag.Start, tag.End, inLink)
}

// link reads a link's text, and then its target, unless that is defined elsewhere.
func (s *scanner) link(link *ast.Link) {
	if link.Pos() >= s.done {
		s.skip(link.Pos(), link.Pos()+1, false)
	}
	first, labelStart, target := len(s.atoms), s.done, string(link.Destination)
	s.walk(link, true)
	ahead := s.text[min(s.done, s.end):min(s.end, s.done+2*maxReferenceBytes)]
	label, rest, isInline := strings.Cut(ahead, "](")
	rest = strings.TrimPrefix(rest, "<")
	if !isInline || link.Reference != nil || target == "" || !strings.HasPrefix(rest, target) {
		return
	}
	labelEnd, opens := s.done+len(label), s.done+len(ahead)-len(rest)
	place := doc.Between(opens, opens+len(target))
	s.skip(labelEnd, place.End+len(restOfTarget.FindString(rest[len(target):])), true)
	if found, isOurs := s.address(target, opens); isOurs {
		s.atoms = append(s.atoms, found)
	} else if ref, isPath := readTarget(target, opens); isPath {
		s.atoms = append(s.atoms, atom{kind: pathAtom, place: place, form: LinkTarget, reference: ref, inLink: true})
	}
	for i := first; i < len(s.atoms); i++ {
		s.atoms[i].label = doc.Between(labelStart, labelEnd)
	}
	if len(s.atoms) == first+2 { // in [a.go:3-9](a.go#L3) the target only says where to jump to
		if shown, target := s.atoms[first].ranges, s.atoms[first+1].ranges; len(shown) == 1 && len(target) == 1 && target[0].End == shown[0].Start {
			target[0].End = shown[0].End
		}
	}
}

func (s *scanner) codeSpan(span *ast.CodeSpan, inLink bool) {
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
	place := doc.Between(len(before)-len(ticks), len(s.text)-len(after)+len(ticks))
	s.skip(place.Start, place.End, inLink)
	padded := s.text[len(before) : place.End-len(ticks)]
	code := strings.Trim(padded, " ")
	at := len(before) + strings.Index(padded, code)
	code = oneLine.Replace(code)
	found := s.readCode(code, at)
	if found.form != Permalink {
		found.place = place
	}
	found.code, found.inCode, found.inLink = code, true, inLink
	s.atoms = append(s.atoms, found)
}

var (
	commitID = regexp.MustCompile(`^[0-9a-f]{7,40}$`)
	oneLine  = strings.NewReplacer("\n", " ", "\r", " ")
)

// readCode says what the content of a code span is.
func (r *reader) readCode(code string, at int) atom {
	found, isOurs := r.address(code, at)
	switch {
	case isOurs || code == "":
		return found
	case commitID.MatchString(code) && strings.ContainsAny(code, "abcdef"):
		return atom{kind: commitAtom}
	case len(code) < maxReferenceBytes && patterns().linesAlone.MatchString(code):
		return atom{kind: linesAtom, reference: readLines(code, at)}
	}
	ref, isPath := readReference(code, at)
	if isPath && isCommand(ref.paths[0]) {
		isPath, found.spaced = false, new(ref)
	}
	if isPath && (len(ref.ranges) > 0 || ref.symbol != nil || ref.intent != "" || ref.EndSlash || strings.Contains(code, "/") || IsFileName(ref.paths[0])) {
		return atom{kind: pathAtom, reference: ref}
	}
	if !isPath || strings.Contains(code, " ") && !strings.Contains(code, ".") {
		ref = reference{}
	}
	ref.symbol = readSymbol(code) // it keeps its path, since a file may have any name
	if ref.symbol != nil {
		return atom{kind: symbolAtom, reference: ref}
	}
	return atom{reference: ref, spaced: found.spaced}
}

// isCommand reports whether what could be a path with spaces starts with a word that is no folder, or has a second path or an option.
func isCommand(path string) bool {
	first, rest, hasSpace := strings.Cut(path, " ")
	return strings.ContainsAny(path, `"'→`) || hasSpace && (!strings.Contains(first, "/") && (strings.Contains(rest, "/") || first == strings.ToLower(first)) ||
		IsFileName(first) || strings.Contains(path, " -") || strings.ContainsAny(path, `=|&;`))
}

var argument = regexp.MustCompile(`[^\s"'=,;|&<>()→]*[^\s"'=,;|&<>()→\]]`)

// arguments finds the files that the commands and expressions of a passage name.
func (r *reader) arguments(p *passage) {
	for _, a := range p.atoms {
		if !a.inCode || a.kind == pathAtom || !strings.ContainsAny(a.code, ` "'=→`) {
			continue
		}
		at := a.place.Start + len(a.place.In(r.text)) - len(strings.TrimLeft(a.place.In(r.text), "` "))
		for _, word := range argument.FindAllStringIndex(a.code, maxAlternatives) {
			if ref, isPath := readReference(a.code[word[0]:word[1]], at+word[0]); isPath && IsFileName(ref.paths[0]) {
				m := p.mentionAt(a)
				m.Form, m.Place, m.PathAt, m.Style = InCommand, doc.Between(at+word[0], at+word[1]), ref.pathAt, ref.Style
				r.add(m, ref.paths, ref.ranges)
			}
		}
		r.noteMade(a.code)
	}
}
