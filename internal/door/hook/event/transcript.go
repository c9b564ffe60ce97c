package event

import (
	"bytes"
	"encoding/json"
	"iter"
	"os"
	"slices"
	"time"
)

const (
	// tailBytes is how much of a transcript is read. What is looked for there is the last thing that the agent said.
	tailBytes          = 1 << 20
	transcriptPatience = 500 * time.Millisecond
)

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

// LastMessage returns what an agent that stops has said last. Copilot has that only in its transcript, which it may still be writing.
func (e Event) LastMessage() string {
	if e.Text != "" || e.Agent != Copilot {
		return e.Text
	}
	for deadline := time.Now().Add(transcriptPatience); ; time.Sleep(transcriptPatience / 50) {
		if message, isThere := lastMessageOfCopilot(e.Transcript); isThere || time.Now().After(deadline) {
			return message
		}
	}
}

// lastMessageOfCopilot returns the message that ends a turn, if that is the last in a transcript.
func lastMessageOfCopilot(transcript string) (message string, isThere bool) {
	for line := range lastLinesWith(transcript, `.message"`) {
		var entry struct {
			Type string
			Data struct {
				Content      string
				ToolRequests []struct{}
			}
		}
		switch _ = json.Unmarshal(line, &entry); { // a line that is half written has no type
		case entry.Type == "assistant.message" && len(entry.Data.ToolRequests) == 0:
			return entry.Data.Content, true
		case entry.Type == "assistant.message", entry.Type == "user.message":
			return "", false
		}
	}
	return "", false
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
