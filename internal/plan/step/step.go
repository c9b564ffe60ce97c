// Package step finds the steps that a plan's text already has, and keeps the state of each through revisions.
package step

import (
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Status is how far a step has come.
type Status string

// The statuses.
const (
	Todo    Status = "todo"
	Doing   Status = "doing"
	Done    Status = "done"
	Blocked Status = "blocked"
	Skipped Status = "skipped"
)

// Statuses returns every status.
func Statuses() []Status { return []Status{Todo, Doing, Done, Blocked, Skipped} }

// IsClosed reports whether nothing is left to do.
func (s Status) IsClosed() bool { return s == Done || s == Skipped }

// Step is one with its state.
type Step struct {
	// ID stays while the step is reworded, moved or carried to a successor. It says nothing of its place.
	ID string `json:"id"`
	Written
	Status Status `json:"status"`
	// By last changed its state. It is zero if only the text has.
	By        account.Actor `json:"by,omitzero"`
	Note      string        `json:"note,omitempty"`
	Commit    string        `json:"commit,omitempty"`
	ChangedAt time.Time     `json:"changedAt,omitzero"`
	// MergedAt is the head of the plan's base at which its work was first seen there. IsInCommit says that the plan's own commit
	// has that work, as a successor's may.
	MergedAt   source.ObjectID `json:"mergedAt,omitempty"`
	IsInCommit bool            `json:"inCommit,omitempty"`
	// Seen are the lines of work on it that has passed, sorted.
	Seen []verify.Print `json:"seen,omitempty"`
	// Origin names the request that last changed it, if that may be repeated.
	Origin string `json:"origin,omitempty"`
}

// Line gives the step's id, state and title to a model.
func (s Step) Line() string {
	line := fmt.Sprintf("- %s [%s] %s", s.ID, s.Status, s.Title)
	if s.By.For.Login != "" && s.Status != Todo {
		line += fmt.Sprintf(" (@%s)", s.By.For.Login)
	}
	if s.Commit != "" {
		line += ", in " + s.Commit
	}
	if s.IsMerged() {
		line += ", merged"
	}
	if s.Note != "" {
		line += fmt.Sprintf(", note: %q", source.Printable(s.Note, 300))
	}
	return line + "\n"
}

// IsMerged reports whether the step is done, and its work has been seen on the plan's base.
func (s Step) IsMerged() bool { return s.MergedAt != "" && s.Status == Done }

// isPartlyDone reports whether the text shows work on the step, and more to do.
func (s Step) isPartlyDone() bool { return s.Begun && !s.Ticked }

// List is a plan's steps at one revision.
type List struct {
	Revision int `json:"revision"`
	// FindVersion is that of the rules by which the steps were found in its text.
	FindVersion int    `json:"findVersion,omitempty"`
	Steps       []Step `json:"steps"`
	// Retired have left the text, the latest first. One that comes back has its id and state again.
	Retired []Step `json:"retired,omitempty"`
	// Made counts the ids that have been given out.
	Made int `json:"made"`
}

// Progress sums up the list.
func (l List) Progress() plan.Progress {
	progress := plan.Progress{Total: len(l.Steps)}
	for _, step := range l.Steps {
		progress.Begun = progress.Begun || step.Status != Skipped && (step.Status != Todo || step.isPartlyDone())
		if step.Status.IsClosed() {
			progress.Closed++
		}
	}
	return progress
}

// Next stands for the first step that is to do, in place of its id.
const Next = "next"

// IndexOf returns the place of a step, given its id or Next.
func (l List) IndexOf(id string) (int, error) {
	at := slices.IndexFunc(l.Steps, func(step Step) bool { return step.ID == id || id == Next && step.Status == Todo })
	switch {
	case at >= 0:
		return at, nil
	case id != Next:
		return at, fault.New(fault.NotFound, "There is no such step.")
	case len(l.Steps) == 0:
		return at, fault.New(fault.Conflict, `The plan has no steps. A task list, "Step N" headings or a numbered list under "Steps" give it some.`)
	}
	return at, fault.New(fault.Conflict, "No step is open. Of the plan's %d, %d are done or skipped, and the others are taken or blocked.",
		len(l.Steps), l.Progress().Closed)
}

// Change is a new state for a step.
type Change struct {
	Status Status
	// Note and Commit are nil to keep those that the step has, if its status stays the same.
	Note, Commit *string
	By           account.Actor
	// ByOwner says that the plan's owner asks, who may take a step from whoever has it.
	ByOwner bool
	Origin  string
	At      time.Time
}

// Apply changes a step, given its id or Next, and returns it. Taking one that is taken or closed, or changing one that another
// has taken or blocked, is a fault.Conflict, so that no two agents do the same.
func (l *List) Apply(id string, change Change) (Step, error) {
	if at := slices.IndexFunc(l.Steps, func(step Step) bool { return step.Origin == change.Origin }); at >= 0 && change.Origin != "" {
		return l.Steps[at], nil
	}
	if id == Next && change.Status != Doing && change.Status != Skipped { // whoever took "next" means that step, not the one after it
		return Step{}, fault.Invalid("step", `"next" is a step that nobody has taken, so it can only be taken or skipped. Give the step's id.`)
	}
	at, err := l.IndexOf(id)
	if err != nil {
		return Step{}, err
	}
	step := &l.Steps[at]
	isAnothers := step.By.For.Account != change.By.For.Account && !change.ByOwner
	switch {
	case step.Status == Doing && (change.Status == Doing || isAnothers):
		return Step{}, fault.New(fault.Conflict, "Step %s is taken, by %s. They or the plan's owner can release it.", step.ID, step.By.For.Login)
	case step.Status == Blocked && isAnothers && step.By.For.Account != uuid.Nil:
		return Step{}, fault.New(fault.Conflict, "Step %s is blocked, by %s. They or the plan's owner can release it.", step.ID, step.By.For.Login)
	case step.Status.IsClosed() && change.Status == Doing:
		return Step{}, fault.New(fault.Conflict, "Step %s is %s already. To do it again, set it to todo first.", step.ID, step.Status)
	case step.Status != change.Status:
		step.Note, step.Commit = "", ""
	}
	step.Status, step.By, step.ChangedAt, step.Origin = change.Status, change.By, change.At, change.Origin
	if change.Note != nil {
		step.Note = *change.Note
	}
	if change.Commit != nil {
		step.Commit = *change.Commit
	}
	return *step, nil
}

// Forget takes a deleted account's name and notes off the steps, and releases those that it had taken or blocked.
func (l *List) Forget(deleted account.ID) {
	for _, steps := range [][]Step{l.Steps, l.Retired} {
		for i, step := range steps {
			if step.By.For.Account != deleted {
				continue
			}
			steps[i].By, steps[i].Note = account.Actor{Kind: step.By.Kind, For: account.Member{Login: account.Ghost}}, ""
			if step.Status == Doing || step.Status == Blocked {
				steps[i].Status = Todo
			}
		}
	}
}
