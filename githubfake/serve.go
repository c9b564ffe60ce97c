package githubfake

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"time"
)

// Surface is a way into the fake. Surfaces combine with |.
type Surface uint8

const (
	// REST is any request from outside that is not for the MCP endpoint or Git.
	REST Surface = 1 << iota
	// MCP is a request to the MCP endpoint.
	MCP
	// Inner is a REST request that the fake's MCP server makes in process.
	Inner
	// Git is a request of Git over HTTP. Faults and matches include it only by name.
	Git
)

func (s Surface) String() string {
	var names []string
	for bit, name := range []string{"REST", "MCP", "Inner", "Git"} {
		if s&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, "|")
}

// ServeHTTP answers a request from outside. Links in answers use its Host.
func (f *Fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	surface := REST
	if strings.TrimSuffix(r.URL.Path, "/") == MCPPath {
		surface = MCP
	} else if _, _, ok := gitRoute(r.URL.Path); ok {
		surface = Git
	}
	f.serve(w, r, surface)
}

// serve takes a request through the log, latency, hooks and faults, in that
// order, and then to its API.
func (f *Fake) serve(w http.ResponseWriter, r *http.Request, surface Surface) {
	var body []byte
	if r.Body != nil && r.Body != http.NoBody {
		var err error
		if body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes)); err != nil {
			http.Error(w, "request body too large or cut short", http.StatusRequestEntityTooLarge)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
	}
	req := describeRequest(r, surface, body)
	logged := f.log.record(w, req)
	w = logged
	defer func() {
		// A wait that Close cut short must not end as an empty 200.
		if f.isClosed() && !logged.started() {
			failure(http.StatusServiceUnavailable, errClosed.Error()).write(w)
		}
	}()

	if latency := f.options().Latency; latency > 0 && surface != Inner {
		timer := time.NewTimer(latency)
		defer timer.Stop()
		if !await(r.Context(), f, timer.C) {
			return
		}
	}
	if f.runHooks(w, r, req) {
		return
	}
	if fault, ok := f.takeFault(req); ok {
		f.serveFault(w, r, surface, fault)
		return
	}
	switch {
	case surface == MCP:
		f.serveMCP(w, r)
	case surface == Git:
		f.serveGit(w, r)
	case r.URL.Path == AuthorizePath:
		f.serveAuthorize(w, r)
	case r.URL.Path == TokenPath && r.Method == http.MethodPost:
		f.serveToken(w, r)
	case r.URL.Path == GraphQLPath && r.Method == http.MethodPost:
		f.serveGraphQL(w, r)
	default:
		f.serveREST(w, r, surface)
	}
}

// await waits for event. It reports false if the client left, or the fake
// closed, first.
func await[T any](ctx context.Context, f *Fake, event <-chan T) bool {
	select {
	case <-event:
		return true
	case <-ctx.Done():
	case <-f.closed:
	}
	return false
}

// origin is the scheme and host by which the client reached the fake.
func origin(r *http.Request) string {
	if r.TLS != nil || r.URL.Scheme == "https" {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

// bearerToken returns the credential of either scheme that GitHub accepts.
func bearerToken(h http.Header) string {
	value := h.Get("Authorization")
	scheme, token, _ := strings.Cut(value, " ")
	if strings.EqualFold(scheme, "Bearer") || strings.EqualFold(scheme, "token") {
		return token
	}
	return value
}
