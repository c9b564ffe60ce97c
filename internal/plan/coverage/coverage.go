// Package coverage holds a pull request or a ref on GitHub against a stored plan. It gathers what package verify judges.
package coverage

import (
	"context"
	"fmt"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/check/hosted"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/step"
	"github.com/groundplan/groundplan/internal/plan/watch"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Service compares changes with plans.
type Service struct {
	Steps   *step.Service
	Checks  *hosted.Service
	History *history.Service
	Watch   *watch.Service
}

// Coverage is a change against a plan.
type Coverage struct {
	Base source.ObjectID `json:"base"`
	Head source.ObjectID `json:"head"`
	// Compared says in a sentence what those two are. Warning is set if the comparison may take in others' work.
	Compared string `json:"compared"`
	Warning  string `json:"warning,omitempty"`
	// Revision is the plan's, and Approval says who approved that.
	Revision int    `json:"revision"`
	Approval string `json:"approval"`
	verify.Report
	// Work is what was compared, and Own has those of its files that are the plan itself.
	Work history.Work    `json:"-"`
	Own  map[string]bool `json:"-"`
}

// Coverage compares a plan with a pull request or a ref. steps lists what that answers for. If it is "", a pull request's
// description may say so. Work that passes is remembered, so that its merge counts as the plan's own progress.
func (s *Service) Coverage(ctx context.Context, h *plan.Handle, proposal history.Proposal, steps string) (Coverage, error) {
	p, err := h.GetChecked(ctx)
	if err != nil {
		return Coverage{}, err
	}
	promised, err := s.Steps.Promised(ctx, h, &p)
	if err != nil {
		return Coverage{}, err
	}
	result, err := source.Read(ctx, h.Repo(), func(ctx context.Context, access source.Access) (Coverage, error) {
		return s.compare(ctx, access, p, promised, proposal, steps)
	})
	if err != nil {
		return Coverage{}, err
	}
	result.Revision, result.Approval = p.Revision, string(p.Approval)
	if result.Passes && result.Warning == "" {
		_ = s.Steps.Remember(ctx, h, result.Seen) // without it, the merge is known by the plan's words alone
	}
	return result, nil
}

func (s *Service) compare(
	ctx context.Context, access source.Access, p plan.Plan, promised verify.Plan, proposal history.Proposal, steps string,
) (_ Coverage, err error) {
	on := history.Footing{Base: p.Base}
	if !p.Base.IsDefault() {
		if on.Now, err = s.Watch.Locate(ctx, access, p.Summary); err != nil {
			return Coverage{}, err
		}
	}
	work, err := s.History.Proposed(ctx, access, proposal, on, promised.Names())
	if err != nil {
		return Coverage{}, err
	}
	if promised.Own, err = s.ownFiles(ctx, access, p, work.Changes); err != nil {
		return Coverage{}, err
	}
	request := verify.Request{Plan: promised, Work: s.Checks.Work(access, work.Base, work.Head, work.Changes)}
	if request.Scope, err = verify.ReadScope(promised.Steps, steps, work.Description); err != nil {
		return Coverage{}, fault.Invalid("steps", "The steps cannot be read: %s.", err)
	}
	if work.Origin == history.BeforePlan {
		request.Past = s.Checks.Work(access, work.Base, work.Base, nil)
	} else if request.Past, err = s.Checks.WorkSince(ctx, access, work.Base, promised); err != nil {
		return Coverage{}, err
	}
	result := Coverage{Base: work.Base, Head: work.Head, Work: work, Own: promised.Own}
	result.Compared, result.Warning = describeWork(work, p.Branch)
	result.Report, err = s.Checks.Verifier(access).Verify(ctx, request)
	return result, err
}

func describeWork(work history.Work, base string) (compared, warning string) {
	name := fmt.Sprint("Pull request #", work.Pull)
	if work.Pull == 0 {
		name = fmt.Sprintf("The ref %q", source.Printable(work.Ref, 200))
	}
	switch {
	case work.Origin == history.PlanBase:
		return fmt.Sprintf("%s, from %s to %s, %s.", name, work.Base.Short(), work.Head.Short(), verify.WithoutEarlier(base, work.Earlier)), ""
	case work.Base == work.Head:
		return fmt.Sprintf("%s, at %s, has no commits of its own, so nothing changed.", name, work.Head.Short()), ""
	case work.Origin == history.BeforePlan:
		return fmt.Sprintf("%s, from %s, where it left its base branch, to %s.", name, work.Base.Short(), work.Head.Short()), verify.PinnedAfterTheWork
	case work.Origin == history.Fork:
		return fmt.Sprintf("%s, from %s, where it left its base branch, to %s.", name, work.Base.Short(), work.Head.Short()), ""
	}
	return fmt.Sprintf("%s, from %s, where it left the plan's commit, to %s.", name, work.Base.Short(), work.Head.Short()),
		"It is merged already, or has no commits of its own. So this takes in every commit since the plan's, other people's too. " +
			"Give the pull request instead."
}
