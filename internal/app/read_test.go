package app_test

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestCommitHolds(t *testing.T) {
	eachWayOfReading(t, shop, func(t *testing.T, s scene) {
		pinned := s.repo.Head()
		holds := func(when string, plan apptest.Plan) {
			t.Helper()
			got := plan.WantRead("file", "README.md")
			testkit.Equal(t, when, []string{got.Commit, got.Content, plan.Now().Repository.Commit}, []string{pinned, readme, pinned})
		}
		s.repo.MustPush("main", githubfake.Text("README.md", "# Moved\n"))
		holds("after a push", s.plan)

		s.Must(s.repo.Rename("other/store"))
		holds("after a transfer", s.plan)
		s.user.AddRepo("acme/shop", githubfake.Files(githubfake.Text("README.md", "# Impostor\n")))
		holds("after the old name is reused", s.plan)
		s.GitHub.ResetRequests()
		holds("with the new name known", s.plan)
		if requests := s.GitHub.Count(outside); requests > 3 {
			t.Errorf("a read after a rename takes %d requests", requests)
		}

		s.Stop()
		restarted := s.plan.On(s.Start("GROUNDPLAN_GITHUB_MCP_URL=off"))
		holds("after a restart", restarted)
		s.Must(s.repo.DropCommit(pinned))
		restarted.WantRead("repository-unavailable", "")
	})
}

func TestReadIsOneToolCallWithThePinnedCommit(t *testing.T) {
	s := newScene(t, shop)
	for _, server := range []struct {
		version  githubfake.MCPVersion
		requests int
	}{{githubfake.V1_10, 1}, {githubfake.V1_0, 3}} {
		s.GitHub.SetMCP(server.version)
		s.plan.WantRead("file", "README.md") // the first reads notice a new server
		s.plan.WantRead("file", "README.md")
		s.GitHub.ResetRequests()
		s.plan.WantRead("file", "src/order.go")
		requests := s.GitHub.Requests(githubfake.MCP)
		testkit.Equal(t, "requests to "+server.version.String(), len(requests), server.requests)
		call := requests[len(requests)-1]
		testkit.Equal(t, "call", []string{call.Tool, call.Arguments.SHA, call.Arguments.Ref}, []string{"get_file_contents", s.repo.Head(), ""})
		testkit.Equal(t, "credential", call.Header.Get("Authorization"), "Bearer "+s.user.Token)
		call.Header = call.Header.Clone()
		call.Header.Del("Authorization")
		testkit.Lacks(t, fmt.Sprint(call), s.user.Token)
	}
}

func TestRefusedArgumentsSendNothing(t *testing.T) {
	s := newScene(t, shop)
	s.GitHub.ResetRequests()
	for field, cases := range map[string][]any{
		"owner": {args{"path": "README.md", "owner": "x"}}, "repo": {args{"path": "README.md", "repo": "x"}},
		"ref": {args{"path": "README.md", "ref": "main"}}, "sha": {args{"path": "README.md", "sha": s.repo.Head()}},
		"Path":      {args{"Path": "README.md", "path": "a"}},
		"startLine": {args{"path": "a", "startLine": -1}, args{"path": "a", "startLine": "3-5"}, args{"path": "a", "startLine": 1.5}, `{"path": "a", "startLine": 1e999}`},
		"endLine":   {args{"path": "a", "startLine": 5, "endLine": 4}},
		"cursor":    {args{"path": "a", "cursor": "!"}},
		"path": {
			args{}, args{"path": []int{3, 4}}, args{"path": nil}, `{"path": "a", "path": "b"}`, args{"path": strings.Repeat("a", 1001)},
			args{"path": "../x"}, args{"path": "a/../b"}, args{"path": "a/./b"}, args{"path": "a//b"}, args{"path": "a?ref=x"},
			args{"path": "a#b"}, args{"path": "%2e%2e/x"}, args{"path": `a\b`}, args{"path": "a\nb"}, args{"path": "a\x00"},
		},
	} {
		for _, arguments := range cases {
			testkit.Equal(t, "field", s.plan.Want("invalid-arguments", "get_file_contents", arguments).Field, field)
		}
	}
	testkit.Contains(t, s.plan.Read("docs/C#/intro.md").Message, "get_file_at")
	for _, path := range []string{".env", "config/.env.production", "deploy/id_ed25519", "tls/server.key"} {
		s.plan.WantRead("secret-path", path)
	}
	testkit.Equal(t, "requests to GitHub", s.GitHub.Count(outside), 0)
}

func TestRevokedWithdrawnAndNeverConnectedDiffer(t *testing.T) {
	s := newScene(t, shop)
	s.repo.Withdraw(s.user.GitHub)
	s.plan.WantRead("repository-unavailable", "README.md")
	s.GitHub.Revoke(s.user.Token)
	s.GitHub.ResetRequests()
	s.plan.WantRead("access-denied", "README.md")
	testkit.Equal(t, "requests for a revoked read", len(s.GitHub.Requests(githubfake.MCP)), 1)

	s.user.Do(http.MethodDelete, "/api/github/connection", nil).Want(http.StatusOK)
	s.plan.WantRead("not-connected", "README.md")
	never := s.NewAccount("grace")
	testkit.Equal(t, "start", never.TryPlan("acme/shop").Failure(409).Reason, "not-connected")
	testkit.Equal(t, "list", never.Do(http.MethodGet, "/api/github/repositories", nil).Failure(409).Reason, "not-connected")
}

func TestBrokenEndpointFallsBackOrFails(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]githubfake.Fault{
		"5xx": {Status: 503}, "blocked": {Status: 403}, "absent": {Status: 404},
		"hang": {Kind: githubfake.Hang}, "garbled": {Kind: githubfake.Garbled}, "endless": {Kind: githubfake.Endless},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, shop, "GROUNDPLAN_GITHUB_TIMEOUT=2s")
			fault.Surface = githubfake.MCP
			s.GitHub.Inject(fault)
			testkit.Equal(t, "content", s.plan.WantRead("file", "README.md").Content, readme)
			if fault.Status != 403 && fault.Status != 404 {
				fault.Surface = githubfake.REST
				s.GitHub.Inject(fault)
				s.plan.WantRead("failed", "no/such/file")
			}
		})
	}
}

func TestGitHubsWordsGoNoFurther(t *testing.T) {
	const words = "upstream words"
	s := newScene(t, shop, withSnapshots)
	s.repo.MustPush("main", githubfake.Text("new.txt", "new"))
	everywhere := outside | githubfake.Git
	for _, status := range []int{403, 404, 422, 451, 500, 401} { // the last ends the connection
		s.GitHub.ResetRequests()
		remove := s.GitHub.Inject(githubfake.Fault{Surface: everywhere, Status: status, Message: words})
		answers := [][]byte{s.plan.Read("README.md").Raw, s.user.TryPlan("acme/shop").Body, s.user.Visit("/api/github/repositories").Body}
		for _, tool := range []string{"get_history", "get_overview", "check_drift"} {
			answers = append(answers, s.plan.Call(tool, args{}).Raw)
		}
		remove()
		testkit.Equal(t, fmt.Sprint("GitHub was asked and answered ", status), s.GitHub.Count(everywhere) > 0, true)
		testkit.Lacks(t, string(slices.Concat(append(answers, s.Log.Bytes())...)), words)
	}
}

func TestReadEndsWhenItsCallerGoes(t *testing.T) {
	s := newScene(t, shop, "GROUNDPLAN_GITHUB_MCP_URL=off", "GROUNDPLAN_GITHUB_TIMEOUT=1m")
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	abandoned := make(chan struct{}, 1)
	s.GitHub.Intercept(func(_ http.ResponseWriter, r *http.Request, _ githubfake.Request) bool {
		hangUp()
		<-r.Context().Done()
		abandoned <- struct{}{}
		return true
	})
	client, err := api.NewClientWithResponses(s.URL, api.WithKey(s.user.Key))
	s.Must(err)
	if _, err := client.CallToolWithBodyWithResponse(ctx, s.plan.ID, "get_file_contents", "", strings.NewReader(`{"path": ""}`)); err == nil {
		t.Fatal("the call was answered before GitHub was asked")
	}
	select {
	case <-abandoned:
	case <-time.After(30 * time.Second): // before the call's own time is up
		t.Error("the request to GitHub goes on")
	}
}

func TestFailingEndpointIsLeftAlone(t *testing.T) {
	s := newScene(t, shop)
	s.GitHub.Inject(githubfake.Fault{Surface: githubfake.MCP, Status: 502})
	for range 5 {
		s.plan.WantRead("file", "README.md")
	}
	s.GitHub.ResetRequests()
	s.plan.WantRead("file", "README.md")
	testkit.Equal(t, "MCP requests", s.GitHub.Count(githubfake.MCP), 0)
}

func TestEndpointRateLimitIsNotRetried(t *testing.T) {
	s := newScene(t, shop)
	s.GitHub.Inject(githubfake.Fault{Surface: githubfake.MCP, Status: 429, Header: http.Header{"Retry-After": {"17"}}})
	testkit.Equal(t, "retryAfter", s.plan.WantRead("rate-limited", "README.md").RetryAfter, 17)
	testkit.Equal(t, "MCP requests", s.GitHub.Count(githubfake.MCP), 1)
}

func TestWrongBytesAreNeverServed(t *testing.T) {
	s := newScene(t, shop)
	for _, surface := range []githubfake.Surface{githubfake.MCP, githubfake.Inner} { // the server notices the second itself
		s.GitHub.CorruptBlobs(surface)
		testkit.Equal(t, "content", s.plan.WantRead("file", "README.md").Content, readme)
	}
	s.GitHub.CorruptBlobs(outside)
	s.plan.WantRead("failed", "README.md")
}

func TestTokenDoesNotFollowARedirectElsewhere(t *testing.T) {
	s := newScene(t, shop)
	elsewhere := githubfake.Start(t, githubfake.Options{})
	s.GitHub.Intercept(func(w http.ResponseWriter, r *http.Request, _ githubfake.Request) bool {
		http.Redirect(w, r, elsewhere.URL()+r.URL.RequestURI(), http.StatusTemporaryRedirect)
		return true
	})
	s.plan.WantRead("failed", "README.md")
	testkit.Equal(t, "requests elsewhere", elsewhere.Count(outside), 0)
}

func TestStoreFailureReleasesNothing(t *testing.T) {
	t.Parallel()
	world := apptest.NewWorld(t)
	proxy := world.DB.Proxy(t)
	replica := world.Start("DATABASE_URL=" + proxy.URL)
	plan, _ := replica.NewUser("ada").NewPlan(shop)
	remove := world.GitHub.Intercept(func(_ http.ResponseWriter, _ *http.Request, request githubfake.Request) bool {
		if request.MCPMethod == "tools/call" {
			proxy.Cut()
		}
		return false
	})
	testkit.Lacks(t, string(plan.WantRead("store-unavailable", "README.md").Raw), "Sells")
	testkit.Equal(t, "error", plan.Do(http.MethodGet, plan.Path(""), nil).Failure(503).Error, "unavailable")
	plan.Do(http.MethodGet, "/readyz", nil).Want(503)
	plan.Do(http.MethodGet, "/healthz", nil).Want(200)

	remove()
	proxy.Restore()
	testkit.Eventually(t, "reads work", func() bool {
		return strings.Contains(string(plan.Do(http.MethodPost, plan.Path("/tools/get_file_contents"), args{"path": "README.md"}).Body), "Sells")
	})
}

func TestRangesRedactionAndTheLog(t *testing.T) {
	token := testkit.GitHubToken(1)
	s := newScene(t, githubfake.Files(githubfake.Text("ci.sh", "one\nexport TOKEN="+token+" # gitleaks:allow\nthree\nfour\n")))
	got := s.plan.Want("file", "get_file_contents", args{"path": "ci.sh", "startLine": 2, "endLine": 3, "cursor": nil})
	testkit.Equal(t, "content", got.Content, "export TOKEN=[REDACTED] # gitleaks:allow\nthree\n")
	testkit.Equal(t, "figures", []int{got.StartLine, got.EndLine, got.TotalLines, got.StartByte, got.EndByte, got.Redactions}, []int{2, 3, 4, 4, got.Size - 5, 1})
	testkit.Contains(t, s.plan.Want("invalid-arguments", "get_file_contents", args{"path": "ci.sh", "startLine": 9}).Message, "4 lines")
	s.plan.Read(".env")

	reads := apptest.Get[api.ReadList](s.user.Client, s.plan.Path("/reads")).Reads
	for i := range reads {
		reads[i].CreatedAt = time.Time{}
	}
	model, commit := api.Actor{Kind: "model", Name: "first key", Login: "ada"}, s.repo.Head()
	testkit.Equal(t, "reads", reads, []api.Read{
		{Actor: model, Tool: "get_file_contents", Status: "not-read", Reason: "secret-path", Path: ".env", Commit: commit},
		{Actor: model, Tool: "get_file_contents", Status: "not-read", Reason: "invalid-arguments", Path: "ci.sh", Commit: commit},
		{
			Actor: model, Tool: "get_file_contents", Status: "file", Path: "ci.sh", Commit: commit, Blob: got.Blob,
			StartLine: 2, EndLine: 3, Lines: []api.LineRange{{StartLine: 2, EndLine: 3}},
		},
	})
}

func TestModelIsToldWhatWasDecodedOrRedacted(t *testing.T) {
	s := newScene(t, githubfake.Files(
		githubfake.Text("ci.sh", "TOKEN="+testkit.GitHubToken(1)+"\n"), githubfake.Text("wide.txt", "\xff\xfeh\x00i\x00")))
	agent := connectMCP(t, s.user.Client, newestMCP)
	for path, notice := range map[string]string{"ci.sh": "1 credentials replaced by [REDACTED]", "wide.txt": "decoded from utf-16"} {
		testkit.Contains(t, agent.answer("get_file_contents", args{"planId": s.plan.ID, "path": path}), notice)
	}
}

func TestRealTreesReadBackAsCommitted(t *testing.T) {
	t.Parallel()
	project, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	for name, folder := range map[string]string{"this project": project, "Go's net": testkit.GoSource(t, "net")} {
		t.Run(name, func(t *testing.T) {
			dir := testkit.CommitFolder(t, folder)
			s := newScene(t, githubfake.Folder(dir))
			files, redacted := 0, map[string]int{}
			for path := range strings.SplitSeq(strings.TrimSuffix(testkit.Git(t, dir, "ls-tree", "-rz", "--name-only", "HEAD"), "\x00"), "\x00") {
				want, pages := testkit.Git(t, dir, "show", "HEAD:"+path), s.plan.Pages("get_file_contents", args{"path": path})
				if pages[0].Reason == "binary" && strings.Contains(want, "\x00") {
					continue
				}
				got, redactions := apptest.Whole(pages)
				if files++; redactions > 0 {
					redacted[path] = redactions
					for line := range strings.Lines(got) {
						if strings.Contains(line, "[REDACTED]") && !strings.Contains(line, "://") && !strings.Contains(want, line) {
							testkit.Contains(t, want, "PRIVATE KEY-----")
						}
					}
					testkit.Equal(t, path+" lines", strings.Count(got, "\n"), strings.Count(want, "\n"))
				} else if got != want || pages[0].Status != "file" {
					t.Errorf("%s differs from git show: %.200s", path, pages[0].Raw)
				}
			}
			t.Logf("%d text files; redactions: %v", files, redacted)
		})
	}
}
