package main

import (
	"context"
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
	Paths   []string       `arg:"" name:"path" help:"Plans in Markdown. A folder is one plan in several files, and - is standard input."`
	Repo    string         `default:"." placeholder:"DIR" help:"A folder of the repository; by default the current one."`
	Ref     string         `placeholder:"REF" help:"Check against this branch, tag or commit, and not the files on disk."`
	Format  offline.Format `enum:"text,json,github,sarif" default:"text" help:"text, json, github for annotations in GitHub Actions, or sarif."`
	Fix     bool           `help:"Rewrite each citation that has one certain correction."`
	Explain bool           `help:"Say how each span was read, and which rule spoke or kept quiet."`
}

func (checkCommand) Help() string {
	return "It needs only git. It exits with 1 if the plan has an error, and with 2 if it could not check."
}

func (c checkCommand) Validate() error {
	if c.Fix && slices.Contains(c.Paths, offline.StandardInput) {
		return errors.New("--fix rewrites files, so it cannot take standard input")
	}
	if c.Explain && c.Format == offline.SARIF {
		return errors.New("SARIF has no place for explanations; use --explain with another format")
	}
	return nil
}

func (c checkCommand) Run(ctx context.Context) error {
	results, err := offline.Request{Paths: c.Paths, Repo: c.Repo, Ref: c.Ref, Fix: c.Fix, Explain: c.Explain}.Check(ctx)
	if err := errors.Join(err, c.Format.Print(os.Stdout, results)); err != nil {
		printError(err)
		return exitStatus(exitNotChecked)
	}
	if checked := offline.WhatWasChecked(results); checked != "" && c.Format == offline.Text {
		tell("%s\n", checked)
	}
	if slices.ContainsFunc(results, offline.Result.IsWrong) {
		return exitStatus(exitWrong)
	}
	return nil
}
