package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const (
	withHistory = "GROUNDPLAN_SNAPSHOT_HISTORY=on"
	// hastyPlan breaks two files that it does not name, and runs a target that is not there.
	hastyPlan = "## Steps\n\n1. In `app.py`, change the signature of `App.log_error` to `log_error(self, context, error)`.\n2. Run `make tests`.\n"
)

var webApp = githubfake.Txtar(`-- Makefile --
test:
-- app.py --
class App:
    def log_error(self, error):
        pass
-- sessions.py --
def open_session():
    pass
-- views.py --
from app import App

def show(app: App):
    app.log_error(None)
-- quiet.py --
from app import App

class Quiet(App):
    def log_error(self, error):
        pass
`)

func TestWhatAPlanLeftOutIsShownAtEveryDoor(t *testing.T) {
	s := newPageScene(t, webApp)
	agent := connectMCP(t, s.user.Client, newestMCP)
	said := agent.answer("update_plan", args{"planId": s.plan.ID, "baseRevision": 0, "body": hastyPlan, "assumptions": []args{}})
	testkit.Contains(t, said, "`Makefile` has no target `tests`. Similar: `test`. (line 4) [no-target]", citation.NoHistory,
		"Breaks: `quiet.py:4` overrides `App.log_error`, whose signature the plan changes. Also `views.py:4`.")

	want := api.Omission{Path: "views.py", Line: 4, Symbol: "App.log_error", Certain: true, PlanLine: 3,
		Reason: "It calls `App.log_error`, whose signature the plan changes."}
	testkit.Equal(t, "in the plan", s.plan.Now().Omissions[1], want)
	preview := apptest.Decode[api.Preview](s.plan.Do(http.MethodPost, s.plan.Path("/preview"), args{"body": hastyPlan}), http.StatusOK)
	testkit.Equal(t, "in a preview", preview.Omissions[1], want)
	testkit.Contains(t, handoff(s.plan), "## Left out", "- `views.py:4` calls `App.log_error`", "has no target `tests`")
	testkit.Contains(t, s.page(s.path), "Breaks 2 files that it does not name", "/source?path=views.py&amp;from=4", "1 mistake in commands")

	said = agent.answer("edit_plan", args{"planId": s.plan.ID, "baseRevision": 1, "edits": []args{
		{"old": "Run `make tests`.", "new": "Update `views.py` and `quiet.py`, and run `make test`."},
	}})
	testkit.Lacks(t, said, "Breaks", "no-target")
	testkit.Equal(t, "after one edit", s.plan.Now().Omissions, nil)
}

func TestWithoutASearchASaveDoesNotSayThatNothingBreaks(t *testing.T) {
	s := newScene(t, webApp)
	save(s.plan, hastyPlan)
	testkit.Equal(t, "cut short", s.plan.Now().OmissionsTruncated, true)
	testkit.Contains(t, fmt.Sprint(s.plan.Now().Diagnostics), "The commit could not be searched")
}

func TestHistoryComesInOneFetchThatNoSaveWaitsFor(t *testing.T) {
	s := newSnapshotScene(t, withHistory)
	repo := s.user.AddRepo("acme/app", webApp)
	for i := range 10 {
		repo.MustPush("main", githubfake.Text("sessions.py", fmt.Sprintln("AGE =", i)), githubfake.Text("cookies.py", fmt.Sprintln("AGE =", i)))
	}
	// The history's fetch follows the snapshot's at once, so its gate is put up while the snapshot's is still held.
	snapshotGate := s.GitHub.Hold(fetching)
	plan := s.user.StartPlan("acme/app")
	<-snapshotGate.Arrived()
	gate := s.GitHub.Hold(fetching)
	snapshotGate.Release()
	<-gate.Arrived()
	save(plan, "Edit `sessions.py`.")
	testkit.Equal(t, "while it is fetched", fmt.Sprint(plan.Now().WithoutHistory, plan.Now().Omissions), "true []")

	gate.Release()
	testkit.Eventually(t, "the history is there", func() bool { return !plan.Now().WithoutHistory })
	testkit.Equal(t, "the reason", plan.Now().Omissions[0].Reason, "It changed with `sessions.py` in 10 of that file's last 10 commits.")
	save(plan, "Edit `cookies.py`.")
	testkit.Equal(t, "at the next save", plan.Now().Omissions[0].Path, "sessions.py")
	testkit.Equal(t, "fetches, of the snapshot and of the history", s.fetches(), 2)
	testkit.Lacks(t, fmt.Sprint(s.GitHub.Requests(githubfake.REST)), "/commits?")

	s.GitHub.Revoke(s.user.Token)
	testkit.Lacks(t, string(plan.Do(http.MethodPost, plan.Path("/preview"), args{"body": "Edit `sessions.py`."}).Body), "cookies.py")
}

func TestDriftReportsANewUseOfWhatThePlanChanges(t *testing.T) {
	s := newWatchedScene(t, webApp, withSnapshots)
	save(s.plan, hastyPlan)
	s.judge(s.user, "approve")
	s.push(githubfake.Text("views.py", "# Views\nfrom app import App\n\ndef show(app: App):\n    app.log_error(None)\n"))
	testkit.Lacks(t, inbox(s.user.Client), "stale")

	s.push(githubfake.Text("jobs.py", "from app import App\n\nApp().log_error(None)\n"))
	changes, _ := driftOf(s.plan)
	testkit.Contains(t, strings.Join(changes, "\n"), "app.py:0 used jobs.py:3-3")
	testkit.Lacks(t, strings.Join(changes, "\n"), "views.py")
	testkit.Contains(t, inbox(s.user.Client), "stale")
	testkit.Contains(t, handoff(s.plan), "There is a new use: `jobs.py:3` calls `App.log_error`")
}

func overlapsOf(plan apptest.Plan) (found []string) {
	for _, o := range apptest.Get[api.OverlapList](plan.Client, plan.Path("/overlaps")).Overlaps {
		found = append(found, fmt.Sprint(o.PlanID, " ", o.Paths))
	}
	return found
}

func TestOverlapsAreOnlyOfPlansThatTheCallerMayOpen(t *testing.T) {
	s := newPageScene(t, webApp)
	bob := s.newTeammate("bob", s.repo.Grant)
	theirs := bob.StartPlan("acme/shop")
	save(theirs, "Edit `sessions.py` and `views.py`.")
	save(s.plan, "Delete `sessions.py`. Edit `views.py`.")
	testkit.Equal(t, "while it is private", overlapsOf(s.plan), nil)
	testkit.Lacks(t, s.page(s.path), theirs.ID.String())

	share(theirs, "readers", "commenter")
	want := []string{theirs.ID.String() + " [sessions.py]"}
	testkit.Equal(t, "once it is shared", overlapsOf(s.plan), want)
	testkit.Equal(t, "the other way round", overlapsOf(theirs), nil)
	testkit.Contains(t, s.page(s.path), "This overlaps with 1 open plan", theirs.ID.String())
	said := connectMCP(t, s.user.Client, newestMCP).answer("edit_plan", args{
		"planId": s.plan.ID, "baseRevision": 1, "edits": []args{{"old": "Edit", "new": "Update"}},
	})
	testkit.Contains(t, said, theirs.ID.String(), "This plan deletes `sessions.py`, and that one edits `sessions.py`.")

	share(s.plan, "readers", "commenter")
	s.repo.Withdraw(bob.GitHub)
	testkit.Lacks(t, string(theirs.Do(http.MethodGet, theirs.Path("/overlaps"), nil).Body), s.plan.ID.String())
	theirs.Do(http.MethodPatch, theirs.Path(""), args{"archived": true}).Want(http.StatusOK)
	testkit.Equal(t, "once it is archived", overlapsOf(s.plan), nil)
}

func TestWhichChangesOverlap(t *testing.T) {
	s := newScene(t, githubfake.Files(githubfake.Text("src/order.go", orders), githubfake.Text("src/cart.go", "package order\n")))
	other := s.user.StartPlan("acme/shop")
	for _, c := range []struct{ ours, theirs, at string }{
		{"Edit `src/order.go`.", "Edit `src/order.go`.", ""},
		{"Remove `Add` from `src/order.go`.", "Remove `Print` from `src/order.go`.", ""},
		{"Delete `src/cart.go` if needed.", "Edit `src/cart.go`.", ""},
		{"Remove `Total` from `src/order.go`.", "In `src/order.go`, rename `Total` to `Sum`.", "src/order.go"},
		{"Create `src/refund.go`.", "Create `src/refund.go`.", "src/refund.go"},
		{"Move `src/` to `order/`.", "Edit `src/cart.go`.", "src/cart.go"},
	} {
		save(s.plan, c.ours)
		save(other, c.theirs)
		for plan, against := range map[*apptest.Plan]apptest.Plan{&s.plan: other, &other: s.plan} {
			var want []string
			if c.at != "" {
				want = []string{fmt.Sprintf("%s [%s]", against.ID, c.at)}
			}
			testkit.Equal(t, c.ours+" "+c.theirs, overlapsOf(*plan), want)
		}
	}
}
