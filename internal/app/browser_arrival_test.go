//go:build browser

package app_test

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestBrowserKeepsALinkThroughSignInAndAnOutage(t *testing.T) {
	s := newWatchedScene(t, githubfake.Files(githubfake.Text("long.txt", numbered("long", 300))))
	s.app.Install("acme")
	s.repo.Grant(s.GitHub.AddUser("grace"))
	share(s.plan, "readers", "viewer")
	b := openTab(t)
	act(b, chromedp.Navigate(s.URL+"/plans/"+s.plan.ID.String()+"/source?path=long.txt#L250"))
	// Each trip fails once, after GitHub has sent the browser back.
	throughGitHub := func(start string, again ...string) {
		b.press(start, kb.Enter)
		b.sees("[value=grace]")
		mend := s.GitHub.Inject(githubfake.Fault{Path: "/user"})
		b.press("[value=grace]", kb.Enter)
		b.reads("[role=alert]", "GitHub gave no usable answer")
		mend()
		b.reads("a.primary", "Try again")
		b.press("a.primary", kb.Enter)
		for _, button := range append(again, "[value=grace]") {
			b.press(button, kb.Enter)
		}
	}
	throughGitHub("#with-github")
	b.reads("h1", "Connect GitHub to open a shared plan")
	throughGitHub("[value=connect]", "[value=connect]")
	b.reads("#L250.marked", "long line 250")
}

func TestBrowserKeepsALinkThroughARefusedToken(t *testing.T) {
	s := newScene(t, shop)
	grace := s.newTeammate("grace", s.repo.Grant)
	grace.Do(http.MethodDelete, "/api/github/connection", nil)
	share(s.plan, "readers", "viewer")
	link := s.URL + "/plans/" + s.plan.ID.String() + "#thread-" + comment(s.plan, args{"body": "Look here."}).ID.String()
	s.user = grace.User
	b := signedInTab(s)
	b.resize(390, 600)
	act(b, chromedp.Navigate(link))
	b.press("[name=token]", "not a token"+kb.Enter)
	b.reads("[role=alert]", "not a GitHub token")
	b.press("[name=token]", grace.Token+kb.Enter)
	b.until("location.href === " + apptest.JSON(link))
	b.shows("Look here.")
}

func TestBrowserShowsWhatAFormLedTo(t *testing.T) {
	s := newScene(t, shop, withPrivateWebhooks)
	b := signedInTab(s)
	isAt := func(selector string) { // :focus does not match in a window that has none
		b.until("document.activeElement.matches(" + apptest.JSON(selector) + ")")
		b.sees(selector)
	}
	for _, size := range [][2]int64{{390, 600}, {1280, 500}} {
		b.resize(size[0], size[1])
		send := func(section, field, text string) {
			act(b, chromedp.Navigate(s.URL+"/inbox")) // or the next would only scroll
			act(b, chromedp.Navigate(s.URL+"/settings#"+section))
			b.use(field, `e.closest("details")?.setAttribute("open", "")`)
			b.press(field, text+kb.Enter)
		}
		send("keys", "#keys [name=name]", "Mine")
		isAt("#keys #new-key")
		b.sees("#keys [data-copy]")
		send("keys", "[name=url]", "http://127.0.0.1:1/")
		isAt("#webhooks #new-key")
		send("keys", "[name=url]", "ftp://127.0.0.1/")
		b.reads("#webhooks [role=alert]", "must start with https")
		isAt("[name=url]")
		send("keys", "[name=confirm]", "no")
		b.reads("#data [role=alert]", "to delete the account")
	}
	b.press("#keys [name=name]", "Another"+kb.Enter)
	b.sees("#new-key")
	b.audit("secret")

	b.resize(390, 300)
	act(b, chromedp.Navigate(s.URL+s.Client("").Register(nil).AuthorizePath()))
	b.press("[value=chosen]", " "+kb.Enter)
	b.reads("[role=alert]", "Tick at least one plan")
	isAt("[role=alert]")
}

func TestBrowserTellsThePlansOfAListApart(t *testing.T) {
	s := newScene(t, shop)
	for _, name := range []string{"pallets/flask", "pallets/flask-sqlalchemy", "flasks/other", "acme/my-flask"} {
		s.user.AddRepo(name, shop)
	}
	successor, aside := succeed(s.plan), s.user.StartPlan("pallets/flask")
	aside.Do(http.MethodPatch, aside.Path(""), args{"name": "Put aside", "archived": true}).Want(http.StatusOK)
	b := signedInTab(s)
	row := func(plan apptest.Plan) string {
		return `.plans li:has(.strong[href$="` + plan.ID.String() + `"]) .relative`
	}
	b.reads(row(successor), "Successor")
	b.reads(row(s.plan), "Superseded")
	testkit.Lacks(t, b.text(), "Put aside")
	b.audit("relatives")
	b.reads(".switch a:last-child", "Archived")
	b.press("[name=q]", "FLASK"+kb.Enter)
	b.reads(".empty", "Only archived plans match")
	b.press(".empty a", kb.Enter)
	b.reads(".plans a", "Put aside")

	b.press("#start summary", kb.Enter)
	b.until(`document.querySelector("groundplan-picker").shadowRoot.textContent.includes("5 of 5")`)
	b.press("groundplan-picker", "flask")
	testkit.Equal(t, "from the top", act(b, chromedp.Evaluate[[]string](`[...document.querySelector("groundplan-picker").shadowRoot.querySelectorAll("li")]
		.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top).map(row => row.firstChild.data)`)),
		[]string{"pallets/flask", "pallets/flask-sqlalchemy", "acme/my-flask", "flasks/other"})
}
