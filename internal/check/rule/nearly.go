package rule

import (
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/evidence"
)

var nearly = &Rule{
	ID: "nearly", Severity: citation.Note,
	Doc: "A citation is nearly right, and would mislead nobody. Its range ends one line past the end of the file, its name is on the " +
		"next line or the one before, its quote leaves something out without `...`, or code that is not given as the very " +
		"text is a paraphrase.",
	Run: func(pass *Pass) {
		isNear := func(s *Subject) bool {
			return s.Facts.Range == evidence.Near || s.Facts.Code.Verdict == evidence.Near || s.Facts.Name.Verdict == evidence.Near && s.Symbol.Asserted
		}
		for s, finding := range pass.Where(isNear) {
			switch {
			case s.Facts.Name.Verdict == evidence.Near && s.Symbol.Asserted:
				finding.pointTo(s.Facts.Name, "is one line off: "+citation.Code(s.Symbol.String()))
			case s.Facts.Range == evidence.Near:
				finding.Fix = &s.Facts.Target
				finding.Say("is cited as ending at line %d, one past the end of the file.", s.Lines.End)
			case s.Facts.Code.Instead != "":
				finding.Say("has only some of the lines that are shown: %s is not among them.", citation.Code(s.Facts.Code.Instead))
			default:
				finding.Say("has the lines that are shown, but not together and in that order. Put ... where something is left out.")
			}
		}
	},
}
