package rule

import (
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/evidence"
	"github.com/groundplan/groundplan/internal/repo/source"
)

var outOfRange = &Rule{
	ID: "out-of-range", Severity: citation.Error, State: citation.OutOfRange,
	Doc: `A file does not have the lines that are cited. Lines that are given as "about", or as ` + "`a.go:~12`, may be 30 off.",
	Run: func(pass *Pass) {
		for s, finding := range pass.Where(func(s *Subject) bool { return s.Facts.Range == evidence.Lost }) {
			if entry, _ := pass.Paths.Tree.Find(s.Facts.Path); entry.Type != source.TypeFile {
				finding.Say("has no lines, since it is a %s.", entry.Type)
				continue
			}
			finding.Say("is out of range: lines run upwards from 1 to %d.", s.Facts.TotalLines)
			if name := s.Facts.Name; name.At != nil && name.How != "" && s.Symbol.Asserted {
				finding.pointTo(name, " "+citation.Code(s.Symbol.String()))
			} else if s.Facts.Code.At != nil {
				finding.pointTo(s.Facts.Code, " The code that is shown")
			}
		}
	},
}

// pointTo ends a message with where something is instead.
func (f *Finding) pointTo(fact evidence.Fact, what string) {
	f.Say("%s %s at %s.", what, fact.How, citation.Code(fact.At.String()))
	f.Found = fact.At
	if fact.IsOnly {
		f.Fix = fact.At
	}
}
