package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const (
	orders = "package order\n\nfunc Add() int {\n\treturn 1\n}\n\nfunc Total() int {\n\treturn 2\n}\n\nfunc Print() {\n\tprintln(Total())\n}\n"
	// Only its first step has a name that its work must have.
	landingPlan = "# Refunds\n\nAn order is numbered in `order.go:3-5`, and priced in `order.go:7-9`.\n\n" +
		"- [ ] Create `refund.go` with `Refund`\n- [ ] Modify `order.go` so that it subtracts them\n- [ ] Modify `order.go:11-13` to show them\n"
)

// landing is a plan that a colleague has approved, on a repository whose pushes are told.
type landing struct {
	watchedScene
	order string
}

func newLanding(t *testing.T) *landing {
	l := &landing{newWatchedScene(t, githubfake.Files(githubfake.Text("order.go", orders))), orders}
	save(l.plan, landingPlan)
	colleague := l.newTeammate("bob", l.repo.Grant)
	share(l.plan, "writers", "editor")
	l.judge(colleague.User, "approve")
	return l
}

func (l *landing) editing(old, now string) githubfake.File {
	l.order = strings.Replace(l.order, old, now, 1)
	return githubfake.Text("order.go", l.order)
}

// land opens a pull request, holds it against the plan, and merges it. It returns the states of the steps.
func (l *landing) land(description string, method githubfake.MergeMethod, change githubfake.File) (states []string) {
	l.repo.MustPush("by-"+string(method), change)
	number, err := l.repo.OpenPull(githubfake.PullRequest{Title: "Refunds", Body: description, Head: "by-" + string(method)})
	l.Must(err)
	held := coverageOf(l.plan, fmt.Sprint("pull=", number))
	testkit.Equal(l.T, fmt.Sprint(description, " passes: ", held.Findings), held.Passes, true)
	_, err = l.repo.MergePull(number, method)
	l.Must(err)
	l.tell()
	for _, step := range held.Steps {
		states = append(states, string(step.State))
	}
	return states
}

func mergedSteps(plan apptest.Plan) (ids []string) {
	for _, step := range apptest.Get[api.PlanStepList](plan.Client, plan.Path("/steps")).Steps {
		if step.Merged {
			ids = append(ids, step.ID)
		}
	}
	return ids
}

var refundFile = githubfake.Text("refund.go", "package order\n\ntype Refund struct{ Cents int }\n")

func TestAPlanLandsInThreePullRequests(t *testing.T) {
	l := newLanding(t)
	testkit.Equal(t, "the first", l.land("Steps: 1", githubfake.Merge, refundFile), []string{"covered", "remaining", "remaining"})
	second := l.land("Steps: 2", githubfake.Squash, l.editing("\treturn 2\n", "\tpaid := 2\n\treturn paid - 1\n"))
	testkit.Equal(t, "the second", second, []string{"merged", "covered", "remaining"})
	fresh := l.plan.Now().Freshness
	testkit.Equal(t, "moved, edited, deleted and own", []int{fresh.Moved, fresh.Edited, fresh.Deleted, fresh.Own}, []int{1, 0, 0, 2})
	testkit.Equal(t, "merged so far", mergedSteps(l.plan), []string{"s1", "s2"})
	testkit.Lacks(t, inbox(l.user.Client), "stale")

	save(l.plan, strings.Replace(landingPlan, "[ ]", "[x]", 2))
	testkit.Equal(t, "after some ticks", standing(l.plan), "in-progress colleague 1")
	brief := connectMCP(t, l.user.Client, newestMCP).answer("get_steps", args{"planId": l.plan.ID, "step": "next"})
	testkit.Contains(t, brief, "Modify `order.go:12-14` to show", "line numbers are those of `main`", "s2 [done]", ", merged")
	testkit.Lacks(t, brief, "stale")

	l.push(l.editing("return 1", "return 100 + 1"))
	changes, _ := driftOf(l.plan)
	testkit.Contains(t, strings.Join(changes, "\n"), "order.go:3 edited", "order.go:7 own")
	testkit.Contains(t, inbox(l.user.Client), "stale")
	testkit.Equal(t, "after a colleague's edit", mergedSteps(l.plan), []string{"s1", "s2"})

	third := l.land("The rest.", githubfake.Rebase, l.editing("println(Total())", "println(Total(), 1)"))
	testkit.Equal(t, "the third", third, []string{"merged", "merged", "covered"})
	testkit.Equal(t, "at the end", standing(l.plan), "done colleague 1")
	changes, _ = driftOf(l.plan)
	testkit.Contains(t, strings.Join(changes, "\n"), "order.go:3 edited", "order.go:11 own")
}

func TestWhatIsMergedCountsOnTheSuccessor(t *testing.T) {
	l := newLanding(t)
	l.land("Steps: 1", githubfake.Merge, refundFile)
	l.land("Steps: 2", githubfake.Squash, l.editing("return 2", "return 2 - 1"))
	next := apptest.Decode[api.PlanAnswer](l.plan.Do(http.MethodPost, l.plan.Path("/successor"), nil), http.StatusCreated).Plan
	testkit.Equal(t, "the successor's errors", len(next.Diagnostics), 0)
	l.plan = apptest.Plan{Plan: next, Client: l.user.Client}
	testkit.Equal(t, "the rest", l.land("", githubfake.Rebase, l.editing("println(Total())", "println(Total(), 1)")), []string{"merged", "merged", "covered"})
}

func TestSomebodyElsesFileInThePlansPlaceIsDrift(t *testing.T) {
	l := newLanding(t)
	l.push(githubfake.Text("refund.go", "package order\n\nconst Policy = 14\n"))
	changes, _ := driftOf(l.plan)
	testkit.Contains(t, strings.Join(changes, "\n"), "refund.go:0 created")
	testkit.Contains(t, inbox(l.user.Client), "stale")
	testkit.Contains(t, handoff(l.plan), "`refund.go` was created, and not as the plan says")
	testkit.Equal(t, "merged", mergedSteps(l.plan), nil)
}

func TestAStepsLinesFollowTheCommitOfTheStepBefore(t *testing.T) {
	l := newLanding(t)
	commit := l.repo.MustPush("work", l.editing("\treturn 2\n", "\tpaid := 2\n\n\treturn paid\n"))
	l.plan.Do(http.MethodPatch, l.plan.Path("/steps/s2"), args{"status": "done", "commit": commit[:9]}).Want(http.StatusOK)
	brief := connectMCP(t, l.user.Client, newestMCP).answer("get_steps", args{"planId": l.plan.ID, "step": "s3"})
	testkit.Contains(t, brief, "`order.go:13-15`", "the commit of step s2")
}

func TestASkippedStepGivesItsReasonAndBadStepsAreRefused(t *testing.T) {
	l := newLanding(t)
	l.repo.MustPush("work", refundFile)
	l.plan.Do(http.MethodPatch, l.plan.Path("/steps/s2"), args{"status": "skipped", "note": "Billing does that"}).Want(http.StatusOK)
	held := coverageOf(l.plan, "ref=work&steps=1-2")
	testkit.Equal(t, "passes, and why", fmt.Sprint(held.Passes, " ", held.Steps[1].Reason), "true Billing does that")
	testkit.Contains(t, string(l.plan.Visit(l.plan.Path("/coverage?ref=work&steps=7")).Want(http.StatusBadRequest).Body), "its steps are 1 to 3")
}

func TestWhatWasUnderstoodIsShownAtEveryDoor(t *testing.T) {
	s := newPageScene(t, githubfake.Files(githubfake.Text("order.go", orders)))
	save(s.plan, "- [ ] Agree on it\n")
	said := connectMCP(t, s.user.Client, newestMCP).answer("update_plan", args{
		"planId": s.plan.ID, "baseRevision": 1, "body": landingPlan, "assumptions": []args{},
	})
	testkit.Contains(t, said, "The plan creates refund.go.\nThe plan edits order.go.\nThe plan defines Refund.\n")
	want := api.PlannedChange{Kind: "define", Path: "refund.go", Symbol: "Refund", Step: "s2", Firm: true, Line: 5}
	testkit.Equal(t, "in the plan", s.plan.Now().Changes[1], want)
	preview := apptest.Decode[api.Preview](s.plan.Do(http.MethodPost, s.plan.Path("/preview"), args{"body": landingPlan}), http.StatusOK)
	testkit.Equal(t, "in a preview", preview.Changes[1], want)
	testkit.Contains(t, s.page("/plans/"+s.plan.ID.String()), "Map of the change", "4 firm changes", "<code>Refund</code>")
}
