package app_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestATokenThatIsDisconnectedInAnOutageIsRevokedAfterIt(t *testing.T) {
	s := newAppScene(t, expiring)
	_, browser := s.planWithDueToken() // which must be refreshed to be revoked
	endOutage := s.GitHub.Inject(githubfake.Fault{Path: "applications/"})
	browser.Do(http.MethodDelete, "/api/github/connection", nil).Want(200)
	live := s.app.Tokens(s.ada)
	testkit.Equal(t, "tokens, connections and jobs", fmt.Sprint(len(live), s.rows("github_connections"), s.rows("river_job WHERE kind = 'revocation'")), "1 0 1")
	testkit.Eventually(t, "the job has failed", func() bool { return s.rows("river_job WHERE kind = 'revocation' AND errors IS NOT NULL") > 0 })
	testkit.Equal(t, "jobs that show the token", s.rows("river_job j WHERE j::text LIKE '%"+live[0]+"%'"), 0)

	endOutage()
	testkit.Eventually(t, "the token is revoked", func() bool { return len(s.app.Tokens(s.ada)) == 0 })
}

func TestTheTokenOfACodeThatIsNeverRedeemedIsRevoked(t *testing.T) {
	host := newIssuer(t)
	s := newAppScene(t, expiring, host.env()...)
	browser := s.Browser()
	browser.Visit(browser.ToGitHub(s.Client(host.jwt("user-1", nil)).ConnectLink(hostOrigin+"/back"), s.ada))
	s.Must(s.Sweep(t.Context()))
	testkit.Equal(t, "tokens and jobs while the code lasts", fmt.Sprint(len(s.app.Tokens(s.ada)), s.rows("river_job WHERE kind = 'revocation'")), "1 0")

	s.Exec("UPDATE tickets SET expires_at = now() - interval '1 second'")
	s.Must(s.Sweep(t.Context()))
	testkit.Eventually(t, "the token is revoked", func() bool { return len(s.app.Tokens(s.ada)) == 0 })
	testkit.Equal(t, "tickets", s.rows("tickets"), 0)
}
