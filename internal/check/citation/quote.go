package citation

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// A quote is compared twice: as it is but for white space, and then also without comments and separators, which people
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
	elision    = regexp.MustCompile(`/\*[^*]*(?:\.\.\.|…)[^*]*\*/|\.\.\.|…|` + regexp.QuoteMeta(source.Marker))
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
		case b <= ' ', mode == codeOnly && (b == ',' || b == ';'):
		case mode == codeOnly && b == '\'':
			to = append(to, '"')
		default:
			to = append(to, b)
		}
	}
	return to
}

func isProse(path string) bool {
	return filekind.OfPath(path) == filekind.Prose && slices.Contains([]string{"md", "mdx", "txt", "rst"}, extensionOf(path))
}

func (f *file) squeezed(mode int) *squeezed {
	if f.squeezes[mode] == nil {
		var text []byte
		s, prose := &squeezed{}, isProse(f.Path)
		for line := range bytes.Lines(f.text) {
			text = appendSqueezed(text, line, mode, prose)
			s.lineEnds = append(s.lineEnds, len(text))
		}
		s.text, f.squeezes[mode] = string(text), s
	}
	return f.squeezes[mode]
}

func (s *squeezed) lineAt(offset int) int {
	before, _ := slices.BinarySearch(s.lineEnds, offset+1)
	return before + 1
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

// places returns where a file has the quote, from a line on: at most two places, which is enough to tell whether one is the only.
func (q *quote) places(in *file, fromLine int) (places []source.LineRange, scanned int) {
	for _, mode := range []int{withComments, codeOnly} {
		pieces, text := q.pieces(mode, isProse(in.Path)), in.squeezed(mode)
		from := 0
		if fromLine > 1 {
			from = text.lineEnds[min(fromLine-1, len(text.lineEnds))-1]
		}
		for len(pieces) > 0 && len(places) < 2 {
			start, end := find(text.text, pieces, from)
			if scanned += len(text.text); start < 0 {
				break
			}
			places, from = append(places, source.LineRange{Start: text.lineAt(start), End: text.lineAt(end - 1)}), end
		}
		if len(places) > 0 {
			break
		}
	}
	return places, scanned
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

// firstStrangeLine returns the first line of the quote that the file has nowhere, or "".
func (q *quote) firstStrangeLine(in *file) string {
	const mostLines = 200
	for _, line := range q.lines[:min(len(q.lines), mostLines)] {
		alone := &quote{[]string{line}}
		if pieces := alone.pieces(codeOnly, isProse(in.Path)); len(pieces) > 0 {
			if start, _ := find(in.squeezed(codeOnly).text, pieces, 0); start < 0 {
				return source.Printable(strings.TrimSpace(line), 100)
			}
		}
	}
	return ""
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

// judgeQuote holds that some code is at a place, up to white space, comments and what is left out.
func (c *check) judgeQuote(f *finding, in *file) {
	q := newQuote(f.Quote.Text)
	if len(in.text) == 0 && !f.Quote.Asserted || len(q.pieces(codeOnly, isProse(in.Path))) == 0 {
		return
	}
	anywhere, scanned := q.places(in, 1)
	c.scanned += scanned
	isThere := len(anywhere) > 0 && f.State != OutOfRange
	if sought := f.sought(); isThere && f.citesLines() && !overlap(anywhere[0], sought) {
		// A short quote may stand in many places, and may start a little before the lines that are meant.
		later, scanned := q.places(in, sought.Start-len(q.lines))
		c.scanned += scanned
		exact, _ := q.places(in, sought.Start)
		isThere = slices.ContainsFunc(slices.Concat(anywhere, later, exact), func(place source.LineRange) bool { return overlap(place, sought) })
	}
	isClaimed := f.Quote.Asserted || !isThere && f.Quote.Likely && (len(anywhere) > 0 || q.isMostlyIn(in, f))
	if isThere || isClaimed {
		f.Checked = append(f.Checked, OfQuote)
	}
	switch {
	case isThere || !isClaimed:
	case len(anywhere) > 0:
		f.misplaced("the code that is shown", "is", anywhere[0], len(anywhere) == 1)
	case bytes.Contains(in.text, []byte(source.Marker)) && q.spansRedaction(in):
		f.Checked = f.Checked[:len(f.Checked)-1]
		f.wrong(Unchecked, "has a credential that is hidden, so the code that is shown cannot be compared.")
	default:
		c.scanned += len(q.lines) * len(in.text) / 8
		f.lostQuote = q
		if strange := q.firstStrangeLine(in); strange != "" {
			f.wrong(Mismatch, "does not have the code that is shown: %s is not in the file.", Code(strange))
		} else {
			f.wrong(Mismatch, "has the lines that are shown, but not together and in that order. Put ... where something is left out.")
		}
	}
}

// spansRedaction reports whether the first line that the file lacks starts as one does that has a hidden credential.
func (q *quote) spansRedaction(in *file) bool {
	strange := string(appendSqueezed(nil, []byte(q.firstStrangeLine(in)), codeOnly, false))
	for line := range bytes.Lines(in.text) {
		if before, _, isRedacted := bytes.Cut(line, []byte(source.Marker)); isRedacted &&
			strings.HasPrefix(strange, string(appendSqueezed(nil, before, codeOnly, false))) {
			return true
		}
	}
	return false
}

// isMostlyIn reports whether the file has three in four of the quote's lines or, for a single line, the cited lines have most of its words.
func (q *quote) isMostlyIn(in *file, f *finding) bool {
	const mostLines, shortest = 200, 8
	found, all := 0, 0
	count := func(isThere bool) {
		if all++; isThere {
			found++
		}
	}
	if len(q.lines) == 1 && f.citesLines() {
		for _, word := range wordsOfCode(q.lines[0]) {
			count(hasWord(in.lines(f.sought()), word))
		}
		return 2*found >= all && found > 0 && found < all // with all its words it is a paraphrase
	}
	for _, line := range q.lines[:min(len(q.lines), mostLines)] {
		if pieces := (&quote{[]string{line}}).pieces(codeOnly, isProse(in.Path)); len(pieces) > 0 && len(pieces[0]) >= shortest {
			start, _ := find(in.squeezed(codeOnly).text, pieces, 0)
			count(start >= 0)
		}
	}
	return found > 0 && found < all && (4*found >= 3*all || found == all-1)
}
