package step

import (
	"context"
	"slices"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// maxSeen bounds the lines of verified work that one plan remembers.
const maxSeen = 20_000

// Promised returns what a plan that GetChecked returned holds work to.
func (s *Service) Promised(ctx context.Context, h *plan.Handle, p *plan.Plan) (verify.Plan, error) {
	steps, err := s.List(ctx, h, p)
	promised := verify.Plan{Texts: p.Document.Texts(), Changes: p.Changes, ChangesTruncated: p.ChangesTruncated, Cited: map[string]bool{}}
	for _, step := range steps {
		promised.Steps = append(promised.Steps, verify.Step{
			ID: step.ID, Title: step.Title, Start: step.Start, End: step.End, Status: string(step.Status), Reason: step.Note, Seen: step.Seen,
			IsDone: step.Status == Done, IsSkipped: step.Status == Skipped, IsInCommit: step.IsInCommit && step.Status == Done,
		})
	}
	for _, c := range p.Citations {
		if c.IsPlace() {
			promised.Cited[c.Path] = true
		}
	}
	return promised, err
}

// Remember keeps the lines of some work that has passed, by the ids of its steps.
func (s *Service) Remember(ctx context.Context, h *plan.Handle, seen map[string][]verify.Print) error {
	if len(seen) == 0 {
		return nil
	}
	_, err := h.Upkeep(ctx, func(ctx context.Context, tx *plan.Tx) (*plan.News, error) {
		list, err := s.Store.Steps(ctx, tx)
		if err != nil || !list.remember(seen) {
			return plan.NoNews(), err
		}
		return plan.NoNews(), s.Store.PutSteps(ctx, tx, list)
	})
	return err
}

// remember reports whether anything is new. Past the limit it forgets all but the latest work, which is the likeliest to be merged.
func (l *List) remember(seen map[string][]verify.Print) (isNew bool) {
	total := 0
	for i, step := range l.Steps {
		l.Steps[i].Seen = slices.Compact(slices.Sorted(slices.Values(slices.Concat(step.Seen, seen[step.ID]))))
		isNew, total = isNew || len(l.Steps[i].Seen) > len(step.Seen), total+len(l.Steps[i].Seen)
	}
	for i := 0; i < len(l.Steps) && total > maxSeen; i++ {
		l.Steps[i].Seen = slices.Compact(slices.Sorted(slices.Values(seen[l.Steps[i].ID])))
	}
	return isNew
}

// Merged is steps of one revision whose work a branch has, at a head.
type Merged struct {
	Revision int
	Steps    []string
	Head     source.ObjectID
	// IsElsewhere says that the branch is not the one where earlier work was merged, as a release branch is not for a backport.
	IsElsewhere bool
}

// NoteMerged closes the steps whose work is seen merged for the first time, and returns their events. The steps of a plan that is
// archived, or has a successor, stay as they are.
func (s *Service) NoteMerged(ctx context.Context, tx *plan.Tx, merged Merged) (events []plan.Event, err error) {
	if len(merged.Steps) == 0 || tx.Before().Status == plan.StatusArchived {
		return nil, nil
	}
	successors, err := s.Store.Successors(ctx, tx)
	if err != nil || len(successors) > 0 {
		return nil, err
	}
	list, err := s.Store.Steps(ctx, tx)
	if err != nil {
		return nil, err
	}
	for _, step := range list.noteMerged(merged) {
		events = append(events, eventOf(step))
	}
	if events == nil {
		return nil, nil
	}
	return events, s.Store.PutSteps(ctx, tx, list)
}

// noteMerged returns the steps that it has changed. It closes each only once, so one that a person has reopened stays open.
func (l *List) noteMerged(merged Merged) (changed []Step) {
	for i := range l.Steps {
		step := &l.Steps[i]
		if l.Revision != merged.Revision || step.MergedAt != "" || !slices.Contains(merged.Steps, step.ID) {
			continue
		}
		if step.Status == Skipped || step.Status == Todo { // whoever has taken it keeps the credit
			step.By, step.Note = account.Actor{}, ""
		}
		if step.Status != Done {
			step.Status, step.ChangedAt, step.Origin = Done, time.Now().UTC(), ""
		}
		step.MergedAt, changed = merged.Head, append(changed, *step)
	}
	return changed
}

// reopenMerged makes those steps to be done again whose work is on a branch that the list is leaving.
func (l *List) reopenMerged() {
	for i, step := range l.Steps {
		if l.Steps[i].MergedAt = ""; step.IsMerged() {
			l.Steps[i] = Step{ID: step.ID, Written: step.Written, Status: Todo, Seen: step.Seen}
		}
	}
}

// IDs implements plan.StepKeeper.
func (s *Service) IDs(ctx context.Context, h *plan.Handle, revision int, body string) (ids []string, err error) {
	ref, err := h.For(plan.Reading)
	if err != nil {
		return nil, err
	}
	list, err := s.Store.Steps(ctx, ref)
	if err == nil && (list.Revision != revision || list.IsOutdated()) {
		var written []Written
		written, err = findFor(ctx, h, body)
		list.Follow(revision, written)
	}
	for _, step := range list.Steps {
		ids = append(ids, step.ID)
	}
	return ids, err
}
