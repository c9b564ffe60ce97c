package model

import (
	"encoding/json"
	"slices"

	"github.com/groundplan/groundplan/internal/plan/chat"
)

type responsesRequest struct {
	Model           string           `json:"model"`
	MaxOutputTokens int              `json:"max_output_tokens"`
	Stream          bool             `json:"stream"`
	Store           bool             `json:"store"`
	Include         []string         `json:"include,omitempty"`
	Reasoning       effort           `json:"reasoning,omitzero"`
	CacheKey        string           `json:"prompt_cache_key,omitempty"`
	Cache           cacheControl     `json:"cache_control,omitzero"`
	Tools           []responsesTool  `json:"tools,omitempty"`
	Instructions    string           `json:"instructions,omitempty"`
	Input           []responsesInput `json:"input"`
}

type effort struct {
	Effort string `json:"effort"`
}

type responsesTool struct {
	Type        string          `json:"type"`
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
	// Strict is on unless it is sent, and would make every optional argument a required one.
	Strict bool `json:"strict"`
}

type responsesInput struct {
	Type      string             `json:"type"`
	ID        string             `json:"id,omitempty"`
	Role      chat.Role          `json:"role,omitempty"`
	Phase     string             `json:"phase,omitempty"`
	Status    string             `json:"status,omitempty"`
	Content   []responsesContent `json:"content,omitempty"`
	CallID    string             `json:"call_id,omitempty"`
	Name      string             `json:"name,omitempty"`
	Arguments string             `json:"arguments,omitempty"`
	Output    string             `json:"output,omitempty"`
	Summary   json.RawMessage    `json:"summary,omitempty"`
	Encrypted string             `json:"encrypted_content,omitempty"`
}

type responsesContent struct {
	Type        string     `json:"type"`
	Text        string     `json:"text"`
	Annotations []struct{} `json:"annotations,omitzero"`
}

func (api responses) request(c conversation, with adjustments) (string, []byte, error) {
	wire := responsesRequest{
		Model: api.model, MaxOutputTokens: with.outputTokens, Stream: true, Reasoning: effort{api.effort}, Instructions: c.system,
	}
	if !with.noCacheKey {
		wire.CacheKey = digestOf(c.name) // a key may have 64 characters
	}
	if with.asksToCache { // OpenRouter takes no breakpoint on an item of a response
		wire.Cache = breakpoint
	}
	if !with.noEncryptedReasoning {
		wire.Include = []string{"reasoning.encrypted_content"}
	}
	for _, tool := range c.tools {
		wire.Tools = append(wire.Tools, responsesTool{
			Type: "function", Name: tool.Name, Description: tool.Description, Parameters: tool.InputSchema,
		})
	}
	for _, message := range c.messages {
		if message.Role == chat.Assistant {
			wire.Input = appendOutput(wire.Input, message)
			continue
		}
		at := len(wire.Input) // results go before any text of the person's since the calls
		for at > 0 && wire.Input[at-1].Role == chat.User {
			at--
		}
		for i, result := range message.Results {
			wire.Input = slices.Insert(wire.Input, at+i, responsesInput{Type: resultItem, CallID: result.CallID, Output: result.Text})
		}
		if !blank(message.Text) {
			wire.Input = append(wire.Input, responsesInput{
				Type: messageItem, Role: chat.User, Content: []responsesContent{{Type: "input_text", Text: message.Text}},
			})
		}
	}
	body, err := json.Marshal(wire)
	return "/responses", body, err
}

func appendOutput(input []responsesInput, message recalled) []responsesInput {
	for _, p := range message.pieces() {
		item := responsesInput{ID: p.ID}
		switch p.Type {
		case textBlock:
			item.Type, item.Role, item.Phase, item.Status = messageItem, chat.Assistant, p.Phase, "completed"
			item.Content = []responsesContent{{Type: "output_text", Text: p.text, Annotations: []struct{}{}}}
		case callBlock:
			item.Type, item.CallID, item.Name, item.Arguments = callItem, p.call.ID, p.call.Name, p.call.Arguments
		default:
			item.Type, item.Encrypted, item.Summary = reasoningItem, p.Data, p.Summary
			if !isPresent(p.Summary) {
				item.Summary = json.RawMessage("[]")
			}
		}
		input = append(input, item)
	}
	// Reasoning that led to nothing, because the answer was cut off, is refused.
	for input[len(input)-1].Type == reasoningItem {
		input = input[:len(input)-1]
	}
	return input
}
