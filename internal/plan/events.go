package plan

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
)

// EventType is what happened.
type EventType string

// The events.
const (
	TurnStarted  EventType = "turn.started"
	TurnWaiting  EventType = "turn.waiting"
	TextDelta    EventType = "text.delta"
	TextReset    EventType = "text.reset"
	ToolCalled   EventType = "tool.called"
	ToolFinished EventType = "tool.finished"
	PlanSaved    EventType = "plan.saved"
	TurnEnded    EventType = "turn.ended"

	CommentCreated  EventType = "comment.created"
	CommentChanged  EventType = "comment.changed" // edited, deleted, resolved or reopened
	ReviewRequested EventType = "review.requested"
	ReviewSubmitted EventType = "review.submitted"
	ReviewDismissed EventType = "review.dismissed"
	SharingChanged  EventType = "plan.sharing-changed"
	StatusChanged   EventType = "plan.status-changed"
	StepChanged     EventType = "step.changed"
	WentStale       EventType = "plan.stale"
)

// Event is something that happened to a plan. A plan's events are numbered from 1, without gaps.
type Event struct {
	ID   int64
	Type EventType
	Data string // one line of JSON
	// By is the login of who caused it, for webhooks. To is the GitHub users whose webhooks get it even if they
	// follow no shared plan. Neither is stored with the event.
	By string
	To []int64
}

// NewEvent returns an event whose data is a struct of plain fields.
func NewEvent[Data any](kind EventType, data Data) Event {
	encoded, _ := json.Marshal(data)
	return Event{Type: kind, Data: string(encoded)}
}

func savedEvent(saved Revision) Event {
	return NewEvent(PlanSaved, struct {
		Revision int               `json:"revision"`
		Author   account.ActorKind `json:"author"`
	}{saved.Number, saved.Author.Kind})
}

func requestEvent(asked []Notice) Event {
	var data struct {
		Reviewers []string `json:"reviewers"`
	}
	var to []int64
	for _, notice := range asked {
		data.Reviewers, to = append(data.Reviewers, notice.To.Login), append(to, notice.To.GitHubID)
	}
	event := NewEvent(ReviewRequested, data)
	event.To = to
	return event
}

func statusEvent(before, now Status) Event {
	return NewEvent(StatusChanged, struct {
		Status   Status `json:"status"`
		Previous Status `json:"previousStatus"`
	}{now, before})
}

// ErrFenced refuses a write by a turn that has ended, or that another worker has taken over.
var ErrFenced = errors.New("the turn's lease is lost")

// Listener tells when a plan may have new events, on any replica.
type Listener interface {
	// Listen returns a channel that holds at most one signal, so that a slow reader holds nobody up.
	Listen(id ID) (changed <-chan struct{}, stop func())
}

// EventsPerRead is how many events Events returns at most.
const EventsPerRead = 200

// Events returns the events that follow the one with the id after.
func (h *Handle) Events(ctx context.Context, after int64) ([]Event, error) {
	if err := h.Require(Reading); err != nil || after == h.LastEvent {
		return nil, err
	}
	if after > h.LastEvent {
		return nil, fault.Invalid("", "There is no such event to go on from: the plan's last is %d.", h.LastEvent)
	}
	return h.service.Store.ListEvents(ctx, h.ref, after, EventsPerRead, h.Role == Owner)
}
