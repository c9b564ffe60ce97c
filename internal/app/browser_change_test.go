//go:build browser

package app_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// seesSaid waits until an element has some text, and is in view.
func (b tab) seesSaid(selector, text string) {
	b.t.Helper()
	b.until("document.querySelector(" + apptest.JSON(selector) + ")?.innerText.replace(/\\s+/g, ' ').includes(" + apptest.JSON(text) + ")")
	b.sees(selector)
}

func TestBrowserHoldsAChangeToItsPlan(t *testing.T) {
	s := newScene(t, shop)
	save(s.plan, "- [ ] Create `src/refund.go`\n- [ ] Add `Store.Cancel` to `src/order.go`\n- [ ] Describe refunds in `README.md` (edit)\n")
	s.repo.MustPush("work", githubfake.Text("src/refund.go", "package order\n\n// Refund is paid back.\ntype Refund struct{}\n"),
		githubfake.Text("src/order.go", "package order\n\nfunc Total() int {\n\treturn 1\n}\n"), githubfake.Text("stray.txt", numbered("stray", 410)))
	_, err := s.repo.OpenPull(githubfake.PullRequest{Title: "Add refunds", Head: "work", Author: "ada"})
	s.Must(err)
	b, page := signedInTab(s), s.URL+"/plans/"+s.plan.ID.String()+"/change"
	act(b, chromedp.Navigate(page))
	b.seesSaid(".pulls a", "Add refunds #1")
	b.audit("pulls")
	b.press(".pulls a", kb.Enter)
	for _, width := range []int64{390, 1280} {
		b.resize(width, 800)
		b.seesSaid("#overall h3", "Does not pass")
		b.seesSaid(".tallies", "1 of 3 steps covered 2 promises kept 2 promises missing 1 file not in the plan 3 files changed")
		b.seesSaid("#overall .caveat", "1 diff is cut short")
	}
	testkit.Equal(t, "the files", act(b, chromedp.Evaluate[[]string](`[...document.querySelectorAll(".path")].map(e => e.innerText)`)),
		[]string{"src/refund.go", "src/order.go", "README.md", "stray.txt"})

	b.press(`.section-index [href="#step-2"]`, kb.Enter)
	b.seesSaid("#step-2 > .remark", "It lacks a definition of Store.Cancel.")
	b.seesSaid("#step-2 .promises .is-bad", "Define Store.Cancel missing")
	b.seesSaid("#step-2 .patch .added", "return 1")
	b.until(`document.querySelector("#step-2 .promises").getBoundingClientRect().right <=
		document.querySelector("#step-2 .patch").getBoundingClientRect().left`)
	b.press(`.section-index [href="#unplanned"]`, kb.Enter)
	b.seesSaid("#unplanned .patch .added", "stray line 1")
	b.use("#unplanned .cut a", "e.focus()")
	b.seesSaid("#unplanned .cut", "cut here, before 11 more lines")
	b.seesSaid("#unplanned .path", "stray.txt")
	b.keys(kb.Enter)
	b.shows("stray line 410")
	b.sees("#unplanned .path")
	b.press("#unplanned .compared > summary", kb.Enter) // folded, its lines cost the audit nothing
	b.use("html", "scrollTo(0, 0)")
	b.audit("partial")

	b.press(".comparison .menu summary", kb.Enter+"\t\t1"+kb.Enter)
	b.seesSaid("#overall h3", "Passes")
	b.seesSaid(`.section-index [href="#step-2"]`, "for later")
	act(b, chromedp.Navigate(page+"?against=nowhere"))
	b.seesSaid("[role=alert]", "no such branch")
	testkit.Lacks(t, b.text(), "list_refs")
}
