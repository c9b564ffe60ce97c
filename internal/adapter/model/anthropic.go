package model

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3/packages/ssestream"

	"github.com/groundplan/groundplan/internal/plan/chat"
)

// anthropic is the Messages API.
type anthropic struct{ model, effort string }

type anthropicEvent struct {
	Type    string
	Index   int64
	Message struct{ Usage anthropicUsage }
	Usage   anthropicUsage
	Block   struct{ Type, ID, Name, Text, Thinking, Signature, Data string } `json:"content_block"`
	Delta   struct {
		Text, Thinking, Signature string
		PartialJSON               string `json:"partial_json"`
		StopReason                string `json:"stop_reason"`
	}
}

type anthropicUsage struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
}

var anthropicStops = map[string]chat.Stop{
	"end_turn": chat.Finished, "tool_use": chat.Finished, "stop_sequence": chat.Finished, "refusal": chat.Refused,
	"max_tokens": chat.CutOff, "pause_turn": chat.CutOff,
}

func (anthropic) read(response *http.Response, onText func(string)) (answer, error) {
	stream, gathered := ssestream.NewStream[anthropicEvent](ssestream.NewDecoder(response), nil), anthropicAnswer{onText: onText}
	for stream.Next() && stream.Current().Type != "message_stop" {
		gathered.add(stream.Current())
	}
	got := gathered.answer()
	if reported, ok := errors.AsType[*ssestream.StreamError](stream.Err()); ok {
		return got, streamFailure(reported.Event.Data)
	}
	return got, checkEnding(gathered.stop, got.Stop, stream.Err())
}

// anthropicAnswer gathers a stream's events.
type anthropicAnswer struct {
	onText func(string)
	blocks []*streamedBlock
	stop   string
	usage  chat.Usage
}

type streamedBlock struct {
	index                int64
	kind, id, name, data string
	content, signature   strings.Builder // content is text, thinking or arguments
}

func (a *anthropicAnswer) add(event anthropicEvent) {
	switch event.Type {
	case "message_start":
		a.count(event.Message.Usage)
	case "message_delta":
		a.count(event.Usage)
		a.stop = cmp.Or(event.Delta.StopReason, a.stop)
	case "content_block_start":
		start := event.Block
		block := &streamedBlock{index: event.Index, kind: start.Type, id: start.ID, name: start.Name, data: start.Data}
		a.blocks = append(a.blocks, block)
		a.write(block, start.Text+start.Thinking, start.Signature)
	case "content_block_delta":
		for _, block := range slices.Backward(a.blocks) {
			if block.index == event.Index {
				a.write(block, event.Delta.Text+event.Delta.Thinking+event.Delta.PartialJSON, event.Delta.Signature)
				break
			}
		}
	}
}

func (a *anthropicAnswer) write(block *streamedBlock, content, signature string) {
	block.content.WriteString(content)
	block.signature.WriteString(signature)
	if block.kind == textBlock {
		a.onText(content)
	}
}

// count takes running totals, of which an event may leave some out.
func (a *anthropicAnswer) count(u anthropicUsage) {
	a.usage = chat.Usage{
		Input: max(a.usage.Input, tokens(u.Input)), Output: max(a.usage.Output, tokens(u.Output)),
		CacheRead: max(a.usage.CacheRead, tokens(u.CacheRead)), CacheWrite: max(a.usage.CacheWrite, tokens(u.CacheWrite)),
	}
}

func (a *anthropicAnswer) answer() answer {
	got := answer{Reply: chat.Reply{Stop: anthropicStops[a.stop], Usage: a.usage}}
	var parts []part
	for _, block := range a.blocks {
		content := block.content.String()
		switch block.kind {
		case textBlock:
			got.Message.Text += content
			parts = append(parts, part{Type: textBlock, TextBytes: len(content)})
		case callBlock:
			got.Message.Calls = append(got.Message.Calls, chat.Call{ID: block.id, Name: block.name, Arguments: content})
			parts = append(parts, part{Type: callBlock})
		case thinkingBlock, redactedBlock:
			if block.signature.Len() == 0 && block.data == "" && got.Stop != chat.Finished {
				continue // cut off before it was signed, so it would be refused
			}
			got.kept.Bound = true
			parts = append(parts, part{Type: block.kind, Thinking: content, Signature: block.signature.String(), Data: block.data})
		}
	}
	got.kept.Parts = parts
	return got
}
