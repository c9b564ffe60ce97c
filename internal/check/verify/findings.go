package verify

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// complaints has a finding for each change. It has no kind if nothing is wrong.
func (j *judge) complaints() []Finding {
	complaints := make([]Finding, len(j.Changes))
	for i, c := range j.Changes {
		kind, message := j.complaint(i)
		complaints[i] = Finding{Kind: kind, Path: c.Path, Symbol: c.Symbol, Step: j.stepOf(c).ID, Line: c.Line, Text: c.Text, Message: message}
	}
	return complaints
}

// findingsOfChanges says what is wrong with each change, once for all the steps that have it.
func findingsOfChanges(complaints []Finding) (findings []Finding) {
	isSaid := map[string]bool{}
	for _, finding := range complaints {
		if said := string(finding.Kind) + finding.Message; finding.Kind != "" && !isSaid[said] {
			isSaid[said], findings = true, append(findings, finding)
		}
	}
	return findings
}

func (j *judge) complaint(i int) (kind Kind, message string) {
	c, state := j.Changes[i], j.states[i]
	isLacking := state == Absent || state == Contradicted
	_, isSkipped := j.skipOf(c.Position)
	switch {
	case state == Elsewhere && c.Firm:
		return IsElsewhere, whereItIs(c, j.work.results[i])
	case state == Unchecked && c.Firm && j.isCutShort(i) && c.Kind == change.Rename && len(c.Users) == 0:
		return IsUnconfirmed, "The renaming of " + c.Label(citation.Code) + " is not confirmed, since the commit could not be searched for its users."
	case state == Unchecked && c.Firm && j.isCutShort(i):
		return IsUnconfirmed, c.Label(citation.Code) + " is not checked, since that would pass a limit on how much is examined."
	case state == Unchecked && c.Firm && c.IsOfFile():
		return IsUnconfirmed, citation.Code(c.Path) + " has changed in the base, and nothing shows whether that was the planned work. " +
			"If it was, mark its step done."
	case state == Unchecked && c.Firm:
		return IsUnconfirmed, fmt.Sprintf("%s could not be looked for, since %s cannot be read.", citation.Code(c.Symbol), citation.Code(c.Path))
	case !isLacking || isSkipped || !c.IsOfFile() && (!c.Firm || j.isFileLacking(c)):
		return "", ""
	case !c.Firm || classOfChange(c) == derived:
		if c.IsCited || slices.ContainsFunc(j.ofPath[c.Path], func(other int) bool { return other != i && j.Changes[other].Firm }) {
			return "", ""
		}
		return WasTentative, fmt.Sprintf("The plan may mean to %s %s, and the change does not.", c.Kind, citation.Code(c.Path))
	}
	kind = map[class]Kind{product: IsAbsent, test: TestIsAbsent, document: DocumentIsAbsent}[classOfChange(c)]
	if state == Contradicted && (kind == IsAbsent || c.Kind != change.Delete && j.work.results[i].outcome == contradicted) {
		kind = IsContradicted
	}
	if c.IsOfFile() {
		return kind, citation.Code(c.Path) + " " + j.whatFileLacks(i) + j.definitionsOwed(c)
	}
	return kind, citation.Code(c.Symbol) + " " + j.whatDefinitionLacks(i)
}

// findingOfNoCode fails work that has only comments in the programs that its plan names, and no code in any other. Whichever of them
// the plan means to change, that is not the change. It leaves a firm change that is absent to speak for itself.
func (j *judge) findingOfNoCode() []Finding {
	isInPart := slices.Contains(j.states, Merged) || slices.Contains(j.states, Remaining)
	isNamed := sync.OnceValue(j.fileNames)
	var hollow []string
	for _, d := range j.work.diffs {
		hasChange := func(holds func(i int) bool) bool { return slices.ContainsFunc(j.ofPath[d.Path()], holds) }
		isLacking := func(i int) bool { return j.states[i] == Absent }
		switch {
		case !claim.IsProgram(d.Path()) || d.class != product || d.isDeleted():
		case !d.isRead() || !d.changesOnlyComments() || d.rewritesComments():
			return nil
		case hasChange(func(i int) bool { return j.work.results[i].isFound() || j.Changes[i].Firm && isLacking(i) }):
			return nil
		case hasChange(isLacking) || !isInPart && isNamed()[source.Base(d.Path())]:
			hollow = append(hollow, d.Path())
		}
	}
	if len(hollow) == 0 {
		return nil
	}
	const mostNamed = 5
	return []Finding{{Kind: IsAbsent, Path: hollow[0],
		Message: "No code changed. Only comments and white space did, in " + citation.CodeList(hollow[:min(len(hollow), mostNamed)]) + "."}}
}

// findingOfDropped names the firm changes that the work takes out of the plan, in place of making them.
func (j *judge) findingOfDropped() []Finding {
	const mostNamed = 10
	isKept := map[[2]string]bool{}
	for _, c := range j.Changes {
		isKept[[2]string{source.Base(c.Path), wordOf(c)}] = isKept[[2]string{source.Base(c.Path), wordOf(c)}] || c.Firm
	}
	var dropped []change.Change
	for _, c := range j.formerly {
		if c.Firm && !isKept[[2]string{source.Base(c.Path), wordOf(c)}] {
			dropped = append(dropped, c.Change)
		}
	}
	if dropped == nil {
		return nil
	}
	said := strings.Join(change.Summary(dropped, mostNamed, citation.Code), "; ")
	return []Finding{{Kind: PromiseDropped, Message: "The change rewrites the plan, which no longer says that it " + said + "."}}
}

func (j *judge) findingOfUnreadPromises() []Finding {
	if !j.ChangesTruncated {
		return nil
	}
	return []Finding{{Kind: IsUnconfirmed, Message: "The plan promises more than the limit of a check, and the rest is not checked. Split the plan."}}
}

// isFileLacking reports whether the finding of a definition's file speaks for it.
func (j *judge) isFileLacking(c change.Planned) bool {
	return c.Kind == change.Define && slices.ContainsFunc(j.ofPath[c.Path], func(i int) bool {
		other := j.Changes[i]
		return other.IsOfFile() && other.Firm && other.Position == c.Position && j.states[i] == Absent
	})
}

func (j *judge) definitionsOwed(file change.Planned) string {
	const mostNamed = 8
	var names []string
	for _, i := range j.ofPath[file.Path] {
		if c := j.Changes[i]; c.Kind == change.Define && c.Firm && c.Position == file.Position && j.states[i] == Absent && len(names) < mostNamed {
			names = append(names, c.Symbol)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return " It was to define " + citation.CodeList(names) + "."
}

func (j *judge) whatFileLacks(i int) string {
	c, now := j.Changes[i], j.work.results[i]
	switch {
	case c.Kind == change.Delete:
		return "was to be deleted, and is still there."
	case c.Kind == change.Move && j.states[i] == Contradicted:
		return "was to be moved to " + citation.Code(c.To) + ", and is still there too."
	case c.Kind == change.Move:
		return "was to be moved to " + citation.Code(c.To) + ", and was not."
	case j.states[i] == Contradicted:
		return "was to be changed, and is deleted."
	case now.outcome == done:
		return "changed, but only for another step: not at the places that this one names."
	case now.outcome == onlyComments && now.at.isAdded():
		return "was created with no code in it."
	case now.outcome == onlyComments:
		return "changed only in comments and white space."
	case c.Kind == change.Create && j.past.results[i].isFound():
		return "was to be created, and the base has another file there."
	case c.Kind == change.Create:
		return "was to be created, and was not."
	}
	return "was to be changed, and was not."
}

func (j *judge) whatDefinitionLacks(i int) string {
	c, left := j.Changes[i], slices.Concat(j.work.results[i].left, j.past.results[i].left)
	in := ""
	if c.Path != "" {
		in = " in " + citation.Code(c.Path)
	}
	switch {
	case c.Kind == change.Define && j.states[i] == Contradicted:
		return "was added" + in + " before, and this change takes it out."
	case c.Kind == change.Define:
		return "was to be added" + in + ", and is not defined."
	case c.Kind == change.Remove:
		return "was to be removed, and is still defined" + in + "."
	case c.Kind == change.Signature:
		return "was to get another signature" + in + ", and has the one that it had."
	case len(left) > 0:
		const mostNamed = 5
		return "was to be renamed to " + citation.Code(c.To) + ", and the old name is still in " + citation.CodeList(left[:min(len(left), mostNamed)]) + "."
	}
	return "was to be renamed to " + citation.Code(c.To) + in + ", and was not."
}

func whereItIs(c change.Planned, found result) string {
	path := citation.Code(found.at.Path())
	switch {
	case c.Kind == change.Move:
		return fmt.Sprintf("%s was moved to %s, and not to %s.", citation.Code(c.Path), path, citation.Code(c.To))
	case c.IsOfFile():
		return fmt.Sprintf("The work of %s seems to be in %s.", citation.Code(c.Path), path)
	case c.Kind == change.Rename:
		return fmt.Sprintf("%s is gone from %s, but its new name there is not %s.", citation.Code(c.Symbol), path, citation.Code(c.To))
	case found.as != "":
		return fmt.Sprintf("%s is not defined. It seems to be %s in %s.", citation.Code(c.Symbol), citation.Code(found.as), path)
	}
	return fmt.Sprintf("%s is in %s, and not in %s.", citation.Code(c.Symbol), path, citation.Code(c.Path))
}

// findingsOfSteps has the reasons of skipped steps, and says so if nothing was held against the work.
func (j *judge) findingsOfSteps(steps []StepReport) (findings []Finding) {
	for position, step := range steps {
		title := citation.Code(step.Title)
		switch {
		case step.Status == statusSkipped && step.State != Covered && step.State != Merged:
			reason := "No reason is given."
			if step.Reason != "" {
				reason = "The reason: " + citation.Code(step.Reason)
			}
			findings = append(findings, Finding{Kind: SkippedAsMarked, Step: step.ID, Message: "The step " + title + " is skipped. " + reason})
		case j.Steps[position].IsDone && step.State == Absent:
			findings = append(findings, Finding{Kind: DoneButAbsent, Step: step.ID,
				Message: "The step " + title + " is marked done, but none of its files changed as planned."})
		}
	}
	isAsked := false
	for i, c := range j.Changes {
		isAsked = isAsked || c.Firm && j.states[i] != Remaining && j.states[i] != Merged
	}
	switch {
	case len(j.Changes) > 0 && !slices.ContainsFunc(j.Changes, func(c change.Planned) bool { return c.Firm }):
		findings = append(findings, Finding{Kind: NothingPlanned, Message: "The plan asks for no change outright. Mark its files (new), (edit) or (delete)."})
	case len(j.Changes) == 0:
		findings = append(findings, Finding{Kind: NothingPlanned, Message: "The plan names no file to change. Mark its files (new), (edit) or (delete)."})
	case !isAsked:
		findings = append(findings, Finding{Kind: NothingAsked, Message: "Nothing is asked of this change: its steps are merged already, or name no file."})
	}
	return findings
}
