package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/groundplan/groundplan/internal/door/offline"
)

// The exit statuses of check, beside 0.
const (
	exitWrong      = 1
	exitNotChecked = 2
)

// exitStatus ends a command that has printed all that there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

type checkCommand struct {
	Files  []string       `arg:"" name:"file" help:"Plans in Markdown; - is standard input."`
	Repo   string         `default:"." placeholder:"DIR" help:"A folder of the repository; by default the current one."`
	Ref    string         `placeholder:"REF" help:"Check against this branch, tag or commit, and not the files on disk."`
	Format offline.Format `enum:"text,json,github" default:"text" help:"text, json, or github for annotations in GitHub Actions."`
	Fix    bool           `help:"Rewrite each citation that has one certain correction."`
}

func (checkCommand) Help() string {
	return "It needs only git. It exits with 1 if a citation is wrong, and with 2 if it could not check."
}

func (c checkCommand) Validate() error {
	if c.Fix && slices.Contains(c.Files, offline.StandardInput) {
		return errors.New("--fix rewrites files, so it cannot take standard input")
	}
	return nil
}

func (c checkCommand) Run(ctx context.Context) error {
	results, err := offline.Request{Files: c.Files, Repo: c.Repo, Ref: c.Ref, Fix: c.Fix}.Check(ctx)
	if err = errors.Join(err, c.Format.Print(os.Stdout, results)); err != nil {
		printError(err)
		return exitStatus(exitNotChecked)
	}
	if slices.ContainsFunc(results, offline.Result.IsWrong) {
		return exitStatus(exitWrong)
	}
	return nil
}

type claudeCodeHookCommand struct{}

func (claudeCodeHookCommand) Help() string {
	return "Set it as a PreToolUse hook on ExitPlanMode; docs/check.md has the settings. It reads the event from standard input."
}

func (claudeCodeHookCommand) Run(ctx context.Context) error {
	return json.NewEncoder(os.Stdout).Encode(offline.ClaudeCodeHook(ctx, os.Stdin))
}
