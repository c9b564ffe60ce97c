package setup

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/groundplan/groundplan/internal/door/hook/event"
)

// Agent is a coding agent, and where it keeps its settings.
type Agent struct {
	ID event.Agent
	// Name is what its makers call it, and command what starts it.
	Name, command string
	// home returns the folder of the user's own settings.
	home func() string
	// layout returns its parts, given that folder. Those in one file follow each other.
	layout func(r Request, home string) []placed
	// signIn is how its user signs in to the MCP server.
	signIn string
}

// Agents are all that can be set up.
var Agents = []Agent{
	{event.ClaudeCode, "Claude Code", "claude", folderIn("CLAUDE_CONFIG_DIR", "", ".claude"), claudeCodeLayout, "run `claude mcp login groundplan`"},
	{event.Codex, "Codex", "codex", folderIn("CODEX_HOME", "", ".codex"), codexLayout, "run `codex mcp login groundplan`"},
	{event.Gemini, "Gemini CLI", "gemini", folderIn("GEMINI_CLI_HOME", ".gemini", ".gemini"), geminiLayout, "run /mcp auth groundplan in it"},
	{event.Copilot, "Copilot CLI", "copilot", folderIn("COPILOT_HOME", "", ".copilot"), copilotLayout, "run /mcp in it"},
	{event.Opencode, "opencode", "opencode", folderIn("XDG_CONFIG_HOME", "opencode", ".config/opencode"), opencodeLayout, "run `opencode mcp auth groundplan`"},
}

// folderIn returns a function that gives a folder below the one that a variable names or, if that is not set, below the user's home.
func folderIn(variable, belowVariable, belowHome string) func() string {
	return func() string {
		if named := os.Getenv(variable); named != "" {
			return filepath.Join(named, belowVariable)
		}
		home, _ := os.UserHomeDir() // the command refuses to run without one
		return filepath.Join(home, belowHome)
	}
}

// IsInstalled reports whether the agent is on PATH, or has been used.
func (a Agent) IsInstalled() bool {
	_, notOnPath := exec.LookPath(a.command)
	_, notUsed := os.Stat(a.home())
	return notOnPath == nil || notUsed == nil
}

// parts returns those that a request is about.
func (a Agent) parts(r Request) []placed {
	return slices.DeleteFunc(a.layout(r, a.home()), func(each placed) bool { return isServer(each.part) && r.Server.URL == "" && !r.Remove })
}

// path returns a file of the project's if the request is for one, and otherwise the user's.
func (r Request) path(inProject, users string) string {
	if r.Project != "" {
		return filepath.Join(r.Project, inProject)
	}
	return filepath.Clean(users)
}

func claudeCodeLayout(r Request, home string) []placed {
	folder := r.path(".claude", home)
	servers := r.path(".mcp.json", filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Dir(home)), ".claude.json"))
	return []placed{
		{filepath.Join(folder, "settings.json"), claudeCodeHooks(r.Program)},
		{skillIn(folder), skill},
		{servers, jsonServer{"mcpServers", r.Server, httpEntry}},
	}
}

func codexLayout(r Request, home string) []placed {
	folder := r.path(".codex", home)
	return []placed{
		{filepath.Join(folder, "hooks.json"), codexHooks(r.Program)},
		{skillIn(folder), skill},
		{filepath.Join(folder, "config.toml"), tomlServer{r.Server}},
	}
}

func geminiLayout(r Request, home string) []placed {
	folder := r.path(".gemini", home)
	return []placed{
		{filepath.Join(folder, "settings.json"), geminiHooks(r.Program)},
		{filepath.Join(folder, "settings.json"), jsonServer{"mcpServers", r.Server, httpEntry}},
		{skillIn(folder), skill},
	}
}

func copilotLayout(r Request, home string) []placed {
	folder := r.path(".github", home)
	return []placed{
		{filepath.Join(folder, "hooks", "groundplan.json"), copilotHooks(r.Program)},
		{skillIn(folder), skill},
		{r.path(".github/mcp.json", filepath.Join(home, "mcp-config.json")), jsonServer{"mcpServers", r.Server, copilotEntry}},
	}
}

func opencodeLayout(r Request, home string) []placed {
	folder, settings := r.path(".opencode", home), filepath.Join(r.path(".", home), "opencode.json")
	if _, err := os.Stat(settings + "c"); err == nil {
		settings += "c"
	}
	return []placed{
		{filepath.Join(folder, "plugins", "groundplan.js"), opencodePlugin(r.Program)},
		{skillIn(folder), skill},
		{settings, jsonServer{"mcp", r.Server, opencodeEntry}},
	}
}

func skillIn(folder string) string { return filepath.Join(folder, "skills", "groundplan", "SKILL.md") }
