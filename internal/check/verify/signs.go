package verify

import (
	"bytes"
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// That a planned file has changed does not say who changed it. This file looks for signs that the change is a step's work.

// Print stands for a line that was added to a file or taken out of it. Nothing of the line can be read from it.
type Print uint32

// PrintOf returns that of a line, and false if the line says too little to be known again.
func PrintOf(file string, line []byte) (Print, bool) {
	const shortest = 6
	squeezed, digest := code.Squeeze(line), fnv.New32a()
	_, _ = digest.Write([]byte(source.Base(file) + "\n" + squeezed))
	return Print(digest.Sum32()), len(squeezed) >= shortest
}

// gains is how the two sides of a file differ.
type gains struct {
	// words are the names that only one side has, and stems the same for the words that names and prose are made of.
	words, stems map[string]bool
	// definitions are the names that only the later side defines, and parts the words of each.
	definitions []string
	parts       [][]string
	// lines are those that were added or taken out, in order.
	lines [][]byte
}

func (d *diff) findGains() gains {
	g := gains{words: inJustOne(d.before.words(), d.after.words()), stems: inJustOne(stemsOf(d.before.text), stemsOf(d.after.text))}
	for name := range d.after.definitions() {
		if len(d.before.definitions()[name]) == 0 {
			g.definitions = append(g.definitions, name)
		}
	}
	slices.Sort(g.definitions)
	for _, name := range g.definitions {
		g.parts = append(g.parts, code.Parts(name))
	}
	for _, edit := range d.edits().Edits {
		g.lines = append(append(g.lines, d.edits().New[edit.NewStart:edit.NewEnd]...), d.edits().Old[edit.OldStart:edit.OldEnd]...)
	}
	return g
}

func inJustOne(a, b map[string]bool) map[string]bool {
	differing := map[string]bool{}
	for _, sides := range [][2]map[string]bool{{a, b}, {b, a}} {
		for word := range sides[0] {
			if !sides[1][word] {
				differing[word] = true
			}
		}
	}
	return differing
}

func stemsOf(text []byte) map[string]bool {
	const shortest, longest = 4, 6
	stems := map[string]bool{}
	for word := range code.WordSet(text) {
		for _, part := range code.Parts(word) {
			if len(part) >= shortest {
				stems[part[:min(len(part), longest)]] = true
			}
		}
	}
	return stems
}

// wording is what the text of a step says that its work would have in it.
type wording struct {
	// names are the words of its code that no prose has. lines are those of its listings, and stems those of its prose.
	names, lines, stems map[string]bool
	speaksOfComments    bool
}

// passageKey names a step by its position, or a change outside the steps by where it is.
type passageKey struct{ position, text, offset int }

func (p *promise) wordingOf(c change.Planned) *wording {
	const passageBytes = 600
	key, text := passageKey{position: c.Position}, ""
	switch step := p.stepOf(c); {
	case c.Position > 0:
		text = p.Texts[step.Text][step.Start:step.End]
	case c.Text < len(p.Texts) && c.Offset < len(p.Texts[c.Text]):
		key = passageKey{0, c.Text, c.Offset}
		all := p.Texts[c.Text]
		before := all[max(0, c.Offset-passageBytes):c.Offset]
		after, _, _ := strings.Cut(all[c.Offset:min(len(all), c.Offset+passageBytes)], "\n")
		text = before[strings.LastIndexByte(before, '\n')+1:] + after
	}
	if p.wordings[key] == nil {
		p.wordings[key] = p.readWording(text)
	}
	return p.wordings[key]
}

func (p *promise) readWording(text string) *wording {
	const shortestLine = 16
	w := &wording{names: map[string]bool{}, lines: map[string]bool{}}
	lexicon, prose := lang.Detect(source.Beginning(text, 2000)), []byte(nil)
	for line := range strings.Lines(text) {
		if squeezed := code.Squeeze([]byte(strings.TrimLeft(line, "+- \t"))); len(squeezed) >= shortestLine {
			w.lines[squeezed] = true
		}
		for token := range strings.FieldsSeq(line) {
			if len(p.ofPath[strings.Trim(token, "`*,.:;()")]) > 0 || strings.Contains(token, "/") && strings.Contains(source.Base(token), ".") {
				continue // a path's words say nothing of the work
			}
			for word := range code.Words([]byte(token)) {
				if code.IsIdentifier(string(word)) || p.names[string(word)] || p.altered[string(word)] {
					w.names[string(word)] = true
				} else if says := lexicon.Append(nil, string(word)); says.Has(lang.Comment) {
					w.speaksOfComments = true
				} else if says.First() == lang.Other {
					prose = append(append(prose, word...), ' ')
				}
			}
		}
	}
	w.stems = stemsOf(prose)
	return w
}

// signsOf returns what a file's change and the text of a planned change have in common. Prose counts only where there is no code to go
// by. One word of it may be chance, so in a program it takes two, or one at a place that the plan names.
func (e *examination) signsOf(c change.Planned, d *diff) (signs []string) {
	w, g := e.wordingOf(c), d.gained()
	signs = shared(w.names, g.words)
	for _, line := range g.lines[:min(len(g.lines), mostLinesTried)] {
		if squeezed := code.Squeeze(bytes.TrimLeft(line, "+- \t")); w.lines[squeezed] {
			signs = append(signs, squeezed)
		}
	}
	prose := shared(w.stems, g.stems)
	switch {
	case e.expectsNames(c, d):
	case len(c.Spots) > 0 && e.earlier == nil && !d.isAdded():
		signs = append(signs, shared(stemsOf([]byte(strings.Join(prose, " "))), stemsOf(d.editedAt(c.Spots)))...)
	case len(prose) > 1 || d.class != product || d.isAdded() || e.earlier != nil:
		signs = append(signs, prose...)
	}
	return signs
}

// editedAt returns the lines that are taken out or put in at some spots. A name stands for its definition, up to the next.
func (d *diff) editedAt(spots []change.Spot) (lines []byte) {
	for _, spot := range spots {
		at := source.LineRange{Start: spot.StartLine, End: spot.EndLine}
		if known := d.before.definitions()[spot.Symbol[strings.LastIndexByte(spot.Symbol, '.')+1:]]; at.Start == 0 && len(known) > 0 {
			at = source.LineRange{Start: known[0].Line, End: known[0].LastLine}
		}
		for _, edit := range d.editsAt(at, true) {
			lines = append(lines, bytes.Join(linesOfEdit(d, edit), nil)...)
		}
	}
	return lines
}

const mostLinesTried = 2000

func shared(a, b map[string]bool) (both []string) {
	if len(b) < len(a) {
		a, b = b, a
	}
	for word := range a {
		if b[word] {
			both = append(both, word)
		}
	}
	return both
}

// expectsNames reports whether a change's text has so many names that the file lacked, that its work would hardly leave them all out.
func (e *examination) expectsNames(c change.Planned, d *diff) bool {
	const several = 3
	names := e.wordingOf(c).names
	return d.class != document && len(names)-len(shared(names, d.before.words())) >= several
}

// isShown reports whether the change at an index was found, with a sign that it is its step's work and not somebody else's.
func (e *examination) isShown(i int) bool {
	c := e.Changes[i]
	if !e.results[i].isFound() || c.Position == 0 {
		return e.showsItself(i)
	}
	return e.showsItself(i) || e.isStepShown(c.Position) && !e.isSomeoneElses(i)
}

// isStepShown reports whether a step is said to be done, or any of its changes shows itself.
func (e *examination) isStepShown(position int) bool {
	if _, isKnown := e.shownSteps[position]; !isKnown {
		e.shownSteps[position] = e.Steps[position-1].IsDone || slices.ContainsFunc(e.ofStep[position], e.showsItself)
	}
	return e.shownSteps[position]
}

// isSomeoneElses reports whether a file that was to be created is there, with none of the definitions that it was firmly to have.
func (e *examination) isSomeoneElses(i int) bool {
	c, isOwed := e.Changes[i], false
	for _, j := range e.ofPath[c.Path] {
		if other := e.Changes[j]; other.Kind == change.Define && other.Position == c.Position && c.Kind == change.Create {
			if e.results[j].outcome >= unread {
				return false
			}
			isOwed = isOwed || other.Firm
		}
	}
	return isOwed && !e.stepOf(c).IsDone
}

func (e *examination) showsItself(i int) bool {
	if _, isKnown := e.shown[i]; !isKnown {
		e.shown[i] = e.results[i].isFound() && e.hasSign(i)
	}
	return e.shown[i]
}

func (e *examination) hasSign(i int) bool {
	c, r := e.Changes[i], e.results[i]
	d := r.at
	switch {
	case d.hasAnyOf(e.stepOf(c).Seen), !e.isShared(c) && d.hasAnyOf(e.Seen):
		return true
	case r.outcome == elsewhere && (c.IsOfFile() || r.as != ""):
		return false
	case c.Kind != change.Edit && c.Kind != change.Create:
		return true
	case e.isSomeoneElses(i):
		return false
	case !d.isRead():
		return c.Kind == change.Create
	case c.Kind == change.Create:
		isNamedInside := len(shared(stemsOf([]byte(subjectName(c.Path))), d.gained().stems)) > 0
		return isNamedInside || len(e.signsOf(c, d)) > 0 || len(e.wordingOf(c).stems)+len(e.wordingOf(c).names) == 0
	case !e.isShared(c):
		return len(e.signsOf(c, d)) > 0 || len(shared(e.names, d.gained().words)) > 0
	}
	return slices.ContainsFunc(e.signsOf(c, d), func(sign string) bool { return !e.isSaidEarlier(sign, c) })
}

// Recogniser returns a function that is given the lines that each commit adds, oldest first. It reports whether that commit is the
// first to have a name that the plan brings in, or a line of its code.
func (p Plan) Recogniser() func(added [][]byte) bool {
	promised, awaited := newPromise(p), map[string]bool{}
	maps.Copy(awaited, promised.names)
	for _, c := range promised.Changes {
		promised.wordingOf(c)
	}
	for _, w := range promised.wordings {
		maps.Copy(awaited, w.lines)
	}
	return func(added [][]byte) bool {
		before := len(awaited)
		for _, line := range added {
			delete(awaited, code.Squeeze(line))
			for word := range code.Words(line) {
				delete(awaited, string(word))
			}
		}
		return len(awaited) < before
	}
}

// isSaidEarlier reports whether an earlier step with the same file has a sign too. The sign is then that step's.
func (p *promise) isSaidEarlier(sign string, c change.Planned) bool {
	const mostTried = 50
	others := p.ofPath[c.Path]
	return slices.ContainsFunc(others[:min(len(others), mostTried)], func(i int) bool {
		other := p.Changes[i]
		w := p.wordingOf(other)
		return other.Position > 0 && other.Position < c.Position && (w.names[sign] || w.lines[sign] || w.stems[sign])
	})
}

// hasAnyOf reports whether a file's change has one of some lines, whose prints are sorted.
func (d *diff) hasAnyOf(prints []Print) bool {
	if len(prints) == 0 || !d.isRead() {
		return false
	}
	return slices.ContainsFunc(d.gained().lines, func(line []byte) bool {
		mark, isTelling := PrintOf(d.Path(), line)
		_, isSeen := slices.BinarySearch(prints, mark)
		return isTelling && isSeen
	})
}
