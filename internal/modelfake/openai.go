package modelfake

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/groundplan/groundplan/internal/chat"
)

type openAI struct{}

type openAITool struct {
	ID       string
	Function struct {
		Name, Description, Arguments string
		Parameters                   json.RawMessage
	}
}

type openAIRequest struct {
	Model         string
	Stream        bool
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	Tools    []openAITool
	Messages []struct {
		Role, Content string
		Reasoning     string       `json:"reasoning_content"`
		Calls         []openAITool `json:"tool_calls"`
		CallID        string       `json:"tool_call_id"`
	}
}

func (openAI) authorized(header http.Header) bool {
	return header.Get("Authorization") == "Bearer "+Key
}

func (openAI) parse(body []byte) (request Request, turns []turn, err error) {
	var wire openAIRequest
	if err := json.Unmarshal(body, &wire); err != nil {
		return request, nil, err
	}
	if wire.Model == "" || !wire.Stream || !wire.StreamOptions.IncludeUsage {
		return request, nil, errors.New("model, stream and include_usage are required")
	}
	for _, tool := range wire.Tools {
		f := tool.Function
		request.Tools = append(request.Tools, chat.Tool{Name: f.Name, Description: f.Description, InputSchema: f.Parameters})
	}
	for i, message := range wire.Messages {
		if message.Role != "tool" && blank(message.Content) && len(message.Calls) == 0 {
			return request, nil, fmt.Errorf("message %d is empty", i)
		}
		switch message.Role {
		case "system":
			request.System += message.Content
		case "tool":
			err = errors.Join(err, extend(&turns, chat.User).answer(chat.Result{CallID: message.CallID, Text: message.Content}))
		case "user", "assistant":
			t := extend(&turns, chat.Role(message.Role))
			t.say(message.Content)
			t.thinking = message.Reasoning
			for _, call := range message.Calls {
				t.Calls = append(t.Calls, chat.Call{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
			}
		default:
			return request, nil, fmt.Errorf("message %d has an unknown role", i)
		}
	}
	return request, turns, err
}

func (o openAI) fail(w http.ResponseWriter, status int, message string) {
	detail := object{"type": "invalid_request_error", "message": message, "param": nil, "code": nil}
	switch {
	case message == o.overlong():
		detail["code"] = "context_length_exceeded"
	case status == http.StatusUnauthorized:
		detail["code"] = "invalid_api_key"
	case status == http.StatusTooManyRequests:
		detail["type"], detail["code"] = "requests", "rate_limit_exceeded"
	case status >= http.StatusInternalServerError:
		detail["type"] = "server_error"
	}
	sendError(w, status, object{"error": detail})
}

func (openAI) overlong() string { return "This model's maximum context length is 128000 tokens." }

func (openAI) begin(w http.ResponseWriter, step Step) {
	sendDelta(w, object{"role": "assistant", "content": ""})
	for _, piece := range pieces(step.Thinking) {
		sendDelta(w, object{"reasoning_content": piece})
	}
	for _, piece := range pieces(step.Text) {
		sendDelta(w, object{"content": piece})
	}
}

func (openAI) finish(w http.ResponseWriter, step Step) {
	stop := "stop"
	for i, call := range step.Calls {
		sendDelta(w, object{"tool_calls": []object{{
			"index": i, "id": newCallID(step), "type": "function", "function": object{"name": call.Name, "arguments": ""},
		}}})
		for _, piece := range pieces(call.Arguments) {
			sendDelta(w, object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}})
		}
		stop = "tool_calls"
	}
	stop = cmp.Or(map[chat.Stop]string{chat.CutOff: "length", chat.Refused: "content_filter"}[step.Stop], stop)
	send(w, "", object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": stop}}})
	send(w, "", object{"choices": []object{}, "usage": object{"prompt_tokens": step.Tokens, "completion_tokens": OutputTokens}})
	_, _ = io.WriteString(w, "data: [DONE]\n\n")
}

func sendDelta(w http.ResponseWriter, delta object) {
	send(w, "", object{"object": "chat.completion.chunk", "choices": []object{{"index": 0, "delta": delta, "finish_reason": nil}}})
}
