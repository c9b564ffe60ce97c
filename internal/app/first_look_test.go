package app_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

var startedPlan = regexp.MustCompile(`^Started planId (\S+):`)

func TestAPlanStartedWithItsTaskCanBeSavedByTheNextCall(t *testing.T) {
	s := newScene(t, githubfake.Files(
		githubfake.Text("README.md", readme), githubfake.Text("AGENTS.md", "Lint first.\n"),
		githubfake.Text("cart/cart.go", "package cart\n\nfunc Total(prices []int) int {\n\tsum := 0\n\treturn sum\n}\n\nfunc Empty() {}\n"),
		githubfake.Text("cart/cart_test.go", "package cart\n\nfunc TestTotal() {\n\tprintln()\n\tTotal(nil)\n}\n"),
		githubfake.Text("mail/mail.go", "package mail\n\nfunc Send() {}\n"),
	), withSnapshots)
	agent := connectMCP(t, s.user.Client, newestMCP)
	started := agent.answer("start_plan", args{"repository": "acme/shop", "name": "Sum", "task": "Total ignores the prices"})
	testkit.Contains(t, started, "revision 0", "Files by language: Go 3", "At the top: cart/ (2), mail/ (1)", "Instructions for agents: AGENTS.md",
		"2 likely files, best first:\ncart/cart.go (Total 3-6)", "cart/cart_test.go", "4\t\tsum := 0\n")
	testkit.Lacks(t, started, "mail.go", "println", "Lint first")

	saved := agent.answer("update_plan", args{
		"planId": startedPlan.FindStringSubmatch(started)[1], "baseRevision": 0, "assumptions": []args{},
		"body": "`Total` (`cart/cart.go:3-6`) adds nothing. See also `cart/cart.go:8` and `AGENTS.md:1`.",
	})
	testkit.Contains(t, saved, "3 citations, of which 0 need attention", "without having read them", "8\tfunc Empty() {}\n", "1\tLint first.\n")
	testkit.Lacks(t, saved, "sum := 0", "Read the lines")
}

func TestManyUnreadLinesAreLeftForTheAgentToRead(t *testing.T) {
	s := newScene(t, githubfake.Files(githubfake.Text("long.txt", strings.Repeat("a line\n", 200))))
	agent := connectMCP(t, s.user.Client, newestMCP)
	saved := agent.answer("update_plan", args{
		"planId": s.plan.ID, "baseRevision": 0, "assumptions": []args{}, "body": "See `long.txt:1-150` and `long.txt:200`.",
	})
	testkit.Contains(t, saved, "1 needs attention", "`long.txt:1-150` exists, but was never read", "Read the lines", "200\ta line\n")
	citations := s.plan.Now().Citations
	testkit.Equal(t, "states", []string{string(citations[0].State), string(citations[1].State)}, []string{"unread", "verified"})
}

func TestDefinitionsAreReadByNameBesideLines(t *testing.T) {
	s := newScene(t, githubfake.Files(
		githubfake.Text("a/a.go", "package a\n\nfunc Only() {\n\tprintln(1)\n}\n\nfunc Twin() { println(2) }\n"),
		githubfake.Text("b/b.go", "package b\n\nfunc Twin() { println(3) }\n"), githubfake.Text("Odd::Name.txt", "a file\n"),
	), withSnapshots)
	read := connectMCP(t, s.user.Client, newestMCP).answer("read_files", args{
		"planId": s.plan.ID, "reads": []string{"::Only", "./b/b.go::Twin", "::Twin", "a/a.go::None", "Odd::Name.txt"},
	})
	testkit.Contains(t, read, "a/a.go, lines 3-5", "println(1)", "println(3)", "Twin in a/a.go, Twin in b/b.go", "No definition of that name", "a file")
	testkit.Lacks(t, read, "println(2)")
}

func TestAPlanIsStartedWhateverBecomesOfItsFirstLook(t *testing.T) {
	s := newScene(t, shop, withSnapshots)
	agent := connectMCP(t, s.user.Client, newestMCP)
	start := func(task string) string {
		started := agent.answer("start_plan", args{"repository": "acme/shop", "name": "A", "task": task})
		return strings.SplitN(started, "\n", 2)[1]
	}
	testkit.Equal(t, "with no task", start(" "), "")
	testkit.Contains(t, start("?!"), "likely files are not shown", "no word to rank by")
	testkit.Contains(t, start("zebra"), "0 likely files")

	s.repo.MustPush("main", githubfake.Text("src/tax.go", "package order\n"))
	s.GitHub.Inject(githubfake.Fault{Surface: githubfake.Git, Status: http.StatusBadGateway})
	failed := start("the order's total")
	testkit.Contains(t, failed, "likely files are not shown", "failed")
	testkit.Lacks(t, failed, "0 likely files")
}
