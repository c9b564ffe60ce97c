package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// TestRecordedEvents replays what the real agents sent; .ci/agents/run records it. A recording has each event, the files that had changed
// before it, and the answer, which that agent was seen to pass on to its model.
func TestRecordedEvents(t *testing.T) {
	t.Parallel()
	recordings, _ := filepath.Glob("testdata/events/*.txtar")
	testkit.Equal(t, "recordings", len(recordings), 11)
	for _, path := range recordings {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			s := newShell(t)
			s.commit()
			home := t.TempDir()
			here := strings.NewReplacer("$HOME/shop", s.dir, "$HOME", home)
			recording, err := txtar.ParseFile(path)
			s.must(err)
			s.env = append([]string{"HOME=" + home}, strings.Fields(here.Replace(string(recording.Comment)))...)
			var answer string
			for i, entry := range recording.Files {
				switch agent, isEvent := strings.CutPrefix(entry.Name, "event "); {
				case isEvent:
					answer = s.in("/").given(here.Replace(string(entry.Data))).says(0, "hook", agent)
				case entry.Name == "answer":
					recording.Files[i].Data = []byte(answer)
				default:
					s.in("/").write(here.Replace(entry.Name), string(entry.Data))
				}
			}
			testkit.Contains(t, string(txtar.Format(recording)), "which is at `order/order.go:14-20`")
			testkit.Golden(t, path, txtar.Format(recording))
		})
	}
}

// An event that is not about a plan must end before the libraries of the server, and the checker, have set themselves up.
func TestOtherEventsEndEarly(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.env = append(s.env, "GODEBUG=inittrace=1")
	const late = "github.com/alecthomas/chroma"
	write := func(file string) string {
		return fmt.Sprintf(`{"hook_event_name":"PostToolUse","tool_name":"Write","tool_input":{"file_path":%q}}`, file)
	}
	for _, event := range []string{write("main.go"), write("README.md"), `{"hook_event_name":"Stop"}`, `{"hook_event_name":"UserPromptSubmit","prompt":"Read README.md."}`} {
		answer, trace := s.given(event).run(0, "hook", "claude-code")
		testkit.Equal(t, "the answer", answer, "")
		testkit.Lacks(t, trace, late, "jsonschema", "goldmark/", "internal/check")
	}
	_, trace := s.given(write("docs/plans/a.md")).run(0, "hook", "claude-code")
	testkit.Contains(t, trace, late)
}

func TestAHookNeverFails(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	testkit.Contains(t, s.given("hello").says(0, "hook", "copilot"), `{"systemMessage":"Groundplan did not check this plan: standard input is not the JSON`)
	testkit.Equal(t, "the answer to a huge write", s.given(strings.Repeat(" ", 17<<20)).says(0, "hook", "codex"), "")
}

func TestSetup(t *testing.T) {
	t.Parallel()
	s, home := newShell(t), newShell(t).in(t.TempDir())
	self, err := os.Executable()
	s.must(err)
	s.must(os.Symlink(self, home.path("groundplan")))
	s.env = []string{"HOME=" + home.dir, "PATH=" + home.dir}
	testkit.Contains(t, s.says(1, "setup"), "no coding agent was found")

	const settings = "{\n\t\"model\": \"opus\"\n}\n"
	home.write(".claude/settings.json", settings)
	home.write(".codex/config.toml", "")
	testkit.Contains(t, s.says(0, "doctor", "--agents"), "todo  Claude Code  It is not set up; run `groundplan setup claude-code`.")
	testkit.Contains(t, s.says(0, "setup", "--dry-run"), "change "+home.path(".claude/settings.json"), home.path("groundplan")+" hook codex", "nothing has changed")
	testkit.Equal(t, "the settings", home.read(".claude/settings.json"), settings)
	first := s.says(0, "setup")
	testkit.Contains(t, first, "Left to do: Codex runs no hook until you trust it")
	testkit.Lacks(t, first, "MCP", "Gemini")
	testkit.Contains(t, s.says(0, "setup"), "Claude Code is set up already.")
	testkit.Contains(t, s.says(0, "doctor", "--agents"), "ok    Claude Code  It has hooks, skill for you.", "todo  Codex")

	s.env = append(s.env, "GROUNDPLAN_KEY=gp_secret", "GROUNDPLAN_URL=http://plans.example.com")
	testkit.Contains(t, s.says(1, "setup"), "would travel in the clear")
	s.env = append(s.env, "GROUNDPLAN_URL=plans.example.com")
	s.says(0, "setup", "--project", "claude-code")
	testkit.Contains(t, s.read(".mcp.json")+s.read(".claude/settings.json"), `"https://plans.example.com/mcp"`, "${GROUNDPLAN_KEY}", `"groundplan hook claude-code`)
	testkit.Lacks(t, s.read(".mcp.json"), "gp_secret")
	testkit.Contains(t, home.says(1, "setup", "--project"), "this folder is in none")

	s.says(0, "setup", "--remove")
	testkit.Equal(t, "the settings", home.read(".claude/settings.json"), settings)
	testkit.Contains(t, s.says(0, "doctor", "--agents"), "It has hooks, skill, MCP server in this project.")
}
