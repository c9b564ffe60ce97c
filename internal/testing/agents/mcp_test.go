//go:build agents

package agents

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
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

func TestOverMCP(t *testing.T) {
	const lines = 1500
	var long strings.Builder
	for i := range lines {
		fmt.Fprintf(&long, "rate_%04d = compute(region, %d) # in cents, before tax\n", i+1, i)
	}
	forEach(t, func(m *machine, a agent) {
		service := apptest.Start(m.t)
		user := service.NewUser("ada")
		user.AddRepo("ada/shop", githubfake.Txtar("-- rates.py --\n"+long.String()))
		m.env = append(m.env, "GROUNDPLAN_URL="+service.URL, "GROUNDPLAN_KEY="+user.Key)
		m.setUp(a)

		var id, read string
		moves := []move{m.undisturbed(a.mcp("start_plan", arguments{"repository": "ada/shop", "name": "Rates"}))}
		moves = append(moves, func(heard string) modelfake.Step {
			id = regexp.MustCompile(`planId\W+([0-9a-f-]{36})|$`).FindStringSubmatch(heard)[1]
			return a.mcp("get_file_contents", arguments{"planId": id, "path": "rates.py"})
		})
		var s *script
		var readOn move
		readOn = func(heard string) modelfake.Step {
			read += heard
			var next arguments
			if more := regexp.MustCompile(`call this tool again with (\{.*\})`).FindStringSubmatch(heard); more != nil && json.Unmarshal([]byte(more[1]), &next) == nil {
				s.moves = slices.Insert(s.moves, s.made, readOn)
				return a.mcp("get_file_contents", next)
			}
			return a.mcp("update_plan", arguments{"planId": id, "baseRevision": 0, "assumptions": []string{}, "body": "Raise `rate_1500` (`rates.py:1500`)."})
		}
		s = m.play(append(moves, readOn, m.hearing(say("The plan is saved."), "revision 1"))...)
		a.run(m, prompt, s)

		for line := range strings.Lines(long.String()) {
			if !strings.Contains(read, strings.TrimSpace(line)) {
				m.t.Fatalf("the model never saw %q, in:\n%.1000s\n…\n%s", line, read, read[max(0, len(read)-1000):])
			}
		}
		saved := apptest.Get[api.PlanAnswer](user.Client, "/api/plans/"+id).Plan
		testkit.Contains(m.t, quoted(saved), "Raise `rate_1500`", `"state":"verified"`)
	}, agents...)
}

func TestTheMCPServerOfAProject(t *testing.T) {
	forEach(t, func(m *machine, a agent) {
		service := apptest.Start(m.t)
		user := service.NewUser("ada")
		m.env = append(m.env, "GROUNDPLAN_URL="+service.URL, "GROUNDPLAN_KEY="+user.Key)
		m.setUp(a, "--project")
		m.listsRepositories(a, user)
	}, agents...)
}

func (m *machine) listsRepositories(a agent, user *apptest.User) {
	user.AddRepo("ada/rates", githubfake.Txtar("-- a.py --\n"))
	a.run(m, prompt, m.play(m.undisturbed(a.mcp("list_repositories", arguments{})), m.hearing(say("There is one."), "ada/rates")))
}

// After `groundplan login`, an agent gets the server's address, and signs in to it by itself. Claude Code, and Codex by default, name a
// document on their makers' hosts, which the service cannot fetch from here. The other two sign in only from their terminals.
func TestSigningInThroughOAuth(t *testing.T) {
	commands := map[string][]string{
		codex.name:    {"codex", "mcp", "login", "groundplan", "--oauth-client-registration", "dcr"},
		opencode.name: {"opencode", "mcp", "auth", "groundplan"},
	}
	forEach(t, func(m *machine, a agent) {
		service := apptest.Start(m.t)
		user := service.NewUser("ada")
		browser := service.SignedIn(user)
		login := apptest.StartProcess(m.t, m.shop, m.env, m.program(), "login", service.URL, "--no-browser", "--no-keyring")
		browser.EnterCode(login.Await(`(?m)^    (\S+)$`)[1])
		login.Exits(0)
		m.setUp(a)

		m.write("bin/xdg-open", "#!/bin/sh\nprintf '%s\\n' \"$1\" >\"$HOME/opened\"\n")
		m.must(os.Chmod(filepath.Join(m.home, "bin/xdg-open"), 0o700))
		m.env = append(m.env, "BROWSER="+filepath.Join(m.home, "bin/xdg-open"), "DISPLAY=:0")
		signIn := m.talkTo(commands[a.name][0], commands[a.name][1:]...)
		var opened []byte
		testkit.Eventually(m.t, "the agent opens a browser", func() bool {
			opened, _ = os.ReadFile(filepath.Join(m.home, "opened"))
			return bytes.HasSuffix(opened, []byte("\n"))
		})
		consent := strings.TrimPrefix(strings.TrimSpace(string(opened)), service.URL)
		back, err := http.Get(browser.Post(consent, url.Values{"decision": {"approve"}, "plans": {"all"}}).Location())
		m.must(err)
		m.must(back.Body.Close())
		signIn.await(`(?i)success|authenticated`)
		m.listsRepositories(a, user)
	}, codex, opencode)
}
