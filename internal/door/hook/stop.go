package hook

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/door/offline"
)

// underWay is one of a session's plans, at a stop.
type underWay struct {
	followed
	files []offline.File
	// isReported says that the agent's last message speaks of it. whole is then the work against all of it.
	isReported bool
	whole      outcome
}

// verifyWork tells an agent that stops what it has ticked or claimed, and is not in the work.
func (c call) verifyWork(ctx context.Context) (said reply, failures error) {
	var plans []*underWay
	for _, plan := range c.followedPlans() {
		files, err := plan.read()
		if err == nil {
			plans = append(plans, &underWay{followed: plan, files: files})
		} else if !errors.Is(err, fs.ErrNotExist) { // which is a plan that has been put away
			failures = errors.Join(failures, err)
		}
	}
	done, report := c.work(), readReport(c.LastMessage())
	if len(done.written) > 0 && !report.isEmpty() { // until code is written, "done" is said of the planning
		failures = errors.Join(failures, markReported(ctx, plans, done))
	}
	var findings []finding
	for _, plan := range plans {
		unfound, err := c.unfound(ctx, plan, done, &report)
		findings, failures = append(findings, c.untold("work", plan.Path, unfound)...), errors.Join(failures, err)
	}
	if len(findings) > 0 {
		said.toModel = "Groundplan held your work against its plan, and cannot find some of what you have ticked or reported as done. " +
			"Do what is missing. If you did it in another way or left it out on purpose, tell the user so, and correct the plan or untick the step. " +
			"This will not be raised again.\n\n" + listed(findings, "verify")
	}
	return said, failures
}

// markReported finds the plan that a report of work is about: the one of which the session has written most, if it has written any.
func markReported(ctx context.Context, plans []*underWay, done work) (err error) {
	var likeliest *underWay
	for _, plan := range plans {
		if plan.whole, err = done.against(ctx, plan.followed, plan.files, nil); err != nil {
			return err
		}
		if likeliest == nil || cmp.Or(plan.whole.written-likeliest.whole.written, len(likeliest.whole.unfound)-len(plan.whole.unfound)) > 0 {
			likeliest = plan
		}
	}
	if likeliest != nil {
		likeliest.isReported = likeliest.whole.written > 0
	}
	return nil
}

func (c call) unfound(ctx context.Context, plan *underWay, done work, report *workReport) (findings []finding, err error) {
	var unfound []verify.Finding
	if plan.isReported {
		unfound = slices.DeleteFunc(plan.whole.unfound, func(f verify.Finding) bool { return !report.claims(f) })
	}
	// What a step lacks depends on which steps are asked for, so those are verified apart.
	if positions := c.stepsSaidToBeDone(plan, report); len(positions) > 0 {
		ofSteps, err := done.against(ctx, plan.followed, plan.files, positions)
		if err != nil {
			return nil, err
		}
		for _, f := range ofSteps.unfound {
			isAsked := slices.ContainsFunc(positions, func(position int) bool { return f.Step == change.StepID(position) })
			if isAsked && !slices.ContainsFunc(unfound, func(other verify.Finding) bool { return other.Message == f.Message }) {
				unfound = append(unfound, f)
			}
		}
	}
	for _, f := range slices.DeleteFunc(unfound, report.admits) {
		findings = append(findings, finding{placeOf(c.nameOf(plan.files[f.Text].Name), f.Line), f.Message, string(f.Kind)})
	}
	return findings, nil
}

// stepsSaidToBeDone returns the positions of those that the agent has ticked, or that its report names.
func (c call) stepsSaidToBeDone(plan *underWay, report *workReport) (positions []int) {
	steps := offline.StepsOf(plan.files)
	reported := report.positionsIn(steps)
	for i, step := range steps {
		if _, isItsTick := c.ticksOf(plan.Path).Get(step.Title); step.Ticked && isItsTick || plan.isReported && reported[i+1] {
			positions = append(positions, i+1)
		}
	}
	return positions
}
