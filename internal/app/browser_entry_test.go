//go:build browser

package app_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestBrowserListConsentAndSettings(t *testing.T) {
	atEachLatency(t, func(t *testing.T, open func(scene) tab) {
		s := newScene(t, shop)
		s.plan.Do(http.MethodPatch, s.plan.Path(""), args{"name": "The oldest"}).Want(200)
		s.Exec(`INSERT INTO plans (account_id, id, name, repository_id, repository_owner, repository_name, branch, commit_id)
			SELECT account_id, gen_random_uuid(), 'Another', repository_id, repository_owner, repository_name, branch, commit_id
			FROM plans, generate_series(1, 101)`)
		b := open(s)
		b.visit("/")
		b.press("[rel=next]", kb.Enter)
		b.shows("The oldest")
		b.press(".plans li:last-child summary", kb.Enter+"\t"+kb.End+" one")
		b.audit("list")
		b.keys(kb.Enter)
		b.until(`document.querySelector("[rel=prev]") && !document.querySelector("[open].menu")`)
		b.press("[rel=prev]", kb.Enter)
		b.shows("The oldest one")
		b.visit("/?q=oldest")
		b.click("[value=archive]")
		b.shows("Only archived plans match")
		s.Exec("UPDATE plans SET updated_at = now() - interval '1 day' WHERE id = $1", s.plan.ID)

		back := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "Back at the client") }))
		defer back.Close()
		client := s.Client("").Register(args{"redirect_uris": []string{back.URL}})
		grantedPlans := func() []int {
			return apptest.Column[int](s.World, "SELECT coalesce(cardinality(plan_ids), -1) FROM oauth_grants ORDER BY created_at")
		}
		b.visit(client.AuthorizePath())
		b.press("[value=chosen]", " "+kb.Enter)
		b.shows("Tick at least one plan")
		testkit.Lacks(t, b.text(), "oldest")
		b.press("#find-plan", "oldest"+kb.Enter)
		b.shows("The oldest one")
		b.press("[name=plan]", " ")
		b.audit("chosen")
		b.keys(kb.Enter)
		b.until(`location.search.includes("code=")`)
		client.Exchange(act(b, chromedp.Evaluate[string](`new URLSearchParams(location.search).get("code")`)))
		b.visit(client.AuthorizePath())
		b.click("[value=chosen]")
		b.click("[name=plan]")
		b.press("[value=all]", " "+kb.Enter)
		b.until(`location.search.includes("code=")`)
		testkit.Equal(t, "plans of each grant", grantedPlans(), []int{1, -1})

		s.user.NewKey(api.ScopePlansRead)
		s.Exec("UPDATE api_keys SET expires_at = now() - interval '1 hour' WHERE name <> 'first key'")
		b.visit("/settings")
		b.shows("The oldest one")
		b.shows("Expired")
		b.click("[value='plans:read']")
		b.use("[name=days]", `e.value = "365"`)
		b.press("#keys [name=name]", "Mine"+kb.Enter)
		b.shows("Tick at least one thing")
		b.holds("#keys [name=name]", "Mine")
		b.holds("[name=days]", "365")
		b.audit("refused")
		b.visit("/?q=oldest&status=archived")
		b.click("[value=delete]")
		b.shows("No plan matches")

		b.visit("/nowhere")
		b.shows("There is no page at this address")
		b.shows("Inbox")
		b.visit(client.AuthorizePath())
		s.Exec("DELETE FROM sessions")
		b.press("[value=approve]", kb.Enter)
		b.shows("Your session has ended")
		b.until(`document.querySelector('main a[href^="/oauth/authorize?"]')?.href === location.href`)
	})
}

func TestBrowserPicker(t *testing.T) {
	atEachLatency(t, func(t *testing.T, open func(scene) tab) {
		var page string
		host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, page) }))
		defer host.Close()
		s := newScene(t, shop, "GROUNDPLAN_ALLOWED_ORIGINS="+host.URL)
		s.user.AddRepo("myoss/lib-fork", shop)
		s.user.AddRepo("acme/"+strings.Repeat("long", 24), shop)
		grace := s.NewUser("grace")
		grace.AddRepo("grace/own", shop)
		b := open(s)
		page = fmt.Sprintf(`<!doctype html><meta name="viewport" content="width=device-width"><script type="module" src="%s/assets/picker.js"></script>
			<form><groundplan-picker api="%[1]s" name="r" required></groundplan-picker></form>
			<script>const picker = document.querySelector("groundplan-picker"), form = document.forms[0]; picker.token = () => { throw new Error("no") };
			form.onsubmit = event => { event.preventDefault(); window.sent = new FormData(form).get("r") }</script>`, b.front.URL)
		says := func(text string) { b.until("picker.shadowRoot?.textContent.includes(" + apptest.JSON(text) + ")") }
		fresh := func(keys string) {
			b.use("form", "e.reset(); window.sent = undefined")
			b.until(`picker.value === ""`)
			b.press("groundplan-picker", keys)
		}
		act(b, chromedp.Navigate(host.URL))
		says("You could not be signed in")
		b.front.goDown()
		b.use("form", "picker.token = "+apptest.JSON(s.user.Key))
		says("Trying again")
		b.front.comeBack()
		says("3 of 3 repositories")
		act(b, chromedp.EmulateViewport(390, 800))
		b.until("document.documentElement.scrollWidth <= 390 && (list => list.scrollWidth <= list.clientWidth)(picker.shadowRoot.querySelector('ul'))")

		b.until("!form.checkValidity()")
		fresh("oss/lib" + kb.Enter)
		b.until(`window.sent === "oss/lib"`)
		fresh("https://gitlab.example/acme/shop" + kb.Enter)
		says("That address is on gitlab.example")
		b.until(`!window.sent && picker.value.startsWith("https:")`)
		fresh(s.GitHub.URL() + "/Acme/shop/pulls" + kb.Enter)
		b.until(`picker.value === "acme/shop"`)
		fresh(s.GitHub.URL() + "/acme/shop/tree/next" + kb.Enter)
		b.until(`window.sent?.endsWith("/acme/shop/tree/next")`)
		fresh("fork")
		b.use("form", "e.requestSubmit()")
		b.until(`window.sent === "myoss/lib-fork"`)
		fresh("fork" + kb.Escape)
		b.until(`picker.shadowRoot.querySelector("ul").hidden && new FormData(form).get("r") === "fork"`)

		// The first user's list arrives only after the token has become another's.
		fresh("")
		b.use("form", `const send = fetch; let release; const held = new Promise(go => release = go);
			window.fetch = async (address, {headers}) => {
				window.fetch = async (...all) => { const answer = await send(...all); setTimeout(release); return answer };
				const answer = await send(address, {headers}); picker.token = `+apptest.JSON(grace.Key)+`; await held; setTimeout(() => window.late = true, 50); return answer };
			picker.token = `+apptest.JSON(s.user.Key))
		b.until("window.late")
		says("1 of 1 repositories")
	})
}
