package model

import (
	"cmp"
	"encoding/json"

	"github.com/groundplan/groundplan/internal/plan/chat"
)

type completionRequest struct {
	Model               string              `json:"model"`
	MaxTokens           int                 `json:"max_tokens,omitempty"`
	MaxCompletionTokens int                 `json:"max_completion_tokens,omitempty"`
	Stream              bool                `json:"stream"`
	StreamOptions       streamOptions       `json:"stream_options,omitzero"`
	Effort              string              `json:"reasoning_effort,omitempty"`
	Tools               []completionTool    `json:"tools,omitempty"`
	Messages            []completionMessage `json:"messages"`
}

type streamOptions struct {
	IncludeUsage bool `json:"include_usage"`
}

// completionTool is a tool or, with an ID, a call of one.
type completionTool struct {
	ID       string             `json:"id,omitempty"`
	Type     string             `json:"type"`
	Function completionFunction `json:"function"`
	Extra    json.RawMessage    `json:"extra_content,omitempty"`
}

type completionFunction struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
	Arguments   string          `json:"arguments,omitempty"`
}

type completionMessage struct {
	Role             string            `json:"role"`
	Content          completionContent `json:"content"`
	ReasoningContent string            `json:"reasoning_content,omitempty"`
	Reasoning        string            `json:"reasoning,omitempty"`
	ReasoningDetails []reasoningDetail `json:"reasoning_details,omitempty"`
	Extra            json.RawMessage   `json:"extra_content,omitempty"`
	Calls            []completionTool  `json:"tool_calls,omitempty"`
	CallID           string            `json:"tool_call_id,omitempty"`
}

const (
	systemRole = "system"
	toolRole   = "tool"
	// bridge is put between a tool's result and a person's next message, which Mistral will not take side by side.
	bridge = "(The turn ended here.)"
	// standInReasoning is the least that DeepSeek takes. standInSignature is Google's, for a call that Gemini did not make.
	standInReasoning = " "
	standInSignature = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`
)

func (api completions) request(c conversation, with adjustments) (string, []byte, error) {
	wire := completionRequest{
		Model: api.model, Stream: true, Effort: api.effort, Messages: completionMessages(c),
		StreamOptions: streamOptions{IncludeUsage: !with.noStreamOptions},
	}
	if with.newTokenField {
		wire.MaxCompletionTokens = with.outputTokens
	} else {
		wire.MaxTokens = with.outputTokens
	}
	for _, tool := range c.tools {
		wire.Tools = append(wire.Tools, completionTool{
			Type: "function", Function: completionFunction{Name: tool.Name, Description: tool.Description, Parameters: tool.InputSchema},
		})
	}
	for i := range wire.Messages {
		message := &wire.Messages[i]
		if with.needsReasoning && message.Role == string(chat.Assistant) {
			message.ReasoningContent = cmp.Or(message.ReasoningContent, standInReasoning)
		}
		if with.needsSignature && len(message.Calls) > 0 && message.Calls[0].Extra == nil {
			message.Calls[0].Extra = json.RawMessage(standInSignature)
		}
	}
	if with.asksToCache {
		markForCache(wire.Messages)
	}
	body, err := json.Marshal(wire)
	return "/chat/completions", body, err
}

// completionMessages merges neighbours of one role, results first: many chat templates insist that roles alternate.
func completionMessages(c conversation) []completionMessage {
	wire := make([]completionMessage, 0, len(c.messages)+1)
	if !blank(c.system) {
		wire = append(wire, completionMessage{Role: systemRole, Content: completionContent{text: c.system}})
	}
	var open completionMessage
	flush := func() {
		if open.Content.text == "" && len(open.Calls) == 0 {
			return
		}
		if open.Role == string(chat.User) && len(wire) > 0 && wire[len(wire)-1].Role == toolRole {
			wire = append(wire, completionMessage{Role: string(chat.Assistant), Content: completionContent{text: bridge}})
		}
		wire = append(wire, open)
	}
	for _, message := range c.messages {
		if open.Role != string(message.Role) {
			flush()
			open = completionMessage{Role: string(message.Role)}
		}
		for _, result := range message.Results {
			wire = append(wire, completionMessage{Role: toolRole, CallID: result.CallID, Content: completionContent{text: result.Text}})
		}
		open.add(message)
	}
	flush()
	return wire
}

func (m *completionMessage) add(message recalled) {
	if !blank(message.Text) {
		if m.Content.text != "" {
			m.Content.text += "\n\n"
		}
		m.Content.text += message.Text
	}
	kept := message.kept
	m.ReasoningContent += kept.ReasoningContent
	m.Reasoning += kept.Reasoning
	m.ReasoningDetails, m.Extra = append(m.ReasoningDetails, kept.ReasoningDetails...), kept.Extra
	for i, call := range message.Calls {
		sent := completionTool{ID: call.ID, Type: "function", Function: completionFunction{Name: call.Name, Arguments: call.Arguments}}
		if i < len(kept.CallExtras) && isPresent(kept.CallExtras[i]) {
			sent.Extra = kept.CallExtras[i]
		}
		m.Calls = append(m.Calls, sent)
	}
}
