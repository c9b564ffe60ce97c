package rule

import (
	"cmp"

	"github.com/groundplan/groundplan/internal/check/citation"
)

var unconfirmed = &Rule{
	ID: "unconfirmed", Severity: citation.Warning,
	Doc: "A file lacks a name or some code that the plan seems to give it, but the plan may well mean something else. On real plans " +
		"most of these are new names that are not marked, or are not said of that file. If the plan adds the thing, say so.",
	Run: func(pass *Pass) {
		for s, finding := range pass.Where(func(s *Subject) bool { return s.Facts.Name.Verdict.IsWrong() || s.Facts.Code.Verdict.IsWrong() }) {
			finding.Say("does not have %s", whatIsLost(s))
			finding.Found = cmp.Or(s.Facts.Name.At, s.Facts.Code.At)
			if finding.Found != nil {
				finding.Say(", which is at %s", citation.Code(finding.Found.String()))
			}
			finding.Say(". If the plan adds it, say so; otherwise correct it.")
		}
	},
}
