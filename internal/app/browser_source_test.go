//go:build browser

package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/domsnapshot"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// drawn returns the pieces of text that the browser has laid out, in order. Unlike the DOM, they include what styles generate.
func (b tab) drawn() string {
	snapshot, err := chromedp.Call(b.ctx, domsnapshot.CaptureSnapshot, domsnapshot.CaptureSnapshotParams{ComputedStyles: []string{}})
	if err != nil {
		b.t.Fatal(err)
	}
	var pieces []string
	for _, text := range snapshot.Documents[0].Layout.Text {
		if text >= 0 {
			pieces = append(pieces, snapshot.Strings[text])
		}
	}
	return strings.Join(pieces, "|")
}

func (b tab) clickNumber(line string, options ...chromedp.MouseOption) {
	box := act(b, chromedp.Evaluate[[]float64](`(box => [box.x + 30, box.y + 8])(document.querySelector("#`+line+`").getBoundingClientRect())`))
	act(b, chromedp.MouseClickXY(box[0], box[1], options...))
}

// shortcut presses a key that leads to a field, and types there. The driver would type the key itself too.
func (b tab) shortcut(key, text string) {
	b.keys(key)
	b.use("input:focus", "e.select()")
	b.keys(text)
}

func TestBrowserSource(t *testing.T) {
	atEachLatency(t, func(t *testing.T, open func(scene) tab) {
		s := newScene(t, githubfake.Files(
			githubfake.Text("notes/long.txt", numbered("long", 1000)), githubfake.Text("README.md", "# Shop\n\nSells **things**.\n"),
			githubfake.Text("src/pay/Ledger.go", "package pay\n\n// Charge takes money.\nfunc Charge() {\n\tneedle()\n\tneedle()\n}\n"),
			githubfake.Text("wide.txt", strings.Repeat("x", 700_000)+"\nthe needle\n"),
		), withSnapshots)
		b, path := open(s), "/plans/"+s.plan.ID.String()
		b.visit(path + "/source?path=notes/long.txt#L688")
		b.until(`document.querySelector("#L688.marked")?.checkVisibility({contentVisibilityAuto: true})`)
		testkit.Contains(t, b.drawn(), "|688|long line 688")
		b.until(`scrollY > 1000 && document.querySelector(".file-bar").getBoundingClientRect().top === 0`)
		b.shows("13.9 KB")
		b.clickNumber("L690")
		b.clickNumber("L694", chromedp.ButtonModifiers(chromedp.ModifierShift))
		b.until(`location.hash === "#L690-L694" && document.querySelectorAll(".marked").length === 5`)
		b.shortcut("l", "12-14"+kb.Enter)
		b.use("html", "navigator.clipboard.writeText = async text => { window.copied = text }")
		b.keys(kb.Enter)
		b.until("window.copied === '`notes/long.txt:12-14`'")

		b.until(`document.querySelector("#tree [aria-current]")?.innerText === "long.txt"`)
		b.shortcut("t", "pay/ledg"+kb.Enter)
		b.shows("takes money")
		b.press(".pane summary", kb.Enter)
		b.press(`.pane a[href="#L4-L7"]`, kb.Enter)
		b.until(`document.querySelectorAll(".marked").length === 4`)
		b.press("#tree details:not([open]) summary", kb.Enter)
		b.shows("long.txt")
		b.audit("file")
		b.visit(path + "/source?path=README.md")
		b.until(`document.querySelector(".file .prose strong")`)

		b.visit(path + "/search")
		b.press("[name=q]", "needle"+kb.Enter)
		b.shows("3 matching lines in 2 files")
		b.until(`document.querySelectorAll(".hits mark").length === 3 && document.querySelector(".hits").innerText.includes("func Charge")`)
		b.audit("hits")
		b.press("section:last-of-type .hits a", kb.Enter)
		b.until(`document.querySelector(".marked")?.textContent === "the needle"`)
	})
}

func TestBrowserRevisionsDriftAndReads(t *testing.T) {
	atEachLatency(t, func(t *testing.T, open func(scene) tab) {
		s := newScene(t, ledger, withSnapshots)
		s.plan.Want("matches", "search_code", args{"query": "func Charge"})
		s.plan.Want("file", "get_file_contents", args{"path": "pay/ledger.go", "startLine": 4, "endLine": 6})
		for _, word := range []string{"first", "second", "third"} {
			save(s.plan, "# Refunds\n\nThe "+word+" idea rests on `README.md:3` and `pay/ledger.go:4-6`.\n")
		}
		b, path := open(s), "/plans/"+s.plan.ID.String()
		b.visit(path + "/revisions?base=1&number=3")
		b.until(`document.querySelector(".patch del").textContent + document.querySelector(".patch ins").textContent === "firstthird"`)
		b.audit("compare")
		b.visit(path + "/revisions?number=1&read")
		b.until(`document.querySelector(".sheet .h1") && document.querySelector(".sheet a.cite")`)
		b.audit("read")
		b.press("#restore", kb.Enter)
		b.until(`document.querySelector(".patch ins")?.textContent === "first"`)
		b.audit("restore")
		b.press("[value=restore]", kb.Enter)
		b.shows("Revision 4")

		s.repo.MustPush("main", githubfake.Remove("README.md"), githubfake.Text("pay/ledger.go", "package pay\n\n\nfunc Charge(euros int) error {\n\treturn nil\n}\n"))
		b.visit(path + "/drift")
		b.shows("All changes 2")
		b.shows("Sells things.") // the lost text
		b.until(`document.querySelector('.panel-bar a[href*="/blob/` + s.repo.Head() + `/"]')`)
		b.audit("drifted")
		b.press(`[href="?show=edited"]`, kb.Enter)
		b.until(`document.querySelectorAll(".panel").length === 1 && document.querySelector(".patch ins")`)

		b.visit(path + "/reads")
		b.shows("Searched for func Charge")
		b.shows("Read pay/ledger.go, lines 4-6")
		testkit.Lacks(t, b.text(), "README.md")
		b.audit("machines")
		b.press(`[href="?by=everyone"]`, kb.Enter)
		b.shows("README.md")
	})
}

func TestBrowserGoesToWhatWasTyped(t *testing.T) {
	files := []githubfake.File{
		githubfake.Text("src/app.py", "def first():\n    pass\n\ndef second():\n    pass\n"+numbered("# app", 700)),
		githubfake.Text("test.py", "# The one at the top\n"), githubfake.Text("my notes.txt", "With a space\n"),
	}
	for i := range 510 { // more than one listing holds, and all before test.py
		files = append(files, githubfake.Text(fmt.Sprintf("a/%d/test.py", i), "# Another\n"))
	}
	s := newScene(t, githubfake.Files(files...), withSnapshots)
	b := signedInTab(s)
	act(b, chromedp.Navigate(s.URL+"/plans/"+s.plan.ID.String()+"/source"))
	for _, each := range []struct{ typed, selector, text string }{
		{"test.py", "#L1", "The one at the top"},
		{"./my notes.txt", "#L1", "With a space"},
		{"src", ".entries a", "app.py"},
		{"`app.py:688`", "#L688.marked", "app line 683"},
	} {
		b.shortcut("t", each.typed+kb.Enter)
		b.reads(each.selector, each.text)
	}

	b.use("html", "navigator.clipboard.writeText = async text => { window.copied = text }")
	copies := func(citation string) {
		b.sees("#copy-citation")
		b.press("#copy-citation", kb.Enter)
		b.until("window.copied === '`src/app.py:" + citation + "`'")
	}
	b.press(".pane summary", kb.Enter)
	b.press(`.pane a[href="#L4-L5"]`, kb.Enter)
	b.sees("#L4.marked")
	copies("4-5")
	b.use("html", "history.back()")
	b.sees("#L688.marked")
	copies("688")

	b.shortcut("l", "9999"+kb.Enter)
	b.reads("#missing-line", "The file has no line 9999. It ends at line 705.")
	b.until(`!document.querySelector(".marked") && !document.querySelector("#copy-citation").checkVisibility()`)
	b.keys("700-9999" + kb.Enter)
	b.sees("#L705.marked")
	b.reads("#missing-line", "no line 9999")
	copies("700-705")
	b.shortcut("t", "/src/app.py#L9000"+kb.Enter)
	b.reads("#missing-line", "no line 9000")
	b.until(`!document.querySelector(".marked")`)
}

func TestBrowserSaysWhatWasNotDoneInAPersonsWords(t *testing.T) {
	s := newPageScene(t, shop)
	s.play(calls("get_file_contents", `{"path": "absent.go"}`), calls("edit_plan", `{"edits": 1}`), step{Text: "That failed."})
	s.plan.Say("Go on")
	b := signedInTab(s.scene)
	act(b, chromedp.Navigate(s.URL+s.path))
	b.reads(".call", "Could not read absent.go: it is not there")
	b.reads(".call:last-of-type", "Could not edit the plan: the request was not valid")
	act(b, chromedp.Navigate(s.URL+s.path+"/reads"))
	b.reads(".list p", "Could not read absent.go: it is not there")
	b.audit("unread")
	act(b, chromedp.Navigate(s.URL+s.path+"/source?path=src/../README.md"))
	b.reads(".file .notice", "from the repository's root")
	testkit.Lacks(t, b.text(), "get_file_at", "Call ")
}
