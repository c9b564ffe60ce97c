package app_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/repo/search"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestOrdinaryFilesAreReadAndSearched(t *testing.T) {
	script := strings.Repeat("let a = 1;\n", 1000) + "const separator = '\x00';\n"
	s := newScene(t, githubfake.Files(
		githubfake.Text("open.c", "// \x83t\x83@\x83C\x83\x8b\x82\xf0\x8aJ\x82\xad\nint open(void);\n"),
		githubfake.Text("app.js", script), githubfake.Text(".github/workflows/secrets.yml", "name: Scan\n"),
		githubfake.Text("big.sql", strings.Repeat("select 1;\n", 110_000)),
	), withSnapshots)
	testkit.Equal(t, "Shift_JIS", grep(s.plan, args{"query": "ファイル"}), []string{"open.c:1:// ファイルを開く"})
	testkit.Equal(t, "a late NUL", s.plan.WantRead("file", "app.js").Content, script)
	testkit.Equal(t, "its line", grep(s.plan, args{"query": "separator"}), []string{"app.js:1001:const separator = '\x00';"})
	s.plan.WantRead("file", ".github/workflows/secrets.yml")

	tooLarge := s.plan.Want("too-large", "get_file_contents", args{"path": "big.sql", "endLine": 1})
	testkit.Equal(t, "the advised call", followAdvice(t, s.plan, tooLarge).Content, "select 1;\n")
}

func TestPathsAreFoundInEitherUnicodeForm(t *testing.T) {
	const typed, committed = "docs/\u00e9t\u00e9.md", "docs/e\u0301te\u0301.md"
	s := newScene(t, githubfake.Files(githubfake.Text(committed, "Summer\n")), withSnapshots)
	for tool, status := range map[string]string{
		"get_file_contents": "file", "get_file_at": "file", "get_blame": "blame", "get_history": "history",
	} {
		testkit.Equal(t, tool, s.plan.Want(status, tool, args{"path": typed}).Path, committed)
	}
	testkit.Contains(t, string(s.plan.Want("diff", "get_diff", args{"path": typed}).Raw), "+Summer")
	testkit.Equal(t, "glob", grep(s.plan, args{"query": "Summer", "glob": "docs/\u00e9t?.md"}), []string{committed + ":1:Summer"})
	testkit.Equal(t, "exclude", grep(s.plan, args{"query": "Summer", "exclude": typed}), nil)

	saved := s.plan.Want("saved", "update_plan", args{"body": "See `" + typed + ":1`.", "assumptions": []args{}})
	testkit.Equal(t, "citations", states(saved.Citations), []string{committed + " 1 1 verified"})
	testkit.Contains(t, string(s.plan.Do(http.MethodGet, s.plan.Path("/handoff"), nil).Body), "docs/e%CC%81te%CC%81.md")
	testkit.Contains(t, string(s.SignedIn(s.user).Do(http.MethodGet, "/plans/"+s.plan.ID.String(), nil).Body),
		"path=docs%2Fe%CC%81te%CC%81.md")

	s.repo.MustPush("main", githubfake.Remove(committed), githubfake.Text("a", "a"))
	testkit.Equal(t, "history once deleted", s.plan.Want("history", "get_history", args{"path": typed, "ref": "main"}).Path, committed)
	testkit.Contains(t, string(s.plan.Want("diff", "get_diff", args{"path": typed, "ref": "main"}).Raw), "-Summer")
}

func TestBase64IsLeftOutForModels(t *testing.T) {
	plot := base64.StdEncoding.EncodeToString([]byte(testkit.Noise(1, "\x00\x01abcxyz\x80\xc3\xf1\xff", 57*3000)))
	var wrapped []string
	for line := range slices.Chunk([]byte(plot), 76) {
		wrapped = append(wrapped, string(line))
	}
	files := []struct{ path, content, lastLine string }{
		{"one-line.ipynb", "{\n \"image/png\": \"" + plot + "\\n\",\n \"after\": 1}\n", "3"},
		{"escaped.ipynb", "{\n \"image/png\": \"" + strings.Join(wrapped, `\n`) + "\",\n \"after\": 1}\n", "3"},
		{"listed.ipynb", "{\"image/png\": [\n  \"" + strings.Join(wrapped, "\\n\",\n  \"") + "\"],\n \"after\": 1}\n", "3002"},
	}
	var committed []githubfake.File
	for _, file := range files {
		committed = append(committed, githubfake.Text(file.path, file.content))
	}
	s := newScene(t, githubfake.Files(committed...))
	agent := connectMCP(t, s.user.Client, newestMCP)
	for _, file := range files {
		pages := agent.pages("get_file_contents", args{"planId": s.plan.ID, "path": file.path})
		testkit.Equal(t, file.path+" pages", len(pages), 1)
		testkit.Contains(t, pages[0], "runs of base64 left out",
			fmt.Sprintf("[… %d characters of base64 left out]", len(plot)-24), "\n"+file.lastLine+"\t \"after\"")
		whole, _ := apptest.Whole(s.plan.Pages("get_file_contents", args{"path": file.path}))
		testkit.Equal(t, file.path+" over the API", whole, file.content)
	}
}

func TestOverviewShowsWhatLinksLeadTo(t *testing.T) {
	s := newScene(t, githubfake.Files(
		githubfake.Text("docs/rules.md", "Run the tests.\n"), githubfake.Text("docs/intro.md", "# Shop\n"),
		githubfake.Text(".env", "A=hidden\n"),
		githubfake.Link("AGENTS.md", "./docs/rules.md"), githubfake.Link("CLAUDE.md", "AGENTS.md"),
		githubfake.Link("manual", "docs/"), githubfake.Link(".github/README.md", "../manual/intro.md"),
		githubfake.Link("GEMINI.md", ".env"), githubfake.Link(".cursorrules", ".cursorrules"),
		githubfake.Link(".github/copilot-instructions.md", "../../docs/intro.md"),
	), withSnapshots)
	var shown []string
	for _, document := range apptest.As[search.Overview](s.plan.Want("overview", "get_overview", args{})).Documents {
		shown = append(shown, fmt.Sprintf("%s %v %s", document.Path, document.LinkedFrom, document.Content))
	}
	testkit.Equal(t, "documents", shown,
		[]string{"docs/intro.md [.github/README.md] # Shop\n", "docs/rules.md [AGENTS.md CLAUDE.md] Run the tests.\n"})
	testkit.Equal(t, "a link's entry", s.plan.Want("files", "list_files", args{"glob": "AGENTS.md"}).Entries,
		[]api.Entry{{Path: "AGENTS.md", Type: "symlink"}})
}

func TestFetchSaysWhetherToTryAgain(t *testing.T) {
	s := newScene(t, shop, withSnapshots)
	for i, c := range []struct {
		status int
		advice string
	}{{502, "Try again"}, {403, "Trying again will not help"}} {
		remove := s.GitHub.Inject(githubfake.Fault{Surface: githubfake.Git, Status: c.status})
		name := fmt.Sprintf("acme/other%d", i)
		s.user.AddRepo(name, shop)
		testkit.Contains(t, s.user.StartPlan(name).Want("failed", "search_code", findShop).Message, c.advice)
		remove()
	}
}
