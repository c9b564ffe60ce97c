package check

import (
	"fmt"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/rule"
)

// Explanation says how one span of a plan was read, and what came of it. Its sentences are for people, and may change.
type Explanation struct {
	Line    int    `json:"line"`
	Reading string `json:"reading"`
	Outcome string `json:"outcome"`
}

func (e Explanation) String() string { return e.Reading + " " + e.Outcome }

// Explain returns an explanation for each mention of a text.
func (r Result) Explain(text int) (all []Explanation) {
	for i, s := range r.Subjects {
		if s.Text != text {
			continue
		}
		cited, isCited := r.citationOf(i)
		if s.Naming == claim.Word && !isCited {
			all = append(all, Explanation{s.Line, citation.Code(s.Path) + " is read as a name.", "It is no citation, but may be tied to one."})
			continue
		}
		var outcome []string
		for j, quiet := range r.Outcomes[i].Quiet {
			if j == 0 || quiet.Reason != r.Outcomes[i].Quiet[j-1].Reason {
				outcome = append(outcome, fmt.Sprintf("Rule %s keeps quiet, because %s (%s).", quiet.Rule.ID, quiet.Reason.Doc, quiet.Reason.ID))
			}
		}
		if isCited && s.Intent == claim.New && cited.Intent != claim.New {
			outcome = append(outcome, "It is there, and the plan does not say outright that it creates it.")
		}
		switch {
		case !isCited:
			outcome = append(outcome, "It is no citation.")
		case cited.Ignored:
			outcome = append(outcome, "Rule "+cited.Rule+" is silenced by a comment.")
		case cited.Rule != "":
			outcome = append(outcome, "Rule "+cited.Rule+" speaks.")
		case cited.State == citation.New:
			outcome = append(outcome, "The plan creates it.")
		default:
			outcome = append(outcome, fmt.Sprintf("These hold: %s.", strings.Trim(strings.ReplaceAll(fmt.Sprint(cited.Checked), " ", ", "), "[]")))
		}
		all = append(all, Explanation{s.Line, readingOf(s), strings.Join(outcome, " ")})
	}
	return all
}

func readingOf(s rule.Subject) string {
	if s.Commit != "" {
		return citation.Code(s.Commit) + " may be a commit."
	}
	parts := []string{citation.Code(citation.At(s.Path, s.Lines).String()) + " is read as " + string(s.Intent)}
	add := func(isSo bool, words string) {
		if isSo {
			parts = append(parts, words)
		}
	}
	add(s.Intent != claim.Evidence, []string{claim.Stated: "as stated", claim.Implied: "as implied", claim.Suspected: "as suspected"}[s.Basis])
	add(s.Stance == claim.Proposed, "in a proposal")
	add(s.Naming == claim.Earlier || s.IsGuess(), "with its file taken from the text around it")
	add(s.Facts.Path != s.Path && s.Facts.Path != "", "meaning "+citation.Code(s.Facts.Path))
	if s.Symbol != nil {
		add(s.Symbol.Asserted, "said to have "+citation.Code(s.Symbol.String()))
		add(!s.Symbol.Asserted, "beside "+citation.Code(s.Symbol.String()))
	}
	if s.Quote != nil {
		add(s.Quote.Asserted, "with code as it is today")
		add(!s.Quote.Asserted, "with code that may be proposed")
	}
	return strings.Join(parts, ", ") + "."
}
