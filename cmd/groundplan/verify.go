package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/door/offline"
)

type verifyCommand struct {
	Plan    string         `arg:"" optional:"" name:"id" help:"The plan's id or address. In GitHub Actions, by default the one that the pull request links to."`
	Pull    int            `xor:"change" placeholder:"N" help:"The pull request's number. In GitHub Actions, by default the one that is being built."`
	Ref     string         `xor:"change" placeholder:"REF" help:"A branch, tag or commit on GitHub, in place of a pull request."`
	Format  offline.Format `enum:"text,json,github" default:"text" help:"text, json, or github for annotations and a step summary."`
	Strict  bool           `help:"Also fail on an unplanned change, or unless a colleague has approved the plan."`
	Service service        `embed:""`
}

func (verifyCommand) Help() string {
	return "It needs an API key in GROUNDPLAN_KEY. It exits with 1 if a planned change is absent or contradicted, and with 2 if it could not check."
}

func (c verifyCommand) Run(ctx context.Context) error {
	verdict, err := c.verify(ctx)
	if err == nil {
		err = verdict.print(c.Format)
	}
	if c.Ref == "HEAD" { // which means something else in a clone
		fmt.Fprintln(os.Stderr, "groundplan: note: on GitHub, HEAD is the default branch. Push your branch, and give its name.")
	}
	if err != nil {
		printError(err)
		return exitStatus(exitNotChecked)
	}
	if !verdict.Passed {
		return exitStatus(exitWrong)
	}
	return nil
}

func (c verifyCommand) verify(ctx context.Context) (verdict, error) {
	build, err := pullRequestBeingBuilt()
	if err != nil {
		return verdict{}, err
	}
	change := api.GetCoverageParams{Pull: c.Pull, Ref: c.Ref}
	if c.Pull == 0 && c.Ref == "" {
		if build.Number == 0 {
			return verdict{}, errors.New("name the change, with --pull N or --ref REF")
		}
		change.Pull = build.Number
	}
	id, err := c.planID(build)
	if err != nil {
		return verdict{}, err
	}
	client, err := c.Service.client()
	if err != nil {
		return verdict{}, err
	}
	found, err := client.GetPlanWithResponse(ctx, id)
	if err != nil || found.JSON200 == nil {
		return verdict{}, apiError("get the plan", found, err)
	}
	plan := found.JSON200.Plan
	// Whoever writes a pull request chooses its link, and the same number in another repository is another change.
	its, ours := plan.Repository.Owner+"/"+plan.Repository.Name, os.Getenv("GITHUB_REPOSITORY")
	if c.Plan == "" && ours != "" && !strings.EqualFold(its, ours) {
		return verdict{}, fmt.Errorf("the linked plan is on %s, not %s; if the repository was renamed, give the plan's id", its, ours)
	}
	coverage, err := client.GetCoverageWithResponse(ctx, id, &change)
	if err != nil || coverage.JSON200 == nil {
		return verdict{}, apiError("compare the change with the plan", coverage, err)
	}
	return judge(plan.Name, c.Service.pageOf(id), *coverage.JSON200, c.Strict), nil
}

// pullRequest is the one that GitHub Actions is building. Its number is 0 anywhere else.
type pullRequest struct {
	Number int    `json:"number"`
	Body   string `json:"body"`
}

func pullRequestBeingBuilt() (pullRequest, error) {
	var event struct {
		PullRequest pullRequest `json:"pull_request"`
	}
	path := os.Getenv("GITHUB_EVENT_PATH")
	if path == "" {
		return pullRequest{}, nil
	}
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &event)
	}
	if err != nil {
		return pullRequest{}, fmt.Errorf("read GITHUB_EVENT_PATH: %w", err)
	}
	return event.PullRequest, nil
}

var planLink = regexp.MustCompile(`https?://[^\s<>()]+/plans/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})`)

func (c verifyCommand) planID(build pullRequest) (api.PlanID, error) {
	if c.Plan != "" {
		return parsePlanID(c.Plan)
	}
	var linked []string
	for _, match := range planLink.FindAllStringSubmatch(strings.ToLower(build.Body), -1) {
		linked = append(linked, match[1])
	}
	switch linked = slices.Compact(slices.Sorted(slices.Values(linked))); {
	case build.Number == 0 || c.Pull != 0 && c.Pull != build.Number:
		return api.PlanID{}, errors.New("give the plan's id or address; only in GitHub Actions is it found from the pull request")
	case len(linked) == 0:
		return api.PlanID{}, errors.New("the pull request's description has no link to a plan; add its address")
	case len(linked) > 1:
		return api.PlanID{}, fmt.Errorf("the pull request's description links to %d plans; leave only the one that it carries out", len(linked))
	}
	return parsePlanID(linked[0])
}
