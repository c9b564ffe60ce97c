package review

import (
	"html"
	"iter"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/groundplan/groundplan/internal/check/doc"
)

// Span is a half-open range of bytes in a text.
type Span struct{ Start, End int }

// loose is a text without what comes and goes when it is wrapped or emphasised, and with one kind of quotation mark.
type loose struct {
	text string
	// offsets has, for each byte of text, where its character starts in the original.
	offsets []int32
	// entityEnds has, by its start, the end of each entity that was read as its character.
	entityEnds map[int]int
}

// part is some bytes of a text. In prose, an entity such as &lt; stands for its character.
type part struct {
	Span
	isProse bool
}

var leadingEntity = regexp.MustCompile(`^&#?[0-9A-Za-z]{1,32};`)

func loosen(original string, parts ...part) loose {
	var text strings.Builder
	var offsets []int32
	entityEnds := map[int]int{}
	for _, part := range parts {
		for next := part.Start; next < part.End; {
			at := next
			r, width := utf8.DecodeRuneInString(original[at:part.End])
			if r == '&' && part.isProse {
				entity := leadingEntity.FindString(original[at:part.End])
				if shown := []rune(html.UnescapeString(entity)); len(shown) == 1 {
					r, width, entityEnds[at] = shown[0], len(entity), at+len(entity)
				}
			}
			next += width
			if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || strings.ContainsRune("*`\\", r) {
				continue
			}
			if unicode.Is(unicode.Quotation_Mark, r) {
				r = '"'
			}
			size, _ := text.WriteRune(r)
			for range size {
				offsets = append(offsets, int32(at))
			}
		}
	}
	return loose{text.String(), offsets, entityEnds}
}

func looseText(text string) string { return loosen(text, part{Span: Span{0, len(text)}}).text }

// Text is a plan's text, ready for its passages to be found. Each search is linear in its length.
type Text struct {
	source string
	loose  loose
	// sections are in order. The text is parsed for them when they are first needed.
	sections func() []section
	// shown is the loose form of what the page shows.
	shown func() loose
}

type section struct {
	start int
	name  string
}

// Break stands between a plan's body and each of its assumptions, in the one text on which threads hang.
const Break = "\n\n"

// NewText prepares a plan's texts: its body, and then its assumptions.
func NewText(parse func(string) (*doc.Document, error), texts ...string) Text {
	source := strings.Join(texts, Break)
	sections := sync.OnceValue(func() (found []section) {
		if body, err := parse(texts[0]); err == nil {
			found = sectionsOf(body)
		}
		return append(found, section{len(texts[0]), "assumptions"})
	})
	shown := sync.OnceValue(func() loose {
		var parts []part
		offset := 0
		for _, text := range texts {
			if document, err := parse(text); err == nil {
				parts = append(parts, shownParts(document, offset)...)
			}
			offset += len(text) + len(Break)
		}
		return loosen(source, parts...)
	})
	return Text{source, loosen(source, part{Span: Span{0, len(source)}}), sections, shown}
}

// sectionsOf returns those of a body. A title that opens it begins none, since it is over everything.
func sectionsOf(document *doc.Document) (sections []section) {
	for block := document.Root.FirstChild(); block != nil; block = block.NextSibling() {
		heading, isHeading := block.(*ast.Heading)
		if isHeading && heading.Lines().Len() > 0 && (heading.Level > 1 || heading.PreviousSibling() != nil) {
			line := heading.Lines().At(0)
			sections = append(sections, section{line.Start, "#" + head(looseText(document.Text[line.Start:line.Stop]), wide)})
		}
	}
	return sections
}

// isInWord reports whether an offset has parts of one word on both sides. Some scripts do not set their words apart.
func (t Text) isInWord(offset int) bool {
	isOfWord := func(r rune) bool {
		return unicode.In(r, unicode.Letter, unicode.Digit) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	}
	left, right := t.source[:offset], t.source[offset:]
	if strings.HasSuffix(left, "-") || strings.HasSuffix(left, "_") { // as in "non-optional"
		left = left[:len(left)-1]
	} else if strings.HasPrefix(right, "-") || strings.HasPrefix(right, "_") {
		right = right[1:]
	}
	before, _ := utf8.DecodeLastRuneInString(left)
	after, _ := utf8.DecodeRuneInString(right)
	return isOfWord(before) && isOfWord(after)
}

// occurrences yields where a text has another that is not empty, without overlaps.
func occurrences(text, sought string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; from += len(sought) {
			at := strings.Index(text[from:], sought)
			if at < 0 || !yield(from+at) {
				return
			}
			from += at
		}
	}
}

// spanOf returns the bytes of the original that some of a loose form came from.
func (t Text) spanOf(form loose, at, length int) Span {
	first, last := int(form.offsets[at]), int(form.offsets[at+length-1])
	if strings.HasSuffix(t.source[:first], `\`) { // cut off from what it escapes, it would show on the page
		first--
	}
	_, size := utf8.DecodeRuneInString(t.source[last:])
	return Span{first, max(last+size, form.entityEnds[last])}
}

// Find returns the place of a quote, which may be of the Markdown or of the page that is made of it. If it occurs more than once,
// the one is meant that follows most of the text before, or else the first that is not part of a longer word.
func (t Text) Find(quote, before string) (Span, bool) {
	looseQuote, before := looseText(quote), looseText(before)
	if looseQuote == "" {
		return Span{}, false
	}
	if before == "" {
		for at := range occurrences(t.source, quote) {
			if exact := (Span{at, at + len(quote)}); t.isWhole(exact) {
				return exact, true
			}
		}
	}
	forms := []loose{t.shown(), t.loose}
	for _, form := range forms {
		if at := strings.Index(form.text, before+looseQuote); at >= 0 && len(before) > wide {
			return t.spanOf(form, at+len(before), len(looseQuote)), true
		}
	}
	best, bestScore := Span{}, -1
	for _, form := range forms {
		for at := range occurrences(form.text, looseQuote) {
			found, score := t.spanOf(form, at, len(looseQuote)), sharedEnd(form.text[:at], before)
			if t.isWhole(found) { // which counts for more than a few letters that agree by chance
				score += fewLetters
			}
			if score > bestScore {
				best, bestScore = found, score
			}
		}
	}
	return best, bestScore >= 0
}

const fewLetters = 3

func (t Text) isWhole(at Span) bool { return !t.isInWord(at.Start) && !t.isInWord(at.End) }

// sharedEnd counts the last bytes that two texts have in common, up to the width of a wide context.
func sharedEnd(a, b string) (count int) {
	for count < min(len(a), len(b), wide) && a[len(a)-1-count] == b[len(b)-1-count] {
		count++
	}
	return count
}

// shownParts returns the bytes that a page shows as text, of some Markdown that stands at an offset.
func shownParts(document *doc.Document, offset int) (parts []part) {
	source := document.Text
	verbatim := func(start, end int) { parts = append(parts, part{Span: Span{offset + start, offset + end}}) }
	lines := func(segments *text.Segments) {
		for _, line := range segments.Sliced(0, segments.Len()) {
			verbatim(line.Start, line.Stop)
		}
	}
	signEnd := 0 // of the last box or alert's kind, which is not shown as text
	_ = ast.Walk(document.Root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			if surplus := document.SurplusOf(node); !surplus.IsEmpty() {
				parts = append(parts, part{Span{offset + surplus.Start, offset + surplus.End}, true})
			}
			return ast.WalkContinue, nil
		}
		signEnd = max(signEnd, document.SignOf(node).End)
		switch node := node.(type) {
		case *ast.Text:
			parts = append(parts, part{Span{offset + max(node.Segment.Start, signEnd), offset + node.Segment.Stop}, !node.IsRaw()})
		case *ast.AutoLink:
			label, from := string(node.Label(document.Source)), max(0, node.Pos())
			if at := strings.Index(source[from:min(len(source), from+len(label)+2)], label); at >= 0 {
				verbatim(from+at, from+at+len(label))
			}
		case *ast.RawHTML:
			if !doc.IsLineBreak(node.Segments.Value(document.Source)) {
				lines(node.Segments)
			}
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			lines(node.Lines())
		case *ast.HTMLBlock:
			if document.PartNamedBy(node) != "" {
				break
			}
			lines(node.Lines())
			if node.HasClosure() {
				verbatim(node.ClosureLine.Start, node.ClosureLine.Stop)
			}
		}
		return ast.WalkContinue, nil
	})
	return parts
}

// head and tail return at most so many bytes of a text, in whole characters.
func head(text string, bytes int) string {
	return strings.ToValidUTF8(text[:min(bytes, len(text))], "")
}

func tail(text string, bytes int) string {
	return strings.ToValidUTF8(text[max(0, len(text)-bytes):], "")
}
