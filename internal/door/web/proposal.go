package web

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan/coverage"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// proposalPage holds a pull request or a branch against the plan or, without one, offers the open pull requests.
type proposalPage struct {
	Against, Steps, Problem string
	// HasBadSteps says that the problem is with the list of steps, and NeedsConnection that it may be mended in the settings.
	HasBadSteps, NeedsConnection bool
	// Compared is nil if nothing was.
	Compared *breakdown
	// Title names the change, and OnGitHub leads to its files there.
	Title, OnGitHub string
	// DiffProblem says why the comparison has no diffs.
	DiffProblem string

	Pulls []history.PullRequest
	// PullsProblem says why it is not known which are open.
	PullsProblem string
}

func showChange(v visit) error {
	page := proposalPage{Against: strings.TrimSpace(v.text("against")), Steps: v.text("steps")}
	if page.Against != "" {
		if err := page.compare(v); err != nil {
			failure, isFault := errors.AsType[*fault.Error](err)
			page.HasBadSteps, page.NeedsConnection = isFault && failure.Field == "steps", isOfConnection(source.ReasonOf(err))
			v, page.Problem = v.problem(err)
		}
	}
	if page.Compared == nil && v.outage == 0 && !page.NeedsConnection {
		var err error
		if page.Pulls, err = v.Verifier.OpenPulls(v.r.Context(), v.plan); err != nil {
			page.NeedsConnection = isOfConnection(source.ReasonOf(err))
			v, page.PullsProblem = v.problem(err)
		}
	}
	return render(v, http.StatusOK, "change", page)
}

func (page *proposalPage) compare(v visit) error {
	found, err := v.coverage(page.Against)
	if err != nil {
		return err
	}
	page.Compared, page.Title = breakDown(found), found.Work.Title
	page.OnGitHub = fmt.Sprintf("%s/%s/pull/%d/files", v.Plans.GitHubWeb, v.plan.Repository, found.Work.Pull)
	if found.Work.Pull == 0 {
		page.Title = source.Printable(found.Work.Ref, 200)
		page.OnGitHub = fmt.Sprintf("%s/%s/compare/%s..%s", v.Plans.GitHubWeb, v.plan.Repository, found.Base, found.Head)
	}
	if err := v.addDiffs(page.Compared, v.text("file")); err != nil { // the verdict stands without them
		_, page.DiffProblem = v.problem(err)
	}
	return nil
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

// WithMoreOf returns the address of the same comparison with more of one file's diff.
func (page proposalPage) WithMoreOf(file *comparedFile) string {
	query := url.Values{"against": {page.Against}, "file": {file.Path}}
	if page.Steps != "" {
		query.Set("steps", page.Steps)
	}
	return "?" + query.Encode() + "#" + file.Anchor
}
