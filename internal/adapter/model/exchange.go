package model

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/groundplan/groundplan/internal/plan/chat"
)

const (
	maxStreamBytes = 64 << 20 // a token takes some 300 bytes of framing
	maxErrorBytes  = 64 << 10
	drainTime      = 20 * time.Millisecond
)

// transport is used without an http.Client, so no redirect is ever followed.
var transport = &http.Transport{
	Proxy:               http.ProxyFromEnvironment,
	DialContext:         (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
	ForceAttemptHTTP2:   true,
	HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
	TLSHandshakeTimeout: 15 * time.Second,
	MaxIdleConns:        512,
	MaxIdleConnsPerHost: 256,
	IdleConnTimeout:     90 * time.Second,
}

// exchange is one request, and then the body of its response.
// It bounds the server's silence and the stream's size.
type exchange struct {
	ctx      context.Context
	cancel   context.CancelCauseFunc
	stall    time.Duration
	watchdog *time.Timer
	body     io.ReadCloser
	received int
}

func newExchange(ctx context.Context, stall time.Duration) *exchange {
	x := &exchange{stall: stall}
	x.ctx, x.cancel = context.WithCancelCause(ctx)
	x.watchdog = time.AfterFunc(stall, func() { x.cancel(transient("the stream stalled")) })
	return x
}

func (x *exchange) end() {
	x.watchdog.Stop()
	x.cancel(nil)
}

// post sends the request. Any status but success is a *chat.Error.
func (x *exchange) post(address string, header http.Header, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(x.ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header.Clone()
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, &chat.Error{Failure: chat.Transient, Cause: "no answer from the server", Detail: err.Error()}
	}
	x.body = response.Body
	if response.StatusCode >= http.StatusMultipleChoices {
		body, _ := io.ReadAll(io.LimitReader(x, maxErrorBytes)) // the status alone will do
		_ = response.Body.Close()
		return nil, statusFailure(response.StatusCode, response.Header, body)
	}
	response.Body = x
	return response, nil
}

// Read counts only the time spent waiting for the server, not the caller's own.
func (x *exchange) Read(p []byte) (int, error) {
	if x.received > maxStreamBytes {
		x.cancel(&chat.Error{Failure: chat.Rejected, Cause: "the stream is too large"})
		return 0, context.Cause(x.ctx)
	}
	x.watchdog.Reset(x.stall)
	n, err := x.body.Read(p)
	x.watchdog.Stop()
	x.received += n
	return n, err
}

// Close waits a moment for the end of the body, which lets the connection be used again.
func (x *exchange) Close() error {
	giveUp := time.AfterFunc(drainTime, func() { x.cancel(nil) })
	defer giveUp.Stop()
	_, _ = io.CopyN(io.Discard, x.body, 4096)
	return x.body.Close()
}

// failure explains a stream that gave no whole reply. ctx is the caller's.
func (x *exchange) failure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if known, ok := errors.AsType[*chat.Error](context.Cause(x.ctx)); ok {
		return known
	}
	if known, ok := errors.AsType[*chat.Error](err); ok {
		return known
	}
	return transient("the stream broke")
}
