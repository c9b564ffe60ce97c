package tool

import (
	"context"
	"errors"
	"strings"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/step"
)

type getStepsArguments struct {
	Step   string `json:"step,omitempty" max:"20" about:"An id, or next, for its text and context"`
	Cursor string `json:"cursor,omitempty" max:"8192"`
}

var getSteps = define(Tool{
	Name:           "get_steps",
	Description:    "List the plan's steps, or show one.",
	ReadsOnlyPlans: true,
}, func(ctx context.Context, c *call, arguments getStepsArguments) (Result, error) {
	at, err := cursor.Decode[listPosition](arguments.Cursor)
	if err != nil {
		return nil, err
	}
	p, err := c.plan.Get(ctx)
	if err != nil {
		return nil, err
	}
	steps, err := c.Steps.List(ctx, c.plan, &p)
	if err != nil {
		return nil, err
	}
	if arguments.Step != "" {
		return c.showStep(ctx, p, steps, arguments.Step)
	}
	result, left := Steps{Status: "steps", Steps: []ShownStep{}}, c.budget.Chars
	for i := min(at.Skip, uint(len(steps))); i < uint(len(steps)); i++ {
		if left -= c.budget.Cost(steps[i].Line() + strings.Join(steps[i].Paths, " ")); left < 0 && i > at.Skip {
			result.More = goOn(c, getStepsArguments{Cursor: cursor.Encode(listPosition{Skip: i})})
			break
		}
		result.Steps, result.lines = append(result.Steps, shownStep(steps[i])), result.lines+steps[i].Line()
	}
	return result, nil
})

func (c *call) showStep(ctx context.Context, p plan.Plan, steps []step.WithPaths, id string) (Result, error) {
	var list step.List
	for _, each := range steps {
		list.Steps = append(list.Steps, each.Step)
	}
	at, err := list.IndexOf(strings.ToLower(strings.TrimSpace(id)))
	if err != nil {
		return nil, asBadStep(err)
	}
	brief, err := c.Handoffs.Brief(ctx, c.plan, p, steps[at])
	return OneStep{Status: "step", Step: shownStep(steps[at]), Brief: brief}, err
}

// asBadStep keeps an unknown step from passing for an unknown plan.
func asBadStep(err error) error {
	if fault.Is(err, fault.NotFound) && !errors.Is(err, plan.ErrNotFound) {
		return fault.Invalid("step", `"step" must be the id of one of the plan's steps, as get_steps gives it, or "next".`)
	}
	return err
}

// ShownStep is a step as the API gives it.
type ShownStep struct {
	ID     string      `json:"id"`
	Title  string      `json:"title"`
	Status step.Status `json:"status"`
	Paths  []string    `json:"paths"`
	By     *ShownActor `json:"by,omitempty"`
	Note   string      `json:"note,omitempty"`
	Commit string      `json:"commit,omitempty"`
	Merged bool        `json:"merged,omitempty"`
}

// ShownActor is who did something.
type ShownActor struct {
	Login string            `json:"login"`
	Kind  account.ActorKind `json:"kind"`
}

func shownStep(s step.WithPaths) ShownStep {
	shown := ShownStep{ID: s.ID, Title: s.Title, Status: s.Status, Paths: s.Paths, Note: s.Note, Commit: s.Commit, Merged: s.IsMerged()}
	if s.By.Kind != "" {
		shown.By = &ShownActor{s.By.For.Login, s.By.Kind}
	}
	return shown
}

// Steps is a page of a plan's steps.
type Steps struct {
	Status string      `json:"status"`
	Steps  []ShownStep `json:"steps"`
	More[getStepsArguments]

	lines string
}

// Outcome implements Result.
func (r Steps) Outcome() Outcome { return Outcome{Status: r.Status} }

// Text implements Result.
func (r Steps) Text() string {
	if len(r.Steps) == 0 {
		return "The plan has no steps to show.\n"
	}
	return r.lines + r.notice()
}

// OneStep is a step that was asked for or changed.
type OneStep struct {
	Status string    `json:"status"`
	Step   ShownStep `json:"step"`
	// Brief is what it takes to do the step. One that was closed or released has none.
	Brief string `json:"brief,omitempty"`
}

// Outcome implements Result.
func (r OneStep) Outcome() Outcome { return Outcome{Status: r.Status} }

// Text implements Result.
func (r OneStep) Text() string {
	if r.Brief != "" {
		return r.Brief
	}
	return "Step " + r.Step.ID + " is " + string(r.Step.Status) + ".\n"
}

type updateStepArguments struct {
	Step   string      `json:"step" required:"true" max:"20" about:"An id, or next"`
	Status step.Status `json:"status" required:"true" max:"20" about:"todo, doing, done, blocked or skipped"`
	Note   *string     `json:"note" max:"2000"`
	Commit *string     `json:"commit" max:"300"`
}

var updateStep = define(Tool{
	Name:        "update_step",
	Description: "Set a step's status. doing takes it, for you alone, and gives its context.",
	Action:      plan.Working,
}, func(ctx context.Context, c *call, arguments updateStepArguments) (Result, error) {
	changed, p, err := c.Steps.Update(ctx, c.plan, arguments.Step, step.Input{Status: arguments.Status, Note: arguments.Note, Commit: arguments.Commit})
	if err != nil {
		return nil, asBadStep(err)
	}
	result := OneStep{Status: "step", Step: shownStep(changed)}
	if changed.Status == step.Doing {
		result.Brief, _ = c.Handoffs.Brief(ctx, c.plan, p, changed) // the step is taken whatever happens, and get_steps has its context
	}
	return result, nil
})
