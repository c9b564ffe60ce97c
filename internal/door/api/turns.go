package api

import (
	"net/http"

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
	if _, err := bind[struct{}](s, c); err != nil {
		return err
	}
	return s.startTurn(c, id, tool.ReviewTask, params.IdempotencyKey)
}

func (s *server) startTurn(c echo.Context, id api.PlanID, message, idempotencyKey string) error {
	h, err := s.open(c, id, plan.Conversing)
	if err != nil {
		return err
	}
	started, err := s.Turns.Start(ctx(c), h, message, idempotencyKey)
	if err != nil {
		return err
	}
	return answer(c, http.StatusAccepted, api.TurnAnswer{Turn: toTurn(started)})
}

func (s *server) ListTurns(c echo.Context, id api.PlanID, params api.ListTurnsParams) error {
	h, err := s.open(c, id, plan.Reading)
	if err != nil {
		return err
	}
	turns, next, err := s.Turns.List(ctx(c), h, params.Cursor)
	if err != nil {
		return err
	}
	return ok(c, api.TurnList{Turns: mapSlice(turns, toTurn), Cursor: next})
}

func (s *server) GetTurn(c echo.Context, id api.PlanID, turnID api.TurnID) error {
	h, err := s.open(c, id, plan.Reading)
	if err != nil {
		return err
	}
	found, err := s.Turns.Get(ctx(c), h, turnID)
	if err != nil {
		return err
	}
	return ok(c, api.TurnAnswer{Turn: toTurn(found)})
}

func (s *server) CancelTurn(c echo.Context, id api.PlanID, turnID api.TurnID) error {
	h, err := s.open(c, id, plan.Writing)
	if err != nil {
		return err
	}
	cancelled, err := s.Turns.Cancel(ctx(c), h, turnID)
	if err != nil {
		return err
	}
	return ok(c, api.TurnAnswer{Turn: toTurn(cancelled)})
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
	return ok(c, usage)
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
		Call: call.Call, Tool: call.Tool, Arguments: call.Arguments, Status: call.Status, Reason: call.Reason,
		Unread: mapSlice(call.Unread, func(u tool.Unread) api.Unread { return api.Unread{Index: u.Index, Reason: string(u.Reason)} }),
	}
}
