package rule_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/groundplan/groundplan/internal/testing/checktest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestWhatIsTooMuchToCheckIsSaidToBe(t *testing.T) {
	commit := &txtar.Archive{Files: []txtar.File{{Name: "package.json", Data: []byte("{}")}}}
	for i := range 201 {
		commit.Files = append(commit.Files, txtar.File{Name: fmt.Sprintf("p%d/package.json", i), Data: []byte("{}")},
			txtar.File{Name: fmt.Sprintf("cart/a%d_test.go", i), Data: []byte("package cart\n")})
	}
	checker := checktest.Checker(t, commit)
	for plan, want := range map[string]string{
		"```sh\n" + strings.Repeat("npm run lint\n", 2000) + "```\n": "This script is too long",
		"Run `npm run lint`.":                                            "`lint` was not looked for",
		"Upgrade `react` from 17.0.2 to 18.2.0.":                         "The version of `react` was not checked",
		"Run `go test ./cart -run TestRefund`.":                          "`TestRefund` was not looked for",
		strings.Repeat("Add this:\n\n```python\nimport a\n```\n\n", 201): "cut short after 200 blocks of code",
	} {
		testkit.Contains(t, fmt.Sprint(checktest.Check(t, checker, plan).Report().Diagnostics), want)
	}
}
