package githubfake

import (
	"cmp"
	"net/http"
	"strings"
	"sync"
)

// Hook sees a request on any surface before the fake does, on the request's
// goroutine. It may block. It reports whether it wrote the answer itself.
type Hook func(w http.ResponseWriter, r *http.Request, req Request) (answered bool)

// Intercept adds a hook and returns a function that removes it. Hooks run
// oldest first, after latency and before faults.
func (f *Fake) Intercept(hook Hook) (remove func()) {
	f.locked(func() { f.hooks = append(f.hooks, &hook) })
	return func() { f.locked(func() { f.hooks = without(f.hooks, &hook) }) }
}

func (f *Fake) runHooks(w http.ResponseWriter, r *http.Request, req Request) (answered bool) {
	var hooks []*Hook
	f.locked(func() { hooks = f.hooks })
	for _, hook := range hooks {
		if (*hook)(w, r, req) {
			return true
		}
	}
	return false
}

// Match selects requests.
type Match struct {
	Surface   Surface // zero means REST|MCP
	Path      string  // a substring of the decoded path; empty matches any
	MCPMethod string  // such as "tools/call"; empty matches any
}

func (m Match) matches(req Request) bool {
	return cmp.Or(m.Surface, REST|MCP)&req.Surface != 0 &&
		strings.Contains(req.Path, m.Path) &&
		(m.MCPMethod == "" || m.MCPMethod == req.MCPMethod)
}

// Gate holds requests back, so that a test can act while they are in flight.
type Gate struct {
	arrived chan Request
	release func()
}

// Hold blocks matching requests until the gate is released. They are then
// answered from the fake's state at that time.
func (f *Fake) Hold(m Match) *Gate {
	arrived, released := make(chan Request), make(chan struct{})
	remove := f.Intercept(func(_ http.ResponseWriter, r *http.Request, req Request) bool {
		if !m.matches(req) {
			return false
		}
		select {
		case arrived <- req:
		case <-released:
		case <-r.Context().Done():
		case <-f.closed:
		}
		return !await(r.Context(), f, released)
	})
	return &Gate{arrived: arrived, release: sync.OnceFunc(func() {
		remove()
		close(released)
	})}
}

// Arrived delivers each request that is waiting at the gate, once.
func (g *Gate) Arrived() <-chan Request { return g.arrived }

// Release lets waiting and future requests through.
func (g *Gate) Release() { g.release() }
