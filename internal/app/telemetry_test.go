package app_test

import (
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// busyScene has done a little of everything, with words that no label may hold.
func busyScene(t *testing.T, env ...string) (s turnScene, private []string) {
	s = newTurnScene(t, "anthropic", shop, append(env, "GROUNDPLAN_SNAPSHOTS=on", "GROUNDPLAN_PLANS_PER_ACCOUNT=1")...)
	s.plan.Do(http.MethodPost, s.plan.Path("/tools/get_file_contents"), args{"path": "README.md"},
		"Traceparent", "00-"+callersTrace+"-00f067aa0ba902b7-01", "Tracestate", "a=whisper").Want(http.StatusOK)
	s.plan.WantRead("not-found", "whisper.go")
	s.plan.Want("matches", "search_code", args{"query": "whisper"})
	s.GitHub.CorruptBlobs(githubfake.MCP)
	s.plan.WantRead("file", "README.md")
	s.GitHub.ClearFaults()
	s.play(readOrder, calls("whisper", "{}"))
	s.plan.Say("whisper")
	s.user.TryPlan("acme/shop").Want(http.StatusTooManyRequests)
	s.user.Do("WHISPER", "/whisper", nil)
	s.user.Do(http.MethodPost, s.plan.Path("/tools/whisper"), nil)
	return s, []string{
		"whisper", "WHISPER", "README", "Sells things", "acme", s.user.Account.String(), s.plan.ID.String(), s.plan.Repository.Commit, s.user.Key, s.user.Token,
	}
}

const callersTrace = "4bf92f3577b34da6a3ce929d0e0e4736"

func TestMetrics(t *testing.T) {
	s, private := busyScene(t, "GROUNDPLAN_METRICS_LISTEN=127.0.0.1:0")
	var scraped string
	testkit.Eventually(t, "the turn is counted", func() bool {
		scraped = string(s.ClientAt(s.MetricsURL(), "").Visit("").Want(http.StatusOK).Body)
		return strings.Contains(scraped, `groundplan_turn_seconds_count{name="work",outcome="completed"} 1`)
	})
	counts := strings.Join(regexp.MustCompile(`(?m)^groundplan_\w+_(count|total|info)\b.*`).FindAllString(scraped, -1), "\n")
	testkit.Contains(t, counts,
		`groundplan_tool_seconds_count{name="get_file_contents",outcome="file"} 3`,
		`groundplan_tool_seconds_count{name="get_file_contents",outcome="not-found"} 1`,
		`groundplan_mcp_reads_total{fallback="none"} 2`, `groundplan_mcp_reads_total{fallback="mismatch"} 1`, `groundplan_mcp_reads_total{fallback="unproven"} 1`,
		`groundplan_request_seconds_count{name="POST /api/plans",outcome="429"} 1`, `groundplan_limited_total{limit="plans"} 1`,
		`groundplan_github_seconds_count{name="git",outcome="ok"} 1`, `groundplan_snapshot_seconds_count{name="build",outcome="ok"} 1`,
		`groundplan_model_seconds_count{name="anthropic/scripted",outcome="finished"} 3`, `groundplan_model_tokens_total{kind="output"} 30`,
		`groundplan_postgres_seconds_count{name="ReadsRecord",outcome="ok"}`, `groundplan_build_info{version="test"} 1`)
	testkit.Lacks(t, scraped, private...)
	s.user.Visit("/metrics").Want(http.StatusNotFound)

	manual, err := os.ReadFile("../../docs/operations.md")
	s.Must(err)
	for _, metric := range regexp.MustCompile(`# TYPE (groundplan_\w+)`).FindAllStringSubmatch(scraped, -1) {
		testkit.Contains(t, string(manual), "`"+metric[1])
	}
}

func TestTraces(t *testing.T) {
	var (
		mu   sync.Mutex
		sent []byte // messages that follow each other decode as one
	)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		sent = append(sent, body...)
		testkit.Equal(t, "path", r.URL.Path, "/v1/traces")
	}))
	t.Cleanup(collector.Close)
	s, private := busyScene(t, "OTEL_EXPORTER_OTLP_ENDPOINT="+collector.URL)
	s.Must(s.Sweep(t.Context()))
	s.Stop()
	collector.Close()
	testkit.Lacks(t, string(sent), private...)

	var traces otlp.TracesData
	s.Must(proto.Unmarshal(sent, &traces))
	spans := map[string]*otlp.Span{}
	for _, resource := range traces.GetResourceSpans() {
		for _, scope := range resource.GetScopeSpans() {
			for _, span := range scope.GetSpans() {
				spans[string(span.GetSpanId())] = span
			}
		}
	}
	var lineages strings.Builder
	for _, span := range spans {
		lineage := span.GetName()
		for parent := spans[string(span.GetParentSpanId())]; parent != nil; parent = spans[string(parent.GetParentSpanId())] {
			lineage = parent.GetName() + " > " + lineage
		}
		lineages.WriteString(hex.EncodeToString(span.GetTraceId()) + " " + lineage + "\n")
	}
	const read = callersTrace + " POST /api/plans/:id/tools/:name > "
	testkit.Contains(t, lineages.String(),
		read+"postgres KeyUse\n", read+"tool get_file_contents > github mcp\n", read+"tool get_file_contents > postgres ReadsRecord\n",
		"turn work > model anthropic/scripted\n", "turn work > tool get_file_contents > github mcp\n", "snapshot build > github git\n")
	testkit.Lacks(t, lineages.String(), "Sweep", "Expire")
	testkit.Contains(t, string(s.Log.Bytes()), `"traceId":"`+callersTrace)
	for _, request := range s.GitHub.Requests(outside) {
		testkit.Equal(t, "the trace, as GitHub is told it", request.Header.Get("Traceparent"), "")
	}
}
