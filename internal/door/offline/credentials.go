package offline

import (
	"slices"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/redact"
)

// hideCredentials takes a plan's own credentials out of its claims, which messages repeat and may cut short. What is hidden of a
// quote counts as left out, so the quote still matches its file.
func hideCredentials(redactor *redact.Redactor, plan string, claims *claim.Claims) {
	secrets := map[string]bool{}
	for _, span := range redactor.Scan("", []byte(plan)) {
		secrets[plan[span.Start:span.End]] = true
	}
	if len(secrets) == 0 {
		return
	}
	claims.Names = slices.DeleteFunc(claims.Names, func(name claim.Name) bool { return secrets[name.Word] })
	for i, m := range claims.Mentions {
		if m.Symbol != nil && secrets[m.Symbol.Word()] {
			claims.Mentions[i].Symbol = nil
		}
		if m.Quote != nil {
			m.Quote.Text = redactor.Redact(m.Quote.Text)
		}
	}
}
