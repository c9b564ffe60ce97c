package app_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func writeFile(t testing.TB, dir, path, content string) {
	t.Helper()
	path = filepath.Join(dir, path)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// generatedHistory has edits, renames with and without edits, deletions and merges.
func generatedHistory(t *testing.T, random *rand.Rand) string {
	dir := t.TempDir()
	git := func(args ...string) string { return testkit.Git(t, dir, args...) }
	lines := func(count int) (text []string) {
		for range count {
			text = append(text, []string{"}\n", "\n", fmt.Sprintln("line", random.Int()), fmt.Sprintln("word", random.Int())}[random.IntN(4)])
		}
		return text
	}
	git("init", "--quiet")
	for i := range 24 {
		files := strings.Fields(git("ls-files"))
		if i%6 == 5 {
			git("switch", "--quiet", "--create", fmt.Sprint("side", i), "HEAD~1")
			files = nil
		}
		writeFile(t, dir, fmt.Sprintf("d%d/f%d.txt", i%3, i), strings.Join(lines(40), ""))
		for n, at := range random.Perm(len(files))[:min(len(files), 3)] {
			text := slices.Collect(strings.Lines(git("show", "HEAD:"+files[at])))
			if start := random.IntN(len(text)); random.IntN(4) > 0 {
				text = slices.Replace(text, start, min(len(text), start+random.IntN(4)), lines(random.IntN(4))...)
			}
			switch random.IntN(8) {
			case 0:
				git("rm", "--quiet", files[at])
			case 1, 2:
				git("rm", "--quiet", files[at])
				writeFile(t, dir, fmt.Sprintf("moved/é#%d-%d", i, n), strings.Join(text, ""))
			default:
				writeFile(t, dir, files[at], strings.TrimSuffix(strings.Join(text, ""), []string{"", "\n"}[n%2]))
			}
		}
		git("add", "--all")
		git("commit", "--quiet", "--message", fmt.Sprint("Change ", i))
		if i%6 == 5 {
			git("switch", "--quiet", "main")
			git("merge", "--quiet", "--no-edit", fmt.Sprint("side", i))
		}
	}
	return dir
}

func wholeDiff(plan apptest.Plan, arguments args) (files []api.FileDiff) {
	for _, page := range plan.Pages("get_diff", arguments) {
		if page.Status != "diff" {
			return []api.FileDiff{{Path: string(page.Raw)}}
		}
		for _, file := range apptest.As[api.DiffResult](page).Files {
			if file.Continued {
				files[len(files)-1].Patch += file.Patch
			} else {
				files = append(files, file)
			}
		}
	}
	return files
}

// TestHistoryAgreesWithGit runs on a generated history, or on the repository in TEST_REPOSITORY.
func TestHistoryAgreesWithGit(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	dir, sampled := os.Getenv("TEST_REPOSITORY"), 50
	if dir == "" {
		dir, sampled = generatedHistory(t, random), 10
	}
	s := newScene(t, githubfake.Folder(dir))
	git := func(args ...string) string { return testkit.Git(t, dir, args...) }
	logOf := func(arguments args) (ids []string) {
		for _, page := range s.plan.Pages("get_history", arguments) {
			for _, commit := range apptest.As[api.HistoryResult](page).Commits {
				ids = append(ids, commit.Commit)
			}
		}
		return ids
	}
	commits := strings.Fields(git("rev-list", "HEAD"))
	testkit.Equal(t, "log", logOf(args{"limit": min(100, len(commits)/3)}), commits)
	random.Shuffle(len(commits), func(i, j int) { commits[i], commits[j] = commits[j], commits[i] })
	sample := slices.Concat(commits[:min(sampled, len(commits))], strings.Fields(git("log", "--format=%H", "--diff-filter=R", "-M", "-8")), strings.Fields(git("rev-list", "--max-parents=0", "HEAD")))
	kinds := map[string]int{}
	for _, commit := range sample {
		files := wholeDiff(s.plan, args{"ref": commit[:12]})
		var got []string
		for _, file := range files {
			got = append(got, slices.DeleteFunc([]string{strings.ToUpper(string(file.Change + "?")[:1]), file.PreviousPath, file.Path}, func(field string) bool { return field == "" })...)
			kinds[string(file.Change)]++
		}
		listed := git("show", "--format=", "--name-status", "-M", "--first-parent", "-z", commit)
		listed = regexp.MustCompile(`(^|\x00)R\d+\x00`).ReplaceAllString(listed, "${1}R\x00")
		testkit.Equal(t, "files of "+commit, got, strings.FieldsFunc(listed, func(r rune) bool { return r == 0 }))
		for i, counted := range wholeDiff(s.plan, args{"ref": commit, "stat": true}) {
			if counted.Withheld == "" {
				count := func(sign string) int { return len(regexp.MustCompile(`(?m)^\`+sign).FindAllString(files[i].Patch, -1)) }
				testkit.Equal(t, "stat of "+counted.Path, fmt.Sprint(*counted.Additions, *counted.Deletions, counted.Patch), fmt.Sprint(count("+"), count("-")))
			}
		}
		for _, file := range files[:min(3, len(files))] {
			if file.Withheld != "" || file.Change == "deleted" || file.Redactions > 0 {
				continue
			}
			want := git("show", commit+":"+file.Path)
			if content, redactions := apptest.Whole(s.plan.Pages("get_file_at", args{"ref": commit, "path": file.Path})); redactions == 0 {
				testkit.Equal(t, file.Path, content, want)
			}
			checkPatch(t, dir, file, want)
			testkit.Equal(t, "log of "+file.Path, logOf(args{"ref": commit, "path": file.Path, "limit": 100}), followedLog(t, dir, commit, file.Path))
			var blamed []string
			for _, page := range s.plan.Pages("get_blame", args{"ref": commit, "path": file.Path}) {
				for _, r := range apptest.As[api.BlameResult](page).Ranges {
					blamed = append(blamed, slices.Repeat([]string{r.Commit}, r.EndLine-r.StartLine+1)...)
				}
			}
			testkit.Equal(t, "blame of "+file.Path, blamed, regexp.MustCompile(`(?m)^[0-9a-f]{40}`).FindAllString(git("blame", "-l", "--root", commit, "--", file.Path), -1))
		}
	}
	t.Logf("%d commits: %v", len(sample), kinds)
}

// followedLog is git's log of a path and then, if the oldest of those commits renamed the file, that of its earlier name.
func followedLog(t *testing.T, dir, commit, path string) []string {
	ids := strings.Fields(testkit.Git(t, dir, "--literal-pathspecs", "rev-list", commit, "--", path))
	oldest := ids[len(ids)-1]
	renames := testkit.Git(t, dir, "show", "--format=", "--name-status", "-M", "--diff-filter=R", "--first-parent", "-z", oldest)
	for rename := range slices.Chunk(strings.FieldsFunc(renames, func(r rune) bool { return r == 0 }), 3) {
		if rename[2] == path {
			return append(ids, followedLog(t, dir, oldest+"^", rename[1])...)
		}
	}
	return ids
}

// checkPatch holds that git turns the file's old blob into want with the patch.
func checkPatch(t *testing.T, repository string, file api.FileDiff, want string) {
	t.Helper()
	dir, old := t.TempDir(), ""
	if file.PreviousBlob != "" {
		old = testkit.Git(t, repository, "cat-file", "blob", file.PreviousBlob)
	}
	writeFile(t, dir, "file", old)
	if file.Patch != "" {
		writeFile(t, dir, "patch", "--- a/file\n+++ b/file\n"+file.Patch)
		testkit.Git(t, dir, "apply", "--whitespace=nowarn", "patch")
	}
	got, _ := os.ReadFile(filepath.Join(dir, "file"))
	testkit.Equal(t, "patched "+file.Path, string(got), want)
}

func TestRefs(t *testing.T) {
	s := newScene(t, shop)
	pinned, tips := s.repo.Head(), map[string]string{}
	for _, branch := range []string{"feature/a#1", "größe", "both", "cafe", "100%"} {
		tips[branch] = s.repo.MustPush(branch, githubfake.Text("README.md", branch))
	}
	behindTip := tips["größe"]
	tips["größe"] = s.repo.MustPush("größe", githubfake.Text("x", ""))
	fork, err := s.repo.PushFork(githubfake.Text("README.md", "a fork's"))
	s.Must(cmp.Or(err, s.repo.Tag("v1", tips["cafe"], true), s.repo.Tag("both", pinned, false)))
	head := s.repo.MustPush("main", githubfake.Text("README.md", "now"))
	for ref, want := range map[string]string{
		"": pinned, "HEAD": head, "main": head, " v1 ": tips["cafe"], "refs/tags/both": pinned, "refs/heads/both": tips["both"], strings.ToUpper(pinned[:8]): pinned, //nolint:gocritic // the padding is what is tested
		behindTip: behindTip, "feature/a#1": tips["feature/a#1"], "größe": tips["größe"], "cafe": tips["cafe"], "100%": tips["100%"],
	} {
		got := s.plan.Want("file", "get_file_at", args{"path": "README.md", "ref": ref})
		testkit.Equal(t, "ref "+ref, fmt.Sprint(got.Commit, got.IsPlanCommit), fmt.Sprint(want, want == pinned))
	}
	testkit.Contains(t, s.plan.Want("invalid-arguments", "get_history", args{"ref": "both"}).Message, "refs/heads/both or refs/tags/both")
	for _, ref := range []string{fork, fork[:10], "nope"} {
		s.plan.Want("not-found", "get_file_at", args{"path": "README.md", "ref": ref})
		s.plan.Want("not-found", "get_diff", args{"base": ref})
	}
	testkit.Equal(t, "refs", apptest.As[api.RefsResult](s.plan.Call("list_refs", args{"prefix": "b"})).Refs,
		[]api.Ref{{Name: "both", Kind: "branch", Commit: tips["both"]}, {Name: "both", Kind: "tag", Commit: pinned}})

	s.GitHub.ResetRequests()
	for _, ref := range []string{"--output=x", "../other", "a..b", "main:path", "@{1}", "a\x01", "HEAD~1", "a//b", "a?x=1"} {
		s.plan.Want("invalid-arguments", "get_history", args{"ref": ref})
		s.plan.Want("invalid-arguments", "get_diff", args{"base": ref})
	}
	testkit.Equal(t, "requests for bad refs", s.GitHub.Count(outside), 0)

	s.Must(s.repo.Rename("acme/renamed"))
	s.user.AddRepo("acme/shop", shop)
	calls := map[string]args{"list_refs": {}, "get_history": {"ref": "main"}, "get_diff": {"base": pinned}, "get_blame": {"path": "README.md"}, "get_file_at": {"path": ""}}
	for tool, arguments := range calls {
		testkit.Equal(t, tool+" after the name is reused", s.plan.Call(tool, arguments).Reason, "")
	}
	s.repo.Withdraw(s.user.GitHub)
	for tool, arguments := range calls {
		s.plan.Want("repository-unavailable", tool, arguments)
	}
}

func TestLargeDiffIsCompleteAndKeepsItsCommit(t *testing.T) {
	s := newScene(t, shop)
	long := strings.Repeat("a line of a large file\n", 100_000)
	changes := []githubfake.File{githubfake.Text("docs/C#/100%.txt", long), githubfake.Text("logo.png", "\x00")}
	for i := range 320 {
		changes = append(changes, githubfake.Text(fmt.Sprintf("many/%03d", i), fmt.Sprintln(i)))
	}
	s.repo.MustPush("wide", changes...)
	files := wholeDiff(s.plan, args{"ref": "wide"})
	testkit.Equal(t, "diff", fmt.Sprint(len(files), strings.Count(files[0].Patch, "\n+a line"), files[1].Withheld), "322 100000binary")
	content, _ := apptest.Whole(s.plan.Pages("get_file_at", args{"ref": "wide", "path": "docs/C#/100%.txt"}))
	testkit.Equal(t, "length of a 2 MB file", len(content), len(long))
	s.plan.Want("not-found", "get_diff", args{"ref": "wide", "path": "mnay"})

	first := s.plan.Want("diff", "get_diff", args{"ref": "wide", "path": "many"})
	_, err := s.repo.ForcePush("wide", githubfake.Text("other", ""))
	s.Must(err)
	second := s.plan.On(s.Start()).Want("diff", "get_diff", first.Next)
	testkit.Equal(t, "after a force-push", second.Commit+apptest.As[api.DiffResult](second).Files[0].Path, first.Commit+"many/020")
	s.plan.Want("not-found", "get_diff", args{"ref": first.Commit})
	s.plan.Want("invalid-arguments", "get_diff", strings.Replace(string(first.Next), first.Commit, s.repo.Head(), 1))
}

func TestSecretsOfThePastStayHidden(t *testing.T) {
	key, token := testkit.PrivateKey(1), testkit.GitHubToken(2)
	env := "PASSWORD=hunter2\n" + strings.Repeat("SETTING=1\n", 20)
	s := newScene(t, githubfake.Files(githubfake.Text(".env", env), githubfake.Text("a/.env", "PASSWORD=hunter3\n"), githubfake.Text("deploy.txt", strings.Join(key, "\n"))), withSnapshots)
	changed := slices.Clone(key)
	changed[6] = testkit.PrivateKey(50)[1]
	_, err := s.repo.Commit("main", "Drop "+token+"\n\nSigned-off-by: Ada <ada@example.com>", githubfake.Remove(".env"), githubfake.Remove("a/.env"),
		githubfake.Text("settings.txt", strings.Replace(env, "hunter2", "", 1)), githubfake.Text("deploy.txt", strings.Join(changed, "\n")))
	s.Must(err)
	old, plan := s.plan.Repository.Commit, s.user.StartPlan("acme/shop")
	for _, tool := range []string{"get_file_at", "get_blame", "get_diff", "get_history"} {
		plan.Want("secret-path", tool, args{"path": ".env", "ref": old})
	}
	var withheld []string
	for _, file := range wholeDiff(plan, args{}) {
		withheld = append(withheld, file.PreviousPath+">"+file.Path+" "+file.Withheld+file.Patch)
	}
	testkit.Equal(t, "diff", withheld, []string{">a/.env secret-path", ">deploy.txt redacted", ".env>settings.txt secret-path"})
	for _, result := range []apptest.Result{
		plan.Call("get_diff", args{"ref": old}), plan.Call("get_diff", args{"ref": old, "base": "HEAD"}), plan.Call("get_diff", args{"path": "settings.txt"}),
		plan.Call("get_history", args{}), s.plan.Call("search_code", args{"query": "hunter"}),
	} {
		testkit.Lacks(t, string(result.Raw), "hunter", key[6], changed[6], "@example.com")
	}
}

func TestPinnedHistoricalAndOnDiskDiffer(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testkit.Git(t, dir, "init", "--quiet")
	for _, content := range []string{"old", "pinned"} {
		writeFile(t, dir, "a.txt", content)
		testkit.Git(t, dir, "add", "--all")
		testkit.Git(t, dir, "commit", "--quiet", "--message", content)
		testkit.Git(t, dir, "tag", content)
	}
	writeFile(t, dir, "a.txt", "on disk")
	first := apptest.Start(t)
	user, other := first.NewUser("ada"), first.NewUser("grace")
	ungranted, repo := user.NewPlan(githubfake.Folder(dir))
	replica := first.Start(fmt.Sprintf("GROUNDPLAN_CHECKOUTS=%s:ACME/shop=%s", user.Account, dir))
	plan := ungranted.On(replica)
	var answers []string
	for _, got := range []apptest.Result{plan.Read("a.txt"), plan.Call("get_file_at", args{"path": "a.txt", "ref": "old"}), plan.Call("get_working_file", args{"path": "a.txt"})} {
		answers = append(answers, fmt.Sprintf("%s: commit %t, the plan's %t, working tree %t", got.Content, got.Commit != "", got.IsPlanCommit, got.WorkingTree))
	}
	testkit.Equal(t, "answers", answers, []string{
		"pinned: commit true, the plan's true, working tree false", "old: commit true, the plan's false, working tree false", "on disk: commit false, the plan's false, working tree true",
	})
	testkit.Contains(t, string(plan.Want("changes", "get_working_changes", args{}).Raw), `"headIsPlanCommit":true,"files":[{"path":"a.txt","change":"modified"}]`)

	writeFile(t, dir, "a.txt", strings.Repeat("long\n", 20_000))
	next := plan.Want("file", "get_working_file", args{"path": "a.txt"}).Next
	writeFile(t, dir, "cafe\u0301.txt", "decomposed\n")
	testkit.Equal(t, "typed composed", plan.Want("file", "get_working_file", args{"path": "caf\u00e9.txt"}).Content, "decomposed\n")
	writeFile(t, dir, "a.txt", strings.Repeat("else\n", 20_000))
	testkit.Contains(t, plan.Want("invalid-arguments", "get_working_file", next).Message, "changed")

	repo.Grant(other.GitHub)
	user.AddRepo("acme/other", shop)
	for _, refused := range []apptest.Plan{ungranted, other.StartPlan("acme/shop").On(replica), user.StartPlan("acme/other").On(replica)} {
		refused.Do("POST", refused.Path("/tools/get_working_file"), args{"path": "a.txt"}).Failure(404)
	}
}
