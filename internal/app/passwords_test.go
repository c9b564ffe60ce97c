package app_test

import (
	"strings"
	"testing"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/repo/syntax"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestNoToolShowsAPasswordInAURL(t *testing.T) {
	const password = "hunter2"
	url := func(secret string) string { return "postgres://app:" + secret + "@db.acme.io/shop" }
	s := newScene(t, shop, withSnapshots)
	before := s.plan.Now().Repository.Commit
	s.repo.MustPush("main", githubfake.Text("db.py", "def connect(url=\""+url(password)+"\"):\n    pass\n\nconnect(\""+url(password)+"\")\n"))
	plan := s.user.StartPlan(s.repo.FullName())
	for tool, arguments := range map[string]args{
		"get_file_contents": {"path": "db.py"},
		"read_files":        {"reads": []args{{"path": "db.py"}}},
		"get_file_at":       {"path": "db.py", "ref": "main"},
		"get_outline":       {"path": "db.py"},
		"get_diff":          {"base": before},
		"search_code":       {"query": "postgres"},
		"find_symbol":       {"name": "connect"},
		"find_references":   {"name": "connect"},
	} {
		answer := tool + ": " + string(plan.Call(tool, arguments).Raw)
		if parses := tool == "get_outline" || strings.HasPrefix(tool, "find_"); syntax.HasGrammars || !parses {
			testkit.Contains(t, answer, url("[REDACTED]"))
		}
		testkit.Lacks(t, answer, password)
	}
	testkit.Equal(t, "matches of the password", grep(plan, args{"query": password}), nil)
}
