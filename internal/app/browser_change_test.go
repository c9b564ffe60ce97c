//go:build browser

package app_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestBrowserHoldsAChangeToItsPlan(t *testing.T) {
	s := newScene(t, shop)
	save(s.plan, "- [ ] Create `src/refund.go`\n- [ ] Add `Store.Cancel` to `src/order.go`\n- [ ] Describe refunds in `README.md` (edit)\n")
	s.repo.MustPush("work", githubfake.Text("src/refund.go", "package order\n\n// Refund is paid back.\ntype Refund struct{}\n"),
		githubfake.Text("src/order.go", "package order\n\nfunc Total() int {\n\treturn 1\n}\n"), githubfake.Text("stray.txt", numbered("stray", 410)))
	_, err := s.repo.OpenPull(githubfake.PullRequest{Title: "Add refunds", Head: "work", Author: "ada"})
	s.Must(err)
	b, page := signedInTab(s), s.URL+"/plans/"+s.plan.ID.String()+"/change"
	act(b, chromedp.Navigate(page))
	b.reads(".pulls a", "Add refunds #1")
	b.audit("pulls")
	b.press(".pulls a", kb.Enter)
	for _, width := range []int64{390, 1280} {
		b.resize(width, 800)
		b.reads("#overall h3", "Does not pass")
		b.reads(".tallies", "1 of 3 steps covered 2 promises kept 2 promises missing 1 file not in the plan 3 files changed")
		b.reads("#overall .caveat", "1 diff is cut short")
	}
	testkit.Equal(t, "the files", act(b, chromedp.Evaluate[[]string](`[...document.querySelectorAll(".path")].map(e => e.innerText)`)),
		[]string{"src/refund.go", "src/order.go", "README.md", "stray.txt"})

	b.press(`.section-index [href="#step-2"]`, kb.Enter)
	b.reads("#step-2 > .remark", "It lacks a definition of Store.Cancel.")
	b.reads("#step-2 .promises .is-bad", "Define Store.Cancel missing")
	b.reads("#step-2 .patch .added", "return 1")
	b.until(`document.querySelector("#step-2 .promises").getBoundingClientRect().right <=
		document.querySelector("#step-2 .patch").getBoundingClientRect().left`)
	b.press(`.section-index [href="#unplanned"]`, kb.Enter)
	b.reads("#unplanned .patch .added", "stray line 1")
	b.use("#unplanned .cut a", "e.focus()")
	b.reads("#unplanned .cut", "cut here, before 11 more lines")
	b.reads("#unplanned .path", "stray.txt")
	b.keys(kb.Enter)
	b.shows("stray line 410")
	b.sees("#unplanned .path")
	b.press("#unplanned .compared > summary", kb.Enter) // folded, its lines cost the audit nothing
	b.use("html", "scrollTo(0, 0)")
	b.audit("partial")

	b.press(".comparison .menu summary", kb.Enter+"\t\t1"+kb.Enter)
	b.reads("#overall h3", "Passes")
	b.reads(`.section-index [href="#step-2"]`, "for later")
	b.reads(".scope", "held only to step 1, as you asked")
	b.reads(".tallies", "1 of 1 step covered 1 promise kept")
	b.press(".scope a", kb.Enter)
	b.reads(".scope", "held to the whole plan")
	act(b, chromedp.Navigate(page+"?against=nowhere"))
	b.reads("[role=alert]", "no such branch")
	testkit.Lacks(t, b.text(), "list_refs")
}
