package change_test

import (
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/testing/checktest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func plain(code string) string { return code }

func TestAPlanIsReadAsAChange(t *testing.T) {
	shop := checktest.Checker(t, checktest.Archive(t, "testdata/shop.txtar"))
	for _, c := range checktest.Cases(t, "testdata/plans.txtar") {
		var lines []string
		for _, planned := range change.Shown(checktest.Check(t, shop, c.Plan).Changes, nil) {
			line := strings.TrimSpace(planned.Step + " " + string(planned.Kind) + " " + planned.Label(plain))
			if !planned.IsOfFile() && planned.Path != "" {
				line += " in " + planned.Path
			}
			if !planned.Firm {
				line += "?"
			}
			lines = append(lines, line)
		}
		testkit.Equal(t, c.Name, lines, strings.Split(c.Want, "\n"))
	}
}

func TestASummaryHasALineForEachKind(t *testing.T) {
	changes := []change.Change{
		{Kind: change.Edit, Path: "a.go", Firm: true}, {Kind: change.Edit, Path: "a.go"}, {Kind: change.Edit, Path: "b.go", Firm: true},
		{Kind: change.Edit, Path: "c.go", Firm: true}, {Kind: change.Edit, Path: "README.md"},
		{Kind: change.Rename, Path: "a.go", Symbol: "f", To: "g", Firm: true}, {Kind: change.Define, Symbol: "detail"},
	}
	testkit.Equal(t, "summary", change.Summary(changes, 2, plain), []string{"edits a.go, b.go, and 1 more", "renames f to g", "leaves open README.md"})
}
