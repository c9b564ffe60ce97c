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
	testkit.Contains(t, saved, "3 citations, of which 2 need attention", "cart/cart.go:8", "AGENTS.md:1")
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
