package modelfake

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/plan/chat"
)

// Coding agents use far more of each API than the service does: system messages in the middle, built-in and deferred tools, code in the
// place of calls. So their requests are only read for what the model gets to see, and are held to no rules but the key and the order of turns.

// AgentURL is the base URL for coding agents. It takes Anthropic's Messages, OpenAI's Responses and Chat Completions, and Gemini's own API.
// Each message of a Request then has all its strings as its Text, the tools have only names, and System has the instructions.
func (s *Server) AgentURL() string { return s.url + "/agent" }

func (s *Server) routeAgents(routes *http.ServeMux) {
	for path, f := range map[string]format{
		"/v1/messages": anthropic{}, "/v1/responses": responses{}, "/v1/chat/completions": completions{}, "/v1beta/models/{call}": gemini{},
	} {
		routes.HandleFunc("POST /agent"+path, func(w http.ResponseWriter, r *http.Request) { s.serve(forAgents{f}, w, r) })
	}
}

// forAgents is a format that takes any agent's request.
type forAgents struct{ format }

type agentTool struct {
	Name                 string
	Function             struct{ Name string }
	Tools                []agentTool
	FunctionDeclarations []agentTool
}

type agentMessage struct {
	Role, Type string
	Tools      []agentTool
}

func (forAgents) parse(body []byte) (request Request, turns []turn, err error) {
	var wire struct {
		System, Instructions, SystemInstruction json.RawMessage
		Messages, Input, Contents               []json.RawMessage
		Tools                                   []agentTool
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return request, nil, err
	}
	request.System = stringsIn(wire.System) + stringsIn(wire.Instructions) + stringsIn(wire.SystemInstruction)
	for _, raw := range slices.Concat(wire.Messages, wire.Input, wire.Contents) {
		var message agentMessage
		err = errors.Join(err, json.Unmarshal(raw, &message))
		wire.Tools = append(wire.Tools, message.Tools...)
		role := chat.User
		if message.Role == "assistant" || message.Role == "model" || strings.HasSuffix(message.Type, "_call") {
			role = chat.Assistant
		}
		extend(&turns, role).say(stringsIn(raw))
	}
	request.Tools = namesOf(wire.Tools)
	return request, turns, err
}

func namesOf(tools []agentTool) (named []chat.Tool) {
	for _, tool := range tools {
		within := slices.Concat(tool.Tools, tool.FunctionDeclarations)
		if name := tool.Name + tool.Function.Name; name != "" && within == nil {
			named = append(named, chat.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)})
		}
		named = append(named, namesOf(within)...)
	}
	return named
}

// stringsIn returns all the strings of some JSON, each on a line.
func stringsIn(raw json.RawMessage) string {
	var text strings.Builder
	var walk func(value any)
	walk = func(value any) {
		switch value := value.(type) {
		case string:
			text.WriteString(value + "\n")
		case []any:
			for _, element := range value {
				walk(element)
			}
		case object:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				walk(value[key])
			}
		}
	}
	var value any
	_ = json.Unmarshal(raw, &value) // a member that is absent has no strings
	walk(value)
	return text.String()
}

// gemini is the answers of Gemini's own API, which only an agent calls.
type gemini struct{ completions }

func (gemini) begin(http.ResponseWriter, Step, Request) {}

func (gemini) finish(w http.ResponseWriter, step Step, _ Request) {
	var parts []object
	if step.Text != "" {
		parts = append(parts, object{"text": step.Text})
	}
	for _, call := range step.Calls {
		parts = append(parts, object{"functionCall": object{"name": call.Name, "args": json.RawMessage(call.Arguments)}})
	}
	send(w, "", object{
		"candidates":    []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": step.Tokens, "candidatesTokenCount": OutputTokens, "totalTokenCount": step.Tokens + OutputTokens},
	})
}
