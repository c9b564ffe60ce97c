package turn

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/chat"
)

// textEvery is how often streamed text is stored and sent on.
const textEvery = 50 * time.Millisecond

type turnData struct {
	Turn    uuid.UUID `json:"turn"`
	Status  Status    `json:"status,omitempty"`
	Reason  Reason    `json:"reason,omitempty"`
	Message string    `json:"message,omitempty"`
}

type textData struct {
	Turn uuid.UUID `json:"turn"`
	Step int       `json:"step"`
	Text string    `json:"text,omitempty"`
}

// TextOf joins the text of some text.delta events, given their data.
func TextOf(deltas []string) string {
	var text strings.Builder
	for _, data := range deltas {
		var delta textData
		_ = json.Unmarshal([]byte(data), &delta) // it was written from the same type
		text.WriteString(delta.Text)
	}
	return text.String()
}

const waitsForRateLimit = "rate-limited"

type waitData struct {
	Turn    uuid.UUID `json:"turn"`
	Step    int       `json:"step"`
	Reason  string    `json:"reason"`
	Seconds int       `json:"seconds"`
	RetryAt time.Time `json:"retryAt"`
	Message string    `json:"message"`
}

// waitingEvent says why, and for how long, the turn waits before it asks the model again.
func (r *run) waitingEvent(after chat.Failure, wait time.Duration) plan.Event {
	data := waitData{Turn: r.lease.Turn, Step: r.steps + 1, Seconds: int(math.Ceil(wait.Seconds())), RetryAt: time.Now().Add(wait).UTC()}
	why := "The model's provider is overloaded or not answering"
	data.Reason = "unavailable"
	if after == chat.RateLimited {
		data.Reason, why = waitsForRateLimit, "The model is rate-limited"
	}
	data.Message = fmt.Sprintf("%s, trying again in %d s.", why, data.Seconds)
	return plan.NewEvent(plan.TurnWaiting, data)
}

type callData struct {
	Turn uuid.UUID `json:"turn"`
	Step int       `json:"step"`
	ShownCall
}

func endedEvent(turn uuid.UUID, status Status, reason Reason) plan.Event {
	return plan.NewEvent(plan.TurnEnded, turnData{turn, status, reason.Code(), reason.Explain()})
}

// textStream stores a step's text as it comes, a few pieces at a time, without holding up the model.
type textStream struct {
	mu      sync.Mutex
	pending strings.Builder
	wake    chan struct{}
	stop    chan struct{}
	done    <-chan error
	begun   bool
}

func (r *run) streamText(ctx context.Context) *textStream {
	stream := &textStream{wake: make(chan struct{}, 1), stop: make(chan struct{})}
	step := r.steps + 1
	stream.done = task.Start(func() error {
		for {
			select {
			case <-stream.wake:
			case <-stream.stop:
				return nil
			}
			if err := r.write(ctx, Write{Events: stream.take(r.lease.Turn, step)}); err != nil {
				return err
			}
			select {
			case <-time.After(textEvery):
			case <-stream.stop:
				return nil
			}
		}
	})
	return stream
}

func (t *textStream) add(text string) {
	t.mu.Lock()
	t.pending.WriteString(text)
	t.begun = true
	t.mu.Unlock()
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

// take returns the event, if any, for the text that has not been stored.
func (t *textStream) take(turn uuid.UUID, step int) []plan.Event {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pending.Len() == 0 {
		return nil
	}
	defer t.pending.Reset()
	return []plan.Event{plan.NewEvent(plan.TextDelta, textData{turn, step, t.pending.String()})}
}

// close waits for the write in progress, and reports one that failed.
func (t *textStream) close() error {
	close(t.stop)
	return <-t.done
}
