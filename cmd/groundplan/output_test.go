package main

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// commandsIn returns the lines that the runner of GitHub Actions would obey, but for our own annotations.
func commandsIn(printed string) (commands []string) {
	for line := range strings.Lines(printed) {
		isOurs := strings.HasPrefix(line, "::") && strings.Contains(line, "title=")
		if !isOurs && (strings.Contains(line, "##[") || strings.HasPrefix(strings.TrimSpace(line), "::")) {
			commands = append(commands, line)
		}
	}
	return commands
}

func TestCheckPrintsNoWorkflowCommand(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	const name = "::error::##[group].md"
	s.write(name, "The current code in `main.go:11`:\n\n```go\nlog(\"##[error]forged\")\n```\n")
	for _, format := range []string{"text", "json", "github"} {
		said := s.says(2, "check", "--format", format, name, "absent\n::error::##[error].md", " ::error::absent.md")
		testkit.Contains(t, said, "forged")
		testkit.Equal(t, format, commandsIn(said), nil)
	}
	printed, _ := s.run(1, "check", "--format=json", name)
	var answer struct{ Files []struct{ File string } }
	s.must(json.Unmarshal([]byte(printed), &answer))
	testkit.Equal(t, "the name in JSON", answer.Files[0].File, name)
}

func TestPlanOnTheServiceForgesNoWorkflowCommand(t *testing.T) {
	t.Parallel()
	w, s := apptest.NewWorld(t), newShell(t)
	token := addShop(w)
	repo, client := w.GitHub.Repo("ada/shop"), w.ClientAt(w.Start().URL, createAccount(w))
	client.Connect(token)
	s.env = append(s.env, "GROUNDPLAN_URL="+client.URL, "GROUNDPLAN_KEY="+client.Key)
	plan := client.StartPlan("ada/shop")
	const body = "- [ ] Modify `README.md` ##[error]forged\n\n::error::forged\n"
	client.Do(http.MethodPut, plan.Path("/document"), api.DocumentRequest{Body: body, Assumptions: []api.AssumptionInput{}}).Want(http.StatusOK)
	repo.MustPush("work", githubfake.Text("##[error]stray", "A\n"), githubfake.Text("README.md", "B\n"),
		githubfake.Text("a\n::error::b_test.go", "C\n"))
	id := plan.ID.String()
	testkit.Contains(t, s.says(0, "pull", id), body)

	s.env = append(s.env, "GITHUB_ACTIONS=true")
	for _, args := range [][]string{
		{"verify", id, "--ref=work"}, {"verify", id, "--ref=work", "--format=json"}, {"verify", id, "--ref=work", "--format=github"}, {"pull", id},
	} {
		said := s.says(0, args...)
		testkit.Contains(t, said, "forged")
		testkit.Equal(t, strings.Join(args, " "), commandsIn(said), nil)
	}
	testkit.Equal(t, "an error of verify", commandsIn(s.says(2, "verify", id, "--ref=##[error]a")), nil)
	testkit.Equal(t, "an error of another command", commandsIn(s.says(1, "pull", "##[error]a")), nil)
}
