package app_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestTheChangePageReadsDiffsAsAnyOtherRead(t *testing.T) {
	token := "ghp_" + strings.Repeat("k9Qz2xLm4", 4)
	s := newPageScene(t, shop)
	save(s.plan, "Modify `src/order.go`.")
	s.repo.MustPush("work", githubfake.Text("src/order.go", "package order\n\nvar visible, token = 1, \""+token+"\"\n"),
		githubfake.Text(".env", "PASSWORD=hunter2\n"), githubfake.Text("logo.png", "\x89PNG\x00\x00"))
	_, err := s.repo.OpenPull(githubfake.PullRequest{Title: "Use " + token, Head: "work", Author: "ada"})
	s.Must(err)
	address := s.path + "/change?against=%231"
	page := s.page(address)
	testkit.Contains(t, page, "visible", "1 credential hidden", "files with such a name hold credentials", "it is not text")
	testkit.Lacks(t, page+s.page(s.path+"/change"), token, "hunter2")
	testkit.Contains(t, s.page(s.path+"/reads?by=everyone"), "Read the changes to", "src/order.go")

	s.repo.MustPush("work", githubfake.Text("notes.txt", "Not fetched yet\n"))
	mend := s.GitHub.Inject(githubfake.Fault{Path: "/git/blobs/"})
	testkit.Contains(t, s.page(address), "<h3>Passes</h3>", "The diffs could not be read")
	mend()
	mend = s.GitHub.Outage()
	offered := string(s.browser.Visit(s.path + "/change").Want(http.StatusBadGateway).Body)
	testkit.Contains(t, offered, "could not be listed")
	testkit.Lacks(t, offered, "has no open pull request")
	mend()

	s.repo.Withdraw(s.user.GitHub)
	page = s.page(address)
	testkit.Contains(t, page, "was withdrawn")
	testkit.Lacks(t, page, "visible", "logo.png")
}
