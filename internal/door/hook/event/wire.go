package event

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// wire has the fields of all the agents' events, which mostly follow those of Claude Code. Our plugin for opencode sends those too.
type wire struct {
	Name        string    `json:"hook_event_name"`
	Session     string    `json:"session_id"`
	Folder      string    `json:"cwd"`
	Transcript  string    `json:"transcript_path"`
	Prompt      string    `json:"prompt"`
	Tool        string    `json:"tool_name"`
	Arguments   arguments `json:"tool_input"`
	LastMessage string    `json:"last_assistant_message"`
	WasSentBack bool      `json:"stop_hook_active"`

	CodexTurn         string `json:"turn_id"`
	GeminiLastMessage string `json:"prompt_response"`

	CopilotSession    string          `json:"sessionId"`
	CopilotTranscript string          `json:"transcriptPath"`
	CopilotTool       string          `json:"toolName"`
	CopilotArguments  arguments       `json:"toolArgs"`
	CopilotResult     json.RawMessage `json:"toolResult"`
	CopilotStopReason string          `json:"stopReason"`

	// Copilot sends a timestamp and no mode, and Claude Code the reverse.
	Timestamp      json.RawMessage `json:"timestamp"`
	PermissionMode string          `json:"permission_mode"`
}

// arguments are those of the tools that write a file or leave plan mode.
type arguments struct {
	File         string `json:"file_path"`
	CopilotFile  string `json:"path"`
	OpencodeFile string `json:"filePath"`

	Patch         string `json:"command"`
	CopilotPatch  string `json:"input"`
	OpencodePatch string `json:"patchText"`

	Plan           string `json:"plan"`
	PlanFile       string `json:"planFilePath"`
	GeminiPlanFile string `json:"plan_filename"`
}

// UnmarshalJSON also takes a string, in which Copilot sends a patch or the JSON of the arguments. It never fails, since other tools
// give the same names to values of any type.
func (a *arguments) UnmarshalJSON(data []byte) error {
	type fields arguments
	var text string
	if len(data) > 0 && data[0] == '"' && json.Unmarshal(data, &text) == nil {
		a.Patch, data = text, []byte(text)
	}
	_ = json.Unmarshal(data, (*fields)(a))
	return nil
}

// The tools of all the agents, in lower case.
var (
	writingTools  = []string{"write", "edit", "multiedit", "create", "write_file", "replace", "str_replace_editor", patchTool}
	planExitTools = []string{"exitplanmode", "exit_plan_mode", "plan_exit"}
)

const patchTool = "apply_patch"

func (w wire) event(agent Agent) Event {
	// Copilot runs the hooks in a project's settings for Claude Code, and Codex those of its plugins.
	if agent == ClaudeCode && w.Timestamp != nil && w.PermissionMode == "" {
		agent = Copilot
	} else if agent == ClaudeCode && strings.HasPrefix(filepath.Base(w.Transcript), "rollout-") {
		agent = Codex
	}
	if w.CopilotSession != "" && w.Name == "" {
		w = w.fromCopilot()
	}
	e := Event{Agent: agent, Name: w.Name, Session: w.Session, Transcript: w.Transcript, WasSentBack: w.WasSentBack}
	tool := strings.ToLower(w.Tool)
	isBefore := w.Name == "PreToolUse" || w.Name == "BeforeTool"
	switch {
	case w.Name == "UserPromptSubmit" || w.Name == "BeforeAgent":
		e.Kind, e.Text = IsPrompted, w.Prompt
	case (isBefore || w.Name == "PermissionRequest") && slices.Contains(planExitTools, tool):
		e.Kind, e.Text, e.Files = LeavesPlanMode, w.Arguments.Plan, w.planFiles(agent)
	case isBefore && slices.Contains(writingTools, tool):
		e.Kind, e.Files = WillWrite, w.Arguments.written()
	case (w.Name == "PostToolUse" || w.Name == "AfterTool") && slices.Contains(writingTools, tool):
		e.Kind, e.Files = HasWritten, w.Arguments.written()
	case w.Name == "Stop" || w.Name == "AfterAgent":
		e.Kind, e.Text = Stops, cmp.Or(w.LastMessage, w.GeminiLastMessage)
	}
	if agent == Codex && e.Kind == Stops {
		if plan := planOfCodexTurn(w.Transcript, w.CodexTurn); plan != "" {
			e.Kind, e.Text = LeavesPlanMode, plan
		}
	}
	return e
}

// fromCopilot gives an event of Copilot's the usual fields. It has no name, so that is told from what it holds.
func (w wire) fromCopilot() wire {
	w.Session, w.Transcript, w.Tool, w.Arguments = w.CopilotSession, w.CopilotTranscript, w.CopilotTool, w.CopilotArguments
	switch {
	case w.CopilotResult != nil:
		w.Name = "PostToolUse"
	case w.Tool != "":
		w.Name = "PreToolUse"
	case w.CopilotStopReason != "":
		w.Name = "Stop"
	case w.Prompt != "":
		w.Name = "UserPromptSubmit"
	}
	return w
}

// planFiles returns the file in which an agent keeps the plan of its plan mode, if it has one.
func (w wire) planFiles(agent Agent) []string {
	file := w.Arguments.PlanFile
	switch {
	case agent == Copilot:
		home, _ := os.UserHomeDir() // without one, the file is not found
		file = filepath.Join(cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot")), "session-state", filepath.Base(w.Session), "plan.md")
	case filepath.IsAbs(w.Arguments.GeminiPlanFile):
		file = w.Arguments.GeminiPlanFile
	case w.Arguments.GeminiPlanFile != "":
		file = filepath.Join(os.Getenv("GEMINI_PLANS_DIR"), w.Arguments.GeminiPlanFile)
	case file == "":
		return nil
	}
	return []string{file}
}

// written returns the files that a tool writes.
func (a arguments) written() (files []string) {
	if file := cmp.Or(a.File, a.CopilotFile, a.OpencodeFile); file != "" {
		return []string{file}
	}
	for line := range strings.Lines(cmp.Or(a.CopilotPatch, a.OpencodePatch, a.Patch)) {
		for _, heading := range []string{"*** Add File: ", "*** Update File: ", "*** Move to: "} {
			if file, isNamed := strings.CutPrefix(line, heading); isNamed {
				files = append(files, strings.TrimSpace(file))
			}
		}
	}
	return files
}
