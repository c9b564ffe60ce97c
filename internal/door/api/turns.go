package api

import (
	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/plan/turn"
)

func (s *server) StartTurn(c echo.Context, id api.PlanID, params api.StartTurnParams) error {
	request, err := bind[api.TurnRequest](s, c)
	if err != nil {
		return err
	}
	return s.startTurn(c, id, request.Message, params.IdempotencyKey)
}

func (s *server) StartReviewTurn(c echo.Context, id api.PlanID, params api.StartReviewTurnParams) error {
	if _, err := bind[noFields](s, c); err != nil {
		return err
	}
	return s.startTurn(c, id, tool.ReviewTask, params.IdempotencyKey)
}

func (s *server) startTurn(c echo.Context, id api.PlanID, message, idempotencyKey string) error {
	return onPlan(s, c, id, plan.Conversing, func(h *plan.Handle) (api.TurnAnswer, error) {
		started, err := s.Turns.Start(ctx(c), h, message, idempotencyKey)
		return api.TurnAnswer{Turn: toTurn(started)}, err
	})
}

func (s *server) ListTurns(c echo.Context, id api.PlanID, params api.ListTurnsParams) error {
	return onPlan(s, c, id, plan.Reading, func(h *plan.Handle) (api.TurnList, error) {
		turns, next, err := s.Turns.List(ctx(c), h, params.Cursor)
		return api.TurnList{Turns: mapSlice(turns, toTurn), Cursor: next}, err
	})
}

func (s *server) GetTurn(c echo.Context, id api.PlanID, turnID api.TurnID) error {
	return onPlan(s, c, id, plan.Reading, func(h *plan.Handle) (api.TurnAnswer, error) {
		found, err := s.Turns.Get(ctx(c), h, turnID)
		return api.TurnAnswer{Turn: toTurn(found)}, err
	})
}

func (s *server) CancelTurn(c echo.Context, id api.PlanID, turnID api.TurnID) error {
	return onPlan(s, c, id, plan.Writing, func(h *plan.Handle) (api.TurnAnswer, error) {
		cancelled, err := s.Turns.Cancel(ctx(c), h, turnID)
		return api.TurnAnswer{Turn: toTurn(cancelled)}, err
	})
}

func (s *server) GetUsage(c echo.Context) error {
	days, err := s.Turns.Usage(ctx(c), callerOf(c))
	if err != nil {
		return err
	}
	storage, err := s.Plans.Storage(ctx(c), callerOf(c))
	if err != nil {
		return err
	}
	usage := s.toUsage(days)
	usage.StoredBytes, usage.StorageLimit = storage.Used, storage.Limit
	return answer(c, usage)
}

func (s *server) toUsage(days []turn.DayUsage) api.AccountUsage {
	return api.AccountUsage{
		DailyLimit: s.Turns.Limits.DailyTokens, Days: mapSlice(days, func(day turn.DayUsage) api.DayUsage { return api.DayUsage(day) }),
	}
}

func toTurn(t turn.Turn) api.Turn {
	return api.Turn{
		ID: t.ID, Status: api.TurnStatus(t.Status), Reason: api.TurnReason(t.Reason.Code()), Explanation: t.Reason.Explain(), Message: t.Message,
		Usage:      api.TokenUsage{Input: t.Usage.Input, Output: t.Usage.Output, CacheRead: t.Usage.CacheRead, CacheWrite: t.Usage.CacheWrite},
		AfterEvent: t.AfterEvent, CreatedAt: t.CreatedAt, EndedAt: orZero(t.EndedAt), ContentWithheld: t.Withheld, StartedBy: api.Member{Login: t.Starter.Login},
		Steps: mapSlice(t.Steps, func(step turn.Step) api.Step {
			return api.Step{Text: step.Text, Calls: mapSlice(step.Calls, toToolCall)}
		}),
	}
}

func toToolCall(call turn.ShownCall) api.ToolCall {
	return api.ToolCall{
		Call: call.Call, Tool: call.Tool, Arguments: call.Arguments, Status: call.Status, Reason: call.Reason, Revision: call.Revision,
		Unread: mapSlice(call.Unread, func(u tool.Unread) api.Unread { return api.Unread{Index: u.Index, Reason: string(u.Reason)} }),
	}
}
