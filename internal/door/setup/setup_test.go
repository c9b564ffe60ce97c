package setup

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

var request = Request{Program: "/opt/ground plan/groundplan", Server: Server{URL: "https://plans.example.com/mcp"}}

// home is a user's, with some files.
type home struct {
	t   *testing.T
	dir string
}

func newHome(t *testing.T, files map[string]string) home {
	h := home{t, t.TempDir()}
	t.Setenv("HOME", h.dir)
	for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(variable, "")
	}
	for name, text := range files {
		h.must(os.MkdirAll(filepath.Dir(h.path(name)), 0o750))
		h.must(os.WriteFile(h.path(name), []byte(text), 0o600))
	}
	return h
}

func (h home) path(name string) string { return filepath.Join(h.dir, name) }

func (h home) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h home) files() map[string]string {
	files := map[string]string{}
	h.must(fs.WalkDir(os.DirFS(h.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text, _ := os.ReadFile(h.path(name))
			files[name] = string(text)
		}
		return err
	}))
	return files
}

// apply carries a request out for every agent, and returns what it kept.
func (h home) apply(r Request) (kept []string) {
	h.t.Helper()
	for _, agent := range Agents {
		changes, err := r.Changes(agent)
		h.must(err)
		for _, change := range changes {
			h.must(change.Apply())
			kept = append(kept, change.Kept...)
		}
	}
	return kept
}

func TestTwiceIsOnceAndRemovingUndoesIt(t *testing.T) {
	users := map[string]string{
		".claude/settings.json": "\ufeff{\r\n    \"hooks\": {\r\n        \"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"say done\"}]}]\r\n    }\r\n}",
		".claude.json":          `{"numStartups":1e3,"mcpServers":{"other":{"command":"x"}}}`,
		".gemini/settings.json": "// Mine.\n{\n\t\"theme\": \"dark\" // at night\n}\n",
		".codex/config.toml":    "model = \"a\" # with no line end",

		".config/opencode/opencode.jsonc": "{\n  \"mcp\": {\n    /* none yet */\n  },\n}\n",
	}
	for _, before := range []map[string]string{{}, users} {
		h := newHome(t, before)
		h.apply(request)
		once := h.files()
		testkit.Contains(t, once[".claude/settings.json"], `'/opt/ground plan/groundplan' hook claude-code`)
		testkit.Equal(t, "files", len(once), 14)
		h.apply(request)
		testkit.Equal(t, "the second time", h.files(), once)
		h.apply(Request{Program: request.Program})
		testkit.Equal(t, "after signing out", h.files(), once)

		h.apply(Request{Program: "/usr/bin/gp", Server: Server{"https://other.example.com/mcp", true}})
		for _, text := range h.files() {
			testkit.Lacks(t, text, "ground plan", "plans.example.com")
		}
		h.apply(Request{Remove: true})
		testkit.Equal(t, "after removal", h.files(), before)
	}
}

func TestAddingAndRemovingKeepEveryOtherByte(t *testing.T) {
	testkit.SeedProperties()
	rapid.Check(t, func(t *rapid.T) {
		gap := func() string {
			return rapid.SampledFrom([]string{"", "", " ", "\n", "\n  ", "\n\t", " // a \"note\"\n", " /* a note */ "}).Draw(t, "gap")
		}
		container := func(open, shut string, items ...string) string {
			for i := range items {
				items[i] = gap() + items[i]
			}
			return open + strings.Join(items, ",") + rapid.SampledFrom([]string{"", ","}).Draw(t, "comma") + gap() + shut
		}
		members := []string{`"a":` + gap() + "1.50"}
		if rapid.Bool().Draw(t, "has hooks") {
			members = append(members, `"hooks":`+container("{", "}", `"Stop":`+container("[", "]", `{"hooks":[{"command":"x"}]}`)), `"z":null`)
		}
		before, ours := container("{", "}", members...)+gap(), claudeCodeHooks(OnPath)
		with, err := ours.addTo([]byte(before))
		again, errAgain := ours.addTo(with)
		after, errAfter := ours.removeFrom(with)
		if err != nil || errAgain != nil || errAfter != nil || string(again) != string(with) || string(after) != before {
			t.Fatalf("%v, %v, %v:\n%q\nbecame\n%q", err, errAgain, errAfter, before, after)
		}
	})
}

func TestAHookThatWasSetByHandIsRenewedInItsPlace(t *testing.T) {
	h := newHome(t, map[string]string{".claude/settings.json": `{"hooks": {"PreToolUse": [
		{"matcher": "ExitPlanMode", "hooks": [{"type": "command", "command": "groundplan hook claude-code"}]},
		{"hooks": [{"command": "lint && groundplan hook claude-code"}, {"command": "other hook claude-code"}]}]}}`})
	h.apply(Request{Program: OnPath})
	settings := h.files()[".claude/settings.json"]
	testkit.Lacks(t, settings, `"ExitPlanMode"`)
	testkit.Equal(t, "ours comes first", strings.Index(settings, "ExitPlanMode|") < strings.Index(settings, "lint &&"), true)
	h.apply(Request{Remove: true})
	testkit.Contains(t, h.files()[".claude/settings.json"], "lint && groundplan", "other hook")
}

func TestWhatIsTheUsersIsKept(t *testing.T) {
	users := map[string]string{
		".claude.json":       `{"mcpServers": {"groundplan": {"type": "http", "url": "https://a/mcp", "headers": {"Authorization": "Bearer gp_mine"}}}}`,
		".codex/config.toml": "[mcp_servers.groundplan]\nurl = \"https://a/mcp\"\ntool_timeout_sec = 5\n",

		".gemini/skills/groundplan/SKILL.md": strings.Replace(skill.signed(skill.text), "Plans that", "Our plans, which", 1),
	}
	h := newHome(t, users)
	testkit.Equal(t, "kept", len(h.apply(request)), 3)
	testkit.Equal(t, "kept", len(h.apply(Request{Remove: true})), 3)
	testkit.Equal(t, "files", h.files(), users)
}

func TestALinkStaysALink(t *testing.T) {
	h := newHome(t, map[string]string{"dotfiles/claude.json": "{}\n", ".claude/CLAUDE.md": ""})
	h.must(os.Symlink(h.path("dotfiles/claude.json"), h.path(".claude/settings.json")))
	h.must(os.Symlink(h.path("dotfiles"), h.path(".claude/skills")))
	h.apply(request)
	testkit.Contains(t, h.files()["dotfiles/claude.json"], "hook claude-code")
	h.apply(Request{Remove: true})
	_, err := os.Stat(h.path(".claude/skills/claude.json"))
	h.must(err)
	testkit.Equal(t, "through the link", h.files()[".claude/settings.json"], "{}\n")
}

func TestSettingsThatCannotBeReadOrHaveChangedAreNotWritten(t *testing.T) {
	for text, fault := range map[string]string{`{"a": }`: "line 1", "[]": "not a JSON object", `{"hooks": []}`: `"hooks" is not of the form {}`} {
		newHome(t, map[string]string{".claude/settings.json": text})
		_, err := request.Changes(Agents[0])
		if err == nil {
			t.Fatalf("%s was accepted", text)
		}
		testkit.Contains(t, err.Error(), "settings.json: ", fault)
	}
	h := newHome(t, map[string]string{".claude/settings.json": "{}"})
	changes, err := request.Changes(Agents[0])
	h.must(err)
	h.must(os.WriteFile(h.path(".claude/settings.json"), []byte(`{"a": 1}`), 0o600))
	testkit.Equal(t, "it is refused", changes[0].Apply() != nil, true)
	testkit.Equal(t, "the settings", h.files()[".claude/settings.json"], `{"a": 1}`)
}

func TestStatusNamesWhatKeepsTheHooksFromRunning(t *testing.T) {
	h := newHome(t, map[string]string{".claude/settings.json": `{"disableAllHooks": true}`})
	h.apply(request)
	testkit.Contains(t, strings.Join(Agents[0].Status(request).ToDo, " "), "All hooks are turned off", "which is not on PATH")
	testkit.Contains(t, strings.Join(Agents[2].Status(Request{Program: "/elsewhere"}).ToDo, " "), "for another binary; run `groundplan setup gemini`")
}
