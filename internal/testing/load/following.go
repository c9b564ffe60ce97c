//go:build linux

package load

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	"github.com/groundplan/groundplan/internal/check/doc"

	"github.com/groundplan/groundplan/api"
)

// worklist is a plan of a user's whose text never changes, and whose steps are done one after another.
type worklist struct {
	plan api.PlanID
	// tried counts the steps that were asked to be done, and done has the ids of those that were acknowledged.
	tried int
	done  []string
}

func (u *user) startWorklist(p *replica) {
	u.worklist.plan = decode[api.PlanAnswer](p.want(u.start(u.name, sampleName))).Plan.ID
	body := ""
	for i := range doc.MaxSteps {
		body += fmt.Sprintf("- [ ] Part%d\n", i)
	}
	p.want(u.save(u.worklist.plan, 0, body))
}

func (u *user) doStep(p *replica) {
	if u.worklist.tried == doc.MaxSteps {
		return
	}
	u.worklist.tried++
	id := fmt.Sprint("s", u.worklist.tried)
	change := encode(api.StepChange{Status: api.StepStatusDone})
	if _, ok := u.try(p, u.request(http.MethodPatch, planPath(u.worklist.plan, "/steps/"+id), change)); ok {
		u.worklist.done = append(u.worklist.done, id)
	}
}

func (u *user) auditSteps(p *replica) (writes int) {
	statuses := map[string]api.StepStatus{}
	for _, step := range decode[api.PlanStepList](p.want(u.get(planPath(u.worklist.plan, "/steps")))).Steps {
		statuses[step.ID] = step.Status
	}
	for _, id := range u.worklist.done {
		if statuses[id] != api.StepStatusDone {
			u.cluster.Errorf("step %s was acknowledged as done, and is %s", id, statuses[id])
		}
		u.cluster.tally.add("(steps that were looked for)")
	}
	return len(u.worklist.done)
}

// receiver is where every user's webhook leads.
type receiver struct {
	url string
	// heardOf has the ids of the turns and comments of which it has been told.
	heardOf sync.Map
}

func (r *rig) newReceiver() *receiver {
	to := &receiver{}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, delivery *http.Request) {
		var event struct {
			Data struct{ Turn, Comment string }
		}
		if json.NewDecoder(delivery.Body).Decode(&event) == nil {
			to.heardOf.Store(event.Data.Turn+event.Data.Comment, true)
		}
	}))
	r.Cleanup(server.Close)
	to.url = server.URL
	return to
}

// auditDeliveries waits to hear of each acknowledged turn and comment. One whose sender was killed waits until River rescues its job.
func (u *user) auditDeliveries() {
	var ids []string
	for _, id := range u.colleague.comments {
		ids = append(ids, id.String())
	}
	for _, plan := range u.plans {
		for _, turn := range plan.turns {
			ids = append(ids, turn.ID.String())
		}
	}
	for _, id := range ids {
		isHeardOf := func() bool {
			_, heard := u.cluster.receiver.heardOf.Load(id)
			return heard
		}
		if !u.cluster.within(2*time.Minute, isHeardOf) {
			u.cluster.Errorf("no webhook told of the turn or comment %s", id)
			return
		}
		u.cluster.tally.add("(webhook deliveries that were looked for)")
	}
}
