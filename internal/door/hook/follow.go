package hook

import (
	"context"
	"encoding/json"

	"github.com/groundplan/groundplan/internal/door/hook/event"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// followed is a plan that the agent may go on to carry out, as it was when the session first met it.
type followed struct {
	event.Plan
	// Text is that of a plan that has no file.
	Text string
	// Head is the commit that was checked out.
	Head source.ObjectID
	// Ticked has the titles of the steps that were done already.
	Ticked []string
}

func (f followed) read() ([]offline.File, error) {
	if f.Path != "" {
		return offline.ReadPlan(f.Path)
	}
	file, err := offline.NewFile("the plan", []byte(f.Text))
	return []offline.File{file}, err
}

// follow makes a plan the session's latest. One that cannot be read or remembered is not followed, which only means less is said later.
func (c call) follow(ctx context.Context, plan followed) {
	if known, isKnown := c.session.Plans().Get(plan.Path); isKnown {
		_ = c.session.Plans().Put(plan.Path, known)
	} else if files, err := plan.read(); err == nil {
		c.followAnew(ctx, plan, files)
	}
}

// followAnew is follow for a plan that takes the place of any earlier one in its file.
func (c call) followAnew(ctx context.Context, plan followed, files []offline.File) {
	plan.Head = clone.HeadIn(ctx, plan.Repository)
	for _, step := range offline.StepsOf(files) {
		if step.Ticked {
			plan.Ticked = append(plan.Ticked, step.Title)
		}
	}
	if text, err := json.Marshal(plan); err == nil {
		_ = c.session.Plans().Put(plan.Path, text)
	}
}

// followedPlans returns the session's plans, the latest first.
func (c call) followedPlans() (plans []followed) {
	for _, text := range c.session.Plans().All() {
		var plan followed
		if json.Unmarshal(text, &plan) == nil {
			plans = append(plans, plan)
		}
	}
	return plans
}
