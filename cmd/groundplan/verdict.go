package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/door/offline"
)

// verdict is what verify makes of a plan's coverage.
type verdict struct {
	Passed bool `json:"passed"`
	api.Coverage

	name, address string
	remarks       []offline.Remark
}

func judge(name, address string, coverage api.Coverage, strict bool) verdict {
	v := verdict{Passed: true, Coverage: coverage, name: name, address: address}
	remark := func(fails bool, kind, path, message string) {
		v.remarks, v.Passed = append(v.remarks, offline.Remark{IsError: fails, Kind: kind, Path: path, Message: message}), v.Passed && !fails
	}
	if coverage.Warning != "" {
		remark(strict, "others-commits", "", coverage.Warning)
	}
	switch coverage.Approval {
	case api.ApprovalColleague:
	case api.ApprovalSelf:
		remark(strict, "not-approved", "", "Only the plan's owner has approved it.")
	default:
		remark(strict, "not-approved", "", fmt.Sprintf("Revision %d of the plan is not approved.", coverage.Revision))
	}
	for _, f := range coverage.Findings {
		fails := f.Kind == api.FindingKindAbsent || f.Kind == api.FindingKindContradicted ||
			strict && (f.Kind == api.FindingKindUnplanned || f.Kind == api.FindingKindNothingPlanned)
		remark(fails, string(f.Kind), f.Path, f.Message)
	}
	return v
}

func (v verdict) plansNothing() bool { return len(v.Touched)+len(v.Untouched)+len(v.Contradicted) == 0 }

func (v verdict) totals() string {
	outcome := "The change follows the plan."
	if !v.Passed {
		outcome = "The change does not pass."
	} else if v.plansNothing() {
		outcome = "There was nothing to hold the change against."
	}
	return fmt.Sprintf("%s Planned and done: %d. Absent: %d. Contradicted: %d. Unplanned: %d. Tests and lock files that go with it: %d.",
		outcome, len(v.Touched), len(v.Untouched), len(v.Contradicted), len(v.Unplanned), len(v.Accompanying))
}

func (v verdict) print(format offline.Format) error {
	if format == offline.JSON {
		return offline.PrintJSON(os.Stdout, v)
	}
	lines := []string{inert.Line(v.Compared)}
	for _, step := range v.Steps {
		lines = append(lines, inert.Line(fmt.Sprintf("step %s [%s] is %s: %s", step.ID, step.Status, step.State, step.Title)))
	}
	for _, path := range v.Accompanying {
		lines = append(lines, inert.Line("goes with a planned file: "+path))
	}
	for _, remark := range v.remarks {
		lines = append(lines, remark.Line(format))
	}
	if _, err := fmt.Println(strings.Join(append(lines, v.totals()), "\n")); err != nil {
		return err
	}
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if format != offline.GitHub || path == "" {
		return nil
	}
	summary, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return fmt.Errorf("write the step summary: %w", err)
	}
	_, err = summary.WriteString(v.markdown())
	return errors.Join(err, summary.Close())
}

// maxSummaryBytes keeps a step summary under the megabyte that GitHub takes.
const maxSummaryBytes = 900_000

// markdown is the step summary. What people or a repository wrote stands in code spans, and so stays text.
func (v verdict) markdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "### Against the plan [%s](%s)\n\n%s\n\n%s\n\n", citation.Code(v.name), v.address, v.totals(), citation.Code(v.Compared))
	for i, remark := range v.remarks {
		if text.Len() > maxSummaryBytes-200_000 {
			fmt.Fprintf(&text, "- %d more are in the log.\n", len(v.remarks)-i)
			break
		}
		fmt.Fprintf(&text, "- %s %s\n", map[bool]string{true: "**Fails:**", false: "Note:"}[remark.IsError], forTerminal(remark.Message))
	}
	if len(v.Steps) > 0 {
		text.WriteString("\n| Step | Marked | In this change |\n|---|---|---|\n")
	}
	for _, step := range v.Steps {
		fmt.Fprintf(&text, "| %s | %s | %s |\n", strings.ReplaceAll(citation.Code(step.Title), "|", `\|`), step.Status, step.State)
	}
	return text.String()
}
