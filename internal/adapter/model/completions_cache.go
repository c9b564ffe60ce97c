package model

import (
	"encoding/json"

	"github.com/groundplan/groundplan/internal/plan/chat"
)

// completionContent is a message's text. One with a cache breakpoint is sent as a part, the only form that can hold it.
type completionContent struct {
	text     string
	isMarked bool
}

// MarshalJSON implements json.Marshaler.
func (c completionContent) MarshalJSON() ([]byte, error) {
	if c.isMarked {
		return json.Marshal([]anthropicBlock{{Type: textBlock, Text: c.text, Cache: breakpoint}})
	}
	return json.Marshal(c.text)
}

// markForCache sets the breakpoints without which Claude caches nothing: after the system prompt, which covers the tools,
// and where this request and the one before it end. They are on parts, and not on the request, because Claude looks only 20
// blocks back from a breakpoint for the last request's entry, and one step may add more.
func markForCache(messages []completionMessage) {
	endsLeft := 2
	for i := len(messages) - 1; i >= 0; i-- {
		message := &messages[i]
		isEnd := endsLeft > 0 && (i == len(messages)-1 || messages[i+1].Role == string(chat.Assistant))
		if isEnd {
			endsLeft--
		}
		message.Content.isMarked = (isEnd || message.Role == systemRole) && !blank(message.Content.text)
	}
}
