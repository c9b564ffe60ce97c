package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/plan/watch"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const withPrivateWebhooks = "GROUNDPLAN_WEBHOOKS_PRIVATE=on"

const unfinishedPushes = "SELECT 1 FROM river_job WHERE kind = 'push' AND finalized_at IS NULL"

// watchedScene has a GitHub App, whose webhooks tell of pushes.
type watchedScene struct {
	scene
	app *githubfake.App
}

func newWatchedScene(t testing.TB, content githubfake.Source, env ...string) watchedScene {
	if t, isTest := t.(*testing.T); isTest {
		t.Parallel()
	}
	world := apptest.NewWorld(t)
	s := watchedScene{app: world.UseApp(githubfake.AppOptions{})}
	s.Replica = world.Start(append(env, withPrivateWebhooks)...)
	s.user = s.NewUser("ada")
	s.plan, s.repo = s.user.NewPlan(content)
	return s
}

// push moves the default branch, tells the service, and waits until that has done its work.
func (s watchedScene) push(changes ...githubfake.File) (head string) {
	head = s.repo.MustPush("main", changes...)
	s.tell()
	return head
}

func (s watchedScene) tell() {
	s.Client("").TellOfPush(s.app, s.repo, "main", strings.Repeat("f", 40)) // which is not believed
	testkit.Eventually(s.T, "the push is worked off", func() bool { return len(apptest.Column[int](s.World, unfinishedPushes)) == 0 })
}

// listedFreshness returns what the list says of a plan: the head, and the citations that are moved, edited and deleted.
func listedFreshness(p apptest.Plan) string {
	for _, listed := range apptest.Get[api.PlanList](p.Client, "/api/plans").Plans {
		if f := listed.Freshness; listed.ID == p.ID {
			return fmt.Sprint(f.Head, " ", f.Moved, f.Edited, f.Deleted)
		}
	}
	return ""
}

func orderReturning(value int) githubfake.File {
	return githubfake.Text("src/order.go", fmt.Sprintf("package order\n\nfunc Total() int {\n\treturn %d\n}\n", value))
}

func TestAPushRefreshesOpenPlansAndTellsTheOwnerOnce(t *testing.T) {
	s := newWatchedScene(t, shop)
	other, archived := s.user.StartPlan("acme/shop"), s.user.StartPlan("acme/shop")
	save(s.plan, "See `src/order.go:3-5`.")
	save(other, "See `README.md:3`.")
	save(archived, "See `src/order.go:3-5`.")
	archived.Do(http.MethodPatch, archived.Path(""), args{"archived": true}).Want(http.StatusOK)
	s.judge(s.user, "approve")
	receiver := s.user.NewReceiver(api.WebhookRequest{Events: []api.WebhookEvent{"plan.stale"}})

	s.Client("").TellOfPush(s.app, s.repo, "work", s.repo.Head())
	testkit.Equal(t, "work after a push to another branch", apptest.Column[int](s.World, unfinishedPushes), nil)
	head := s.push(orderReturning(1))
	s.GitHub.ResetRequests()
	testkit.Equal(t, "freshness", []string{listedFreshness(s.plan), listedFreshness(other), listedFreshness(archived)},
		[]string{head + " 0 1 0", head + " 0 0 0", archived.Repository.Commit + " 0 0 0"})
	testkit.Equal(t, "requests for the list", s.GitHub.Count(outside), 0)
	testkit.Contains(t, string(s.Log.Bytes()), `"compared":1,"unaffected":1`)
	testkit.Contains(t, receiver.Until("plan.stale").Body, s.plan.ID.String(), head, `"edited":1`, `"deleted":0`)

	head = s.push(orderReturning(2), githubfake.Text("README.md", "New.\n"+readme))
	testkit.Equal(t, "after another", []string{listedFreshness(s.plan), listedFreshness(other)}, []string{head + " 0 1 0", head + " 1 0 0"})
	testkit.Equal(t, "the inbox", inbox(s.user.Client), "stale*")
	testkit.Equal(t, "deliveries", len(apptest.Get[api.WebhookList](s.user.Client, "/api/webhooks").Webhooks[0].Deliveries), 1)
}

func TestAnAgentDoesNotStartOnAStalePlanUnawares(t *testing.T) {
	s := newScene(t, shop)
	save(s.plan, steppedPlan)
	agent, id := connectMCP(t, s.user.Client, newestMCP), s.plan.ID
	openings := func() []string {
		return []string{
			handoff(s.plan), agent.answer("get_plan", args{"planId": id}), agent.answer("get_plan", args{"planId": id, "handoff": true}),
			agent.answer("get_steps", args{"planId": id, "step": "next"}),
		}
	}
	testkit.Lacks(t, strings.Join(openings(), ""), "stale")

	head := s.repo.MustPush("main", orderReturning(1), githubfake.Remove("README.md"))
	for _, text := range openings() {
		testkit.Contains(t, text[:min(len(text), 200)], "This plan is stale", "`README.md:3` was deleted", "`src/order.go:4` was edited")
	}
	testkit.Equal(t, "after a look, with no webhook", listedFreshness(s.plan), head+" 0 1 1")
	testkit.Contains(t, agent.answer("start_plan", args{"predecessorId": id}), head)
	testkit.Equal(t, "successors", len(s.plan.Now().SuccessorIds), 1)
	for _, text := range openings() {
		testkit.Contains(t, text, "has a successor", s.plan.Now().SuccessorIds[0].String())
		testkit.Lacks(t, text, "start its successor")
	}

	defer s.GitHub.Inject(githubfake.Fault{Surface: outside, Status: http.StatusBadGateway})()
	testkit.Contains(t, handoff(s.plan), "could not be checked")
}

// BenchmarkPush has 1,000 open plans on 20 commits of one repository, of which ten cite a file that a push changes.
func BenchmarkPush(b *testing.B) {
	const plans, commits, affected = 1000, 20, 10
	path := func(i int) string { return fmt.Sprintf("part%d/file%d.txt", i%30, i) }
	var files []githubfake.File
	for i := range plans {
		files = append(files, githubfake.Text(path(i), numbered(path(i), 100)))
	}
	s := newWatchedScene(b, githubfake.Files(files...))
	for i := range plans - 1 {
		if i%(plans/commits) == 0 {
			s.repo.MustPush("main", githubfake.Text("CHANGELOG.md", fmt.Sprint(i)))
		}
		save(s.user.StartPlan("acme/shop"), "See `"+path(i)+":5-9`.")
	}
	s.GitHub.SetLatency(latency)
	for _, push := range []string{"first", "later"} {
		b.Run(push, func(b *testing.B) {
			var changes []githubfake.File
			for i := range affected {
				changes = append(changes, githubfake.Text(path(i*97), numbered(fmt.Sprint(push, b.N, i), 100)))
			}
			s.repo.MustPush("main", changes...)
			s.GitHub.ResetRequests()
			quota := s.user.GitHub.QuotaUsed()
			b.ResetTimer()
			refreshed, err := s.Watch.Refresh(b.Context(), source.Push{Repository: s.repo.ID(), IsToDefault: true})
			s.Must(err)
			testkit.Equal(b, "plans", refreshed, watch.Refreshed{Compared: affected, Unaffected: plans - affected})
			b.ReportMetric(float64(s.GitHub.Count(outside)), "requests")
			b.ReportMetric(float64(s.user.GitHub.QuotaUsed()-quota), "quota")
		})
	}
}
