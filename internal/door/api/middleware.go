package api

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/logging"
	"github.com/groundplan/groundplan/internal/base/telemetry"
)

// A proxy's request id is kept if it has the form of one, a UUID or a hex string, and so cannot be a token.
var requestIDForm = regexp.MustCompile(`^[0-9a-fA-F-]{8,36}$`)

// knownMethods keeps a caller's own word out of labels.
var knownMethods = []string{
	http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodOptions,
}

// isProbe reports whether the request is a health check, which no limit may refuse.
func isProbe(c echo.Context) bool { return c.Path() == "/healthz" || c.Path() == "/readyz" }

// observe gives a request its id, contains a panic, and reports the route, never the URL.
func (s *server) observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		started, id := time.Now(), c.Request().Header.Get(echo.HeaderXRequestID)
		if !requestIDForm.MatchString(id) {
			id = rand.Text()
		}
		method := c.Request().Method
		if !slices.Contains(knownMethods, method) {
			method = "OTHER"
		}
		observed, op := logging.WithRequestID(ctx(c), id), telemetry.Operation{}
		if !isProbe(c) {
			observed, op = telemetry.Start(telemetry.Continue(observed, c.Request().Header),
				telemetry.Request, method+" "+cmp.Or(c.Path(), "unknown"))
		}
		defer func() {
			op.End(strconv.Itoa(c.Response().Status), c.Response().Status >= http.StatusInternalServerError)
		}()
		c.SetRequest(c.Request().WithContext(observed))
		header := c.Response().Header()
		header.Set(echo.HeaderXRequestID, id)
		header.Set(echo.HeaderXContentTypeOptions, "nosniff")
		header.Set(echo.HeaderCacheControl, "no-store")

		if err := contained(next, c); err != nil {
			s.answerError(err, c)
		}
		s.Gate.Served(c.Request(), c.Response().Size)
		level := slog.LevelInfo
		if isProbe(c) && c.Response().Status == http.StatusOK {
			level = slog.LevelDebug
		}
		s.Log.LogAttrs(ctx(c), level, "request",
			slog.String("method", method), slog.String("route", c.Path()), slog.Int("status", c.Response().Status),
			slog.Float64("ms", float64(time.Since(started).Microseconds())/1000))
		return nil
	}
}

func contained(next echo.HandlerFunc, c echo.Context) (err error) {
	defer func() {
		if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // compared as net/http does
			panic(cause)
		} else if cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return next(c)
}

const callerKey = "caller"

// callerOf returns the request's caller. Without a credential that is the zero one, who may do nothing.
func callerOf(c echo.Context) account.Caller {
	caller, _ := c.Get(callerKey).(account.Caller)
	return caller
}

// admit lets a request through to an operation if its credential and parameters are in order.
func (s *server) admit(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		op, described := s.contract.operations[route{c.Request().Method, c.Path()}]
		if !described || isProbe(c) || c.Path() == webhookPath { // other doors, and a webhook, count their own
			return next(c)
		}
		c.Response().Status = op.success
		if op.public {
			if err := s.Gate.Anonymous(c.Request()); err != nil {
				return err
			}
			return next(c)
		}
		caller, err := s.Gate.Admit(c.Request(), s.Gate.Caller)
		if err != nil {
			return err
		}
		c.Set(callerKey, caller)
		if op.scope != "" {
			if err := caller.Require(op.scope); err != nil {
				return err
			}
		}
		if err := op.checkParameters(c); err != nil {
			return err
		}
		return next(c)
	}
}
