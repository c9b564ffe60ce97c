package rule

import (
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/evidence"
)

var language = &Rule{
	ID: "language", Severity: citation.Note, State: citation.Unchecked,
	Doc: "Something is not in the commit, and its sentence is in a language that the check has no words for. So it cannot tell whether " +
		"the plan adds the thing or takes it for granted. What is cited with lines is checked in any language.",
	Run: func(pass *Pass) {
		dependsOnWords := func(s *Subject) bool {
			isLacking := isAbsent(s) && !s.States(claim.Edit, claim.Delete) && !pass.isEvident(s) || s.Facts.Name.Verdict == evidence.Lost
			return s.IsUnlisted && (isLacking && !s.HasLines() || s.Facts.Code.Verdict == evidence.Lost)
		}
		for s, finding := range pass.Where(dependsOnWords) {
			what := "is not in this commit"
			if !isAbsent(s) {
				what = "does not have " + whatIsLost(s)
			}
			finding.Say("%s. The check does not know the language of this sentence, so it cannot tell whether the plan adds that.", what)
		}
	},
}
