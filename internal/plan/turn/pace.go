package turn

import (
	"context"
	"encoding/json"
	"time"

	"github.com/groundplan/groundplan/internal/plan"
)

// Pace says how a running turn is getting on, to someone who has not followed its events.
type Pace struct {
	// Elapsed is how long it has run, and Silence how long it is since it last did anything.
	Elapsed, Silence time.Duration
	// Retries counts the requests for its present step that have failed.
	Retries int
	// RetryIn is how long it still waits before the next, and IsRateLimited says whether that is why.
	RetryIn       time.Duration
	IsRateLimited bool
	// AwaitsTool says that the silence is not the model's.
	AwaitsTool bool
}

// LastActivity is what a store knows of a running turn's pace. Its ages are by the database's clock.
type LastActivity struct {
	TurnAge, EventAge time.Duration
	// Event is the turn's latest.
	Event plan.Event
	// Waits counts those since its last step was stored.
	Waits int
}

// Pace returns that of a running turn, which Get or List returned.
func (s *Service) Pace(ctx context.Context, h *plan.Handle, turn Turn) (Pace, error) {
	ref, err := h.For(plan.Reading)
	if err != nil {
		return Pace{}, err
	}
	last, err := s.Store.LastActivity(ctx, Ref{ref, turn.ID})
	pace := Pace{Elapsed: last.TurnAge, Silence: last.EventAge, Retries: last.Waits, AwaitsTool: last.Event.Type == plan.ToolCalled}
	if last.Event.Type == plan.TurnWaiting {
		var waiting waitData
		_ = json.Unmarshal([]byte(last.Event.Data), &waiting) // it was written from the same type
		wait := time.Duration(waiting.Seconds) * time.Second
		pace.RetryIn, pace.Silence = max(0, wait-last.EventAge), max(0, last.EventAge-wait)
		pace.IsRateLimited = waiting.Reason == waitsForRateLimit
	}
	return pace, err
}
