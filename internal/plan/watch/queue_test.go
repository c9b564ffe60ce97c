package watch_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/groundplan/groundplan/internal/adapter/postgres"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestPushesShareARefreshUntilThatBegins(t *testing.T) {
	p := newCitingPlan(t)
	notePushes := func() {
		for range 3 {
			p.Must(p.DB.NotePush(t.Context(), source.Push{Repository: p.Repo.ID(), IsToDefault: true}))
			p.Must(p.DB.NotePush(t.Context(), source.Push{Repository: p.Repo.ID() + 1, IsToDefault: true})) // which has no plans
		}
	}
	waiting := func() int {
		return p.Count("river_job WHERE kind = 'push' AND state IN ('available', 'scheduled', 'retryable')")
	}
	notePushes()
	testkit.Equal(t, "jobs for a burst", waiting(), 1)

	begun, outcome := make(chan int64), make(chan error)
	jobs := postgres.Jobs{Sweep: func(context.Context) {}, SweepEvery: time.Hour, Refresh: func(ctx context.Context, push source.Push) error {
		select {
		case begun <- push.Repository:
			return <-outcome
		case <-ctx.Done():
			return ctx.Err()
		}
	}}
	stopped := task.Start(func() error { return p.DB.RunJobs(t.Context(), jobs, servicetest.Log) })
	t.Cleanup(func() { <-stopped })
	testkit.Equal(t, "the repository", <-begun, p.Repo.ID())
	notePushes()
	testkit.Equal(t, "jobs for a burst during the refresh", waiting(), 1)
	outcome <- errors.New("GitHub is down")
	testkit.Eventually(t, "the one that failed is to be tried again too", func() bool { return waiting() == 2 })
}
