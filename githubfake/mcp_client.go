package githubfake

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/google/go-github/v66/github"
)

// innerClient returns a client for one tool call. The real server uses go-github
// too, so its errors, and its refusal to retry within a rate limit, carry over.
func (f *Fake) innerClient(outer *http.Request) (*github.Client, error) {
	base, err := url.Parse(origin(outer) + RESTPath + "/")
	if err != nil {
		return nil, err
	}
	client := github.NewClient(&http.Client{Transport: innerTransport{fake: f, token: mcpToken(outer)}})
	client.BaseURL, client.UserAgent = base, "github-mcp-server"
	return client, nil
}

// innerTransport hands every request to the fake, whatever its host.
type innerTransport struct {
	fake  *Fake
	token string
}

func (t innerTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Host = r.URL.Host
	r.Header.Set("Authorization", "Bearer "+t.token)
	w := &bufferWriter{header: http.Header{}}
	t.fake.serve(w, r, Inner)
	if w.status == 0 {
		return nil, cmp.Or(r.Context().Err(), io.ErrUnexpectedEOF)
	}
	return &http.Response{StatusCode: w.status, Header: w.header, Body: io.NopCloser(&w.body), Request: r}, nil
}

// bufferWriter stands in for httptest's recorder, whose package is for tests.
type bufferWriter struct {
	status int
	header http.Header
	body   bytes.Buffer
}

func (w *bufferWriter) Header() http.Header { return w.header }

func (w *bufferWriter) WriteHeader(status int) { w.status = cmp.Or(w.status, status) }

func (w *bufferWriter) Write(p []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.body.Write(p)
}

// explain words a REST failure as this version of the server does.
func (v MCPVersion) explain(err error) string {
	if v == V1_0 {
		return err.Error()
	}
	advice := func(wait time.Duration) string {
		if wait = wait.Round(time.Second); wait > 0 {
			return fmt.Sprintf("Retry after %v.", wait)
		}
		return "Wait before retrying."
	}
	if primary, ok := errors.AsType[*github.RateLimitError](err); ok {
		return "GitHub API rate limit exceeded. " + advice(time.Until(primary.Rate.Reset.Time))
	}
	if secondary, ok := errors.AsType[*github.AbuseRateLimitError](err); ok {
		return "GitHub secondary rate limit exceeded. " + advice(secondary.GetRetryAfter())
	}
	return err.Error()
}
