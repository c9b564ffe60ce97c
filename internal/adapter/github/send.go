package github

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/base/telemetry"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// GitHub allows a user 100 requests at once, which this leaves room for on two replicas.
	callsPerAccount = 48
	// callsQueued may wait for a slot, since one tool call can need hundreds of requests.
	callsQueued = 200
	// usualBytes is the room that is made for an answer of unknown length.
	usualBytes = 8 << 10
)

// destination is one of GitHub's interfaces.
type destination struct {
	name     string
	origin   *url.URL
	maxBytes int64 // of an answer
}

var errForeignHost = errors.New("redirected to another host")

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// awaitTurn takes one of the account's slots for a request or an MCP session, and keeps to its pace.
func (c *Client) awaitTurn(ctx context.Context, credential source.Credential) (release func(), err error) {
	if credential.Holder == "" {
		return func() {}, nil
	}
	release, err = c.calls.Wait(ctx, credential.Holder)
	if errors.Is(err, limit.ErrCrowded) {
		return nil, limit.GitHubCalls.Refuse(ctx, source.Busy("This account has too many requests to GitHub under way."))
	} else if err != nil {
		return nil, source.Outage(transportCause(err))
	}
	if err := c.pace.wait(ctx, credential.Holder); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// sendInTurn is send within one of the account's slots.
func (c *Client) sendInTurn(request *http.Request, credential source.Credential, to destination) (*http.Response, error) {
	release, err := c.awaitTurn(request.Context(), credential)
	if err != nil {
		return nil, err
	}
	defer release()
	return c.send(request, credential, to)
}

// send makes one request with the credential, provided that it goes to the destination. It reads the
// whole answer, since go-sdk would read one without limit, and go-github leaves that of an error open. So the
// answer's ContentLength is always known.
func (c *Client) send(request *http.Request, credential source.Credential, to destination) (*http.Response, error) {
	if request.URL.Scheme != to.origin.Scheme || request.URL.Host != to.origin.Host {
		return nil, errForeignHost
	}
	ctx, op := telemetry.Start(request.Context(), telemetry.GitHub, to.name)
	request = request.Clone(ctx)
	request.Header.Set("User-Agent", "groundplan/"+c.options.Version)
	if token := credential.Reveal(); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	var body bytes.Buffer
	response, err := c.transport.RoundTrip(request)
	if err == nil {
		body.Grow(int(min(max(response.ContentLength, usualBytes), to.maxBytes)) + bytes.MinRead)
		_, err = body.ReadFrom(http.MaxBytesReader(nil, response.Body, to.maxBytes))
		_ = response.Body.Close()
	}
	if err != nil {
		op.End(transportCause(err), !errors.Is(err, context.Canceled))
		return nil, err
	}
	op.End(strconv.Itoa(response.StatusCode), response.StatusCode >= http.StatusInternalServerError)
	response.Body, response.ContentLength = io.NopCloser(&body), int64(body.Len())
	return response, nil
}
