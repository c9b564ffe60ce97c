package web

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/groundplan/groundplan/internal/base/linediff"
)

// mostAligned is how many things on each side are tried against each other, which keeps the cost in proportion to their number.
const mostAligned = 40

// absent is the index of a thing on the side that lacks it.
const absent = -1

// pairing is the indexes of a thing in an earlier list and in a later one.
type pairing struct{ before, after int }

// editsBetween compares two lists whose things are known by their keys.
func editsBetween(before, after []string) []linediff.Edit {
	asLines := func(keys []string) (lines []byte) {
		for _, key := range keys {
			lines = append(hex.AppendEncode(lines, []byte(key)), '\n')
		}
		return lines
	}
	return linediff.Compare(asLines(before), asLines(after)).Edits
}

// digest makes one short key of many.
func digest(keys ...string) string {
	hash := sha256.New()
	for _, key := range keys {
		hash.Write(append([]byte(key), 0))
	}
	return string(hash.Sum(nil))
}

// align returns every thing of two lists in order, with what was removed before what was added in its place. Things with the same
// key are paired. Among the others, those are paired that likeness, which is 0 for things that must not be, rates highest.
func align(before, after []string, likeness func(before, after int) float64) (aligned []pairing) {
	var pairs []pairing
	next := pairing{}
	for _, edit := range append(editsBetween(before, after), linediff.Edit{
		OldStart: len(before), OldEnd: len(before), NewStart: len(after), NewEnd: len(after),
	}) {
		for ; next.before < edit.OldStart; next = (pairing{next.before + 1, next.after + 1}) {
			pairs = append(pairs, next)
		}
		removed, added := edit.OldEnd-edit.OldStart, edit.NewEnd-edit.NewStart
		parts := 1 + max(removed, added)/mostAligned
		for part := 1; part <= parts; part++ {
			end := pairing{edit.OldStart + removed*part/parts, edit.NewStart + added*part/parts}
			pairs, next = append(pairs, likestPairs(next, end, likeness)...), end
		}
	}
	next = pairing{}
	for _, pair := range append(pairs, pairing{len(before), len(after)}) {
		for ; next.before < pair.before; next.before++ {
			aligned = append(aligned, pairing{next.before, absent})
		}
		for ; next.after < pair.after; next.after++ {
			aligned = append(aligned, pairing{absent, next.after})
		}
		aligned, next = append(aligned, pair), pairing{pair.before + 1, pair.after + 1}
	}
	return aligned[:len(aligned)-1]
}

// likestPairs returns the pairs, in order and within two ranges, whose likeness adds up to most.
func likestPairs(start, end pairing, likeness func(before, after int) float64) (pairs []pairing) {
	rows, columns := end.before-start.before, end.after-start.after
	// best[i][j] is the most that the first i and j things can add up to.
	best := [][]float64{make([]float64, columns+1)}
	for i := range rows {
		best = append(best, make([]float64, columns+1))
		for j := range columns {
			best[i+1][j+1] = max(best[i][j+1], best[i+1][j], best[i][j]+likeness(start.before+i, start.after+j))
		}
	}
	for i, j := rows, columns; i > 0 && j > 0; {
		switch best[i][j] {
		case best[i-1][j]:
			i--
		case best[i][j-1]:
			j--
		default:
			i, j = i-1, j-1
			pairs = append(pairs, pairing{start.before + i, start.after + j})
		}
	}
	slices.Reverse(pairs)
	return pairs
}

// vocabulary is the distinct words of a text.
type vocabulary map[string]bool

func (v vocabulary) add(text string) vocabulary {
	for _, word := range wordsOf(text) {
		v[word] = true
	}
	return v
}

// leastLikeness is what two texts need for one to be shown as a rewording of the other. With less, the marks would be hard to read.
const leastLikeness = 0.4

// likenessTo is the share of both texts' words that they have in common, from 0 to 1.
func (v vocabulary) likenessTo(other vocabulary) float64 {
	if len(other) < len(v) {
		return other.likenessTo(v)
	}
	shared := 0
	for word := range v {
		if other[word] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(1, len(v)+len(other)))
}
