package survey

import (
	"context"
	"hash/fnv"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/evidence"
	"github.com/groundplan/groundplan/internal/check/rule"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// plantedOfAKind is how many errors of each kind are planted in one plan, one at a time.
const plantedOfAKind = 2

const inventedFile = "the file is invented"

// truth is a citation that holds, as it is written in a text and with the text of its file.
type truth struct {
	claim.Mention
	facts      evidence.Facts
	text, file string
	tree       source.Tree
	read       func(path string) string
	random     *rand.Rand
}

// plantings make a truth false, or return nil if it has no such claim. A claim counts whenever it was found to hold, whether or
// not its sentence would let the checker raise an alarm.
var plantings = []struct {
	kind     string
	isOfText bool
	plant    func(truth) []doc.Replacement
}{
	{"the name is nowhere", true, func(t truth) []doc.Replacement { return t.rename(t.word() + "Registry") }},
	{"the name is from another file", true, func(t truth) []doc.Replacement { return t.rename(t.foreignName()) }},
	{inventedFile, false, truth.inventFile},
	{"the file's name is misspelt", false, truth.misspellFile},
	{"another file is named", true, truth.swapFile},
	{"other lines are named", true, truth.shiftLines},
	{"the lines are past the end", true, func(t truth) []doc.Replacement {
		past := strings.Count(t.file, "\n") + 50
		return t.MoveLines(t.text, source.LineRange{Start: past, End: past + t.Lines.End - t.Lines.Start})
	}},
	{"the quoted code is changed", true, truth.changeQuote},
}

// planted is a plan with one error in it.
type planted struct {
	kind  string
	texts []*doc.Document
	// place and around say where the error is.
	place, around string
	text, line    int
	// offset is where the citation starts.
	offset int
	// readsAsNew says that it is an invented file of which no text is claimed, and which is not said to be edited or deleted.
	readsAsNew bool
}

// plantErrors counts an error as caught if it raises an alarm. For one that reads just like a new file, a warning is enough.
func (p *realPlan) plantErrors(ctx context.Context, t *tally) error {
	all := p.planted(ctx)
	p.commit.isCollecting = true
	for _, each := range all {
		if _, err := p.check(ctx, each.texts); err != nil {
			return err
		}
	}
	p.commit.isCollecting = false
	isWarning := func(c citation.Citation) bool { return c.Rule == "unmarked" || c.Rule == "unconfirmed" }
	for _, each := range all {
		after, err := p.check(ctx, each.texts)
		if err != nil {
			return err
		}
		isAlarmed := after.hasMore(p.checked, isAlarm) ||
			after.isAlarmedAt(each.text, each.offset) && !p.checked.isAlarmedAt(each.text, each.offset)
		isWarned := !isAlarmed && after.hasMore(p.checked, isWarning)
		isCaught := isAlarmed || isWarned && each.readsAsNew
		t.byKind[each.kind] = t.byKind[each.kind].plus(plantedTally{1, count(isCaught), count(isWarned && isCaught), count(isWarned && !isCaught)})
		if !isCaught {
			t.detail("missed", each.place, each.kind, after.reasonsOn(each.text, each.line), each.around)
		}
	}
	return nil
}

// reasonsOn returns those for which rules kept quiet about the paths of a line.
func (c checked) reasonsOn(text, line int) (reasons []string) {
	for i, s := range c.subjects {
		for _, quiet := range c.outcomes[i].Quiet {
			if s.Text == text && s.Line == line && s.Naming != claim.Word && !slices.Contains(reasons, quiet.Reason.ID) {
				reasons = append(reasons, quiet.Reason.ID)
			}
		}
	}
	return reasons
}

// isAlarmedAt reports whether a citation that starts at an offset raises an alarm.
func (c checked) isAlarmedAt(text, offset int) bool {
	return slices.ContainsFunc(c.subjects, func(s rule.Subject) bool {
		if s.Text != text || s.Place.Start != offset {
			return false
		}
		cited, isCited := c.reports[text].Of(s.Mention)
		return isCited && isAlarm(cited)
	})
}

// hasMore reports whether some line has more citations of a kind than it had before.
func (c checked) hasMore(before checked, isOfKind func(citation.Citation) bool) bool {
	for i, report := range c.reports {
		gained := map[int]int{}
		for _, cited := range before.reports[i].Citations {
			gained[cited.Line] -= count(isOfKind(cited))
		}
		for _, cited := range report.Citations {
			gained[cited.Line] += count(isOfKind(cited))
			isSame := func(old citation.Citation) bool { return old.Problem == cited.Problem }
			if gained[cited.Line] > 0 && !slices.ContainsFunc(before.reports[i].Citations, isSame) {
				return true
			}
		}
	}
	return false
}

func (p *realPlan) planted(ctx context.Context) (all []planted) {
	seed := fnv.New64()
	_, _ = seed.Write([]byte(p.listed.commit + p.path))
	random := rand.New(rand.NewPCG(seed.Sum64(), 1)) //nolint:gosec // the same plan must get the same errors
	read := func(path string) string {
		entry, _ := p.commit.Tree().Find(path)
		texts, _ := p.commit.Texts(ctx, []source.Entry{entry}) // the check would fail too, and say why
		return string(texts[path])
	}
	var truths []truth
	for _, s := range p.checked.subjects {
		m := s.Mention
		if c, isCited := p.checked.reports[m.Text].Of(m); isCited && c.Holds() && c.IsPlace() && !c.Folder && m.Naming != claim.Word {
			truths = append(truths, truth{Mention: m, facts: s.Facts, text: p.texts[m.Text].Text, tree: p.commit.Tree(), read: read, random: random})
		}
	}
	for _, planting := range plantings {
		wanted := len(all) + plantedOfAKind
		for _, i := range random.Perm(len(truths)) {
			t := truths[i]
			if len(all) == wanted || planting.isOfText && !t.ClaimsText() {
				continue
			}
			if planting.isOfText {
				t.file = read(t.facts.Path)
			}
			replacements := planting.plant(t)
			if len(replacements) == 0 {
				continue
			}
			text, texts := doc.Apply(t.text, replacements), slices.Clone(p.texts)
			texts[t.Text], _ = doc.Parse(text) // it was within the limits before
			around := text[max(0, min(replacements[0].Start, t.Place.Start)-110):min(len(text), t.Place.End+90)]
			all = append(all, planted{
				kind: planting.kind, texts: texts, text: t.Text, line: t.Line, offset: t.Place.Start,
				place: p.where(t.Text, t.Line), around: strings.Join(strings.Fields(strings.ToValidUTF8(around, "")), " "),
				readsAsNew: planting.kind == inventedFile && !t.HasLines() && !t.States(claim.Edit, claim.Delete),
			})
		}
	}
	return all
}

func has(text, word string) bool { return symbol.Occurs([]byte(text), word) }

// word returns the name that is tied to the place and is in its file, or "".
func (t truth) word() string {
	if t.facts.Name.Verdict != evidence.Holds {
		return ""
	}
	return t.Symbol.Word()
}

func (t truth) isQuoted() bool {
	return t.facts.Code.Verdict == evidence.Holds
}

func (t truth) rename(to string) []doc.Replacement {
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
	return []doc.Replacement{doc.Between(nearest, nearest+len(t.word())).To(to)}
}

// otherFile returns a file of the same language that the plan does not name.
func (t truth) otherFile() string {
	others := slices.DeleteFunc(slices.Clone(t.tree), func(e source.Entry) bool {
		return e.Type != source.TypeFile || path.Ext(e.Path) != path.Ext(t.facts.Path) || strings.Contains(e.Path, "vendor/") ||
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

func (t truth) move(to string) []doc.Replacement {
	if move, isPossible := t.MovePath(to); isPossible && !t.IsGuess() && t.text[t.PathAt.Start:t.PathAt.End] == t.Path {
		return []doc.Replacement{move}
	}
	return nil
}

func (t truth) inventFile() []doc.Replacement {
	dir, name := path.Split(t.Path)
	if !strings.Contains(strings.TrimPrefix(name, "."), ".") {
		return nil
	}
	return t.move(dir + "core" + strings.TrimPrefix(name, "."))
}

func (t truth) misspellFile() []doc.Replacement {
	dir, name := path.Split(t.Path)
	stem, extension, _ := strings.Cut(name, ".")
	if len(stem) < 3 || extension == "" {
		return nil
	}
	_, last := utf8.DecodeLastRuneInString(stem)
	return t.move(dir + stem[:len(stem)-last] + "." + extension)
}

func (t truth) swapFile() []doc.Replacement {
	other := t.otherFile()
	if other == "" || t.word() == "" && !t.isQuoted() || t.word() != "" && has(t.read(other), t.word()) {
		return nil
	}
	return t.move(other)
}

// shiftLines moves a name's or a quote's lines to a part of the file that neither has the name nor is within its definition.
func (t truth) shiftLines() []doc.Replacement {
	lines, length := strings.Split(t.file, "\n"), t.Lines.End-t.Lines.Start
	if !t.HasLines() || t.word() == "" && !t.isQuoted() || len(lines) < 2*length+200 {
		return nil
	}
	start := 1 + t.random.IntN(len(lines)-length-1)
	var parsed *syntax.File
	if language := syntax.LanguageOf(t.facts.Path); language != "" {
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

func (t truth) changeQuote() []doc.Replacement {
	if !t.isQuoted() {
		return nil
	}
	words := codeWord.FindAllStringSubmatch(t.Quote.Text, -1)
	if len(words) == 0 {
		return nil
	}
	chosen := words[t.random.IntN(len(words))]
	line := strings.TrimSpace(chosen[0])
	at := strings.Index(t.text[t.Quote.At:], line)
	end := t.Quote.At + at + len(line)
	// The same words may stand earlier, in a comment or as the start of a longer word.
	if at < 0 || !has(t.file, chosen[1]) || !symbol.IsWhole([]byte(t.text), end-len(chosen[1]), end) {
		return nil
	}
	return []doc.Replacement{doc.Between(end, end).To("Else")}
}
