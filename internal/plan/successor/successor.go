// Package successor carries a plan on to a later commit.
package successor

import (
	"context"

	"github.com/groundplan/groundplan/internal/check/doc"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/plan/step"
	"github.com/groundplan/groundplan/internal/plan/watch"
	"github.com/groundplan/groundplan/internal/repo/branch"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Service starts successors.
type Service struct {
	Plans   *plan.Service
	Watch   *watch.Service
	Reviews *review.Service
	Steps   *step.Service
}

// Start starts a plan at the present commit of a base, with this plan's document: moved citations rewritten, edited and deleted ones
// flagged, and the assumptions on those unconfirmed. By default that is this plan's base, or the branch where its work went. It has the
// same owner, whoever starts it.
func (s *Service) Start(ctx context.Context, h *plan.Handle, idempotencyKey string, choice branch.Choice) (plan.Plan, error) {
	base, err := choice.Read(h.Repository, s.Plans.GitHubWeb.Host)
	if err != nil {
		return plan.Plan{}, err
	}
	return h.StartSuccessor(ctx, idempotencyKey, base, func() (plan.Inheritance, error) { return s.inheritance(ctx, h, base) })
}

// destination is where a successor starts.
type destination struct {
	source.Head
	// hasTheWork says that it has whatever was merged into the predecessor's base.
	hasTheWork bool
	// isPort says that the plan moves between the default branch and a lasting one, or leaves a lasting one.
	isPort bool
}

func (s *Service) destinationOf(ctx context.Context, h *plan.Handle, wanted branch.Wanted) (destination, error) {
	return source.Read(ctx, h.Repo(), func(ctx context.Context, access source.Access) (to destination, err error) {
		now, err := s.Watch.Locate(ctx, access, h.Summary)
		if err != nil {
			return to, err
		}
		if !wanted.IsGiven() {
			wanted = branch.Following(now.Base)
		}
		if to.Head, err = s.Plans.Bases.Find(ctx, access.Credential, h.Repository, wanted); err != nil {
			return to, err
		}
		to.isPort = !to.Base.Is(now.Base) && (h.Base.IsLasting() && now.Ended.IsSameBranch() || now.Base.IsDefault() && to.Base.IsLasting())
		to.hasTheWork = to.Base.Is(now.Base) && (now.Ended.IsSameBranch() || now.Ended.How == source.Merged)
		access.At(to.Commit) // which GitHub is then asked about, since it may have dropped the plan's own
		return to, nil
	})
}

func (s *Service) inheritance(ctx context.Context, h *plan.Handle, base branch.Wanted) (plan.Inheritance, error) {
	served, err := h.Served(ctx)
	if err != nil {
		return plan.Inheritance{}, err
	}
	to, err := s.destinationOf(ctx, h, base)
	if err != nil {
		return plan.Inheritance{}, err
	}
	d, err := s.Watch.Compare(ctx, h, to.Head, served)
	if err != nil {
		return plan.Inheritance{}, err
	}
	document, made, err := s.rewrite(ctx, h, d)
	if err != nil {
		return plan.Inheritance{}, err
	}
	reviews, err := s.Reviews.Carry(ctx, h, d.Plan.Document, document, made)
	if err != nil {
		return plan.Inheritance{}, err
	}
	merged := step.Merged{Revision: d.Plan.Revision, Steps: d.MergedSteps(), Head: d.Head.Commit, IsElsewhere: !to.hasTheWork}
	steps, err := s.Steps.Carry(ctx, h, d.Plan, document.Body, merged)
	return plan.Inheritance{Head: d.Head, IsPort: to.isPort, Document: document, Served: d.Served, Carries: []plan.Carry{reviews, steps}}, err
}

// rewrite returns the successor's document, and the replacements that made it, in the text on which threads hang.
func (s *Service) rewrite(ctx context.Context, h *plan.Handle, d watch.Drift) (document plan.Document, made []doc.Replacement, err error) {
	carrier, offset := newCarrier(d, s.Plans.GitHubWeb), 0
	document, err = h.Rewrite(ctx, d.Plan.Document, func(text string, mentions []claim.Mention) []doc.Replacement {
		replacements := doc.Settled(carrier.carry(text, mentions))
		for _, r := range replacements {
			made = append(made, doc.Replacement{Span: doc.Span{Start: offset + r.Start, End: offset + r.End}, Text: r.Text})
		}
		offset += len(text) + len(review.Break)
		return replacements
	})
	for _, shaken := range d.Shaken {
		document.Assumptions[shaken.Index] = plan.Assumption{Text: document.Assumptions[shaken.Index].Text}
	}
	return document, made, err
}
