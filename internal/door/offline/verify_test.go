package offline

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const (
	planPath   = "docs/plans/refunds.md"
	refundPlan = "# Refunds\n\nA cart is made of `Line` (`order/order.go:3-4`).\n\n" +
		"- [ ] Create `order/refund.go` with `Refund`\n" +
		"- [ ] Rename `Total` (`order/order.go:14-20`) to `Price`\n" +
		"- [ ] Delete `order/old.go`\n"
)

// newPlannedShop has the plan committed on main, and a branch checked out.
func newPlannedShop(t *testing.T) folder {
	shop := newShop(t)
	shop.write("order/old.go", "package order\n")
	shop.commit()
	shop.write(planPath, refundPlan)
	shop.commit()
	shop.git("switch", "--quiet", "--create", "work")
	return shop
}

func (f folder) replace(name, old, now string) {
	f.write(name, strings.ReplaceAll(f.read(name), old, now))
}

func (f folder) doStep(number int) {
	switch number {
	case 1:
		f.write("order/refund.go", "package order\n\ntype Refund struct{}\n")
	case 2:
		f.replace("order/order.go", "// Total is", "// Prices are in cents.\n\n\n\n\n\n\n\n// Price is")
		f.replace("order/order.go", "Total(", "Price(")
		f.replace("order/handler.go", "Total(", "Price(")
	case 3:
		f.must(os.Remove(f.path("order/old.go")))
	}
}

// squash merges the work as one commit, and starts the branch afresh.
func (f folder) squash() {
	f.commit()
	f.git("switch", "--quiet", "main")
	f.git("merge", "--quiet", "--squash", "work")
	f.commit()
	f.git("switch", "--quiet", "--force-create", "work")
}

// verifies returns the verdict in a format, or else the error.
func (f folder) verifies(v Verification, format Format) string {
	v.Repo = f.dir
	if v.Path == "" {
		v.Path = f.path(planPath)
	}
	verdict, err := v.Verify(f.t.Context())
	if err != nil {
		return err.Error()
	}
	var said strings.Builder
	verdict.Judge(false)
	f.must(verdict.Print(&said, format))
	return said.String()
}

func TestAPlanInTheRepositoryLandsInSeveralChanges(t *testing.T) {
	shop := newPlannedShop(t)
	shop.doStep(1)
	testkit.Contains(t, shop.verifies(Verification{}, Text), "The files on disk", "step s1 [todo] is covered",
		"refunds.md:6: error: `Total` was to be renamed to `Price`", "does not pass")
	testkit.Contains(t, shop.verifies(Verification{}, GitHub), "::error file=docs/plans/refunds.md,line=7,title=")
	testkit.Contains(t, shop.verifies(Verification{Steps: "1"}, Text), "is remaining", "follows the plan")
	testkit.Contains(t, shop.verifies(Verification{Steps: "1", Ref: "work"}, Text), "was to be created, and was not")
	shop.squash()

	shop.doStep(2)
	testkit.Contains(t, shop.verifies(Verification{Description: "Steps: 2", Skips: []string{"3: <b>ops</b> need it"}}, Markdown),
		"**The change follows the plan.**", "| s1 | ", "| merged |", "The reason: `<b>ops</b> need it`", "| rename | `Total` | `order/order.go` | covered |")
	shop.squash()

	shop.doStep(3)
	shop.must(os.MkdirAll(shop.path("docs/done"), 0o750))
	shop.git("mv", planPath, "docs/done/refunds.md")
	testkit.Contains(t, shop.verifies(Verification{Path: shop.path("docs/done/refunds.md")}, Text),
		"s1 [todo] is merged", "s2 [todo] is merged", "s3 [todo] is covered", "follows the plan", "Unplanned: 0")
}

func TestAStepInAFileIsSkippedWithItsReason(t *testing.T) {
	shop := newPlannedShop(t)
	shop.replace(planPath, "to `Price`", "to `Price` (skipped: the name is in our API)")
	shop.doStep(1)
	shop.doStep(3)
	testkit.Contains(t, shop.verifies(Verification{}, Text), "s2 [skipped]", "The reason: `the name is in our API`", "follows the plan")
}

func TestAChangeCannotCutItsPlanUnseen(t *testing.T) {
	shop := newPlannedShop(t)
	shop.replace(planPath, "- [ ] Delete `order/old.go`\n", "")
	shop.doStep(1)
	shop.doStep(2)
	testkit.Contains(t, shop.verifies(Verification{}, Text), "no longer says that it deletes `order/old.go`. [promise-dropped]")
}

func TestAColleaguesEditWithinThePlansOwnPlaceIsDrift(t *testing.T) {
	shop := newPlannedShop(t)
	shop.doStep(2)
	shop.squash()
	shop.replace("order/order.go", "return total", "return total * 2")
	shop.commit()
	testkit.Contains(t, shop.says(right, Text, Request{Paths: []string{shop.path(planPath)}}), "refunds.md:6: warning: ", "[drift]")
}

func TestAFolderIsOnePlanWhoseStepsAreInItsTasks(t *testing.T) {
	shop := newPlannedShop(t)
	shop.write("specs/refunds/research.md", "- [ ] Create `order/ledger.go`\n")
	shop.write("specs/refunds/tasks.md", "- [ ] T001 Create `order/refund.go`\n")
	shop.doStep(1)
	testkit.Contains(t, shop.verifies(Verification{Path: shop.path("specs/refunds")}, Text), "s1 [todo] is covered: T001", "follows the plan", "Unplanned: 0")
}

func TestVerifySaysWhyItCannot(t *testing.T) {
	shop := newPlannedShop(t)
	for want, v := range map[string]Verification{
		"absent.md: no such file": {Path: shop.path("absent.md")}, `"nope" names no commit`: {Base: "nope"}, "its steps are 1 to 3": {Steps: "9"},
		"--skip: say why": {Skips: []string{"2"}},
	} {
		testkit.Contains(t, shop.verifies(v, Text), want)
	}
	shop.doStep(1)
	shop.commit()
	testkit.Contains(t, shop.clone("--depth", "1", "--branch", "work").verifies(Verification{Base: "origin/main"}, Text), "fetch-depth: 0")
	shallow := shop.clone("--depth", "1", "--branch", "main")
	testkit.Contains(t, shallow.verifies(Verification{}, Text), "does not pass", "This clone is shallow")
	testkit.Contains(t, newShop(t).verifies(Verification{Path: shop.path(planPath)}, Text), "no commit yet")
}

func TestCheckTellsAPlansOwnProgressFromDrift(t *testing.T) {
	shop := newPlannedShop(t)
	request := Request{Paths: []string{shop.path(planPath)}, Fix: true}
	for step := 1; step <= 3; step++ {
		shop.doStep(step)
		testkit.Contains(t, shop.says(right, Text, request), "creates `order/refund.go`", ": 0 errors.\n")
		shop.squash()
	}
	testkit.Equal(t, "the plan, after --fix", shop.read(planPath), refundPlan)
	testkit.Contains(t, shop.says(right, JSON, request), `"state": "own"`)

	before := shop.git("rev-parse", "--short=7", "main~4")
	request.Fix = false
	shop.replace("order/order.go", "Cents, Quantity", "Cents, Count")
	shop.commit()
	testkit.Contains(t, shop.says(right, Text, request), "refunds.md:3: warning: `order/order.go:3-4` has been edited since "+before, "[drift]\n")
	shop.replace("order/order.go", "package order\n", "package order\n"+strings.Repeat("\nvar _ = 1\n", 9))
	shop.commit()
	testkit.Contains(t, shop.says(wrong, Text, request), "refunds.md:3: error: ", fmt.Sprintf("It held at %s,", before), "[drift]\n", ": 1 error.")

	shop.write("docs/plans/typo.md", "Change `Store` in `order/ordr.go:3`.\n")
	shop.commit()
	testkit.Contains(t, shop.says(wrong, Text, Request{Paths: []string{shop.path("docs/plans/typo.md")}}), "[missing]")
}
