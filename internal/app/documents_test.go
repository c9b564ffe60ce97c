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

func save(plan apptest.Plan, body string, assumptions ...args) apptest.Result {
	return plan.Want("saved", "update_plan", args{"body": body, "assumptions": append([]args{}, assumptions...)})
}

func numbered(name string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%s line %d\n", name, i+1)
	}
	return text.String()
}

func states(citations []api.Citation) (all []string) {
	for _, c := range citations {
		all = append(all, strings.TrimSpace(fmt.Sprintln(c.Path, c.StartLine, c.EndLine, c.State, strings.Join(c.Suggestions, " "))))
	}
	return all
}

// withAndWithoutSnapshots runs test in both settings.
func withAndWithoutSnapshots(t *testing.T, content githubfake.Source, test func(*testing.T, scene)) {
	t.Parallel()
	for _, setting := range []string{"on", "off"} {
		t.Run("snapshots "+setting, func(t *testing.T) {
			s := newScene(t, content, "GROUNDPLAN_SNAPSHOTS="+setting)
			if setting == "on" {
				s.plan.Want("files", "list_files", args{})
			}
			test(t, s)
		})
	}
}

func TestRevisions(t *testing.T) {
	s := newScene(t, shop)
	put := func(body string, base int) apptest.Response {
		return s.plan.Do(http.MethodPut, s.plan.Path("/document"), args{"body": body, "assumptions": []args{{"text": "A", "confirmed": true}}, "baseRevision": base})
	}
	put("one\r\ntwo\r\ntwo\r\n", 0).Want(200)
	testkit.Equal(t, "the current revision", put("lost", 0).Failure(409).Revision, 1)
	edit := func(outcome string, edits ...args) apptest.Result {
		return s.plan.Want(outcome, "edit_plan", args{"edits": edits})
	}
	testkit.Contains(t, edit("invalid-arguments", args{"old": "one", "new": "1"}, args{"old": "three", "new": ""}).Message, `"edits.1.old" matches nowhere`)
	testkit.Contains(t, edit("invalid-arguments", args{"old": "two", "new": ""}).Message, "matches 2 times")
	edit("saved", args{"old": "one\ntwo", "new": "1\n2"})
	testkit.Equal(t, "edited", s.plan.Now().Document, api.PlanDocument{Body: "1\r\n2\r\ntwo\r\n", Assumptions: []api.Assumption{{Text: "A", Confirmed: true, ConfirmedBy: "person", ConfirmedByLogin: "ada"}}})
	save(s.plan, "new", args{"text": "A!", "confirmed": true})
	testkit.Equal(t, "diff", apptest.Get[api.RevisionDiff](s.plan.Client, s.plan.Path("/revisions/3/diff")).Assumptions,
		"@@ -1 +1 @@\n-- [x] A (confirmed by a person, @ada)\n+- [x] A! (confirmed by a model, for @ada)\n")

	s.plan.Do(http.MethodPost, s.plan.Path("/revisions/1/restore"), args{"baseRevision": 2}).Failure(409)
	s.plan.Do(http.MethodPost, s.plan.Path("/revisions/9/restore"), nil).Failure(404)
	s.plan.Do(http.MethodPost, s.plan.Path("/revisions/1/restore"), nil).Want(200)
	testkit.Equal(t, "restored", s.plan.Now().Document, apptest.Get[api.RevisionAnswer](s.plan.Client, s.plan.Path("/revisions/1")).Revision.Document)
	var authors []string
	for _, revision := range apptest.Get[api.RevisionList](s.plan.Client, s.plan.Path("/revisions")).Revisions {
		authors = append(authors, fmt.Sprint(revision.Number, revision.Author.Kind))
	}
	testkit.Equal(t, "authors", authors, []string{"4person", "3model", "2model", "1person"})
}

func TestFiftyWritersLoseNothing(t *testing.T) {
	s := newScene(t, shop)
	save(s.plan, "END")
	plans := []apptest.Plan{s.plan, s.plan.On(s.Start())}
	var group sync.WaitGroup
	revisions := make([]int, 50)
	for i := range revisions {
		group.Go(func() {
			for plan, line := plans[i%2], fmt.Sprintf("writer %d\nEND", i); revisions[i] == 0; {
				if i%5 > 0 {
					revisions[i] = plan.Want("saved", "edit_plan", args{"edits": []args{{"old": "END", "new": line}}}).Revision
				} else {
					now := plan.Now()
					result := plan.Call("update_plan", args{"body": strings.Replace(now.Document.Body, "END", line, 1), "assumptions": []args{}, "baseRevision": now.Revision})
					if result.Status == "saved" {
						revisions[i] = result.Revision
					}
				}
			}
		})
	}
	group.Wait()
	lines := strings.Split(s.plan.Now().Document.Body, "\n")
	for i, revision := range revisions {
		testkit.Equal(t, "the line of that revision", lines[revision-2], fmt.Sprint("writer ", i))
	}
	testkit.Equal(t, "revisions", apptest.Column[int](s.World, "SELECT unnest(ARRAY[count(*), max(number)])::int FROM revisions"), []int{51, 51})
}

var cited = githubfake.Files(
	githubfake.Text("src/a.go", numbered("a", 40)), githubfake.Text("src/b.go", numbered("b", 40)), githubfake.Text("src/c.go", numbered("c", 40)),
	githubfake.Text("lib/d.go", numbered("d", 40)), githubfake.Text("old.go", numbered("old", 5)), githubfake.Text(".env", "PASSWORD=hunter2\n"),
)

func TestCitationsAreChecked(t *testing.T) {
	withAndWithoutSnapshots(t, cited, func(t *testing.T, s scene) {
		s.plan.Want("file", "get_file_contents", args{"path": "src/a.go", "startLine": 10, "endLine": 20})
		s.plan.Want("file", "get_file_at", args{"path": "src/a.go", "startLine": 21, "endLine": 30})
		s.repo.MustPush("main", githubfake.Text("x", ""))
		s.plan.Want("file", "get_file_at", args{"path": "src/b.go", "ref": "HEAD"})
		s.plan.Want("blame", "get_blame", args{"path": "src/b.go"})
		body := "`./src/a.go:12–30`, `src/a.go#L9-L10`, `src/a.go:12:5`, `src/b.go`, `src/`, `lib/`,\r\n`a.go:1`, `src/c.go:41`, `src/e.go` (new), " +
			s.GitHub.URL() + "/acme/shop/blob/" + s.plan.Repository.Commit + "/src/c.go#L2 `net/http` `localhost:8080`\r\n\r\n```\r\n`src/z.go`\r\n```\r\n"
		want := []string{
			"src/a.go 12 30 verified", "src/a.go 9 10 unread", "src/a.go 12 12 verified", "src/b.go 0 0 unread", "src 0 0 verified", "lib 0 0 unread",
			"src/a.go 1 1 unread", "src/c.go 41 41 out-of-range", "src/e.go 0 0 new", "src/c.go 2 2 unread", "old.go 5 5 unread",
		}
		testkit.Equal(t, "citations", states(save(s.plan, body, args{"text": "`old.go:5` is dead"}).Citations), want)
		s.plan.WantRead("file", "old.go")
		testkit.Equal(t, "after a later read", states(s.plan.Now().Citations)[10], "old.go 5 5 verified")

		remove := s.GitHub.Outage()
		testkit.Equal(t, "with GitHub down", states(save(s.plan, "`src/a.go:12`").Citations), []string{"src/a.go 12 12 unchecked"})
		remove()
		testkit.Equal(t, "at the next look", states(s.plan.Now().Citations), []string{"src/a.go 12 12 verified"})
	})
}

func TestSearchedLinesCountAsRead(t *testing.T) {
	s := newScene(t, cited, withSnapshots)
	s.plan.Want("matches", "search_code", args{"query": "b line 7", "context": 1})
	testkit.Equal(t, "citations", states(save(s.plan, "`src/b.go:6-8` `src/b.go:6-9`").Citations), []string{"src/b.go 6 8 verified", "src/b.go 6 9 unread"})
}

func driftOf(plan apptest.Plan) (changes []string, first api.DriftResult) {
	for i, page := range plan.Pages("check_drift", args{}) {
		drift := apptest.As[api.DriftResult](page)
		if i == 0 {
			first = drift
		}
		for _, c := range drift.Citations {
			changes = append(changes, strings.TrimSuffix(fmt.Sprintf("%s:%d %s %s:%d-%d", c.Path, c.StartLine, c.Change, c.Now.Path, c.Now.StartLine, c.Now.EndLine), " :0-0"))
		}
	}
	return changes, first
}

func TestDriftAndSuccessor(t *testing.T) {
	withAndWithoutSnapshots(t, cited, func(t *testing.T, s scene) {
		s.plan.WantRead("file", "src/a.go")
		s.plan.WantRead("file", "src/c.go")
		save(s.plan, "`src/a.go:1-3` `src/a.go:20-22` `src/a.go:30-32` `src/b.go:5` `src/c.go:5-6` `old.go:1` `lib/` `.env`",
			args{"text": "`src/a.go:30` holds", "confirmed": true}, args{"text": "`src/a.go:31` holds", "confirmed": true})
		before := s.plan.Now()
		token := testkit.GitHubToken(1)
		files := []githubfake.File{
			githubfake.Text("src/a.go", strings.NewReplacer("a line 10\n", "a line 10\nnew\nnew\n", "a line 31\n", token+"\n").Replace(numbered("a", 40))),
			githubfake.Text("src/b.go", numbered("b", 40)), githubfake.Text("pkg/moved.go", "top\n"+numbered("c", 40)),
			githubfake.Text("lib/d.go", numbered("d", 40)), githubfake.Text(".env", "PASSWORD=hunter3\n"),
		}
		for i := range 350 {
			files = append(files, githubfake.Text(fmt.Sprint("added/", i), fmt.Sprint(i)))
		}
		head, err := s.repo.ForcePush("trunk", files...)
		s.Must(err)
		s.Must(s.repo.SetDefaultBranch("trunk"))
		s.Must(s.repo.DeleteBranch("main"))

		changes, drift := driftOf(s.plan)
		testkit.Equal(t, "changes", changes, []string{
			"src/a.go:1 unchanged", "src/a.go:20 moved src/a.go:22-24", "src/a.go:30 edited src/a.go:32-34", "src/b.go:5 unchanged", "src/c.go:5 moved pkg/moved.go:6-7",
			"old.go:1 deleted", "lib:0 unchanged", ".env:0 edited .env:0-0", "src/a.go:30 moved src/a.go:32-32", "src/a.go:31 edited src/a.go:33-33",
		})
		testkit.Equal(t, "head", drift.Head+drift.Branch, head+"trunk")
		testkit.Equal(t, "assumptions", drift.Assumptions, []api.ShakenAssumption{{Index: 1, Text: "`src/a.go:31` holds"}})
		testkit.Contains(t, drift.Citations[2].Hunk, "-a line 31\n+[REDACTED]\n")
		testkit.Lacks(t, string(s.plan.Visit(s.plan.Path("/drift")).Want(200).Body), "hunter")

		successor := apptest.Decode[api.PlanAnswer](s.plan.Do(http.MethodPost, s.plan.Path("/successor"), nil), 201).Plan
		since := " since " + before.Repository.Commit[:7] + ")"
		testkit.Equal(t, "document", successor.Document, api.PlanDocument{
			Body: "`src/a.go:1-3` `src/a.go:22-24` `src/a.go:32-34` (edited" + since + " `src/b.go:5` `pkg/moved.go:6-7` `old.go:1` (deleted" + since + " `lib/` `.env` (edited" + since,
			Assumptions: []api.Assumption{
				{Text: "`src/a.go:32` holds", Confirmed: true, ConfirmedBy: "model", ConfirmedByLogin: "ada"},
				{Text: "`src/a.go:33` (edited" + since + " holds"},
			},
		})
		testkit.Equal(t, "inherited reads", states(successor.Citations)[:5], []string{
			"src/a.go 1 3 verified", "src/a.go 22 24 verified", "src/a.go 32 34 unread", "src/b.go 5 5 unread", "pkg/moved.go 6 7 verified",
		})
		testkit.Equal(t, "link", successor.PredecessorID.String()+successor.Repository.Commit, before.ID.String()+head)
		after := s.plan.Now()
		before.Freshness, before.SuccessorIds = after.Freshness, []api.PlanID{successor.ID}
		testkit.Equal(t, "the old plan", after, before)

		s.repo.Withdraw(s.user.GitHub)
		s.plan.Want("repository-unavailable", "check_drift", args{})
		s.plan.Do(http.MethodPost, s.plan.Path("/successor"), nil).Failure(409)
	})
}

func TestDriftAsksForChangedFilesNotForCitations(t *testing.T) {
	s := newScene(t, githubfake.Files(githubfake.Text("a.go", numbered("a", 2000)), githubfake.Text("b.go", numbered("b", 2000))))
	s.repo.MustPush("main", githubfake.Text("a.go", "top\n"+numbered("a", 2000)), githubfake.Text("c.go", "other"))
	var requests []int
	for _, count := range []int{1, 1000} {
		var body strings.Builder
		for line := range count {
			fmt.Fprintf(&body, "`a.go:%d` `b.go:%[1]d`\n", line+1)
		}
		save(s.plan, body.String())
		plan := s.plan.On(s.Start())
		s.GitHub.ResetRequests()
		plan.Want("drift", "check_drift", args{})
		requests = append(requests, s.GitHub.Count(outside))
		changes, _ := driftOf(plan)
		testkit.Equal(t, "distinct changes over all pages", len(slices.Compact(changes)), 2*count)
	}
	testkit.Equal(t, "requests", requests, []int{6, 6})
}

func TestHandoffAndCoverage(t *testing.T) {
	s := newScene(t, cited)
	s.plan.WantRead("file", "src/a.go")
	save(s.plan, "Change `src/a.go:3-4` and `src/b.go`, tidy `lib/`, add `src/e.go` (new). See `src/nope.go`.", args{"text": "A", "confirmed": true}, args{"text": "B"})
	handoff := s.plan.Visit(s.plan.Path("/handoff")).Want(200)
	testkit.Contains(t, handoff.Header.Get("Content-Type")+string(handoff.Body), "text/markdown", "Commit: `"+s.repo.Head(),
		"[`src/a.go:3-4`]("+s.GitHub.URL()+"/acme/shop/blob/"+s.repo.Head()+"/src/a.go#L3-L4)", "add `src/e.go` (new)",
		"- [x] A (confirmed by a model, for @ada)\n- [ ] B\n", "## Not verified\n\n- `src/nope.go` does not exist", "- For 2 citations nothing is wrong, but no model has read", "- `src/nope.go` does not exist")

	s.repo.MustPush("main", githubfake.Text("src/b.go", "someone else's change"))
	work := s.repo.MustPush("work", githubfake.Text("src/a.go", "x"), githubfake.Text("src/e.go", "y"), githubfake.Text("lib/f.go", "z"), githubfake.Remove("old.go"))
	for _, query := range []string{"ref=work", fmt.Sprint("pull=", s.repo.AddPull(work, "main"))} {
		got := coverageOf(s.plan, query)
		testkit.Equal(t, query, [][]string{{got.Base, got.Head}, got.Touched, got.Untouched, got.Unplanned},
			[][]string{{s.repo.Head(), work}, {"lib", "src/a.go", "src/e.go"}, {"src/b.go"}, {"old.go"}})
	}
	for query, status := range map[string]int{"": 400, "pull=1&ref=work": 400, "ref=a..b": 400, "pull=x": 400, "pull=99": 409, "ref=nope": 409} {
		s.plan.Visit(s.plan.Path("/coverage?" + query)).Failure(status)
	}
}

func TestSuccessorFollowsFoldersAndKeepsWarnings(t *testing.T) {
	s := newScene(t, cited)
	save(s.plan, "`lib/` `old.go:6` `src/e.go` (new)")
	s.repo.MustPush("main", githubfake.Remove("lib"), githubfake.Text("pkg/d.go", numbered("d", 40)), githubfake.Text("old.go", numbered("old", 9)), githubfake.Text("src/e.go", ""))
	successor := apptest.Decode[api.PlanAnswer](s.plan.Do(http.MethodPost, s.plan.Path("/successor"), nil), 201).Plan
	testkit.Equal(t, "body", successor.Document.Body, fmt.Sprintf("`pkg/` `old.go:6` (out of range at %s) `src/e.go` (created since %[1]s) (new)", s.plan.Repository.Commit[:7]))
}
