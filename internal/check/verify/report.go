package verify

import (
	"fmt"
	"slices"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
)

// Report is some work against its plan.
type Report struct {
	// Passes says that no finding is an error.
	Passes bool `json:"passes"`
	// Each planned path is in one of these six. A folder stands for all in it, and a glob for all that it matches.
	Touched      []string `json:"touched"`
	Merged       []string `json:"merged"`
	Remaining    []string `json:"remaining"`
	Untouched    []string `json:"untouched"`
	Contradicted []string `json:"contradicted"`
	// Unchecked are those that a limit kept from being examined.
	Unchecked []string `json:"unchecked,omitempty"`
	// Unplanned are the other files that changed, but for the tests and lock files that go with planned ones. Groups has them again.
	Unplanned    []string           `json:"unplanned"`
	Groups       []Group            `json:"groups"`
	Accompanying []string           `json:"accompanying"`
	Definitions  []DefinitionReport `json:"definitions"`
	Places       []Place            `json:"places"`
	Steps        []StepReport       `json:"steps"`
	// Findings say in a sentence each what needs attention, the errors first.
	Findings []Finding `json:"findings"`

	// Outcomes has each planned change, for a page that sets it beside the diff.
	Outcomes []Outcome `json:"-"`
	// Seen has the lines of the work, by the id of each step that it covers. By them the work is known again once it is merged.
	Seen map[string][]Print `json:"-"`
}

// Totals counts the paths, and the definitions that are not as planned, in a sentence or two.
func (r Report) Totals() string {
	text := fmt.Sprintf("Planned and done: %d.", len(r.Touched))
	if len(r.Merged)+len(r.Remaining) > 0 {
		text += fmt.Sprintf(" Merged before: %d. Remaining: %d.", len(r.Merged), len(r.Remaining))
	}
	if len(r.Unchecked) > 0 {
		text += fmt.Sprintf(" Unchecked: %d.", len(r.Unchecked))
	}
	return text + fmt.Sprintf(" Absent: %d. Contradicted: %d. Unplanned: %d. Tests and lock files that go with it: %d.",
		len(r.Untouched)+r.definitionsThatAre(IsAbsent), len(r.Contradicted)+r.definitionsThatAre(IsContradicted), len(r.Unplanned), len(r.Accompanying))
}

func (r Report) definitionsThatAre(kind Kind) (count int) {
	for _, finding := range r.Findings {
		if finding.Kind == kind && finding.Symbol != "" {
			count++
		}
	}
	return count
}

// Digest returns the findings as people read them: with one for each group of unplanned files, in the place of those files' own.
func (r Report) Digest() (findings []Finding) {
	isGrouped := false
	for _, finding := range r.Findings {
		if finding.Kind != IsUnplanned || len(r.Unplanned) <= len(r.Groups) || len(r.Groups) == 0 {
			findings = append(findings, finding)
			continue
		}
		for i := 0; i < len(r.Groups) && !isGrouped; i++ {
			findings = append(findings, Finding{Kind: IsUnplanned, Severity: finding.Severity, Message: r.Groups[i].String()})
		}
		isGrouped = true
	}
	return findings
}

// State is how much of a step, or of a definition's change, some work holds.
type State string

// The states. Partial is only of a step, and Elsewhere and Contradicted only of a definition.
const (
	Covered      State = "covered"
	Partial      State = "partial"
	Elsewhere    State = "elsewhere" // under another name, or in another file
	Absent       State = "absent"
	Contradicted State = "contradicted"
	Merged       State = "merged"    // the base has it already
	Remaining    State = "remaining" // it is not asked of this work
	Unchecked    State = "unchecked" // a step names no change, or what would settle it was not read
)

// StepReport is some work against one step.
type StepReport struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status string `json:"status"`
	State  State  `json:"state"`
	// Reason is why it is skipped.
	Reason string `json:"reason,omitempty"`
	// IsNotAsked says that the work does not answer for it, though it may have some of it.
	IsNotAsked bool `json:"-"`
}

func (s StepReport) String() string {
	return fmt.Sprintf("step %s [%s] is %s: %s", s.ID, s.Status, s.State, s.Title)
}

// DefinitionReport is some work against the change of one definition.
type DefinitionReport struct {
	Kind   change.Kind `json:"kind"`
	Symbol string      `json:"symbol"`
	Path   string      `json:"path,omitempty"`
	State  State       `json:"state"`
}

// Kind is what a finding is about.
type Kind string

// The kinds. Only the first two are errors.
const (
	IsAbsent         Kind = "absent"
	IsContradicted   Kind = "contradicted"
	TestIsAbsent     Kind = "test-absent"
	DocumentIsAbsent Kind = "document-absent"
	IsElsewhere      Kind = "elsewhere"
	IsUnconfirmed    Kind = "unconfirmed"
	IsUnplanned      Kind = "unplanned"
	PlaceUnchanged   Kind = "place-unchanged"
	DoneButAbsent    Kind = "done-but-absent"
	SkippedAsMarked  Kind = "skipped"
	NothingPlanned   Kind = "nothing-planned"
	NothingAsked     Kind = "nothing-asked"
	PromiseDropped   Kind = "promise-dropped"
	WasTentative     Kind = "tentative"
)

// Severity says how much a finding of the kind matters.
func (k Kind) Severity() citation.Severity {
	switch k {
	case IsAbsent, IsContradicted:
		return citation.Error
	case WasTentative, SkippedAsMarked:
		return citation.Note
	default:
		return citation.Warning
	}
}

// FailsStrictly reports whether a finding of the kind fails a strict check.
func (k Kind) FailsStrictly() bool {
	return k.Severity() == citation.Error ||
		slices.Contains([]Kind{TestIsAbsent, DocumentIsAbsent, IsUnconfirmed, IsUnplanned, NothingPlanned, NothingAsked, PromiseDropped}, k)
}

// Finding is something that needs attention.
type Finding struct {
	Kind     Kind              `json:"kind"`
	Severity citation.Severity `json:"severity"`
	Path     string            `json:"path,omitempty"`
	Symbol   string            `json:"symbol,omitempty"`
	Step     string            `json:"step,omitempty"`
	// Line is where the plan promises it, in the text of that number.
	Line    int    `json:"line,omitempty"`
	Text    int    `json:"-"`
	Message string `json:"message"`
}
