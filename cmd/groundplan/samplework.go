package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/door/remote"
)

// sampleWork has the files of the sample plan's pull requests, each under the number of its step.
//
//go:embed samplework.txtar
var sampleWork string

// landFirstStep has the sample's first step verified and squashed, and opens a pull request for the second, whose number it returns.
func (t *tour) landFirstStep(ctx context.Context, repo *githubfake.Repo, plan api.PlanID) (next int, err error) {
	first, err := openPullFor(repo, "1", "Add the refund")
	if err != nil {
		return 0, err
	}
	held, err := t.client.GetCoverageWithResponse(ctx, plan, &api.GetCoverageParams{Pull: first})
	if err != nil || held.JSON200 == nil {
		return 0, remote.Failure("verify the sample's first step", held, err)
	} else if !held.JSON200.Passes {
		return 0, errors.New("the sample's first step does not pass")
	}
	if _, err := repo.MergePull(first, githubfake.Squash); err != nil {
		return 0, err
	}
	compared, err := t.client.GetDriftWithResponse(ctx, plan, nil)
	if err != nil || compared.JSON200 == nil {
		return 0, remote.Failure("compare the sample with its branch", compared, err)
	}
	t.say("Held pull request #%d against its first step, which passed, and squashed it. That step now says that it is merged.", first)
	return openPullFor(repo, "2", "Keep refunds in the store")
}

func openPullFor(repo *githubfake.Repo, step, title string) (int, error) {
	var files []githubfake.File
	for _, file := range txtar.Parse([]byte(sampleWork)).Files {
		if path, isOfStep := strings.CutPrefix(file.Name, step+": "); isOfStep {
			files = append(files, githubfake.Text(path, string(file.Data)))
		}
	}
	branch := "refunds-" + step
	if _, err := repo.Commit(branch, title, files...); err != nil {
		return 0, fmt.Errorf("commit the sample's step %s: %w", step, err)
	}
	return repo.OpenPull(githubfake.PullRequest{Title: title, Body: "Steps: " + step, Head: branch, Author: demoColleague})
}
