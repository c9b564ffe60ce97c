// Package modelfake is a scripted model server for tests. It streams the wire formats of several providers
// on loopback, and rejects what each of them rejects.
package modelfake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"github.com/groundplan/groundplan/internal/plan/chat"
)

// Key is the only key that the server accepts.
const Key = "scripted-model-key"

// Request is an accepted request.
type Request struct {
	Context      context.Context // ends when the client leaves or the test ends
	Received     time.Time
	Header       http.Header
	Effort       string
	OutputTokens int
	System       string
	Tools        []chat.Tool
	// Messages have no Native. Consecutive results and user text are one User message, its texts joined
	// by a blank line. OpenAI's format has no IsError.
	Messages []chat.Message
	// Thinking is what was sent back of the model's own, oldest first.
	Thinking []string
	// CacheMarks say where a request in one of OpenAI's formats has cache_control: "request", or a message's position and role.
	CacheMarks []string
	CacheKey   string

	// prefix stands for all that the request holds, which a provider may bind its thinking to.
	prefix string
}

// Step is the answer to one request.
type Step struct {
	Text, Thinking string
	Calls          []Call
	Stop           chat.Stop // empty is finished; any but the known ones is sent as it is
	Tokens         int       // input tokens reported; zero is 100. Output is always OutputTokens.

	Status     int    // answer this HTTP error instead
	Message    string // its words
	RetryAfter string
	Overlong   bool // answer the provider's context-overflow error instead

	Break, Stall bool            // after Text: drop the connection, or go silent until the client leaves
	Pause        <-chan struct{} // after Text, wait for this before going on
}

// ending returns a format's word for how the step ends.
func (s Step) ending(finished, cutOff, refused string) string {
	if word, known := map[chat.Stop]string{"": finished, chat.Finished: finished, chat.CutOff: cutOff, chat.Refused: refused}[s.Stop]; known {
		return word
	}
	return string(s.Stop)
}

const bytesPerToken = 4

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
	// contextTokens is the size of the context, or 0 for any.
	contextTokens int
	tolerant      bool
}

// format is one provider's wire format.
type format interface {
	parse(body []byte) (Request, []turn, error)
	fail(w http.ResponseWriter, status int, message string)
	overlong() string
	// begin streams a step up to the end of its text; finish streams the rest.
	begin(w http.ResponseWriter, step Step, request Request)
	finish(w http.ResponseWriter, step Step, request Request)
}

// Start serves until the test ends. Without a script, it answers "Done.".
func Start(t TB) *Server {
	t.Helper()
	s := &Server{t: t, recording: true, script: func(Request) Step { return Step{Text: "Done."} }}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/messages", func(w http.ResponseWriter, r *http.Request) { s.serve(anthropic{}, w, r) })
	routes.HandleFunc("POST /responses/v1/responses", func(w http.ResponseWriter, r *http.Request) { s.serve(responses{}, w, r) })
	for name, f := range compatible {
		routes.HandleFunc("POST /"+name+"/v1/chat/completions", func(w http.ResponseWriter, r *http.Request) { s.serve(f, w, r) })
	}
	s.routeAgents(routes)
	server := httptest.NewUnstartedServer(routes)
	server.Config.BaseContext = func(net.Listener) context.Context { return t.Context() }
	server.Start()
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

// URL is the base URL for one of the Providers.
func (s *Server) URL(provider string) string {
	if provider == "anthropic" {
		return s.url
	}
	return s.url + "/" + provider + "/v1"
}

// Model is the name of the model at one of the Providers.
func Model(provider string) string {
	switch provider {
	case "anthropic", "openai":
		return provider + "/scripted"
	case "openrouter":
		return "openai/anthropic/claude-scripted"
	}
	return "openai/" + provider + "-scripted"
}

// Env is the settings that point the service at this server as one of the Providers.
func (s *Server) Env(provider string) []string {
	env := []string{"GROUNDPLAN_MODEL=" + Model(provider), "GROUNDPLAN_MODEL_URL=" + s.URL(provider), "GROUNDPLAN_MODEL_KEY=" + Key}
	if provider == "responses" {
		env = append(env, "GROUNDPLAN_MODEL_API=responses")
	}
	return env
}

// SetContext gives the model a context of so many tokens, of four bytes each. Requests then report their size,
// and a longer one is treated as the provider treats it.
func (s *Server) SetContext(tokens int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.contextTokens = tokens
}

// ExpectRejections keeps a request that breaks a rule from failing the test. It is still refused.
func (s *Server) ExpectRejections() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tolerant = true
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
	s.mu.Lock()
	script, contextTokens, tolerant := s.script, s.contextTokens, s.tolerant
	s.mu.Unlock()
	reject := func(status int, err error) {
		if !tolerant {
			s.t.Errorf("the model server rejected a request to %s: %v", r.URL.Path, err)
		}
		f.fail(w, status, err.Error())
	}
	if r.Header.Get("Authorization") != "Bearer "+Key && r.Header.Get("X-Api-Key") != Key && r.Header.Get("X-Goog-Api-Key") != Key {
		reject(http.StatusUnauthorized, fmt.Errorf("the API key in %q is invalid", r.Header.Get("Authorization")))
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
	request.Context, request.Received, request.Header = r.Context(), received, r.Header
	for _, t := range turns {
		request.Messages = append(request.Messages, t.Message)
		if t.thinking != "" {
			request.Thinking = append(request.Thinking, t.thinking)
		}
	}
	read := len(body) / bytesPerToken
	server, _ := f.(completions)
	if contextTokens > 0 && read > contextTokens && !server.cutsPrompt {
		f.fail(w, http.StatusBadRequest, f.overlong())
		return
	}
	s.mu.Lock()
	if s.recording {
		s.requests = append(s.requests, request)
	}
	s.mu.Unlock()
	step := script(request)
	if contextTokens > 0 {
		step.Tokens = min(read, contextTokens)
	}
	play(f, w, step, request)
}

func play(f format, w http.ResponseWriter, step Step, request Request) {
	ctx := request.Context
	if step.Overlong {
		f.fail(w, http.StatusBadRequest, f.overlong())
		return
	}
	if step.Status != 0 {
		if step.RetryAfter != "" {
			w.Header().Set("Retry-After", step.RetryAfter)
		}
		f.fail(w, step.Status, cmp.Or(step.Message, "a scripted failure"))
		return
	}
	step.Tokens = cmp.Or(step.Tokens, 100)
	w.Header().Set("Content-Type", "text/event-stream")
	f.begin(w, step, request)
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
	f.finish(w, step, request)
}
