package step

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
)

// MaxNoteChars bounds the note on a step.
const MaxNoteChars = 2000

// Store keeps the state of steps, beside the document.
type Store interface {
	// Steps returns the zero list if none is stored.
	Steps(ctx context.Context, at plan.RefOrTx) (List, error)
	// PutSteps stores the list's progress in the plan's row too.
	PutSteps(ctx context.Context, tx *plan.Tx, list List) error
	// Successors returns all that the plan has, oldest first.
	Successors(ctx context.Context, tx *plan.Tx) ([]plan.ID, error)
	Revision(ctx context.Context, at plan.RefOrTx, number int) (plan.Revision, error)
}

// Service lists and changes steps.
type Service struct{ Store Store }

// WithPaths is a step with the paths that it is to change.
type WithPaths struct {
	Step
	Paths []string
}

// List returns the steps of a plan that Get returned, in order. It brings that plan's status up to date with them.
func (s *Service) List(ctx context.Context, h *plan.Handle, p *plan.Plan) ([]WithPaths, error) {
	list, err := s.follow(ctx, h, plan.Reading, p)
	if err != nil {
		return nil, err
	}
	if list.Revision > p.Revision { // it was saved meanwhile, and the steps' places are in that text
		if *p, err = h.Get(ctx); err != nil {
			return nil, err
		}
		return s.List(ctx, h, p)
	}
	return withPaths(h, *p, list), nil
}

// Stored returns the steps as they were last stored, without their paths, and so without asking GitHub.
func (s *Service) Stored(ctx context.Context, h *plan.Handle) (steps []WithPaths, err error) {
	ref, err := h.For(plan.Reading)
	if err != nil {
		return nil, err
	}
	list, err := s.Store.Steps(ctx, ref)
	for _, stored := range list.Steps {
		steps = append(steps, shown(h, stored, nil))
	}
	return steps, err
}

// withPaths takes a list of the plan's own revision.
func withPaths(h *plan.Handle, p plan.Plan, list List) []WithPaths {
	steps := make([]WithPaths, len(list.Steps))
	for i, step := range list.Steps {
		steps[i] = shown(h, step, []string{})
	}
	for _, c := range p.Changes {
		for _, path := range []string{c.Path, c.To} {
			if at := c.Position - 1; c.IsOfFile() && path != "" && at >= 0 && at < len(steps) {
				steps[at].Paths = append(steps[at].Paths, path)
			}
		}
	}
	return steps
}

func shown(h *plan.Handle, stored Step, paths []string) WithPaths {
	if stored.By != (account.Actor{}) {
		stored.By = h.Named(stored.By)
	}
	return WithPaths{stored, paths}
}

// Input is a step's new state as its writer gives it.
type Input struct {
	Status         Status
	Note, Commit   *string
	IdempotencyKey string
}

// Update changes a step, given its id or Next, and returns it with its plan. It makes no revision, and ends no approval.
func (s *Service) Update(ctx context.Context, h *plan.Handle, id string, input Input) (WithPaths, plan.Plan, error) {
	if err := h.Require(plan.Working); err != nil {
		return WithPaths{}, plan.Plan{}, err
	}
	change, err := changeOf(h, id, input)
	if err != nil {
		return WithPaths{}, plan.Plan{}, err
	}
	p, err := h.Get(ctx)
	if err == nil {
		_, err = s.follow(ctx, h, plan.Working, &p)
	}
	if err != nil {
		return WithPaths{}, plan.Plan{}, err
	}
	var list List
	var changed Step
	p.State, err = h.Change(ctx, plan.Working, func(ctx context.Context, tx *plan.Tx) (_ *plan.News, err error) {
		if err := s.requireLive(ctx, tx, p.Successors); err != nil {
			return nil, err
		}
		if list, err = s.Store.Steps(ctx, tx); err != nil {
			return nil, err
		}
		if changed, err = list.Apply(strings.ToLower(strings.TrimSpace(id)), change); err != nil {
			return nil, err
		}
		return plan.Tell(eventOf(changed)), s.Store.PutSteps(ctx, tx, list)
	})
	if err != nil {
		return WithPaths{}, plan.Plan{}, err
	}
	p.Progress = list.Progress()
	var steps []WithPaths
	if list.Revision == p.Revision {
		steps = withPaths(h, p, list)
	} else {
		steps, err = s.List(ctx, h, &p) // of the revision that was saved meanwhile
	}
	if at := slices.IndexFunc(steps, func(step WithPaths) bool { return step.ID == changed.ID }); at >= 0 {
		return shown(h, changed, steps[at].Paths), p, nil
	}
	return shown(h, changed, []string{}), p, err
}

// requireLive refuses a change to steps that are put aside, or that have gone on to a successor, where nobody would see
// it. Of the successors it names only one that the caller knows of.
func (s *Service) requireLive(ctx context.Context, tx *plan.Tx, known []plan.ID) error {
	successors, err := s.Store.Successors(ctx, tx)
	switch {
	case tx.Before().Status == plan.StatusArchived:
		return fault.New(fault.Conflict, "The plan is archived, so its steps stay as they are.")
	case len(successors) > 0 && len(known) > 0:
		return fault.New(fault.Conflict, "The plan has a successor, so its steps stay as they are. Change the same step in plan %s.",
			known[len(known)-1])
	case len(successors) > 0:
		return fault.New(fault.Conflict, "The steps of this plan can no longer be changed. Ask its owner where the work goes on.")
	}
	return err
}

var commitAsTyped = regexp.MustCompile(`^(?:https?://\S+/commits?/)?([0-9a-f]{7,40})/?$|^$`)

func changeOf(h *plan.Handle, id string, input Input) (Change, error) {
	change := Change{
		Status: Status(strings.ToLower(strings.TrimSpace(string(input.Status)))), Note: input.Note,
		By: h.Caller().Actor, ByOwner: h.Role == plan.Owner, Origin: h.Origin(input.IdempotencyKey, id, string(input.Status)), At: time.Now().UTC(),
	}
	if !slices.Contains(Statuses(), change.Status) {
		return change, fault.Invalid("status", "The status must be one of %v.", Statuses())
	}
	if input.Commit != nil {
		match := commitAsTyped.FindStringSubmatch(strings.ToLower(strings.TrimSpace(*input.Commit)))
		if match == nil {
			return change, fault.Invalid("commit", "The commit must be its id, of 7 to 40 hexadecimal digits, or its address.")
		}
		change.Commit = &match[1]
	}
	if input.Note != nil {
		return change, plan.CheckText("note", *input.Note, MaxNoteChars)
	}
	return change, nil
}

func eventOf(changed Step) plan.Event {
	return plan.NewEvent(plan.StepChanged, struct {
		Step   string `json:"stepId"`
		Status Status `json:"status"`
	}{changed.ID, changed.Status})
}
