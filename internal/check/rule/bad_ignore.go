package rule

import (
	"slices"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// BadIgnore speaks of no citation, so a list of those must add it.
var BadIgnore = &Rule{
	ID: "bad-ignore", Severity: citation.Warning,
	Doc: "A comment that is to silence rules names none, or one that does not exist.",
	Run: func(pass *Pass) {
		for _, silence := range pass.Plan.Silences {
			problem := "names no rule"
			at := slices.IndexFunc(silence.Rules, func(id string) bool { return !slices.Contains(pass.known, id) })
			if at >= 0 {
				problem = "names " + citation.Code(source.Beginning(silence.Rules[at], 100)) + ", which is no rule"
			}
			if at >= 0 || len(silence.Rules) == 0 {
				message := "This comment " + problem + ". Give a rule as its messages end, and any reason after a colon: `groundplan: ignore missing: why`."
				pass.Remark(Remark{Text: silence.Text, Line: silence.Line, Message: message})
			}
		}
	},
}
