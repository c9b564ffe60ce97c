package main

import (
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestCommandsRefuseTheAddressOfAnotherRevision(t *testing.T) {
	t.Parallel()
	service, s := apptest.Start(t), newShell(t)
	user := service.NewUser("ada")
	user.AddRepo("acme/shop", githubfake.Txtar(sample))
	s.commit()
	s.write("plan.md", rightPlan)
	s.env = append(s.env, "GROUNDPLAN_URL="+service.URL, "GROUNDPLAN_KEY="+user.Key)
	home := service.GitHub.URL() + "/acme/shop"

	testkit.Contains(t, s.says(1, "push", "plan.md", "--repository", home+"/tree/next"), "other than main", "give acme/shop alone")
	testkit.Contains(t, s.says(1, "plan", home+"/pull/7", "Add refunds"), "names a pull request", "#NUMBER")
	testkit.Equal(t, "plans", len(apptest.Get[api.PlanList](user.Client, "/api/plans").Plans), 0)
	s.run(0, "push", "plan.md", "--repository", home+"/tree/main")
}
