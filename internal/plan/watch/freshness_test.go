package watch_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func orderReturning(value int) githubfake.File {
	return githubfake.Text("src/order.go", fmt.Sprintf("package order\n\nfunc Total() int {\n\treturn %d\n}\n", value))
}

func newCitingPlan(t *testing.T) servicetest.Planning {
	p := servicetest.NewPlanning(t, githubfake.Files(orderReturning(0)))
	p.Save(p.Owner, "See `src/order.go:3-5`.")
	return p
}

// push edits the cited lines, refreshes the plans, and returns the new head.
func push(p servicetest.Planning, value int) source.ObjectID {
	head := p.Repo.MustPush("main", orderReturning(value))
	_, err := p.Watch.Refresh(p.T.Context(), source.Push{Repository: p.Repo.ID(), IsToDefault: true})
	p.Must(err)
	return source.ObjectID(head)
}

func staleEvents(p servicetest.Planning) int {
	return len(slices.DeleteFunc(p.EventTypes(), func(kind plan.EventType) bool { return kind != plan.WentStale }))
}

func TestTheOwnerIsToldOnceForEachApproval(t *testing.T) {
	p := newCitingPlan(t)
	want := func(when string, events int, notified string) {
		t.Helper()
		testkit.Equal(t, when, fmt.Sprint(staleEvents(p), " ", p.Notified(p.Owner)), fmt.Sprint(events, " ", notified))
	}
	push(p, 1)
	push(p, 2)
	want("before any approval", 1, "")
	p.Judge(p.Owner, plan.Approve)
	push(p, 3)
	push(p, 4)
	want("after one", 2, "stale*")
	p.Save(p.Owner, "See `src/order.go:3-5` again.")
	p.Judge(p.Owner, plan.Approve)
	push(p, 5)
	want("after another", 3, "stale* stale*")
}

func TestAnArchivedPlanGoesStaleQuietly(t *testing.T) {
	p := newCitingPlan(t)
	p.Judge(p.Owner, plan.Approve)
	_, err := p.Open(p.Owner, plan.Writing).Archive(t.Context(), true)
	p.Must(err)
	push(p, 1)
	testkit.Equal(t, "edited, as a push leaves it", p.Now().Freshness.Edited, 0)
	_, err = p.Watch.Drift(t.Context(), p.Open(p.Owner, plan.Reading), source.Head{})
	p.Must(err)
	testkit.Equal(t, "edited, events and notifications once it is opened", fmt.Sprint(p.Now().Freshness.Edited, staleEvents(p), p.Notified(p.Owner)), "1 0")
}

func TestAComparisonDoesNotReplaceALaterOne(t *testing.T) {
	p := newCitingPlan(t)
	later := push(p, 1)
	p.Exec("UPDATE plans SET fresh_at = now() + interval '1 hour'") // as if it began after the next, and ended first
	push(p, 2)
	testkit.Equal(t, "head", p.Now().Freshness.Head, later)
}

func TestWatchingLeavesMostOfAQuotaAlone(t *testing.T) {
	p := newCitingPlan(t)
	p.User.SpendQuota(githubfake.Unlimited / 3) // GitHub says that /rate_limit may disagree with the headers, as here
	defer p.GitHub.Intercept(func(w http.ResponseWriter, r *http.Request, _ githubfake.Request) bool {
		if !strings.HasSuffix(r.URL.Path, "/rate_limit") {
			return false
		}
		_, _ = w.Write([]byte(`{"resources": {"core": {"limit": 5000, "remaining": 5000}}}`))
		return true
	})()
	p.GitHub.ResetRequests()
	push(p, 1)
	testkit.Equal(t, "requests, beside the one for the quota", p.GitHub.Count(githubfake.REST|githubfake.MCP), 1)
	testkit.Equal(t, "head", p.Now().Freshness.Head, p.Now().Commit)
	used := p.User.QuotaUsed()
	push(p, 2)
	testkit.Equal(t, "quota after asking again", p.User.QuotaUsed(), used)
}
