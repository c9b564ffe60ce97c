package modelfake

import (
	"encoding/json"
	"errors"
	"fmt"
)

// completionContent is the content of a message of Chat Completions: a string, or parts of text that may have cache_control.
type completionContent struct {
	Text string
	// marks counts the cache breakpoints. It is not encoded, since they are no part of what thinking is bound to.
	marks int
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *completionContent) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &c.Text) == nil {
		return nil
	}
	var parts []struct {
		Type, Text string
		Cache      *struct{ Type string } `json:"cache_control"`
	}
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	for _, part := range parts {
		c.Text += part.Text
		switch {
		case part.Type != "text":
			return fmt.Errorf("unknown part type %q", part.Type)
		case part.Cache == nil:
		case part.Cache.Type != "ephemeral":
			return errors.New("cache_control.type: Input should be 'ephemeral'")
		case part.Text == "":
			return errors.New("cache_control cannot be set for empty text blocks")
		default:
			c.marks++
		}
	}
	return nil
}

// cacheMarks returns the position and the role of the message of each breakpoint.
func (wire completionRequest) cacheMarks() (marks []string) {
	for i, message := range wire.Messages {
		for range message.Content.marks {
			marks = append(marks, fmt.Sprint(i, " ", message.Role))
		}
	}
	return marks
}

// checkCacheMarks holds breakpoints to Anthropic's limit, which OpenRouter's guide to prompt caching repeats, at a server that
// passes them on. Any other refuses the member, as servers with strict schemas do.
func (c completions) checkCacheMarks(marks []string) error {
	switch {
	case len(marks) > 0 && !c.takesCacheMarks:
		return refusal("cache_control: Extra inputs are not permitted")
	case len(marks) > maxCacheMarks:
		return errTooManyCacheMarks
	}
	return nil
}

const maxCacheMarks = 4

var errTooManyCacheMarks = errors.New("a maximum of 4 blocks with cache_control may be provided")
