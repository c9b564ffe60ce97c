// Package turn runs planning turns: a person's message, and the model's steps until it has answered.
// Each step is stored before the next begins, so any replica can go on from the last one.
package turn

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/chat"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Status is where a turn stands.
type Status string

// The statuses.
const (
	Queued    Status = "queued"
	Running   Status = "running"
	Completed Status = "completed"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Reason is why a turn failed.
type Reason string

// The reasons.
const (
	StepLimit        Reason = "step-limit"
	TimeLimit        Reason = "time-limit"
	TokenLimit       Reason = "token-limit"
	DailyLimit       Reason = "daily-limit"
	ContextTooLong   Reason = "context-too-long"
	OutputTooLong    Reason = "output-too-long"
	ModelRefused     Reason = "model-refused"
	ModelUnavailable Reason = "model-unavailable"
	ModelRejected    Reason = "model-rejected"
	Interrupted      Reason = "interrupted"
	ModelSilent      Reason = "model-silent"
	AccessLost       Reason = "access-lost"
	// ModelRateLimited is ModelUnavailable with an explanation of its own; see Code.
	ModelRateLimited Reason = "model-rate-limited"
)

var explanations = map[Reason]string{
	StepLimit:  "The model used all the steps of one turn. What it saved is kept; send a message to let it go on.",
	TimeLimit:  "The turn ran out of time. What it saved is kept; send a message to let it go on.",
	TokenLimit: "The turn used all the tokens of one turn. What it saved is kept; send a message to let it go on.",
	DailyLimit: "The account has used its tokens for today. They return at midnight UTC.",
	ContextTooLong: "The message and the document do not fit the model's context. Shorten one, or have the operator " +
		"choose a larger model or raise the server's context length; the log says what the server reported.",
	OutputTooLong:    "The model's answer was cut off. Send a message to let it go on.",
	ModelRefused:     "The model declined to answer. Try putting it another way.",
	ModelUnavailable: "The model's provider is not answering. Send the message again shortly.",
	ModelRateLimited: "The model's provider has rate-limited this service for longer than the turn could wait. Send the message again later.",
	ModelSilent:      "The model gave no usable answer, several times over. Send a message to let it go on.",
	ModelRejected: "The model's provider refused the request. " +
		"The operator should check the model's name, key and quota; `groundplan doctor` tries them.",
	AccessLost:  "Whoever started the turn may no longer edit this plan or use this service, so it was ended. What it saved is kept.",
	Interrupted: "The turn was interrupted too many times. Send the message again.",
}

// Explain says what the reason means and what to do.
func (r Reason) Explain() string { return explanations[r] }

// Code is the reason as programs get it. To them a rate limit is one more way of being unavailable for a while.
func (r Reason) Code() Reason {
	if r == ModelRateLimited {
		return ModelUnavailable
	}
	return r
}

// Ref names a turn.
type Ref struct {
	plan.Ref
	Turn uuid.UUID
}

// Job asks a worker to run a turn, as the account that started it. Owner is the plan's.
type Job struct{ Account, Owner, Plan, Turn uuid.UUID }

// Turn is a message and what came of it. It holds no source.
type Turn struct {
	ID      uuid.UUID
	Number  int64 // orders a plan's turns
	Status  Status
	Reason  Reason
	Message string
	// Starter pays for it, and lends it their credential.
	Starter account.Member
	// UsedCheckout says that it read its starter's working tree, so that it is shown only to them, while they own the plan.
	UsedCheckout bool
	Steps        []Step
	Usage        chat.Usage
	// AfterEvent is the id of the plan's last event before the turn.
	AfterEvent int64
	CreatedAt  time.Time
	StartedAt  *time.Time
	EndedAt    *time.Time
	// Withheld says that Message and Steps are left empty, because the caller may not read them.
	Withheld bool
}

// Step is one answer of the model.
type Step struct {
	Text  string      `json:"text,omitempty"`
	Calls []ShownCall `json:"calls,omitempty"`
}

// ShownCall is what a tool was asked and, once it has finished, how it ended.
type ShownCall struct {
	Call      string `json:"call"`
	Tool      string `json:"tool"`
	Arguments string `json:"arguments,omitempty"` // as the model wrote them; left out when long
	Status    string `json:"status,omitempty"`
	Reason    string `json:"reason,omitempty"`
	// Unread are the refused ones among several reads.
	Unread []tool.Unread `json:"unread,omitempty"`
	// Revision is the one that the call saved, if it did.
	Revision int `json:"revision,omitempty"`
}

// Shown is the part of an Entry that people see: a step, or how the calls of the one before ended.
type Shown struct {
	Step     *Step       `json:"step,omitempty"`
	Finished []ShownCall `json:"finished,omitempty"`
}

// Steps puts a turn's shown parts together.
func Steps(parts []Shown) (steps []Step) {
	for _, part := range parts {
		if part.Step != nil {
			steps = append(steps, *part.Step)
		}
		for i, finished := range part.Finished {
			call := &steps[len(steps)-1].Calls[i]
			call.Status, call.Reason, call.Unread, call.Revision = finished.Status, finished.Reason, finished.Unread, finished.Revision
		}
	}
	return steps
}

// Entry is one stored message of a plan's conversation.
type Entry struct {
	Turn    uuid.UUID    `json:"turn"`
	Seq     int          `json:"seq"` // counts the plan's entries from 1
	Message chat.Message `json:"message"`
	// Opens is set for a person's message, and Briefing is the source that was put before it.
	Opens    bool   `json:"opens,omitempty"`
	Briefing string `json:"briefing,omitempty"`
	// Document is the plan as a person's message found it, unless an earlier entry shows that revision.
	Document string `json:"document,omitempty"`
	// Comments are the plan's open ones as a person's message found them, unless an earlier entry shows the same.
	Comments string `json:"comments,omitempty"`
	// HasSource says, for each result, whether it holds source.
	HasSource []bool    `json:"hasSource,omitempty"`
	Stop      chat.Stop `json:"stop,omitempty"`
	// Serves is the source in the entry, which counts as served once a model has answered a request that held it.
	Serves []source.Excerpt `json:"serves,omitempty"`
	// Credited is the last entry whose source has been counted, or never will be.
	Credited int `json:"credited,omitempty"`
	// Seen is the revision that the model has last been shown.
	Seen int `json:"seen"`
	Window
}

// Window is how much of the conversation is still sent: entries from First on, with tool output from Output on,
// copies of the plan from Documents on, and the model's reasoning from Reasoning on. It only ever narrows, so
// that between two narrowings each request extends the one before.
type Window struct {
	First     int `json:"first,omitempty"`
	Output    int `json:"output,omitempty"`
	Documents int `json:"documents,omitempty"`
	Reasoning int `json:"reasoning,omitempty"`
}

// Lease is a worker's right to write for a turn.
type Lease struct {
	Ref
	Epoch int
}

// Write is what a worker stores at once.
type Write struct {
	Entry  *Entry
	Shown  Shown
	Events []plan.Event
	Served []source.Excerpt
	// UsedCheckout marks the turn as one that has read a working tree.
	UsedCheckout bool
	// End, unless it is "", ends the turn, and notifies its starter.
	End    Status
	Reason Reason
}

// Load is how much an account is using.
type Load struct {
	Running     int
	TokensToday int64
}

// DayUsage is an account's tokens on one UTC day.
type DayUsage struct {
	Day    string
	Tokens int64
}

// Store keeps turns. A method that takes a Lease reports plan.ErrFenced once that is lost.
type Store interface {
	// CreateTurn stores a turn's message and starter, and queues its job in one transaction. It reports plan.ErrRepeated if the
	// plan has a turn that has not ended, or one with the request's key. admit may refuse it; an
	// account's turns are admitted one at a time.
	CreateTurn(ctx context.Context, ref Ref, asked Turn, request plan.Request, lease time.Duration, admit func(Load) error) (Turn, error)
	TurnByRequest(ctx context.Context, ref plan.Ref, key string) (id uuid.UUID, digest []byte, err error)
	Turn(ctx context.Context, ref Ref) (Turn, error)
	// ListTurns returns turns before a number, or all if that is 0, newest first.
	ListTurns(ctx context.Context, ref plan.Ref, before int64, limit int, withCheckout bool) ([]Turn, error)
	// TurnsThatUsedCheckout returns those of former owners, and the present one's if ownersToo is set.
	TurnsThatUsedCheckout(ctx context.Context, ref plan.Ref, ownersToo bool) ([]uuid.UUID, error)
	// StopTurn ends a turn from outside, unless it has ended. Its unfinished text becomes its last step.
	StopTurn(ctx context.Context, tx *plan.Tx, id uuid.UUID, status Status, reason Reason) (wasRunning bool, err error)
	// UnfinishedText returns what a running turn has streamed of the step that is not stored yet.
	UnfinishedText(ctx context.Context, ref Ref) (string, error)
	LastActivity(ctx context.Context, ref Ref) (LastActivity, error)
	Usage(ctx context.Context, owner account.ID) ([]DayUsage, error)

	// ClaimTurn reports fault.NotFound if the turn has ended or another worker holds it.
	ClaimTurn(ctx context.Context, ref Ref, lease time.Duration) (Lease, Turn, error)
	RenewLease(ctx context.Context, lease Lease, length time.Duration) error
	// RequeueTurns queues again the turns whose lease has run out.
	RequeueTurns(ctx context.Context, lease time.Duration) error
	Conversation(ctx context.Context, ref plan.Ref, most int) ([]Entry, error)
	// WriteTurn stores all of a Write but its events.
	WriteTurn(ctx context.Context, tx *plan.Tx, lease Lease, write Write) error
	// AddUsage needs no lease, since the tokens were spent. It returns the starter's total for the day.
	AddUsage(ctx context.Context, ref Ref, starter account.ID, usage chat.Usage) (int64, error)
}
