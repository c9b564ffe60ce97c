package modelfake

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/plan/chat"
)

// responses is OpenAI's Responses API, for a caller that must not store conversations there.
type responses struct{}

type responsesItem struct {
	Type, ID, Role, Name, Arguments, Output string

	CallID    string `json:"call_id"`
	Encrypted string `json:"encrypted_content"`
	Summary   *[]struct{}
	Content   []struct{ Type, Text string }
}

type responsesRequest struct {
	Model, Instructions string
	Stream              bool
	Store               *bool
	Include             []string
	OutputTokens        int       `json:"max_output_tokens"`
	CacheKey            string    `json:"prompt_cache_key"`
	Cache               *struct{} `json:"cache_control"`
	Reasoning           struct{ Effort string }
	Tools               []struct {
		Type, Name, Description string
		Parameters              json.RawMessage
		Strict                  *bool
	}
	Input []responsesItem
}

const (
	// CodeTool is the one through which Codex calls all others. Its Arguments are JavaScript.
	CodeTool = "exec"

	encryptedMark = "encrypted:"
	maxCacheKey   = 64
)

func (responses) parse(body []byte) (request Request, turns []turn, err error) {
	var wire responsesRequest
	if err := json.Unmarshal(body, &wire); err != nil {
		return request, nil, err
	}
	if wire.Model == "" || !wire.Stream || wire.Store == nil || *wire.Store || !slices.Contains(wire.Include, "reasoning.encrypted_content") {
		return request, nil, errors.New("model, stream, store: false and the encrypted reasoning are required")
	}
	request = Request{System: wire.Instructions, Effort: wire.Reasoning.Effort, OutputTokens: wire.OutputTokens, CacheKey: wire.CacheKey}
	if len(wire.CacheKey) > maxCacheKey { // OpenAI's answer, as many public repositories record it
		return request, nil, refusal("Invalid 'prompt_cache_key': string too long. Expected a string with maximum length 64.")
	}
	if wire.Cache != nil { // which is OpenRouter's own, for Claude
		if !strings.HasPrefix(wire.Model, "anthropic/") {
			return request, nil, refusal("Unknown parameter: 'cache_control'.")
		}
		request.CacheMarks = []string{"request"}
	}
	for _, tool := range wire.Tools {
		// The SDK's FunctionToolParam requires strict. With it on, a schema may have no optional member.
		if tool.Type != "function" || tool.Strict == nil || *tool.Strict {
			return request, nil, fmt.Errorf("tool %q must be a function that is not strict", tool.Name)
		}
		request.Tools = append(request.Tools, chat.Tool{Name: tool.Name, Description: tool.Description, InputSchema: tool.Parameters})
	}
	for i, item := range wire.Input {
		if item.Type == "reasoning" && (i+1 == len(wire.Input) || wire.Input[i+1].ID == "") {
			return request, nil, refusal("Item '" + item.ID + "' of type 'reasoning' was provided without its required following item.")
		}
		err = errors.Join(err, item.addTo(&turns))
	}
	return request, turns, err
}

func (item responsesItem) addTo(turns *[]turn) error {
	switch item.Type {
	case "message":
		kind := map[string]string{"user": "input_text", "assistant": "output_text"}[item.Role]
		for _, content := range item.Content {
			if content.Type != kind {
				return fmt.Errorf("a message of the role %q cannot hold %q", item.Role, content.Type)
			}
			extend(turns, chat.Role(item.Role)).say(content.Text)
		}
	case "reasoning":
		// OpenAI's answer to reasoning that is sent back without its content, as many public repositories record it.
		if item.Encrypted == "" {
			return refusal("Item with id '" + item.ID + "' not found. Items are not persisted when `store` is set to false.")
		}
		thinking, isOurs := strings.CutPrefix(item.Encrypted, encryptedMark)
		if !isOurs || item.Summary == nil {
			return refusal("invalid_encrypted_content")
		}
		extend(turns, chat.Assistant).thinking = thinking
	case "function_call":
		t := extend(turns, chat.Assistant)
		t.Calls = append(t.Calls, chat.Call{ID: item.CallID, Name: item.Name, Arguments: item.Arguments})
	case "function_call_output":
		return extend(turns, chat.User).answer(chat.Result{CallID: item.CallID, Text: item.Output})
	default:
		return fmt.Errorf("unknown item type %q", item.Type)
	}
	return nil
}

func (responses) fail(w http.ResponseWriter, status int, message string) {
	completions{}.fail(w, status, message)
}

func (responses) overlong() string { return "Your input exceeds the context window of this model." }

func (responses) begin(w http.ResponseWriter, step Step, _ Request) {
	send(w, "response.created", object{"response": object{"status": "in_progress", "error": nil, "output": []object{}}})
	done := func(item object) { send(w, "response.output_item.done", object{"item": item}) }
	if step.Thinking != "" {
		// The SDK's ResponseReasoningItemParam warns that the content is not whole until the item is done.
		send(w, "response.output_item.added", object{"item": object{"type": "reasoning", "id": "rs_1", "encrypted_content": "enc"}})
		done(object{"type": "reasoning", "id": "rs_1", "summary": []object{}, "encrypted_content": encryptedMark + step.Thinking})
	}
	for _, piece := range pieces(step.Text) {
		send(w, "response.output_text.delta", object{"delta": piece})
	}
	if step.Text != "" {
		done(object{"type": "message", "id": "msg_1", "role": "assistant", "content": []object{{"type": "output_text", "text": step.Text}}})
	}
}

func (responses) finish(w http.ResponseWriter, step Step, request Request) {
	for i, call := range step.Calls {
		if call.Name == CodeTool {
			send(w, "response.output_item.done", object{"item": object{
				"type": "custom_tool_call", "call_id": newCallID(step, request), "name": call.Name, "input": call.Arguments,
			}})
			continue
		}
		send(w, "response.function_call_arguments.delta", object{"delta": call.Arguments})
		send(w, "response.output_item.done", object{"item": object{
			"type": "function_call", "id": fmt.Sprint("fc_", i), "call_id": newCallID(step, request), "name": call.Name, "arguments": call.Arguments,
		}})
	}
	usage := object{"input_tokens": step.Tokens, "output_tokens": OutputTokens, "total_tokens": step.Tokens + OutputTokens}
	event, response := "response.completed", object{"id": "resp_1", "error": nil, "usage": usage}
	if reason := step.ending("", "max_output_tokens", "content_filter"); reason != "" {
		event, response["incomplete_details"] = "response.incomplete", object{"reason": reason}
	}
	send(w, event, object{"response": response})
}
