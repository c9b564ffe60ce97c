package rule

import "github.com/groundplan/groundplan/internal/check/citation"

var ambiguous = &Rule{
	ID: "ambiguous", Severity: citation.Warning, State: citation.Ambiguous,
	Doc: "A short name fits several files, and nothing in the plan says which. Give the path in full once, anywhere in the plan.",
	Run: func(pass *Pass) {
		const mostShown = 5
		for s, finding := range pass.Where(func(s *Subject) bool { return len(s.Alike) > 0 }) {
			finding.Suggestions = s.Alike[:min(len(s.Alike), mostShown)]
			finding.Say("may mean several files. Write one in full: %s.", citation.CodeList(finding.Suggestions))
		}
	},
}
