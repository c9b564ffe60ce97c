package rule

import (
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/omission"
)

var cutShort = &Rule{
	ID: "cut-short", Severity: citation.Note,
	Doc: "Not all the uses of something that the plan changes are listed. There are more than a check reads, or the commit could not be searched.",
	Run: func(pass *Pass) {
		for _, cut := range pass.Cuts {
			switch {
			case pass.Code.IsBlind:
				pass.sayAt(cut.At, "The commit could not be searched, so the uses of %s, and of all else that the plan changes, were not looked for.",
					cut.Subject())
			case cut.Unread > 0:
				pass.sayAt(cut.At, "The search for uses of %s was cut short: %s that %s the name went unread.", cut.Subject(),
					citation.Counted(cut.Unread, "more file"), map[bool]string{true: "has", false: "have"}[cut.Unread == 1])
			case cut.Unlisted > 0:
				pass.sayAt(cut.At, "The list is cut short: %s is used in %s.", cut.Subject(), citation.Counted(cut.Unlisted, "more file"))
			default:
				pass.sayAt(cut.At, "The search was cut short after %d changes, so the uses of %s and of what follows it were not looked for.",
					omission.MaxBreaks, cut.Subject())
			}
		}
	},
}
