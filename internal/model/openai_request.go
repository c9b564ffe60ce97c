package model

import (
	"encoding/json"
	"strings"

	"github.com/groundplan/groundplan/internal/chat"
)

type openAIRequest struct {
	Model               string          `json:"model"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	Stream              bool            `json:"stream"`
	StreamOptions       streamOptions   `json:"stream_options"`
	Tools               []openAITool    `json:"tools,omitempty"`
	Messages            []openAIMessage `json:"messages"`
}

type streamOptions struct {
	IncludeUsage bool `json:"include_usage"`
}

// openAITool is a tool or, with an ID, a call of one.
type openAITool struct {
	ID       string         `json:"id,omitempty"`
	Type     string         `json:"type"`
	Function openAIFunction `json:"function"`
}

type openAIFunction struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
	Arguments   string          `json:"arguments,omitempty"`
}

type openAIMessage struct {
	Role             string       `json:"role"`
	Content          string       `json:"content"`
	ReasoningContent string       `json:"reasoning_content,omitempty"`
	Reasoning        string       `json:"reasoning,omitempty"`
	Calls            []openAITool `json:"tool_calls,omitempty"`
	CallID           string       `json:"tool_call_id,omitempty"`
}

func (m *openAIModel) request(request chat.Request) openAIRequest {
	wire := openAIRequest{
		Model: m.name, Stream: true, StreamOptions: streamOptions{IncludeUsage: true}, Messages: openAIMessages(request),
	}
	// OpenAI's reasoning models refuse the older name; some compatible servers ignore the newer.
	if strings.Contains(m.options.URL, "api.openai.com/") || strings.Contains(m.options.URL, ".azure.com/") {
		wire.MaxCompletionTokens = m.options.MaxOutputTokens
	} else {
		wire.MaxTokens = m.options.MaxOutputTokens
	}
	for _, tool := range request.Tools {
		wire.Tools = append(wire.Tools, openAITool{
			Type: "function", Function: openAIFunction{Name: tool.Name, Description: tool.Description, Parameters: tool.InputSchema},
		})
	}
	return wire
}

// openAIMessages merges neighbours of one role, results first: many chat templates insist that roles alternate.
func openAIMessages(request chat.Request) []openAIMessage {
	wire := make([]openAIMessage, 0, len(request.Messages)+1)
	if !blank(request.System) {
		wire = append(wire, openAIMessage{Role: "system", Content: request.System})
	}
	var open openAIMessage
	flush := func() {
		if open.Content != "" || len(open.Calls) > 0 {
			wire = append(wire, open)
		}
	}
	for _, message := range request.Messages {
		if blank(message.Text) && len(message.Calls) == 0 && len(message.Results) == 0 {
			continue
		}
		if open.Role != string(message.Role) {
			flush()
			open = openAIMessage{Role: string(message.Role)}
		}
		for _, result := range message.Results {
			wire = append(wire, openAIMessage{Role: "tool", CallID: result.CallID, Content: result.Text})
		}
		if !blank(message.Text) {
			if open.Content != "" {
				open.Content += "\n\n"
			}
			open.Content += message.Text
		}
		kept := nativeOf(message, openAIProvider)
		open.ReasoningContent += kept.ReasoningContent
		open.Reasoning += kept.Reasoning
		for _, call := range message.Calls {
			open.Calls = append(open.Calls, openAITool{
				ID: call.ID, Type: "function", Function: openAIFunction{Name: callName(call), Arguments: objectOrEmpty(call.Arguments)},
			})
		}
	}
	flush()
	return wire
}
