package githubfake_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/groundplan/groundplan/githubfake"
)

var versions = []githubfake.MCPVersion{githubfake.V1_10, githubfake.V1_0}

// row is a request to the real server and its answer.
type row struct {
	Case         string         `json:"case"`
	Protocol     string         `json:"protocol"`
	Method       string         `json:"method"`
	Params       map[string]any `json:"params"`
	Status       int            `json:"status"`
	ContentType  string         `json:"content_type"`
	Body         any            `json:"body"`
	RESTRequests int            `json:"rest_requests"`
}

func TestMCPRepeatsTheRecordings(t *testing.T) {
	t.Parallel()
	for _, version := range versions {
		t.Run(version.String(), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, githubfake.Options{MCP: version})
			bundle := githubfake.Bundle(recordings + "awkward.bundle")
			relay := w.add("acme/old-name", bundle)
			check(t, relay.Rename("acme/relay"))
			w.MustAddRepo(githubfake.RepoOptions{Name: "acme/hidden", Source: bundle, Private: true})

			data, err := os.ReadFile(recordings + "v" + version.String() + ".jsonl")
			check(t, err)
			lines := strings.Split(strings.TrimSpace(string(data)), "\n")
			equal(t, len(lines), 56)
			for i, line := range lines {
				var r row
				check(t, json.Unmarshal([]byte(line), &r))
				t.Run(fmt.Sprintf("%d %s", i+1, r.Case), func(t *testing.T) {
					w.t = t
					w.arrange(r.Case, relay)
					w.replay(r)
				})
			}
		})
	}
}

// arrange sets up the conditions under which a case was recorded.
func (w *world) arrange(name string, repo *githubfake.Repo) {
	w.token = w.ada.NewToken(githubfake.AppUser)
	w.ada.ClearLimits()
	w.ClearFaults()
	w.ResetRequests()
	repo.SetPolicy(githubfake.NoPolicy)
	switch name {
	case "no credential":
		w.token = ""
	case "credential with no GitHub prefix":
		w.token = "plain"
	case "revoked":
		w.Revoke(w.token)
	case "rate-limit":
		w.ada.PrimaryLimit(2 * time.Minute)
	case "secondary-limit":
		w.ada.SecondaryLimit(time.Minute)
	case "saml":
		repo.SetPolicy(githubfake.SAML)
	case "outage":
		w.Outage()
	case "contents-outage":
		w.ContentsOutage()
	}
}

func (w *world) replay(r row) {
	headers := []string{"Content-Type", "application/json", "Accept", "application/json, text/event-stream", "Mcp-Protocol-Version", r.Protocol}
	if r.Protocol == "2026-07-28" {
		r.Params["_meta"] = map[string]any{
			mcp.MetaKeyProtocolVersion:    r.Protocol,
			mcp.MetaKeyClientCapabilities: struct{}{},
			mcp.MetaKeyClientInfo:         mcp.Implementation{Name: "test", Version: "1"},
		}
		headers = append(headers, "Mcp-Method", r.Method)
		if r.Method == "tools/call" {
			headers = append(headers, "Mcp-Name", "get_file_contents", "Mcp-Param-owner", "acme", "Mcp-Param-repo", "relay")
		}
	}
	message, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": r.Method, "params": r.Params})
	check(w.t, err)
	got := w.send(w.request(http.MethodPost, w.MCPURL(), string(message), headers...))

	equal(w.t, got.status, r.Status)
	equal(w.t, got.header.Get("Content-Type"), r.ContentType)
	equal(w.t, w.Count(githubfake.Inner), r.RESTRequests)
	text := strings.NewReplacer(w.URL(), "https://github.example", w.DownloadToken(), "AAAARAWDOWNLOADTOKENAAAA").Replace(got.body)
	var body any = text
	if r.ContentType == "text/event-stream" {
		equal(w.t, strings.Count(text, "\n\n"), 1)
		_, data, _ := strings.Cut(text, "data: ")
		check(w.t, json.Unmarshal([]byte(data), &body))
	}
	equal(w.t, normalize(body), normalize(r.Body))
}

var (
	clockTime = regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)? [+-]\d{4} [\w+-]+( m=\+[\d.]+)?`)
	duration  = regexp.MustCompile(`(after|reset in) (\dm)?\d+s`)
)

// normalize abridges an answer as the recordings do, and blanks what depends on
// the clock.
func normalize(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for key := range v {
			if v[key] = normalize(v[key]); key == "icons" || key == "instructions" {
				v[key] = "(left out)"
			}
		}
	case []any:
		for i := range v {
			v[i] = normalize(v[i])
		}
	case string:
		var list []json.RawMessage
		if len(v) > 4000 && json.Unmarshal([]byte(v), &list) == nil {
			return fmt.Sprintf("%s...(cut in this recording: %d characters, a JSON array of %d)", v[:300], len(v), len(list))
		}
		return duration.ReplaceAllString(clockTime.ReplaceAllString(v, "TIME"), "$1 DURATION")
	}
	return value
}
