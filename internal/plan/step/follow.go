package step

import (
	"fmt"
	"slices"

	"github.com/groundplan/groundplan/internal/check/doc"

	"github.com/groundplan/groundplan/internal/account"
)

// findVersion goes up whenever Find comes to read the same text differently, so that stored lists are read again.
const findVersion = 2

// IsOutdated reports whether the list's steps were found by earlier rules. Reread mends that.
func (l List) IsOutdated() bool { return l.Revision > 0 && l.FindVersion < findVersion }

// Reread takes the steps that Find now sees in the text of the list's own revision. Each is the one that started at its byte.
func (l *List) Reread(written []Written) {
	origins := make([]int, len(written))
	for i, now := range written {
		origins[i] = slices.IndexFunc(l.Steps, func(step Step) bool { return step.Start == now.Start })
		if origins[i] >= 0 {
			l.Steps[origins[i]].OpenBoxes = now.OpenBoxes // they are not new, though they were not counted
		}
	}
	l.replace(l.Revision, written, origins)
}

// Follow brings the list to the steps of a later revision. Each keeps the id and state of the earlier step that it is.
func (l *List) Follow(revision int, written []Written) {
	l.replace(revision, written, match(slices.Concat(l.Steps, l.Retired), len(l.Steps), written))
}

// Carry makes the list a successor's, whose first text is a revision of this plan's with its citations rewritten. The steps of
// that revision stay the same ones, even where their files were renamed.
func (l *List) Carry(revision int, written []Written) {
	if l.Revision != revision || len(l.Steps) != len(written) {
		l.Follow(1, written)
		return
	}
	origins := make([]int, len(written))
	for i := range origins {
		origins[i] = i
	}
	l.replace(1, written, origins)
}

// replace gives the list other steps. origins has the index of each among the steps and then the retired ones, or -1.
func (l *List) replace(revision int, written []Written, origins []int) {
	earlier := slices.Concat(l.Steps, l.Retired)
	l.Revision, l.FindVersion, l.Steps, l.Retired = revision, findVersion, make([]Step, len(written)), nil
	isKept := make([]bool, len(earlier))
	for i, now := range written {
		if origins[i] < 0 {
			l.Made++
			l.Steps[i] = Step{ID: fmt.Sprint("s", l.Made), Status: Todo}.rewritten(now)
		} else {
			l.Steps[i], isKept[origins[i]] = earlier[origins[i]].rewritten(now), true
		}
	}
	for i, step := range earlier {
		if !isKept[i] && len(l.Retired) < doc.MaxSteps {
			l.Retired = append(l.Retired, step)
		}
	}
}

// rewritten returns the step with another text. Ticking its box there makes it done, and unticking it undoes only that. A new
// open box within it is work that nobody has done.
func (s Step) rewritten(now Written) Step {
	switch {
	case now.Ticked && !s.Ticked && s.Status != Done:
		s = Step{ID: s.ID, Status: Done, MergedAt: s.MergedAt, Seen: s.Seen}
	case !now.Ticked && s.Ticked && s.By == account.Actor{} && s.MergedAt == "":
		s.Status = Todo
	case now.OpenBoxes > s.OpenBoxes && s.Status == Done:
		s = Step{ID: s.ID, Status: Todo, MergedAt: s.MergedAt, Seen: s.Seen}
	}
	s.Written = now
	return s
}
