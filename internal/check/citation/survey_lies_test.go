package citation_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// liesOfAKind is how many lies of each kind are told in one plan.
const liesOfAKind = 2

// truth is a citation that holds, as it is written and with the text of its file.
type truth struct {
	realPlan
	claim.Mention
	cited  citation.Citation
	file   string
	random *rand.Rand
	b      *testing.B
}

// lies make a truth false, or return nil if it has no such claim. A claim counts whenever it was found to hold, whether or
// not its sentence would let the checker raise an alarm.
var lies = []struct {
	kind string
	tell func(truth) []claim.Replacement
}{
	{"a name that is nowhere", func(t truth) []claim.Replacement { return t.rename(t.word() + "Registry") }},
	{"a name from another file", func(t truth) []claim.Replacement { return t.rename(t.foreignName()) }},
	{"a file that is not there", truth.inventFile},
	{"a misspelt file that is not there", truth.misspellFile},
	{"another file", truth.swapFile},
	{"other lines", truth.shiftLines},
	{"lines past the end", func(t truth) []claim.Replacement {
		past := strings.Count(t.file, "\n") + 50
		return t.MoveLines(t.text, source.LineRange{Start: past, End: past + t.Lines.End - t.Lines.Start})
	}},
	{"a changed quote", truth.changeQuote},
}

func isDoubted(c citation.Citation) bool { return c.State == citation.Unchecked && c.Problem != "" }

func count(report citation.Report, counts func(citation.Citation) bool) (n int) {
	for _, c := range report.Citations {
		if counts(c) {
			n++
		}
	}
	return n
}

func (p realPlan) tellLies(b *testing.B, random *rand.Rand, counts map[string]int) {
	var truths []truth
	for _, m := range p.claims.Mentions {
		if c, isCited := p.report.Of(m); isCited && c.Holds() && c.IsPlace() && !c.Folder && !m.IsWord {
			truths = append(truths, truth{realPlan: p, Mention: m, cited: c, random: random, b: b})
		}
	}
	for _, lie := range lies {
		told := 0
		for _, i := range random.Perm(len(truths)) {
			t := truths[i]
			if told == liesOfAKind || !t.HasLines() && t.Symbol == nil && t.Quote == nil && !strings.Contains(lie.kind, "not there") {
				continue
			}
			t.file = t.read(t.cited.Path)
			replacements := lie.tell(t)
			if len(replacements) == 0 {
				continue
			}
			text := claim.Apply(p.text, replacements)
			_, report := checkText(b, p.checker, text)
			told, counts["lies: "+lie.kind] = told+1, counts["lies: "+lie.kind]+1
			switch {
			case count(report, isAlarm) > count(p.report, isAlarm):
				counts["lies: "+lie.kind+", caught"]++
			case count(report, isDoubted) > count(p.report, isDoubted):
				counts["lies: "+lie.kind+", left unchecked with a warning"]++
			default:
				at := replacements[0].Start
				fmt.Printf("PASSED\t%s\t%s:%d\t%q\n", lie.kind, p.name, t.Line, text[max(0, min(at, t.Place.Start)-110):min(len(text), t.Place.End+90)])
			}
		}
	}
}

func (t truth) read(file string) string {
	entry, _ := t.checker.Commit.Tree().Find(file)
	texts, err := t.checker.Commit.Texts(t.b.Context(), []source.Entry{entry})
	if err != nil {
		t.b.Fatal(err)
	}
	return string(texts[file])
}

func has(text, word string) bool {
	for range symbol.Occurrences([]byte(text), word) {
		return true
	}
	return false
}

// word returns the name that is tied to the place and is in its file, or "".
func (t truth) word() string {
	if t.Symbol == nil || t.cited.Symbol != t.Symbol.String() || !slices.Contains(t.cited.Checked, citation.OfSymbol) {
		return ""
	}
	return t.Symbol.Word()
}

func (t truth) isQuoted() bool {
	return t.Quote != nil && slices.Contains(t.cited.Checked, citation.OfQuote)
}

func (t truth) rename(to string) []claim.Replacement {
	nearest := -1
	away := func(at int) int { return max(t.Place.Start-at, at-t.Place.End) }
	for at := range symbol.Occurrences([]byte(t.text), t.word()) {
		isInPath := t.PathAt.Start <= at && at < t.PathAt.End
		if !isInPath && (nearest < 0 || away(at) < away(nearest)) {
			nearest = at
		}
	}
	if nearest < 0 || to == "" || has(t.file, to) {
		return nil
	}
	return []claim.Replacement{{Span: claim.Span{Start: nearest, End: nearest + len(t.word())}, Text: to}}
}

// otherFile returns a file of the same language that the plan does not name.
func (t truth) otherFile() string {
	others := slices.DeleteFunc(slices.Clone(t.checker.Commit.Tree()), func(e source.Entry) bool {
		return e.Type != source.TypeFile || path.Ext(e.Path) != path.Ext(t.cited.Path) || strings.Contains(e.Path, "vendor/") ||
			strings.Contains(t.text, source.Base(e.Path))
	})
	if len(others) == 0 {
		return ""
	}
	return others[t.random.IntN(len(others))].Path
}

func (t truth) foreignName() string {
	other := t.otherFile()
	if other == "" || t.word() == "" {
		return ""
	}
	for line := range strings.Lines(t.read(other)) {
		if name := string(syntax.GuessDefined([]byte(line))); len(name) > 5 && !has(t.text, name) && !has(t.file, name) {
			return name
		}
	}
	return ""
}

func (t truth) move(to string) []claim.Replacement {
	if move, isPossible := t.MovePath(to); isPossible && !t.PathImplied && t.text[t.PathAt.Start:t.PathAt.End] == t.Path {
		return []claim.Replacement{move}
	}
	return nil
}

func (t truth) inventFile() []claim.Replacement {
	dir, name := path.Split(t.Path)
	if !strings.Contains(strings.TrimPrefix(name, "."), ".") {
		return nil
	}
	return t.move(dir + "core" + strings.TrimPrefix(name, "."))
}

func (t truth) misspellFile() []claim.Replacement {
	dir, name := path.Split(t.Path)
	stem, extension, _ := strings.Cut(name, ".")
	if len(stem) < 3 || extension == "" {
		return nil
	}
	return t.move(dir + stem[:len(stem)-1] + "." + extension)
}

func (t truth) swapFile() []claim.Replacement {
	other := t.otherFile()
	if other == "" || t.word() == "" && !t.isQuoted() || t.word() != "" && has(t.read(other), t.word()) {
		return nil
	}
	return t.move(other)
}

// shiftLines moves a name's or a quote's lines to a part of the file that neither has the name nor is within its definition.
func (t truth) shiftLines() []claim.Replacement {
	lines, length := strings.Split(t.file, "\n"), t.Lines.End-t.Lines.Start
	if !t.HasLines() || t.word() == "" && !t.isQuoted() || len(lines) < 2*length+200 {
		return nil
	}
	start := 1 + t.random.IntN(len(lines)-length-1)
	var parsed *syntax.File
	if language := syntax.LanguageOf(t.cited.Path); language != "" {
		parsed, _ = syntax.Parse(language, []byte(t.file))
	}
	isWithin := parsed != nil && slices.ContainsFunc(parsed.Symbols, func(s syntax.Symbol) bool {
		return s.Name == t.word() && s.StartLine <= start+length && start <= s.EndLine
	})
	if max(start-t.Lines.Start, t.Lines.Start-start) < length+40 || isWithin || t.word() != "" &&
		has(strings.Join(lines[start-1:start+length], "\n"), t.word()) {
		return nil
	}
	return t.MoveLines(t.text, source.LineRange{Start: start, End: start + length})
}

var codeWord = regexp.MustCompile(`(?m)^[^/#*\n]*?\b([A-Za-z]\w{4,})`)

func (t truth) changeQuote() []claim.Replacement {
	if !t.isQuoted() {
		return nil
	}
	words := codeWord.FindAllStringSubmatch(t.Quote.Text, -1)
	if len(words) == 0 {
		return nil
	}
	chosen := words[t.random.IntN(len(words))]
	at := strings.Index(t.text[t.Place.End:], strings.TrimSpace(chosen[0]))
	if at < 0 || !has(t.file, chosen[1]) {
		return nil
	}
	end := t.Place.End + at + len(strings.TrimSpace(chosen[0]))
	return []claim.Replacement{{Span: claim.Span{Start: end, End: end}, Text: "Else"}}
}
