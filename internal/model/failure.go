package model

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/chat"
)

const maxRetryAfter = 24 * time.Hour

// Few servers have a code for these, so their words are matched too.
var (
	overlongSigns = []string{
		"prompt is too long", "exceed context limit", "request_too_large", // Anthropic
		"context_length_exceeded", "exceeds the context window", // OpenAI
		"maximum context length", "maximum model length", "context length is only", // vLLM
		"exceed_context_size", "exceeds the available context", "context size has been exceeded", // llama.cpp
		"exceeds the context length", "prompt too long", // Ollama
	}
	quotaSigns = []string{
		"insufficient_quota", "billing_error", "billing_hard_limit", "credit balance is too low", "spend_limit_reached",
	}
	rejectionSigns = []string{"invalid_request_error", "authentication_error", "permission_error", "not_found_error"}
)

func transient(cause string) *chat.Error { return &chat.Error{Failure: chat.Transient, Cause: cause} }

func mentions(body []byte, signs []string) bool {
	text := strings.ToLower(string(body))
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
}

// statusFailure classifies an HTTP error.
func statusFailure(status int, header http.Header, body []byte) *chat.Error {
	failure := &chat.Error{Failure: chat.Rejected, Cause: "status " + strconv.Itoa(status)}
	switch {
	case status == http.StatusPaymentRequired || mentions(body, quotaSigns):
		failure.Cause += ", quota exhausted"
	case status == http.StatusRequestEntityTooLarge || mentions(body, overlongSigns):
		failure.Failure = chat.Overlong
	case status == http.StatusRequestTimeout, status == http.StatusConflict, status == http.StatusTooManyRequests,
		status >= http.StatusInternalServerError:
		failure.Failure, failure.RetryAfter = chat.Transient, retryAfter(header, time.Now())
	}
	return failure
}

// streamFailure classifies an error event in a stream.
func streamFailure(event []byte) *chat.Error {
	failure := transient("an error in the stream")
	switch {
	case mentions(event, quotaSigns):
		failure.Failure, failure.Cause = chat.Rejected, "quota exhausted"
	case mentions(event, overlongSigns):
		failure.Failure = chat.Overlong
	case mentions(event, rejectionSigns):
		failure.Failure = chat.Rejected
	}
	return failure
}

// retryAfter reads milliseconds, seconds or a date. It is zero if there is none.
func retryAfter(header http.Header, now time.Time) time.Duration {
	if n, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && n > 0 {
		return time.Duration(min(n*float64(time.Millisecond), float64(maxRetryAfter)))
	}
	value := header.Get("Retry-After")
	if n, err := strconv.ParseFloat(value, 64); err == nil && n > 0 {
		return time.Duration(min(n*float64(time.Second), float64(maxRetryAfter)))
	}
	if date, err := http.ParseTime(value); err == nil {
		return min(max(date.Sub(now), 0), maxRetryAfter)
	}
	return 0
}

// encode returns a request's body. Only a tool's schema can make it fail.
func encode[T anthropicRequest | openAIRequest](request T) ([]byte, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return nil, &chat.Error{Failure: chat.Rejected, Cause: "a tool's schema is not JSON"}
	}
	return body, nil
}
