package setup

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/groundplan/groundplan/internal/door/hook/event"
)

// Status is how far an agent is set up.
type Status struct {
	// Has names what is in place, and where.
	Has []string
	// ToDo is what keeps the hooks from running, a sentence each.
	ToDo []string
}

// Status looks at an agent's settings for each of some requests: the user's own, and the project's.
func (a Agent) Status(requests ...Request) (status Status) {
	for _, r := range requests {
		place, command := "for you", "groundplan setup "+string(a.ID)
		if r.Project != "" {
			place, command = "in this project", command+" --project"
		}
		has, isCurrent, err := a.partsInPlace(r)
		switch {
		case err != nil:
			status.ToDo = append(status.ToDo, err.Error()+".")
		case !isCurrent:
			status.ToDo = append(status.ToDo, fmt.Sprintf("What is set up %s is incomplete, of another release or for another binary; run `%s`.", place, command))
		case len(has) > 0:
			status.ToDo = append(status.ToDo, a.Obstacles(r)...)
		}
		if len(has) > 0 {
			status.Has = append(status.Has, strings.Join(has, ", ")+" "+place)
		}
	}
	if a.hasPlugin() {
		status.Has, status.ToDo = append(status.Has, "the plugin"), append(status.ToDo, programObstacles(OnPath)...)
	}
	if len(status.Has)+len(status.ToDo) == 0 {
		status.ToDo = []string{fmt.Sprintf("It is not set up; run `groundplan setup %s`.", a.ID)}
	}
	return status
}

// partsInPlace names those that an agent has. isCurrent says that it has none, or the hooks and the skill as the request would write them.
func (a Agent) partsInPlace(r Request) (has []string, isCurrent bool, err error) {
	isCurrent, hasMoreThanServer := true, false
	for _, each := range a.layout(r, a.home()) {
		text, err := read(each.path)
		if err != nil {
			return nil, false, err
		}
		without, err := each.part.removeFrom(text)
		isUsers := errors.Is(err, errNotOurs)
		if err != nil && !isUsers {
			return nil, false, fmt.Errorf("%s: %w", each.path, err)
		}
		name := "hooks"
		if isServer(each.part) {
			name = "MCP server"
		} else if each.part.String() == skill.String() {
			name = "skill"
		}
		if isUsers || !bytes.Equal(without, text) {
			has, hasMoreThanServer = append(has, name), hasMoreThanServer || !isServer(each.part)
		}
		if with, _ := each.part.addTo(text); !isServer(each.part) && !isUsers && !bytes.Equal(with, text) {
			isCurrent = false
		}
	}
	return has, isCurrent || !hasMoreThanServer && a.hasPlugin() || len(has) == 0, nil
}

// switches is what agents' settings in JSON say about hooks and plugins as a whole.
type switches struct {
	DisableAllHooks bool
	HooksConfig     struct{ Enabled *bool }
	EnabledPlugins  map[string]bool
}

func switchesIn(path string) (found switches) {
	text, _ := read(path) // whoever reads the hooks says what is wrong with the file
	if file, err := parseSettings(text); err == nil {
		_ = decode(file.root, &found)
	}
	return found
}

func (a Agent) hasPlugin() bool {
	if a.ID == event.Gemini {
		_, err := os.Stat(filepath.Join(a.home(), "extensions", pluginName))
		return err == nil
	}
	return a.ID == event.ClaudeCode && switchesIn(filepath.Join(a.home(), "settings.json")).EnabledPlugins[pluginName+"@"+pluginName]
}

// Obstacles returns what keeps hooks that are in place from running, and is for the user to do.
func (a Agent) Obstacles(r Request) []string {
	toDo, settings := programObstacles(r.Program), filepath.Join(a.home(), "settings.json")
	if all := switchesIn(settings); all.DisableAllHooks || all.HooksConfig.Enabled != nil && !*all.HooksConfig.Enabled {
		toDo = append(toDo, "All hooks are turned off in "+settings+".")
	}
	if a.ID == event.Codex && !a.codexTrusts(r) {
		toDo = append(toDo, "Codex runs no hook until you trust it: start Codex, and run /hooks.")
	}
	return toDo
}

func programObstacles(program string) []string {
	if _, err := exec.LookPath(program); err != nil {
		return []string{"The hooks run `" + program + "`, which is not on PATH."}
	}
	return nil
}

// codexTrusts reports whether Codex has a record of trust for each of our hooks. Only Codex can tell whether one has changed since.
func (a Agent) codexTrusts(r Request) bool {
	path := a.layout(r, a.home())[0].path
	config, _ := read(filepath.Join(a.home(), "config.toml"))
	parsed, _ := parseCodexSettings(config)
	text, _ := read(path)
	file, err := parseSettings(text)
	if err != nil {
		return false
	}
	events, _ := memberOf(file.top, "hooks").(*hujson.Object)
	inKeys := map[string]string{"UserPromptSubmit": "user_prompt_submit", "PreToolUse": "pre_tool_use", "PostToolUse": "post_tool_use", "Stop": "stop"}
	return events != nil && !slices.ContainsFunc(codexHooks(r.Program).entries, func(entry hookEntry) bool {
		list, _ := memberOf(events, entry.event).(*hujson.Array)
		if list == nil {
			return true
		}
		at := slices.IndexFunc(list.Elements, func(value hujson.Value) bool { return isSameJSON(value, encode(entry.group)) })
		return parsed.Hooks.State[fmt.Sprintf("%s:%s:%d:0", path, inKeys[entry.event], at)].TrustedHash == ""
	})
}

// Afterwards returns what the user has to do once a request's changes are made, beside removing the Obstacles.
func (a Agent) Afterwards(r Request, changes []Change) (toDo []string) {
	hasChanged := func(p part) bool {
		return slices.ContainsFunc(changes, func(c Change) bool { return slices.Contains(c.Parts, p.String()) })
	}
	if r.Server.URL != "" && !r.Server.UsesKey && hasChanged(tomlServer{r.Server}) {
		toDo = append(toDo, "To sign in to the MCP server, "+a.signIn+".")
	}
	if a.ID == event.Codex && hasChanged(codexHooks(r.Program)) && a.codexTrusts(r) {
		toDo = append(toDo, "Codex may ask you to trust the hooks again: start it, and run /hooks.")
	}
	return toDo
}
