package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/door/ci"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/door/remote"
)

type verifyCommand struct {
	Plan    string         `arg:"" optional:"" name:"plan" help:"A plan's file or folder, which needs no server, or its id or address. In GitHub Actions, by default the one that the pull request links to."`
	Steps   string         `placeholder:"LIST" help:"The steps that the change answers for: s1,s2 or 1-3, or done. By default a pull request's Steps: line, or else the whole plan."`
	Ref     string         `xor:"change" placeholder:"REF" help:"A branch, tag or commit. For a file it is the clone's, and by default the files on disk; otherwise it is on GitHub."`
	Pull    int            `xor:"change" placeholder:"N" help:"For a plan on the service: the pull request's number. In GitHub Actions, by default the one that is being built."`
	Repo    string         `placeholder:"DIR" help:"For a file: a folder of the repository; by default the current one."`
	Base    string         `placeholder:"REF" help:"For a file: the branch that the change is for; by default the one that the file names, or else the default branch."`
	Skip    []string       `sep:"none" placeholder:"'STEP: REASON'" help:"For a file: a step that is left out, and why; repeatable."`
	Format  offline.Format `enum:"text,json,github,markdown" default:"text" help:"text, json, github for annotations and a step summary, or markdown for a pull request."`
	Strict  bool           `help:"Also fail on a missing test or document, on an unplanned change, or unless a colleague has approved a plan on the service."`
	Service service        `embed:""`
}

func (verifyCommand) Help() string {
	return "A plan that is a file needs only git. If it names a plan and you are signed in, the steps' state and the approval come from the service. " +
		"It exits with 1 if a firm change is absent or contradicted, and with 2 if it could not check."
}

func (c verifyCommand) Run(ctx context.Context) error {
	verdict, err := c.verify(ctx)
	if err == nil {
		verdict.Judge(c.Strict)
		err = verdict.Print(os.Stdout, c.Format)
	}
	if err == nil && c.Format == offline.GitHub {
		err = appendStepSummary(verdict.Markdown())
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

// appendStepSummary adds to the summary of a job in GitHub Actions. Anywhere else it does nothing.
func appendStepSummary(markdown string) error {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	summary, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return fmt.Errorf("write the step summary: %w", err)
	}
	_, err = summary.WriteString(markdown)
	return errors.Join(err, summary.Close())
}

func (c verifyCommand) verify(ctx context.Context) (offline.Verdict, error) {
	build, err := pullRequestBeingBuilt()
	switch {
	case err != nil:
		return offline.Verdict{}, err
	case namesAPath(c.Plan):
		return c.verifyFile(ctx, build)
	case c.Repo != "" || c.Base != "" || c.Skip != nil:
		return offline.Verdict{}, errors.New("--repo, --base and --skip are for a plan that is a file; on the service, skip the step itself")
	case c.Ref == "HEAD": // which means something else in a clone
		fmt.Fprintln(os.Stderr, "groundplan: note: on GitHub, HEAD is the default branch. Push your branch, and give its name.")
	}
	return c.verifyOnService(ctx, build)
}

func (c verifyCommand) verifyFile(ctx context.Context, build pullRequest) (offline.Verdict, error) {
	if c.Pull != 0 {
		return offline.Verdict{}, errors.New("--pull is for a plan on the service; for a file, check the branch out or name it with --ref")
	}
	request := offline.Verification{
		Path: c.Plan, Repo: c.Repo, Ref: c.Ref, Base: c.Base, Steps: c.Steps, Skips: c.Skip, Description: build.Body, PullHead: build.Head.Ref,
		Ask: c.ask,
	}
	if build.Base.Ref != "" {
		request.PullBase = "origin/" + build.Base.Ref
	}
	return request.Verify(ctx)
}

// ask returns what the service knows of a linked plan. If it cannot be asked, the file is verified all the same, and is not approved.
func (c verifyCommand) ask(ctx context.Context, linked offline.Copy) (standing offline.Standing) {
	there, err := c.Service.connect(ctx)
	if errors.Is(err, errNotSignedIn) {
		tell("groundplan: note: you are not signed in, so the steps' state is the file's own, and no approval is looked for.\n")
		return standing
	}
	if err == nil {
		standing, err = there.Standing(ctx, linked, os.Getenv("GITHUB_REPOSITORY"))
	}
	if err != nil {
		tell("groundplan: warning: %s\n", err)
		standing.Problem = "The service did not say whether the plan is approved, and the steps' state is the file's own."
	}
	return standing
}

func (c verifyCommand) verifyOnService(ctx context.Context, build pullRequest) (offline.Verdict, error) {
	change := api.GetCoverageParams{Pull: c.Pull, Ref: c.Ref, Steps: c.Steps}
	if c.Pull == 0 && c.Ref == "" {
		if build.Number == 0 {
			return offline.Verdict{}, errors.New("name the change, with --pull N or --ref REF")
		}
		change.Pull = build.Number
	}
	id, err := c.planID(build)
	if err != nil {
		return offline.Verdict{}, err
	}
	client, err := c.Service.connect(ctx)
	if err != nil {
		return offline.Verdict{}, err
	}
	plan, err := client.Plan(ctx, id)
	if err != nil {
		return offline.Verdict{}, err
	}
	// Whoever writes a pull request chooses its link, and the same number in another repository is another change.
	its, ours := plan.Repository.Owner+"/"+plan.Repository.Name, os.Getenv("GITHUB_REPOSITORY")
	if c.Plan == "" && ours != "" && !strings.EqualFold(its, ours) {
		return offline.Verdict{}, fmt.Errorf("the linked plan is on %s, not %s; if the repository was renamed, give the plan's id", its, ours)
	}
	coverage, err := client.GetCoverageWithResponse(ctx, id, &change)
	if err != nil || coverage.JSON200 == nil {
		return offline.Verdict{}, remote.Failure("compare the change with the plan", coverage, err)
	}
	verdict := offline.Verdict{Name: plan.Name, Address: client.PageOf(id)}
	return verdict, json.Unmarshal(coverage.Body, &verdict)
}

// pullRequest is the one that GitHub Actions is building. Its number is 0 anywhere else.
type pullRequest struct {
	Number int      `json:"number"`
	Body   string   `json:"body"`
	Base   pullSide `json:"base"`
	Head   pullSide `json:"head"`
}

type pullSide struct {
	Ref string `json:"ref"`
	SHA string `json:"sha"`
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

func (c verifyCommand) planID(build pullRequest) (api.PlanID, error) {
	if c.Plan != "" {
		return parsePlanID(c.Plan)
	}
	var linked []string
	for _, match := range ci.PlanPage.FindAllStringSubmatch(strings.ToLower(build.Body), -1) {
		linked = append(linked, match[1])
	}
	switch linked = slices.Compact(slices.Sorted(slices.Values(linked))); {
	case build.Number == 0 || c.Pull != 0 && c.Pull != build.Number:
		return api.PlanID{}, errors.New("give the plan's file, id or address; only in GitHub Actions is it found from the pull request")
	case len(linked) == 0:
		return api.PlanID{}, errors.New("the pull request's description has no link to a plan; add its address")
	case len(linked) > 1:
		return api.PlanID{}, fmt.Errorf("the pull request's description links to %d plans; leave only the one that it carries out", len(linked))
	}
	return parsePlanID(linked[0])
}
