package app_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/modelfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestReadFiles(t *testing.T) {
	long := strings.Repeat("a line of a long file\n", 4000)
	s := newScene(t, githubfake.Files(githubfake.Text("a.txt", "one\ntwo\n"+testkit.GitHubToken(1)+"\n"), githubfake.Text("long/1.txt", long),
		githubfake.Text("long/2.txt", long), githubfake.Text(".env", "PASSWORD=hunter2\n"), githubfake.Text("dense.txt", strings.Repeat("鬱\n", 9000))))
	readAll := func(reads ...args) []apptest.Result {
		return apptest.As[struct{ Results []apptest.Result }](s.plan.Want("results", "read_files", args{"reads": reads})).Results
	}
	reads := []args{
		{"path": "a.txt", "startLine": 2}, {"path": "a.txt", "startLine": 0, "endLine": 2}, {"path": "long"}, {"path": "absent"},
		{"path": ".env"}, {"path": "a.txt", "startLine": 9},
	}
	for i, got := range readAll(reads...) {
		want := s.plan.Call("get_file_contents", reads[i])
		want.Raw, want.Path = nil, reads[i]["path"].(string)
		testkit.Equal(t, fmt.Sprint(reads[i]), got, want)
	}

	shared := readAll(args{"path": "long/1.txt"}, args{"path": "long/2.txt"}, args{"path": "a.txt", "endLine": 1})
	if size := len(shared[0].Content); size < 29_000 || size > 30_000 || shared[1].Content != shared[0].Content || shared[2].Content != "one\n" {
		t.Errorf("the page is shared as %d, %d and %d", size, len(shared[1].Content), len(shared[2].Content))
	}
	testkit.Equal(t, "citations", states(save(s.plan, "`a.txt:1-3` `long/2.txt:1000` `long/2.txt:3000`").Citations),
		[]string{"a.txt 1 3 verified", "long/2.txt 1000 1000 verified", "long/2.txt 3000 3000 unread"})
	rest, _ := apptest.Whole(s.plan.Pages("get_file_contents", shared[0].Next))
	testkit.Equal(t, "the whole file", shared[0].Content+rest == long, true)

	agent := connectMCP(t, s.user.Client, newestMCP)
	text := agent.answer("read_files", args{"planId": s.plan.ID, "reads": slices.Repeat([]args{{"path": "dense.txt"}}, 20)})
	if dense := strings.Count(text, "鬱"); dense < 1000 || dense > 2000 || strings.Count(text, s.plan.Repository.Commit) != 1 {
		t.Errorf("%d dense lines in %.300s", dense, text)
	}
	next := regexp.MustCompile(`call get_file_contents with (.*)\]`).FindStringSubmatch(text)[1]
	testkit.Contains(t, agent.answer("get_file_contents", json.RawMessage(next)), fmt.Sprintf("lines %d-", strings.Count(text, "鬱")/20+1))

	s.plan.Want("invalid-arguments", "read_files", args{"reads": []args{}})
	s.plan.Want("invalid-arguments", "read_files", args{"reads": slices.Repeat(reads[:1], 21)})
	s.repo.Withdraw(s.user.GitHub)
	s.plan.Want("repository-unavailable", "read_files", args{"reads": reads})
}

func TestARefusedPathAmongSeveralIsNotShownAsRead(t *testing.T) {
	s := newTurnScene(t, "openai", githubfake.Files(githubfake.Text("README.md", readme), githubfake.Text(".env", "A=1\n")))
	reads := `{"reads": [{"path": ".env"}, {"path": "README.md"}, {"path": "gone.go"}]}`
	s.play(step{Calls: []modelfake.Call{{Name: "read_files", Arguments: reads}}}, step{Text: "Done"})
	s.plan.Say("Look")
	var logged []string
	for _, read := range apptest.Get[api.ReadList](s.user.Client, s.plan.Path("/reads")).Reads {
		if read.Tool == "read_files" {
			logged = append(logged, fmt.Sprint(read.Path, " ", read.Status, " ", read.Reason))
		}
	}
	testkit.Equal(t, "the log", logged, []string{"README.md results ", "gone.go not-read not-found", ".env not-read secret-path"})
	browser, path := s.SignedIn(s.user), "/plans/"+s.plan.ID.String()
	for _, page := range []string{path, path + "/reads"} {
		shown := string(browser.Visit(page).Want(http.StatusOK).Body)
		testkit.Contains(t, shown, ">README.md</a>", ".env", "not read")
		testkit.Lacks(t, shown, ">.env</a>", ">gone.go</a>")
	}
}
