package rule

import "github.com/groundplan/groundplan/internal/check/citation"

var unmarked = &Rule{
	ID: "unmarked", Severity: citation.Warning, State: citation.Unchecked,
	Doc: "A file does not exist, and the plan does not say whether it creates it. An invented file reads just like a new one that is " +
		"not marked, so put `(new)` after the new ones.",
	Run: func(pass *Pass) {
		for s, finding := range pass.Where(func(s *Subject) bool { return isAbsent(s) && !s.Meant.IsGlob }) {
			finding.Say("is not in this commit. If the plan creates it, put (new) after it; otherwise correct it.")
			if pass.Paths.HasNamesake(s.Meant.Path) || pass.Paths.Misspelt(s.Meant.Path) != "" {
				finding.Suggestions = pass.Paths.Suggest(s.Meant.Path)
			}
			if len(finding.Suggestions) > 0 {
				finding.Say(" Similar: %s.", citation.CodeList(finding.Suggestions))
			}
		}
	},
}
