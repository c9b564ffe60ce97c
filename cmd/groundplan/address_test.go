package main

import (
	"testing"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestCommandsTakeTheBaseOfAnAddress(t *testing.T) {
	t.Parallel()
	service, s := apptest.Start(t), newShell(t)
	user := service.NewUser("ada")
	repo := user.AddRepo("acme/shop", githubfake.Txtar(sample))
	service.Must(repo.SetBranch("next", repo.Head()))
	s.commit()
	s.env = append(s.env, "GROUNDPLAN_URL="+service.URL, "GROUNDPLAN_KEY="+user.Key)
	s, home := s.given(rightPlan), service.GitHub.URL()+"/acme/shop"

	testkit.Contains(t, s.says(1, "push", "-", "--repository", home+"/tree/absent"), `has no branch "absent"`)
	testkit.Contains(t, s.says(1, "plan", home+"/pull/7", "Add refunds"), "no pull request 7")
	testkit.Contains(t, s.says(1, "plan", home+"/releases/tag/v1", "Add refunds"), "names a tag")
	testkit.Contains(t, s.says(0, "push", "-", "--repository", home+"/tree/next/order"), "acme/shop · next @")
	testkit.Contains(t, s.says(0, "push", "-", "--repository", "acme/shop", "--base", home+"/tree/next"), "acme/shop · next @")
}

func TestTheAddressOfAService(t *testing.T) {
	for typed, want := range map[string]string{
		"Plans.Example.com/":                    "https://plans.example.com",
		"localhost:8080":                        "http://localhost:8080",
		"https://plans.example.com/plans/1#top": "https://plans.example.com",
		"https://example.com/tools/gp/settings": "https://example.com/tools/gp",
	} {
		testkit.Equal(t, typed, serviceAddress(typed), want)
	}
}
