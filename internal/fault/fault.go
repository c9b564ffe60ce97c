// Package fault names the ways in which a request can fail. Services return these errors, and each
// door maps them once. An error without a code is a bug: it is logged, and shown generically.
package fault

import (
	"errors"
	"fmt"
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
)

// Status is the code's HTTP status.
func (c Code) Status() int {
	switch c {
	case InvalidRequest:
		return http.StatusBadRequest
	case InvalidToken:
		return http.StatusUnauthorized
	case Forbidden:
		return http.StatusForbidden
	case NotFound:
		return http.StatusNotFound
	case Conflict:
		return http.StatusConflict
	case TooLarge:
		return http.StatusRequestEntityTooLarge
	case RateLimited:
		return http.StatusTooManyRequests
	case Unavailable:
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

// Error is a failure whose Message may be shown to the caller.
type Error struct {
	Code       Code
	Message    string
	Field      string        // the input at fault, if there is one
	RetryAfter time.Duration // with RateLimited
	Cause      error         // for the log only
}

func (e *Error) Error() string {
	if e.Cause != nil {
		return e.Message + ": " + e.Cause.Error()
	}
	return e.Message
}

func (e *Error) Unwrap() error { return e.Cause }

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

// SetRetryAfter says when to ask again, if err is a limit or an outage.
func SetRetryAfter(header http.Header, err error) {
	if f, ok := errors.AsType[*Error](err); ok && (f.Code == RateLimited || f.Code == Unavailable) {
		header.Set("Retry-After", strconv.Itoa(max(1, int(math.Ceil(f.RetryAfter.Seconds())))))
	}
}
