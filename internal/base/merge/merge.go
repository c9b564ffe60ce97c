// Package merge joins two sets of changes to one text, by line. Unlike Git, it takes changes to neighbouring
// lines without a question: only the same lines, or insertions at the same place, overlap.
package merge

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/linediff"
)

// Choice says what to keep of an overlap.
type Choice string

// The choices.
const (
	Mine   Choice = "mine"
	Theirs Choice = "theirs"
	Both   Choice = "both" // mine, then theirs
)

// Valid reports whether c is one of the choices.
func (c Choice) Valid() bool { return c == Mine || c == Theirs || c == Both }

// Overlap is a run of whole lines that the two sides changed in different ways.
type Overlap struct {
	Line               int // of its start in the base, from 1
	Base, Mine, Theirs string
}

// ID names overlaps across merges. It leaves Mine out, so that a choice still holds after its
// maker has reworded their own side, but not after the other side has changed again.
func ID(overlaps ...Overlap) string {
	digest := sha256.New()
	for _, o := range overlaps {
		_, _ = fmt.Fprintf(digest, "%d %q %q", o.Line, o.Base, o.Theirs)
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:8])
}

// Text returns base with the changes of both sides. It calls choose for each overlap, in order, and keeps
// both sides unless the answer is Mine or Theirs.
func Text(base, mine, theirs string, choose func(Overlap) Choice) string {
	return merge(base, mine, theirs, func(o Overlap) string {
		switch choose(o) {
		case Mine:
			return o.Mine
		case Theirs:
			return o.Theirs
		default:
			return o.Mine + o.Theirs
		}
	})
}

// Labels name the two sides in the marks of an overlap.
type Labels struct{ Mine, Theirs string }

// Mark puts the whole lines of both sides between marks, as Git does with a conflict.
func (l Labels) Mark(mine, theirs string) string {
	return "<<<<<<< " + l.Mine + "\n" + mine + "=======\n" + theirs + ">>>>>>> " + l.Theirs + "\n"
}

// Marked is Text that marks each overlap, and counts them.
func Marked(base, mine, theirs string, labels Labels) (merged string, overlaps int) {
	merged = merge(base, mine, theirs, func(o Overlap) string {
		overlaps++
		return labels.Mark(o.Mine, o.Theirs)
	})
	return merged, overlaps
}

// merge puts what settle returns in place of each overlap.
func merge(base, mine, theirs string, settle func(Overlap) string) string {
	// The last line end is merged by itself, so that adding a line does not count as changing the one before.
	ended := endsLine(theirs)
	if endsLine(mine) != endsLine(base) {
		ended = endsLine(mine)
	}
	my := &side{Diff: linediff.Compare(wholeLines(base), wholeLines(mine))}
	their := &side{Diff: linediff.Compare(wholeLines(base), wholeLines(theirs))}

	var merged strings.Builder
	done := 0
	for _, changed := range changedSpans(my.Edits, their.Edits) {
		merged.WriteString(join(my.Old[done:changed.start]))
		done = changed.end
		o := Overlap{
			Line: changed.start + 1, Base: join(my.Old[changed.start:changed.end]), Mine: my.take(changed), Theirs: their.take(changed),
		}
		merged.WriteString(o.joined(settle))
	}
	merged.WriteString(join(my.Old[done:]))
	if ended {
		return merged.String()
	}
	return strings.TrimSuffix(merged.String(), "\n")
}

func (o Overlap) joined(settle func(Overlap) string) string {
	switch {
	case o.Theirs == o.Base || o.Theirs == o.Mine:
		return o.Mine
	case o.Mine == o.Base:
		return o.Theirs
	}
	return settle(o)
}

// span is the base's lines [start, end), counted from 0. An empty one is a place between lines.
type span struct{ start, end int }

// changedSpans returns the spans that either side edits, in order, with those that overlap joined.
func changedSpans(mine, theirs []linediff.Edit) (spans []span) {
	edits := slices.Concat(mine, theirs)
	slices.SortFunc(edits, func(a, b linediff.Edit) int { return cmp.Or(a.OldStart-b.OldStart, a.OldEnd-b.OldEnd) })
	for _, edit := range edits {
		next, last := span{edit.OldStart, edit.OldEnd}, len(spans)-1
		if last >= 0 && (next.start < spans[last].end || next == spans[last]) {
			spans[last].end = max(spans[last].end, next.end)
		} else {
			spans = append(spans, next)
		}
	}
	return spans
}

// side is one side's diff from the base. Its Edits are those not yet taken.
type side struct{ *linediff.Diff }

// take returns what the side has in place of a span. Spans must be taken in order.
func (s *side) take(changed span) string {
	var text strings.Builder
	at := changed.start
	for len(s.Edits) > 0 {
		edit := s.Edits[0]
		if edit.OldStart >= changed.end && (span{edit.OldStart, edit.OldEnd}) != changed {
			break
		}
		text.WriteString(join(s.Old[at:edit.OldStart]) + join(s.New[edit.NewStart:edit.NewEnd]))
		at, s.Edits = edit.OldEnd, s.Edits[1:]
	}
	return text.String() + join(s.Old[at:changed.end])
}

func endsLine(text string) bool { return text == "" || strings.HasSuffix(text, "\n") }

func wholeLines(text string) []byte {
	if !endsLine(text) {
		text += "\n"
	}
	return []byte(text)
}

func join(lines [][]byte) string { return string(bytes.Join(lines, nil)) }
