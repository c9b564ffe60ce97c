package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/groundplan/groundplan/internal/base/cache"
	"github.com/groundplan/groundplan/internal/repo/reader"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// maxMCPBytes holds a file of just under 1 MiB in which JSON escapes every byte.
	maxMCPBytes = 8 << 20
	// avoidFor is how long a repository is read through REST alone once its IP allow list has barred the endpoint.
	avoidFor = 10 * time.Minute
)

// MCP reads through GitHub's MCP endpoint, in one session for each call.
type MCP struct {
	client   *Client
	endpoint *url.URL
	sdk      *mcp.Client
	memory   endpointMemory
	avoided  *cache.Cache[int64, time.Time] // by repository, until when
}

// MCP returns the reader of the host's MCP endpoint, which must be set.
func (c *Client) MCP() (*MCP, error) {
	endpoint, err := url.Parse(c.options.Host.MCP)
	if err != nil {
		return nil, fmt.Errorf("parse the MCP endpoint: %w", err)
	}
	m := &MCP{client: c, endpoint: endpoint, avoided: cache.New[int64, time.Time](noteCacheBytes)}
	m.sdk = mcp.NewClient(&mcp.Implementation{Name: "groundplan", Version: c.options.Version},
		&mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	m.sdk.AddSendingMiddleware(m.memory.answerDiscovery)
	return m, nil
}

type contentsArguments struct {
	Owner  string          `json:"owner"`
	Repo   string          `json:"repo"`
	Path   string          `json:"path"`
	SHA    source.ObjectID `json:"sha"`
	Fields []string        `json:"fields"` // trims a listing, and its download URLs; older servers ignore it
}

// Contents implements reader.MCP.
func (m *MCP) Contents(ctx context.Context, access source.Access, path string) (source.Item, error) {
	if m.memory.resting() {
		return source.Item{}, reader.Unreachable
	}
	if until, _ := m.avoided.Get(access.Repository.ID); time.Now().Before(until) {
		return source.Item{}, reader.Barred
	}
	var item source.Item
	err := m.client.byName(ctx, access, func(repository source.Repository) error {
		result, err := m.call(ctx, access.Credential, contentsArguments{
			Owner: repository.Owner, Repo: repository.Name, Path: path, SHA: access.Commit,
			Fields: []string{"path", "type", "size", "sha"},
		})
		if err != nil {
			return err
		}
		if item, err = readAnswer(result, access.Commit, path); err != nil {
			m.client.pace.charge(access.Credential.Holder) // the server has also searched the tree for the path
		}
		// The endpoint calls GitHub from addresses of its own, so ours may well be on the list.
		if source.PolicyOf(err) == source.IPAllowList {
			m.avoided.Put(access.Repository.ID, time.Now().Add(avoidFor), 0)
			return reader.Barred
		}
		return err
	})
	// The endpoint's word is not certain enough to say that a repository is gone, or a token dead.
	if absent(err) || source.IsDeadToken(err) {
		err = reader.Unproven
	}
	return item, err
}

func (m *MCP) call(ctx context.Context, credential source.Credential, arguments contentsArguments) (*mcp.CallToolResult, error) {
	// The session's time starts after the wait, so that one account's queue cannot make the endpoint look slow.
	release, err := m.client.awaitTurn(ctx, credential)
	if err != nil {
		return nil, err
	}
	defer release()
	callCtx, cancel := context.WithTimeout(ctx, m.client.options.Timeout)
	defer cancel()
	calling, called := context.WithCancel(callCtx)
	defer called()
	wire := &mcpWire{mcp: m, ctx: callCtx, credential: credential, arguments: arguments}
	wire.afterCall = func(do func()) { context.AfterFunc(calling, do) }
	session, err := m.sdk.Connect(callCtx, &mcp.StreamableClientTransport{
		Endpoint: m.endpoint.String(),
		HTTPClient: &http.Client{
			Transport: wire, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		DisableStandaloneSSE: true,
		MaxRetries:           -1,
	}, &mcp.ClientSessionOptions{ProtocolVersion: m.memory.oldVersion()})
	var result *mcp.CallToolResult
	if err == nil {
		result, err = session.CallTool(callCtx, &mcp.CallToolParams{Name: "get_file_contents", Arguments: arguments})
		called()
		_ = session.Close()
	}
	refusal, broken := wire.outcome()
	switch {
	case err == nil:
		m.memory.succeeded(session.InitializeResult().ProtocolVersion, broken)
		return result, nil
	case refusal != nil:
		return nil, refusal
	case ctx.Err() != nil:
		return nil, source.Outage(transportCause(ctx.Err()))
	}
	m.memory.failed(broken)
	return nil, reader.Unreachable
}

// mcpWire carries one session's requests. go-sdk reports a status only as prose, so that is noted here.
type mcpWire struct {
	mcp        *MCP
	ctx        context.Context //nolint:containedctx // go-sdk detaches some requests from the call's deadline
	credential source.Credential
	arguments  contentsArguments
	// afterCall has something done once go-sdk has decoded the tool's answer, or given up.
	afterCall func(func())

	mu      sync.Mutex
	refusal *source.Refusal // a revocation or a rate limit
	broken  bool            // the endpoint failed, whoever asks
}

func (w *mcpWire) outcome() (*source.Refusal, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.refusal, w.broken
}

func (w *mcpWire) RoundTrip(request *http.Request) (*http.Response, error) {
	if refusal, _ := w.outcome(); refusal != nil || w.ctx.Err() != nil {
		return nil, errors.New("the session is over") // go-sdk would ask again with an older protocol
	}
	request = request.Clone(w.ctx)
	if request.Header.Get("Mcp-Method") == "tools/call" {
		// GitHub requires these of a current client. go-sdk would learn so at the cost of two requests.
		request.Header.Set("Mcp-Param-owner", w.arguments.Owner)
		request.Header.Set("Mcp-Param-repo", w.arguments.Repo)
	}
	response, err := w.mcp.client.send(request, w.credential, destination{"mcp", w.mcp.endpoint, maxMCPBytes})
	if err == nil {
		// A wait that outlasts the session is no fault of the endpoint's, and the read goes on through REST.
		decoded, err := w.mcp.client.options.Processor.For(w.credential.Holder).AdmitDecoding(w.ctx, response.ContentLength)
		if err != nil {
			return nil, err
		}
		w.afterCall(decoded)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil {
		w.broken = true
		return nil, errors.New(transportCause(err))
	}
	w.broken = w.broken || response.StatusCode >= http.StatusInternalServerError
	if response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusTooManyRequests {
		w.refusal = refusalFor(response.StatusCode, response.Header, "")
	}
	return response, nil
}

// Ping reports whether the endpoint answers as GitHub's does: without a credential, with a 401.
func (m *MCP) Ping(ctx context.Context) error {
	_, err := m.call(ctx, source.Credential{}, contentsArguments{})
	if !source.IsDeadToken(err) {
		return errors.New("the endpoint is down, blocked, or not GitHub's MCP server")
	}
	return nil
}
