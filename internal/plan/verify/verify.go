// Package verify holds a pull request or a ref against a plan. It gathers the facts that package coverage judges.
package verify

import (
	"context"
	"fmt"
	"slices"

	"github.com/groundplan/groundplan/internal/check/drift"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/coverage"
	"github.com/groundplan/groundplan/internal/plan/step"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Service compares changes with plans.
type Service struct {
	Steps   *step.Service
	Drifts  *drift.Service
	History *history.Service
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
	coverage.Report
}

// Coverage compares a plan with a pull request or a ref.
func (s *Service) Coverage(ctx context.Context, h *plan.Handle, proposal history.Proposal) (Coverage, error) {
	p, err := h.GetChecked(ctx)
	if err != nil {
		return Coverage{}, err
	}
	withPaths, err := s.Steps.List(ctx, h, &p)
	if err != nil {
		return Coverage{}, err
	}
	steps := make([]coverage.Step, len(withPaths))
	for i := range steps {
		steps[i] = withPaths[i].ForCoverage()
	}
	intention := coverage.Intended(p.Report, steps)
	return source.Read(ctx, h.Repo(), func(ctx context.Context, access source.Access) (Coverage, error) {
		work, err := s.History.Proposed(ctx, access, proposal, intention.Names())
		if err != nil {
			return Coverage{}, err
		}
		facts := coverage.Facts{Changes: work.Changes}
		if facts.Remaining, err = s.remaining(ctx, h, access.At(work.Head), intention); err != nil {
			return Coverage{}, err
		}
		marked := intention.Places()
		touches, err := s.Drifts.Touches(ctx, access, work, slices.Concat(marked, intention.UnmarkedPlaces()))
		if err != nil {
			return Coverage{}, err
		}
		facts.Places, facts.UnmarkedPlaces = touches[:len(marked)], touches[len(marked):]
		result := Coverage{Base: work.Base, Head: work.Head, Revision: p.Revision, Approval: string(p.Approval)}
		result.Compared, result.Warning = describeWork(work)
		return result, h.Share().Run(ctx, func() error {
			result.Report = coverage.Judge(intention, steps, facts)
			return nil
		})
	})
}

// remaining returns the paths and patterns that were to be deleted, and that the access's commit still has.
func (s *Service) remaining(ctx context.Context, h *plan.Handle, access source.Access, intention coverage.Intention) (map[string]bool, error) {
	remaining, err := s.History.Existing(ctx, access, intention.Deletions())
	patterns := intention.DeletedGlobs()
	if err != nil || len(patterns) == 0 {
		return remaining, err
	}
	tree, _, err := s.History.Data.View(access).Whole(ctx, access.Commit) // part of a tree raises no false alarm
	if err != nil {
		return nil, err
	}
	for _, pattern := range patterns {
		err := h.Share().Run(ctx, func() error {
			remaining[pattern] = intention.IsLeftIn(tree, pattern)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return remaining, nil
}

func describeWork(work history.Work) (compared, warning string) {
	name := fmt.Sprint("Pull request #", work.Pull)
	if work.Pull == 0 {
		name = fmt.Sprintf("The ref %q", source.Printable(work.Ref, 200))
	}
	switch {
	case work.Base == work.Head:
		return fmt.Sprintf("%s, at %s, has no commits of its own, so nothing changed.", name, work.Head.Short()), ""
	case !work.IsOnBase:
		return fmt.Sprintf("%s, from %s, where it left its base branch, to %s.", name, work.Base.Short(), work.Head.Short()), ""
	}
	return fmt.Sprintf("%s, from %s, where it left the plan's commit, to %s.", name, work.Base.Short(), work.Head.Short()),
		"It is merged already, or has no commits of its own. So this takes in every commit since the plan's, other people's too. " +
			"Give the pull request instead."
}
