package api

import (
	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/strictjson"
	"github.com/groundplan/groundplan/internal/plan/tool"
)

func (s *server) ListTools(c echo.Context) error {
	return answer(c, api.ToolList{Tools: mapSlice(s.Tools.List(callerOf(c), nil), func(t *tool.Tool) api.Tool {
		return api.Tool{Name: t.Name, Description: t.Description, InputSchema: t.InputSchema}
	})})
}

// CallTool leaves the arguments to the registry, whose refusal is one that a model can act on.
func (s *server) CallTool(c echo.Context, id api.PlanID, name string) error {
	arguments, err := readBody(c, maxBodyBytes)
	if err != nil {
		return err
	}
	if arguments, err = strictjson.Object(arguments); err != nil {
		return err
	}
	result, err := s.Tools.Run(ctx(c), callerOf(c).As(account.Model), tool.Request{Plan: id, Tool: name, Arguments: arguments})
	if err != nil {
		return err
	}
	if refused, is := result.(tool.Refused); is && refused.RetryAfter > 0 {
		refused.Fault().SetRetryAfter(c.Response().Header())
	}
	return answer(c, result)
}
