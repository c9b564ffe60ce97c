package app_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// monorepo has files four folders deep: ten in each folder, and ten folders in each below the root.
type monorepo struct{ files int }

func (m monorepo) path(i int) string {
	return fmt.Sprintf("team%d/service%d/package%d/file%d.txt", i/1000, i/100%10, i/10%10, i)
}

func (m monorepo) file(i int, top string) githubfake.File {
	return githubfake.Text(m.path(i), top+numbered(fmt.Sprint("file", i), 12))
}

func (m monorepo) content() githubfake.Source {
	files := make([]githubfake.File, m.files)
	for i := range files {
		files[i] = m.file(i, "")
	}
	return githubfake.Files(files...)
}

// edits change that many files, spread evenly, but not the first.
func (m monorepo) edits(count int, top string) (files []githubfake.File) {
	for n := range count {
		files = append(files, m.file(1+n*(m.files/count), top))
	}
	return files
}

func TestDriftInAMonorepoCostsWhatIsCited(t *testing.T) {
	t.Parallel()
	m, replica := monorepo{4000}, apptest.Start(t)
	replica.GitHub.SetTreeLimit(500)
	user := replica.NewUser("ada")
	repo := user.AddRepo("acme/mono", m.content())
	repo.Head() // which has the fake write the commit
	plan := user.StartPlan("acme/mono")
	save(plan, "`"+m.path(0)+":3-9` `team2/` `team3/service0/` `team0/service0/package0/added.txt` (new)")
	repo.MustPush("main", append(m.edits(400, "edited\n"), m.file(0, "top\n"), githubfake.Text("team0/service0/package0/added.txt", "a"))...)
	replica.GitHub.ResetRequests()
	changes, _ := driftOf(plan)
	testkit.Equal(t, "changes", changes, []string{m.path(0) + ":3 moved " + m.path(0) + ":4-10", "team2:0 edited", "team3/service0:0 edited"})
	testkit.Equal(t, "under 20 requests", replica.GitHub.Count(githubfake.REST) < 20, true)
	successor := apptest.Decode[api.PlanAnswer](plan.Do(http.MethodPost, plan.Path("/successor"), nil), 201).Plan
	testkit.Contains(t, successor.Document.Body, m.path(0)+":4-10", "(done at")

	// What has gone is looked for, the nearest folders first.
	for to, change := range map[string]githubfake.File{
		"team0/service9/renamed.txt:3-9":  githubfake.Text("team0/service9/renamed.txt", m.file(0, "").Content),
		"team1/elsewhere/gained.txt:4-10": githubfake.Text("team1/elsewhere/gained.txt", m.file(0, "top\n").Content+numbered("more", 90)),
	} {
		_, err := repo.Push("main", githubfake.Remove(m.path(0)), change)
		replica.Must(err)
		changes, _ = driftOf(plan)
		testkit.Equal(t, "a file that has gone", changes[0], m.path(0)+":3 moved "+to)
		repo.MustPush("main", m.file(0, ""), githubfake.Remove(change.Path))
	}
}

// BenchmarkMonorepo times the drift of a plan that cites one file of 100,000, its successor, and a diff, with 50 ms added to GitHub.
func BenchmarkMonorepo(b *testing.B) {
	m, replica := monorepo{100_000}, apptest.Start(b)
	user := replica.NewUser("ada")
	replica.GitHub.SetRateLimit(1 << 30)
	repo := user.AddRepo("acme/mono", m.content())
	repo.Head() // which has the fake write the commit
	pushes := 0
	for _, changed := range []int{40, 400} {
		b.Run(fmt.Sprint(changed, " changed"), func(b *testing.B) {
			times, requests := map[string][]time.Duration{}, map[string]int{}
			for b.Loop() {
				replica.GitHub.SetLatency(0)
				plan := user.StartPlan("acme/mono")
				save(plan, "`"+m.path(m.files-2)+":3-9`")
				pushes++
				top := numbered("top", pushes)
				head := repo.MustPush("main", append(m.edits(changed, top), m.file(m.files-2, top))...)
				replica.GitHub.SetLatency(50 * time.Millisecond)
				measure := func(name string, work func()) {
					replica.GitHub.ResetRequests()
					times[name] = append(times[name], testkit.Timed(work))
					requests[name] = replica.GitHub.Count(githubfake.REST | githubfake.MCP)
				}
				measure("drift", func() { plan.Want("drift", "check_drift", args{}) })
				measure("successor", func() { plan.Do(http.MethodPost, plan.Path("/successor"), nil).Want(201) })
				measure("diff", func() { plan.Want("diff", "get_diff", args{"base": plan.Repository.Commit, "ref": head}) })
			}
			for name := range times {
				b.ReportMetric(testkit.Median(times[name]), name+"-ms")
				b.ReportMetric(float64(requests[name]), name+"-requests")
			}
		})
	}
}
