package app_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// pageScene is a scene with a signed-in client that runs no script.
type pageScene struct {
	turnScene
	browser apptest.Client
	path    string // of the plan's page
}

func newPageScene(t *testing.T, content githubfake.Source) pageScene {
	s := newTurnScene(t, "openai", content, withSnapshots)
	return pageScene{s, s.SignedIn(s.user), "/plans/" + s.plan.ID.String()}
}

func (s pageScene) page(path string) string {
	s.T.Helper()
	return string(s.browser.Visit(path).Want(http.StatusOK).Body)
}

func TestEachPageShowsItsSubject(t *testing.T) {
	s := newPageScene(t, shop)
	s.play(readOrder, step{Text: "It is **planned**."})
	s.plan.Say("Add refunds")
	save(s.plan, "Old words")
	save(s.plan, "Change `src/order.go:3-5` and `src/absent.go`.", args{"text": "Prices are cents."})
	s.repo.MustPush("main", githubfake.Text("src/order.go", "package order\n"), githubfake.Text("unplanned.txt", "new"))
	for page, shown := range map[string][]string{
		"":                                      {"Add refunds", "Prices are cents."},
		"/document":                             {"problem in 2 citations", "/source?path=src%2Forder.go"},
		"/conversation":                         {"Add refunds", "<strong>planned</strong>", ">src/order.go</a>"},
		"/edit":                                 {"Change `src/order.go:3-5`", `name="base" value="2"`},
		"/source":                               {"README.md", "src"},
		"/source?path=src/order.go&from=3&to=4": {"Total", "marked"},
		"/source?path=README.md&from=99":        {"has no line 99"},
		"/source?path=src/ordr.go":              {"no such path", ">src/order.go</a>"},
		"/search?q=Sells":                       {"README.md", " things."},
		"/search?q=(&regex":                     {`role="status"`},
		"/history":                              {s.plan.Repository.Commit[:7]},
		"/reads":                                {"Read <a", "src/order.go"},
		"/revisions":                            {"from revision 1 to revision 2", "Old words"},
		"/revisions?number=1":                   {"from nothing to revision 1", "Restore…"},
		"/revisions?number=1&restore":           {"What restoring revision 1 would change", `value="restore"`},
		"/revisions?number=1&read":              {"<p>Old words</p>"},
		"/excerpt?path=src/order.go&from=3&to=4&bare": {`<ol start="3">`, "Total"},
		"/tree?open=src/order.go":                     {"README.md", "order.go"},
		"/files?q=ORDER":                              {"?path=src%2Forder.go"},
		"/outline?path=src/order.go":                  {"#L3-L5"},
		"/freshness":                                  {"1 citation changed"},
		"/drift":                                      {"has moved to", s.repo.Head()[:7], "src/order.go"},
		"/handoff":                                    {"/src/order.go#L3-L5", "Not verified"},
		"/change?against=main":                        {"unplanned.txt"},
		"/change?against=https://a.example/b/c":       {"is on a.example"},
	} {
		testkit.Contains(t, s.page(s.path+page), shown...)
	}
	testkit.Contains(t, s.page("/"), s.path, "acme/shop")
	testkit.Contains(t, s.page("/settings"), "first key", "Connected as <strong>ada", s.URL+"/mcp")
}

func TestDriftPageLeadsToASuccessorThatExists(t *testing.T) {
	s := newPageScene(t, shop)
	save(s.plan, "`README.md:3`")
	s.repo.MustPush("main", githubfake.Text("new.txt", "new"))
	testkit.Contains(t, s.page(s.path+"/drift"), "Start a successor plan")
	successor := succeed(s.plan)
	testkit.Contains(t, s.page(s.path+"/drift"), `href="/plans/`+successor.ID.String()+`"`, "Start another successor")
}

func TestWhatAPersonLooksAtVerifiesNothing(t *testing.T) {
	s := newPageScene(t, shop)
	save(s.plan, "`README.md:3`")
	testkit.Contains(t, s.page(s.path+"/source?path=README.md"), "Sells things.")
	testkit.Contains(t, s.page(s.path+"/search?q=things"), "Sells <mark>things</mark>")
	testkit.Equal(t, "citations", states(s.plan.Now().Citations), []string{"README.md 3 3 unread"})
}

func TestPagesShowMarkupAsText(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)>`
	s := newPageScene(t, shop)
	_, err := s.repo.Commit("main", markup, githubfake.Text(markup, markup), githubfake.Text("a.go", "// "+markup))
	s.Must(err)
	s.plan = s.user.StartPlan("acme/shop")
	path := "/plans/" + s.plan.ID.String()
	s.play(step{Text: markup})
	s.plan.Say(markup)
	save(s.plan, markup+"\n\nA "+markup+" [link](javascript:alert(1))", args{"text": markup})
	s.repo.MustPush("work", githubfake.Text("a.go", "var a = `"+markup+"` // more"))
	_, err = s.repo.OpenPull(githubfake.PullRequest{Title: markup, Head: "work", Author: "ada"})
	s.Must(err)
	client := s.Client("").Register(args{"client_name": markup, "redirect_uris": []string{"https://a.example/"}})
	for _, page := range []string{
		path, path + "/conversation", path + "/edit", path + "/source", path + "/source?path=a.go",
		path + "/source?path=" + url.QueryEscape(markup),
		path + "/search?q=alert", path + "/history", path + "/reads?by=everyone", path + "/tree", path + "/excerpt?path=a.go", path + "/files?q=img",
		path + "/revisions", path + "/handoff", path + "/change", path + "/change?against=work", client.AuthorizePath(),
	} {
		answer := s.browser.Visit(page).Want(http.StatusOK)
		html := string(answer.Body)
		if !strings.Contains(html, "&lt;img src=x") || strings.Contains(html, "<img src=x") || strings.Contains(html, `href="javascript:`) {
			t.Errorf("%s does not show the markup as text:\n%.3000s", page, html)
		}
		testkit.Contains(t, answer.Header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';")
	}
}

func TestFormThatIsRefusedGivesItsTextBack(t *testing.T) {
	s := newPageScene(t, shop)
	save(s.plan, "First words")
	typed := func(pairs ...string) url.Values {
		pairs = append(pairs, "body", "My words", "assumption", "My guess")
		return formOn(t, s.browser, s.path+"/edit", `id="save"`, pairs...)
	}
	givenBack := func(by apptest.Client, form url.Values, status int, why string) {
		t.Helper()
		testkit.Contains(t, string(by.Post(s.path+"/edit", form, "Origin", s.URL).Want(status).Body), "My words", "My guess", why)
	}
	givenBack(s.browser, typed("name", " "), http.StatusOK, "must not be empty")
	givenBack(s.Browser(), typed(), http.StatusOK, "nothing was saved")
	overlapping := typed()
	save(s.plan, "Their words")
	givenBack(s.browser, overlapping, http.StatusOK, "<ins>Their</ins> words")
	testkit.Equal(t, "revision", s.plan.Now().Revision, 2)
	orphaned := typed()
	s.plan.Do(http.MethodDelete, s.plan.Path(""), nil).Want(http.StatusOK)
	givenBack(s.browser, orphaned, http.StatusNotFound, "no such plan")

	refused := s.browser.Post("/plans", url.Values{"name": {"My title"}, "repository": {"acme/absent"}}).Want(http.StatusOK)
	testkit.Contains(t, string(refused.Body), `value="My title"`, "acme/absent", `role="alert"`)
	foreign := s.Browser().Post(s.path+"/edit", orphaned, "Origin", "https://other.example").Want(http.StatusOK)
	testkit.Lacks(t, string(foreign.Body), "My words")
}
