package rule

import (
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
)

var unknownName = &Rule{
	ID: "unknown-name", Severity: citation.Note,
	Doc: "A name in a code span is nowhere in the repository, and the plan does not bring it in. One that is new, or from a dependency, " +
		"needs no change.",
	Run: func(pass *Pass) {
		for _, name := range pass.Plan.Names {
			near, isNowhere := pass.Nowhere[name.Word]
			if !isNowhere || pass.isSilenced(name.Text, name.Offset) {
				continue
			}
			message := citation.Code(name.Word) + " is nowhere in the repository."
			if pass.HasSubmodules {
				message = citation.Code(name.Word) + " is nowhere in the repository, whose submodules are not read."
			}
			if len(near) > 0 {
				message += " Did you mean `" + strings.Join(near, "` or `") + "`?"
			}
			pass.Remark(Remark{Text: name.Text, Line: name.Line, Message: message, Name: &citation.UnknownName{Name: name.Word, Suggestions: near}})
		}
	},
}
