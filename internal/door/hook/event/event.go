// Package event reads what each coding agent tells its hooks, and gives it one form.
//
// It runs before the rest of the program has set itself up, so it imports next to nothing; see package early.
package event

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
)

// MaxBytes bounds an event. It has room for the largest plan several times over, since some events quote a file before and after.
const MaxBytes = 16 << 20

// Agent is a coding agent, by the name that the commands take.
type Agent string

// The agents.
const (
	ClaudeCode Agent = "claude-code"
	Codex      Agent = "codex"
	Gemini     Agent = "gemini"
	Copilot    Agent = "copilot"
	Opencode   Agent = "opencode"
)

// Agents has them all.
var Agents = []Agent{ClaudeCode, Codex, Gemini, Copilot, Opencode}

// IsKnown reports whether an agent is one of them.
func (a Agent) IsKnown() bool { return slices.Contains(Agents, a) }

// Kind is what an agent is doing.
type Kind int

// The kinds.
const (
	Other Kind = iota
	IsPrompted
	WillWrite
	HasWritten
	LeavesPlanMode
	Stops
)

// Event is one call of a hook.
type Event struct {
	Agent Agent
	Kind  Kind
	// Name is the agent's own for the event, which some answers repeat.
	Name    string
	Session string
	// Folder is where the agent works.
	Folder string
	// Files are those that are written, or the one with the plan of plan mode. Their paths are absolute.
	Files []string
	// Text is the user's prompt, the plan of plan mode, or the agent's last message.
	Text string
	// Transcript is the file in which to look for that message, if the event lacks it.
	Transcript string
	// WasSentBack says that the agent is stopping again, after a hook had it go on.
	WasSentBack bool
}

// Read returns the event that an agent has written. One that is no concern of plans has the kind Other.
func Read(agent Agent, input io.Reader) (Event, error) {
	text, err := io.ReadAll(io.LimitReader(input, MaxBytes+1))
	if err != nil {
		return Event{Agent: agent}, err
	}
	if len(text) > MaxBytes { // it is a write of something much larger than a plan
		_, err = io.Copy(io.Discard, input)
		return Event{Agent: agent}, err
	}
	var sent wire
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &sent); err != nil {
		return Event{Agent: agent}, fmt.Errorf("standard input is not the JSON of a hook: %w", err)
	}
	e := sent.event(agent)
	if e.Folder, err = filepath.Abs(cmp.Or(sent.Folder, ".")); err != nil {
		return e, err
	}
	for i, file := range e.Files {
		if !filepath.IsAbs(file) {
			e.Files[i] = filepath.Join(e.Folder, file)
		}
	}
	return e, nil
}
