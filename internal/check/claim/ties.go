package claim

import (
	"strings"

	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// maxTied is how many names of a list are tied to one place.
const maxTied = 12

func isNotOfWord(r rune) bool { return !symbol.IsWordRune(r) }

func (a atom) isPlace() bool {
	return (a.kind == pathAtom || a.kind == linesAtom) && len(a.mentions) > 0
}

// ties gives each place of a passage the names and the code that are said to be there.
func (r *reader) ties(p *passage) {
	tied := map[int]bool{}
	for i, place := range p.atoms {
		if place.isPlace() && i > 0 && p.atoms[i-1].kind == symbolAtom && place.sentence == p.atoms[i-1].sentence {
			r.tieBefore(p, i, tied)
		}
	}
	for i, place := range p.atoms {
		if place.isPlace() && i+1 < len(p.atoms) && !tied[i+1] && place.sentence == p.atoms[i+1].sentence {
			r.tieAfter(p, i, tied)
		}
	}
}

// strength is how firmly the words between a name and a place tie them.
type strength uint8

const (
	loose   strength = iota // the name may be there
	toFile                  // it is in the file
	toPlace                 // it is at the lines, if there are any
)

// tieBefore ties the names that stand before the place at an index: "save in a.go".
func (r *reader) tieBefore(p *passage, i int, tied map[int]bool) {
	place := p.atoms[i]
	firmly := toPlace
	switch {
	case nameBeforePlace.MatchString(place.gap):
		if strings.Contains(place.gap, "see") {
			firmly = toFile
		}
	case !besides.MatchString(place.gap) || strings.Contains(place.gap, ","):
		return
	case !r.hasLines(place) || strings.Contains(place.gap, "→"):
		firmly = loose
	}
	tied[i-1] = true
	r.tie(p, i, i-1, firmly)
	// In "a, b and c in x.go" all three are in the file. In "a, b (x.go)" and "a, the b field in x.go" only the last need be.
	if firmly = min(firmly, toFile); strings.Contains(place.gap, "(") || namesOneThing.MatchString(place.gap) {
		firmly = loose
	}
	for name := i - 2; name >= max(0, i-maxTied) && p.atoms[name].kind == symbolAtom && listed.MatchString(p.atoms[name+1].gap); name-- {
		tied[name] = true
		r.tie(p, i, name, firmly)
	}
}

// tieAfter ties the names or the code that follow the place at an index: "a.go:12 calls save".
func (r *reader) tieAfter(p *passage, i int, tied map[int]bool) {
	place, next := p.atoms[i], p.atoms[i+1]
	isStated := placeBeforeName.MatchString(next.gap)
	switch {
	case next.kind == symbolAtom && (isStated || besides.MatchString(next.gap)):
		firmly := toPlace
		switch {
		case next.gap == "," && opensWithIn.MatchString(p.before(place)) && !p.isProposed(place): // "In a.go, save writes it"
			firmly = toFile
		case strings.Contains(next.gap, "→") || strings.HasSuffix(next.gap, ",") || tied[i-1] && !isStated:
			firmly = loose
		case !r.hasLines(place) && i > 0 && p.atoms[i-1].kind == pathAtom && listed.MatchString(place.gap): // it may be of any in the list
			firmly = loose
		case !r.hasLines(place) && p.setting.proposed && listsContents.MatchString(next.gap) && !r.isToBeChanged(place):
			firmly = loose // a design lists what each file will hold
		case isStated && p.isProposed(place) && !r.hasLines(place) && !strings.Contains(next.gap, "'s"): // it may tell how it will be
			firmly = loose
		}
		r.tie(p, i, i+1, firmly)
		for name := i + 2; name < min(len(p.atoms), i+maxTied) && p.atoms[name].kind == symbolAtom && !tied[name] &&
			listed.MatchString(p.atoms[name].gap); name++ {
			r.tie(p, i, name, min(firmly, toFile))
		}
	case next.kind == otherCode && r.hasLines(place) && placeBeforeCode.MatchString(next.gap) && isStatement(next.code):
		isOfToday := !p.isProposed(place) || wasBefore.MatchString(p.after(i+1))
		isSaid := strings.ContainsFunc(next.gap, symbol.IsWordRune)
		r.quote(place.mentions, Quote{Text: next.code, Asserted: isSaid && isOfToday, Likely: isOfToday})
	}
}

// isToBeChanged reports whether a place is one that the plan edits or deletes, and so takes to be there.
func (r *reader) isToBeChanged(place atom) bool {
	intent := r.claims.Mentions[place.mentions[0]].Intent
	return intent == Edit || intent == Delete
}

// isStatement reports whether a code span can be a piece of a file. One in braces more often sums a type up.
func isStatement(code string) bool { return strings.Contains(code, " ") && code[0] != '{' }

func (r *reader) hasLines(place atom) bool { return r.claims.Mentions[place.mentions[0]].HasLines() }

// tie gives a place a name. A sentence that asks for a change still takes for granted whatever it does not bring in itself.
func (r *reader) tie(p *passage, place, name int, firmly strength) {
	at, named := p.atoms[place], p.atoms[name]
	before, sentence := p.before(named), p.sentenceOf(named)
	s := *named.symbol
	if len(s.Last) < 2 {
		return
	}
	for _, index := range at.mentions[1:min(len(at.mentions), maxTied)] {
		s.OrAt = append(s.OrAt, r.claims.Mentions[index].Lines)
	}
	isBroughtIn := introducesNext.MatchString(before) && !isPlaceOfChange(before) || putsThere.MatchString(before) && name < place ||
		markUnsure.MatchString(p.after(max(place, name))) || markUnsure.MatchString(p.after(name)) || isAdded.MatchString(p.after(name)) ||
		addsUse.MatchString(before)
	isDenied := deniesNext.MatchString(before) || denial.MatchString(at.gap) && name < place
	s.Asserted, s.Nearby = firmly > loose && !isBroughtIn && !isDenied && !sentence.mayBeAbsent, firmly == toFile
	s.Role = p.roleOf(name, place)
	if sentence.proposed || p.isProposed(named) {
		s.Parameters, s.Typed = nil, false // they may be those that it is to have
	}
	for n, index := range at.mentions {
		m := r.claims.Mentions[index]
		own := s
		// Of several ranges or files, any one may be the place. Only the first is held to it.
		own.Asserted = s.Asserted && (len(at.mentions) == 1 || n == 0 && m.HasLines())
		if m.Symbol == nil {
			r.claims.Mentions[index].Symbol = &own
		} else if n == 0 {
			m.Symbol, m.Quote = &own, nil
			r.add(m)
		}
	}
}

var (
	// These are held against the words before a name, which may be one of a list.
	introducesNext = pattern(`\b(?:`, creates, `|`, adds, `|new|gains?|named|called|with|to|into|becomes?|as|tests? for)(?: (?:a|an|`,
		`the|new|private|public|exported|`,
		`unexported|small|shared|`, things, `))*:? `, listSoFar, `$|\brenam\w+ .*(?:→|->) $`)
	putsThere  = pattern(opening, `(?:.*(?:[,;:]|and|then) )?(?:`, orders, `)(?: (?:a|an|the))? `, listSoFar, `$`)
	deniesNext = pattern(`\b(?:no|not|never|neither|nor|without|lacks?|missing|e\.g\.?,?|for example,?|unlike|formerly|previously|old|`,
		`former|deleted|removed|\w+n't)`,
		`(?: [\w-]+){0,2} `, listSoFar, `$`)
	// These are held against the words after a name or some code.
	isAdded = pattern(`^(?:(?:`, things, `) )?(?:\(?new\b|is new|(?:is |are |gets |to be |will be )?(?:added|created|introduced|`,
		`moved?s? here)|no longer)`)
	opensWithIn   = pattern(opening, `in $`)
	listsContents = pattern(`^\)? ?[—–:(|-]+$`)
	namesOneThing = pattern(`^(?:\w+ )?(?:function|method|class|struct|type|helper|constant|variable|var|field)\b`)
	wasBefore     = pattern(`^(?:→|->|becomes?|to|with)`)
	// mayBeAbsent is a sentence that doubts its own names.
	mayBeAbsent = pattern(`\b(?:if (?:it |one |they |any |§ )?(?:exists?|present|is present)|or (?:similar|equivalent|wherever)|if needed)\b`)
)

const listSoFar = `(?:§ (?:,|and|or|/|\+|, and) )*`

func (r *reader) quote(mentions []int, quote Quote) {
	m := r.claims.Mentions[mentions[0]]
	if len(mentions) > 1 { // it may be of any of them, or of all
		quote.Asserted = false
	}
	if m.Quote == nil {
		r.claims.Mentions[mentions[0]].Quote = &quote
	} else {
		m.Quote = &quote
		r.add(m)
	}
}
