package fix_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/check/fix"
	"github.com/groundplan/groundplan/internal/testing/checktest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestASuggestionRewritesOneCitation(t *testing.T) {
	checker := libraryChecker(t)
	for plan, want := range map[string][]string{
		"`render` is defined at `desk/dialog.go:3`.":              {"`render` is defined at `desk/dialog.go:26`."},
		"`render` is at [`dialog.go:3-4`](desk/dialog.go#L3-L4).": {"`render` is at [`dialog.go:26-35`](desk/dialog.go#L26-L35)."},
		"Modify `desk/dialogs.go`.\r\n\r\nSee `desk/dialogs.go:3`.": {
			"Modify `desk/dialog.go`.\r\n\r\nSee `desk/dialogs.go:3`.", "Modify `desk/dialogs.go`.\r\n\r\nSee `desk/dialog.go:3`.",
		},
		"Delete `desk/dialogs.go`.":                        nil,
		"See `desk/dialog.go:900` and `desk/dialog.go:3`.": nil,
	} {
		result := checktest.Check(t, checker, plan)
		suggestions := fix.Suggestions(plan, result.Plan.Mentions, result.Report())
		var corrected []string
		for _, offset := range slices.Sorted(maps.Keys(suggestions)) {
			corrected = append(corrected, suggestions[offset].Apply())
		}
		testkit.Equal(t, plan, slices.Compact(corrected), want)
	}
}

// Where one correction is certain, a person who applies it gets what --fix would give.
func TestASuggestionAgreesWithTheCertainCorrection(t *testing.T) {
	checker, compared := libraryChecker(t), 0
	for _, c := range checktest.Cases(t, "testdata/fixes.txtar") {
		plan := strings.TrimSpace(c.Plan)
		result := checktest.Check(t, checker, plan)
		certain, count := fix.Apply(plan, result.Plan.Mentions, result.Report())
		var corrected []string
		for _, suggestion := range fix.Suggestions(plan, result.Plan.Mentions, result.Report()) {
			corrected = append(corrected, suggestion.Apply())
		}
		if count == 1 {
			compared++
			testkit.Equal(t, c.Name, slices.Contains(corrected, certain), true)
		}
	}
	testkit.Equal(t, "some were compared", compared > 5, true)
}
