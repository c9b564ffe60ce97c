package api

import (
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/account/signin"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// statusClientLeft is logged, as nginx does, for a caller who hung up before the answer.
const statusClientLeft = 499

// answerError encodes every error of a route.
func (s *server) answerError(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	if ctx(c).Err() != nil {
		c.Response().WriteHeader(statusClientLeft)
		return
	}
	failure := fault.Explain(ctx(c), s.Log.With("route", c.Path()), asFault(err))
	failure.SetRetryAfter(c.Response().Header())
	status, body := failure.Code.Status(), toError(failure, err)
	if routing, ok := errors.AsType[*echo.HTTPError](err); ok && routing.Code == http.StatusMethodNotAllowed {
		status = routing.Code
	}
	if status == http.StatusUnauthorized {
		c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
	}
	if r := c.Request(); strings.Contains(r.Header.Get(echo.HeaderAccept), echo.MIMETextHTML) && !strings.HasPrefix(r.URL.Path, "/api/") {
		_, isNoRoute := errors.AsType[*echo.HTTPError](err)
		s.ShowError(c.Response(), r, status, failure, isNoRoute, signin.RestartOf(err))
		return
	}
	c.Response().Status = status
	_ = answer(c, body)
}

// asFault puts the router's own errors in our words.
func asFault(err error) error {
	routing, isRouting := errors.AsType[*echo.HTTPError](err)
	switch {
	case !isRouting:
	case routing.Code == http.StatusNotFound:
		return fault.New(fault.NotFound, "There is no such route. /openapi.json lists them.")
	case routing.Code == http.StatusMethodNotAllowed:
		return fault.Invalid("", "The route does not take this method. The Allow header lists those it does.")
	case routing.Code == http.StatusBadRequest:
		return fault.Invalid("", "A parameter is malformed, or given more than once.")
	}
	return err
}

// toError encodes a fault, with what else the error behind it has to tell.
func toError(failure *fault.Error, err error) api.Error {
	body := api.Error{Error: api.ErrorCode(failure.Code), Message: failure.Message, Field: failure.Field}
	if stale, ok := errors.AsType[*plan.StaleError](err); ok {
		body.Revision = stale.Current
	}
	if refusal, ok := errors.AsType[*source.Refusal](err); ok && (failure.Code == fault.GitHubRefused || failure.Code == fault.GitHubDown) {
		body.Error, body.Reason, body.Detail = api.ErrorCodeGithubUnavailable, api.Reason(refusal.Reason), api.Policy(refusal.Detail)
		if refusal.Reason == source.RepositoryUnavailable {
			body.Reason = api.ReasonNotFound
		}
	}
	if failure.Code == fault.Internal {
		body.Message = "Something went wrong here. The X-Request-Id header finds it in the log."
	}
	return body
}
