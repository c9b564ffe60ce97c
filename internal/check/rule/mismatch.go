package rule

import (
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/evidence"
)

var mismatch = &Rule{
	ID: "mismatch", Severity: citation.Error, State: citation.Mismatch,
	Doc: "A name is not at the place that the plan gives for it. It is there if it is defined in those lines, encloses them, or is used in " +
		"them. A word in a comment or a docstring is not the name, and a call will not do after \"is defined at\".",
	Run: func(pass *Pass) {
		for s, finding := range pass.Where(func(s *Subject) bool { return s.Facts.Name.Verdict.IsWrong() }) {
			name := s.Facts.Name
			if name.IsOnlyCalled {
				finding.Say("only calls %s", citation.Code(s.Symbol.String()))
			} else {
				finding.Say("does not have %s", citation.Code(s.Symbol.String()))
			}
			switch elsewhere := name.Elsewhere; {
			case name.Instead != "":
				finding.Found = name.At
				finding.Say(". It has %s.", citation.Code(name.Instead))
			case name.At != nil:
				if name.Verdict == evidence.Lost && s.Symbol.Role == claim.Use {
					name.How = "is defined"
				}
				finding.pointTo(name, ", which")
			case elsewhere == nil || name.IsOnlyCalled || name.InComment || len(elsewhere.Files) > 0 && claim.IsDocument(elsewhere.Files[0]):
				finding.Say(".")
			case len(elsewhere.Files) > 0 && len(s.Symbol.Qualifiers) > 0: // only its last part was sought
				finding.Say(". The word %s is in %s.", citation.Code(s.Symbol.Word()), citation.Code(elsewhere.Files[0]))
			case len(elsewhere.Files) > 0:
				finding.Say(", which is used in %s.", citation.Code(elsewhere.Files[0]))
			case len(elsewhere.Near) > 0:
				finding.Suggestions = elsewhere.Near
				finding.Say(", nor has any other file. Similar: %s.", citation.CodeList(elsewhere.Near))
			default:
				finding.Say(", nor has any other file.")
			}
		}
	},
}

func whatIsLost(s *Subject) string {
	if s.Facts.Name.Verdict.IsWrong() {
		return citation.Code(s.Symbol.String())
	}
	return "the code that is shown"
}
