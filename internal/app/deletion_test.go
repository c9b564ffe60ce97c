package app_test

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// Each account owns a plan and writes on every other's, so that any two deletions, and any deletion and a write, meet.
func TestAccountsAreDeletedBesideWritersOnTheirPlans(t *testing.T) {
	const leavers, writers = 16, 16
	s := newScene(t, shop)
	mates, plans := make([]teammate, leavers+2), []apptest.Plan{}
	for i := range mates {
		mates[i] = s.newTeammate(fmt.Sprint("mate", i), s.repo.Grant)
		plans = append(plans, mates[i].StartPlan("acme/shop"))
		share(plans[i], "writers", "editor")
	}
	threadOn := make([]string, len(plans))
	for i, plan := range plans {
		threadOn[i] = comment(plan, args{"body": "First"}).ID.String()
		for _, mate := range []teammate{mates[(i+1)%len(mates)], mates[(i+len(mates)-1)%len(mates)]} {
			comment(plan.By(mate.Client), args{"body": "Seen", "parentId": threadOn[i]})
		}
	}
	inOrder := func(answer apptest.Response) {
		if answer.Status >= http.StatusInternalServerError {
			t.Errorf("status %d: %s", answer.Status, answer.Body)
		}
	}
	var next atomic.Int64 // the account that is being deleted, on whose plan and whose neighbours' the writers work
	var writing sync.WaitGroup
	wrote := make(chan struct{}, 1)
	for w := range writers {
		writing.Go(func() {
			for round := w; next.Load() < leavers; round++ {
				at := (int(next.Load()) + round%3) % len(plans)
				plan := plans[at].By(mates[leavers+w%2].Client)
				switch round % 4 {
				case 0:
					inOrder(plan.Do(http.MethodPost, plan.Path("/tools/update_plan"), args{"body": fmt.Sprint("- [ ] Step ", round), "assumptions": []args{}}))
				case 1:
					inOrder(plan.Do(http.MethodPost, plan.Path("/tools/get_file_contents"), args{"path": "src/order.go", "startLine": 1 + round%5}))
				default:
					inOrder(plan.Do(http.MethodPost, plan.Path("/comments"), args{"body": "More", "parentId": threadOn[at]}))
				}
				select {
				case wrote <- struct{}{}:
				default:
				}
			}
		})
	}
	for i := 0; i < leavers; i += 2 { // two neighbours at a time
		<-wrote
		var deleting sync.WaitGroup
		for _, mate := range mates[i : i+2] {
			deleting.Go(func() { testkit.Equal(t, "deletion", mate.Do(http.MethodDelete, "/api/me", nil).Status, http.StatusOK) })
		}
		deleting.Wait()
		next.Add(2)
	}
	writing.Wait()
	s.Stop() // a connection reports its deadlocks when it ends
	testkit.Equal(t, "accounts", apptest.Column[int](s.World, "SELECT count(*) FROM accounts"), []int{3})
	testkit.Equal(t, "deadlocks", apptest.Column[int](s.World, "SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()"), []int{0})
}
