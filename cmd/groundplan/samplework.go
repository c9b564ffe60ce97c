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

// samplePulls are the numbers of the pull requests that the demo leaves open.
type samplePulls struct{ passing, partial int }

// openSamplePulls opens one for the sample's second step, which passes, and one for its third, which does not.
func openSamplePulls(repo *githubfake.Repo) (pulls samplePulls, err error) {
	if pulls.passing, err = openPullFor(repo, "2", "Keep refunds in the store"); err != nil {
		return pulls, err
	}
	pulls.partial, err = openPullFor(repo, "3", "Take refunds over HTTP")
	return pulls, err
}

// print gives the pages that hold them against the plan at an address.
func (p samplePulls) print(plan string) {
	fmt.Printf("\nOnce the browser is signed in, see pull requests held against the sample plan:\n\n"+
		"  %s/change?against=%d   # passes\n  %[1]s/change?against=%[3]d   # leaves something out\n", plan, p.passing, p.partial)
}

// landFirstStep has the sample's first step verified and squashed.
func (t *tour) landFirstStep(ctx context.Context, repo *githubfake.Repo, plan api.PlanID) error {
	first, err := openPullFor(repo, "1", "Add the refund")
	if err != nil {
		return err
	}
	held, err := t.client.GetCoverageWithResponse(ctx, plan, &api.GetCoverageParams{Pull: first})
	if err != nil || held.JSON200 == nil {
		return remote.Failure("verify the sample's first step", held, err)
	} else if !held.JSON200.Passes {
		return errors.New("the sample's first step does not pass")
	}
	if _, err := repo.MergePull(first, githubfake.Squash); err != nil {
		return err
	}
	compared, err := t.client.GetDriftWithResponse(ctx, plan, nil)
	if err != nil || compared.JSON200 == nil {
		return remote.Failure("compare the sample with its branch", compared, err)
	}
	t.say("Held pull request #%d against its first step, which passed, and squashed it. That step now says that it is merged.", first)
	return nil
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
