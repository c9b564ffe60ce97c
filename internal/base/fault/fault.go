// Package fault names the ways in which a request can fail. Services return these errors, and each
// door encodes what Explain makes of them.
package fault

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"strconv"
	"time"
)

// Code is the kind of a failure, as the HTTP API spells it.
type Code string

// The codes.
const (
	InvalidRequest Code = "invalid-request"
	InvalidToken   Code = "invalid-token"
	Forbidden      Code = "forbidden"
	NotFound       Code = "not-found"
	Conflict       Code = "conflict"
	TooLarge       Code = "request-too-large"
	RateLimited    Code = "rate-limited"
	Unavailable    Code = "unavailable"
	// The API spells both of these "github-unavailable".
	GitHubRefused Code = "github-refused"
	GitHubDown    Code = "github-down" // or telling us to wait
	Internal      Code = "internal"
)

// statuses is the one table from a fault to its HTTP status.
var statuses = map[Code]int{
	InvalidRequest: http.StatusBadRequest,
	InvalidToken:   http.StatusUnauthorized,
	Forbidden:      http.StatusForbidden,
	NotFound:       http.StatusNotFound,
	Conflict:       http.StatusConflict,
	TooLarge:       http.StatusRequestEntityTooLarge,
	RateLimited:    http.StatusTooManyRequests,
	Unavailable:    http.StatusServiceUnavailable,
	GitHubRefused:  http.StatusConflict,
	GitHubDown:     http.StatusBadGateway,
	Internal:       http.StatusInternalServerError,
}

// Status is the code's HTTP status.
func (c Code) Status() int { return statuses[c] }

// Error is a failure whose Message may be shown to the caller.
type Error struct {
	Code       Code
	Message    string
	Field      string        // the input at fault, if there is one
	RetryAfter time.Duration // with a limit
	Cause      error         // for the log only
	// ForPrograms is the end of Message that only a program can act on, as when it names an argument. Pages leave it out.
	ForPrograms string
}

func (e *Error) Error() string {
	if e.Cause != nil {
		return e.Message + ": " + e.Cause.Error()
	}
	return e.Message
}

func (e *Error) Unwrap() error { return e.Cause }

// AdvisePrograms ends the message with a sentence that people are not shown.
func (e *Error) AdvisePrograms(format string, args ...any) *Error {
	e.ForPrograms = " " + fmt.Sprintf(format, args...)
	e.Message += e.ForPrograms
	return e
}

// New returns an error with a formatted message.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalid reports bad input in the named field.
func Invalid(field, format string, args ...any) *Error {
	return &Error{Code: InvalidRequest, Field: field, Message: fmt.Sprintf(format, args...)}
}

// Is reports whether err carries code.
func Is(err error, code Code) bool {
	f, ok := errors.AsType[*Error](err)
	return ok && f.Code == code
}

// Busy reports a limit on what may run at once, which a moment's wait will lift.
func Busy(format string, args ...any) *Error {
	return &Error{Code: RateLimited, Message: fmt.Sprintf(format, args...) + " Try again in a moment.", RetryAfter: time.Second}
}

// Faulter is an error of another package that knows which fault it is.
type Faulter interface {
	error
	Fault() *Error
}

// Explain returns what a caller may be told of an error, and logs what they may not. An error that is no
// fault is a bug, or work that ran out of time.
func Explain(ctx context.Context, log *slog.Logger, err error) *Error {
	explained, isFault := errors.AsType[*Error](err)
	if faulter, ok := errors.AsType[Faulter](err); ok {
		explained = faulter.Fault()
	} else if !isFault {
		explained = &Error{Code: Internal, Message: "Something went wrong here, or ran out of time. Try again shortly.", Cause: err}
	}
	switch {
	case explained.Cause == nil || errors.Is(ctx.Err(), context.Canceled):
	case explained.Code == Internal || explained.Code == Unavailable:
		log.ErrorContext(ctx, "request failed", "error", err)
	default:
		log.WarnContext(ctx, "request refused", "code", explained.Code, "cause", explained.Cause)
	}
	return explained
}

// SetRetryAfter says when to ask again, after a limit or an outage of ours.
func (e *Error) SetRetryAfter(header http.Header) {
	if e.RetryAfter > 0 || e.Code == RateLimited || e.Code == Unavailable {
		header.Set("Retry-After", strconv.Itoa(max(1, int(math.Ceil(e.RetryAfter.Seconds())))))
	}
}
