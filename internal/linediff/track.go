package linediff

import (
	"bytes"
	"slices"
	"sort"
	"unicode"
)

// Fate is what became of a range of lines.
type Fate int

// The fates.
const (
	Intact Fate = iota
	Edited
	Deleted
)

// Track says what became of the old lines [start, end), counted from 0.
//
// If they are Intact, New[newStart:newEnd] is the identical text, a final newline aside. Otherwise
// that is what stands in their place, and edits are the consecutive d.Edits that touch them. A range
// is cut to the old text, and one with no lines is Deleted.
func (d *Diff) Track(start, end int) (fate Fate, newStart, newEnd int, edits []Edit) {
	start, end = max(start, 0), min(end, len(d.Old))
	if start >= end {
		return Deleted, 0, 0, nil
	}
	from := sort.Search(len(d.Edits), func(i int) bool { return d.Edits[i].OldEnd > start })
	to := sort.Search(len(d.Edits), func(i int) bool { return d.Edits[i].OldStart >= end })
	if from == to {
		shift := 0
		if from > 0 {
			shift = d.Edits[from-1].NewEnd - d.Edits[from-1].OldEnd
		}
		return Intact, start + shift, end + shift, nil
	}
	edits = d.Edits[from:to:to]
	at, found := d.slid(start, end, edits)
	if !found {
		at, found = d.moved(d.Old[start:end])
	}
	if found {
		return Intact, at, at + end - start, nil
	}
	first, last := edits[0], edits[len(edits)-1]
	newStart, newEnd = first.NewStart-max(0, first.OldStart-start), last.NewEnd+max(0, end-last.OldEnd)
	if newStart == newEnd {
		return Deleted, newStart, newEnd, edits
	}
	return Edited, newStart, newEnd, edits
}

// slid finds the old lines whole around one of them that survives, or in what replaced them all.
func (d *Diff) slid(start, end int, edits []Edit) (int, bool) {
	block := d.Old[start:end]
	for _, e := range edits {
		at := start + e.NewStart - e.OldStart
		if (start < e.OldStart || at+len(block) <= e.NewEnd) && standsAt(d.New, at, block) {
			return at, true
		}
		at = start + e.NewEnd - e.OldEnd
		if (end > e.OldEnd || at >= e.NewStart) && standsAt(d.New, at, block) {
			return at, true
		}
	}
	return 0, false
}

// moved finds block if the edits take it from one place and make it in one. Copies that no edit
// touches stood there before, and do not count.
func (d *Diff) moved(block [][]byte) (int, bool) {
	if !slices.ContainsFunc(block, hasWord) {
		return 0, false
	}
	at, once := d.touchedOnce(d.New, block, func(e Edit) (int, int) { return e.NewStart, e.NewEnd })
	if once {
		_, once = d.touchedOnce(d.Old, block, func(e Edit) (int, int) { return e.OldStart, e.OldEnd })
	}
	return at, once
}

// touchedOnce finds the only copy of block in lines that the given side of an edit touches.
func (d *Diff) touchedOnce(lines, block [][]byte, side func(Edit) (start, end int)) (int, bool) {
	found, at := -1, 0
	for _, e := range d.Edits {
		start, end := side(e)
		for at = max(at, start-len(block)+1); at < end; at++ {
			if !standsAt(lines, at, block) {
				continue
			}
			if found >= 0 {
				return 0, false
			}
			found = at
		}
	}
	return found, found >= 0
}

// Carry maps every old line that survives, in place or in a moved block, to its new index, and
// the others to -1. No two lines map to one.
func (d *Diff) Carry() []int {
	to := slices.Repeat([]int{-1}, len(d.Old))
	taken := make([]bool, len(d.New))
	link := func(i, j int) bool {
		if i < 0 || j < 0 || i >= len(to) || j >= len(taken) || to[i] >= 0 || taken[j] || !sameLine(d.Old[i], d.New[j]) {
			return false
		}
		to[i], taken[j] = j, true
		return true
	}
	spread := func(i, j, step int) {
		for link(i, j) {
			i, j = i+step, j+step
		}
	}
	type places struct{ removed, added []int }
	byText := map[string]places{}
	var previous Edit
	for _, e := range append(slices.Clip(d.Edits), Edit{len(d.Old), len(d.Old), len(d.New), len(d.New)}) {
		for n := range e.OldStart - previous.OldEnd {
			link(previous.OldEnd+n, previous.NewEnd+n)
		}
		if previous = e; e.OldStart < e.OldEnd && e.NewStart < e.NewEnd {
			link(e.OldStart, e.NewStart) // they may differ in the final newline alone
		}
		for i := e.OldStart; i < e.OldEnd; i++ {
			text := string(withoutEnd(d.Old[i]))
			byText[text] = places{append(byText[text].removed, i), byText[text].added}
		}
		for j := e.NewStart; j < e.NewEnd; j++ {
			text := string(withoutEnd(d.New[j]))
			byText[text] = places{byText[text].removed, append(byText[text].added, j)}
		}
	}
	// A line removed once and added once has moved, and its equal neighbours with it.
	for i, line := range d.Old {
		if to[i] >= 0 {
			continue
		}
		if p := byText[string(withoutEnd(line))]; len(p.removed) == 1 && len(p.added) == 1 && hasWord(line) {
			spread(i, p.added[0], 1)
			spread(i-1, p.added[0]-1, -1)
		}
	}
	return to
}

func standsAt(lines [][]byte, at int, block [][]byte) bool {
	return at >= 0 && at+len(block) <= len(lines) && slices.EqualFunc(lines[at:at+len(block)], block, sameLine)
}

// sameLine is equality, except that a text's last line may lack its line end.
func sameLine(a, b []byte) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return bytes.Equal(a, b) || a[len(a)-1] != '\n' && bytes.Equal(a, withoutEnd(b))
}

func withoutEnd(line []byte) []byte {
	if text, ended := bytes.CutSuffix(line, []byte("\n")); ended {
		return bytes.TrimSuffix(text, []byte("\r"))
	}
	return line
}

// hasWord reports whether line says enough to be recognised elsewhere, unlike a blank or a brace.
func hasWord(line []byte) bool {
	return bytes.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
