package coverage_test

import (
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/plan/coverage"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// findings judges changes, each written as "OLD>NEW", against a plan that means to do something to each of some paths.
func findings(intents map[string]claim.Intent, changes ...string) (said []string) {
	var report citation.Report
	for path, intent := range intents {
		report.Citations = append(report.Citations, citation.Citation{
			Target: citation.Target{Path: path}, Intent: intent, State: citation.Verified, Glob: strings.Contains(path, "*"),
		})
	}
	var facts coverage.Facts
	for _, change := range changes {
		before, after, _ := strings.Cut(change, ">")
		facts.Changes = append(facts.Changes, gitdata.Change{Old: source.Entry{Path: before}, New: source.Entry{Path: after}})
	}
	for _, finding := range coverage.Judge(coverage.Intended(report, nil), nil, facts).Findings {
		said = append(said, string(finding.Kind)+": "+finding.Message)
	}
	return said
}

func TestWhatIsRemovedMustBePlanned(t *testing.T) {
	const (
		editsCart   = "cart/cart.go>cart/cart.go"
		testIsGone  = "unplanned: `cart/cart_test.go` was deleted, and the plan does not ask for that. If that is meant, mark it (delete)."
		testIsMoved = "unplanned: `cart/cart_test.go` was moved to `cart/cart_test.txt`, and the plan does not ask for that."
	)
	type intents = map[string]claim.Intent
	for name, c := range map[string]struct {
		plan          intents
		changes, want []string
	}{
		"the test of an edited file": {intents{"cart/cart.go": claim.Edit}, []string{editsCart, "cart/cart_test.go>"}, []string{testIsGone}},
		"a test in an edited folder": {intents{"cart": claim.Edit}, []string{editsCart, "cart/cart_test.go>"}, []string{testIsGone}},
		"a test in an edited glob":   {intents{"cart/*.go": claim.Edit}, []string{editsCart, "cart/cart_test.go>"}, []string{testIsGone}},
		"a test beside another file that is deleted": {
			intents{"cart/old.go": claim.Delete}, []string{"cart/old.go>", "cart/cart_test.go>"}, []string{testIsGone},
		},
		"the test of a deleted namesake": {
			intents{"web/cart.go": claim.Delete}, []string{"web/cart.go>", "cart/cart_test.go>"}, []string{testIsGone},
		},
		"a test that is renamed so that it does not run": {
			intents{"cart": claim.Edit}, []string{editsCart, "cart/cart_test.go>cart/cart_test.txt"}, []string{testIsMoved},
		},
		"a test that is set aside": {
			intents{"cart/cart.go": claim.Edit}, []string{editsCart, "cart/cart_test.go>cart/_cart_test.go", "cart/a_test.go>cart/a_test.go.bak"},
			[]string{
				"unplanned: `cart/cart_test.go` was moved to `cart/_cart_test.go`, and the plan does not ask for that.",
				"unplanned: `cart/a_test.go` was moved to `cart/a_test.go.bak`, and the plan does not ask for that.",
			},
		},
		"a test that is only cited": {
			intents{"cart/cart.go": claim.Evidence, "cart/cart_test.go": claim.Evidence}, []string{editsCart, "cart/cart_test.go>"}, []string{testIsGone},
		},
		"a lock file": {
			intents{"go.mod": claim.Edit}, []string{"go.mod>go.mod", "go.sum>"},
			[]string{"unplanned: `go.sum` was deleted, and the plan does not ask for that. If that is meant, mark it (delete)."},
		},
		"a test that goes with its file": {intents{"cart/cart.go": claim.Delete}, []string{"cart/cart.go>", "cart/cart_test.go>"}, nil},
		"a test that mirrors a deleted file": {
			intents{"app/models/cart.rb": claim.Delete}, []string{"app/models/cart.rb>", "spec/models/cart_spec.rb>"}, nil,
		},
		"the tests of an edited and of a deleted file": {
			intents{"cart/cart.go": claim.Edit, "cart/old.go": claim.Delete},
			[]string{editsCart, "cart/cart_test.go>", "cart/old.go>", "cart/old_test.go>"}, []string{testIsGone},
		},
		"a test in a deleted folder": {intents{"cart": claim.Delete}, []string{"cart/cart_test.go>"}, nil},
		"a test that is named":       {intents{"cart/cart_test.go": claim.Delete}, []string{"cart/cart_test.go>"}, nil},
		"tests that are added, edited or renamed": {
			intents{"cart/cart.go": claim.Edit},
			[]string{editsCart, ">cart/a_test.go", "cart/b_test.go>cart/b_test.go", "cart/c_test.go>cart/d_test.go"}, nil,
		},
	} {
		testkit.Equal(t, name, findings(c.plan, c.changes...), c.want)
	}
}

func TestPlanThatNamesNoFileIsNotFollowed(t *testing.T) {
	testkit.Equal(t, "findings", findings(nil),
		[]string{"nothing-planned: The plan names no file to change. Mark its files (new), (edit) or (delete)."})
}
