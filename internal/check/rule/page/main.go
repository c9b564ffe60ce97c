// Command page writes the page of rules to the file that is its argument.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/groundplan/groundplan/internal/check/rule"
)

const introduction = `<!-- Generated from internal/check/rule by go generate. Edit the rules, not this page. -->

# Rules

Every message of the [check](check.md) ends with the rule that raised it. An ` + "`error`" + ` would mislead whoever carries the plan
out, a ` + "`warning`" + ` may, and a ` + "`note`" + ` is nearly right or could not be checked. Only an error fails the check. You can
[silence a rule](check.md#silencing-a-rule) for one block.

`

const aboutReasons = `
## When a rule keeps quiet

An alarm needs evidence, so these reasons are tried first, in order. ` + "`check --explain`" + ` says which one applied. Where the last
column is empty, a later rule may still speak: ` + "`unmarked` does after `missing`" + `.

| Reason | The rule keeps quiet because | The span is then |
|---|---|---|
`

func main() {
	var page strings.Builder
	page.WriteString(introduction + "| Rule | Level | What it means |\n|---|---|---|\n")
	for _, r := range rule.All() {
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", r.ID, r.Severity, r.Doc)
	}
	page.WriteString(aboutReasons)
	for _, reason := range rule.Reasons {
		then := ""
		if reason.Disowns {
			then = "No citation"
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", reason.ID, strings.ToUpper(reason.Doc[:1])+reason.Doc[1:], then)
	}
	if err := os.WriteFile(os.Args[1], []byte(page.String()), 0o644); err != nil { //nolint:gosec // it is a page of the docs
		log.Fatal(err)
	}
}
