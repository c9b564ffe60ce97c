package main

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestPushAndPull(t *testing.T) {
	t.Parallel()
	w, s := apptest.NewWorld(t), newShell(t)
	pinned := s.commit()[:7]
	token := w.GitHub.AddUser("ada").NewToken(githubfake.Classic)
	w.GitHub.MustAddRepo(githubfake.RepoOptions{Name: "ada/shop", Source: githubfake.Path(s.dir)})
	service := w.Start()
	client := w.ClientAt(service.URL, createAccount(w))
	client.Connect(token)
	s.env = append(s.env, "GROUNDPLAN_URL="+service.URL, "GROUNDPLAN_KEY="+client.Key)

	s.write("plan.md", "---\r\nstatus: draft\r\n---\r\n"+strings.Replace(rightPlan, "order/handler", "orders/handler", 1))
	testkit.Contains(t, s.says(1, "push", "plan.md"), "--repository OWNER/NAME")
	s.git("remote", "add", "origin", "https://github.com/ada/shop.git")
	address, told := s.run(0, "push", "plan.md")
	address = strings.TrimSpace(address)
	testkit.Contains(t, told, "Saved revision 1 on ada/shop", "error: `orders/handler.go:10`", "2 citations: 1 error.")
	testkit.Lacks(t, told, "The service pinned", "differ")
	route := "/api/plans/" + path.Base(address)
	testkit.Equal(t, "name", apptest.Get[api.PlanAnswer](client, route).Plan.Name, "Café discounts")

	assumed := api.DocumentRequest{BaseRevision: 1, Body: "Later.", Assumptions: []api.AssumptionInput{{Text: "Cents only", Confirmed: new(true)}}}
	client.Do(http.MethodPut, route+"/document", assumed).Want(http.StatusOK)
	s.write("order/order.go", s.read("order/order.go")+"// More.\n")
	s.write("README.md", "Not cited.\n")
	local := s.commit()[:7]
	s.write("order/handler.go", "package order\n")
	again, told := s.given(rightPlan).run(0, "push", "-", "--plan", address, "--revision", "2")
	testkit.Equal(t, "address", again, address+"\n")
	testkit.Contains(t, told, "Saved revision 3", "2 citations: 0 errors.", "pinned "+pinned+", but this clone is at "+local,
		":\n  order/handler.go\n  order/order.go\n")
	testkit.Lacks(t, told, "README.md")
	testkit.Contains(t, s.says(0, "pull", path.Base(address)), "See `order/handler.go:10`.", "[x] Cents only")

	unrelated := newShell(t)
	unrelated.env = s.env
	testkit.Contains(t, unrelated.given(rightPlan).says(0, "push", "-", "--plan", address), "git fetch")
	testkit.Contains(t, unrelated.given(rightPlan).says(0, "push", "-", "--plan", address, "--repository", "ada/shop"), "git fetch")
	testkit.Contains(t, s.says(1, "push", "plan.md", "--plan", address, "--repository", "ada/other"), "that plan is on ada/shop")
	testkit.Contains(t, s.given(strings.Repeat("a ", 150_000)).says(1, "push", "-"), "save the plan: ")
	testkit.Equal(t, "plans, after a save that was refused", len(apptest.Get[api.PlanList](client, "/api/plans").Plans), 1)
	testkit.Contains(t, s.says(1, "pull", "plan"), "neither the id of a plan nor its address")

	testkit.Contains(t, s.given(rightPlan).says(0, "push", "-", "--plan", address, "--share"), "writers, as commenters")
	client.Do(http.MethodPost, route+"/comments", api.CommentRequest{Body: "Why here?"}).Want(http.StatusCreated)
	testkit.Contains(t, s.says(0, "pull", address), "Nobody has approved", "> Why here?")
	testkit.Contains(t, groundplan(w, nil, "account", "disable", "ada").Exits(0), "is disabled")
	testkit.Contains(t, s.says(1, "pull", address), "its account is disabled")
}

func TestPushReplacesNothingThatTheTextHasNotSeen(t *testing.T) {
	t.Parallel()
	w, s := apptest.NewWorld(t), newShell(t)
	pinned := s.commit()
	token := w.GitHub.AddUser("ada").NewToken(githubfake.Classic)
	w.GitHub.MustAddRepo(githubfake.RepoOptions{Name: "ada/shop", Source: githubfake.Path(s.dir)})
	client := w.ClientAt(w.Start().URL, createAccount(w))
	client.Connect(token)
	s.env = append(s.env, "GROUNDPLAN_URL="+client.URL, "GROUNDPLAN_KEY="+client.Key)
	plan := client.StartPlan("ada/shop")
	id := plan.ID.String()
	wantPlan := func(when string, revision int, body string) {
		t.Helper()
		now := plan.Now()
		testkit.Equal(t, when, fmt.Sprint(now.Revision, " ", now.Document.Body), fmt.Sprint(revision, " ", body))
	}
	saveThere := func(body string, assumptions ...api.AssumptionInput) {
		edit := api.DocumentRequest{BaseRevision: plan.Now().Revision, Body: body, Assumptions: append([]api.AssumptionInput{}, assumptions...)}
		client.Do(http.MethodPut, plan.Path("/document"), edit).Want(http.StatusOK)
	}
	add := func(line string) { s.write("plan.md", s.read("plan.md")+line+"\r\n") }

	const first = "# Fees\nSee `order/gone.go:1`.\n"
	s.write("plan.md", strings.ReplaceAll(first, "\n", "\r\n"))
	testkit.Contains(t, s.says(0, "push", "plan.md", "--plan", id), "plan.md:5: error")
	testkit.Contains(t, s.says(0, "push", "plan.md", "--plan", id), "Nothing to save")
	wantPlan("pushed twice", 1, first)
	testkit.Contains(t, s.read("plan.md"), fmt.Sprintf("---\r\ngroundplan: {plan: %s, revision: 1, commit: %q}\r\n---\r\n# Fees\r\n", id, pinned[:40]))
	testkit.Contains(t, s.says(1, "check", "plan.md"), "plan.md:5: error", "1 citation: 1 error.")

	saveThere(first, api.AssumptionInput{Text: "Cents only"})
	add("Mine.")
	s.says(0, "push", "plan.md")
	wantPlan("after an assumption was added", 3, first+"Mine.\n")

	saveThere("# Fees, by a colleague\nSee `order/gone.go:1`.\nMine.\n")
	testkit.Contains(t, s.given("Unrelated").says(1, "push", "-", "--plan", id), "nothing says that this text has seen it")
	s.write("other.md", "Unrelated\n")
	testkit.Contains(t, s.says(1, "pull", id, "--into", "other.md"), "nothing says that other.md has seen it")
	testkit.Contains(t, s.given("# Mine\n").says(1, "push", "-", "--plan", id, "--revision", "3"), "change the same lines")
	s.given(first+"Mine.\nMore.\n").says(0, "push", "-", "--plan", id, "--revision", "3")
	wantPlan("after a text that has seen an earlier revision", 5, "# Fees, by a colleague\nSee `order/gone.go:1`.\nMine.\nMore.\n")

	client.Do(http.MethodDelete, plan.Path(""), nil).Want(http.StatusOK)
	testkit.Contains(t, s.says(1, "push", "plan.md"), `delete the key "groundplan"`)
}
