//go:build browser

package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/modelfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

var ledger = githubfake.Files(githubfake.Text("README.md", readme), githubfake.Text("pay/ledger.go",
	"package pay\n\n// Charge takes money.\nfunc Charge(cents int) error {\n\treturn nil\n}\n"+strings.Repeat("\n// Nothing.", 80)+
		"\n\nfunc Refund(cents int) error {\n\treturn Charge(-cents)\n}\n"))

var ledgerPlan = "# Refunds\n\n> [!WARNING]\n> Money moves.\n\n## Today\n\n`Charge` (`pay/ledger.go:4-6`) takes money, and `README.md:3` says why.\n\n" +
	strings.Repeat("The shop has sold things for a long time, and has never paid anything back.\n\n", 25) +
	"`Refund` is defined at `pay/ledger.go:4-6`. See also `pay/ledgr.go`.\n\n## Options\n\n" +
	"| Option | Latency | Throughput | Durability | Complexity | Verdict |\n|:--|--:|:-:|---|---|---|\n| Queue | 12 ms | high | yes | low | Good<br>enough |\n\n" +
	"```go\nfunc Reverse(id string) error { return errors.New(\"a line that is far too long for the page of a phone, or of a desk\") }\n```\n\n" +
	"```mermaid\nflowchart LR\n  A --> B\n```\n\n## Steps\n\n- [x] Create `pay/reverse.go`\n- [ ] Modify `pay/ledger.go` to call it\n"

func TestBrowserChecksAPlanByKeyboard(t *testing.T) {
	atEachLatency(t, func(t *testing.T, open func(scene) tab) {
		s := newScene(t, ledger, withSnapshots)
		s.plan.WantRead("file", "pay/ledger.go")
		save(s.plan, ledgerPlan, args{"text": "Cards only."})
		b := open(s)
		b.visit("/plans/" + s.plan.ID.String())
		b.shows("2 problems in")
		b.shows("Up to date")
		b.shows("1 of 2 steps")
		b.until(`document.querySelector("#rail").textContent.includes("Options")`)
		b.until(`[...document.querySelectorAll("a.cite:not(.is-wrong)")].every(e => e.children.length === 1)`) // no badges
		b.audit("checked")

		b.press("a.cite", kb.Enter)
		b.until(`document.querySelectorAll("#peek .marked").length === 3 && scrollY === 0`)
		b.shows("the model or agent has read it")
		b.audit("peek")
		b.keys(kb.Escape)
		b.until(`document.querySelector("#peek").hidden && document.activeElement.matches("a.cite")`)
		b.keys("n")
		b.shows("1 of 2")
		b.until(`/The plan says.*is defined at.*What is there.*func Charge.*It is at pay.ledger.go:89.*func Refund/s.test(document.querySelector("#peek").innerText)`)
		b.audit("mismatch")
		b.keys("n")
		b.shows("Perhaps it means pay/ledger.go")
		b.keys(kb.Escape)
		b.press("#legend summary", kb.Enter)
		b.shows("no model or agent read it here")
		b.audit("legend")
		b.keys(kb.Escape)

		b.until(`document.querySelector(".alert-warning") && document.querySelectorAll(".task .box.done").length === 1 && document.querySelector("td br")`)
		b.until(`getComputedStyle(document.querySelectorAll("td")[1]).textAlign.includes("right") && document.querySelector("pre .k")`)
		b.shows("A Mermaid diagram")
		testkit.Lacks(t, b.text(), "[!WARNING]", "[x]", "<br>")
		act(b, chromedp.EmulateViewport(390, 800))
		b.until(`[...document.querySelectorAll("th")].every(e => { const r = new Range(); r.selectNodeContents(e); return r.getClientRects().length === 1 })`)
		b.until(`[".sideways", ".body pre"].every(s => (e => e.scrollWidth > e.clientWidth)(document.querySelector(s)))`)
		b.use(".sideways", `e.scrollIntoView({block: "center"})`)
		b.audit("markdown")

		s.plan.Want("saved", "edit_plan", args{"edits": []args{{"old": "takes money, and", "new": "takes payment, and"}}})
		b.until(`document.querySelector("#document ins")?.textContent === "payment" && document.querySelector("#document del").textContent === "money"`)
		b.use("#document ins", `e.scrollIntoView({block: "center"})`)
		b.audit("changed")
		b.press("#hide-changes", kb.Enter)
		b.until(`!document.querySelector("#document ins")`)

		b.press("#assume", "Euros only.\t"+kb.Enter)
		b.until(`document.querySelector("#assumption-1")`)
		b.press("#unassume-0", kb.Enter)
		b.until(`!document.querySelector("#assumption-1")`)
		testkit.Equal(t, "assumptions", apptest.JSON(s.plan.Now().Document.Assumptions), `[{"confirmed":false,"text":"Euros only."}]`)
	})
}

func TestBrowserKeepsTheFocusWhileThePlanChanges(t *testing.T) {
	s := newScene(t, ledger, withSnapshots)
	save(s.plan, ledgerPlan)
	b := signedInTab(s)
	act(b, chromedp.Navigate(s.URL+"/plans/"+s.plan.ID.String()))
	changePlan := func() {
		revision := s.plan.Now().Revision + 1
		save(s.plan, fmt.Sprintf("Revision %d cites `README.md:1`.\n\n%s", revision, ledgerPlan))
		b.until(fmt.Sprintf(`document.querySelector("[data-revision]").dataset.revision === "%d"`, revision))
	}
	for _, element := range []string{
		`[...document.querySelectorAll("#document a.cite")].filter(e => e.textContent.includes("ledger.go:4-6"))[1]`,
		`document.querySelector("#assume")`,
		`document.querySelector("#legend summary")`,
	} {
		b.until(element)
		b.use("html", element+".focus()")
		changePlan()
		b.until("document.activeElement === " + element)
	}

	b.keys("n")
	b.shows("1 of 2")
	changePlan()
	b.keys("n")
	b.until(`document.querySelector("#peek-count").textContent === "2 of 2"`)
	changePlan()
	b.keys(kb.Escape)
	b.until(`document.activeElement.textContent.includes("pay/ledgr.go") && document.activeElement.matches(".cite")`)
}

func TestBrowserEditorPreviews(t *testing.T) {
	atEachLatency(t, func(t *testing.T, open func(scene) tab) {
		s := newScene(t, ledger)
		b, path := open(s), "/plans/"+s.plan.ID.String()
		b.visit(path)
		b.shows("claude mcp add --transport http groundplan " + s.URL + "/mcp")
		b.shows("groundplan push plan.md --plan " + s.plan.ID.String())
		b.shows("GROUNDPLAN_MODEL=")
		testkit.Lacks(t, b.text(), "Send a message")
		b.audit("ways")

		b.visit(path + "/edit")
		b.press("[name=body]", "See `pay/ledger.go:900`.")
		b.until(`document.querySelector("#preview .is-wrong")`)
		b.press("#new-assumption", "One\t"+kb.Enter+"Two\t"+kb.Enter)
		b.press("[data-remove]", kb.Enter)
		b.until(`document.querySelector("#preview .assumptions")?.innerText.trim().startsWith("Two")`)
		b.audit("preview")
		b.use("#new-assumption", `e.value = "x".repeat(2001)`)
		b.press("#save", kb.Enter)
		b.shows("Assumption 2 has 2001 characters")
		testkit.Equal(t, "revision", s.plan.Now().Revision, 0)
	})
}

func TestBrowserConversation(t *testing.T) {
	atEachLatency(t, func(t *testing.T, open func(scene) tab) {
		model := modelfake.Start(t)
		s := turnScene{scene: newScene(t, ledger, append(model.Env("anthropic"), withSnapshots)...), model: model}
		look := calls("get_file_contents", `{"path": "pay/ledger.go", "startLine": 4, "endLine": 6}`, "search_code", `{"query": "Refund"}`,
			"get_file_contents", `{"path": "pay/absent.go"}`)
		s.play(look, step{Text: "It is **simple**: see `pay/ledger.go:4` and `pay/ledger.go:400`."},
			step{Text: "So **far** so good", Stall: true}, step{Status: http.StatusBadRequest}, step{Text: "Second time lucky."})
		b := open(s.scene)
		b.visit("/plans/" + s.plan.ID.String())
		b.press("#composer textarea", "Add refunds"+kb.Enter)
		b.until(`document.querySelector("#log a.cite[data-state=verified]") && document.querySelector("#log .is-wrong")`)
		testkit.Lacks(t, b.text(), "Read pay/ledger.go")
		b.shows("Explored the code: 2 reads, 1 search")
		b.press(".calls summary", kb.Enter)
		b.shows("Read pay/ledger.go, lines 4-6")
		b.shows("Could not read pay/absent.go: it is not there")

		b.press("#composer textarea", "More"+kb.Enter)
		b.until(`document.querySelector("[data-running] strong")?.textContent === "far"`)
		b.press("#stop", kb.Enter)
		b.shows("Stopped.")
		act(b, chromedp.Reload())
		b.shows("So far so good")

		b.press("#composer textarea", "Again"+kb.Enter)
		b.until(`document.querySelector("#retry")`)
		b.audit("conversation")
		b.press("#retry", kb.Enter)
		b.shows("Second time lucky.")

		for i := range 17 {
			s.play(step{Text: "Heard."})
			s.plan.Say(fmt.Sprint("Message ", i))
		}
		b.shows("Message 16")
		b.until(`!document.querySelector("[data-running]")`)
		b.press("#log [rel=next]", kb.Enter)
		b.shows("Add refunds")
		b.press("#log [rel=prev]", kb.Enter)
		b.shows("Message 16")
	})
}

func TestBrowserRecoversByItself(t *testing.T) {
	atEachLatency(t, func(t *testing.T, open func(scene) tab) {
		model, pause := modelfake.Start(t), make(chan struct{})
		s := turnScene{scene: newScene(t, shop, model.Env("anthropic")...), model: model}
		s.play(step{Text: "Half an answer.", Pause: pause})
		b, path := open(s.scene), "/plans/"+s.plan.ID.String()
		b.visit(path)
		b.press("#composer textarea", "Go"+kb.Enter)
		b.shows("Half an answer.")
		b.use("html", `const send = fetch; window.fetch = () => { window.fetch = send; return Promise.reject(new TypeError("Failed to fetch")) }`)
		close(pause)
		b.until(`!document.querySelector("[data-running]") && document.querySelector("#offline").hidden`)

		b.front.goDown()
		b.shows("This page keeps trying")
		b.press("#composer textarea", "Kept\t"+kb.Enter)
		b.until(`!document.querySelector("#trouble").hidden`)
		testkit.Lacks(t, b.text(), "Failed to fetch")
		b.audit("outage")
		save(s.plan, "Written meanwhile.")
		b.front.comeBack()
		b.shows("Written meanwhile.")
		b.until(`document.querySelector("#offline").hidden`)
		b.holds("#composer textarea", "Kept")

		last := b
		for range 7 { // one more than a browser has connections
			last = b.another()
			last.visit(path)
			last.use("html", `Object.defineProperty(document, "hidden", {value: false})`) // as if each had a window of its own
		}
		last.visit(path + "/source")
		last.shows("README.md")
		b.use("html", `Object.defineProperty(document, "hidden", {value: false}); document.dispatchEvent(new Event("visibilitychange"))`)
		last.visit(path)
		save(s.plan, "Seen everywhere.")
		b.shows("everywhere")

		s.Exec("DELETE FROM sessions")
		b.front.CloseClientConnections()
		last.shows("You have been signed out")
		testkit.Lacks(t, last.text(), "API key")
	})
}
