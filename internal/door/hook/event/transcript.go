package event

import (
	"bytes"
	"encoding/json"
	"iter"
	"os"
	"slices"
)

// tailBytes is how much of a transcript is read. What is looked for there is the last thing that the agent said.
const tailBytes = 1 << 20

// planOfCodexTurn returns the plan that Codex proposed in a turn, or "". Its plan mode has no event but Stop, which lacks the plan.
func planOfCodexTurn(transcript, turn string) string {
	for line := range lastLinesWith(transcript, `"type":"Plan"`) {
		var entry struct {
			Payload struct {
				Turn string `json:"turn_id"`
				Item struct{ Type, Text string }
			}
		}
		if json.Unmarshal(line, &entry) == nil && entry.Payload.Item.Type == "Plan" && entry.Payload.Turn == turn {
			return entry.Payload.Item.Text
		}
	}
	return ""
}

// LastMessage returns what an agent that stops has said last. Copilot has that only in its transcript.
func (e Event) LastMessage() string {
	if e.Text != "" || e.Agent != Copilot {
		return e.Text
	}
	for line := range lastLinesWith(e.Transcript, `"assistant.message"`) {
		var entry struct {
			Type string
			Data struct{ Content string }
		}
		if json.Unmarshal(line, &entry) == nil && entry.Type == "assistant.message" {
			return entry.Data.Content
		}
	}
	return ""
}

// lastLinesWith yields the lines at the end of a file that hold some text, the last first. A file that cannot be read has none.
func lastLinesWith(name, text string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		info, err := os.Stat(name)
		if err != nil || !info.Mode().IsRegular() {
			return
		}
		file, err := os.Open(name)
		if err != nil {
			return
		}
		defer func() { _ = file.Close() }()
		tail := make([]byte, min(info.Size(), tailBytes))
		read, _ := file.ReadAt(tail, info.Size()-int64(len(tail)))
		for _, line := range slices.Backward(bytes.Split(tail[:read], []byte("\n"))) {
			if bytes.Contains(line, []byte(text)) && !yield(line) {
				return
			}
		}
	}
}
