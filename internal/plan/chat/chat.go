// Package chat is the one small interface behind which model providers stand.
package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"time"
)

// Model is a language model that can call tools.
type Model interface {
	// Name is PROVIDER/MODEL.
	Name() string
	// Reply streams one answer, calling onText with each piece of its visible text. It makes one
	// request and never retries. Unless ctx ended, its error is an *Error.
	Reply(ctx context.Context, request Request, onText func(string)) (Reply, error)
}

// Request is a whole conversation. It starts and ends with a User message; two of one role may follow each other.
type Request struct {
	System   string
	Tools    []Tool
	Messages []Message
	// Conversation is the same for requests that extend one another, so that a provider can send them to one cache.
	Conversation string
}

// Tool is a tool that the model may call.
type Tool struct {
	Name        string
	Description string
	InputSchema json.RawMessage
}

// Role is who speaks.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// Message is one side's part. A User's has Results, Text or both; an Assistant's has Text, Calls or both.
type Message struct {
	Role    Role     `json:"role"`
	Text    string   `json:"text,omitempty"`
	Calls   []Call   `json:"calls,omitempty"`
	Results []Result `json:"results,omitempty"`
	// Native is what the provider needs back beyond Text and Calls, such as thinking blocks and their
	// order. A message is valid without it, and with another model's.
	Native json.RawMessage `json:"native,omitempty"`
}

// Call is the model's call of a tool. ID is unique within a conversation. Arguments is what the model
// wrote, which may not be JSON.
type Call struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Result answers a Call of the message before.
type Result struct {
	CallID  string `json:"callId"`
	Text    string `json:"text"`
	IsError bool   `json:"isError,omitempty"`
}

// Stop is why a reply ended.
type Stop string

// The reasons to stop.
const (
	Finished Stop = "finished" // with or without calls
	CutOff   Stop = "cut-off"  // by the limit on output or by the context window; the last call may be incomplete
	Refused  Stop = "refused"
)

// Usage is tokens. Input excludes what was read from or written to the cache.
type Usage struct {
	Input, Output, CacheRead, CacheWrite int
}

// Total is every token that was processed.
func (u Usage) Total() int { return u.Input + u.Output + u.CacheRead + u.CacheWrite }

// Reply is the model's answer. With an error, only Usage may be set.
type Reply struct {
	Message Message
	Stop    Stop
	Usage   Usage
}

// Failure is what can be done about an error.
type Failure string

// The failures.
const (
	Transient   Failure = "transient" // an outage, an overload, or a stream that broke or stalled
	RateLimited Failure = "rate-limited"
	Overlong    Failure = "overlong"  // the conversation does not fit the context window
	Rejected    Failure = "rejected"  // the key, the model's name or the request; asking again will not help
	NoAnswer    Failure = "no-answer" // it was empty, or ended for a reason that means nothing to us
	// StaleReasoning refuses the Native of some message. The conversation can go on without any.
	StaleReasoning Failure = "stale-reasoning"
	// Adjusted refuses the form of the request. The Model has changed that, so the same Request can be made at once.
	Adjusted Failure = "adjusted"
)

// Error is a failed request.
type Error struct {
	Failure    Failure
	Cause      string // in our own words, such as "status 529"
	Detail     string // the provider's words, without our key. They are for the operator, not for accounts.
	RetryAfter time.Duration
}

func (e *Error) Error() string {
	if e.Detail == "" {
		return fmt.Sprintf("%s (%s)", e.Failure, e.Cause)
	}
	return fmt.Sprintf("%s (%s): %s", e.Failure, e.Cause, e.Detail)
}
