package httpapi

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/source"
)

// statusClientLeft is logged, as nginx does, for a caller who hung up before the answer.
const statusClientLeft = 499

// answerError is the one place where an error becomes a status and a body.
func (s *server) answerError(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	if ctx(c).Err() != nil {
		c.Response().WriteHeader(statusClientLeft)
		return
	}
	status, body := describe(err)
	if expected, _ := errors.AsType[*fault.Error](err); status >= http.StatusInternalServerError && (expected == nil || expected.Cause != nil) {
		s.Log.ErrorContext(ctx(c), "request failed", "route", c.Path(), "error", err)
	}
	fault.SetRetryAfter(c.Response().Header(), err)
	if refusal, ok := errors.AsType[*source.Refusal](err); ok {
		setRetryAfter(c, refusal)
	}
	if status == http.StatusUnauthorized {
		c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
	}
	if r := c.Request(); strings.Contains(r.Header.Get(echo.HeaderAccept), echo.MIMETextHTML) && !strings.HasPrefix(r.URL.Path, "/api/") {
		s.ShowError(c.Response(), r, status, body.Message)
		return
	}
	_ = answer(c, status, body)
}

func setRetryAfter(c echo.Context, refusal *source.Refusal) {
	if refusal.RetryAfter > 0 {
		c.Response().Header().Set(echo.HeaderRetryAfter, strconv.Itoa(refusal.RetryAfter))
	}
}

func describe(err error) (status int, body api.Error) {
	if refusal, ok := errors.AsType[*source.Refusal](err); ok {
		return describeRefusal(refusal)
	}
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		body = api.Error{Error: api.ErrorCode(failure.Code), Message: failure.Message, Field: failure.Field}
		if stale, ok := errors.AsType[*plan.StaleError](err); ok {
			body.Revision = stale.Current
		}
		return failure.Code.Status(), body
	}
	if routing, ok := errors.AsType[*echo.HTTPError](err); ok {
		switch routing.Code {
		case http.StatusNotFound:
			return routing.Code, api.Error{Error: api.ErrorCodeNotFound, Message: "There is no such route. /openapi.json lists them."}
		case http.StatusMethodNotAllowed:
			return routing.Code, api.Error{Error: api.ErrorCodeInvalidRequest, Message: "The route does not take this method. The Allow header lists those it does."}
		case http.StatusBadRequest:
			return routing.Code, api.Error{Error: api.ErrorCodeInvalidRequest, Message: "A parameter is malformed, or given more than once."}
		}
	}
	return http.StatusInternalServerError, api.Error{Error: api.ErrorCodeInternal, Message: "Something went wrong here. The X-Request-Id header finds it in the log."}
}

func describeRefusal(refusal *source.Refusal) (int, api.Error) {
	if refusal.IsBusy() {
		return http.StatusTooManyRequests, api.Error{Error: api.ErrorCodeRateLimited, Message: refusal.Message}
	}
	body := api.Error{
		Error: api.ErrorCodeGithubUnavailable, Reason: api.Reason(refusal.Reason), Message: refusal.Message, Detail: api.Policy(refusal.Detail),
	}
	switch refusal.Reason {
	case source.InvalidArguments:
		return http.StatusBadRequest, api.Error{Error: api.ErrorCodeInvalidRequest, Message: refusal.Message, Field: refusal.Field}
	case source.RateLimited, source.Failed:
		return http.StatusBadGateway, body
	case source.RepositoryUnavailable:
		body.Reason = api.ReasonNotFound
	}
	return http.StatusConflict, body
}
