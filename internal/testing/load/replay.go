//go:build linux

package load

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/groundplan/groundplan/githubfake"
)

// replayer serves the fake GitHub, but gives from memory the answers that were rehearsed. The fake runs git and encodes large
// files on the replica's cores, which GitHub does not.
type replayer struct {
	github      http.Handler
	url         string
	isRecording atomic.Bool
	answers     sync.Map // *httptest.ResponseRecorder, by the request
}

func (r *rig) newReplayer() *replayer {
	front := &replayer{github: r.github}
	server := httptest.NewServer(front)
	r.Cleanup(server.Close)
	front.url = server.URL
	return front
}

// env has a replica use the replayer.
func (front *replayer) env() []string {
	return []string{"GROUNDPLAN_GITHUB_URL=" + front.url, "GROUNDPLAN_GITHUB_MCP_URL=" + front.url + githubfake.MCPPath}
}

// record keeps the answers to the requests that are made during a rehearsal, in place of those of the last.
func (front *replayer) record(rehearse func()) {
	front.answers.Clear()
	front.isRecording.Store(true)
	defer front.isRecording.Store(false)
	rehearse()
}

func (front *replayer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // one that is cut short is the fake's to refuse
	r.Body = io.NopCloser(bytes.NewReader(body))
	key := strings.Join([]string{
		r.Method, r.URL.String(), r.Header.Get("Authorization"), r.Header.Get("Accept"), r.Header.Get("If-None-Match"), string(body),
	}, "\n")
	if front.isRecording.Load() {
		answer := httptest.NewRecorder()
		front.github.ServeHTTP(answer, r)
		front.answers.Store(key, answer)
	}
	kept, isKept := front.answers.Load(key)
	if !isKept {
		front.github.ServeHTTP(w, r)
		return
	}
	answer := kept.(*httptest.ResponseRecorder)
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = w.Write(answer.Body.Bytes()) //nolint:gosec // it is the fake's own answer
}
