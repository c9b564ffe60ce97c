package app_test

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// verdict is what a door makes of a caller.
type verdict string

const (
	allowed         verdict = "allowed"
	unauthenticated verdict = "unauthenticated"
	forbidden       verdict = "forbidden"
	notFound        verdict = "not found"
)

// verdictFor is the rule of access, stated apart from the code that enforces it.
func (r request) verdictFor(c caller) verdict {
	switch {
	case r.reach == onNothing:
		return allowed
	case c.doors&r.door == 0:
		return unauthenticated
	case c.scopes&r.needs != r.needs, r.reach == onWholeAccount && c.limited, r.inPerson && !c.inPerson:
		return forbidden
	case r.door == mcpDoor && r.onCheckout && !c.isOwner: // the tool is offered only to the checkout's account
		return forbidden
	case r.reach != onOwned:
	case c.role == noRole, !c.isOwner && (r.onCheckout || !r.namesPlan()):
		return notFound
	case r.forPushers && c.canPush:
	case c.role < r.role, r.role == noRole && r.needs&write != 0 && c.role < editor:
		return forbidden
	}
	return allowed
}

func (r request) namesPlan() bool { return strings.Contains(r.target+r.payload, "{id}") }

var (
	// failedAnyway finds a failure inside an answer whose status is that of a success.
	failedAnyway = regexp.MustCompile(`^\{"status":"not-|"isError":true|"error":\{"code"|` +
		`class="notice bad" role="alert">[^<]|class="notice" role="status">`)
	anyID = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f-]{27}`)
)

// verdictIn reads an answer. One that is none of the verdicts is returned as it is.
func (r request) verdictIn(answer apptest.Response) verdict {
	body := string(answer.Body)
	switch {
	case strings.Contains(body, `class="page-signin"`):
		return unauthenticated
	case answer.Status == r.status && !failedAnyway.MatchString(body):
		return allowed
	case answer.Status == http.StatusUnauthorized:
		return unauthenticated
	case answer.Status == http.StatusForbidden, r.door == mcpDoor && (strings.Contains(body, "unknown tool") || strings.Contains(body, "(forbidden)")):
		return forbidden
	case answer.Status == http.StatusNotFound, r.door == mcpDoor && strings.Contains(body, "no such plan"):
		return notFound
	}
	return verdict(http.StatusText(answer.Status) + ": " + body)
}

// TestAccessMatrix runs every operation of every door as every kind of caller.
func TestAccessMatrix(t *testing.T) {
	s, requests := newMatrixScene(t), matrixRequests()
	testkit.Equal(t, "operations with a row in the matrix", slices.Sorted(maps.Keys(requests)), s.operations())
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		r := requests[name]
		try := func(c caller) {
			answer := s.send(r, c, s.owned)
			if got, want := r.verdictIn(answer), r.verdictFor(c); got != want {
				t.Errorf("%s, by %s: want %s, got %.600s", name, c.name, want, got)
			}
			for _, private := range s.hiddenFrom(c) {
				if strings.Contains(string(answer.Body), private) {
					t.Errorf("%s shows %q to %s", name, private, c.name)
				}
			}
			if r.verdictFor(c) == notFound && c.role == noRole {
				withoutIDs := func(a apptest.Response) string { return anyID.ReplaceAllString(string(a.Body), "") }
				testkit.Equal(t, name+" by "+c.name+", against unknown ids", withoutIDs(answer), withoutIDs(s.send(r, c, s.unknown)))
			}
		}
		var entitled []caller
		before := s.ownersRows()
		for _, c := range s.callers {
			if c.isNamed && r.changes && r.reach != onOwned { // what they do to their own accounts, the stranger shows
				continue
			}
			if (c.isOwner || c.role != noRole) && r.verdictFor(c) == allowed {
				entitled = append(entitled, c)
				continue
			}
			try(c)
			if r.changes && r.verdictFor(c) == allowed {
				s.restore(s.stranger)
			}
		}
		testkit.Equal(t, "the owner's rows, after "+name+" by those who may not change them", s.ownersRows(), before)
		for _, c := range entitled {
			try(c)
			if strings.HasSuffix(name, "/handover") && r.changes {
				s.restore(s.stranger)
			}
			if r.changes {
				s.restore(s.owner)
			}
		}
	}
	for _, sent := range s.GitHub.Requests(outside | githubfake.Git) {
		if !onlyReads(sent) {
			t.Errorf("an operation may have written to GitHub: %s %s %.200s", sent.Method, sent.Path, sent.Body)
		}
	}
}

func onlyReads(sent githubfake.Request) bool {
	switch {
	case sent.Surface == githubfake.MCP:
		return sent.Tool == "" || sent.Tool == "get_file_contents"
	case sent.Surface == githubfake.Git:
		return !strings.Contains(sent.Path+sent.Query.Encode(), "git-receive-pack")
	case sent.Path == githubfake.GraphQLPath:
		return !strings.Contains(sent.Body, "mutation")
	}
	return sent.Method == http.MethodGet
}

// request is an operation, ready to be sent through its door.
type request struct {
	operation
	door           door
	method, target string
	payload        string
	headers        []string
	changes        bool // whether the rows must be put back after it
}

// matrixRequests returns the matrix's rows by name.
func matrixRequests() map[string]request {
	requests := map[string]request{}
	add := func(name string, behind door, route string, op operation, body any) {
		r := request{operation: op, door: behind}
		r.method, r.target, _ = strings.Cut(route, " ")
		r.changes = r.method != http.MethodGet && op.needs != read
		if r.status == 0 {
			r.status = http.StatusOK
		}
		if op.query != "" {
			r.target += "?" + op.query
		}
		if form, isForm := body.(string); isForm {
			r.payload, r.headers = form, []string{"Content-Type", "application/x-www-form-urlencoded"}
		} else if body != nil {
			r.payload = apptest.JSON(body)
			r.headers = []string{"Content-Type", "application/json", "Accept", "application/json, text/event-stream"}
		}
		requests[name] = r
	}
	addMCP := func(name, method, called string, op operation) {
		arguments := maps.Clone(op.body.(args))
		if op.reach == onOwned {
			arguments["planId"] = "{id}"
		}
		add(name, mcpDoor, "POST /mcp", op, mcpMessage(method, args{"name": called, "arguments": arguments}))
	}
	for route, op := range apiOperations {
		add(route, apiDoor, route, op, op.body)
	}
	for name, op := range pageOperations {
		words, body := strings.Fields(name), op.body
		if len(words) == 3 {
			fields, _ := body.(string)
			body = url.Values{"do": {words[2]}}.Encode() + "&" + fields
		}
		add(name, pageDoor, words[0]+" "+words[1], op, body)
	}
	for tool, op := range planTools {
		add("API "+tool, apiDoor, "POST /api/plans/{id}/tools/"+tool, op, op.body)
		addMCP("MCP "+tool, "tools/call", tool, op)
	}
	for name, op := range mcpOperations {
		if tool, isTool := strings.CutPrefix(name, "MCP "); isTool {
			addMCP(name, "tools/call", tool, op)
		} else if prompt, isPrompt := strings.CutPrefix(name, "MCP's prompt "); isPrompt {
			addMCP(name, "prompts/get", prompt, op)
		} else {
			add(name, mcpDoor, name, op, op.body)
		}
	}
	return requests
}

// Every way of reading asks GitHub, however much of the answer the replica has at hand.
func TestNothingIsReadOnceGitHubSaysNo(t *testing.T) {
	s, requests := newMatrixScene(t), matrixRequests()
	owner := s.callers[slices.IndexFunc(s.callers, func(c caller) bool { return c.name == "a session" })]
	reads := []string{
		"GET /api/plans/{id}/drift", "GET /api/plans/{id}/coverage", "POST /api/plans/{id}/successor",
		"GET /plans/{id}/source", "GET /plans/{id}/search", "GET /plans/{id}/history", "GET /plans/{id}/drift", "GET /plans/{id}/change",
		"GET /plans/{id}/excerpt", "GET /plans/{id}/tree", "GET /plans/{id}/files", "GET /plans/{id}/outline",
	}
	for tool, op := range planTools {
		if op.needs == read && !op.onCheckout && !op.withoutSource {
			reads = append(reads, "API "+tool)
		}
	}
	for _, name := range reads {
		testkit.Equal(t, name, requests[name].verdictIn(s.send(requests[name], owner, s.owned)), allowed)
	}
	s.repo.Withdraw(s.onGitHub)
	for _, name := range reads {
		answer := string(s.send(requests[name], owner, s.owned).Body)
		if !strings.Contains(answer, "was withdrawn") || strings.Contains(answer, "Sells things") {
			t.Errorf("%s, after access was withdrawn: %.600s", name, answer)
		}
	}
}
