//go:build browser

package app_test

import (
	"context"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/modelfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// retype replaces a part of a field, as typing does.
func (b tab) retype(selector, old, text string) {
	b.t.Helper()
	b.use(selector, "e.setRangeText("+apptest.JSON(text)+", e.value.indexOf("+apptest.JSON(old)+"), e.value.indexOf("+apptest.JSON(old)+") + "+
		apptest.JSON(len(old))+`); e.dispatchEvent(new Event("input", {bubbles: true}))`)
}

func (b tab) holds(selector, value string) {
	b.t.Helper()
	b.until("document.querySelector(" + apptest.JSON(selector) + ")?.value === " + apptest.JSON(value))
}

func TestBrowserKeepsAndMergesAnEdit(t *testing.T) {
	s := newScene(t, shop)
	save(s.plan, refundPlan, args{"text": "Cards only."})
	b, path := signedInTab(s), "/plans/"+s.plan.ID.String()
	act(b, chromedp.Navigate(s.URL+path+"/edit"))
	b.retype("[name=body]", "# Refunds", "# Partial refunds")
	b.retype("[name=name]", "A plan", "Renamed")
	b.click("[name=confirmed]")
	b.press("#new-assumption", "Mine.")
	mine := strings.Replace(refundPlan, "# Refunds", "# Partial refunds", 1)

	b.click(`.tabs a[href$="/source"]`)
	b.shows("README.md")
	save(s.plan, refundPlan+"4. Tell the customer.\n", args{"text": "Cards only."}, args{"text": "Theirs."})
	b.use("html", "history.back()")
	b.shows("your unsaved changes")
	act(b, chromedp.Navigate(s.URL+path))
	b.shows("You have unsaved changes")
	b.click("#unsaved a")
	b.holds("[name=body]", mine)
	act(b, chromedp.Reload())
	b.holds("[name=body]", mine)
	b.audit("restored")
	b.click("#save")
	b.shows("Revision 3")
	now := s.plan.Now()
	testkit.Equal(t, "name", now.Name, "Renamed")
	testkit.Equal(t, "document", now.Document, api.PlanDocument{Body: mine + "4. Tell the customer.\n", Assumptions: []api.Assumption{
		{Text: "Cards only.", Confirmed: true, ConfirmedBy: "person", ConfirmedByLogin: "ada"}, {Text: "Mine."}, {Text: "Theirs."},
	}})
	testkit.Lacks(t, b.text(), "unsaved")

	act(b, chromedp.Navigate(s.URL+path+"/edit"))
	b.retype("[name=body]", "in whole or in part", "within 30 days")
	b.retype("[name=body]", "Tell the", "Email the")
	b.retype("[name=body]", "## Today", "## Now")
	theirs := strings.NewReplacer("in whole or in part", "once", "Tell the", "Call the", "## Steps", "## Work").Replace(now.Document.Body)
	save(s.plan, theirs)
	b.click("#save")
	b.shows("Not saved yet")
	b.until(`document.querySelectorAll(".overlaps fieldset").length === 2`)
	b.audit("overlaps")
	b.click(".overlaps fieldset:nth-of-type(1) [value=mine]")
	b.click(".overlaps fieldset:nth-of-type(2) [value=theirs]")
	b.click(".overlaps button")
	b.shows("Revision 5")
	testkit.Equal(t, "body", s.plan.Now().Document.Body, strings.NewReplacer("once", "within 30 days", "## Today", "## Now").Replace(theirs))
	testkit.Lacks(t, b.text(), "unsaved")

	act(b, chromedp.Navigate(s.URL+path+"/edit"))
	b.retype("[name=name]", "Renamed", "Not wanted")
	act(b, chromedp.Reload())
	b.click("#discard")
	b.holds("[name=name]", "Renamed")
}

func TestBrowserKeepsAMessage(t *testing.T) {
	model := modelfake.Start(t)
	s := turnScene{scene: newScene(t, shop, model.Env("anthropic")...), model: model}
	s.play(step{Text: "Heard."}, step{Text: "Heard again."})
	b := signedInTab(s.scene)
	const box = "#composer textarea"
	act(b, chromedp.Navigate(s.URL+"/plans/"+s.plan.ID.String()))
	b.press(box, "First")
	act(b, chromedp.Reload())
	b.holds(box, "First")

	// The request waits until more has been typed.
	b.use("html", `const send = fetch, held = new Promise(go => window.release = go);
		window.fetch = async (...all) => { await held; return send(...all) }`)
	b.press(box, kb.End+kb.Enter+kb.Enter+"Second")
	b.use("html", "release()")
	b.shows("Heard.")
	b.holds(box, "Second")
	act(b, chromedp.Reload())
	b.holds(box, "Second")

	// The server takes the message, and its answer is lost. The page may ask for a part first, at any moment.
	b.until(`!document.querySelector("#send").disabled`)
	b.use("html", `const send = fetch; window.fetch = async (address, options) => {
		if (options?.method !== "POST") return send(address, options);
		window.fetch = send;
		await send(address, options);
		throw new Error("lost");
	}`)
	b.click("#send")
	b.shows("Heard again.")
	b.until(`!document.querySelector("#send").disabled`)
	b.holds(box, "Second")
	b.click("#send")
	b.holds(box, "")
	testkit.Equal(t, "messages", apptest.Column[string](s.World, "SELECT message FROM turns ORDER BY number"), []string{"First", "Second"})
}

func TestBrowserFormsActOnceAndForTheirAccount(t *testing.T) {
	s := newScene(t, shop)
	b := signedInTab(s)
	act(b, chromedp.Navigate(s.URL+"/settings"))
	b.press("[name=name]", "twice")
	b.use("[value=create-key]", `fetch("", {method: "POST", body: new URLSearchParams(new FormData(e.form, e))}).then(() => e.click())`)
	b.shows("Copy the key now")
	s.Client(act(b, chromedp.Evaluate[string](`document.querySelector("#new-key").value`))).Visit("/api/plans").Want(200)
	testkit.Equal(t, "keys", apptest.Column[int](s.World, "SELECT count(*) FROM api_keys WHERE name = 'twice'"), []int{1})

	link, err := s.SignIn.Link(context.Background(), s.NewAccount("bob").Account, "/")
	s.Must(err)
	b.use("[name=confirm]", `e.value = "delete"; fetch(`+apptest.JSON(link)+`)
		.then(() => document.querySelector("[value=delete-account]").click())`)
	b.shows("now signed in as bob")
	b.audit("other-account")
	testkit.Equal(t, "accounts", apptest.Column[string](s.World, "SELECT name FROM accounts ORDER BY name"), []string{"ada", "bob"})
}

func TestBrowserPostsAReplyOnceAndADraftWhereItWasMeant(t *testing.T) {
	s := newScene(t, shop)
	save(s.plan, "Ship it. Run the tests.\n\nPay it. Run the tests.\n")
	first := comment(s.plan, args{"body": "Why?"})
	before, path := newFront(s, 0), "/plans/"+s.plan.ID.String()
	b := signedInTab(s)
	b.front = before
	b.visit(path)

	before.losesAnswers.Store(true)
	b.press("#reply-"+first.ID.String(), "Because.")
	b.click("[value=reply]")
	b.until(`document.querySelectorAll(".thread .comment").length === 2 && !document.querySelector("#trouble").hidden`)
	before.losesAnswers.Store(false)
	b.visit(path)
	b.holds("#reply-"+first.ID.String(), "Because.")
	b.click("[value=resolve]")
	b.shows("resolved")
	testkit.Equal(t, "comments", apptest.Column[string](s.World, "SELECT body FROM comments ORDER BY created_at"), []string{"Why?", "Because."})

	b.use("[data-text] p:last-of-type", `getSelection().setBaseAndExtent(e.firstChild, 8, e.firstChild, 21)`)
	b.until(`!document.querySelector("#comment-on").hidden`)
	comment(s.plan, args{"body": "Meanwhile", "quote": "Ship it"}) // the plan is drawn anew, under the selection
	b.shows("Meanwhile")
	testkit.Equal(t, "selected", act(b, chromedp.Evaluate[string]("String(getSelection())")), "Run the tests")
	b.click("#comment-on")
	b.press("#new-body", "Which ones?")
	b.visit(path)
	b.click("[value=comment]")
	b.until(`document.querySelector("[data-text] p:last-of-type mark.passage")?.parentElement.textContent.startsWith("Pay it.")`)
}

// closeForGood closes a tab as a crash does, with no word to its page, and waits until the browser has let go of its drafts.
func (b tab) closeForGood(watcher tab) {
	b.t.Helper()
	lock := act(b, chromedp.Evaluate[string](`"tab " + sessionStorage.getItem("tab")`))
	if err := chromedp.Cancel(b.ctx); err != nil {
		b.t.Fatal(err)
	}
	watcher.until(`(navigator.locks.query().then(({held}) => window.held = held.map(lock => lock.name)), window.held?.includes(` +
		apptest.JSON(lock) + `) === false)`)
	watcher.use("html", "delete window.held")
}

func TestBrowserKeepsTheDraftsOfClosedTabsForTheirAccount(t *testing.T) {
	s := newScene(t, shop)
	save(s.plan, refundPlan)
	bob := s.NewAccount("bob")
	home, path := signedInTab(s), s.URL+"/plans/"+s.plan.ID.String()
	open := func(address string) tab {
		b := home.another()
		act(b, chromedp.Navigate(address))
		return b
	}
	first := open(path + "/edit")
	first.retype("[name=name]", "A plan", "First")
	second := open(path + "/edit")
	second.shows("Refunds") // the preview, which the script asks for once it has looked for a draft
	second.holds("[name=name]", "A plan")
	second.retype("[name=name]", "A plan", "Second")
	commenter := open(path)
	commenter.retype("#new-body", "", "A secret thought")
	for _, b := range []tab{first, second, commenter} {
		b.closeForGood(home)
	}

	signInAs := func(who account.ID) {
		link, err := s.SignIn.Link(context.Background(), who, "/")
		s.Must(err)
		home.click(`[action="/sign-out"] button`)
		home.until(`!document.body.dataset.account`)
		act(home, chromedp.Navigate(link))
	}
	signInAs(bob.Account)
	home.use("html", `import("/assets/drafts.js").then(({storedAfter}) => window.drafts = storedAfter(""))`)
	home.until(`window.drafts?.length === 0`)
	signInAs(s.user.Account)

	next := open(path + "/edit")
	next.holds("[name=name]", "Second")
	next.click("#discard")
	next.holds("[name=name]", "First")
	next.click("#save")
	next.shows("First")
	next.holds("#new-body", "A secret thought")
	next.click("[value=comment]")
	next.until(`document.querySelector(".thread") && localStorage.length === 0`)
}
