package rule

import (
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/repo/past"
)

var goesWith = &Rule{
	ID: "goes-with", Severity: citation.Note,
	Doc:   "A file that the plan does not name usually changes with those that it does. At most three are given, each with its reason.",
	Seeks: func(pass *Pass) []string { return pass.search.WordsOfHints() },
	Run: func(pass *Pass) {
		var history past.Log
		if pass.search.NeedsHistory() {
			history = pass.Past()
			pass.WithoutHistory = history == nil
		}
		for _, left := range pass.search.Likely(history, pass.Omissions) {
			pass.leftOut(left)
		}
	},
}
