package app_test

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

var expiring = githubfake.AppOptions{TokenLifetime: 8 * time.Hour}

// planWithDueToken starts a plan whose connection then holds a token that is about to expire.
func (s appScene) planWithDueToken() (apptest.Plan, apptest.Client) {
	browser := s.connected()
	plan := browser.NewKey("plans:read", "plans:write").StartPlan("acme/shop")
	s.app.SetTokenLifetime(50 * time.Second)
	browser.ConnectApp(s.ada)
	s.app.SetTokenLifetime(expiring.TokenLifetime)
	return plan, browser
}

func TestConcurrentReadsRefreshOnce(t *testing.T) {
	s := newAppScene(t, expiring)
	plan, _ := s.planWithDueToken()
	plans := []apptest.Plan{plan, plan.On(s.Start())}
	// The first time the service knows that the token is due; the second time only GitHub does.
	for refreshes := 1; refreshes <= 2; refreshes++ {
		s.app.ExpireTokens()
		var group sync.WaitGroup
		for i := range 100 {
			group.Go(func() { plans[i%2].WantRead("file", "README.md") })
		}
		group.Wait()
		testkit.Equal(t, "refreshes", s.app.Refreshes(), refreshes)
	}
}

func TestReadThatLosesTheRaceRetries(t *testing.T) {
	s := newAppScene(t, expiring)
	browser := s.connected()
	plan := browser.StartPlan("acme/shop")
	gate := s.GitHub.Hold(githubfake.Match{MCPMethod: "tools/call"})
	var group sync.WaitGroup
	group.Go(func() { plan.WantRead("file", "README.md") })
	<-gate.Arrived()
	s.app.ExpireTokens()
	browser.StartPlan("acme/shop")
	gate.Release()
	group.Wait()
	testkit.Equal(t, "refreshes", s.app.Refreshes(), 1)
}

func TestRefreshOutlivesItsCallerAndItsDatabaseConnection(t *testing.T) {
	s := newAppScene(t, expiring)
	plan, _ := s.planWithDueToken()
	gate := s.GitHub.Hold(githubfake.Match{Path: githubfake.TokenPath})
	ctx, hangUp := context.WithCancel(context.Background())
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+"/api/github/repositories", nil)
	s.Must(err)
	request.Header.Set("Authorization", "Bearer "+plan.Key)
	go func() {
		if response, err := apptest.HTTP.Do(request); err == nil {
			_ = response.Body.Close()
		}
	}()
	<-gate.Arrived()
	hangUp()
	testkit.Eventually(t, "the request has ended", func() bool { return strings.Contains(string(s.Log.Bytes()), `"status":499`) })
	s.Exec("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction'")
	gate.Release()
	s.Stop()
	plan.On(s.Start()).WantRead("file", "README.md")
	testkit.Equal(t, "refreshes", s.app.Refreshes(), 1)
}

func TestOnlyADefiniteRefusalNeedsAReconnect(t *testing.T) {
	s := newAppScene(t, expiring)
	plan, browser := s.planWithDueToken()
	remove := s.GitHub.Inject(githubfake.Fault{Path: githubfake.TokenPath, Status: 502})
	plan.WantRead("file", "README.md")
	remove()
	s.app.ExpireTokens()
	for _, fault := range []githubfake.Fault{{Status: 502}, {Status: 401}, {Kind: githubfake.Garbled}} {
		fault.Path = githubfake.TokenPath
		remove := s.GitHub.Inject(fault)
		plan.WantRead("failed", "README.md")
		remove()
	}
	testkit.Equal(t, "after outages", browser.Me().Connection.NeedsReconnect, false)
	plan.WantRead("file", "README.md")

	s.app.RevokeGrant(s.ada)
	plan.WantRead("access-denied", "README.md")
	testkit.Equal(t, "after a revocation", browser.Me().Connection.NeedsReconnect, true)
	s.GitHub.ResetRequests()
	plan.WantRead("access-denied", "README.md")
	testkit.Equal(t, "requests with a dead token", s.GitHub.Count(outside), 0)
	browser.ConnectApp(s.ada)
	plan.WantRead("file", "README.md")
}

func TestDisconnectRevokesOnlyItsOwnToken(t *testing.T) {
	s := newAppScene(t, expiring)
	sharer := s.Browser().SignIn(s.GitHub.AddUser("grace")).ConnectApp(s.ada)
	_, browser := s.planWithDueToken()
	testkit.Equal(t, "tokens after reconnecting", len(s.app.Tokens(s.ada)), 2)
	s.app.ExpireTokens()
	browser.Do(http.MethodDelete, "/api/github/connection", nil).Want(200)
	testkit.Equal(t, "tokens and connections", []int{len(s.app.Tokens(s.ada)), s.rows("github_connections")}, []int{1, 1})
	sharer.StartPlan("acme/shop")
}

func TestWebhooks(t *testing.T) {
	s := newAppScene(t, expiring)
	browser := s.connected()
	deliver := func(to string, event githubfake.Event, alter func(*http.Request)) apptest.Response {
		request, err := s.app.Webhook(context.Background(), to+"/webhooks/github", event, s.ada)
		s.Must(err)
		alter(request)
		return s.Send(apptest.HTTP, request)
	}
	intact := func(*http.Request) {}
	s.app.RevokeGrant(s.ada)
	for _, signature := range []string{"", "sha256=" + strings.Repeat("0", 64)} {
		deliver(s.URL, githubfake.AuthorizationRevoked, func(r *http.Request) { r.Header.Set("X-Hub-Signature-256", signature) }).Failure(401)
	}
	deliver(s.Start("GROUNDPLAN_GITHUB_WEBHOOK_SECRET=").URL, githubfake.AuthorizationRevoked, intact).Failure(403)
	s.Client("").Do(http.MethodPost, "/webhooks/github", strings.Repeat(" ", 25<<20+1)).Failure(413)
	testkit.Equal(t, "after refused webhooks", browser.Me().Connection.NeedsReconnect, false)

	deliver(s.URL, githubfake.AuthorizationRevoked, intact).Want(204)
	testkit.Equal(t, "after the webhook", browser.Me().Connection.NeedsReconnect, true)
	browser.ConnectApp(s.ada)
	for _, late := range []githubfake.Event{githubfake.AuthorizationRevoked, githubfake.InstallationDeleted, githubfake.RepositoriesRemoved, {Type: "ping"}} {
		deliver(s.URL, late, intact).Want(204)
	}
	checkWholeFlow(t, browser, "github-app")
}
