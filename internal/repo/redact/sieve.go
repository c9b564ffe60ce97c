package redact

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/base/literals"
	"github.com/groundplan/groundplan/internal/base/trigram"
)

// manyLines stands for any number of line feeds.
const manyLines = 1 << 20

// sieve cuts a text down to the lines in which a rule's pattern could match. Keywords such as "bsa" occur in most large files,
// and a pattern takes far longer to run than a literal to find.
type sieve struct {
	// needed is what every match holds, if the pattern has such literals.
	needed literals.Clause
	// lineFeeds is the most that a match can hold.
	lineFeeds int
	// run is the longest stretch of one class of characters that every match holds, such as the 86 of a key in Base64.
	run run
}

type run struct {
	isIn   [256]bool
	length int
}

func longestRun(re *syntax.Regexp) (longest run) {
	switch {
	case re.Op == syntax.OpRepeat && re.Sub[0].Op == syntax.OpCharClass:
		longest.length = re.Min
		for bounds := range slices.Chunk(re.Sub[0].Rune, 2) {
			for b := range rune(len(longest.isIn)) { // any byte above ASCII may be part of a character that is
				longest.isIn[b] = longest.isIn[b] || bounds[0] <= b && b <= bounds[1] || b >= utf8.RuneSelf && bounds[1] >= utf8.RuneSelf
			}
		}
	case re.Op == syntax.OpCapture || re.Op == syntax.OpConcat:
		for _, sub := range re.Sub {
			if ofSub := longestRun(sub); ofSub.length > longest.length {
				longest = ofSub
			}
		}
	}
	return longest
}

func (r *run) occursIn(text []byte) bool {
	length := 0
	for i := 0; i < len(text) && length < r.length; i++ {
		if length++; !r.isIn[text[i]] {
			length = 0
		}
	}
	return length >= r.length
}

func newSieve(pattern string) sieve {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return sieve{}
	}
	s := sieve{lineFeeds: mostLineFeeds(tree), run: longestRun(tree)}
	if clauses := literals.Required(tree); len(clauses) > 0 {
		s.needed = clauses[0]
	}
	return s
}

func mostLineFeeds(re *syntax.Regexp) (most int) {
	switch re.Op {
	case syntax.OpLiteral:
		return bytes.Count([]byte(string(re.Rune)), []byte("\n"))
	case syntax.OpAnyChar:
		return 1
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(re.Rune, 2) {
			if bounds[0] <= '\n' && '\n' <= bounds[1] {
				return 1
			}
		}
	}
	for _, sub := range re.Sub {
		if re.Op == syntax.OpAlternate {
			most = max(most, mostLineFeeds(sub))
		} else {
			most += mostLineFeeds(sub)
		}
	}
	switch {
	case re.Op == syntax.OpStar || re.Op == syntax.OpPlus || re.Op == syntax.OpRepeat && re.Max < 0:
		most = min(most, 1) * manyLines
	case re.Op == syntax.OpRepeat:
		most *= re.Max
	}
	return min(most, manyLines)
}

// sifted is a text, and the same in one case.
type sifted struct{ text, folded []byte }

func newSifted(text []byte) sifted {
	return sifted{text, trigram.Fold(make([]byte, 0, len(text)), text)}
}

// keep returns whole lines of the text, in order, that have a match if the text has one.
func (s sieve) keep(in sifted) (kept []byte) {
	searched, sought := in.text, s.needed.Literals
	if s.needed.AnyCase {
		searched, sought = in.folded, s.needed.Folded
	}
	if len(sought) == 0 {
		return s.whole(in.text)
	}
	next := make([]int, len(sought)) // where each occurs next, or the text's length
	for at, keptTo := 0, 0; at < len(searched); {
		for i, literal := range sought {
			if next[i] <= at {
				if next[i] = at + bytes.Index(searched[at:], literal); next[i] < at {
					next[i] = len(searched)
				}
			}
		}
		found := slices.Min(next)
		if found == len(searched) {
			break
		}
		const mostLinesAround = 100
		if len(searched) != len(in.text) || s.lineFeeds > mostLinesAround { // folding has moved the offsets, or little would be left out
			return s.whole(in.text)
		}
		at = endOfLines(in.text, found, 1)
		end := endOfLines(in.text, at, s.lineFeeds)
		if start := startOfLines(in.text, found, s.lineFeeds+1, keptTo); start == len(kept) { // nothing is left out yet, so nothing is copied
			kept = in.text[:end:end]
		} else {
			kept = append(kept, in.text[start:end]...)
		}
		keptTo = end
	}
	return kept
}

// whole returns a text that cannot be cut down, or nothing if it cannot have a match.
func (s sieve) whole(text []byte) []byte {
	if !s.run.occursIn(text) {
		return nil
	}
	return text
}

func endOfLines(text []byte, at, lines int) int {
	for ; lines > 0; lines-- {
		length := bytes.IndexByte(text[at:], '\n')
		if length < 0 {
			return len(text)
		}
		at += length + 1
	}
	return at
}

// startOfLines goes back from the line at an offset, but not before least.
func startOfLines(text []byte, at, lines, least int) int {
	for ; lines > 0 && at > least; lines-- {
		at = least + bytes.LastIndexByte(text[least:at], '\n')
	}
	if lines > 0 {
		return least
	}
	return at + 1
}
