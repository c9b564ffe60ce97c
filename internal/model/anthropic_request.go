package model

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"regexp"
	"slices"

	"github.com/groundplan/groundplan/internal/chat"
)

const (
	textBlock     = "text"
	callBlock     = "tool_use"
	resultBlock   = "tool_result"
	thinkingBlock = "thinking"
	redactedBlock = "redacted_thinking"
)

type anthropicRequest struct {
	Model     string             `json:"model"`
	MaxTokens int                `json:"max_tokens"`
	Stream    bool               `json:"stream"`
	Tools     []anthropicTool    `json:"tools,omitempty"`
	System    []anthropicBlock   `json:"system,omitempty"`
	Messages  []anthropicMessage `json:"messages"`
}

type anthropicTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	InputSchema json.RawMessage `json:"input_schema"`
	Cache       cacheControl    `json:"cache_control,omitzero"`
}

type anthropicMessage struct {
	Role    chat.Role        `json:"role"`
	Content []anthropicBlock `json:"content"`
}

type anthropicBlock struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitempty"`
	Thinking  *string         `json:"thinking,omitempty"` // required even when empty
	Signature string          `json:"signature,omitempty"`
	Data      string          `json:"data,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
	CallID    string          `json:"tool_use_id,omitempty"`
	Content   string          `json:"content,omitempty"`
	IsError   bool            `json:"is_error,omitempty"`
	Cache     cacheControl    `json:"cache_control,omitzero"`
}

type cacheControl struct {
	Type string `json:"type"`
}

var (
	breakpoint      = cacheControl{Type: "ephemeral"}
	anthropicCallID = regexp.MustCompile(`^[a-zA-Z0-9_-]+$`)
)

// request uses all four cache breakpoints: the tools, the system prompt and the last two user messages.
// The earlier of those finds the last request's entry, however many blocks have come since.
func (m *anthropicModel) request(request chat.Request) anthropicRequest {
	wire := anthropicRequest{
		Model: m.name, MaxTokens: m.options.MaxOutputTokens, Stream: true, Messages: anthropicMessages(request.Messages),
	}
	for _, tool := range request.Tools {
		wire.Tools = append(wire.Tools, anthropicTool{Name: tool.Name, Description: tool.Description, InputSchema: tool.InputSchema})
	}
	if n := len(wire.Tools); n > 0 {
		wire.Tools[n-1].Cache = breakpoint
	}
	if !blank(request.System) {
		wire.System = []anthropicBlock{{Type: textBlock, Text: request.System, Cache: breakpoint}}
	}
	marked := 0
	for _, message := range slices.Backward(wire.Messages) {
		if message.Role == chat.User && marked < 2 {
			message.Content[len(message.Content)-1].Cache = breakpoint
			marked++
		}
	}
	return wire
}

// anthropicMessages drops empty messages and merges neighbours of one role, results first.
func anthropicMessages(messages []chat.Message) []anthropicMessage {
	wire := make([]anthropicMessage, 0, len(messages))
	for _, message := range messages {
		if blank(message.Text) && len(message.Calls) == 0 && len(message.Results) == 0 {
			continue
		}
		if len(wire) == 0 || wire[len(wire)-1].Role != message.Role {
			wire = append(wire, anthropicMessage{Role: message.Role})
		}
		last := &wire[len(wire)-1]
		if message.Role == chat.Assistant {
			last.Content = appendAssistant(last.Content, message)
			continue
		}
		at := 0
		for at < len(last.Content) && last.Content[at].Type == resultBlock {
			at++
		}
		for i, result := range message.Results {
			block := anthropicBlock{Type: resultBlock, CallID: portableID(result.CallID), Content: result.Text, IsError: result.IsError}
			if blank(block.Content) {
				block.Content = "(no output)"
			}
			last.Content = slices.Insert(last.Content, at+i, block)
		}
		last.Content = appendText(last.Content, message.Text)
	}
	return wire
}

// appendAssistant restores the order of the blocks. The message's Text and Calls decide what is said.
func appendAssistant(blocks []anthropicBlock, message chat.Message) []anthropicBlock {
	parts := nativeOf(message, anthropicProvider).Parts
	text, calls := message.Text, message.Calls
	original := 0
	for _, p := range parts {
		original += p.TextBytes
	}
	for _, p := range parts {
		switch p.Type {
		case thinkingBlock:
			blocks = append(blocks, anthropicBlock{Type: p.Type, Thinking: new(p.Thinking), Signature: p.Signature})
		case redactedBlock:
			blocks = append(blocks, anthropicBlock{Type: p.Type, Data: p.Data})
		case textBlock:
			n := len(text) // text that was edited stays in one piece
			if original == len(message.Text) {
				n = min(max(p.TextBytes, 0), n)
			}
			blocks, text = appendText(blocks, text[:n]), text[n:]
		case callBlock:
			if len(calls) > 0 {
				blocks, calls = appendCall(blocks, calls[0]), calls[1:]
			}
		}
	}
	blocks = appendText(blocks, text)
	for _, call := range calls {
		blocks = appendCall(blocks, call)
	}
	return blocks
}

func appendText(blocks []anthropicBlock, text string) []anthropicBlock {
	if blank(text) {
		return blocks
	}
	return append(blocks, anthropicBlock{Type: textBlock, Text: text})
}

func appendCall(blocks []anthropicBlock, call chat.Call) []anthropicBlock {
	return append(blocks, anthropicBlock{
		Type: callBlock, ID: portableID(call.ID), Name: callName(call), Input: json.RawMessage(objectOrEmpty(call.Arguments)),
	})
}

// portableID replaces another provider's id that Anthropic would refuse.
func portableID(id string) string {
	if anthropicCallID.MatchString(id) {
		return id
	}
	sum := sha256.Sum256([]byte(id))
	return hex.EncodeToString(sum[:12])
}
