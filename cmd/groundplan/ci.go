package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/groundplan/groundplan/internal/adapter/github/comment"
	"github.com/groundplan/groundplan/internal/door/ci"
	"github.com/groundplan/groundplan/internal/door/offline"
)

type ciCommand struct {
	Base        string  `placeholder:"REF" help:"The branch that the change is for; by default the pull request's, or else the default branch."`
	Description string  `placeholder:"TEXT" help:"The pull request's description. In GitHub Actions it is known already."`
	Strict      bool    `help:"As for verify. Also fail if a plan that the description names cannot be verified."`
	Comment     bool    `help:"In GitHub Actions, keep one comment on the pull request up to date, with GITHUB_TOKEN."`
	Service     service `embed:""`
}

func (ciCommand) Help() string {
	return "Run it in a clone that has the pull request checked out, with all its history. A pull request with no plan passes. " +
		"It exits with 1 if a plan has an error or is not followed, and with 2 if it could not check."
}

func (c ciCommand) Run(ctx context.Context) error {
	build, err := pullRequestBeingBuilt()
	if err != nil {
		printError(err)
		return exitStatus(exitNotChecked)
	}
	format := offline.Text
	if os.Getenv("GITHUB_ACTIONS") == "true" {
		format = offline.GitHub
	}
	if format == offline.GitHub && build.Number == 0 && c.Base == "" { // a required check also runs in a merge queue
		tell("This run is not for a pull request, so there is nothing to check.\n")
		return nil
	}
	report := c.runFor(build).Report(ctx)
	err = errors.Join(report.Err(), report.Print(os.Stdout, format))
	if report.HasPlan() || err != nil {
		err = errors.Join(err, appendStepSummary(report.Markdown()))
	} else {
		tell("No plan was found among the changed files or in the description.\n")
	}
	if c.Comment && build.Number != 0 {
		keepComment(ctx, build.Number, report)
	}
	return statusOf(report, err)
}

func (c ciCommand) runFor(build pullRequest) ci.Run {
	pull := ci.Pull{Dir: ".", Head: build.Head.SHA, HeadBranch: build.Head.Ref, Base: c.Base, Description: cmp.Or(c.Description, build.Body)}
	if c.Base == "" && build.Base.Ref != "" {
		pull.Base, pull.BaseCommit = "origin/"+build.Base.Ref, build.Base.SHA
	}
	verify := verifyCommand{Service: c.Service}
	return ci.Run{Pull: pull, IsStrict: c.Strict, Ask: verify.ask, VerifyOnService: func(ctx context.Context, address string) (offline.Verdict, error) {
		if build.Number == 0 {
			return offline.Verdict{}, errors.New("outside GitHub Actions, verify a plan on the service with `groundplan verify ADDRESS --pull N`")
		}
		verdict, err := verify.verifyOnService(ctx, pullRequest{Number: build.Number, Body: address})
		if errors.Is(err, errNotSignedIn) {
			err = ci.ErrNoKey
		}
		return verdict, err
	}}
}

// keepComment never fails the run: the annotations and the summary have said it all.
func keepComment(ctx context.Context, number int, report ci.Report) {
	err := writeComment(ctx, number, report)
	switch {
	case err == nil || !report.HasPlan():
	case errors.Is(err, comment.ErrNotAllowed):
		tell("No comment was written. That needs the permission `pull-requests: write`, which a pull request from a fork never has.\n")
	default:
		fmt.Printf("::warning::No comment was written: %s.\n", err)
	}
}

func writeComment(ctx context.Context, number int, report ci.Report) error {
	token := strings.TrimSpace(os.Getenv("GITHUB_TOKEN"))
	if token == "" {
		return errors.New("GITHUB_TOKEN is not set")
	}
	thread, err := comment.On(os.Getenv("GITHUB_API_URL"), token, os.Getenv("GITHUB_REPOSITORY"), number)
	if err != nil {
		return err
	}
	if report.HasPlan() {
		return thread.Write(ctx, report.Markdown())
	}
	_, err = thread.Amend(ctx, report.Markdown()) // what was said of an earlier commit must not stand
	return err
}

type preCommitCommand struct {
	Files []string `arg:"" optional:"" name:"file" help:"The files of the commit. Those that are no plans are passed over."`
}

func (preCommitCommand) Help() string { return "docs/ci.md has the settings. It exits as check does." }

func (c preCommitCommand) Run(ctx context.Context) error {
	report := ci.CheckFiles(ctx, ".", c.Files)
	return statusOf(report, errors.Join(report.Err(), report.Print(os.Stdout, offline.Text)))
}

func statusOf(report ci.Report, err error) error {
	switch {
	case err != nil:
		printError(err)
		return exitStatus(exitNotChecked)
	case report.IsWrong():
		return exitStatus(exitWrong)
	}
	return nil
}
