package remote

import (
	"context"
	"errors"
	"fmt"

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
		next, err := s.Plan(ctx, found.SuccessorIds[0])
		if err != nil || !goesOnIn(found, next) {
			return found, err
		}
		found = next
	}
	return found, err
}

// goesOnIn reports whether a successor is the same work, and not a port of it to another lasting branch or from one.
func goesOnIn(predecessor, successor api.Plan) bool {
	from, to := baseOf(predecessor), baseOf(successor)
	isPort := from.IsLasting() || from.IsDefault() && to.IsLasting()
	return from.Is(to) || !isPort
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
	for generation := 0; local.Link.Plan != uuid.Nil && found.PredecessorID != nil && generation < maxGenerations; generation++ {
		predecessor, err := s.Plan(ctx, *found.PredecessorID)
		if _, isGone := errors.AsType[*NoSuchPlanError](err); isGone {
			break
		} else if err != nil {
			return offline.Content{}, err
		}
		if predecessor.ID == local.Link.Plan {
			// What was pushed to it after the successor was made is not in that, and so counts as the copy's own.
			carried, err := s.revisionCarried(ctx, predecessor.ID, found)
			if err != nil {
				return offline.Content{}, err
			}
			return s.contentAt(ctx, predecessor, min(carried, local.Link.Revision))
		}
		found = predecessor
	}
	return offline.Content{}, errUnrelated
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
