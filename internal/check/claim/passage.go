package claim

import (
	"regexp"
	"strings"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/lang"
)

const (
	// reach is how many words on either side of an atom are looked at.
	reach = 60

	// opening is what may stand before the first word of an order, and listing between the things of a list.
	opening = lang.Tag | lang.Then | lang.Dash | lang.Colon | lang.And
	listing = lang.Comma | lang.And | lang.Or
)

// passage is a paragraph, a heading or a table's cell: atoms, and the sentences that they stand in.
type passage struct {
	atoms     []atom
	words     lang.Words
	sentences []*sentence
	setting   setting
	whole     doc.Span
	// leadsToUnplanned says that it is only a label such as "Non-goals:".
	leadsToUnplanned bool
}

// sentence has lang.Atom in the place of each of its atoms.
type sentence struct {
	words lang.Words
	says  lang.Class
	// isProposal says that it asks for a change, or tells what will be.
	isProposal, isUnlisted bool
}

func (s *sentence) asksForChange() bool { return s.isProposal && !s.says.Is(lang.Today) }

// newPassage reads the words between some atoms, and gives each atom its sentence and the words around it.
func (r *reader) newPassage(atoms []atom, whole doc.Span, within setting) *passage {
	p, lexicon := &passage{atoms: atoms, setting: within, whole: whole}, r.document.Lexicon()
	if _, isTask := doc.BoxAt(whole.In(r.text)); isTask {
		p.setting.stance = Proposed
	}
	done := whole.Start
	for i, a := range atoms {
		start := len(p.words)
		p.words = lexicon.Append(p.words, string(r.prose[min(done, a.place.Start):a.place.Start]))
		atoms[i].gap, atoms[i].at = p.words[start:], len(p.words)
		p.words, done = append(p.words, lang.Atom), max(done, a.place.End)
	}
	p.words = lexicon.Append(p.words, string(r.prose[min(done, whole.End):whole.End]))
	for start, next := 0, 0; start < len(p.words) || p.sentences == nil; {
		s := newSentence(p.words[start:].Until(lang.Stop), lexicon)
		for ; next < len(atoms) && atoms[next].at < start+len(s.words); next++ {
			a := &atoms[next]
			a.sentence, a.before, a.after = s, s.words[:a.at-start].Tail(reach), s.words[a.at-start+1:].Head(reach)
		}
		p.sentences, start = append(p.sentences, s), start+len(s.words)+1
	}
	if label, rest := r.labelOf(p); r.isAbout(label, lang.OfUnplanned) {
		p.setting.isDoubted, p.leadsToUnplanned = true, strings.Trim(rest, "*_ \t\r\n") == "" && len(atoms) == 0
	}
	return p
}

// labelOf returns the few words and the colon that open a passage in the place of a heading, if any do, and what follows them.
func (r *reader) labelOf(p *passage) (label, rest string) {
	const mostWords = 3
	words := p.words.Until(lang.Colon)
	if len(words) == len(p.words) || len(words) > mostWords || words.Has(lang.Atom|lang.Order) {
		return "", ""
	}
	label, rest, _ = strings.Cut(strings.ReplaceAll(string(r.prose[p.whole.Start:p.whole.End]), "：", ":"), ":")
	return label, rest
}

func newSentence(words lang.Words, lexicon lang.Lexicon) *sentence {
	s := &sentence{words: words, says: words.Union()}
	s.isProposal = s.says.Is(lang.Will) || isOrder(words)
	s.isUnlisted = s.says.Is(lang.Other|lang.Foreign) && lexicon.IsUnlisted ||
		s.says.Is(lang.Foreign) && !words.Has(lang.Article|lang.Is|lang.In|lang.To|lang.Of|lang.Own|lang.Has|lang.Action)
	return s
}

// isOrder reports whether a sentence opens with an instruction, perhaps after a label or after where it is to be carried out.
func isOrder(words lang.Words) bool {
	const longestLabel = 5
	words = words.Skip(opening)
	lead := words.Until(lang.Colon | lang.Dash)
	switch {
	case words.First().Is(lang.Test) && len(lead) == 2 && len(words) > 2: // "Test patterns:" is a label
		words, lead = words[len(lead):], nil
	case words.First().Is(lang.In | lang.To | lang.From | lang.About):
		lead = words.Until(lang.Colon | lang.Comma)
	case len(lead.Outside().Skip(lang.Atom|listing)) > longestLabel:
		lead = nil
	}
	return words.First().Is(lang.Order) || words[len(lead):].Skip(opening|lang.Comma).First().Is(lang.Order)
}

func (p *passage) last() *sentence { return p.sentences[len(p.sentences)-1] }

// contextOf returns what stands around an atom.
func (p *passage) contextOf(a atom) Context {
	s := a.sentence
	c := Context{Before: a.before, After: a.after, Sentence: s.says, Stance: p.setting.stance, IsAside: p.setting.isAside, IsUnlisted: s.isUnlisted}
	c.IsDoubted, c.IsListed, c.IsInRowOfChange = p.setting.isDoubted, p.setting.purpose.Intent != "", p.setting.isInRowOfChange
	if s.isProposal {
		c.Stance = Proposed
	} else if s.says.Is(lang.Today) {
		c.Stance = Current
	}
	return c
}

func (p *passage) isProposed(a atom) bool { return p.contextOf(a).Stance == Proposed }

// longestGap is as much of the prose beside an atom as is searched for a phrase.
const longestGap = 200

// proseAfter returns the words between the atom at an index and the next one, as far as its sentence goes.
func (r *reader) proseAfter(p *passage, i int) string {
	start, end := p.atoms[i].place.End, p.whole.End
	if i+1 < len(p.atoms) {
		end = p.atoms[i+1].place.Start
	}
	text := string(r.prose[start:min(max(start, end), start+longestGap)])
	return sentenceEnd.Split(text, 2)[0]
}

// proseBefore is proseAfter for the other side.
func (r *reader) proseBefore(p *passage, i int) string {
	start, end := p.whole.Start, p.atoms[i].place.Start
	if i > 0 {
		start = p.atoms[i-1].place.End
	}
	parts := sentenceEnd.Split(string(r.prose[max(min(start, end), end-longestGap):end]), -1)
	return parts[len(parts)-1]
}

var sentenceEnd = regexp.MustCompile(`[.!?;](?:\s|$)|[。；]`)

func (r *reader) isAbout(prose string, topic lang.Topic) bool {
	return r.document.Lexicon().IsAbout(prose, topic)
}

// isListed reports whether an atom goes on with a list that the one before it is in.
func (a atom) isListed() bool { return len(a.gap) > 0 && a.gap.Only(listing) }

// passedOn returns the setting of the list, table or section that a passage leads to. The passage may be nil.
func (p *passage) passedOn(inherited setting) setting {
	if p == nil {
		inherited.listedVerb = 0
		return inherited
	}
	last := p.last()
	if purpose, isLabel := purposeOfHeading(last.words); isLabel {
		inherited.purpose = purpose
	}
	inherited.listedVerb = p.verbOfList()
	if last.asksForChange() {
		inherited.stance = Proposed
	}
	inherited.isAside = inherited.isAside || last.words.Last().Is(lang.Colon) && last.says.Is(lang.Example|lang.Elsewhere|lang.Absent|lang.Maybe)
	isOpen := last.says.Is(lang.Example) || hasDoubt(last.words) || last.words.Skip(opening).First().Is(lang.If)
	isDenied := last.says.Is(lang.Not) && last.words.Outside().Only(labelWords|lang.Not|lang.Colon|lang.Tag|lang.Will)
	inherited.isDoubted = inherited.isDoubted || isOpen && last.words.Last().Is(lang.Colon) || isDenied || p.leadsToUnplanned ||
		p.words.Skip(opening).First().Is(lang.Maybe)
	var files []int
	for _, a := range p.atoms {
		if a.isFile() && len(files) < mostFiles {
			files = append(files, a.mentions[0])
		}
	}
	if files != nil {
		inherited.files = files
	}
	return inherited
}

// commits finds what may be the ids of commits.
func (r *reader) commits(p *passage) {
	for _, a := range p.atoms {
		if a.kind == commitAtom {
			m := p.mentionAt(a)
			m.Commit = a.code
			r.add(m, []string{""}, nil)
		}
	}
}

// mentionAt returns a mention that is written where an atom is.
func (p *passage) mentionAt(a atom) Mention {
	return Mention{
		Form: a.form, Place: a.place, InCode: a.inCode, InLink: a.inLink, LinkLabel: a.label, Context: p.contextOf(a),
		Approximate: len(a.ranges) > 0 && (a.before.Trim(lang.Open|lang.In|lang.Line).Last().Is(lang.About) || a.after.First().Is(lang.About) &&
			a.after.SkipOne().First().Is(lang.Stop|lang.Close|lang.Within|lang.Own|lang.Comma) || a.isAbout || strings.HasPrefix(a.code, "~")),
	}
}
