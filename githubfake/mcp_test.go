package githubfake_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/groundplan/groundplan/githubfake"
)

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

// callTool reads through a session of its own. It returns the answer's last text.
func (w *world) callTool(ctx context.Context, args githubfake.ToolArguments) (string, error) {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(ctx, &mcp.StreamableClientTransport{
		Endpoint: w.MCPURL(), HTTPClient: &http.Client{Transport: bearer(w.token)}, DisableStandaloneSSE: true, MaxRetries: -1,
	}, nil)
	if err != nil {
		return "", err
	}
	defer func() { _ = session.Close() }()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "get_file_contents", Arguments: args})
	if err != nil {
		return "", err
	}
	switch last := result.Content[len(result.Content)-1].(type) {
	case *mcp.EmbeddedResource:
		return last.Resource.Text, nil
	case *mcp.TextContent:
		return last.Text, nil
	}
	return "", errors.New("the answer has no text")
}

func (w *world) readme() githubfake.ToolArguments {
	return githubfake.ToolArguments{Owner: "acme", Repo: "shop", Path: "README.md", SHA: w.shop.Head()}
}

func TestMCPRoundTripsOfADefaultClient(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	for version, want := range map[githubfake.MCPVersion][]string{
		githubfake.V1_10: {"server/discover", "tools/call", "tools/list", "tools/call"},
		githubfake.V1_0:  {"server/discover", "initialize", "notifications/initialized", "tools/call"},
	} {
		w.SetMCP(version)
		w.ResetRequests()
		text, err := w.callTool(t.Context(), w.readme())
		check(t, err)
		equal(t, text, "# Shop\n")

		var methods []string
		log := w.Requests(githubfake.MCP)
		for _, req := range log {
			methods = append(methods, req.MCPMethod)
		}
		equal(t, methods, want)
		last := log[len(log)-1]
		equal(t, last.Tool, "get_file_contents")
		equal(t, last.Arguments, w.readme())
		equal(t, last.Status, 200)
		equal(t, []int{w.Count(githubfake.REST), w.Count(githubfake.Inner)}, []int{0, 1})
	}
	equal(t, w.ada.QuotaUsed(), 2)
}

func TestMCPResolvesRefs(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	pinned := w.shop.Head()
	w.shop.MustPush("main", githubfake.Text("README.md", "moved"))
	w.shop.MustPush("fix#1", githubfake.Text("README.md", "fixed"))
	for _, tc := range []struct{ ref, sha, want string }{
		{"", "", "moved"},
		{"fix#1", "", "fixed"},
		{"refs/heads/fix#1", "", "fixed"},
		{"fix#1", pinned, "# Shop\n"},
		{"nope", "", `failed to resolve git reference: could not resolve ref "nope" as a branch or a tag`},
	} {
		args := w.readme()
		args.Ref, args.SHA = tc.ref, tc.sha
		text, err := w.callTool(t.Context(), args)
		check(t, err)
		equal(t, text, tc.want)
	}
}

func TestMCPFaults(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	for _, kind := range []githubfake.FaultKind{githubfake.ErrorStatus, githubfake.Garbled, githubfake.Endless} {
		remove := w.Inject(githubfake.Fault{Surface: githubfake.MCP, MCPMethod: "tools/call", Kind: kind})
		if text, err := w.callTool(t.Context(), w.readme()); err == nil {
			t.Errorf("fault kind %d: read %q", kind, text)
		}
		w.expectFile("acme/shop", "README.md", "# Shop\n")
		remove()
	}

	w.Inject(githubfake.Fault{Surface: githubfake.REST})
	w.CorruptBlobs(githubfake.MCP)
	text, err := w.callTool(t.Context(), w.readme())
	check(t, err)
	equal(t, text, "\" Shop\n")

	w.CorruptBlobs(githubfake.Inner)
	text, err = w.callTool(t.Context(), w.readme())
	check(t, err)
	if !strings.Contains(text, "does not match SHA") {
		t.Errorf("1.10 passed on corrupt bytes: %q", text)
	}
}
