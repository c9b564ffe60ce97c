package step_test

import (
	"fmt"
	"testing"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/step"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const order = "package order\n\nfunc Total() int {\n\treturn 0\n}\n"

var shop = githubfake.Files(githubfake.Text("src/order.go", order))

func listed(p servicetest.Planning) (all []string) {
	now := p.Now()
	steps, err := p.Steps.List(p.T.Context(), p.Open(p.Owner, plan.Reading), &now)
	p.Must(err)
	for _, each := range steps {
		all = append(all, fmt.Sprint(each.ID, " ", each.Status, " ", each.Paths))
	}
	return all
}

func set(p servicetest.Planning, by account.Caller, id string, status step.Status) error {
	_, _, err := p.Steps.Update(p.T.Context(), p.Open(by, plan.Working), id, step.Input{Status: status})
	return err
}

func TestASaveThatTicksTheLastStepFinishesThePlan(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	writer := servicetest.WithScopes(p.Owner, account.WritePlans) // who may not read the steps
	p.Save(writer, "- [ ] One\n")
	testkit.Equal(t, "status", p.Save(writer, "- [x] One\n").Status, plan.StatusDone)
	testkit.Equal(t, "events", p.EventTypes(), []plan.EventType{plan.PlanSaved, plan.PlanSaved, plan.StatusChanged})
}

func TestStepsGoOnInTheSuccessorAlone(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	grace := p.NewTeammate("grace", p.Repo.Grant)
	p.Share(plan.Writers, plan.Editor)
	p.Save(p.Owner, "- [ ] Modify `src/order.go`\n- [ ] Tell support\n")
	p.Must(set(p, p.Owner, "s1", step.Done))
	p.Repo.MustPush("main", githubfake.Remove("src/order.go"), githubfake.Text("src/total.go", order))
	next := p.Succeed(p.Owner)
	testkit.Equal(t, "with its file renamed", listed(next), []string{"s1 done [src/total.go]", "s2 todo []"})
	testkit.Equal(t, "the successor's status", next.Now().Status, plan.StatusInProgress)

	testkit.Contains(t, fmt.Sprint(set(p, p.Owner, step.Next, step.Doing)), next.Plan.String())
	next.Share(plan.Private, plan.Viewer)
	refusal := set(p, grace.Caller, "s2", step.Done)
	testkit.Equal(t, "for one who does not know of the successor", servicetest.Code(refusal), fault.Conflict)
	testkit.Lacks(t, refusal.Error(), next.Plan.String(), "successor")
	p.Must(next.Open(p.Owner, plan.Deleting).Delete(t.Context()))
	p.Must(set(p, p.Owner, step.Next, step.Doing))
}

func TestStepsThatEarlierRulesFoundAreReadAgain(t *testing.T) {
	const body = "## Dates\n- [x] Store\n  - [ ] Index\n- [ ] Test\n  - [ ] Twice\n- [/] Show\n"
	p := servicetest.NewPlanning(t, shop)
	p.Save(p.Owner, body)
	p.Exec(`UPDATE steps SET list = '{"revision": 1, "made": 2, "steps": [
		{"id": "s1", "title": "Store", "start": 9, "end": 35, "line": 2, "ticked": true, "words": ["index", "store"], "status": "done"},
		{"id": "s2", "title": "Test", "start": 35, "end": 60, "line": 4, "words": ["test", "twice"], "status": "done", "by": {"Kind": "person"}}]}'`)
	p.Save(p.Owner, body+"\nMore.\n")
	testkit.Equal(t, "steps", listed(p), []string{"s1 todo []", "s2 done []", "s3 todo []"})
}

func TestADeletedGuestsStepIsReleasedAndTheStatusFollows(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	grace := p.NewTeammate("grace", p.Repo.Grant)
	p.Share(plan.Writers, plan.Editor)
	p.Save(p.Owner, "- [ ] One\n")
	p.Must(set(p, grace.Caller, step.Next, step.Doing))
	p.Must(p.Plans.EraseAccount(t.Context(), grace.Account))
	testkit.Equal(t, "status", p.Open(p.Owner, plan.Reading).Status, plan.StatusDraft)
	testkit.Equal(t, "steps", listed(p), []string{"s1 todo []"})
}
