package webhook_test

import (
	"context"
	"net/http"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/groundplan/groundplan/internal/adapter/postgres"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/webhook"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// runQueue works on jobs as one replica does, until the test ends. It does not sweep, so no overdue delivery is found that way.
func (s scene) runQueue() {
	jobs := postgres.Jobs{Send: s.webhooks.SendDue, Sweep: func(context.Context) {}, SweepEvery: time.Hour}
	stopped := task.Start(func() error { return s.DB.RunJobs(s.T.Context(), jobs, servicetest.Log) })
	s.T.Cleanup(func() { <-stopped })
}

func next(t *testing.T, bodies <-chan string) string {
	t.Helper()
	select {
	case body := <-bodies:
		return body
	case <-time.After(time.Minute):
		t.Fatal("nothing was delivered")
		return ""
	}
}

func TestReplicasSendAnAccountsDeliveriesInOrderAndLoseNone(t *testing.T) {
	s := newScene(t)
	var inFlight, overlaps atomic.Int64
	bodies := s.receive(webhook.JSON, func(http.ResponseWriter, *http.Request) {
		if inFlight.Add(1) > 1 {
			overlaps.Add(1)
		}
		runtime.Gosched()
		inFlight.Add(-1)
	})
	s.runQueue()
	s.runQueue()
	// Each burst begins as the job that sent the last one finds nothing more, and finishes.
	for burst := range 30 {
		var comments []string
		for range 1 + burst%4 {
			comments = append(comments, s.comment())
		}
		for _, comment := range comments {
			testkit.Contains(t, next(t, bodies), comment)
		}
	}
	testkit.Equal(t, "posts that overlapped", overlaps.Load(), 0)
}

func TestADeliveryDoesNotWaitForAnothersRetry(t *testing.T) {
	s := newScene(t)
	bodies := s.receive(webhook.JSON, nil)
	s.comment()
	s.Exec("UPDATE deliveries SET due_at = now() + interval '8 hours'")
	s.runQueue()
	testkit.Eventually(t, "the account's job waits for the retry", func() bool { return s.Count("river_job WHERE state = 'scheduled'") == 1 })
	later := s.comment()
	testkit.Contains(t, next(t, bodies), later)
}

func TestASlowReceiverHoldsUpOnlyItsOwnAccount(t *testing.T) {
	slow := newScene(t)
	stuck := slow.receive(webhook.JSON, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	for range 100 { // more than a replica has senders
		slow.comment()
	}
	quick := slow
	quick.Owner = slow.NewTeammate("grace", slow.Repo.Grant).Caller
	started, err := quick.Plans.Start(t.Context(), quick.Owner, plan.Start{Name: "Hers", Owner: "acme", Repository: "shop"})
	quick.Must(err)
	quick.Plan = started.ID
	bodies := quick.receive(webhook.JSON, nil)

	slow.runQueue()
	next(t, stuck)
	hers := quick.comment()
	testkit.Contains(t, next(t, bodies), hers)
}

func TestTheSweepFindsADeliveryWithoutAJob(t *testing.T) {
	s := newScene(t)
	bodies := s.receive(webhook.JSON, nil)
	orphan := s.comment()
	s.Exec("DELETE FROM river_job")
	s.Must(s.DB.Sweep(t.Context()))
	s.runQueue()
	testkit.Contains(t, next(t, bodies), orphan)
}
