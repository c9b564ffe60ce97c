package modelfake

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/groundplan/groundplan/internal/plan/chat"
)

type anthropic struct{}

type anthropicBlock struct {
	Type, Text, Thinking, Signature, ID, Name, Content string

	Input   json.RawMessage
	CallID  string    `json:"tool_use_id"`
	IsError bool      `json:"is_error"`
	Cache   *struct{} `json:"cache_control"`
}

type anthropicRequest struct {
	Model     string
	MaxTokens int `json:"max_tokens"`
	Stream    bool
	Output    struct{ Effort string } `json:"output_config"`
	System    []anthropicBlock
	Tools     []struct {
		Name, Description string
		Schema            json.RawMessage `json:"input_schema"`
		Cache             *struct{}       `json:"cache_control"`
	}
	Messages []struct {
		Role    chat.Role
		Content []anthropicBlock
	}
}

func (anthropic) parse(body []byte) (request Request, turns []turn, err error) {
	var wire anthropicRequest
	if err := json.Unmarshal(body, &wire); err != nil {
		return request, nil, err
	}
	if wire.Model == "" || wire.MaxTokens < 1 || !wire.Stream {
		return request, nil, errors.New("model, max_tokens and stream are required")
	}
	breakpoints := 0
	count := func(cache *struct{}) {
		if cache != nil {
			breakpoints++
		}
	}
	for _, tool := range wire.Tools {
		count(tool.Cache)
		request.Tools = append(request.Tools, chat.Tool{Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema})
	}
	var system turn
	for _, block := range wire.System {
		count(block.Cache)
		err = errors.Join(err, block.addTo(&system))
	}
	request.System, request.Effort, request.OutputTokens = system.Text, wire.Output.Effort, wire.MaxTokens
	request.prefix = digest(request.System, request.Tools...)
	for i, message := range wire.Messages {
		if len(message.Content) == 0 || (message.Role != chat.User && message.Role != chat.Assistant) {
			return request, nil, fmt.Errorf("message %d is empty or has an unknown role", i)
		}
		t := extend(&turns, message.Role)
		t.prefix = cmp.Or(t.prefix, request.prefix)
		for _, block := range message.Content {
			count(block.Cache)
			err = errors.Join(err, block.addTo(t))
			block.Cache = nil
			request.prefix = digest(request.prefix, block)
		}
	}
	if breakpoints > maxCacheMarks {
		err = errors.Join(err, errTooManyCacheMarks)
	}
	return request, turns, err
}

func (b anthropicBlock) addTo(t *turn) error {
	switch b.Type {
	case "text":
		if blank(b.Text) {
			return errors.New("text content blocks must be non-empty")
		}
		t.say(b.Text)
	case "thinking":
		if b.Signature != sign(t.prefix+b.Thinking) || b.Cache != nil {
			return errBoundElsewhere
		}
		t.thinking = b.Thinking
	case "redacted_thinking":
	case "tool_use":
		if !validName.MatchString(b.ID) {
			return fmt.Errorf("tool_use id %q is invalid", b.ID)
		}
		t.Calls = append(t.Calls, chat.Call{ID: b.ID, Name: b.Name, Arguments: string(b.Input)})
	case "tool_result":
		if b.IsError && b.Content == "" {
			return errors.New("content cannot be empty if is_error is true")
		}
		return t.answer(chat.Result{CallID: b.CallID, Text: b.Content, IsError: b.IsError})
	default:
		return fmt.Errorf("unknown block type %q", b.Type)
	}
	return nil
}

var anthropicErrors = map[int]string{
	400: "invalid_request_error", 401: "authentication_error", 402: "billing_error", 403: "permission_error",
	404: "not_found_error", 413: "request_too_large", 429: "rate_limit_error", 529: "overloaded_error",
}

func (anthropic) fail(w http.ResponseWriter, status int, message string) {
	sendError(w, status, object{"type": "error", "error": object{"type": cmp.Or(anthropicErrors[status], "api_error"), "message": message}})
}

func (anthropic) overlong() string { return "prompt is too long: 210000 tokens > 200000 maximum" }

func (anthropic) begin(w http.ResponseWriter, step Step, request Request) {
	send(w, "message_start", object{"message": object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": "scripted", "content": []object{},
		"usage": object{"input_tokens": step.Tokens, "output_tokens": 1},
	}})
	send(w, "ping", object{})
	index := 0
	if step.Thinking != "" {
		signature := object{"type": "signature_delta", "signature": sign(request.prefix + step.Thinking)}
		sendBlock(w, index, object{"type": "thinking", "thinking": ""}, append(deltas("thinking_delta", "thinking", step.Thinking), signature))
		index++
	}
	if step.Text != "" {
		sendBlock(w, index, object{"type": "text", "text": ""}, deltas("text_delta", "text", step.Text))
	}
}

func (anthropic) finish(w http.ResponseWriter, step Step, request Request) {
	first, stop := min(len(step.Thinking), 1)+min(len(step.Text), 1), "end_turn"
	for i, call := range step.Calls {
		start := object{"type": "tool_use", "id": newCallID(step, request), "name": call.Name, "input": object{}}
		sendBlock(w, first+i, start, deltas("input_json_delta", "partial_json", call.Arguments))
		stop = "tool_use"
	}
	stop = step.ending(stop, "max_tokens", "refusal")
	send(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": OutputTokens}})
	send(w, "message_stop", object{})
}

func deltas(kind, field, text string) []object {
	var all []object
	for _, piece := range pieces(text) {
		all = append(all, object{"type": kind, field: piece})
	}
	return all
}

func sendBlock(w http.ResponseWriter, index int, start object, rest []object) {
	send(w, "content_block_start", object{"index": index, "content_block": start})
	for _, delta := range rest {
		send(w, "content_block_delta", object{"index": index, "delta": delta})
	}
	send(w, "content_block_stop", object{"index": index})
}
