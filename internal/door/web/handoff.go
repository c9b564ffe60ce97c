package web

import (
	"net/http"
	"strings"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan/coverage"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
)

type handoffPage struct {
	Markdown, Against, Steps, Problem string
	Coverage                          *coverage.Coverage
}

func showHandoff(v visit) (err error) {
	page := handoffPage{Against: strings.TrimSpace(v.text("against")), Steps: v.text("steps")}
	p, err := v.plan.Get(v.r.Context())
	if err != nil {
		return err
	}
	if page.Markdown, err = v.Handoffs.Linked(v.r.Context(), v.plan, p); err != nil {
		return err
	}
	page.Markdown = v.Handoffs.StalenessNote(v.r.Context(), v.plan) + page.Markdown
	if page.Against != "" {
		found, err := v.coverage(page.Against)
		if err == nil {
			page.Coverage = &found
		} else {
			v, page.Problem = v.problem(err)
		}
	}
	return render(v, http.StatusOK, "handoff", page)
}

func (v visit) coverage(against string) (coverage.Coverage, error) {
	if strings.Contains(against, "://") {
		if err := source.Address(against).RequireHost(v.SignIn.GitHubHost); err != nil {
			return coverage.Coverage{}, err
		}
		if named, err := source.ParseRepository(against); err != nil || !strings.EqualFold(named.String(), v.plan.Repository.String()) {
			return coverage.Coverage{}, fault.Invalid("against",
				"That address is not in %s. If the repository was renamed, give the pull request's number.", v.plan.Repository)
		}
	}
	return v.Verifier.Coverage(v.r.Context(), v.plan, history.ParseProposal(against), v.text("steps"))
}
