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
[silence a rule](check.md#silencing-a-rule) for one block. An alarm needs evidence, so a rule keeps quiet where the plan may mean
something else. ` + "`check --explain`" + ` gives the reason for each such place.

`

func main() {
	var page strings.Builder
	page.WriteString(introduction + "| Rule | Level | What it means |\n|---|---|---|\n")
	for _, r := range rule.All() {
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", r.ID, r.Severity, r.Doc)
	}
	if err := os.WriteFile(os.Args[1], []byte(page.String()), 0o644); err != nil { //nolint:gosec // it is a page of the docs
		log.Fatal(err)
	}
}
