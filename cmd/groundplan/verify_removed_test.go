package main

import (
	"net/http"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestVerifyNamesEveryTestThatIsDeleted(t *testing.T) {
	t.Parallel()
	w, s := apptest.NewWorld(t), newShell(t)
	token := addShop(w)
	repo, client := w.GitHub.Repo("ada/shop"), w.ClientAt(w.Start().URL, createAccount(w))
	client.Connect(token)
	s.env = append(s.env, "GROUNDPLAN_URL="+client.URL, "GROUNDPLAN_KEY="+client.Key)
	repo.MustPush("main", githubfake.Text("tax/tax.go", "A\n"), githubfake.Text("tax/tax_test.go", "B\n"),
		githubfake.Text("tax/old.go", "C\n"), githubfake.Text("tax/old_test.go", "D\n"))
	plan := client.StartPlan("ada/shop")
	document := api.DocumentRequest{Body: "- Modify: `tax/tax.go`\n- Delete: `tax/old.go`\n", Assumptions: []api.AssumptionInput{}}
	client.Do(http.MethodPut, plan.Path("/document"), document).Want(http.StatusOK)
	repo.MustPush("work", githubfake.Text("tax/tax.go", "E\n"), githubfake.Remove("tax/tax_test.go"),
		githubfake.Remove("tax/old.go"), githubfake.Remove("tax/old_test.go"))

	testkit.Contains(t, s.says(1, "verify", plan.ID.String(), "--ref", "work", "--strict"),
		"\nerror: `tax/tax_test.go` was deleted, and the plan does not ask for that.", "\ngoes with a planned file: tax/old_test.go\n")
}
