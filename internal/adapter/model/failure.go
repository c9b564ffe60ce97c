package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/base/retryafter"
	"github.com/groundplan/groundplan/internal/plan/chat"
)

const maxRetryAfter = 24 * time.Hour

// Causes that decide what happens next.
const (
	endedEarly     = "the stream ended early"
	quotaExhausted = "quota exhausted"
)

func anyOf(signs ...string) *regexp.Regexp {
	return regexp.MustCompile("(?i)" + strings.Join(signs, "|"))
}

// Few servers have a code for these, so their words are matched too.
var (
	overlongSigns = anyOf(
		"prompt (is )?too long", "exceed context limit", "request_too_large", // Anthropic, Ollama
		"input is too long",                                           // Bedrock
		"context[_ ]length[_ ]exceeded", "exceeds the context window", // OpenAI
		"input token count.* exceeds the maximum",                         // Gemini
		"maximum (context|model|prompt) length", "context length is only", // vLLM, OpenRouter, DeepSeek, Mistral, xAI
		"reduce the length of the messages",                                                      // Groq
		"exceed_context_size", "exceeds the available context", "context size has been exceeded", // llama.cpp
		"(exceeds|greater than|longer than) the (model's )?context length", // Ollama, LM Studio, Together
		"context window exceed", "exceeded model token limit", // LiteLLM, MiniMax, Kimi
	)
	// beyondAnyMinuteSigns are of a 429 for one request that is larger than a whole minute's allowance.
	beyondAnyMinuteSigns = anyOf("request too large for") // OpenAI, Groq
	quotaSigns           = anyOf("insufficient_quota", "billing_error", "billing_hard_limit", "credit balance is too low", "spend_limit_reached")
	// staleReasoningSigns refuse what the server itself attached to an earlier answer.
	staleReasoningSigns = anyOf(
		"invalid .?signature.? in .?thinking", "invalid .?data.? in .?redacted_thinking", "blocks .*cannot be modified", // Anthropic
		"invalid_encrypted_content", "items are not persisted", "provided without its required", // OpenAI
		"(invalid|corrupted) thought.signature", // Gemini
	)
	rateLimitSigns = anyOf("rate_limit", "resource_exhausted", `"code": ?429`)
	rejectionSigns = anyOf(
		"invalid_request_error", "authentication_error", "permission_error", "not_found_error", "invalid_prompt",
		`"code": ?4(0[0-4]|22)\b`, // OpenRouter gives the status that it could no longer send
	)
	policySigns = anyOf(`"code": ?"\w+_policy\w*"`) // OpenAI
)

func transient(cause string) *chat.Error { return &chat.Error{Failure: chat.Transient, Cause: cause} }

// statusFailure classifies an HTTP error.
func statusFailure(status int, header http.Header, body []byte) *chat.Error {
	failure := &chat.Error{Failure: chat.Rejected, Cause: "status " + strconv.Itoa(status), Detail: messageOf(body)}
	wait := retryAfter(header, time.Now())
	switch {
	case status == http.StatusPaymentRequired && wait > 0: // OpenRouter, while requests in flight hold the credit
		failure.Failure, failure.RetryAfter = chat.RateLimited, wait
	case status == http.StatusPaymentRequired || quotaSigns.Match(body):
		failure.Cause += ", " + quotaExhausted
	case beyondAnyMinuteSigns.Match(body):
		failure.Failure = chat.Overlong
	case status == http.StatusTooManyRequests:
		failure.Failure, failure.RetryAfter = chat.RateLimited, wait
	case status == http.StatusRequestEntityTooLarge || overlongSigns.Match(body):
		failure.Failure = chat.Overlong
	case staleReasoningSigns.Match(body):
		failure.Failure = chat.StaleReasoning
	case status == http.StatusRequestTimeout, status == http.StatusConflict, status >= http.StatusInternalServerError:
		failure.Failure, failure.RetryAfter = chat.Transient, wait
	}
	return failure
}

// streamFailure classifies an error event in a stream.
func streamFailure(event []byte) *chat.Error {
	failure := &chat.Error{Failure: chat.Transient, Cause: "an error in the stream", Detail: messageOf(event)}
	switch {
	case quotaSigns.Match(event):
		failure.Failure, failure.Cause = chat.Rejected, quotaExhausted
	case beyondAnyMinuteSigns.Match(event):
		failure.Failure = chat.Overlong
	case rateLimitSigns.Match(event):
		failure.Failure = chat.RateLimited
	case overlongSigns.Match(event):
		failure.Failure = chat.Overlong
	case staleReasoningSigns.Match(event):
		failure.Failure = chat.StaleReasoning
	case rejectionSigns.Match(event), policySigns.Match(event):
		failure.Failure = chat.Rejected
	}
	return failure
}

// messageOf returns the words of an error's body, or all of it if it has none of the usual shapes.
func messageOf(body []byte) string {
	var parsed struct {
		Message string
		Error   struct {
			Message  string
			Metadata struct{ Raw string } // OpenRouter has the model's own provider's words here
		}
	}
	_ = json.Unmarshal(bytes.Trim(body, "[] \r\n"), &parsed) // Gemini sends a list of one
	return cmp.Or(strings.TrimSpace(parsed.Error.Message+" "+parsed.Error.Metadata.Raw), parsed.Message, string(body))
}

// checkEnding refuses a stream that gave no reason for ending, or one that has no known meaning.
func checkEnding(reason string, meaning chat.Stop, streamErr error) error {
	switch {
	case reason == "" && streamErr != nil:
		return streamErr
	case reason == "":
		return transient(endedEarly)
	case reason == "model_context_window_exceeded", reason == "model_length": // Anthropic, Mistral
		return &chat.Error{Failure: chat.Overlong, Cause: "the context filled up during the answer"}
	case meaning == "":
		return &chat.Error{Failure: chat.NoAnswer, Cause: "the answer ended for an unknown reason", Detail: reason}
	}
	return nil
}

// retryAfter reads milliseconds, seconds or a date. It is zero if there is none.
func retryAfter(header http.Header, now time.Time) time.Duration {
	if n, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && n > 0 {
		return time.Duration(min(n*float64(time.Millisecond), float64(maxRetryAfter)))
	}
	return retryafter.Wait(header, now, maxRetryAfter)
}
