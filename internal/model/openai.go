package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"

	"github.com/groundplan/groundplan/internal/chat"
)

type openAIModel struct {
	name        string
	options     Options
	completions openai.ChatCompletionService
}

func newOpenAI(name string, o Options) *openAIModel {
	settings := []option.RequestOption{option.WithBaseURL(o.URL + "/"), option.WithMaxRetries(0)}
	if o.Key != "" {
		settings = append(settings, option.WithAPIKey(o.Key))
	}
	// Unlike a client, a service reads nothing from the environment.
	return &openAIModel{name: name, options: o, completions: openai.NewChatCompletionService(settings...)}
}

func (m *openAIModel) Name() string { return m.options.Model }

func (m *openAIModel) Reply(ctx context.Context, request chat.Request, onText func(string)) (chat.Reply, error) {
	body, err := encode(m.request(request))
	if err != nil {
		return chat.Reply{}, err
	}
	x := newExchange(ctx, m.options.Stall)
	defer x.end()
	stream := m.completions.NewStreaming(x.ctx, openai.ChatCompletionNewParams{},
		option.WithHTTPClient(x), option.WithRequestBody("application/json", body))
	defer func() { _ = stream.Close() }()

	answer := openAIAnswer{onText: onText}
	for stream.Next() {
		chunk := stream.Current()
		answer.add(&chunk)
	}
	if reported, ok := errors.AsType[*ssestream.StreamError](stream.Err()); ok {
		return chat.Reply{Usage: answer.usage}, streamFailure(reported.Event.Data)
	}
	if answer.finish == "" || answer.finish == "error" || answer.finish == "abort" {
		return chat.Reply{Usage: answer.usage}, x.failure(ctx, stream.Err())
	}
	reply := answer.reply()
	completeCalls(&reply, request.Messages)
	return reply, nil
}

// openAIAnswer gathers a stream's chunks.
type openAIAnswer struct {
	onText                            func(string)
	text, reasoningContent, reasoning strings.Builder
	calls                             []*streamedCall
	refused                           bool
	finish                            string
	usage                             chat.Usage
}

type streamedCall struct {
	index     int64
	id, name  string
	arguments strings.Builder
}

func (a *openAIAnswer) add(chunk *openai.ChatCompletionChunk) {
	if u := &chunk.Usage; u.PromptTokens > 0 || u.CompletionTokens > 0 {
		cached := tokens(u.PromptTokensDetails.CachedTokens)
		a.usage = chat.Usage{Input: max(tokens(u.PromptTokens)-cached, 0), Output: tokens(u.CompletionTokens), CacheRead: cached}
	}
	if len(chunk.Choices) == 0 {
		return
	}
	a.finish = cmp.Or(chunk.Choices[0].FinishReason, a.finish)
	delta := &chunk.Choices[0].Delta
	a.refused = a.refused || delta.Refusal != ""
	if piece := delta.Content + delta.Refusal; piece != "" {
		a.text.WriteString(piece)
		if a.onText != nil {
			a.onText(piece)
		}
	}
	a.reasoningContent.WriteString(jsonString(delta.JSON.ExtraFields["reasoning_content"].Raw()))
	a.reasoning.WriteString(jsonString(delta.JSON.ExtraFields["reasoning"].Raw()))
	for i := range delta.ToolCalls {
		piece := &delta.ToolCalls[i]
		call := a.callOf(piece)
		call.id, call.name = cmp.Or(call.id, piece.ID), cmp.Or(call.name, piece.Function.Name)
		call.arguments.WriteString(piece.Function.Arguments)
	}
}

// callOf finds the call that a piece continues, or starts one. Some servers give every call one index,
// so a named piece also starts a call if its id or name is new, or if it opens arguments after whole ones.
func (a *openAIAnswer) callOf(piece *openai.ChatCompletionChunkChoiceDeltaToolCall) *streamedCall {
	for _, call := range slices.Backward(a.calls) {
		if call.index != piece.Index {
			continue
		}
		if piece.Function.Name == "" || call.name == "" {
			return call
		}
		another := piece.Function.Name != call.name || (piece.ID != "" && piece.ID != call.id) ||
			(strings.HasPrefix(piece.Function.Arguments, "{") && json.Valid([]byte(call.arguments.String())))
		if !another {
			return call
		}
		break
	}
	call := &streamedCall{index: piece.Index}
	a.calls = append(a.calls, call)
	return call
}

func (a *openAIAnswer) reply() chat.Reply {
	reply := chat.Reply{Message: chat.Message{Role: chat.Assistant, Text: a.text.String()}, Stop: chat.Finished, Usage: a.usage}
	switch {
	case a.refused || a.finish == "content_filter":
		reply.Stop = chat.Refused
	case a.finish == "length":
		reply.Stop = chat.CutOff
	}
	for _, call := range a.calls {
		reply.Message.Calls = append(reply.Message.Calls, chat.Call{ID: call.id, Name: call.name, Arguments: call.arguments.String()})
	}
	if a.reasoningContent.Len()+a.reasoning.Len() > 0 {
		reply.Message.Native = native{
			Provider: openAIProvider, ReasoningContent: a.reasoningContent.String(), Reasoning: a.reasoning.String(),
		}.encode()
	}
	return reply
}

// jsonString is empty for anything but a JSON string.
func jsonString(raw string) string {
	var text string
	if raw == "" || json.Unmarshal([]byte(raw), &text) != nil {
		return ""
	}
	return text
}
