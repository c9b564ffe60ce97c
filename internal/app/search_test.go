package app_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const withSnapshots = "GROUNDPLAN_SNAPSHOTS=on"

// grep returns every match of a search as PATH:LINE:TEXT.
func grep(plan apptest.Plan, arguments args) (lines []string) {
	for _, page := range plan.Pages("search_code", arguments) {
		if page.Status != "matches" {
			return []string{string(page.Raw)}
		}
		for _, match := range page.Matches {
			lines = append(lines, fmt.Sprintf("%s:%d:%s", match.Path, match.Line, match.Text))
		}
	}
	return lines
}

var vocabulary = strings.Fields("order Order ORDER total cart_id Größe GRÖßE привет ПРИВЕТ a ab x.y (z) 42 2026 ABCDE123 HTTP200 foo fob - é")

func generatedTree(random *rand.Rand) (files []githubfake.File) {
	for i := range 60 {
		var text strings.Builder
		ending := []string{"\n", "\n", "\r\n"}[i%3]
		for range []int{0, 1, 30, 300, 1800}[random.IntN(5)] {
			for range random.IntN(4) {
				text.WriteString(vocabulary[random.IntN(len(vocabulary))] + []string{" ", " ", "", "\t"}[random.IntN(4)])
			}
			fmt.Fprint(&text, "w", random.IntN(3000), ending)
		}
		name := fmt.Sprintf("%s%d%s", []string{"", "a/", "a.b/", "a/b c/", "é-"}[i%5], i, []string{".go", ".txt"}[i%2])
		files = append(files, githubfake.Text(name, strings.TrimSuffix(text.String(), []string{"", ending}[i%2])))
	}
	return files
}

// generatedPattern keeps to what RE2 and POSIX read alike.
func generatedPattern(random *rand.Rand) string {
	pieces := []string{
		"order", "total", "cart_", "Größe", "привет", `x\.y`, `\(z\)`, "(foo|fob)", "(ab|HTTP)", "[0-9]{4}", "[0-9]+", "[ABCDE]{5}", "[ABCDEHTP]{4,}[0-9]{3}",
		" ", " ?", ".", ".*", "(a )+", "[^w]", "w1", "w2[0-9][05]", "(é|42)?", "^", "$", "|w777",
	}
	pattern := pieces[random.IntN(13)]
	for range 1 + random.IntN(2) {
		if piece := pieces[random.IntN(len(pieces))]; piece == "^" {
			pattern = "^(" + pattern + ")"
		} else if !strings.HasSuffix(pattern, "$") {
			pattern += piece
		}
	}
	return pattern
}

func TestSearchAgreesWithGitGrep(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	s := newScene(t, githubfake.Files(generatedTree(random)...), withSnapshots)
	dir, err := s.repo.GitDir()
	s.Must(err)
	compared := 0
	for i := range 60 {
		arguments := args{"query": generatedPattern(random), "regex": true, "ignoreCase": i%4 == 0, "limit": 1000}
		command := []string{"grep", "-n", "-E"}
		if i%3 == 0 {
			arguments["query"] = vocabulary[random.IntN(len(vocabulary))] + fmt.Sprint(" w", random.IntN(300))
			arguments["regex"], arguments["limit"], command[2] = false, 1+random.IntN(5), "-F"
		}
		if i%4 == 0 {
			command = append(command, "-i")
		}
		command = append(command, "-e", fmt.Sprint(arguments["query"]), s.repo.Head())
		if i%5 == 0 {
			arguments["glob"], command = "*.go", append(command, "--", "*.go")
		}
		var want []string
		for line := range strings.Lines(testkit.Git(t, dir, command...)) {
			want = append(want, strings.TrimRight(line[41:], "\r\n"))
		}
		testkit.Equal(t, apptest.JSON(arguments), strings.Join(grep(s.plan, arguments), "\n"), strings.Join(want, "\n"))
		compared += len(want)
	}
	t.Logf("%d matches compared", compared)
}

func TestSearchSeesFilesAsCommitted(t *testing.T) {
	s := newScene(t, awkward, withSnapshots)
	s.repo.MustPush(s.repo.DefaultBranch(),
		githubfake.Text(".gitattributes", "kept.txt export-ignore\nsubst.txt export-subst eol=crlf\n"),
		githubfake.Text("kept.txt", "needle\n"), githubfake.Text("subst.txt", "needle $Format:%H$\n"),
		githubfake.Text("-odd\t\"name\".txt", "needle"), githubfake.Text("kelvin.txt", "x\n273 \u212aelvin\n"),
		githubfake.Text("huge.txt", strings.Repeat("needle\n", 10<<20/7+1)),
		githubfake.Text("long.js", strings.Repeat("é", 100_000)+"haystack"+strings.Repeat("b", 1000)))
	testkit.Equal(t, "at the pinned commit", grep(s.plan, args{"query": "needle"}), nil)

	plan := s.user.StartPlan("acme/shop")
	testkit.Equal(t, "matches", grep(plan, args{"query": "needle"}), []string{"-odd\t\"name\".txt:1:needle", "kept.txt:1:needle", "subst.txt:1:needle $Format:%H$"})
	testkit.Equal(t, "decoded", grep(plan, args{"query": "hé'|café|^class|^two|kelvin", "regex": true, "ignoreCase": true}), []string{
		"kelvin.txt:2:273 \u212aelvin", "text/bom.cs:1:class A {}", "text/crlf.txt:2:two", "text/latin1.txt:1:café crème", "text/utf16.ps1:1:Write-Host 'hé'",
	})
	testkit.Equal(t, "a long line", grep(plan, args{"query": "hay.tack", "regex": true}),
		[]string{"long.js:1:…" + strings.Repeat("é", 192) + "haystack" + strings.Repeat("b", 100) + "…"})
	secret := plan.Want("matches", "search_code", args{"query": "correct-horse"})
	testkit.Equal(t, "a secret path", len(secret.Matches), 0)
	testkit.Equal(t, "skipped", secret.Skipped, map[string]int{"binary": 2, "lfs-pointer": 1, "secret-path": 1, "submodule": 1, "symlink": 4, "too-large": 1})
	testkit.Equal(t, "context", plan.Call("search_code", args{"query": "SignUp", "context": 5, "glob": "src"}).Matches,
		[]api.Match{{Path: "src/auth/signup.go", Line: 3, Text: "func SignUp() {}", In: "SignUp", Before: []string{"package auth", ""}}})

	list := func(glob string) (paths []string) {
		for _, page := range plan.Pages("list_files", args{"glob": glob}) {
			for _, entry := range page.Entries {
				paths = append(paths, entry.Path)
			}
		}
		return paths
	}
	testkit.Equal(t, "all of many", len(list("many/")), 1100)
	testkit.Equal(t, "globs", list("./src/**/*.{go,rs}, *.ps1"), []string{"src/auth/signup.go", "src/billing/signup.go", "text/utf16.ps1"})
	testkit.Equal(t, "brackets", list("app/[...slug]"), []string{"app/[...slug]/page.tsx"})
	testkit.Contains(t, string(plan.Call("list_files", args{"glob": "empty.txt"}).Raw), `"size":0`)
}

func TestSearchCannotGuessARedactedValue(t *testing.T) {
	token, key := testkit.GitHubToken(1), testkit.PrivateKey(2)
	s := newScene(t, githubfake.Files(githubfake.Text("ci.sh", strings.Join(key, "\n")+"\nTOKEN="+token+"\n")), withSnapshots)
	for _, guess := range []string{token[:8], token[10:], key[5][:12], "TOKEN=g"} {
		testkit.Equal(t, guess, grep(s.plan, args{"query": guess}), nil)
		testkit.Equal(t, guess, grep(s.plan, args{"query": "=.REDACTED|" + guess, "regex": true}), []string{"ci.sh:15:TOKEN=[REDACTED]"})
	}
	testkit.Equal(t, "ranked", len(apptest.As[api.RankedResult](s.plan.Want("ranked", "find_files", args{"query": key[5]})).Files), 0)
	testkit.Equal(t, "the same line when read", s.plan.Call("get_file_contents", args{"path": "ci.sh", "startLine": 15}).Content, "TOKEN=[REDACTED]\n")
}

func TestBadSearchesAreRefusedAtOnce(t *testing.T) {
	s := newScene(t, shop, withSnapshots)
	for field, cases := range map[string][]args{
		"query":   {{"query": ""}, {"query": "a\nb"}, {"query": "(", "regex": true}, {"query": `a\nb`, "regex": true}, {"query": "(?=a)", "regex": true}, {"query": strings.Repeat("[a-z]{999}", 9), "regex": true}, {"query": strings.Repeat("a", 1001)}},
		"glob":    {{"query": "a", "glob": "[a"}, {"query": "a", "glob": strings.Repeat("{a,b}", 30)}},
		"exclude": {{"query": "a", "exclude": "{a"}},
		"limit":   {{"query": "a", "limit": -1}},
		"cursor":  {{"query": "a", "cursor": "e30"}},
	} {
		for _, arguments := range cases {
			testkit.Equal(t, "field", s.plan.Want("invalid-arguments", "search_code", arguments).Field, field)
		}
	}
}

func TestCursorBelongsToItsQuery(t *testing.T) {
	s := newScene(t, shop, withSnapshots)
	next := string(s.plan.Want("matches", "search_code", args{"query": "o", "limit": 1}).Next)
	s.plan.Want("invalid-arguments", "search_code", strings.Replace(next, `"o"`, `"S"`, 1))
	testkit.Contains(t, string(s.plan.Call("search_code", args{"query": "o", "glob": "nope"}).Raw), `"noFiles":true`)
}

func TestSearchThatRunsOutOfTimeSaysSo(t *testing.T) {
	s := newScene(t, shop, withSnapshots, "GROUNDPLAN_SEARCH_TIME=1ns")
	got := s.plan.Want("matches", "search_code", args{"query": "Shop"})
	testkit.Equal(t, "timedOut and truncated", []bool{got.TimedOut, got.Truncated}, []bool{true, true})
	pages := s.plan.Pages("search_code", got.Next) // each passes over at least the stretch that took its time
	testkit.Equal(t, "the last page", pages[len(pages)-1].Truncated, false)
}

func TestOverviewAndFindFiles(t *testing.T) {
	s := newScene(t, githubfake.Files(
		githubfake.Text("README.md", strings.Repeat("A line about the shop.\n", 1000)), githubfake.Text("AGENTS.md", "Run the tests.\n"),
		githubfake.Text("go.mod", "module shop\n"), githubfake.Text("pay/refund.go", "package pay\n\nfunc IssueRefund() {}\n"),
		githubfake.Text("vendor/x/refund.py", "def issue_refund(): pass\n"), githubfake.Text("main.go", "package main\n"),
	), withSnapshots)
	overview := apptest.As[api.OverviewResult](s.plan.Want("overview", "get_overview", args{}))
	testkit.Equal(t, "overview", fmt.Sprintln(overview.TotalFiles, overview.Manifests, len(overview.Languages), overview.Documents[0].EndLine, overview.Documents[0].TotalLines, overview.Documents[1].Content),
		"6 [go.mod] 2 173 1000 Run the tests.\n\n")
	ranked := apptest.As[api.RankedResult](s.plan.Want("ranked", "find_files", args{"query": "where is a refund issued?"}))
	testkit.Equal(t, "best", ranked.Files[0], api.RankedFile{
		Path: "pay/refund.go", Lines: []api.ShownLine{{Line: 3, Text: "func IssueRefund() {}"}},
		Symbols: []api.Symbol{{Name: "IssueRefund", Kind: "function", StartLine: 3, EndLine: 3, Signature: "func IssueRefund()"}},
	})
	report := ("It crashes\n\t/home/ann/shop/pay/refund.go:3 +0x1d\n" + strings.Repeat("yaml: 3.0.1\n", 2000))[:20000]
	ranked = apptest.As[api.RankedResult](s.plan.Want("ranked", "find_files", args{"query": report}))
	testkit.Equal(t, "best for a report", ranked.Files[0].Path, "pay/refund.go")
	s.plan.Want("invalid-arguments", "find_files", args{"query": report + "."})
	s.plan.Want("invalid-arguments", "find_files", args{"query": "?!"})
}
