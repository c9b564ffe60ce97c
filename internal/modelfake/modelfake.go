// Package modelfake is a scripted model server for tests. It streams Anthropic's and OpenAI's wire
// formats on loopback, and rejects what the real APIs reject.
package modelfake

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"github.com/groundplan/groundplan/internal/chat"
)

// Key is the only key that the server accepts.
const Key = "scripted-model-key"

// Request is an accepted request.
type Request struct {
	Context  context.Context // ends when the client leaves or the test ends
	Received time.Time
	System   string
	Tools    []chat.Tool
	// Messages have no Native. Consecutive results and user text are one User message, its texts joined
	// by a blank line. OpenAI's format has no IsError.
	Messages []chat.Message
}

// Step is the answer to one request.
type Step struct {
	Text, Thinking string
	Calls          []Call
	Stop           chat.Stop // empty is finished
	Tokens         int       // input tokens reported; zero is 100. Output is always OutputTokens.

	Status     int // answer this HTTP error instead
	RetryAfter string
	Overlong   bool // answer the provider's context-overflow error instead

	Break, Stall bool            // after Text: drop the connection, or go silent until the client leaves
	Pause        <-chan struct{} // after Text, wait for this before going on
}

// OutputTokens is what every finished reply reports.
const OutputTokens = 10

// Call is a call of a tool. Its id is made up.
type Call struct{ Name, Arguments string }

// TB is the part of testing.TB that the server needs.
type TB interface {
	Helper()
	Cleanup(func())
	Context() context.Context
	Errorf(format string, args ...any)
}

// Server is the scripted server.
type Server struct {
	t   TB
	url string

	mu        sync.Mutex
	script    func(Request) Step
	recording bool
	requests  []Request
}

// format is one provider's wire format.
type format interface {
	authorized(http.Header) bool
	parse(body []byte) (Request, []turn, error)
	fail(w http.ResponseWriter, status int, message string)
	overlong() string
	// begin streams a step up to the end of its text; finish streams the rest.
	begin(w http.ResponseWriter, step Step)
	finish(w http.ResponseWriter, step Step)
}

// Start serves until the test ends. Without a script, it answers "Done.".
func Start(t TB) *Server {
	t.Helper()
	s := &Server{t: t, recording: true, script: func(Request) Step { return Step{Text: "Done."} }}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/messages", func(w http.ResponseWriter, r *http.Request) { s.serve(anthropic{}, w, r) })
	routes.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) { s.serve(openAI{}, w, r) })
	server := httptest.NewUnstartedServer(routes)
	server.Config.BaseContext = func(net.Listener) context.Context { return t.Context() }
	server.Start()
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

// URL is the base URL for "anthropic" or "openai".
func (s *Server) URL(provider string) string {
	if provider == "openai" {
		return s.url + "/v1"
	}
	return s.url
}

// Env is the settings that point the service at this server as "anthropic" or "openai".
func (s *Server) Env(provider string) []string {
	return []string{
		"GROUNDPLAN_MODEL=" + provider + "/scripted", "GROUNDPLAN_MODEL_URL=" + s.URL(provider), "GROUNDPLAN_MODEL_KEY=" + Key,
	}
}

// Script replaces the script. It is called concurrently, and may block until the request's Context ends.
func (s *Server) Script(script func(Request) Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = script
}

// Requests returns the accepted requests, in order.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// SetRecording says whether to keep the requests that follow.
func (s *Server) SetRecording(on bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recording = on
}

func (s *Server) serve(f format, w http.ResponseWriter, r *http.Request) {
	received := time.Now()
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client left
	}
	reject := func(status int, err error) {
		s.t.Errorf("the model server rejected a request to %s: %v", r.URL.Path, err)
		f.fail(w, status, err.Error())
	}
	if !f.authorized(r.Header) {
		reject(http.StatusUnauthorized, errors.New("invalid API key"))
		return
	}
	request, turns, err := f.parse(body)
	if err == nil {
		err = errors.Join(checkTools(request.Tools), checkPairs(turns), checkThinking(turns))
	}
	if err != nil {
		reject(http.StatusBadRequest, err)
		return
	}
	request.Context, request.Received = r.Context(), received
	for _, t := range turns {
		request.Messages = append(request.Messages, t.Message)
	}
	s.mu.Lock()
	script := s.script
	if s.recording {
		s.requests = append(s.requests, request)
	}
	s.mu.Unlock()
	play(r.Context(), f, w, script(request))
}

func play(ctx context.Context, f format, w http.ResponseWriter, step Step) {
	if step.Overlong {
		f.fail(w, http.StatusBadRequest, f.overlong())
		return
	}
	if step.Status != 0 {
		if step.RetryAfter != "" {
			w.Header().Set("Retry-After", step.RetryAfter)
		}
		f.fail(w, step.Status, "a scripted failure")
		return
	}
	step.Tokens = cmp.Or(step.Tokens, 100)
	w.Header().Set("Content-Type", "text/event-stream")
	f.begin(w, step)
	if step.Pause != nil {
		select {
		case <-step.Pause:
		case <-ctx.Done():
		}
	}
	if step.Stall {
		<-ctx.Done()
	}
	if step.Break || ctx.Err() != nil {
		panic(http.ErrAbortHandler) // drops the connection
	}
	f.finish(w, step)
}
