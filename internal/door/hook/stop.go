package hook

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/door/offline"
)

// lacking are the kinds of finding which say that promised work is not there.
var lacking = []verify.Kind{verify.IsAbsent, verify.IsContradicted, verify.TestIsAbsent, verify.DocumentIsAbsent}

// verifyWork tells an agent that stops what it has ticked or claimed, and is not in the work.
func (c call) verifyWork(ctx context.Context) (said reply, failures error) {
	var report workReport
	if c.session.HasWorked() { // until then, "done" is said of the planning
		report = readReport(c.LastMessage())
	}
	var findings []finding
	for _, plan := range c.followedPlans() {
		unfound, err := c.unfound(ctx, plan, report)
		findings, failures = append(findings, c.untold("the work on "+plan.Path, unfound)...), errors.Join(failures, err)
		report = workReport{} // it speaks of the latest plan alone
	}
	if len(findings) > 0 {
		said.toModel = "Groundplan held your work against its plan, and cannot find some of what you have ticked or reported as done. " +
			"Do what is missing. If you did it in another way or left it out on purpose, tell the user so, and correct the plan or untick the step. " +
			"This will not be raised again.\n\n" + listed(findings, "verify")
	}
	return said, failures
}

func (c call) unfound(ctx context.Context, plan followed, report workReport) (findings []finding, err error) {
	files, err := plan.read()
	if errors.Is(err, fs.ErrNotExist) { // it has been put away
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	done := stepsSaidToBeDone(offline.StepsOf(files), plan.Ticked, report)
	// A step's findings depend on which steps are asked for, so the plan is verified as a whole only for what is said outside them.
	var unfound []verify.Finding
	if len(done) > 0 && !report.hasAll {
		ofSteps, err := plan.verify(ctx, files, done)
		if err != nil {
			return nil, err
		}
		unfound = slices.DeleteFunc(ofSteps, func(f verify.Finding) bool {
			return !slices.ContainsFunc(done, func(position int) bool { return f.Step == change.StepID(position) })
		})
	}
	if report.hasAll || len(report.changed) > 0 {
		ofAll, err := plan.verify(ctx, files, nil)
		if err != nil {
			return nil, err
		}
		unfound = append(unfound, slices.DeleteFunc(ofAll, func(f verify.Finding) bool {
			return !report.hasAll && !report.claims(f) || slices.ContainsFunc(unfound, func(other verify.Finding) bool { return other.Message == f.Message })
		})...)
	}
	for _, f := range slices.DeleteFunc(unfound, report.admits) {
		findings = append(findings, finding{placeOf(c.nameOf(files[f.Text].Name), f.Line), fmt.Sprintf("%s [%s]", f.Message, f.Kind)})
	}
	return findings, nil
}

// stepsSaidToBeDone returns the positions of those that have been ticked since the session met the plan, or that a report names.
func stepsSaidToBeDone(steps []claim.Step, tickedBefore []string, report workReport) (positions []int) {
	wasTicked, reported := map[string]bool{}, report.positionsIn(steps)
	for _, title := range tickedBefore {
		wasTicked[title] = true
	}
	for i, step := range steps {
		if step.Ticked && !wasTicked[step.Title] || reported[i+1] {
			positions = append(positions, i+1)
		}
	}
	return positions
}

// verify returns what the work lacks of some steps, or with none of the whole plan.
func (f followed) verify(ctx context.Context, files []offline.File, positions []int) ([]verify.Finding, error) {
	list := make([]string, len(positions))
	for i, position := range positions {
		list[i] = strconv.Itoa(position)
	}
	verdict, err := offline.Verification{Path: f.Path, Repo: f.Repository, Steps: strings.Join(list, ","), Since: f.Head}.VerifyFiles(ctx, files)
	return slices.DeleteFunc(verdict.Findings, func(f verify.Finding) bool { return !slices.Contains(lacking, f.Kind) }), err
}
