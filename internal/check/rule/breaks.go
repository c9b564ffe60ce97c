package rule

import (
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/omission"
)

// Breaks is the rule of the omissions that are certain.
var Breaks = &Rule{
	ID: "breaks", Severity: citation.Warning,
	Doc: "The plan breaks a file that it does not name. That file calls, overrides or imports something that the plan removes, renames, " +
		"moves or gives an incompatible signature, or it implements an interface that gets a method. Name it, even to say that it stays as it is.",
	Seeks: func(pass *Pass) []string { return pass.search.WordsOfBreaks() },
	Run: func(pass *Pass) {
		var certain []omission.Omission
		certain, pass.Cuts = pass.search.Certain()
		for _, left := range certain {
			pass.leftOut(left)
		}
	},
}
