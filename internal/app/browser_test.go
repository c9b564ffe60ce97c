//go:build browser

package app_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/account/signin"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/modelfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const refundPlan = "# Refunds\n\nLet support refund an order, in whole or in part.\n\n## Today\n\n`src/order.go:3-5` totals an order, and nothing records what was paid back. " +
	"The shop's purpose is in `README.md:3`.\n\n## Steps\n\n1. Add `src/refund.go` (new), with a `Refund` that cannot exceed the total.\n2. Subtract refunds in `src/order.go:4`.\n3. Cover both in `src/order_test.go` (new).\n"

func TestBrowserFromSignInToHandoff(t *testing.T) {
	t.Parallel()
	w, model := apptest.NewWorld(t), modelfake.Start(t)
	w.UseApp(githubfake.AppOptions{}).Install("acme")
	ada := w.GitHub.AddUser("ada")
	addRepositories(w.GitHub, ada, 400)
	repo := w.GitHub.MustAddRepo(githubfake.RepoOptions{Name: "acme/shop", Private: true, Members: []*githubfake.User{ada}, Source: shop, PushedAt: time.Unix(1e9, 0)})
	s := turnScene{scene: scene{Replica: w.Start(append(model.Env("anthropic"), withSnapshots)...)}, model: model}
	front := newFront(s.scene, 0)
	b := openTab(t)

	act(b, chromedp.Navigate(s.URL))
	b.audit("signin")
	b.click(".primary")
	b.click("[value=ada]")
	b.click("[value=connect]")
	b.click("[value=ada]")
	b.until(`document.querySelector("groundplan-picker")?.shadowRoot?.textContent.includes("of 401 ")`)
	b.press("[name=name]", "Add refunds")
	b.press("groundplan-picker", "acme/nope"+kb.Enter)
	b.shows("no repository named acme/nope")
	b.until(`document.querySelector("groundplan-picker").shadowRoot.textContent.includes("of 401 ")`)
	b.press("groundplan-picker", kb.End+strings.Repeat(kb.Backspace, 4)+"sh")
	b.audit("home")
	b.press("groundplan-picker", kb.ArrowDown+kb.Enter+kb.Enter)
	b.shows("acme/shop · main @ " + repo.Head()[:7])
	path := act(b, chromedp.Evaluate[string]("location.pathname"))

	pause := make(chan struct{})
	look := calls("search_code", `{"query": "Total"}`, "get_file_contents", `{"path": "src/order.go"}`)
	write := calls("update_plan", apptest.JSON(args{"body": refundPlan, "assumptions": []args{{"text": "A refund goes back to the card that paid."}}}))
	look.Text, write.Text, write.Pause = "I will look at how orders are totalled.", "Orders have one total, so refunds can sit beside it.", pause
	s.play(look, write, step{Text: "The plan is saved. One question: do refunds always go back to the card that paid? I assumed so."}, step{Text: "On and on", Stall: true})
	act(b, chromedp.Navigate(front.URL+path))
	b.press("#composer textarea", "Let support refund an order"+kb.Enter)
	b.shows("sit beside it")
	act(b, chromedp.Reload())
	b.shows("sit beside it")
	front.CloseClientConnections()
	close(pause)
	b.shows("5 citations found")
	b.until(`!document.querySelector("[data-running]") && document.querySelectorAll(".call").length === 3`)
	b.click("#assumption-0")
	b.shows("Confirmed by a person")
	b.until(`document.querySelector("#trouble").hidden`)
	b.audit("plan")
	b.press("#composer textarea", "More"+kb.Enter)
	b.shows("On and on")
	b.click("#stop")
	b.shows("Stopped.")
	b.click("#document a.cite")
	b.click("#peek-name")
	b.until(`document.querySelectorAll("#lines .marked").length === 3`)
	b.audit("source")

	act(b, chromedp.Navigate(s.URL+path+"/edit"))
	b.use("[name=body]", `e.value += "My own words"`)
	s.Exec("INSERT INTO revisions SELECT account_id, plan_id, 3, 'model', 'm', body || 'Their words', assumptions FROM revisions WHERE number = 2")
	s.Exec("UPDATE plans SET revision = 3")
	b.click("#save")
	b.shows("+Their words")
	b.audit("edit")
	b.click("#save")
	b.shows("Revision 4")
	b.shows("My own words Their words")

	repo.MustPush("main", githubfake.Text("src/order.go", "package order\n\nfunc Total() int {\n\treturn 1\n}\n"))
	act(b, chromedp.Reload())
	b.shows("main has moved on")
	client := s.Client("").Register(nil)
	for name, page := range map[string]string{
		"drift": path + "/drift", "search": path + "/search?q=o", "folder": path + "/source", "history": path + "/history", "reads": path + "/reads",
		"revisions": path + "/revisions?number=2", "handoff": path + "/handoff",
		"change": path + "/change?against=main", "settings": "/settings", "consent": client.AuthorizePath(), "reference": "/reference",
	} {
		act(b, chromedp.Navigate(s.URL+page))
		testkit.Lacks(t, b.text(), "That did not work")
		b.audit(name)
	}
	act(b, chromedp.Navigate(s.URL+path+"/handoff"))
	b.use("[data-copy]", "navigator.clipboard.writeText = async text => { window.copied = text }; e.click()")
	b.until(`window.copied?.includes("/src/order.go#L3-L5") && document.body.innerText.includes("Copied")`)

	repo.Withdraw(ada)
	act(b, chromedp.Navigate(s.URL+path+"/source?path=src/order.go"))
	b.shows("was withdrawn")
	testkit.Lacks(t, b.text(), "func Total")
	act(b, chromedp.Navigate("about:blank"))
}

// signedInTab is a tab with a session of the scene's user.
func signedInTab(s scene) tab {
	link, err := s.SignIn.Link(context.Background(), s.user.Account, "/")
	s.Must(err)
	b := openTab(s.T)
	act(b, chromedp.Navigate(link))
	return b
}

func TestBrowserShowsMarkupAsText(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)>`
	s := newScene(t, shop, withSnapshots)
	_, err := s.repo.Commit("main", markup, githubfake.Text(markup, markup))
	s.Must(err)
	plan, client := s.user.StartPlan("acme/shop"), s.Client("").Register(args{"client_name": markup, "redirect_uris": []string{"https://a.example/"}})
	save(plan, markup+"\n\nA "+markup+" [link](javascript:alert(1)) <javascript:alert(2)> ![x](http://127.0.0.1:1/x.png)", args{"text": markup})
	b, path := signedInTab(s), "/plans/"+plan.ID.String()
	check := func(pages ...string) {
		for _, page := range pages {
			act(b, chromedp.Navigate(s.URL+page))
			b.shows(markup)
			testkit.Equal(t, "live markup in "+page, act(b, chromedp.Evaluate[int](`document.querySelectorAll("img:not(.brand img), [href^=javascript]").length`)), 0)
		}
	}
	check(path+"/source", path+"/source?path="+markup, path+"/search?q=img", path+"/history", path+"/revisions", client.AuthorizePath(), path)
	b.shows("javascript:alert(1)")
	plan.Do(http.MethodPatch, plan.Path(""), args{"name": markup}).Want(200)
	check("/", path+"/drift")
}

func TestBrowserExplainsWhatWasNotDone(t *testing.T) {
	s := newScene(t, shop)
	b, path := signedInTab(s), "/plans/"+s.plan.ID.String()
	for page, explanation := range map[string]string{
		"/nowhere":                              "There is no page at this address",
		signin.LinkPath + "?ticket=used":        "That did not work",
		path + "/source?path=README.md&from=99": "has no line 99",
		path + "/change?against=https://gitlab.example/acme/shop/pull/1":  "is on gitlab.example",
		path + "/change?against=" + s.GitHub.URL() + "/acme/other/pull/1": "is not in acme/shop",
	} {
		act(b, chromedp.Navigate(s.URL+page))
		b.shows(explanation)
	}
	act(b, chromedp.Navigate(s.URL+path+"/edit"))
	b.use("[name=body]", `e.value = "My own words"`)
	s.Exec("DELETE FROM sessions")
	b.click("#save")
	b.shows("nothing was saved")
	b.until(`document.querySelector("textarea").value === "My own words"`)
	b.audit("unsaved")
	act(b, chromedp.Navigate(s.URL+"/nowhere"))
	b.audit("problem")
}

func TestBrowserPickerOnAnotherOrigin(t *testing.T) {
	var page string
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, page) }))
	defer host.Close()
	s := newScene(t, shop, "GROUNDPLAN_ALLOWED_ORIGINS="+host.URL)
	page = fmt.Sprintf(`<!doctype html><script src="%s/assets/picker.js"></script><groundplan-picker api="%[1]s"></groundplan-picker>
		<script>document.querySelector("groundplan-picker").token = () => %q; addEventListener("repository-picked", e => window.picked = e.detail)</script>`, s.URL, s.user.Key)
	b := openTab(t)
	act(b, chromedp.Navigate(host.URL))
	b.until(`document.querySelector("groundplan-picker").shadowRoot.textContent.includes("Private")`)
	b.press("groundplan-picker", s.GitHub.URL()+"/Acme/shop/pulls"+kb.Enter)
	b.until(`window.picked?.name === "shop"`)
}

// BenchmarkBrowser weighs the largest pages, and times the picker's keys and the frames of a scroll.
func BenchmarkBrowser(t *testing.B) {
	code, err := os.ReadFile(testkit.GoSource(t, "net/http/h2_bundle.go"))
	if err != nil {
		t.Fatal(err)
	}
	s := newScene(t, githubfake.Files(githubfake.Text("a.go", strings.Join(strings.SplitAfter(string(code), "\n")[:10_000], ""))))
	addRepositories(s.GitHub, s.user.GitHub, 2999)
	var body strings.Builder
	for i, line := range strings.Split(string(code), "\n") {
		if prose, isComment := strings.CutPrefix(strings.TrimSpace(line), "// "); isComment {
			fmt.Fprintf(&body, "%s `a.go:%d`\n\n", prose, i)
		}
	}
	save(s.plan, strings.ToValidUTF8(strings.Repeat(body.String(), 2)[:200_000], ""))
	b := signedInTab(s)
	measured := func(script string) float64 {
		b.use("html", "window.figure = null; (async () => {"+script+"})().then(figure => window.figure = figure)")
		b.until("window.figure")
		return act(b, chromedp.Evaluate[float64]("figure"))
	}
	for t.Loop() {
		act(b, chromedp.Navigate(s.URL))
		b.click("#start summary")
		b.until(`document.querySelector("groundplan-picker").shadowRoot.textContent.includes("of 3000 ")`)
		t.ReportMetric(measured(`const input = document.querySelector("groundplan-picker").shadowRoot.querySelector("input"); let worst = 0;
			for (const key of "acme/r2999") { const start = performance.now(); input.value += key; input.oninput(); input.offsetHeight; worst = Math.max(worst, performance.now() - start) } return worst`), "slowest-key-ms")
		for name, page := range map[string]string{"plan": "", "file": "/source?path=a.go"} {
			act(b, chromedp.Navigate(s.URL+"/plans/"+s.plan.ID.String()+page))
			t.ReportMetric(measured(`return performance.getEntries().reduce((sum, entry) => sum + (entry.encodedBodySize && !entry.name.includes("/api/") ? entry.encodedBodySize : 0), 0) / 1000`), name+"-KB")
			t.ReportMetric(measured(`const pane = document.scrollingElement, times = [];
				for (let i = 0; i < 100; i++) { const start = performance.now(); pane.scrollTop += 300; await new Promise(requestAnimationFrame); times.push(performance.now() - start) }
				return times.sort((a, b) => a - b)[94]`), name+"-p95-frame-ms")
		}
	}
}
