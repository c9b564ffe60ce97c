package app_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const newestMCP = "2026-07-28"

// mcpAgent is the SDK's client, connected with a key.
type mcpAgent struct {
	*mcp.ClientSession
	t testing.TB
}

type mcpBearer string

func (key mcpBearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(key))
	return apptest.HTTP.Transport.RoundTrip(r)
}

func connectMCP(t testing.TB, client apptest.Client, revision string) mcpAgent {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(),
		&mcp.StreamableClientTransport{Endpoint: client.URL + "/mcp", HTTPClient: &http.Client{Transport: mcpBearer(client.Key)}},
		&mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return mcpAgent{session, t}
}

func (a mcpAgent) call(refused bool, name string, arguments any) string {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		a.t.Fatal(err)
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError != refused {
		a.t.Fatalf("%s: isError is %t: %.600s", name, result.IsError, text)
	}
	if lines := strings.Count(text, "\n") + 1; len(text) > wholeBytes || lines > wholeLines {
		a.t.Errorf("%s: an answer has %d bytes in %d lines, which not every agent shows whole", name, len(text), lines)
	}
	return text
}

func (a mcpAgent) answer(name string, arguments any) string {
	a.t.Helper()
	return a.call(false, name, arguments)
}

func (a mcpAgent) refusal(name string, arguments any) string {
	a.t.Helper()
	return a.call(true, name, arguments)
}

var mcpCut = regexp.MustCompile(`\[Cut here\. For the rest, call (?:this tool again|get_plan) with (.*)\]\n$`)

// pages follows a result to its end.
func (a mcpAgent) pages(name string, arguments any) (pages []string) {
	a.t.Helper()
	for {
		text := a.answer(name, arguments)
		next := mcpCut.FindStringSubmatch(text)
		if next == nil {
			return append(pages, text)
		}
		pages, arguments = append(pages, strings.TrimSuffix(text, next[0])), json.RawMessage(next[1])
	}
}

func (a mcpAgent) tools() *mcp.ListToolsResult {
	a.t.Helper()
	list, err := a.ListTools(a.t.Context(), nil)
	if err != nil {
		a.t.Fatal(err)
	}
	return list
}

func postMCP(client apptest.Client, body any, headers ...string) apptest.Response {
	return client.Do(http.MethodPost, "/mcp", body, append(headers, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")...)
}

func mcpMessage(method string, params args) args {
	return args{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
}

func TestMCPPlansOnEachRevision(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{"2025-06-18", "2025-11-25", newestMCP} {
		t.Run(revision, func(t *testing.T) {
			s := newScene(t, shop)
			agent := connectMCP(t, s.user.Client, revision)
			testkit.Equal(t, "revision", agent.InitializeResult().ProtocolVersion, revision)
			testkit.Contains(t, agent.answer("list_repositories", args{"query": "shop"}), "acme/shop (private)")
			started := agent.answer("start_plan", args{"repository": "acme/shop", "name": "Discounts"})
			id := regexp.MustCompile(`planId (\S+):`).FindStringSubmatch(started)[1]
			testkit.Contains(t, agent.answer("list_plans", nil), id, "Discounts", s.plan.ID.String())
			testkit.Contains(t, agent.answer("get_file_contents", args{"planId": id, "path": "src/order.go"}), s.plan.Repository.Commit, "3\tfunc Total() int {")

			save := args{"planId": id, "body": "Change `src/order.go:3-5`.", "assumptions": []args{{"text": "Prices are cents."}}}
			testkit.Contains(t, agent.refusal("update_plan", save), "not-saved", "field: baseRevision")
			save["baseRevision"] = 0
			testkit.Contains(t, agent.answer("update_plan", save), "revision 1", "0 need attention")
			testkit.Contains(t, agent.refusal("update_plan", save), "not-saved (conflict)")
			agent.answer("edit_plan", args{"planId": id, "baseRevision": 1, "edits": []args{{"old": "Change", "new": "Rewrite"}}})
			testkit.Contains(t, agent.answer("get_plan", args{"planId": id}), "revision 2", "Rewrite `src/order.go:3-5`.", "Prices are cents.")

			prompt, err := agent.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "plan", Arguments: map[string]string{"task": "Add coupons"}})
			s.Must(err)
			testkit.Contains(t, apptest.JSON(prompt), "You are a senior engineer", "start_plan", "Add coupons")
			prompt, err = agent.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "implement", Arguments: map[string]string{"planId": id}})
			s.Must(err)
			testkit.Contains(t, apptest.JSON(prompt), "# Discounts", "Rewrite `src/order.go:3-5`.")
			testkit.Equal(t, "times that the commit is stated", strings.Count(apptest.JSON(prompt), s.plan.Repository.Commit), 1)
			prompt, err = agent.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "review", Arguments: map[string]string{"planId": id}})
			s.Must(err)
			testkit.Contains(t, apptest.JSON(prompt), "Review the plan", "says: Rewrite `src/order.go:3-5`.", "src/order.go, lines 3-5")
			compact := s.user.Do(http.MethodGet, "/api/plans/"+id+"/handoff?compact=true", nil).Want(http.StatusOK)
			testkit.Equal(t, "the compact handoff", string(compact.Body), agent.answer("get_plan", args{"planId": id, "handoff": true}))
			s.user.Do(http.MethodGet, "/api/plans/"+id+"/handoff?compact=maybe", nil).Want(http.StatusBadRequest)
		})
	}
}

func TestMCPToolList(t *testing.T) {
	s := newScene(t, shop, withSnapshots)
	list := connectMCP(t, s.user.Client, newestMCP).tools()
	testkit.Equal(t, "cache scope", list.CacheScope, "private")
	size := len(postMCP(s.user.Client, mcpMessage("tools/list", args{})).Want(http.StatusOK).Body)
	if t.Logf("%d tools in %d characters", len(list.Tools), size); size >= 15_000 {
		t.Error("the list must stay under 15,000 characters")
	}
	var writers []string
	for _, tool := range list.Tools {
		if !tool.Annotations.ReadOnlyHint {
			writers = append(writers, tool.Name)
		}
	}
	testkit.Equal(t, "writers", writers, []string{"add_comment", "edit_plan", "start_plan", "update_plan", "update_step"})
	readOnly := connectMCP(t, s.user.NewKey(api.Scope("plans:read")), newestMCP).tools()
	testkit.Equal(t, "tools of a reader", len(readOnly.Tools), len(list.Tools)-len(writers))

	o := s.Client("").Register(nil)
	tokens := o.Exchange(o.Approve(s.SignedIn(s.user), "plans", "chosen", "plan", s.plan.ID.String()))
	limited := apptest.JSON(connectMCP(t, s.Client(tokens.AccessToken), newestMCP).tools())
	testkit.Contains(t, limited, `"get_plan"`, `"update_plan"`)
	testkit.Lacks(t, limited, `"start_plan"`, `"list_repositories"`)
}

func TestMCPRefusals(t *testing.T) {
	s := newScene(t, shop)
	agent, id := connectMCP(t, s.user.Client, newestMCP), s.plan.ID
	for want, arguments := range map[string]any{
		`"planId" is required`:     args{"path": ""},
		"must be the id of a plan": args{"planId": "7", "path": ""},
		"no such plan":             args{"planId": uuid.New(), "path": ""},
		"field: owner":             args{"planId": id, "path": "", "owner": "other"},
		"not-read (not-found)":     args{"planId": id, "path": "absent.go"},
		"given twice":              json.RawMessage(fmt.Sprintf(`{"planId": %q, "path": "a", "path": "b"}`, id)),
	} {
		testkit.Contains(t, agent.refusal("get_file_contents", arguments), want)
	}
	for _, arguments := range []args{{"planId": "7"}, {"plan_id": "7"}} {
		testkit.Lacks(t, agent.refusal("get_steps", arguments), "Call get_steps") // that call would be refused too
	}
	for _, page := range []string{"", "#thread-1", "/source?path=docs/plans/refunds.md"} {
		address := "https://plans.example.com/plans/" + id.String() + page
		testkit.Contains(t, agent.pages("get_plan", args{"planId": address})[0], id.String())
	}
	testkit.Contains(t, agent.refusal("start_plan", args{"repository": "shop", "name": "A"}), "field: repository")
	testkit.Contains(t, agent.refusal("list_plans", args{"cursor": "?"}), "field: cursor")

	s.Exec("ALTER TABLE plans RENAME TO elsewhere")
	testkit.Lacks(t, agent.refusal("list_plans", nil), "relation", "SQLSTATE")
	testkit.Contains(t, string(s.Log.Bytes()), "SQLSTATE")
}

func TestMCPPagesAreSmallAndComplete(t *testing.T) {
	dense := strings.Repeat(strings.Repeat("鬱", 70)+"\n", 400)
	s := newScene(t, githubfake.Files(githubfake.Text("README.md", dense), githubfake.Text("AGENTS.md", dense),
		githubfake.Text("line.txt", strings.Repeat("鬱", 28_000))), withSnapshots)
	agent, id := connectMCP(t, s.user.Client, newestMCP), s.plan.ID
	for _, path := range []string{"README.md", "line.txt"} {
		pages := agent.pages("get_file_contents", args{"planId": id, "path": path})
		testkit.Equal(t, path, strings.Count(strings.Join(pages, ""), "鬱"), 28_000)
	}
	matches := agent.pages("search_code", args{"planId": id, "query": "鬱", "glob": "README.md", "limit": 1000})
	testkit.Equal(t, "matched text", strings.Count(strings.Join(matches, ""), strings.Repeat("鬱", 70)), 400)
	agent.pages("get_overview", args{"planId": id})
	agent.pages("get_diff", args{"planId": id})

	agent.answer("update_plan", args{"planId": id, "baseRevision": 0, "body": dense + strings.Repeat("鬱", 28_000), "assumptions": []args{}})
	testkit.Equal(t, "the plan's text", strings.Count(strings.Join(agent.pages("get_plan", args{"planId": id}), ""), "鬱"), 56_000)
	prompt, err := agent.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "implement", Arguments: map[string]string{"planId": id.String()}})
	s.Must(err)
	opening := prompt.Messages[0].Content.(*mcp.TextContent).Text
	rest := agent.pages("get_plan", json.RawMessage(mcpCut.FindStringSubmatch(opening)[1]))
	testkit.Equal(t, "the handoff's text", strings.Count(opening+strings.Join(rest, ""), "鬱"), 56_000)
	next := json.RawMessage(mcpCut.FindStringSubmatch(agent.answer("get_plan", args{"planId": id}))[1])
	agent.answer("update_plan", args{"planId": id, "baseRevision": 1, "body": dense, "assumptions": []args{}})
	testkit.Contains(t, agent.refusal("get_plan", next), "changed to revision 2")

	for range 105 {
		agent.answer("start_plan", args{"repository": "acme/shop", "name": strings.Repeat("鬱", 80)})
	}
	testkit.Equal(t, "plans", strings.Count(strings.Join(agent.pages("list_plans", nil), ""), "planId "), 106)
}

func TestMCPChallenges(t *testing.T) {
	s := newScene(t, shop)
	list := mcpMessage("tools/list", args{})
	challenge := `Bearer resource_metadata="` + s.URL + `/.well-known/oauth-protected-resource/mcp", scope="plans:read plans:write"`
	expect := func(response apptest.Response, status int, ending string) {
		t.Helper()
		testkit.Equal(t, "challenge", response.Want(status).Header.Get("WWW-Authenticate"), challenge+ending)
	}
	expect(postMCP(s.Client(""), list), http.StatusUnauthorized, "")
	expect(postMCP(s.Client(s.user.Token), list), http.StatusUnauthorized, `, error="invalid_token"`)
	reader := s.user.NewKey(api.Scope("plans:read"))
	for _, name := range []string{"start_plan", "update_plan", "edit_plan"} {
		expect(postMCP(reader, mcpMessage("tools/call", args{"name": name})), http.StatusForbidden, `, error="insufficient_scope"`)
	}
	postMCP(reader, []args{list, list}).Want(http.StatusBadRequest)
	postMCP(reader, "{").Want(http.StatusBadRequest)
	reader.Do(http.MethodGet, "/mcp/", nil).Want(http.StatusMethodNotAllowed)
}

func TestMCPChecksOriginAndHost(t *testing.T) {
	const public, allowed = "https://plans.example.com", "https://app.example.com"
	s := newScene(t, shop, "GROUNDPLAN_PUBLIC_URL="+public, "GROUNDPLAN_ALLOWED_ORIGINS="+allowed)
	list := mcpMessage("tools/list", args{})
	for origin, status := range map[string]int{public: 200, allowed: 200, "https://other.example.com": 403, "http://localhost:1": 403, "null": 403} {
		postMCP(s.user.Client, list, "Origin", origin).Want(status)
	}
	preflight := s.Client("").Do(http.MethodOptions, "/mcp", nil, "Origin", allowed).Want(http.StatusNoContent)
	testkit.Equal(t, "allowed origin", preflight.Header.Get("Access-Control-Allow-Origin"), allowed)
	for host, status := range map[string]int{"plans.example.com": 401, "localhost:8080": 401, "[::1]": 401, "other.example.com": 403} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.LocalURL()+"/mcp", nil)
		s.Must(err)
		request.Host = host
		s.Send(apptest.HTTP, request).Want(status)
	}
}
