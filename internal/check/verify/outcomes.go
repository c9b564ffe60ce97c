package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
)

// Outcome is what became of one planned change. Its Step is set.
type Outcome struct {
	change.Change
	State State
	// IsOwed says that the work answers for it and lacks it: it is firm, its step is not skipped, and no program makes its file.
	IsOwed bool
	// Files are the changed ones in which it was found or looked for, by the paths that the work leaves them with.
	Files []string
	// Remark is the message of its finding, if it has one.
	Remark string
	// Said is the line of the plan that promises it.
	Said string
}

// outcomes are in the plan's order. A file that a step only cites stands for the step if that promises nothing itself.
func (j *judge) outcomes(complaints []Finding) (outcomes []Outcome) {
	hasPromise, filesOf := map[int]bool{}, map[string][]string{}
	for _, c := range j.Changes {
		hasPromise[c.Position] = hasPromise[c.Position] || !c.IsCited
	}
	for path, diffs := range j.work.meant {
		for _, d := range diffs {
			filesOf[path] = append(filesOf[path], d.Path())
		}
	}
	order := make([]int, len(j.Changes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(j.Changes[a].Text-j.Changes[b].Text, j.Changes[a].Line-j.Changes[b].Line)
	})
	for _, i := range order {
		c, state := j.Changes[i], j.states[i]
		if c.IsCited && hasPromise[c.Position] {
			continue
		}
		_, isSkipped := j.skipOf(c.Position)
		outcome := Outcome{Change: c.Change, State: state, Files: filesOf[c.Path], Remark: complaints[i].Message}
		outcome.Step, outcome.Said = j.stepOf(c).ID, j.lineOf(c)
		outcome.IsOwed = (state == Absent || state == Contradicted) && c.Firm && !isSkipped && classOfChange(c) != derived
		if at := j.work.results[i].at; at != nil && (len(outcome.Files) <= 1 || !c.IsOfFile()) {
			outcome.Files = []string{at.Path()}
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

// lineOf returns the line that has a change, or as much of a long one as stands around it.
func (p *promise) lineOf(c change.Planned) string {
	const around = 400
	if c.Text >= len(p.Texts) || c.Offset > len(p.Texts[c.Text]) {
		return ""
	}
	text := p.Texts[c.Text]
	before, after := text[max(0, c.Offset-around):c.Offset], text[c.Offset:min(len(text), c.Offset+around)]
	after, _, _ = strings.Cut(after, "\n")
	return strings.ToValidUTF8(before[strings.LastIndexByte(before, '\n')+1:]+after, "")
}
