//go:build linux

package load

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/account"
)

// transport uses no proxy, so that all traffic stays on loopback.
var transport = &http.Transport{MaxIdleConnsPerHost: 256, DisableCompression: true}

const requestTimeout = 90 * time.Second

type request struct {
	method, path, key string
	body              []byte
	headers           []string // pairs of name and value
}

// answer is a whole response. Its status is 0 if there was none.
type answer struct {
	status int
	header http.Header
	body   []byte
	took   time.Duration
}

func (q request) open(ctx context.Context, base string) (*http.Response, error) {
	formed, err := http.NewRequestWithContext(ctx, q.method, base+q.path, bytes.NewReader(q.body))
	if err != nil {
		return nil, err
	}
	if q.key != "" {
		formed.Header.Set("Authorization", "Bearer "+q.key)
	}
	for pair := range slices.Chunk(q.headers, 2) {
		formed.Header.Set(pair[0], pair[1])
	}
	return transport.RoundTrip(formed)
}

// withSession is the request as a browser that is signed in makes it.
func (q request) withSession(session string) request {
	q.key, q.headers = "", append(slices.Clone(q.headers), "Cookie", "groundplan_session="+session)
	return q
}

func send(ctx context.Context, base string, q request) answer {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	started := time.Now()
	response, err := q.open(ctx, base)
	var body []byte
	if err == nil {
		body, err = io.ReadAll(response.Body)
		_ = response.Body.Close()
	}
	if err != nil {
		return answer{body: []byte(err.Error()), took: time.Since(started)}
	}
	return answer{response.StatusCode, response.Header, body, time.Since(started)}
}

func (p *replica) ask(q request) answer { return send(p.rig.ctx, p.url, q) }

// begin returns an answer without its body, which is left to read until the context ends.
func (p *replica) begin(ctx context.Context, q request) (io.Reader, answer) {
	started := time.Now()
	response, err := q.open(ctx, p.url) //nolint:bodyclose // ending its context closes it
	p.rig.must(err)
	return response.Body, answer{status: response.StatusCode, header: response.Header, took: time.Since(started)}
}

// want ends the run unless the request succeeds.
func (p *replica) want(q request) answer {
	got := p.ask(q)
	if !got.ok() {
		p.rig.Fatalf("%s %s: %s: %.300s", q.method, q.path, got.outcome(), got.body)
	}
	return got
}

const (
	succeeded  = "ok"
	noResponse = "no response"
	conflict   = "409 conflict"
)

// failuresOfPages name what a page tells by its status alone as the API would.
var failuresOfPages = map[int]string{http.StatusBadGateway: "failed", http.StatusServiceUnavailable: "unavailable"}

// outcome is succeeded, noResponse, the reason of a tool's refusal, or a status with its error and reason.
func (a answer) outcome() string {
	if a.status == 0 {
		return noResponse
	}
	if a.status < http.StatusBadRequest && !bytes.HasPrefix(a.body, []byte(`{"status":"not-`)) {
		return succeeded
	}
	failure := decode[struct{ Error, Reason string }](a)
	if a.status < http.StatusBadRequest {
		return failure.Reason
	}
	ofPage := ""
	if strings.HasPrefix(a.header.Get("Content-Type"), "text/html") {
		ofPage = failuresOfPages[a.status]
	}
	if word := cmp.Or(failure.Reason, failure.Error, ofPage); word != "" {
		return fmt.Sprint(a.status, " ", word)
	}
	return fmt.Sprint(a.status)
}

func (a answer) ok() bool { return a.outcome() == succeeded }

// decode returns as much of the answer as fits Body.
func decode[Body any](a answer) Body {
	var body Body
	_ = json.Unmarshal(a.body, &body)
	return body
}

func encode[Body any](body Body) []byte {
	encoded, _ := json.Marshal(body)
	return encoded
}

// tenant is an account that has connected a GitHub user.
type tenant struct {
	id         account.ID
	name       string
	key, token string
	user       *githubfake.User
}

func (p *replica) newTenant() *tenant {
	t := &tenant{name: fmt.Sprintf("tenant%dx", p.rig.next())}
	created, key, err := p.db.accounts.Create(p.rig.ctx, t.name)
	p.rig.must(err)
	t.id, t.key, t.user = created.ID, key, p.rig.github.AddUser(t.name)
	t.token = t.user.NewToken(githubfake.Classic)
	p.want(t.request(http.MethodPut, "/api/github/connection", encode(api.TokenRequest{Token: t.token})))
	return t
}

func (db *database) startSession(t *tenant) string {
	session, err := db.accounts.StartSession(db.rig.ctx, t.id)
	db.rig.must(err)
	return session
}

func (t *tenant) request(method, path string, body []byte) request {
	return request{method: method, path: path, key: t.key, body: body}
}

func planPath(id api.PlanID, rest string) string { return "/api/plans/" + id.String() + rest }

func (t *tenant) get(path string) request { return t.request(http.MethodGet, path, nil) }

func (t *tenant) start(owner, repository string) request {
	return t.startAt(owner, repository, api.BaseRequest{})
}

func (t *tenant) startAt(owner, repository string, base api.BaseRequest) request {
	return t.request(http.MethodPost, "/api/plans", encode(api.StartRequest{
		Name: t.name, Repository: api.RepositoryName{Owner: owner, Name: repository}, Base: base,
	}))
}

func (t *tenant) save(id api.PlanID, base int, body string) request {
	return t.request(http.MethodPut, planPath(id, "/document"), encode(api.DocumentRequest{
		Body: body, BaseRevision: base, Assumptions: []api.AssumptionInput{},
	}))
}

func (t *tenant) post(id api.PlanID, message string) request {
	return t.request(http.MethodPost, planPath(id, "/turns"), encode(api.TurnRequest{Message: message}))
}

// arguments are those of the tools that the runs call.
type arguments struct {
	PlanID  string `json:"planId,omitempty"`
	Path    string `json:"path,omitempty"`
	Ref     string `json:"ref,omitempty"`
	Query   string `json:"query,omitempty"`
	Regex   bool   `json:"regex,omitempty"`
	Glob    string `json:"glob,omitempty"`
	Context int    `json:"context,omitempty"`
	Limit   int    `json:"limit,omitempty"`
	Cursor  string `json:"cursor,omitempty"`
}

func (t *tenant) call(id api.PlanID, tool string, with arguments) request {
	return t.request(http.MethodPost, planPath(id, "/tools/"+tool), encode(with))
}

func (t *tenant) read(id api.PlanID, path string) request {
	return t.call(id, "get_file_contents", arguments{Path: path})
}

func (t *tenant) readOverMCP(id api.PlanID, path string) request {
	q := t.request(http.MethodPost, "/mcp",
		fmt.Appendf(nil, `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_file_contents", "arguments": %s}}`,
			encode(arguments{PlanID: id.String(), Path: path})))
	q.headers = []string{
		"Content-Type", "application/json", "Accept", "application/json, text/event-stream", "MCP-Protocol-Version", "2025-06-18",
	}
	return q
}
