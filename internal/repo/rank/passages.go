package rank

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/groundplan/groundplan/internal/repo/syntax"
)

const (
	maxPassageLines = 100
	maxReadBytes    = 1 << 20 // of one file
	maxSymbols      = 3
)

// A clueSet is the clues of one search, weighted by their rarity. It is not safe for concurrent use.
type clueSet struct {
	clues   []clue
	numbers map[term]int
	counts  []float64 // beside clues, and zero between calls
}

func newClueSet(clues []clue) *clueSet {
	s := &clueSet{clues: clues, numbers: make(map[term]int, len(clues)), counts: make([]float64, len(clues))}
	for i, c := range clues {
		s.numbers[c.term] = i
	}
	return s
}

// note appends the number of t if it is a clue.
func (s *clueSet) note(found []int, t term) []int {
	if i, isClue := s.numbers[t]; isClue {
		return append(found, i)
	}
	return found
}

// A passage is a definition, or a run of lines of about that size.
type passage struct {
	words int
	// body and name hold the number of a clue for each time that it occurs there.
	body, name []int
}

func (p *passage) addWord(s *clueSet, t term, compound bool) {
	if !compound {
		p.words++
	}
	p.body = s.note(p.body, t)
}

func (p *passage) setName(s *clueSet, name []byte) {
	eachTerm(name, func(t term, _ bool) { p.name = s.note(p.name, t) })
}

// score is BM25 for a passage.
func (s *clueSet) score(p *passage) (score float64) {
	once := 1 / (1 - passageLengthBias + passageLengthBias*float64(p.words)/passageWords)
	for _, i := range p.body {
		s.counts[i] += once
	}
	for _, i := range p.name {
		s.counts[i] += definitionWeight
	}
	for _, found := range [...][]int{p.body, p.name} {
		for _, i := range found {
			score += s.clues[i].weight * s.counts[i] / (s.counts[i] + passageSaturation)
			s.counts[i] = 0
		}
	}
	return score
}

// evidence is what the text of a file shows that the index cannot.
type evidence struct {
	passage float64  // the score of the best one
	names   []string // of the query, that it defines
	phrases []term   // of the query, that it holds
}

// examine cuts a text into passages where definitions seem to start. It needs no parser, so that the order of files
// is the same in every build, and whatever has been parsed before.
func (s *clueSet) examine(text []byte, q *query, hasDefinitions bool) (e evidence) {
	var current passage
	lines := 0
	for line := range bytes.Lines(text[:min(len(text), maxReadBytes)]) {
		var name []byte
		if hasDefinitions {
			name = syntax.GuessDefined(line)
		}
		if lines++; name != nil || lines > maxPassageLines {
			e.passage = max(e.passage, s.score(&current))
			current, lines = passage{body: current.body[:0], name: current.name[:0]}, 1
			current.setName(s, name)
		}
		if q.names[string(name)] > 0 {
			e.names = append(e.names, string(name))
		}
		var recent phrase
		counts := !isAside(line)
		eachTerm(line, func(t term, compound bool) {
			if counts {
				current.addWord(s, t, compound)
			}
			if compound {
				return
			}
			if whole, full := recent.push(t); full && q.phrases[whole] {
				e.phrases = append(e.phrases, whole)
			}
		})
	}
	e.passage = max(e.passage, s.score(&current))
	slices.Sort(e.names)
	slices.Sort(e.phrases)
	e.names, e.phrases = slices.Compact(e.names), slices.Compact(e.phrases)
	return e
}

// isAside reports whether a line is an import, an example or part of a block comment. These resemble the code in a
// report, but are not what it runs.
func isAside(line []byte) bool {
	line = bytes.TrimSpace(line)
	return slices.ContainsFunc(asideStarts, func(start []byte) bool { return bytes.HasPrefix(line, start) })
}

var asideStarts = [][]byte{[]byte("*"), []byte(">>>"), []byte("import "), []byte("from ")}

// BestSymbols returns up to three definitions of a parsed text that best answer the query, best first.
// Each is judged by its name and its own lines, without those of the definitions within it.
func (r Result) BestSymbols(text []byte, parsed *syntax.File) []syntax.Symbol {
	type candidate struct {
		syntax.Symbol
		passage
		score float64
	}
	var candidates []*candidate
	byPlace := map[int]*candidate{}
	number := 0
	for line := range bytes.Lines(text[:min(len(text), maxReadBytes)]) {
		number++
		symbol, found := parsed.Enclosing(number)
		if !found {
			continue
		}
		c := byPlace[symbol.NameEnd]
		if c == nil {
			c = &candidate{Symbol: symbol}
			c.setName(r.clues, []byte(symbol.Name))
			byPlace[symbol.NameEnd], candidates = c, append(candidates, c)
		}
		eachTerm(line, func(t term, compound bool) { c.addWord(r.clues, t, compound) })
	}
	for _, c := range candidates {
		c.score = r.clues.score(&c.passage)
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(b.score, a.score) })
	best := []syntax.Symbol{}
	for _, c := range candidates[:min(len(candidates), maxSymbols)] {
		if c.score > 0 && c.score >= leastSymbolShare*candidates[0].score {
			best = append(best, c.Symbol)
		}
	}
	return best
}
