package app_test

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func coverageOf(plan apptest.Plan, query string) api.Coverage {
	return apptest.Get[api.Coverage](plan.Client, plan.Path("/coverage?"+query))
}

func TestCoverageLooksAtWhatTheWorkDid(t *testing.T) {
	const cart, colleagues = "package cart\n\nfunc Add() int {\n\treturn 1\n}\n\nfunc Total() int {\n\treturn 2\n}\n", "// A colleague's lines.\n\n\n\n"
	text := githubfake.Text
	s := newScene(t, githubfake.Files(text("cart.go", cart), text("legacy.go", "package cart\n"), text("old.go", "package cart // old\n"),
		text("docs/a.md", "A\n"), text("docs/b.md", "B\n")))
	save(s.plan, "- [ ] Modify `cart.go::Total`\n- [ ] Round in `cart.go:7-9`\n- [ ] Delete `legacy.go`\n- [ ] Delete `old.go`\n- [ ] `docs/*.md` (delete)\n")
	setStep(s.plan, "s3", "done").Want(http.StatusOK)
	judged := func() (said []string) {
		got := coverageOf(s.plan, "ref=work")
		for _, step := range got.Steps {
			said = append(said, string(step.State))
		}
		for _, finding := range got.Findings {
			said = append(said, string(finding.Kind)+" "+cmp.Or(finding.Path, finding.Step))
		}
		return slices.Concat(said, got.Contradicted, got.Accompanying)
	}
	s.repo.MustPush("main", text("cart.go", colleagues+cart))
	s.repo.MustPush("work", text("cart.go", colleagues+strings.Replace(cart, "1", "3", 1)), githubfake.Remove("old.go"), githubfake.Remove("docs/a.md"))
	testkit.Equal(t, "at first", judged(), []string{
		"partial", "partial", "absent", "covered", "absent",
		"contradicted legacy.go", "document-absent docs/*.md", "place-unchanged cart.go", "done-but-absent s3", "docs/*.md", "legacy.go",
	})
	testkit.Contains(t, connectMCP(t, s.user.Client, newestMCP).answer("check_change", args{"planId": s.plan.ID, "ref": "work"}),
		"`cart.go` changed, but not at `Total`", "step s4 [todo] is covered")

	s.repo.MustPush("work", text("cart.go", colleagues+strings.Replace(cart, "2", "4", 1)), text("cart_test.go", "package cart // tests\n"),
		githubfake.Remove("legacy.go"), githubfake.Remove("docs/b.md"))
	testkit.Equal(t, "once all is done", judged(), []string{"covered", "covered", "covered", "covered", "covered", "cart_test.go"})
}

func TestTheGoClientAsksForCoverageOfARefOrAPull(t *testing.T) {
	s := newScene(t, shop)
	work := s.repo.MustPush("work", githubfake.Text("src/refund.go", "package order\n"))
	client, err := api.NewClientWithResponses(s.URL, api.WithKey(s.user.Key))
	s.Must(err)
	for _, params := range []api.GetCoverageParams{{Ref: "work"}, {Pull: s.repo.AddPull(work, "main")}} {
		answer, err := client.GetCoverageWithResponse(t.Context(), s.plan.ID, &params)
		s.Must(err)
		testkit.Equal(t, fmt.Sprint("the status for ", params), answer.StatusCode(), http.StatusOK)
	}
}

func TestCoverageSaysWhatItCompared(t *testing.T) {
	s := newPageScene(t, shop)
	save(s.plan, steppedPlan)
	base := s.repo.MustPush("main", githubfake.Text("other.txt", "A colleague's\n"))
	work := s.repo.MustPush("work", githubfake.Text("src/refund.go", "package order\n"))
	pull := s.repo.AddPull(work, "main")
	got := coverageOf(s.plan, "ref=work")
	testkit.Contains(t, got.Compared, base[:7], work[:7])
	testkit.Equal(t, "of an open branch", fmt.Sprint(got.Warning, got.Unplanned), "[]")

	namesake := s.repo.MustPush(fmt.Sprint(pull), githubfake.Text("else.txt", "Else\n"))
	page := "/plans/" + s.plan.ID.String() + "/change?against="
	testkit.Contains(t, s.page(page+fmt.Sprint(pull)), namesake[:7], "else.txt")
	testkit.Contains(t, s.page(page+fmt.Sprint("%23", pull)), work[:7], "Pull request #")

	s.Must(s.repo.SetBranch("main", work))
	testkit.Contains(t, coverageOf(s.plan, "ref=work").Warning, "Give the pull request")
	testkit.Contains(t, s.page(page+"work"), "Give the pull request")
}
