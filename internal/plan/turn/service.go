package turn

import (
	"context"
	_ "embed"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/chat"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/plan/tool"
)

// Instructions are the planner's, unless the operator gives others.
//
//go:embed instructions.md
var Instructions string

const (
	// MaxMessageChars bounds a person's message.
	MaxMessageChars = 100_000
	pageSize        = 20
)

// Limits bound turns.
type Limits struct {
	Steps         int
	Time          time.Duration
	Tokens        int
	DailyTokens   int64
	ContextTokens int
	PerAccount    int // turns at once
	Lease         time.Duration
	// Stall is how long the model may send nothing before it is asked again.
	Stall time.Duration
}

// Service starts, lists and runs turns.
type Service struct {
	Store    Store
	Accounts *account.Service
	Plans    *plan.Service
	Reviews  *review.Service
	Tools    *tool.Registry
	// Model is nil when none is configured.
	Model        chat.Model
	Instructions string
	Limits       Limits
	Log          *slog.Logger

	working atomic.Int64
}

// Working is how many turns this replica is running.
func (s *Service) Working() int { return int(s.working.Load()) }

// ErrNoModel refuses a turn where no model is configured.
var ErrNoModel = fault.New(fault.Conflict, "No model is configured. "+
	"Set GROUNDPLAN_MODEL (anthropic/NAME or openai/NAME) and GROUNDPLAN_MODEL_KEY, and GROUNDPLAN_MODEL_URL for a server of your "+
	"own. Everything else works without one.")

// Start queues a turn.
func (s *Service) Start(ctx context.Context, h *plan.Handle, message, idempotencyKey string) (Turn, error) {
	onPlan, err := h.For(plan.Conversing)
	if err != nil {
		return Turn{}, err
	}
	if strings.TrimSpace(message) == "" {
		return Turn{}, fault.Invalid("message", `"message" must not be empty.`)
	}
	if err := plan.CheckText("message", message, MaxMessageChars); err != nil {
		return Turn{}, err
	}
	if s.Model == nil {
		return Turn{}, ErrNoModel
	}
	if err := h.RequireRoom(ctx); err != nil {
		return Turn{}, err
	}
	ref, request := Ref{onPlan, uuid.New()}, plan.NewRequest(h.OwnKey(idempotencyKey), message)
	asked := Turn{Message: message, Starter: h.Caller().Actor.For}
	created, refusal := s.Store.CreateTurn(ctx, ref, asked, request, s.Limits.Lease, func(load Load) error { return s.admit(ctx, load) })
	if errors.Is(refusal, plan.ErrRepeated) {
		refusal = fault.New(fault.Conflict, "The plan has a turn running. Wait for it to end, or cancel it.")
	} else if !fault.Is(refusal, fault.RateLimited) {
		return created, refusal
	}
	earlier, digest, err := s.Store.TurnByRequest(ctx, ref.Ref, request.Key)
	if fault.Is(err, fault.NotFound) {
		return Turn{}, refusal
	}
	if err == nil {
		err = request.Matches(digest)
	}
	if err != nil {
		return Turn{}, err
	}
	return s.Get(ctx, h, earlier)
}

func (s *Service) admit(ctx context.Context, load Load) error {
	switch {
	case load.TokensToday >= s.Limits.DailyTokens:
		const day = 24 * time.Hour
		return limit.DailyTokens.Refuse(ctx, &fault.Error{
			Code: fault.RateLimited, Message: DailyLimit.Explain(), RetryAfter: time.Until(time.Now().Truncate(day).Add(day)),
		})
	case load.Running >= s.Limits.PerAccount:
		return limit.Turns.Refuse(ctx, fault.Busy("The account has %d turns running, which is the limit.", load.Running))
	}
	return nil
}

// Get returns a turn.
func (s *Service) Get(ctx context.Context, h *plan.Handle, turn uuid.UUID) (Turn, error) {
	ref, err := h.For(plan.Reading)
	if err != nil {
		return Turn{}, err
	}
	return s.find(ctx, h, Ref{ref, turn})
}

// WithTextSoFar adds to a running turn, which Get or List returned, the step that the model is writing.
func (s *Service) WithTextSoFar(ctx context.Context, h *plan.Handle, turn Turn) (Turn, error) {
	ref, err := h.For(plan.Reading)
	if err != nil || turn.EndedAt != nil {
		return turn, err
	}
	text, err := s.Store.UnfinishedText(ctx, Ref{ref, turn.ID})
	if text != "" {
		turn.Steps = append(turn.Steps, Step{Text: text})
	}
	return turn, err
}

// find returns a turn, unless it is not the caller's to know of.
func (s *Service) find(ctx context.Context, h *plan.Handle, ref Ref) (Turn, error) {
	found, err := s.Store.Turn(ctx, ref)
	if err == nil && found.UsedCheckout && (h.Role != plan.Owner || found.Starter.Account != h.Owner.Account) {
		return Turn{}, fault.New(fault.NotFound, "There is no such turn.")
	}
	return found, err
}

type position struct {
	Before int64 `json:"t"`
}

// List returns a page of turns, newest first, and the cursor of the next page, if any.
func (s *Service) List(ctx context.Context, h *plan.Handle, after string) ([]Turn, string, error) {
	ref, err := h.For(plan.Reading)
	if err != nil {
		return nil, "", err
	}
	at, err := cursor.Decode[position](after)
	if err != nil {
		return nil, "", err
	}
	turns, err := s.Store.ListTurns(ctx, ref, at.Before, pageSize+1, h.Role == plan.Owner)
	turns, next := cursor.Page(turns, pageSize, func(last Turn) position { return position{last.Number} })
	return turns, next, err
}

// Cancel ends a turn at once, wherever it runs: its worker can write nothing more. A turn that has
// ended stays as it is.
func (s *Service) Cancel(ctx context.Context, h *plan.Handle, turn uuid.UUID) (Turn, error) {
	ref, err := h.For(plan.Writing)
	if err != nil {
		return Turn{}, err
	}
	if _, err := s.find(ctx, h, Ref{ref, turn}); err != nil {
		return Turn{}, err
	}
	if _, err := h.Change(ctx, plan.Writing, s.stopping(turn, Cancelled, "")); err != nil {
		return Turn{}, err
	}
	cancelled, err := s.find(ctx, h, Ref{ref, turn})
	if !h.May(plan.Reading) {
		cancelled.Message, cancelled.Steps, cancelled.Withheld = "", nil, true
	}
	return cancelled, err
}

// stopping is the change that ends a turn from outside.
func (s *Service) stopping(id uuid.UUID, status Status, reason Reason) plan.Change {
	return func(ctx context.Context, tx *plan.Tx) (*plan.News, error) {
		wasRunning, err := s.Store.StopTurn(ctx, tx, id, status, reason)
		if !wasRunning {
			return plan.NoNews(), err
		}
		return plan.Tell(endedEvent(id, status, reason)), err
	}
}

// Usage returns the account's tokens by day, newest first.
func (s *Service) Usage(ctx context.Context, caller account.Caller) ([]DayUsage, error) {
	if err := caller.Require(account.Manage); err != nil {
		return nil, err
	}
	return s.Store.Usage(ctx, caller.Account)
}

// Recover queues again, until ctx ends, the turns of replicas that have died or stalled.
func (s *Service) Recover(ctx context.Context) {
	for tick := time.Tick(s.Limits.Lease / 10); ; {
		select {
		case <-tick:
			_ = s.Store.RequeueTurns(ctx, s.Limits.Lease) // readiness reports a database that is down
		case <-ctx.Done():
			return
		}
	}
}
