package claim

import (
	"slices"
	"strings"
	"unicode"

	"github.com/groundplan/groundplan/internal/check/lang"
)

// maxTied is how many names of a list are tied to one place.
const maxTied = 12

// strength is how firmly the words between a name and a place tie them.
type strength uint8

const (
	untied  strength = iota
	faint            // the name may be there
	loose            // it is likely to be
	listed           // it is one of a list that is given to the file
	toFile           // it is in the file
	toPlace          // it is at the lines, if there are any
)

const (
	// signs tie a name to a place without saying how, and locating are the words that say where a name is.
	signs    = lang.Dash | lang.Colon | lang.Arrow | lang.Open
	locating = lang.In | lang.From | lang.About | lang.See | lang.Open
	// nameWords may stand before a name, as in "the new helper".
	nameWords = lang.Article | lang.Thing | lang.Colon
)

// ties gives each place of a passage the names and the code that are said to be there.
func (r *reader) ties(p *passage) {
	tied := map[int]bool{}
	for i, place := range p.atoms {
		if place.isPlace() && i > 0 && p.atoms[i-1].kind == symbolAtom {
			r.tieBefore(p, i, tied)
		}
	}
	for i := range p.atoms[:max(0, len(p.atoms)-1)] {
		switch next := p.atoms[i+1]; {
		case !p.atoms[i].isPlace() || tied[i+1]:
		case next.kind == symbolAtom:
			r.tieAfter(p, i, tied)
		case next.kind == otherCode:
			r.tieCode(p, p.atoms[i], next)
		}
	}
}

// tieBefore ties the names that stand before the place at an index: "save in a.go".
func (r *reader) tieBefore(p *passage, i int, tied map[int]bool) {
	place, firmly := p.atoms[i], toPlace
	gap, rest := place.gap, place.after.Skip(lang.Atom)
	if gap.SkipOne().First().Is(lang.Thing) && gap.First() == lang.Other { // as in "the `save` retry logic in"
		gap = gap.SkipOne()
	}
	isWorded := gap.Only(locating|lang.Thing|lang.Is|lang.Today|lang.Defined|lang.Use|lang.Article|lang.File|lang.Comma) &&
		(!gap.Has(lang.Comma) || gap.Has(lang.Is|lang.Defined))
	switch {
	case isWorded && gap.Has(lang.See):
		firmly = toFile
	case isWorded && gap.Trim(lang.Article|lang.File).Last().Is(locating):
	case isWorded && rest.First().Is(lang.Within|lang.Own) && rest.SkipOne().First().Is(lang.Defined|lang.Use|lang.Stop): // save は a.go にある
	case place.sentence.isUnlisted && len(gap) == 1 && r.first(place).HasLines(): // it can hardly be another word than "in"
	case !gap.Skip(lang.Close | lang.Thing).Only(signs | lang.Article | lang.In | lang.Today):
		return
	case !r.first(place).HasLines() && (len(gap) == 0 || gap.Last().Is(lang.Article)):
		firmly = faint
	case !r.first(place).HasLines() || gap.Has(lang.Arrow):
		firmly = loose
	}
	if i+1 < len(p.atoms) && p.atoms[i+1].kind == pathAtom && p.atoms[i+1].isListed() && gap.Has(lang.Open) { // "save (a.go, b.go)"
		firmly = faint
	}
	tied[i-1] = true
	p.atoms[i-1].symbol.IsSaidDefined = r.isAbout(r.proseAfter(p, i-1), lang.OfDefining)
	r.tie(p, place, p.atoms[i-1], firmly)
	// In "a, b and c in x.go" all three are in the file. In "a, b (x.go)" and "a, the b field in x.go" only the last need be.
	firmly = min(firmly, listed)
	if gap.Has(lang.Open | lang.Thing) {
		firmly = faint
	}
	for name := i - 2; name >= max(0, i-maxTied) && p.atoms[name].kind == symbolAtom && p.atoms[name+1].isListed(); name-- {
		tied[name] = true
		r.tie(p, place, p.atoms[name], firmly)
	}
}

// tieAfter ties the names that follow the place at an index: "a.go:12 calls save".
func (r *reader) tieAfter(p *passage, i int, tied map[int]bool) {
	firmly := r.strengthAfter(p, i, tied[i-1])
	if firmly == untied {
		return
	}
	r.tie(p, p.atoms[i], p.atoms[i+1], firmly)
	for name := i + 2; name < min(len(p.atoms), i+maxTied) && p.atoms[name].kind == symbolAtom && !tied[name] && p.atoms[name].isListed(); name++ {
		r.tie(p, p.atoms[i], p.atoms[name], min(firmly, listed))
	}
}

func (r *reader) strengthAfter(p *passage, i int, hasNameBefore bool) strength {
	place, gap := p.atoms[i], p.atoms[i+1].gap.Skip(lang.Close)
	m, verb := r.first(place), gap.Skip(signs|lang.Today|lang.Then).Trim(lang.Article|lang.Today)
	next := p.atoms[i+1].after.First()
	isOwned := verb.First().Is(lang.Own|lang.Within) || verb.First().Is(lang.Is) && next.Is(lang.Is|lang.Defined)         // "a.go, where save lives"
	isAside := gap.First().Is(lang.Open) && gap.Last().Is(lang.Article) && m.HasLines() && !next.Is(lang.Thing|lang.Line) // "(the save race)"
	isStated := verb.Has(lang.Has|lang.Use|lang.Import|lang.Is|lang.Own|lang.Within) && !verb.First().Is(lang.Order) &&
		verb.Only(lang.Has|lang.Use|lang.Import|lang.Is|lang.Own|lang.Within|lang.Today|lang.Defined|nameWords)
	isInFile := place.before.Last().Is(lang.In) && place.before.TrimOne().Only(opening)
	isChanged := m.Intent == Edit || m.Intent == Delete
	switch {
	case !isStated && !gap.Skip(signs|lang.Comma).Only(nameWords|lang.In|lang.Today):
		return untied
	case gap.First().Is(lang.Comma) && isInFile && m.Stance != Proposed:
		return toFile // "In a.go, save writes it"
	case gap.Has(lang.Comma) && !isInFile || !isStated && (hasNameBefore || isAside):
		return faint
	case gap.Has(lang.Arrow | lang.Comma):
		return loose
	case m.HasLines():
		return toPlace
	case i > 0 && p.atoms[i-1].kind == pathAtom && place.isListed(): // it may be of any file in the list
		return faint
	case !isStated && p.setting.stance == Proposed && !isChanged && len(gap) > 0: // a design lists what each file will hold
		return loose
	case isStated && m.Stance == Proposed && !isOwned && !gap.Has(lang.Today): // it may tell how it will be
		if place.sentence.isProposal {
			return faint
		}
		return loose
	}
	return toPlace
}

// tieCode ties a piece of code to the lines before it: "a.go:12 reads `x := 1`".
func (r *reader) tieCode(p *passage, place, code atom) {
	// A span in braces more often sums a type up.
	isStatement := strings.Contains(code.code, " ") && code.code[0] != '{'
	if isStatement && r.first(place).HasLines() && code.gap.Skip(lang.Close).Only(lang.Dash|lang.Colon|lang.Today|lang.Is|lang.Has) {
		isOfToday := !p.isProposed(place) || code.after.First().Is(lang.Arrow|lang.To|lang.With|lang.Named)
		isSaid := code.gap.Has(lang.Today | lang.Is | lang.Has)
		r.quote(place.mentions, Quote{Text: code.code, At: code.place.Start, Asserted: isSaid && isOfToday, Likely: isOfToday})
	}
}

func (r *reader) first(place atom) *Mention { return &r.plan.Mentions[place.mentions[0]] }

// tie gives a place a name. A sentence that asks for a change still takes for granted whatever it does not bring in itself.
func (r *reader) tie(p *passage, place, name atom, firmly strength) {
	s := *name.symbol
	if len(s.Last) < 2 {
		return
	}
	if place.symbol != nil { // the place has its own name
		firmly = faint
	}
	for _, index := range place.mentions[1:min(len(place.mentions), maxTied)] {
		s.OrAt = append(s.OrAt, r.plan.Mentions[index].Lines)
	}
	mark, _ := markIn(place.after)
	isThere := !isBroughtIn(name) && !isPutThere(name, place) && !isDenied(name) && !p.isNewSpelling(name)
	// Lines in brackets right after a name say where it is, whatever the sentence does with it.
	isThere = mark.Intent != New && (isThere || name.at < place.at && place.gap.First().Is(lang.Open) && r.first(place).HasLines() && !isBroughtIn(name))
	s.Asserted = isThere && firmly > loose
	s.Likely = isThere && firmly > faint && !name.after.Head(2).Has(lang.Will) && r.first(place).Intent != New && !IsDocument(r.first(place).Path)
	s.Nearby, s.Role = firmly == toFile || firmly == listed, roleOf(name, place)
	s.IsWeak = firmly == listed || s.Role == Unstated && strings.TrimFunc(name.code, unicode.IsLower) == ""
	if p.isProposed(name) {
		s.Parameters, s.Typed = nil, false // they may be those that it is to have
	}
	for n, index := range place.mentions {
		m, own := r.plan.Mentions[index], s
		// Of several ranges or files, any one may be the place. Only the first is held to it.
		isHeld := len(place.mentions) == 1 || n == 0 && m.HasLines()
		own.Asserted, own.Likely = s.Asserted && isHeld, s.Likely && isHeld
		if m.Symbol == nil {
			r.plan.Mentions[index].Symbol = &own
		} else if n == 0 {
			m.Symbol, m.Quote = &own, nil
			r.plan.Mentions = append(r.plan.Mentions, m)
		}
	}
}

// isPutThere reports whether a sentence asks for a use of a name at a place, as "call save in a.go" and "add a call to save" do.
func isPutThere(name, place atom) bool {
	lead := name.before.Trim(lang.Atom | listing).Trim(lang.Article)
	isTaken := lead.Last().Is(lang.Edit|lang.Delete|lang.Move) || lead.Last().Is(lang.Import) && place.gap.Has(lang.From) // "call save from a.go" may mean either
	isOrdered := lead.Last().Is(lang.Order) && lead.TrimOne().Last().Is(opening|clauseEnds) && !isTaken
	isAimedAt := lead.TrimOne().Last().Is(lang.To) // as in "change it to use save in a.go"
	return name.at < place.at && (isOrdered || isAimedAt) || lead.Tail(2).Has(lang.Use|lang.Import) && lead.Tail(5).Has(lang.Add) && !lead.Last().Is(lang.In)
}

// isNewSpelling reports whether an order gives a name again in another form, as in "make `save` private (`_save`)".
func (p *passage) isNewSpelling(name atom) bool {
	i, _ := slices.BinarySearchFunc(p.atoms, name.at, func(a atom, at int) int { return a.at - at })
	if i == 0 || !name.sentence.isProposal || p.atoms[i-1].symbol == nil || p.atoms[i-1].sentence != name.sentence {
		return false
	}
	old, next := p.atoms[i-1].symbol.Last, name.symbol.Last
	return old != next && strings.EqualFold(strings.TrimLeft(old, "_"), strings.TrimLeft(next, "_"))
}

// isDenied reports whether the words beside a name doubt that it is there, or say that it was.
func isDenied(name atom) bool {
	return name.before.Trim(lang.Atom|listing).Tail(3).Since(lang.About).Has(lang.Not|lang.Absent|lang.Example|lang.Old) ||
		name.after.Head(6).Has(lang.Absent|lang.Maybe)
}

// isBroughtIn reports whether the words beside a name, or beside the list that it is in, say that the plan adds it.
func isBroughtIn(name atom) bool {
	lead := name.before.Trim(lang.Atom | listing)
	next := name.after.Skip(lang.Atom | listing).Skip(lang.Thing | lang.Open | lang.Is | lang.Object | lang.Then)
	isRenamed := lead.Last().Is(lang.Arrow|lang.To) && lead.Has(lang.Move)
	// In "add a.go's save" and "save in a.go is to be added" the place stands between the verb and the name.
	isLast := name.after.Skip(lang.Thing).First().Is(lang.Stop) && lead.Last().Is(lang.Own) &&
		lead.Trim(lang.Own|lang.Within|lang.Atom|lang.Colon).Last().Is(lang.Makes)
	rest := name.after.Skip(lang.Thing)
	isFirst := rest.First().Is(lang.In) && rest.Last().Is(lang.Makes) && rest.Only(lang.In|lang.Atom|lang.Is|lang.Will|lang.To|lang.Makes)
	return isLast || isFirst || lead[len(lead.Trim(nameWords)):].Has(lang.Makes) || lead.Trim(nameWords).Last().Is(lang.Makes|lang.Named) ||
		lead.Last().Is(lang.With) && name.sentence.isProposal && !name.after.Head(2).Has(lang.From) || isRenamed ||
		next.First().Is(lang.Makes) && !next.SkipOne().First().Is(lang.Article|lang.Atom|lang.Other)
}

// roleOf returns the role of a name at a place.
func roleOf(name, place atom) Role {
	between, lead := place.gap, name.before.Trim(lang.Article)
	if place.at < name.at {
		between = name.gap
	}
	noun, next := lead.Trim(lang.To|lang.Of).Last(), name.after.Skip(lang.Close|lang.Own).First()
	switch {
	case (noun | next | between.Union()).Is(lang.Import):
		return Import
	case lead.Last().Is(lang.To|lang.Of) && noun.Is(lang.Use), between.Has(lang.Use), next.Is(lang.Use) && !name.after.Head(3).Has(lang.Atom):
		return Use
	case lead.Last().Is(lang.In), noun.Is(lang.Part), next.Is(lang.Part), name.after.First().Is(lang.Own | lang.Within),
		place.at < name.at && between.Trim(lang.Article).Last().Is(lang.In):
		return Part
	case between.Has(lang.Defined|lang.Thing) || between.Has(lang.Is) && between.Has(lang.In):
		return Definition
	}
	return Unstated
}

// quote gives some code to the first of some mentions.
func (r *reader) quote(mentions []int, quote Quote) {
	m := r.plan.Mentions[mentions[0]]
	quote.Asserted = quote.Asserted && len(mentions) == 1 // of several places, it may be of any or of all
	if m.Quote == nil {
		r.plan.Mentions[mentions[0]].Quote = &quote
	} else {
		m.Quote = &quote
		r.plan.Mentions = append(r.plan.Mentions, m)
	}
}
