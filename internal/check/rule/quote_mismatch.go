package rule

import "github.com/groundplan/groundplan/internal/check/citation"

var quoteMismatch = &Rule{
	ID: "quote-mismatch", Severity: citation.Error, State: citation.Mismatch,
	Doc: "Code that is shown as it is today is not at its place. The same goes for the context and the removed lines of a diff. White " +
		"space and comments do not count, and `...` stands for anything. Proposed code is not checked.",
	Run: func(pass *Pass) {
		for s, finding := range pass.Where(func(s *Subject) bool { return s.Facts.Code.Verdict.IsWrong() }) {
			finding.Say("does not have the code that is shown")
			if s.Facts.Code.At != nil {
				finding.pointTo(s.Facts.Code, ", which")
			} else {
				finding.Say(": %s is not in the file.", citation.Code(s.Facts.Code.Instead))
			}
		}
	},
}
