package hook

import (
	"context"
	"encoding/json"
	"time"

	"github.com/groundplan/groundplan/internal/door/hook/event"
	"github.com/groundplan/groundplan/internal/door/hook/session"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// maxFollowed is how many of a session's plans a stop is held against.
const maxFollowed = 5

// followed is a plan that the agent may go on to carry out.
type followed struct {
	event.Plan
	// Text is that of a plan that has no file.
	Text string
	// Head is the commit that was checked out when a hook first met the plan, and Since is when this session did.
	Head  source.ObjectID
	Since time.Time
}

func (f followed) read() ([]offline.File, error) {
	if f.Path != "" {
		return offline.ReadPlan(f.Path)
	}
	file, err := offline.NewFile("the plan", []byte(f.Text))
	return []offline.File{file}, err
}

// follow makes a plan the session's latest, and returns it as that knows it. If it cannot be remembered, less is said later.
func (c call) follow(ctx context.Context, plan followed) followed {
	var known followed
	if text, isKnown := c.session.Plans().Get(plan.Path); isKnown && json.Unmarshal(text, &known) == nil {
		plan.Head, plan.Since = known.Head, known.Since
	} else {
		plan.Head, plan.Since = firstHeadOf(ctx, plan.Plan), time.Now()
	}
	if text, err := json.Marshal(plan); err == nil {
		_ = c.session.Plans().Put(plan.Path, text)
	}
	return plan
}

// firstHeadOf returns the commit at which any session first met a plan. If the plan is not committed, nothing else says where its work began.
func firstHeadOf(ctx context.Context, plan event.Plan) source.ObjectID {
	const key = "head"
	ofPlan := session.Of(plan.Repository, plan.Path)
	if first, isKnown := ofPlan.Get(key); isKnown {
		return source.ObjectID(first)
	}
	head := clone.HeadIn(ctx, plan.Repository)
	if plan.Path != "" && head != "" {
		_ = ofPlan.Put(key, []byte(head))
	}
	return head
}

// followedPlans returns the session's latest plans.
func (c call) followedPlans() (plans []followed) {
	for _, text := range c.session.Plans().All() {
		var plan followed
		if json.Unmarshal(text, &plan) == nil && len(plans) < maxFollowed {
			plans = append(plans, plan)
		}
	}
	return plans
}

// ticksOf is the shelf that has the title of each step of a plan that the agent has ticked.
func (c call) ticksOf(plan string) session.Shelf { return c.session.Named("ticks of " + plan) }

// noteTicks records the steps that a write has ticked. One that is new, and comes ticked, tells of earlier work.
func (c call) noteTicks(plan string, earlier, now []offline.File) {
	wasOpen := map[string]bool{}
	for _, step := range offline.StepsOf(earlier) {
		wasOpen[step.Title] = wasOpen[step.Title] || !step.Ticked
	}
	for _, step := range offline.StepsOf(now) {
		if step.Ticked && wasOpen[step.Title] {
			c.ticksOf(plan).Claim(step.Title)
		}
	}
}
