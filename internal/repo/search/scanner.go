package search

import (
	"bytes"
	"context"

	"github.com/groundplan/groundplan/internal/base/dfa"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/base/trigram"
)

// The rarity of a run, and the selectivity of a clause, from which looking for it is quicker than
// running the automaton.
const (
	usefulRun    = 4
	usefulClause = 3
)

// scanner finds the matching lines of texts. Cheap filters propose lines, and the automaton decides.
// Each goroutine has its own.
type scanner struct {
	*pattern
	automaton *dfa.Automaton
	meter     *limit.Meter
	folded    []byte
	literals  []literal // what the filter looks for
	next      []int     // where each of them occurs next
}

func newScanner(p *pattern, meter *limit.Meter) *scanner {
	s := &scanner{pattern: p, automaton: dfa.New(p.program, meter), meter: meter}
	var texts [][]byte
	switch {
	case p.exact != nil:
		texts = [][]byte{p.exact}
	case len(p.clauses) > 0 && p.clauses[0].AnyCase:
		texts = p.clauses[0].Folded
	case len(p.clauses) > 0:
		texts = p.clauses[0].Literals
	}
	for _, text := range texts {
		s.literals = append(s.literals, newLiteral(text))
	}
	return s
}

// hit is a matching line of a text, without its line feed, and where in the text the match ends.
type hit struct{ start, end, match int }

// scan calls found with each matching line of text, until that returns false or ctx ends.
func (s *scanner) scan(ctx context.Context, text []byte, found func(hit) bool) {
	propose := s.filter(text)
	for from := 0; from < len(text); {
		var at int
		if propose != nil {
			at = propose(from)
		} else {
			at = shifted(s.automaton.Find(ctx, text[from:]), from)
		}
		if at < 0 {
			return
		}
		h := hit{start: from + bytes.LastIndexByte(text[from:at], '\n') + 1, end: len(text), match: at + len(s.exact)}
		if length := bytes.IndexByte(text[at:], '\n'); length >= 0 {
			h.end = at + length
		}
		from = h.end + 1
		if propose != nil && s.exact == nil {
			h.match = shifted(s.automaton.Find(ctx, text[h.start:min(from, len(text))]), h.start)
		}
		if h.match >= 0 && !found(h) || h.match < 0 && ctx.Err() != nil {
			return
		}
	}
}

// filter returns a function that gives an offset in the first line, from an offset on, that may match.
// It returns nil if any line may.
func (s *scanner) filter(text []byte) func(from int) int {
	if s.exact != nil {
		return s.anyOf(text)
	}
	hasRun := s.run.rarity() >= usefulRun
	switch {
	case hasRun && (len(s.clauses) == 0 || s.clauses[0].Shortest() < 3):
		return func(from int) int { return shifted(s.run.index(text[from:]), from) }
	case len(s.clauses) == 0 || s.clauses[0].Selectivity() < usefulClause:
		return nil
	case !s.clauses[0].AnyCase:
		return s.anyOf(text)
	}
	s.folded = trigram.Fold(s.folded[:0], text)
	inFolded := s.anyOf(s.folded)
	if len(s.folded) == len(text) { // folding never lengthens a letter, so no offset has moved
		return inFolded
	}
	if inFolded(0) < 0 {
		return func(int) int { return -1 }
	}
	return nil
}

// anyOf returns a function that finds the first of the literals in text, for ever greater offsets.
func (s *scanner) anyOf(text []byte) func(from int) int {
	s.next = s.next[:0]
	for _, literal := range s.literals {
		s.next = append(s.next, literal.index(text))
	}
	return func(from int) int {
		first := -1
		for i, at := range s.next {
			if at >= 0 && at < from {
				at = shifted(s.literals[i].index(text[from:]), from)
				s.next[i] = at
			}
			if at >= 0 && (first < 0 || at < first) {
				first = at
			}
		}
		return first
	}
}

func shifted(index, by int) int {
	if index < 0 {
		return -1
	}
	return index + by
}
