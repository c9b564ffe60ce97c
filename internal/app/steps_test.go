package app_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const steppedPlan = "# Refunds\n\nThe shop is described in `README.md:3`.\n\n## Steps\n\n" +
	"- [x] Agree on the limits\n- [ ] Create `src/refund.go` (new), with the refund's rules\n- [ ] Subtract refunds in `src/order.go:4` (edit)\n"

func steps(plan apptest.Plan) (all []string) {
	for _, step := range apptest.Get[api.PlanStepList](plan.Client, plan.Path("/steps")).Steps {
		all = append(all, fmt.Sprint(step.ID, " ", step.Status, " ", step.Paths))
	}
	return all
}

func setStep(plan apptest.Plan, id, status string) apptest.Response {
	return plan.Do(http.MethodPatch, plan.Path("/steps/"+id), args{"status": status})
}

func TestStepsLiveBesideTheDocument(t *testing.T) {
	s := newScene(t, shop)
	save(s.plan, steppedPlan)
	testkit.Equal(t, "steps", steps(s.plan), []string{"s1 done []", "s2 todo [src/refund.go]", "s3 todo [src/order.go]"})
	s.judge(s.user, "approve")

	stream := s.plan.Events(0)
	change := args{"status": "done", "note": "In cents", "commit": " " + s.GitHub.URL() + "/acme/shop/commit/ABCDEF1 "}
	done := apptest.Decode[api.PlanStepAnswer](s.plan.Do(http.MethodPatch, s.plan.Path("/steps/s2"), change), http.StatusOK).Step
	testkit.Equal(t, "the step", []string{done.By.Login, done.Note, done.Commit}, []string{"ada", "In cents", "abcdef1"})
	testkit.Equal(t, "its event", stream.Until("step.changed").StepID, "s2")
	testkit.Equal(t, "a step ends no approval", standing(s.plan), "in-progress self 1")
	testkit.Equal(t, "and makes no revision", s.plan.Now().Revision, 1)
	setStep(s.plan, "s9", "done").Want(http.StatusNotFound)
	setStep(s.plan, "s3", "finished").Want(http.StatusBadRequest)

	s.repo.MustPush("main", githubfake.Text("src/order.go", "// Orders.\npackage order\n\nfunc Total() int {\n\treturn 0\n}\n"))
	next := apptest.Decode[api.PlanAnswer](s.plan.Do(http.MethodPost, s.plan.Path("/successor"), nil), http.StatusCreated).Plan
	successor := apptest.Plan{Plan: next, Client: s.user.Client}
	testkit.Equal(t, "the successor's", steps(successor), steps(s.plan))
	setStep(successor, "next", "skipped").Want(http.StatusOK)
	testkit.Equal(t, "when all are closed", standing(successor)+", "+standing(s.plan), "done none 0, in-progress self 1")

	s.plan.Do(http.MethodPatch, s.plan.Path(""), args{"archived": true}).Want(http.StatusOK)
	testkit.Equal(t, "archived", len(apptest.Get[api.PlanList](s.user.Client, "/api/plans?status=archived").Plans), 1)
	setStep(s.plan, "s3", "doing").Want(http.StatusConflict)
	s.plan.Do(http.MethodPatch, s.plan.Path(""), args{"archived": false}).Want(http.StatusOK)
	testkit.Equal(t, "taken out again", standing(s.plan), "in-progress self 1")
	s.plan.Do(http.MethodPatch, s.plan.Path(""), args{}).Want(http.StatusBadRequest)
}

func TestNoTwoAgentsTakeTheSameStep(t *testing.T) {
	s := newScene(t, shop)
	save(s.plan, "- [ ] One\n- [ ] Two\n- [ ] Three\n")
	replicas, taken := []*apptest.Replica{s.Replica, s.Start()}, make([]string, 12)
	var agents sync.WaitGroup
	for i := range taken {
		agents.Go(func() {
			if answer := setStep(s.plan.On(replicas[i%2]), "next", "doing"); answer.Status != http.StatusConflict {
				taken[i] = apptest.Decode[api.PlanStepAnswer](answer, http.StatusOK).Step.ID
			}
		})
	}
	agents.Wait()
	testkit.Equal(t, "taken", strings.Join(slices.Sorted(slices.Values(taken)), ""), "s1s2s3")
}

func TestAnAgentGetsJustWhatItsStepNeeds(t *testing.T) {
	s := newScene(t, shop)
	save(s.plan, steppedPlan, args{"text": "Prices are cents."})
	comment(s.plan, args{"body": "Mind the tax.", "quote": "the refund's rules"})
	comment(s.plan, args{"body": "Of another step.", "quote": "Subtract refunds"})
	agent, id := connectMCP(t, s.user.Client, newestMCP), s.plan.ID
	brief := agent.answer("update_step", args{"planId": id, "step": "next", "status": "doing"})
	testkit.Contains(t, brief, "Step s2 is doing", "`src/refund.go` (new)", "The shop is described", "Prices are cents.", "Mind the tax.")
	testkit.Lacks(t, brief, "## Steps", "Subtract refunds", "Of another step.")
	testkit.Contains(t, agent.refusal("update_step", args{"planId": id, "step": "s2", "status": "doing"}), "is taken, by ada")
	testkit.Contains(t, agent.refusal("update_step", args{"planId": id, "step": "2", "status": "done"}), "as get_steps gives it")
	testkit.Contains(t, agent.answer("get_steps", args{"planId": id}), "- s2 [doing] Create src/refund.go", "- s3 [todo]")
	testkit.Contains(t, agent.answer("get_steps", args{"planId": id, "step": "next"}), "Step s3 is todo", "Of another step.")
}
