package web

import (
	"regexp"
	"testing"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestEveryFormIsMarkedAndKeepsItsText(t *testing.T) {
	link, tag := regexp.MustCompile(`<a class="cite[^>]*>(.*?)</a>`), regexp.MustCompile(`<[^>]*>|\n$`)
	for text, want := range map[string]string{
		"`a.go#L3` is":                   "[a.go#L3]Wrong. is",
		"see src/a.go:3 and src/b.go\nx": "see [src/a.go:3]Wrong. and [src/b.go]Wrong.\nx",
		"`a.go:1,5`":                     "a.go:1,5 [1]Wrong. [5]Wrong.",
		"[`a.go:3`](a.go#L3) is":         "[a.go:3]Wrong. is",
		"【F:a.go†L3】 is":                 "[【F:a.go†L3】]Wrong. is",
		"```3:3:a.go\nx\n```":            " [a.go:3]Wrong.x\n",
	} {
		mentions := claim.MentionsIn(0, text, claim.Site{})
		var report citation.Report
		for i, m := range mentions {
			target := citation.Target{Path: m.Path, StartLine: m.Lines.Start, EndLine: m.Lines.End}
			report.Citations = append(report.Citations, citation.Citation{Target: target, State: citation.Mismatch, Problem: "Wrong."})
			report.Places = append(report.Places, citation.Place{Offset: m.Offset(), Citation: i})
		}
		page := string(prose{text: text, report: report}.render(claim.Site{}, plan.ID{}).HTML)
		testkit.Equal(t, text, tag.ReplaceAllString(link.ReplaceAllString(page, "[$1]"), ""), want)
	}
}

func TestMessagesAreInAPersonsWords(t *testing.T) {
	for want, failure := range map[string]*fault.Error{
		"Assumption 4 must not be empty.": fault.Invalid("assumptions.3.text", `"assumptions.3.text" must not be empty.`),
		"The name is too long.":           fault.Invalid("name", `"name" is too long.`),
		`"a.b" is not a GitHub login.`:    fault.Invalid("people.0.login", `"a.b" is not a GitHub login.`),
	} {
		testkit.Equal(t, failure.Message, inWords(failure), want)
	}
}
