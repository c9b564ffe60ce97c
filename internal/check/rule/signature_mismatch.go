package rule

import "github.com/groundplan/groundplan/internal/check/citation"

var signatureMismatch = &Rule{
	ID: "signature-mismatch", Severity: citation.Error, State: citation.Mismatch,
	Doc: "The plan gives a function other parameters than it has. It may leave out the receiver and optional ones, and shorten their names.",
	Run: func(pass *Pass) {
		for s, finding := range pass.Where(func(s *Subject) bool { return s.Facts.Signature != "" }) {
			finding.Found = s.Facts.Name.At
			finding.Say("gives %s other parameters than it has: %s.", citation.Code(s.Symbol.String()), citation.Code(s.Facts.Signature))
		}
	},
}
