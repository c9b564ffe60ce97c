package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/plan"
)

// maxGenerations bounds a walk from a plan to its successors or its predecessors.
const maxGenerations = 100

// Target names the plan that a copy is to be in step with. The zero one is the plan of its link, or the successor where that goes on.
type Target struct {
	Plan api.PlanID
	// Revision is one of that plan's that the copy is said to take in, or 0.
	Revision int
}

// Find returns a target's plan.
func (s Service) Find(ctx context.Context, local offline.Copy, target Target) (api.Plan, error) {
	if target.Plan != uuid.Nil {
		return s.Plan(ctx, target.Plan)
	}
	found, err := s.Plan(ctx, local.Link.Plan)
	if _, isUnknown := errors.AsType[*NoSuchPlanError](err); isUnknown {
		return found, fmt.Errorf("%s names the plan %s: %w\nTo start a new plan, delete the key \"groundplan\" from its front matter",
			local.Name, local.Link.Plan, err)
	}
	for generation := 0; err == nil && target.Revision == 0 && len(found.SuccessorIds) == 1 && generation < maxGenerations; generation++ {
		found, err = s.Plan(ctx, found.SuccessorIds[0])
	}
	return found, err
}

// ancestor is a plan from which another was carried, and the revision that was.
type ancestor struct {
	api.Plan
	carried int
	// goesOn says that the other is a port, so that what is saved here later is not meant for it.
	goesOn bool
}

// ancestry returns the plans that lead from the one of a copy's link to a later one, the earliest first. It is nil if there are none.
func (s Service) ancestry(ctx context.Context, link offline.Link, found api.Plan) (line []ancestor, err error) {
	for link.Plan != uuid.Nil && link.Plan != found.ID {
		if found.PredecessorID == nil || len(line) == maxGenerations {
			return nil, nil
		}
		earlier := ancestor{goesOn: found.Port}
		earlier.Plan, err = s.Plan(ctx, *found.PredecessorID)
		if _, isGone := errors.AsType[*NoSuchPlanError](err); isGone {
			return nil, nil
		}
		if err == nil {
			earlier.carried, err = s.revisionCarried(ctx, earlier.ID, found)
		}
		if err != nil {
			return nil, err
		}
		line, found = slices.Insert(line, 0, earlier), earlier.Plan
	}
	return line, nil
}

// catchUp pulls into a copy what was saved to a plan's ancestors after they were carried on, which would otherwise stay behind.
// It stops at a conflict.
func (s Service) catchUp(ctx context.Context, local offline.Copy, found api.Plan) (Outcome, error) {
	outcome := Outcome{Copy: local, WasLinked: local.Link}
	line, err := s.ancestry(ctx, local.Link, found)
	for i := 0; i < len(line) && err == nil && outcome.Conflicts == nil && local.Name != offline.StandardInput; i++ {
		isKnown := line[i].ID == local.Link.Plan && line[i].Revision == local.Link.Revision
		if !isKnown && !line[i].goesOn && line[i].Revision > line[i].carried {
			var pulled Outcome
			pulled, err = s.pull(ctx, outcome.Copy, line[i].Plan)
			outcome = outcome.followedBy(pulled)
		}
	}
	return outcome, err
}

// errUnrelated says that nothing is known which both a copy and a plan began from.
var errUnrelated = errors.New("no revision in common")

// commonWith returns the content from which both a copy and a plan have come.
func (s Service) commonWith(ctx context.Context, local offline.Copy, found api.Plan, revision int) (offline.Content, error) {
	if revision != 0 {
		return s.contentAt(ctx, found, revision)
	}
	if local.Link.Plan == found.ID {
		return s.contentAt(ctx, found, local.Link.Revision)
	}
	line, err := s.ancestry(ctx, local.Link, found)
	if line == nil {
		return offline.Content{}, cmp.Or(err, errUnrelated)
	}
	// What the copy has from after the plan was carried on is not in its successor, and so counts as the copy's own.
	return s.contentAt(ctx, line[0].Plan, min(line[0].carried, local.Link.Revision))
}

// revisionCarried returns the revision that a plan had when its successor was started.
func (s Service) revisionCarried(ctx context.Context, id api.PlanID, successor api.Plan) (int, error) {
	for params := (api.ListRevisionsParams{}); ; {
		page, err := s.ListRevisionsWithResponse(ctx, id, &params)
		if err != nil || page.JSON200 == nil {
			return 0, Failure("list the revisions of the plan's predecessor", page, err)
		}
		for _, revision := range page.JSON200.Revisions {
			if !revision.CreatedAt.After(successor.CreatedAt) {
				return revision.Number, nil
			}
		}
		if params.Cursor = page.JSON200.Cursor; params.Cursor == "" {
			return 0, nil
		}
	}
}

func (s Service) contentAt(ctx context.Context, found api.Plan, number int) (offline.Content, error) {
	switch {
	case number == found.Revision:
		return contentOf(found.Document), nil
	case number == 0:
		return contentOf(api.PlanDocument{}), nil
	case number < 0 || number > found.Revision:
		return offline.Content{}, fmt.Errorf("nothing was changed: the plan has no revision %d; it is at %d", number, found.Revision)
	}
	known, err := s.GetRevisionWithResponse(ctx, found.ID, number)
	if err != nil || known.JSON200 == nil {
		return offline.Content{}, Failure(fmt.Sprint("get revision ", number), known, err)
	}
	return contentOf(known.JSON200.Revision.Document), nil
}

func contentOf(document api.PlanDocument) offline.Content {
	entries := make([]plan.Entry, len(document.Assumptions))
	for i, assumption := range document.Assumptions {
		entries[i] = plan.Entry{Text: assumption.Text, IsTicked: assumption.Confirmed}
	}
	return offline.ContentOf(document.Body, entries)
}
