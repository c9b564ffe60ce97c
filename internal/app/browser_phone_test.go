//go:build browser

package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestBrowserReviewsOnAPhone(t *testing.T) {
	s := newTurnScene(t, "anthropic", ledger, withSnapshots)
	for i := range 8 {
		s.play(step{Text: fmt.Sprint("Answer ", i, strings.Repeat(" and more", 30))})
		s.plan.Say(fmt.Sprint("Message ", i))
	}
	body := ledgerPlan + "\n" + filler("After") + "## Risks\n\nMoney moves twice.\n\n" + filler("Last")
	save(s.plan, body)
	b := openPlan(s.scene, s.user, "")
	b.resize(390, 800)
	save(s.plan, strings.Replace(body, "twice", "once", 1))
	b.shows("Revision 2")

	b.tap("#next-change")
	b.reads("#body ins", "once")
	b.until(`document.querySelector(".glance").getBoundingClientRect().bottom < 50`)
	for _, control := range []string{"#contents", "#legend", "#next-change", "#verdict"} {
		b.sees(control)
	}

	b.staysPut("#section-risks", func() {
		b.tap("#tab-talk")
		b.reads("#log .prose", "Answer 7")
		b.use("#composer textarea", `e.value = "x".repeat(100001)`)
		b.tap("#send")
		b.reads("#trouble", "the limit is 100000")
		b.tap("#close-side")
		b.sees("#section-risks")
	})

	b.selects("#section-risks + p", "#section-risks + p")
	b.tap("#comment-on")
	b.sees("#new-body")
	b.sees("#section-risks + p")
	b.staysPut("#section-risks", func() {
		b.keys(" ")
		b.tap("#new-comment button")
		b.reads("#trouble", "must not be empty")
		b.press("#new-body", "Why?")
		b.tap("#new-comment button")
		b.reads("#open-threads", "1")
		b.until(`!document.querySelector("#new-body").checkVisibility()`)
	})
	b.tap("mark.passage")
	b.reads(".thread .prose", "Why?")
	b.sees("mark.passage")
	b.audit("phone")
	b.resize(390, 800)
	b.keys(kb.Escape)
	b.tap("#verdict summary")
	b.tap("[value=approve]")
	b.shows("No colleague has reviewed it")
}
