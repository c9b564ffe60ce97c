package plan

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan/coverage"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/plan/step"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// MaxNoteChars bounds the note on a step.
const MaxNoteChars = 2000

// StepStore keeps the state of steps, beside the document.
type StepStore interface {
	// Steps returns the zero list if none is stored.
	Steps(ctx context.Context, ref Ref) (step.List, error)
	// ChangeSteps stores what change makes of the list, one writer at a time, and settles the plan's status. If the author's
	// Fence no longer holds, it reports ErrFenced.
	ChangeSteps(ctx context.Context, ref Ref, author account.Caller, change StepsChange) (step.List, review.State, error)
	SetArchived(ctx context.Context, ref Ref, archived bool) error
}

// StepsChange changes a plan's steps, given the plan's row and its successors as they are under its lock.
type StepsChange func(list *step.List, now Summary, successors []ID) ([]Event, error)

// Step is one with the paths that it is to change.
type Step struct {
	step.Step
	Paths []string
}

// followSteps brings the stored steps up to a plan's revision, and its status with them. A save calls it once it has committed,
// so that no plan is parsed under its lock. If that fails, the next look at the steps does it.
func (h *Handle) followSteps(ctx context.Context, p *Plan) (step.List, error) {
	list, err := h.service.Store.Steps(ctx, h.ref)
	if err == nil && list.IsOutdated() {
		list, err = h.rereadSteps(ctx, p, list.Revision)
	}
	if err != nil || list.Revision >= p.Revision {
		return list, err
	}
	written, err := h.findSteps(ctx, p.Document.Body)
	if err != nil || len(written)+len(list.Steps) == 0 {
		return list, err
	}
	return h.keepSteps(ctx, p, func(list *step.List) {
		if list.Revision < p.Revision {
			list.Follow(p.Revision, written)
		}
	})
}

// rereadSteps finds the steps of a stored list again, in the revision that it was made from.
func (h *Handle) rereadSteps(ctx context.Context, p *Plan, number int) (step.List, error) {
	revision, err := h.service.Store.Revision(ctx, h.ref, number)
	if err != nil {
		return step.List{}, err
	}
	written, err := h.findSteps(ctx, revision.Document.Body)
	if err != nil {
		return step.List{}, err
	}
	return h.keepSteps(ctx, p, func(list *step.List) {
		if list.IsOutdated() && list.Revision == number {
			list.Reread(written)
		}
	})
}

func (h *Handle) findSteps(ctx context.Context, body string) (written []step.Written, err error) {
	err = h.Share().Run(ctx, func() error {
		written = step.Find(body)
		return nil
	})
	return written, err
}

// keepSteps stores a change that follows from the text alone, and gives the plan the status that results.
func (h *Handle) keepSteps(ctx context.Context, p *Plan, change func(*step.List)) (step.List, error) {
	list, state, err := h.service.Store.ChangeSteps(ctx, h.ref, account.Caller{}, func(list *step.List, _ Summary, _ []ID) ([]Event, error) {
		change(list)
		return nil, nil
	})
	if err == nil {
		p.State, p.Progress = state, list.Progress()
	}
	return list, err
}

// Steps returns those of a plan that Get returned, in order. It brings that plan's status up to date with them.
func (h *Handle) Steps(ctx context.Context, p *Plan) ([]Step, error) {
	if err := h.Require(Reading); err != nil {
		return nil, err
	}
	list, err := h.followSteps(ctx, p)
	if err == nil && list.Revision > p.Revision { // it was saved meanwhile, and the steps' places are in that text
		if *p, err = h.load(ctx); err == nil {
			return h.Steps(ctx, p)
		}
	}
	if err != nil {
		return nil, err
	}
	steps := make([]Step, len(list.Steps))
	for i, paths := range coverage.Intended(p.Report, list.Steps).OfSteps {
		steps[i] = h.shownStep(list.Steps[i], paths)
	}
	return steps, nil
}

// StoredSteps returns the steps as they were last stored, without their paths, and so without asking GitHub.
func (h *Handle) StoredSteps(ctx context.Context) (steps []Step, err error) {
	ref, err := h.For(Reading)
	if err != nil {
		return nil, err
	}
	list, err := h.service.Store.Steps(ctx, ref)
	for _, stored := range list.Steps {
		steps = append(steps, h.shownStep(stored, nil))
	}
	return steps, err
}

func (h *Handle) shownStep(stored step.Step, paths []string) Step {
	if stored.By != (account.Actor{}) {
		stored.By = h.Named(stored.By)
	}
	return Step{stored, paths}
}

// StepInput is a step's new state as its writer gives it.
type StepInput struct {
	Status         step.Status
	Note, Commit   *string
	IdempotencyKey string
}

var commitAsTyped = regexp.MustCompile(`^(?:https?://\S+/commits?/)?([0-9a-f]{7,40})/?$|^$`)

// UpdateStep changes a step, given its id or step.Next, and returns it with its plan. It makes no revision, and ends no approval.
func (h *Handle) UpdateStep(ctx context.Context, id string, input StepInput) (Step, Plan, error) {
	ref, err := h.For(Working)
	if err != nil {
		return Step{}, Plan{}, err
	}
	change, err := h.stepChange(id, input)
	if err != nil {
		return Step{}, Plan{}, err
	}
	p, err := h.load(ctx)
	if err == nil {
		_, err = h.followSteps(ctx, &p)
	}
	if err != nil {
		return Step{}, Plan{}, err
	}
	var changed step.Step
	list, state, err := h.service.Store.ChangeSteps(ctx, ref, h.caller, func(list *step.List, now Summary, successors []ID) (_ []Event, err error) {
		if err := requireLiveSteps(now, successors, p.Successors); err != nil {
			return nil, err
		}
		changed, err = list.Apply(strings.ToLower(strings.TrimSpace(id)), change)
		return []Event{stepEvent(changed)}, err
	})
	if err != nil {
		return Step{}, Plan{}, err
	}
	if list.Revision != p.Revision { // it was saved meanwhile, and the step's place is in that text
		revision, err := h.RevisionAt(ctx, list.Revision)
		if err != nil {
			return Step{}, Plan{}, err
		}
		p.Revision = list.Revision
		p = h.shown(ctx, Plan{Summary: p.Summary, Document: revision.Document})
	}
	p.State, p.Progress = state, list.Progress()
	at, _ := list.IndexOf(changed.ID)
	return h.shownStep(changed, coverage.Intended(p.Report, list.Steps).OfSteps[at]), p, nil
}

// requireLiveSteps refuses a change to steps that are put aside, or that have gone on to a successor, where nobody would see
// it. Of the successors it names only one that the caller knows of.
func requireLiveSteps(now Summary, successors, known []ID) error {
	switch {
	case now.Status == review.Archived:
		return fault.New(fault.Conflict, "The plan is archived, so its steps stay as they are.")
	case len(successors) > 0 && len(known) > 0:
		return fault.New(fault.Conflict, "The plan has a successor, so its steps stay as they are. Change the same step in plan %s.",
			known[len(known)-1])
	case len(successors) > 0:
		return fault.New(fault.Conflict, "The steps of this plan can no longer be changed. Ask its owner where the work goes on.")
	}
	return nil
}

func (h *Handle) stepChange(id string, input StepInput) (step.Change, error) {
	change := step.Change{
		Status: step.Status(strings.ToLower(strings.TrimSpace(string(input.Status)))), Note: input.Note,
		By: h.caller.Actor, ByOwner: h.Role == Owner, Origin: h.origin(input.IdempotencyKey, id, string(input.Status)), At: time.Now().UTC(),
	}
	if !slices.Contains(step.Statuses(), change.Status) {
		return change, fault.Invalid("status", "The status must be one of %v.", step.Statuses())
	}
	if input.Commit != nil {
		match := commitAsTyped.FindStringSubmatch(strings.ToLower(strings.TrimSpace(*input.Commit)))
		if match == nil {
			return change, fault.Invalid("commit", "The commit must be its id, of 7 to 40 hexadecimal digits, or its address.")
		}
		change.Commit = &match[1]
	}
	if input.Note != nil {
		return change, CheckText("note", *input.Note, MaxNoteChars)
	}
	return change, nil
}

// Archive puts a plan aside, or takes it out again. An archived plan can be read as before, but is not watched.
func (h *Handle) Archive(ctx context.Context, archived bool) (Plan, error) {
	ref, err := h.For(Writing)
	if err != nil {
		return Plan{}, err
	}
	if err := h.service.Store.SetArchived(ctx, ref, archived); err != nil {
		return Plan{}, err
	}
	return h.load(ctx)
}

// Line gives the step's id, state and title to a model.
func (s Step) Line() string {
	line := fmt.Sprintf("- %s [%s] %s", s.ID, s.Status, s.Title)
	if s.By.For.Login != "" && s.Status != step.Todo {
		line += fmt.Sprintf(" (@%s)", s.By.For.Login)
	}
	if s.Commit != "" {
		line += ", in " + s.Commit
	}
	if s.Note != "" {
		line += fmt.Sprintf(", note: %q", source.Printable(s.Note, 300))
	}
	return line + "\n"
}

// The room that the parts of a brief have, in bytes.
const (
	briefOpening = 2_500
	briefStep    = 24_000
	briefOthers  = 4_000
)

// lastHeadings are those that end a plan's opening, such as "## Steps". They have nothing under them there.
var lastHeadings = regexp.MustCompile(`(?:\n#{2,6} .*\s*?)+\s*$`)

// Brief is what an agent needs to do one step of a plan, and no more: what has changed under the plan, how it opens, the step,
// what became of the others, the assumptions, and what reviewers have asked for.
func (h *Handle) Brief(ctx context.Context, p Plan, chosen Step) (string, error) {
	steps, err := h.Steps(ctx, &p)
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(steps, func(other Step) bool { return other.ID == chosen.ID })
	if at < 0 {
		return "", fault.New(fault.Conflict, "Step %s has just been taken out of the plan.", chosen.ID)
	}
	approval, err := h.approvalNote(ctx, p.Summary)
	if err != nil {
		return "", err
	}
	var text, others strings.Builder
	body := p.Document.Body
	fmt.Fprintf(&text, "%sStep %s is %s. It is number %d of %d in %q, on %s @ %s. %s\n", h.StalenessNote(ctx),
		chosen.ID, steps[at].Status, at+1, len(steps), p.Name, p.Repository, p.Commit, approval)
	fmt.Fprintf(&text, "\n<step>\n%s\n</step>\n", cutTo(body[steps[at].Start:steps[at].End], briefStep))
	if opening := cutTo(lastHeadings.ReplaceAllString(body[:steps[0].Start], ""), briefOpening); opening != "" {
		fmt.Fprintf(&text, "\n<plan_opening>\n%s\n</plan_opening>\n", opening)
	}
	for _, other := range steps {
		if other.ID != chosen.ID && other.Status != step.Todo {
			others.WriteString(other.Line())
		}
	}
	if others.Len() > 0 {
		fmt.Fprintf(&text, "\nOther steps:\n%s\n", cutTo(others.String(), briefOthers))
	}
	if len(p.Document.Assumptions) > 0 {
		fmt.Fprintf(&text, "\nAssumptions:\n%s\n", cutTo(checklist(p.Document.Assumptions), briefOthers))
	}
	requests, err := h.changeRequests(ctx)
	if err != nil {
		return "", err
	}
	threads, _, err := h.Threads(ctx, "", false)
	threads = slices.DeleteFunc(threads, func(t review.Thread) bool { return t.At.End <= steps[at].Start || t.At.Start >= steps[at].End })
	digest, _ := review.Digest(threads, briefOthers)
	if comments := review.DigestRequests(requests, briefOthers) + digest; comments != "" {
		fmt.Fprintf(&text, "\nOpen comments on the step. %s\n%s", review.AreData, comments)
	}
	return text.String(), err
}

func cutTo(text string, bytes int) string {
	if text = strings.TrimSpace(text); len(text) > bytes {
		return source.Beginning(text, bytes) + "\n[Cut here. The plan has the rest.]"
	}
	return text
}
