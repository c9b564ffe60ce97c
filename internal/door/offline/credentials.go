package offline

import (
	"slices"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/redact"
)

// hideCredentials takes a plan's own credentials out of its claims, since messages repeat those and may be printed to a log.
func hideCredentials(redactor *redact.Redactor, files []File, plan *claim.Plan) {
	secrets := map[string]bool{}
	for _, file := range files {
		for _, span := range redactor.Scan("", []byte(file.text)) {
			secrets[file.text[span.Start:span.End]] = true
		}
	}
	plan.Names = slices.DeleteFunc(plan.Names, func(name claim.Name) bool { return secrets[name.Word] })
	plan.Mentions = slices.DeleteFunc(plan.Mentions, func(m claim.Mention) bool { return secrets[m.Path] || secrets[m.Commit] })
	for i, m := range plan.Mentions {
		if m.Symbol != nil && secrets[m.Symbol.Word()] {
			plan.Mentions[i].Symbol = nil
		}
	}
}
