//go:build browser

package app_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/groundplan/groundplan/internal/testing/apptest"
)

var firstDraft = "# Refunds\n\n## Dropped\n\nNobody wants vouchers.\n\n## Kept\n\n" + filler("One") +
	"Keep the cache, as [the guide](https://docs.example/v1) says.\n\n" + filler("Two") +
	"| Option | Cost |\n|---|---|\n| Queue | low |\n| Poll | high |\n\n- [ ] Write it\n- [ ] Announce widely\n- [ ] Ship it\n"

var secondDraft = strings.NewReplacer(
	"## Dropped\n\nNobody wants vouchers.\n\n", "", "the cache", "~~the cache~~", "/v1", "/v2",
	"| Queue | low |\n", "", "- [ ] Write", "- [x] Write", "- [ ] Announce widely\n", "",
).Replace(firstDraft)

// standsAbove waits until one element ends above where another begins.
func (b tab) standsAbove(upper, lower string) {
	b.t.Helper()
	box := func(selector string) string {
		return "document.querySelector(" + apptest.JSON(selector) + ").getBoundingClientRect()"
	}
	b.until(box(upper) + ".height > 0 && " + box(upper) + ".bottom <= " + box(lower) + ".top + 1")
}

func TestBrowserMarksAllThatChanged(t *testing.T) {
	s := newScene(t, shop)
	save(s.plan, firstDraft, args{"text": "Cards only."}, args{"text": "Nobody refunds twice."})
	b := openPlan(s, s.user, "")
	save(s.plan, strings.ReplaceAll(secondDraft, "\n", "\r\n"), args{"text": "Cards only."})
	b.reads("#marked", "What changed since you saw revision 1 is marked")
	act(b, chromedp.Reload())
	b.reads(".glance", "6")
	b.audit("marks")

	for _, text := range []string{"Dropped", "the guide (https://docs.example/v1)", "Queue", "not ticked ticked", "Announce widely", "refunds twice"} {
		b.tap("#next-change")
		b.reads(".is-at", text)
	}
	b.reads("#change-count", "6 of 6")
	b.keys("k")
	b.reads(".is-at", "Announce widely")
	b.audit("marked-tasks")
	b.until(`document.querySelector("#body s ins").innerText === "the cache" && document.querySelector("#body ins .address").innerText.includes("/v2")`)
	b.standsAbove("#body .is-removed + .is-removed", "#section-kept")
	b.standsAbove("tr.is-removed", "tr.is-removed + tr")
	b.standsAbove("li.is-removed > .box", "li.is-removed + li > .box")

	b.press("#compare", kb.Enter)
	b.until(`document.querySelectorAll(".patch .added").length === 2`) // not every line, for its end
	b.press(`.plan-bar a`, kb.Enter)
	b.press("#hide-changes", kb.Enter)
	b.until(`!document.querySelector("#document del")`)
	act(b, chromedp.Reload())
	b.lacks("What changed", "Dropped")

	save(s.plan, strings.Replace(secondDraft, "- [ ] Ship", "- [x] Ship", 1), args{"text": "Cards only."})
	b.shows("not ticked ticked")
	save(s.plan, "Rewritten.")
	b.shows("Revision 4")
	act(b, chromedp.Reload())
	b.reads("#marked", "revision 2 is marked")
}

func TestBrowserLeadsFromATurnToWhatItChanged(t *testing.T) {
	s := newTurnScene(t, "anthropic", shop)
	b := openPlan(s.scene, s.user, "")
	s.play(calls("update_plan", `{"body": "Refund in whole.", "assumptions": []}`))
	s.plan.Say("Plan it")
	b.shows("Revision 1")
	s.play(calls("edit_plan", `{"edits": [{"old": "whole", "new": "part"}]}`))
	s.plan.Say("Change it")
	b.reads("#body ins", "part")
	act(b, chromedp.Reload())
	b.reads("#body ins", "part")
	b.reads(".saving a", "See what revision 2 changed")
	b.press("article:last-of-type .saving a", kb.Enter)
	b.reads(".sheet del", "whole")
	b.audit("marked-revision")
}

func TestBrowserComesBackToAPageOfClashes(t *testing.T) {
	s := newScene(t, shop)
	save(s.plan, "Old words")
	b := openPlan(s, s.user, "/edit")
	b.retype("[name=body]", "Old", "My")
	save(s.plan, "Their words")
	b.press("#save", kb.Enter)
	b.reads("[role=alert]", "Not saved yet")
	b.press(`.tabs a[href$="/revisions"]`, kb.Enter)
	b.shows("What changed from")
	b.use("html", "history.back()")
	b.reads("#restored", "your unsaved changes")
	b.holds("[name=body]", "My words")
	b.press("#save", kb.Enter)
	b.reads("[role=alert]", "Not saved yet")
}
