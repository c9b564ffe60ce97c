package verify_test

import (
	"fmt"
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestEachPlannedChangeHasAnOutcome(t *testing.T) {
	b := newBench(t)
	plan := b.plan("- [ ] Add `Store.Refund` to `cart/cart.go`\n- [ ] `docs/*.md` (delete)\n- [ ] Modify `main.go`\n- [ ] Modify `tax/tax.go`\n")
	work := appending("cart/cart.go", "var pending int")
	work["docs/a.md"], work["docs/b.md"] = gone, gone
	var got []string
	for _, o := range b.hold(plan, nil, work, "Skip: 4, it is not needed").Outcomes {
		got = append(got, fmt.Sprint(o.Step, " ", o.Kind, " ", o.State, " ", o.IsOwed, " ", o.Files, " ", o.Remark))
	}
	testkit.Equal(t, "outcomes", got, []string{
		"s1 edit covered false [cart/cart.go] ",
		"s1 define absent true [cart/cart.go] `Store.Refund` was to be added in `cart/cart.go`, and is not defined.",
		"s2 delete covered false [docs/a.md docs/b.md] ",
		"s3 edit absent true [] `main.go` was to be changed, and was not.",
		"s4 edit absent false [] ",
	})
}
