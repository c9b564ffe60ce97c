package app_test

import (
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestAnAddressOfAnotherRevisionStartsNoPlan(t *testing.T) {
	s := newScene(t, shop)
	agent, browser, home := connectMCP(t, s.user.Client, newestMCP), s.SignedIn(s.user), s.GitHub.URL()+"/acme/shop"
	for address, why := range map[string]string{
		home + "/tree/feature/refunds":               "a branch, tag or commit other than main",
		home + "/releases/tag/v1":                    "a tag",
		home + "/commit/" + s.plan.Repository.Commit: "a commit",
		home + "/pull/12/files":                      "a pull request",
		"https://elsewhere.example/acme/shop":        "That address is on elsewhere.example",
	} {
		testkit.Contains(t, agent.refusal("start_plan", args{"repository": address, "name": "A"}), why, "field: repository")
		testkit.Contains(t, agent.refusal("start_plan", args{"repository": address, "predecessorId": s.plan.ID}), why)
		form := formOn(t, browser, "/", `name="repository"`, "name", "A", "repository", address)
		testkit.Contains(t, string(browser.Post("/plans", form).Body), why)
	}
	testkit.Equal(t, "plans", countPlans(s.user.Client), 1)
	for _, address := range []string{home, home + "/tree/main", home + "/blob/main/src/order.go#L3", home + "/issues/4"} {
		testkit.Contains(t, agent.answer("start_plan", args{"repository": address, "name": "A"}), s.plan.Repository.Commit)
	}
}
