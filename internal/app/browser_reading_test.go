//go:build browser

package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// filler is some screens of text.
func filler(name string) string {
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintf(&text, "%s %d: the shop has sold things for a long time, and has never paid anything back.\n\n", name, i)
	}
	return text.String()
}

var readingPlan = "# Refunds\n\nSee [the goal](#goal), and a note[^cards].\n\n" + filler("Before") + "## Goal\n\n" +
	"| File | What becomes of it |\n|---|---|\n| `internal/payments/refund_ledger/charge_reversal.go` (new) | " +
	strings.Repeat("It takes back what was charged, once. ", 6) + "|\n\n## Figures\n\n" +
	strings.Repeat("| Unbreakable0123456789", 9) + "|\n" + strings.Repeat("|---", 9) + "|\n| one |\n\n" + filler("After") + "[^cards]: Cards\n"

func TestBrowserReadsALongPlanAtAnyWidth(t *testing.T) {
	s := newScene(t, githubfake.Files(githubfake.Text("README.md", "See [the guide](docs/guide.md#refunds)."),
		githubfake.Text("docs/guide.md", filler("Guide")+"## Refunds\n\nBack to [the top](../README.md).")))
	save(s.plan, readingPlan)
	b := openPlan(s, s.user, "")
	b.keys(kb.PageDown)
	b.until("scrollY > 400")

	narrower := 0.0
	for _, width := range []int64{390, 800, 1099, 1100, 1280, 1439, 1440, 1920, 2560} {
		b.resize(width, 800)
		text := b.measure(`document.querySelector("#body").clientWidth`)
		testkit.Equal(t, fmt.Sprintf("at %d px the text has %v, after %v", width, text, narrower), text >= narrower, true)
		narrower = text
		b.until(`[...document.querySelectorAll(".sideways")].map(e => e.scrollWidth > e.clientWidth).join() === "false,true"`)
		b.until("document.documentElement.scrollWidth <= innerWidth")
	}
	testkit.Equal(t, "the widest text", narrower > 900, true)
	b.resize(1280, 800)

	b.lacks("(#goal)", "[^cards]")
	b.press(`#body sup a`, kb.Enter)
	b.reads("#body p", "cards Cards")
	b.press(`#note-1`, kb.Enter)
	b.sees("#noted-1")
	b.press(`#body a[href^="#section"]`, kb.Enter)
	b.sees("#section-goal")
	b.audit("tables")

	b.use("html", `history.replaceState(history.state, "", location.pathname)`)
	b.scrollTo("#section-figures")
	b.staysPut("#section-figures", func() { act(b, chromedp.Reload()) })
	b.staysPut("#section-figures", func() { b.press("#contents summary", kb.Enter+kb.Escape) })
	b.use("#section-figures + .sideways", "e.scrollLeft = 200")
	b.staysPut("#section-figures", func() {
		save(s.plan, filler("Above")+strings.Replace(readingPlan, "| one |", "| two |", 1))
		b.shows("Revision 2")
	})
	b.until(`(e => e.scrollLeft === 200 && e.innerText.includes("two"))(document.querySelector("#section-figures + .sideways"))`)

	act(b, chromedp.Navigate(s.URL+"/plans/"+s.plan.ID.String()+"/source?path=README.md"))
	b.press(".file .prose a", kb.Enter)
	b.sees("#section-refunds")
}

func TestBrowserMendsAWrongCitation(t *testing.T) {
	s := newScene(t, ledger, withSnapshots)
	save(s.plan, ledgerPlan)
	b := openPlan(s, s.user, "")
	b.shows("2 problems in")
	b.keys("n")
	b.reads("#correct", "Change it to pay/ledger.go:89-91")
	b.audit("mend")
	const meanwhile = "`Refund` is also at `pay/ledger.go:4-6`.\n\n" // which reads the same, and is not the one in the panel
	save(s.plan, meanwhile+ledgerPlan)
	b.shows("Revision 2")
	b.press("#correct", kb.Enter)
	b.reads("#peek-name", "pay/ledger.go:89-91")
	b.reads("#peek-state", "Unread: it is there")
	b.reads("#peek .marked", "func Refund")
	b.until(`document.querySelector("#mend").hidden && document.querySelector("#peek").contains(document.activeElement)`)
	testkit.Equal(t, "body", s.plan.Now().Document.Body,
		meanwhile+strings.Replace(ledgerPlan, "defined at `pay/ledger.go:4-6`", "defined at `pay/ledger.go:89-91`", 1))

	b.keys("n")
	b.reads("#peek-name", "pay/ledgr.go")
	b.press("#edit-line", kb.Enter)
	b.until(`(e => e.name === "body" && e.scrollTop > 0 && /^.Refund. is defined.*ledgr.go..$/.test(e.value.slice(e.selectionStart, e.selectionEnd)))(document.activeElement)`)

	b.use("html", "history.back()")
	b.shows("Revision 3")
	b.click("#document span.is-wrong")
	b.sees("#peek-state.bad")
	save(s.plan, strings.Replace(s.plan.Now().Document.Body, " See also `pay/ledgr.go`.", "", 1))
	b.until(`document.querySelector("#peek").hidden`)
}
