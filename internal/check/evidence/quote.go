package evidence

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// A quote is compared twice: as it is but for white space, and then also without comments, separators and braces, which people
// add and drop when they copy code.
const (
	withComments = iota
	codeOnly
)

// squeezed is a text without what a comparison overlooks.
type squeezed struct {
	text string
	// lineEnds holds the offset in text after each line of the original.
	lineEnds []int
}

var (
	trailingComment = regexp.MustCompile(`\s(?://|#\s|/\*|<-+\s|←|<!--).*`)
	// elisionLine is a line that only says that something is left out.
	elisionLine = regexp.MustCompile(`^\s*(?:(?://|#|--|/\*|\{/\*|<!--|\*).*(?:\.\.\.|…|(?i:\b(?:rest of|omitted|unchanged|snip|etc)\b)).*|` +
		`[(\[]?(?:\.\.\.|…)(?:\s.*|[)\],;]*))\s*$`)
	elision    = regexp.MustCompile(`/\*[^*]*(?:\.\.\.|…)[^*]*\*/|\[\.\.\.\]|\.\.\.|…|` + regexp.QuoteMeta(source.Marker))
	lineNumber = regexp.MustCompile(`^\s*\d+(?:\s*[:|→]|\t| {2})`)
)

func appendSqueezed(to, line []byte, mode int, isProse bool) []byte {
	if mode == codeOnly && !isProse {
		code := bytes.TrimSpace(line)
		for _, start := range []string{"//", "# ", "/*", "* ", "*/", "-- ", "{/*", "<!--"} {
			if bytes.HasPrefix(code, []byte(start)) || string(code) == strings.TrimSpace(start) {
				return to
			}
		}
		if bytes.ContainsAny(line, "/#<←") {
			if at := trailingComment.FindIndex(line); at != nil {
				line = line[:at[0]]
			}
		}
	}
	for _, b := range line {
		switch {
		case b <= ' ', mode == codeOnly && (b == ',' || b == ';' || b == '{' || b == '}'):
		case mode == codeOnly && b == '\'':
			to = append(to, '"')
		default:
			to = append(to, b)
		}
	}
	return to
}

func (f *file) squeezed(mode int) *squeezed {
	if f.squeezes[mode] == nil {
		var text []byte
		s, prose := &squeezed{}, claim.IsDocument(f.Path)
		for line := range bytes.Lines(f.text) {
			text = appendSqueezed(text, line, mode, prose)
			s.lineEnds = append(s.lineEnds, len(text))
		}
		s.text, f.squeezes[mode] = string(text), s
	}
	return f.squeezes[mode]
}

// quote is the lines of a quote, without the numbers that a plan may put before them.
type quote struct{ lines []string }

func newQuote(text string) *quote {
	q := &quote{lines: strings.Split(strings.TrimRight(text, "\r\n"), "\n")}
	isUnnumbered := func(line string) bool { return !lineNumber.MatchString(line) && strings.Trim(line, ".… \t\r") != "" }
	if !slices.ContainsFunc(q.lines, isUnnumbered) {
		for i, line := range q.lines {
			q.lines[i] = lineNumber.ReplaceAllString(line, "")
		}
	}
	return q
}

// pieces returns the runs of the quote between which anything may stand.
func (q *quote) pieces(mode int, isProse bool) (pieces []string) {
	var piece []byte
	cut := func() {
		if len(piece) > 0 {
			pieces, piece = append(pieces, string(piece)), nil
		}
	}
	// The brackets that close a quote are often written without what stands before them.
	closing := len(q.lines)
	for mode == codeOnly && closing > 0 && strings.Trim(q.lines[closing-1], "})];, \t\r") == "" {
		closing--
	}
	for _, line := range q.lines[:closing] {
		if elisionLine.MatchString(line) {
			cut()
			continue
		}
		for i, part := range elision.Split(line, -1) {
			if i > 0 {
				cut()
			}
			piece = appendSqueezed(piece, []byte(part), mode, isProse)
		}
	}
	cut()
	return pieces
}

// placesOf returns where a file has a quote, from a line on: at most two places, which is enough to tell whether one is the only.
func (r *Reader) placesOf(q *quote, in *file, fromLine int) (places []citation.Target) {
	for mode := withComments; mode <= codeOnly && len(places) == 0; mode++ {
		pieces, text, from := q.pieces(mode, claim.IsDocument(in.Path)), in.squeezed(mode), 0
		if fromLine > 1 && len(text.lineEnds) > 0 {
			from = text.lineEnds[min(fromLine-1, len(text.lineEnds))-1]
		}
		for len(pieces) > 0 && len(places) < 2 {
			r.scanned += len(text.text)
			start, end := find(text.text, pieces, from)
			if start < 0 {
				break
			}
			places = append(places, citation.Target{Path: in.Path, StartLine: lineAt(text.lineEnds, start), EndLine: lineAt(text.lineEnds, end-1)})
			from = end
		}
	}
	return places
}

// find returns the shortest stretch that has the pieces in order and ends first, or -1.
func find(text string, pieces []string, from int) (start, end int) {
	end = from
	for _, piece := range pieces {
		at := strings.Index(text[end:], piece)
		if at < 0 {
			return -1, 0
		}
		end += at + len(piece)
	}
	start = end
	for _, piece := range slices.Backward(pieces) {
		start = from + strings.LastIndex(text[from:start], piece)
	}
	return start, end
}

// longestWord is the one by which other files are searched for the quote.
func (q *quote) longestWord() (longest string) {
	for _, line := range q.lines {
		for _, word := range wordsOfCode(line) {
			if len(word) > len(longest) && len(word) < 100 {
				longest = word
			}
		}
	}
	return longest
}

func wordsOfCode(line string) []string {
	if len(appendSqueezed(nil, []byte(line), codeOnly, false)) == 0 || elisionLine.MatchString(line) {
		return nil
	}
	return strings.FieldsFunc(trailingComment.ReplaceAllString(line, ""), func(r rune) bool { return !symbol.IsWordRune(r) })
}

// examineQuote holds that some code is at some lines, up to white space, comments and what is left out. Code that only seems to be
// today's is wrong only if most of it is in the file.
func (r *Reader) examineQuote(m claim.Mention, in *file, sought source.LineRange) Fact {
	q := newQuote(m.Quote.Text)
	if len(q.pieces(codeOnly, claim.IsDocument(in.Path))) == 0 {
		return Fact{}
	}
	anywhere := r.placesOf(q, in, 1)
	isThere := func(places []citation.Target) bool {
		return slices.ContainsFunc(places, func(t citation.Target) bool { return t.Lines().Overlaps(sought) })
	}
	switch {
	// A short quote may stand in many places, and may start a little before the lines that are meant.
	case isThere(anywhere), len(anywhere) > 1 && (isThere(r.placesOf(q, in, sought.Start-len(q.lines))) || isThere(r.placesOf(q, in, sought.Start))):
		return Fact{Verdict: Holds}
	// Several lines that the file has word for word are today's code, whatever the sentence says.
	case len(anywhere) > 0 && (m.Quote.Asserted || m.Quote.Likely || anywhere[0].Lines().Length() > 2 && m.Stance != claim.Proposed):
		return Fact{Verdict: Misplaced, At: &anywhere[0], How: "is", IsOnly: len(anywhere) == 1}
	case !m.Quote.Asserted && !m.Quote.Likely:
		return Fact{}
	}
	found, strange := r.compareLines(q, in)
	switch {
	case !m.Quote.Asserted && !q.isMostlyIn(in.lines(sought.Start, sought.End), m, found, len(strange)):
		return Fact{}
	case len(strange) == 0:
		return Fact{Verdict: Near}
	case in.hides(strange[0]):
		return Fact{Verdict: Hidden}
	}
	fact := Fact{Verdict: Lost, Instead: source.Printable(strings.TrimSpace(strange[0]), 100), IsCopy: found > 1 && len(strange) == 1}
	if !m.Quote.Verbatim && found > 0 && len(strange) > 1 { // a slip changes one line, and a paraphrase several
		fact.Verdict = Near
	}
	return fact
}

// compareLines counts the lines of a quote that a file has somewhere, other than short ones, and returns those that it has nowhere.
func (r *Reader) compareLines(q *quote, in *file) (found int, strange []string) {
	const mostLines, shortest = 200, 8
	for _, line := range q.lines[:min(len(q.lines), mostLines)] {
		r.scanned += len(in.text) / shortest
		pieces := (&quote{[]string{line}}).pieces(codeOnly, claim.IsDocument(in.Path))
		if start, _ := find(in.squeezed(codeOnly).text, pieces, 0); start < 0 {
			strange = append(strange, line)
		} else if len(pieces) > 0 && len(pieces[0]) >= shortest {
			found++
		}
	}
	return found, strange
}

// isMostlyIn reports whether the file has three in four of the quote's lines or, for a single line, the cited lines have most of
// its words. With all of them it is a paraphrase.
func (q *quote) isMostlyIn(cited []byte, m claim.Mention, found, strange int) bool {
	if len(q.lines) > 1 || !m.HasLines() {
		return found > 0 && strange > 0 && (found >= 3*strange || strange == 1)
	}
	words := wordsOfCode(q.lines[0])
	lacking := len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return symbol.Occurs(cited, word) }))
	return lacking > 0 && 2*lacking <= len(words)
}

// hides reports whether a line starts as one of the file's does that has a hidden credential.
func (f *file) hides(line string) bool {
	for own := range bytes.Lines(f.text) {
		before, _, isRedacted := bytes.Cut(own, []byte(source.Marker))
		if isRedacted && bytes.HasPrefix(appendSqueezed(nil, []byte(line), codeOnly, false), appendSqueezed(nil, before, codeOnly, false)) {
			return true
		}
	}
	return false
}
