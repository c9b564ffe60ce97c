package omission

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/past"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// MaxLikely is how many omissions of a plan are only likely.
const MaxLikely = 3

// maxPlanned is how many of the files that a plan changes are asked for their company.
const maxPlanned = 200

// The signals of what usually goes with a change.
const (
	OpenUse   Signal = "open-use"
	Lock      Signal = "lock-file"
	Together  Signal = "history"
	Habit     Signal = "habit"
	OwnTests  Signal = "tests"
	OldName   Signal = "old-name"
	Document  Signal = "document"
	SameCases Signal = "same-cases"
	Exercises Signal = "exercises"
)

// hint is a likely omission. Its weight is about the share of such files that real work goes on to change.
type hint struct {
	Omission
	weight float64
}

// hints gathers those of one plan.
type hints struct {
	*Search
	history past.Log
	all     []hint
}

func (h *hints) add(signal Signal, weight float64, at claim.At, target citation.Target, format string, args ...any) {
	if entry, _ := h.tree.Find(target.Path); entry.Type == source.TypeFile && !source.IsSecret(target.Path) && !h.Names(target.Path) {
		left := citation.Omission{Path: target.Path, Line: target.StartLine, Reason: fmt.Sprintf(format, args...)}
		h.all = append(h.all, hint{Omission{Omission: left, At: at, Signal: signal}, weight})
	}
}

// NeedsHistory reports whether Likely has a use for one.
func (s *Search) NeedsHistory() bool { return len(s.edited)+len(s.created) > 0 }

// WordsOfHints returns those that Likely searches for.
func (s *Search) WordsOfHints() (words []string) {
	for _, name := range s.outdated() {
		words = append(words, name.word)
	}
	for _, list := range s.grown() {
		words = append(words, list.Name)
	}
	return append(words, s.workedOn()...)
}

// Likely returns the few files that most often go with such a change, other than some that are said already. The history may be nil.
func (s *Search) Likely(history past.Log, said []Omission) (likely []Omission) {
	h := &hints{Search: s, history: history}
	for _, open := range s.open {
		open.Signal = OpenUse
		h.all = append(h.all, hint{open, fair})
	}
	if s.NeedsHistory() {
		for _, find := range []func(){h.lockFiles, h.together, h.habits, h.ownTests, h.oldNames, h.sameCases, h.exercises} {
			find()
		}
	}
	// Several signals for one file make it likelier than any of them does. It is given with the strongest.
	slices.SortStableFunc(h.all, func(a, b hint) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.Path, b.Path)) })
	type source struct {
		path   string
		signal Signal
	}
	var best []hint
	doubt, isCounted := map[string]float64{}, map[source]bool{}
	for _, next := range h.all {
		if _, isKnown := doubt[next.Path]; !isKnown {
			best, doubt[next.Path] = append(best, next), 1
		}
		if !isCounted[source{next.Path, next.Signal}] {
			isCounted[source{next.Path, next.Signal}] = true
			doubt[next.Path] *= 1 - next.weight
		}
	}
	slices.SortStableFunc(best, func(a, b hint) int { return cmp.Compare(doubt[a.Path], doubt[b.Path]) })
	for _, next := range best {
		isSaid := slices.ContainsFunc(said, func(other Omission) bool { return other.Path == next.Path })
		if !isSaid && len(likely) < MaxLikely && 1-doubt[next.Path] >= leastWeight {
			likely = append(likely, next.Omission)
		}
	}
	return likely
}

// The weights of hints. A weak one is said only together with another.
const (
	strong = 0.6
	fair   = 0.4
	weak   = 0.25
	// leastWeight is what it takes to be said. It allows for rounding.
	leastWeight = fair - 0.001
)

// firmFiles returns the first firm change of each file that is of one of some kinds.
func firmFiles(changes []change.Planned, kinds ...change.Kind) (files []change.Planned) {
	isListed := map[string]bool{}
	for _, c := range changes {
		isFirm := c.Firm || c.IsCited && c.Kind == change.Edit && c.Ground == "" // the file of a definition that changes
		if isFirm && slices.Contains(kinds, c.Kind) && !c.IsFolder && !c.IsPattern && !isListed[c.Path] && len(files) < maxPlanned {
			files, isListed[c.Path] = append(files, c), true
		}
	}
	return files
}
