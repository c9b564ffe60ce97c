package search

import (
	"bytes"
	"context"
	"io"
	"sync"
	"unicode/utf8"

	re2 "github.com/betterleaks/go-re2"

	"github.com/groundplan/groundplan/internal/trigram"
)

const (
	// longLine is the length from which matching one line is made interruptible.
	longLine = 64 << 10
	// A run with this rarity is quicker to look for than the pattern is.
	usefulRun = 3
	// After this many lines that pass a filter and do not match, RE2 is asked about the whole text.
	falseAlarms = 4
	// RE2 is compiled only once the filters have proved weak, since few queries need it.
	falseAlarmsBeforeRE2 = 300
)

// scanner finds the matching lines of texts. Cheap filters propose lines, and the standard library's
// regexp decides. Each goroutine has its own.
type scanner struct {
	*pattern
	automaton func() *re2.Regexp
	folded    []byte
	next      []int // for each literal of the first clause, where it occurs next
	wasted    int
}

func (p *pattern) lazyAutomaton() func() *re2.Regexp {
	return sync.OnceValue(func() *re2.Regexp {
		compiled, _ := re2.Compile(p.tree.String()) // without it, the lines are matched one by one
		return compiled
	})
}

// hit is a matching line of a text, without its line feed, and where in the text the match starts.
type hit struct{ start, end, match int }

// scan calls found with each matching line of text, until that returns false or ctx ends.
func (s *scanner) scan(ctx context.Context, text []byte, found func(hit) bool) {
	propose, alarms := s.filter(text), 0
	for from := 0; from < len(text); {
		if alarms >= 0 && s.wasted >= falseAlarmsBeforeRE2 && (alarms >= falseAlarms || propose == nil) && len(text) < longLine {
			if automaton := s.automaton(); automaton != nil && !automaton.Match(bytes.Clone(text[from:])) {
				return
			}
			alarms = -len(text) // there is a match, so asking again is no use until it is found
		}
		at := from
		if propose != nil {
			if at = propose(from); at < 0 {
				return
			}
		}
		h := hit{start: from + bytes.LastIndexByte(text[from:at], '\n') + 1, end: len(text), match: at}
		if length := bytes.IndexByte(text[at:], '\n'); length >= 0 {
			h.end = at + length
		}
		if s.exact == nil {
			h.match = s.matchIn(ctx, text[h.start:h.end]) + h.start
		}
		if h.match < h.start {
			alarms, s.wasted = alarms+1, s.wasted+1
		} else if alarms = 0; !found(h) {
			return
		}
		from = h.end + 1
	}
}

// matchIn returns where the pattern matches in a line, or -1.
func (s *scanner) matchIn(ctx context.Context, line []byte) int {
	var at []int
	switch {
	case len(line) >= longLine:
		at = s.line.FindReaderIndex(&interruptible{ctx: ctx, rest: line})
	case s.line.Match(line):
		at = s.line.FindIndex(line)
	}
	if at == nil {
		return -1
	}
	return at[0]
}

// filter returns a function that gives an offset in the first line, from an offset on, that may match.
// It returns nil if any line may.
func (s *scanner) filter(text []byte) func(from int) int {
	if s.exact != nil {
		return s.anyOf(text, [][]byte{s.exact})
	}
	hasRun := s.run.rarity() >= usefulRun
	if len(s.clauses) == 0 || hasRun && s.clauses[0].shortest() < 3 {
		if !hasRun {
			return nil
		}
		return func(from int) int { return shifted(s.run.index(text[from:]), from) }
	}
	if !s.clauses[0].anyCase {
		return s.anyOf(text, s.clauses[0].literals)
	}
	s.folded = trigram.Fold(s.folded[:0], text)
	inFolded := s.anyOf(s.folded, s.clauses[0].folded)
	if len(s.folded) == len(text) { // folding never lengthens a letter, so no offset has moved
		return inFolded
	}
	if inFolded(0) < 0 {
		return func(int) int { return -1 }
	}
	return func(from int) int { return from }
}

// anyOf returns a function that finds the first of the literals in text, for ever greater offsets.
func (s *scanner) anyOf(text []byte, literals [][]byte) func(from int) int {
	s.next = s.next[:0]
	for _, literal := range literals {
		s.next = append(s.next, bytes.Index(text, literal))
	}
	return func(from int) int {
		first := -1
		for i, at := range s.next {
			if at >= 0 && at < from {
				at = shifted(bytes.Index(text[from:], literals[i]), from)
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

// interruptible is text that ends early when its context does.
type interruptible struct {
	ctx   context.Context
	rest  []byte
	runes int
}

func (r *interruptible) ReadRune() (rune, int, error) {
	if r.runes++; len(r.rest) == 0 || r.runes%1024 == 0 && r.ctx.Err() != nil {
		r.rest = nil
		return 0, 0, io.EOF
	}
	char, size := utf8.DecodeRune(r.rest)
	r.rest = r.rest[size:]
	return char, size, nil
}
