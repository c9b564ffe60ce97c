package verify_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// progress says which steps are merged, which files are taken, and whose the edits of Add and of Total are.
func (b bench) progress(plan verify.Plan, since files) string {
	places := []citation.Citation{
		{Target: citation.Target{Path: "cart/cart.go", StartLine: 4, EndLine: 6}}, {Target: citation.Target{Path: "cart/cart.go"}, Symbol: "Total"},
	}
	found, err := b.Progress(b.Context(), plan, between(shop, shop.with(since)), places)
	if err != nil {
		b.Fatal(err)
	}
	return fmt.Sprint("merged ", found.Merged, " taken ", found.Taken, " own ", found.Fates[0].IsOwn, " ", found.Fates[1].IsOwn)
}

func replacing(pairs ...string) files {
	return files{"cart/cart.go": strings.NewReplacer(pairs...).Replace(cart)}
}

func TestAPlansOwnWorkIsToldFromAColleagues(t *testing.T) {
	const (
		named = "- [ ] Modify `Total` in `cart/cart.go` to subtract `refundedCents`\n- [ ] Create `cart/refund.go` with `Refund`\n"
		vague = "- [ ] Modify `cart/cart.go`\n"
	)
	own, colleagues := []string{"len(items))", "len(items)) - refundedCents"}, []string{"price + 1", "price + 2"}
	b := newBench(t)
	for _, c := range []struct {
		name, plan string
		since      files
		want       string
	}{
		{"its own", named, replacing(own...), "merged [s1] taken [] own true true"},
		{"a colleague's", named, replacing(colleagues...), "merged [] taken [] own false false"},
		{"a colleague's, at the planned place", named, replacing("len(items))", "cap(items))"), "merged [] taken [] own false false"},
		{"both in one file", named, replacing(slices.Concat(own, colleagues)...), "merged [s1] taken [] own false true"},
		{"its own file", named, files{"cart/refund.go": "package cart\n\nfunc Refund() {}\n"}, "merged [s2] taken [] own false false"},
		{"somebody else's", named, files{"cart/refund.go": "package cart\n\nfunc Policy() {}\n"}, "merged [] taken [cart/refund.go] own false false"},
		{"no sign either way", vague, replacing(colleagues...), "merged [] taken [] own false false"},
		{"a step that is done", strings.Replace(vague, " ]", "x]", 1), replacing(colleagues...), "merged [s1] taken [] own true true"},
		{"a word of its prose, elsewhere", "- [ ] Update `Total` in `cart/cart.go:8-10` to reject negative sums", replacing("price + 1", `check("negative sum")`),
			"merged [] taken [] own false false"},
		{"lines that it moves", "- [ ] In `cart/cart.go`, subtract `refundedCents` and add a total. Move the sum (`cart/cart.go:4-6`) below it",
			replacing(slices.Concat(own, colleagues)...), "merged [s1] taken [] own true true"},
		{"lines that it only follows", "- [ ] Modify `cart/cart.go` to subtract `refundedCents`. Copy the sum (`cart/cart.go:4-6`) below it",
			replacing(slices.Concat(own, colleagues)...), "merged [s1] taken [] own false true"},
		{"the words of its prose", "- [ ] Describe refunds in `README.md` (edit)", appending("README.md", "A refund takes a day."),
			"merged [s1] taken [] own false false"},
	} {
		testkit.Equal(t, c.name, b.progress(b.plan(c.plan), c.since), c.want)
	}
}

func TestWorkThatHasPassedIsKnownAgain(t *testing.T) {
	own, colleagues := []string{"len(items))", "len(items) + 1)"}, []string{"price + 1", "price + 2"}
	b := newBench(t)
	plan := b.plan("- [ ] Modify `cart/cart.go`\n")
	plan.Steps[0].Seen = slices.Sorted(slices.Values(b.hold(plan, nil, replacing(own...), "").Seen["s1"]))
	testkit.Equal(t, "with a colleague's beside it", b.progress(plan, replacing(slices.Concat(own, colleagues)...)), "merged [s1] taken [] own false true")
	testkit.Equal(t, "a colleague's alone", b.progress(plan, replacing(colleagues...)), "merged [] taken [] own false false")
}
