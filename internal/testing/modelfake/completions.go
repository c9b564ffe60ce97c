package modelfake

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/groundplan/groundplan/internal/plan/chat"
)

// completions is one server's Chat Completions.
type completions struct {
	overflow string // its words for a prompt that is too long
	// thinking returns the deltas that carry a step's thinking. It is nil for a server that shows none.
	thinking func(step Step, prefix string) []object
	check    func(completionRequest) error

	bindsThinking, signsCalls, shortIDs, cutsPrompt, takesCacheMarks bool
}

type completionTool struct {
	ID    string
	Extra struct {
		Google struct {
			Signature string `json:"thought_signature"`
		}
	} `json:"extra_content"`
	Function struct {
		Name, Description, Arguments string
		Parameters                   json.RawMessage
	}
}

type completionRequest struct {
	Model         string
	Stream        bool
	Effort        string `json:"reasoning_effort"`
	OutputTokens  int    `json:"max_tokens"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	Tools    []completionTool
	Messages []struct {
		Role           string
		Content        completionContent
		Reasoning      string                             `json:"reasoning_content"`
		PlainReasoning string                             `json:"reasoning"`
		Details        []struct{ Text, Signature string } `json:"reasoning_details"`
		Calls          []completionTool                   `json:"tool_calls"`
		CallID         string                             `json:"tool_call_id"`
	}
}

// prefix stands for all that is before a message.
func (wire completionRequest) prefix(message int) string {
	return digest(digest("", wire.Tools...), wire.Messages[:message]...)
}

func (c completions) parse(body []byte) (request Request, turns []turn, err error) {
	var wire completionRequest
	if err := json.Unmarshal(body, &wire); err != nil {
		return request, nil, err
	}
	if wire.Model == "" || !wire.Stream || !wire.StreamOptions.IncludeUsage {
		return request, nil, errors.New("model, stream and include_usage are required")
	}
	if c.check != nil {
		err = c.check(wire)
	}
	request = Request{Effort: wire.Effort, OutputTokens: wire.OutputTokens, CacheMarks: wire.cacheMarks()}
	err = errors.Join(err, c.checkCacheMarks(request.CacheMarks))
	if c.bindsThinking {
		request.prefix = wire.prefix(len(wire.Messages))
	}
	for _, tool := range wire.Tools {
		f := tool.Function
		request.Tools = append(request.Tools, chat.Tool{Name: f.Name, Description: f.Description, InputSchema: f.Parameters})
	}
	for i, message := range wire.Messages {
		if message.Role != "tool" && blank(message.Content.Text) && len(message.Calls) == 0 {
			return request, nil, fmt.Errorf("message %d is empty", i)
		}
		switch message.Role {
		case "system":
			request.System += message.Content.Text
		case "tool":
			err = errors.Join(err, extend(&turns, chat.User).answer(chat.Result{CallID: message.CallID, Text: message.Content.Text}))
		case "user", "assistant":
			t := extend(&turns, chat.Role(message.Role))
			t.say(message.Content.Text)
			t.thinking = strings.TrimSpace(message.Reasoning + message.PlainReasoning)
			for _, detail := range message.Details {
				t.thinking += detail.Text
			}
			if c.bindsThinking {
				t.prefix = wire.prefix(i)
			}
			for _, call := range message.Calls {
				t.Calls = append(t.Calls, chat.Call{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
			}
		default:
			return request, nil, fmt.Errorf("message %d has an unknown role", i)
		}
	}
	return request, turns, err
}

func (c completions) fail(w http.ResponseWriter, status int, message string) {
	detail := object{"type": "invalid_request_error", "message": message, "param": nil, "code": nil}
	switch {
	case status == http.StatusUnauthorized:
		detail["code"] = "invalid_api_key"
	case status == http.StatusTooManyRequests:
		detail["type"], detail["code"] = "requests", "rate_limit_exceeded"
	case status >= http.StatusInternalServerError:
		detail["type"] = "server_error"
	}
	sendError(w, status, object{"error": detail})
}

func (c completions) overlong() string { return c.overflow }

func (c completions) begin(w http.ResponseWriter, step Step, request Request) {
	sendDelta(w, object{"role": "assistant", "content": ""})
	if c.thinking != nil {
		for _, delta := range c.thinking(step, request.prefix) {
			sendDelta(w, delta)
		}
	}
	for _, piece := range pieces(step.Text) {
		sendDelta(w, object{"content": piece})
	}
}

func (c completions) finish(w http.ResponseWriter, step Step, request Request) {
	stop := "stop"
	if c.thinking == nil {
		step.Thinking = ""
	}
	for i, call := range step.Calls {
		id := newCallID(step, request)
		if c.shortIDs {
			id = id[len(id)-9:]
		}
		opening := object{"index": i, "id": id, "type": "function", "function": object{"name": call.Name, "arguments": ""}}
		if c.signsCalls && i == 0 {
			opening["extra_content"] = object{"google": object{"thought_signature": sign(id)}}
		}
		sendDelta(w, object{"tool_calls": []object{opening}})
		for _, piece := range pieces(call.Arguments) {
			sendDelta(w, object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}})
		}
		stop = "tool_calls"
	}
	stop = step.ending(stop, "length", "content_filter")
	send(w, "", object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": stop}}})
	send(w, "", object{"choices": []object{}, "usage": object{"prompt_tokens": step.Tokens, "completion_tokens": OutputTokens}})
	_, _ = io.WriteString(w, "data: [DONE]\n\n")
}

func sendDelta(w http.ResponseWriter, delta object) {
	send(w, "", object{"object": "chat.completion.chunk", "choices": []object{{"index": 0, "delta": delta, "finish_reason": nil}}})
}
