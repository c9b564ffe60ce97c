package web

import (
	"cmp"
	"html/template"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/repo/history"
)

// How a comparison is put to people: its verdict, its counts, and what became of each step and each promise.

// markTone is a class of the style sheet.
type markTone string

const (
	toneGood    markTone = "is-good"
	toneWarning markTone = "is-warning"
	toneBad     markTone = "is-bad"
	toneNeutral markTone = "is-neutral"
)

// mark is a state, as a few words in a colour.
type mark struct {
	Tone  markTone
	Words string
}

// Icon says the tone without its colour.
func (m mark) Icon() template.HTML {
	return icon(cmp.Or(map[markTone]string{toneGood: "check", toneWarning: "alert", toneBad: "close"}[m.Tone], "dash"))
}

// overall is the first thing that the page says.
type overall struct {
	mark
	Reason string
}

// Verdict never calls a change good that was held to nothing.
func (b *breakdown) Verdict() overall {
	found, owed := b.promises()
	switch {
	case !b.Passes && owed == 0:
		return overall{mark{toneBad, "Does not pass"}, "It does not make the change that the plan describes."}
	case !b.Passes:
		return overall{mark{toneBad, "Does not pass"}, "It lacks " + counted(owed, "change", "changes") + " that the plan promised."}
	case b.has(verify.NothingPlanned) || b.has(verify.NothingAsked):
		return overall{mark{toneNeutral, "Nothing to check"}, "It passes, but only because it is held to nothing."}
	case owed > 0:
		return overall{mark{toneWarning, "Passes, with gaps"}, "It lacks " + counted(owed, "promised change", "promised changes") +
			" to tests or documents, which fails only a strict check."}
	case b.has(verify.IsUnconfirmed) || b.Warning != "" || found == 0 || slices.ContainsFunc(b.Steps, isInDoubt):
		return overall{mark{toneWarning, "Passes, with doubts"}, "Nothing that it owes is known to be missing, but not all could be confirmed."}
	}
	reason := "Every change that is asked of it is there."
	if b.has(verify.IsElsewhere) {
		reason = "Every change that is asked of it seems to be there, some under another name or in another file."
	}
	if len(b.Unplanned) > 0 {
		reason += " It also changes " + counted(len(b.Unplanned), "file", "files") + " beyond the plan."
	}
	return overall{mark{toneGood, "Passes"}, reason}
}

func isInDoubt(step verify.StepReport) bool { return markOfStep(step).Tone == toneWarning }

func (b *breakdown) has(kind verify.Kind) bool {
	return slices.ContainsFunc(b.Findings, func(f verify.Finding) bool { return f.Kind == kind })
}

// promises counts the firm changes that the work owes, and those of the steps asked of it that it has.
func (b *breakdown) promises() (found, owed int) {
	isNotAsked := map[string]bool{}
	for _, step := range b.Steps {
		isNotAsked[step.ID] = step.IsNotAsked
	}
	for _, outcome := range b.Outcomes {
		if outcome.IsOwed {
			owed++
		} else if outcome.Firm && !isNotAsked[outcome.Step] && (outcome.State == verify.Covered || outcome.State == verify.Elsewhere) {
			found++
		}
	}
	return found, owed
}

// AskedSteps names those that the work answers for. It is "" if that is all of them.
func (b *breakdown) AskedSteps() string {
	var numbers []string
	for i, step := range b.Steps {
		if !step.IsNotAsked {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
	}
	switch len(numbers) {
	case len(b.Steps):
		return ""
	case 0:
		return "no step"
	case 1:
		return "step " + numbers[0]
	}
	return "steps " + someOf(numbers)
}

// tally is a figure, with the words that follow it.
type tally struct {
	Figure string
	mark
}

// Tallies count only the steps that are asked of the change, and can be checked.
func (b *breakdown) Tallies() (tallies []tally) {
	byTone := map[markTone]int{}
	for _, step := range b.Steps {
		if step.IsNotAsked {
			byTone[toneNeutral]++
		} else {
			byTone[markOfStep(step).Tone]++
		}
	}
	add := func(n int, tone markTone, one, many string) {
		switch n {
		case 0:
			tone = toneNeutral
		case 1:
			many = one
		}
		tallies = append(tallies, tally{figure(n), mark{tone, many}})
	}
	if asked := len(b.Steps) - byTone[toneNeutral]; asked > 0 {
		covered := "steps covered"
		if asked == 1 {
			covered = "step covered"
		}
		tallies = append(tallies, tally{figure(byTone[toneGood]) + " of " + figure(asked), mark{toneNeutral, covered}})
	}
	found, owed := b.promises()
	add(found, toneGood, "promise kept", "promises kept")
	add(owed, toneBad, "promise missing", "promises missing")
	add(len(b.Unplanned), toneWarning, "file not in the plan", "files not in the plan")
	add(len(b.changes), toneNeutral, "file changed", "files changed")
	return tallies
}

func markOfStep(step verify.StepReport) mark {
	if step.Status == "skipped" && step.State != verify.Covered && step.State != verify.Merged {
		return mark{toneNeutral, "skipped"}
	}
	return map[verify.State]mark{
		verify.Covered: {toneGood, "covered"}, verify.Partial: {toneWarning, "partial"}, verify.Absent: {toneBad, "missing"},
		verify.Merged: {toneNeutral, "merged before"}, verify.Remaining: {toneNeutral, "for later"}, verify.Unchecked: {toneNeutral, "not checked"},
	}[step.State]
}

// lack says what keeps a partial step from being covered. It is "" for any other.
func (s *comparedSection) lack(step verify.StepReport) string {
	if step.State != verify.Partial || s.Mark.Tone == toneNeutral {
		return ""
	}
	var lacking, unsure, sentences []string
	for _, file := range s.Files {
		for _, promise := range file.Promises {
			switch {
			case !promise.Firm:
			case promise.State == verify.Absent && promise.Kind == change.Create && file.Kind == history.Added:
				lacking = append(lacking, "code in "+promise.thing())
			case promise.State == verify.Absent || promise.State == verify.Contradicted:
				lacking = append(lacking, promise.thing())
			case promise.State == verify.Unchecked:
				unsure = append(unsure, promise.thing())
			}
		}
	}
	if lacking != nil {
		sentences = append(sentences, "It lacks "+someOf(lacking)+".")
	}
	if unsure != nil {
		sentences = append(sentences, "Nothing confirms "+someOf(unsure)+".")
	}
	return cmp.Or(strings.Join(sentences, " "),
		"Its files changed, but perhaps for another reason: not at the places that it names, and with none of its own names or code.")
}

// someOf joins the first few of some phrases, and counts the others.
func someOf(phrases []string) string {
	const most = 5
	if phrases = slices.Compact(phrases); len(phrases) > most {
		phrases = append(phrases[:most], figure(len(phrases)-most)+" more")
	}
	last := len(phrases) - 1
	if last == 0 {
		return phrases[0]
	}
	return strings.Join(phrases[:last], ", ") + " and " + phrases[last]
}

// comparedPromise is a planned change, as it stands under a file's name.
type comparedPromise struct {
	verify.Outcome
	// Quote is what the plan says of it, or "".
	Quote string
	under string
}

var (
	listMark  = regexp.MustCompile(`^[\s>#|]*(?:(?:[-*+]|\d+[.)])\s+)?(?:\[.\]\s+)?`)
	ownNumber = regexp.MustCompile(`^\pL+ (\d+)[:.]\s+(\S.*)`)
)

// quoteOf returns the start of a promise's line, unless that has hardly more than a label and the path.
func quoteOf(outcome verify.Outcome) string {
	const labelBytes, mostChars = 20, 240
	said := strings.TrimSpace(strings.ReplaceAll(listMark.ReplaceAllString(outcome.Said, ""), "**", ""))
	if len(said) <= len(cmp.Or(outcome.Symbol, outcome.Path))+labelBytes {
		return ""
	}
	if letters := []rune(said); len(letters) > mostChars {
		said = string(letters[:mostChars]) + "…"
		said += strings.Repeat("`", strings.Count(said, "`")%2)
	}
	return said
}

// withoutNumber drops a title's own "Task 3:", if that is the number which the page gives the step.
func withoutNumber(title string, number int) string {
	if match := ownNumber.FindStringSubmatch(title); match != nil && match[1] == strconv.Itoa(number) {
		return match[2]
	}
	return title
}

// thing names the change within a sentence.
func (p comparedPromise) thing() string {
	return map[change.Kind]string{
		change.Create: "the new file ", change.Edit: "a change to ", change.Delete: "the deletion of ", change.Move: "the move of ",
		change.Define: "a definition of ", change.Remove: "the removal of ", change.Rename: "the renaming of ",
		change.Signature: "a new signature for ",
	}[p.Kind] + citation.Code(cmp.Or(p.Symbol, p.Path))
}

// Order is the change as an instruction. It names its path only if it stands under another.
func (p comparedPromise) Order() string {
	object := citation.Code(cmp.Or(p.Symbol, p.Path))
	if p.IsOfFile() && p.Path == p.under {
		object = "this file"
	} else if !p.IsOfFile() && p.Path != "" && p.Path != p.under {
		object += " in " + citation.Code(p.Path)
	}
	if p.To != "" {
		object += " to " + citation.Code(p.To)
	}
	if p.Kind == change.Signature {
		return "Change the signature of " + object
	}
	return capital(string(p.Kind)) + " " + object
}

// Mark is what was found.
func (p comparedPromise) Mark() mark {
	isLacking := p.State == verify.Absent || p.State == verify.Contradicted
	switch {
	case isLacking && !p.Firm:
		return mark{toneNeutral, "left open, and not done"}
	case isLacking && !p.IsOwed:
		return mark{toneNeutral, "not done"}
	case isLacking:
		return mark{toneBad, "missing"}
	}
	return map[verify.State]mark{
		verify.Covered: {toneGood, "found"}, verify.Elsewhere: {toneWarning, "found elsewhere"}, verify.Unchecked: {toneWarning, "not confirmed"},
		verify.Merged: {toneNeutral, "merged before"}, verify.Remaining: {toneNeutral, "for later"},
	}[p.State]
}

// Detail is the finding, where that says more than the mark.
func (p comparedPromise) Detail() string {
	if !p.Firm {
		return ""
	}
	return asIt(p.Remark, cmp.Or(p.Symbol, p.Path))
}

// asIt shortens a finding that stands under its own subject.
func asIt(message, subject string) string {
	if rest, isOfSubject := strings.CutPrefix(strings.TrimPrefix(message, "The step "), citation.Code(subject)+" "); isOfSubject {
		return "It " + rest
	}
	return message
}
