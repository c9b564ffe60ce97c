package githubfake

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"slices"
	"strings"
)

// FaultKind is the way in which a [Fault] fails.
type FaultKind int

const (
	// ErrorStatus answers with [Fault.Status] and an error body.
	ErrorStatus FaultKind = iota
	// Hang answers nothing until the client leaves or the fake closes.
	Hang
	// Garbled answers 200 with JSON that breaks off.
	Garbled
	// Endless answers 200 with a JSON string that never ends. On the [Inner]
	// surface, where nothing would stop it, it acts as Garbled.
	Endless
)

// Fault makes matching requests fail before they are authenticated.
type Fault struct {
	Surface   Surface // zero means REST|MCP
	Path      string  // a substring of the decoded path; empty matches any
	MCPMethod string  // such as "tools/call"; empty matches any
	Times     int     // how many requests fail; zero means until cleared

	Kind    FaultKind
	Status  int         // for ErrorStatus; 502 if zero
	Message string      // for ErrorStatus; what GitHub would say if empty
	Header  http.Header // added to the answer, such as Retry-After
}

// Inject adds a fault and returns a function that removes it. When several
// match a request, the oldest applies.
func (f *Fake) Inject(fault Fault) (remove func()) {
	f.locked(func() { f.faults = append(f.faults, &fault) })
	return func() { f.locked(func() { f.faults = without(f.faults, &fault) }) }
}

// Outage makes the whole REST API answer 502. The MCP endpoint stays up, and
// reports the failure in prose.
func (f *Fake) Outage() (remove func()) {
	return f.Inject(Fault{Surface: REST | Inner})
}

// ContentsOutage makes only the contents API answer 502, so that the MCP server
// suggests the very path it was asked for. The Git data API still works.
func (f *Fake) ContentsOutage() (remove func()) {
	return f.Inject(Fault{Surface: REST | Inner, Path: "/contents"})
}

// CorruptBlobs changes one byte of every non-empty file served on the given
// surfaces, and leaves its blob id alone. Zero turns it off.
func (f *Fake) CorruptBlobs(on Surface) { f.locked(func() { f.corrupt = on }) }

// ClearFaults removes every fault and outage, and ends CorruptBlobs.
func (f *Fake) ClearFaults() { f.locked(func() { f.faults, f.corrupt = nil, 0 }) }

// served returns a file's bytes as the surface gives them out.
func (f *Fake) served(on Surface, data []byte) []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.corrupt&on == 0 || len(data) == 0 {
		return data
	}
	data = bytes.Clone(data)
	data[0] ^= 1
	return data
}

func (f *Fake) takeFault(req Request) (Fault, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, fault := range f.faults {
		if !(Match{fault.Surface, fault.Path, fault.MCPMethod}).matches(req) {
			continue
		}
		if fault.Times == 1 {
			f.faults = without(f.faults, fault)
		}
		fault.Times = max(fault.Times-1, 0)
		return *fault, true
	}
	return Fault{}, false
}

func (f *Fake) serveFault(w http.ResponseWriter, r *http.Request, surface Surface, fault Fault) {
	for name, values := range fault.Header {
		w.Header()[http.CanonicalHeaderKey(name)] = slices.Clone(values)
	}
	switch fault.Kind {
	case ErrorStatus:
		status := cmp.Or(fault.Status, http.StatusBadGateway)
		message := http.StatusText(status)
		if status >= http.StatusInternalServerError {
			message = "Server Error"
		}
		message = cmp.Or(fault.Message, message)
		if surface == MCP {
			http.Error(w, message, status)
			return
		}
		failure(status, message).write(w)
	case Hang:
		await[struct{}](r.Context(), f, nil)
	case Garbled, Endless:
		contentType, opening := jsonType, `{"content":"`
		if surface == MCP {
			contentType = "text/event-stream"
			opening = "event: message\ndata: " + `{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"`
		}
		w.Header().Set("Content-Type", contentType)
		_, err := io.WriteString(w, opening)
		if fault.Kind == Garbled || surface == Inner {
			_, _ = io.WriteString(w, "garbled\n\n")
			return
		}
		filler := strings.Repeat("endless ", 4096)
		for err == nil && r.Context().Err() == nil && !f.isClosed() {
			_, err = io.WriteString(w, filler)
		}
	}
}

// without returns a copy of list that lacks item, so that a reader of the old
// list is not disturbed.
func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}
