package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestVerify(t *testing.T) {
	t.Parallel()
	w, s := apptest.NewWorld(t), newShell(t)
	token := addShop(w)
	repo, client := w.GitHub.Repo("ada/shop"), w.ClientAt(w.Start().URL, createAccount(w))
	client.Connect(token)
	s.env = append(s.env, "GROUNDPLAN_URL="+client.URL, "GROUNDPLAN_KEY="+client.Key)
	plan := client.StartPlan("ada/shop")
	body := "- [ ] Create `order/refund.go` (new)\n- [ ] Serve it in `main.go` (edit) | ::error::x\n"
	client.Do(http.MethodPut, plan.Path("/document"), api.DocumentRequest{Body: body, Assumptions: []api.AssumptionInput{}}).Want(http.StatusOK)
	id := plan.ID.String()

	pull := repo.AddPull(repo.MustPush("work", githubfake.Text("order/refund.go", "package order\n"), githubfake.Text("a,b.txt", "Stray\n")), "main")
	testkit.Contains(t, s.says(1, "verify", id, "--pull", fmt.Sprint(pull)), "`main.go` was to be changed, and was not.", "s2 [todo] is absent")

	inActions := s
	inActions.env = append(inActions.env,
		"GITHUB_EVENT_PATH="+s.path("event.json"), "GITHUB_STEP_SUMMARY="+s.path("summary.md"), "GITHUB_REPOSITORY=ada/shop")
	describe := func(text string) {
		s.write("event.json", fmt.Sprintf(`{"pull_request": {"number": %d, "body": %q}}`, pull, text))
	}
	describe("Carries out [the plan](" + client.URL + "/plans/" + id + "#thread-1).")
	annotations := inActions.says(1, "verify", "--format", "github")
	testkit.Contains(t, annotations, "\n::error file=main.go", "\n::warning file=a%2Cb.txt")
	testkit.Contains(t, s.read("summary.md"), "**Fails:** `main.go`", `\| ::error::x`+"` | todo | absent |")
	describe("No link.")
	testkit.Contains(t, inActions.says(2, "verify"), "no link to a plan")

	repo.MustPush("work", githubfake.Text("main.go", "package main\n"), githubfake.Text("order/refund_test.go", "package order // tests\n"))
	testkit.Contains(t, s.says(0, "verify", id, "--ref", "work", "--format", "json"), `"passed": true`)
	testkit.Contains(t, s.says(1, "verify", id, "--ref", "work", "--strict"), "is not approved", "\nerror: `a,b.txt` changed",
		"\ngoes with a planned file: order/refund_test.go\n")
	testkit.Contains(t, s.says(2, "verify", id, "--pull", "99"), "no pull request 99")
	testkit.Contains(t, s.says(1, "verify", id, "--ref", "HEAD"), "HEAD is the default branch")
	testkit.Contains(t, s.says(2, "verify", id, "--ref", "origin/work"), "names have no origin/")
	testkit.Contains(t, s.says(2, "verify", id), "--pull N or --ref REF")

	empty := client.StartPlan("ada/shop").ID.String()
	testkit.Contains(t, s.says(0, "verify", empty, "--ref", "work"), "names no file to change", "nothing to hold the change against")
}

func TestVerifyAFileNeedsNoServer(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.write("order.go", "package order\n")
	s.write("plan.md", "- [ ] Add `Refund` to `order.go`\n- [ ] Create `refund_test.go`\n")
	for _, command := range []string{"init --quiet", "add . :!plan.md", "commit --quiet --message Start"} {
		testkit.Git(t, s.path(""), strings.Fields(command)...)
	}
	testkit.Contains(t, s.says(1, "verify", "plan.md"), "plan.md:1: error: `order.go` was to be changed")
	s.write("order.go", "package order\n\nfunc Refund() {}\n")
	testkit.Contains(t, s.says(0, "verify", "plan.md", "--format", "markdown"), "- Warning: `refund_test.go` was to be created")
	testkit.Contains(t, s.says(1, "verify", "plan.md", "--strict"), "plan.md:2: error: `refund_test.go`")
	testkit.Contains(t, s.says(0, "verify", "plan.md", "--strict", "--steps", "1", "--format", "json"), `"passes": true`, `"state": "remaining"`)
	testkit.Contains(t, s.says(2, "verify", "plans/gone.md"), "plans/gone.md: no such file")
	testkit.Contains(t, s.says(2, "verify", "plan.md", "--pull", "1"), "--pull is for a plan on the service")
}
