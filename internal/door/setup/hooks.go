package setup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tailscale/hujson"

	"github.com/groundplan/groundplan/internal/door/hook"
	"github.com/groundplan/groundplan/internal/door/hook/event"
	"github.com/groundplan/groundplan/internal/door/offline"
)

// OnPath is the Program of settings that are shared, and so cannot know where it lies.
const OnPath = "groundplan"

// timeout is how long an agent is to wait for a hook. The hook gives up sooner, and can then say so.
const timeout = hook.Patience + 10*time.Second

// neverFails ends a hook's command. Where Groundplan is not installed, Copilot would deny each write, and the others complain of it.
const neverFails = " 2>/dev/null || true"

// hooks is the part of an agent's settings, in JSON, that runs `groundplan hook`.
type hooks struct {
	agent   event.Agent
	command string
	entries []hookEntry
	// version is that of the file's format, if it has to name one.
	version int
}

// hookEntry is what stands in the list of one event.
type hookEntry struct {
	event string
	group hookGroup
}

// hookGroup is some commands, and the tools that they are for. In Copilot it is one command itself.
type hookGroup struct {
	Matcher string `json:"matcher,omitempty"`
	hookCommand
	Hooks []hookCommand `json:"hooks,omitempty"`
}

type hookCommand struct {
	Type       string `json:"type,omitempty"`
	Command    string `json:"command,omitempty"`
	Timeout    int64  `json:"timeout,omitempty"`
	Bash       string `json:"bash,omitempty"`
	PowerShell string `json:"powershell,omitempty"`
	TimeoutSec int64  `json:"timeoutSec,omitempty"`
}

// on is an event, and a pattern for the tools that matter in it.
type on struct{ event, tools string }

func claudeCodeHooks(program string) hooks {
	const writes = "Write|Edit|MultiEdit"
	return grouped(event.ClaudeCode, program, time.Second,
		on{"UserPromptSubmit", ""}, on{"PreToolUse", "ExitPlanMode|" + writes}, on{"PostToolUse", writes}, on{"Stop", ""})
}

func codexHooks(program string) hooks {
	return grouped(event.Codex, program, time.Second,
		on{"UserPromptSubmit", ""}, on{"PreToolUse", "apply_patch"}, on{"PostToolUse", "apply_patch"}, on{"Stop", ""})
}

func geminiHooks(program string) hooks {
	return grouped(event.Gemini, program, time.Millisecond,
		on{"BeforeAgent", ""}, on{"BeforeTool", "^(exit_plan_mode|write_file|replace)$"}, on{"AfterTool", "^(write_file|replace)$"}, on{"AfterAgent", ""})
}

// grouped returns hooks in the form of Claude Code's, which Codex and Gemini follow. unit is that of the timeout.
func grouped(agent event.Agent, program string, unit time.Duration, events ...on) hooks {
	h := hooks{agent: agent, command: shellCommand(agent, program)}
	if runtime.GOOS == "windows" && agent != event.ClaudeCode { // which runs its hooks in Git's bash
		h.command = "groundplan hook " + string(agent)
	}
	for _, each := range events {
		command := hookCommand{Type: "command", Command: h.command, Timeout: int64(timeout / unit)}
		h.entries = append(h.entries, hookEntry{each.event, hookGroup{Matcher: each.tools, Hooks: []hookCommand{command}}})
	}
	return h
}

func copilotHooks(program string) hooks {
	const writes = "create|edit|str_replace_editor|apply_patch"
	h := hooks{agent: event.Copilot, command: shellCommand(event.Copilot, program), version: 1}
	command := hookCommand{Type: "command", Bash: h.command, TimeoutSec: int64(timeout / time.Second)}
	command.PowerShell = "try { & '" + strings.ReplaceAll(program, "'", "''") + "' hook copilot } catch {}; exit 0"
	for _, each := range []on{{"userPromptSubmitted", ""}, {"preToolUse", "exit_plan_mode|" + writes}, {"postToolUse", writes}, {"agentStop", ""}} {
		h.entries = append(h.entries, hookEntry{each.event, hookGroup{Matcher: each.tools, hookCommand: command}})
	}
	return h
}

func shellCommand(agent event.Agent, program string) string {
	return offline.ShellWord(program) + " hook " + string(agent) + neverFails
}

func (h hooks) String() string {
	var events []string
	for _, entry := range h.entries {
		events = append(events, entry.event)
	}
	return fmt.Sprintf("hooks on %s, which run `%s`", strings.Join(events, ", "), strings.TrimSuffix(h.command, neverFails))
}

// hookCall is a command that only runs a program's hook: the program, which may be quoted, then the agent, then what setup adds.
var hookCall = regexp.MustCompile(`^((?:'[^']*'|"[^"]*"|\\.|[^\s'";&|])+) hook ([\w-]+)(` + regexp.QuoteMeta(neverFails) + `)?$`)

// isOurs reports whether a value is a command that runs our hook and nothing else, whether setup wrote it or a person did.
func (h hooks) isOurs(value hujson.Value) bool {
	var command hookCommand
	if decode(value, &command) != nil {
		return false
	}
	call := hookCall.FindStringSubmatch(cmp.Or(command.Command, command.Bash))
	return call != nil && call[2] == string(h.agent) && (call[3] != "" || strings.Contains(call[1], OnPath))
}

// withoutOurs takes our commands out of an event's list, with the groups that have no others. It returns where the first was, or -1.
func (h hooks) withoutOurs(list *hujson.Array) (first int) {
	first = -1
	for i := len(list.Elements) - 1; i >= 0; i-- {
		isOurs := h.isOurs(list.Elements[i])
		if group, isGroup := list.Elements[i].Value.(*hujson.Object); isGroup && !isOurs {
			commands, _ := memberOf(group, "hooks").(*hujson.Array)
			isOurs = commands != nil && h.withoutOurs(commands) >= 0 && len(commands.Elements) == 0
		}
		if isOurs {
			first = i
			removeElement(list, i)
		}
	}
	return first
}

func (h hooks) addTo(text []byte) ([]byte, error) {
	file, err := parseSettings(text)
	if err != nil {
		return nil, err
	}
	if h.version != 0 && memberOf(file.top, "version") == nil {
		file.addMember(file.top, 0, "version", json.RawMessage(fmt.Sprint(h.version)))
	}
	events, err := child[*hujson.Object](file, file.top, 0, "hooks", "{}")
	if err != nil {
		return nil, err
	}
	for _, entry := range h.entries {
		list, err := child[*hujson.Array](file, events, 1, entry.event, "[]")
		if err != nil {
			return nil, err
		}
		wanted := encode(entry.group)
		if slices.ContainsFunc(list.Elements, func(value hujson.Value) bool { return isSameJSON(value, wanted) }) {
			continue
		}
		at := h.withoutOurs(list) // Codex trusts a hook at its position, so the user's own must not move
		if at < 0 {
			at = len(list.Elements)
		}
		file.insertElement(list, 2, at, wanted)
	}
	return file.text(), nil
}

func (h hooks) removeFrom(text []byte) ([]byte, error) {
	file, err := parseSettings(text)
	if err != nil {
		return nil, err
	}
	events, _ := memberOf(file.top, "hooks").(*hujson.Object)
	if events == nil {
		return text, nil
	}
	wasThere := false
	for _, member := range slices.Clone(events.Members) {
		if list, isList := member.Value.Value.(*hujson.Array); isList && h.withoutOurs(list) >= 0 {
			wasThere = true
			removeIfEmpty(events, nameOf(member))
		}
	}
	if !wasThere {
		return text, nil
	}
	removeIfEmpty(file.top, "hooks")
	if h.version != 0 && len(file.top.Members) == 1 {
		removeMember(file.top, "version")
	}
	return file.text(), nil
}
