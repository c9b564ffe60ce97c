package model

import (
	"crypto/rand"
	"encoding/json"
	"strings"

	"github.com/groundplan/groundplan/internal/chat"
)

// native is what a chat.Message's Native holds.
type native struct {
	Provider string `json:"provider"`
	// Parts are Anthropic's blocks, in order.
	Parts []part `json:"parts,omitempty"`
	// ReasoningContent and Reasoning go back to a compatible server under the name that it used.
	ReasoningContent string `json:"reasoningContent,omitempty"`
	Reasoning        string `json:"reasoning,omitempty"`
}

// part is a thinking block, or the place of a call or of a piece of the message's text.
type part struct {
	Type      string `json:"type"`
	Thinking  string `json:"thinking,omitempty"`
	Signature string `json:"signature,omitempty"`
	Data      string `json:"data,omitempty"`
	TextBytes int    `json:"textBytes,omitempty"`
}

func (n native) encode() json.RawMessage {
	raw, _ := json.Marshal(n) // strings and integers cannot fail
	return raw
}

// nativeOf is empty unless the provider wrote the message.
func nativeOf(message chat.Message, provider string) native {
	var n native
	if len(message.Native) == 0 || json.Unmarshal(message.Native, &n) != nil || n.Provider != provider {
		return native{}
	}
	return n
}

// tokens bounds a count that a server reports, so that no sum of counts overflows.
func tokens(reported int64) int { return int(min(max(reported, 0), 1<<28)) }

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// objectOrEmpty replaces broken arguments, which servers refuse to take back.
func objectOrEmpty(arguments string) string {
	if strings.HasPrefix(strings.TrimSpace(arguments), "{") && json.Valid([]byte(arguments)) {
		return arguments
	}
	return "{}"
}

// completeCalls gives each call an id that is new to the conversation, and {} to a finished one without arguments.
func completeCalls(reply *chat.Reply, earlier []chat.Message) {
	calls := reply.Message.Calls
	if len(calls) == 0 {
		return
	}
	taken := map[string]bool{"": true}
	for _, message := range earlier {
		for _, call := range message.Calls {
			taken[call.ID] = true
		}
	}
	for i := range calls {
		call := &calls[i]
		for taken[call.ID] {
			call.ID = rand.Text()[:9] // Mistral's templates take only nine letters and digits
		}
		taken[call.ID] = true
		if blank(call.Arguments) && (reply.Stop == chat.Finished || i < len(calls)-1) {
			call.Arguments = "{}"
		}
	}
}

// callName names a call that was cut off before its name, which servers refuse to take back.
func callName(call chat.Call) string {
	if blank(call.Name) {
		return "unnamed"
	}
	return call.Name
}
