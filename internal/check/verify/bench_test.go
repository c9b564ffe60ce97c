package verify_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/verify"
)

// BenchmarkShapes holds work against plans of the costliest shapes, at two sizes. # stands for a number that counts up.
func BenchmarkShapes(b *testing.B) {
	bench := newBench(b)
	for _, shape := range []struct{ name, step, file, code string }{
		{"every step has a file", "- [ ] Add `Make#` to `gen/file#.go`\n", "gen/file#.go", "func Make#() {}\n"},
		{"nothing is where it was promised", "- [ ] Add `Make#` to `gen/file#.go`\n", "other/part#.go", "func other#() {}\n"},
		{"every step has the one file", "- [ ] Add `Make#` to `cart/cart.go:4-6`\n", "cart/cart.go", "func Make#() {}\n"},
		{"no step, and the one file", "Add `Make#` to `cart/cart.go`.\n\n", "cart/cart.go", "func other#() {}\n"},
		{"folders", "- [ ] Modify `gen#/` and `gen#/*.go`\n", "gen#/a.go", "var n = #\n"},
	} {
		for _, count := range []int{200, 2000} {
			text, work := "", files{}
			for i := range count {
				numbered := strings.NewReplacer("#", fmt.Sprint(i)).Replace
				text += numbered(shape.step)
				work[numbered(shape.file)] = max(work[numbered(shape.file)], shop[shape.file], "package a\n") + numbered(shape.code)
			}
			plan, since := bench.plan(text), between(shop, shop.with(work))
			places := []citation.Citation{{Target: citation.Target{Path: "cart/cart.go", StartLine: 4, EndLine: 6}}}
			b.Run(fmt.Sprint(shape.name, "/", count), func(b *testing.B) {
				for b.Loop() {
					_, err := bench.Verify(b.Context(), verify.Request{Plan: plan, Work: since})
					if _, failure := bench.Progress(b.Context(), plan, since, places); err != nil || failure != nil {
						b.Fatal(err, failure)
					}
				}
			})
		}
	}
}
