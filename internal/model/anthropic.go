package model

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/groundplan/groundplan/internal/chat"
)

type anthropicModel struct {
	name     string
	options  Options
	messages anthropic.MessageService
}

func newAnthropic(name string, o Options) *anthropicModel {
	settings := []option.RequestOption{
		option.WithoutEnvironmentDefaults(), option.WithoutOpenTelemetry(),
		option.WithBaseURL(o.URL + "/"), option.WithMaxRetries(0),
	}
	if o.Key != "" {
		settings = append(settings, option.WithAPIKey(o.Key))
	}
	return &anthropicModel{name: name, options: o, messages: anthropic.NewClient(settings...).Messages}
}

func (m *anthropicModel) Name() string { return m.options.Model }

func (m *anthropicModel) Reply(ctx context.Context, request chat.Request, onText func(string)) (chat.Reply, error) {
	body, err := encode(m.request(request))
	if err != nil {
		return chat.Reply{}, err
	}
	x := newExchange(ctx, m.options.Stall)
	defer x.end()
	stream := m.messages.NewStreaming(x.ctx, anthropic.MessageNewParams{},
		option.WithHTTPClient(x), option.WithRequestBody("application/json", body))
	defer func() { _ = stream.Close() }()

	answer := anthropicAnswer{onText: onText}
	for stream.Next() {
		event := stream.Current()
		if event.Type == "message_stop" {
			break
		}
		answer.add(&event)
	}
	if reported, ok := errors.AsType[*anthropic.Error](stream.Err()); ok {
		return chat.Reply{Usage: answer.usage}, streamFailure([]byte(reported.RawJSON()))
	}
	if answer.stop == "" {
		return chat.Reply{Usage: answer.usage}, x.failure(ctx, stream.Err())
	}
	reply := answer.reply()
	completeCalls(&reply, request.Messages)
	return reply, nil
}

// anthropicAnswer gathers a stream's events.
type anthropicAnswer struct {
	onText func(string)
	blocks []*streamedBlock
	stop   anthropic.StopReason
	usage  chat.Usage
}

type streamedBlock struct {
	index                           int64
	kind, id, name, signature, data string
	content                         strings.Builder // text, thinking or arguments
}

func (a *anthropicAnswer) add(event *anthropic.MessageStreamEventUnion) {
	switch event.Type {
	case "message_start":
		u := &event.Message.Usage
		a.count(u.InputTokens, u.OutputTokens, u.CacheReadInputTokens, u.CacheCreationInputTokens)
	case "message_delta":
		u := &event.Usage
		a.count(u.InputTokens, u.OutputTokens, u.CacheReadInputTokens, u.CacheCreationInputTokens)
		if event.Delta.StopReason != "" {
			a.stop = event.Delta.StopReason
		}
	case "content_block_start":
		start := &event.ContentBlock
		block := &streamedBlock{
			index: event.Index, kind: start.Type, id: start.ID, name: start.Name, signature: start.Signature, data: start.Data,
		}
		a.blocks = append(a.blocks, block)
		a.write(block, start.Text+start.Thinking)
	case "content_block_delta":
		for _, block := range slices.Backward(a.blocks) {
			if block.index == event.Index {
				block.signature += event.Delta.Signature
				a.write(block, event.Delta.Text+event.Delta.Thinking+event.Delta.PartialJSON)
				break
			}
		}
	}
}

func (a *anthropicAnswer) write(block *streamedBlock, piece string) {
	block.content.WriteString(piece)
	if block.kind == textBlock && piece != "" && a.onText != nil {
		a.onText(piece)
	}
}

// count takes running totals, of which an event may leave some out.
func (a *anthropicAnswer) count(input, output, cacheRead, cacheWrite int64) {
	a.usage = chat.Usage{
		Input: max(a.usage.Input, tokens(input)), Output: max(a.usage.Output, tokens(output)),
		CacheRead: max(a.usage.CacheRead, tokens(cacheRead)), CacheWrite: max(a.usage.CacheWrite, tokens(cacheWrite)),
	}
}

func (a *anthropicAnswer) reply() chat.Reply {
	reply := chat.Reply{Message: chat.Message{Role: chat.Assistant}, Stop: chat.Finished, Usage: a.usage}
	switch a.stop {
	case anthropic.StopReasonMaxTokens, anthropic.StopReasonModelContextWindowExceeded, anthropic.StopReasonPauseTurn:
		reply.Stop = chat.CutOff
	case anthropic.StopReasonRefusal:
		reply.Stop = chat.Refused
	}
	var parts []part
	thought := false
	for _, block := range a.blocks {
		content := block.content.String()
		switch block.kind {
		case textBlock:
			reply.Message.Text += content
			parts = append(parts, part{Type: textBlock, TextBytes: len(content)})
		case callBlock:
			reply.Message.Calls = append(reply.Message.Calls, chat.Call{ID: block.id, Name: block.name, Arguments: content})
			parts = append(parts, part{Type: callBlock})
		case thinkingBlock, redactedBlock:
			if block.signature == "" && block.data == "" && reply.Stop != chat.Finished {
				continue // cut off before it was signed, so it would be refused
			}
			thought = true
			parts = append(parts, part{Type: block.kind, Thinking: content, Signature: block.signature, Data: block.data})
		}
	}
	if thought {
		reply.Message.Native = native{Provider: anthropicProvider, Parts: parts}.encode()
	}
	return reply
}
