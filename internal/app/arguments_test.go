package app_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

var advisedCall = regexp.MustCompile(`Call (\w+) with these arguments: (\{.*\})`)

// followAdvice makes the call that a refusal recommends.
func followAdvice(t *testing.T, plan apptest.Plan, refusal apptest.Result) apptest.Result {
	t.Helper()
	call := advisedCall.FindStringSubmatch(refusal.Message)
	if call == nil {
		t.Fatalf("no call is advised in %q", refusal.Message)
	}
	return plan.Call(call[1], call[2])
}

func TestArgumentsWithOneMeaningAreAccepted(t *testing.T) {
	s := newScene(t, shop, withSnapshots)
	read := s.plan.Want("file", "get_file_contents", args{"path": "README.md", "startLine": "3", "endLine": 1e12})
	testkit.Equal(t, "numbers", read.Content, "Sells things.\n")
	testkit.Equal(t, "line 0", s.plan.Want("file", "get_file_contents", args{"path": "README.md", "startLine": 0}).Content, readme)
	found := s.plan.Want("matches", "search_code",
		args{"query": "SELLS|nope", "regex": "true", "ignoreCase": "True", "limit": 5000, "context": "99"})
	testkit.Equal(t, "context", found.Matches[0].Before, []string{"# Shop", ""})

	testkit.Equal(t, "other names", s.plan.Want("file", "get_file_contents", args{"file_path": "./README.md", "start_line": 3}).Content, read.Content)
	testkit.Equal(t, "the root", s.plan.Read(".").Status, "directory")
	found = s.plan.Want("matches", "search_code", args{"pattern": 0, "include": []string{"*.go", "!*_test.go"}})
	testkit.Contains(t, found.Matches[0].Text, "0")
	testkit.Contains(t, connectMCP(t, s.user.Client, newestMCP).answer("get_plan", args{"plan_id": s.plan.ID}), "revision 0")

	s.plan.Want("saved", "update_plan", args{"body": "[1]", "assumptions": `[{"text": "3", "confirmed": "false"}]`, "baseRevision": "0"})
	s.plan.Want("file", "get_file_contents", args{"path": []string{"README.md"}, "startLine": 0, "endLine": 0})
	s.plan.Want("saved", "edit_plan", args{"edits": args{"old_string": 1, "new_string": "2"}})
	s.plan.Want("saved", "edit_plan", args{"edits": `{"old": "2", "new": "3"}`})
	connectMCP(t, s.user.Client, newestMCP).answer("edit_plan",
		args{"planId": s.plan.ID, "baseRevision": "3", "edits": `[{"old": "3", "new": "true"}]`})
	document := s.plan.Now().Document
	testkit.Equal(t, "strings stay strings", []string{document.Body, document.Assumptions[0].Text}, []string{"[true]", "3"})
	s.plan.Want("saved", "edit_plan", args{"edits": []args{}, "assumptions": []string{"A"}})
	testkit.Equal(t, "assumption", s.plan.Now().Document.Assumptions[0].Text, "A")

	for field, arguments := range map[string]args{
		"edits":        {"edits": "[{"},
		"edits.0.old":  {"edits": `[{"old": "a", "old": "b", "new": ""}]`},
		"edits.0.new":  {"edits": `[{"old": "true", "new": "\u0000"}]`},
		"baseRevision": {"edits": []args{}, "baseRevision": 1e10},
	} {
		testkit.Equal(t, "field", s.plan.Want("invalid-arguments", "edit_plan", arguments).Field, field)
	}
}

func TestRefusalGivesTheCallThatWorks(t *testing.T) {
	s := newScene(t, shop)
	s.repo.MustPush("main", githubfake.Text("README.md", "# Moved\n"))
	for _, c := range []struct {
		arguments args
		want      string
	}{
		{args{"owner": "acme", "repo": "shop", "path": "README.md"}, readme},
		{args{"path": "./README.md", "ref": "main"}, "# Moved\n"},
		{args{"path": "README.md", "sha": s.repo.Head()}, "# Moved\n"},
		{args{"path": "./src/../README.md"}, readme},
		{args{"path": `src\order.go`, "endLine": 1}, "package order\n"},
		{args{"file_path": "README.md", "start_line": 3, "why": "to see"}, "Sells things.\n"},
	} {
		refusal := s.plan.Want("invalid-arguments", "get_file_contents", c.arguments)
		testkit.Equal(t, refusal.Message, followAdvice(t, s.plan, refusal).Content, c.want)
	}
	testkit.Lacks(t, s.plan.Read("../x").Message, "Call ")

	agent := connectMCP(t, s.user.Client, newestMCP)
	testkit.Contains(t, agent.refusal("get_file_contents", args{"planId": s.plan.ID, "path": "b/../a"}),
		`{"planId":"`+s.plan.ID.String()+`","path":"a"}`)
}

func TestSearchWithNoMatchSaysWhy(t *testing.T) {
	s := newScene(t, githubfake.Files(
		githubfake.Text("a.go", "func Alpha(a[0]) {\n"), githubfake.Text("b.txt", "the end;\r\n"),
	), withSnapshots)
	for _, c := range []struct {
		query string
		regex bool
		why   string
	}{
		{"Alpha|Beta", false, "taken literally"}, {"alpha|beta", false, "letter case"}, {"ALPHA", false, "letter case"},
		{`Alpha\|Beta`, true, "grep's"}, {`Alpha(\|Beta(`, false, "grep's"}, {`\<Alpha\>`, true, "grep's"},
		{"end;$", true, "CRLF"}, {"a[0]", true, "as a pattern"}, {" func\u00a0Alpha( a", false, "spacing"},
		{"Gamma|Delta", false, ""}, {"Gamma||", false, ""},
	} {
		result := apptest.As[api.MatchesResult](s.plan.Want("matches", "search_code", args{"query": c.query, "regex": c.regex}))
		testkit.Equal(t, c.query+" matches", len(result.Matches), 0)
		why, advised, _ := strings.Cut(result.Hint, "This has matches: ")
		if testkit.Equal(t, c.query+" has a hint", why != "", c.why != ""); why != "" {
			testkit.Contains(t, why, c.why)
			testkit.Equal(t, advised, len(s.plan.Want("matches", "search_code", advised).Matches), 1)
		}
	}
}

func TestNearMissOfAnEditGivesTheText(t *testing.T) {
	s := newScene(t, shop)
	s.plan.Want("saved", "update_plan", args{"body": "Intro.\nDon’t  touch\u00a0“Total”\n  — ever. Outro.", "assumptions": []args{}})
	edit := args{"edits": []args{{"old": `Don't touch "Total" - ever.`, "new": "Leave it."}}}
	_, nearest, _ := strings.Cut(s.plan.Want("invalid-arguments", "edit_plan", edit).Message, "It is: ")
	s.plan.Want("saved", "edit_plan", `{"edits": [{"old": `+nearest+`, "new": "Leave it."}]}`)
	testkit.Equal(t, "body", s.plan.Now().Document.Body, "Intro.\nLeave it. Outro.")
}
