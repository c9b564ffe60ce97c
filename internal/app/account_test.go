package app_test

import (
	"context"
	"encoding/hex"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/pgtest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestKeys(t *testing.T) {
	s := newScene(t, shop)
	create := func(by apptest.Client, request api.KeyRequest) apptest.Response {
		request.Name = "CI"
		return by.Do(http.MethodPost, "/api/keys", request)
	}
	tomorrow, manage := time.Now().Add(24*time.Hour).UTC().Truncate(time.Second), []api.Scope{"manage"}
	created := apptest.Decode[api.NewKey](create(s.user.Client, api.KeyRequest{Scopes: manage, ExpiresAt: &tomorrow}), 201)
	weak := s.Client(created.Secret)
	for _, expiry := range []string{"2020-01-01T00:00:00Z", "0001-01-01T00:00:00Z", "2031-02-30T00:00:00Z", "9999-12-31T23:59:59-12:00"} {
		s.user.Do(http.MethodPost, "/api/keys", args{"name": "x", "scopes": manage, "expiresAt": expiry}).Failure(400)
	}
	child := apptest.Decode[api.NewKey](create(weak, api.KeyRequest{Scopes: manage}), 201)
	testkit.Equal(t, "inherited expiry", child.Key.ExpiresAt, tomorrow)

	listing := s.user.Visit("/api/keys")
	testkit.Lacks(t, string(listing.Body), created.Secret)
	keys := apptest.Decode[api.KeyList](listing, 200).Keys
	testkit.Equal(t, "never used", []bool{keys[1].LastUsedAt.IsZero(), keys[2].LastUsedAt.IsZero()}, []bool{false, true})
	s.user.Do(http.MethodDelete, "/api/keys/"+created.Key.ID.String(), nil).Want(200)
	weak.Visit("/api/me").Failure(401)
	s.Exec("UPDATE api_keys SET expires_at = now() WHERE id = $1", child.Key.ID)
	s.Client(child.Secret).Visit("/api/me").Failure(401)
}

// fill gives a signed-in account something in every table, and returns the secrets that it was handed.
func (s appScene) fill(browser apptest.Client) []string {
	key := browser.NewKey("plans:read", "plans:write", "manage")
	plan := key.StartPlan("acme/shop")
	plan.WantRead("file", "README.md")
	receiver := key.NewReceiver(api.WebhookRequest{URL: "/a-secret-address"})
	for _, body := range []string{"- [ ] `README.md`", "second draft"} {
		plan.Want("saved", "update_plan", args{"body": body, "assumptions": []args{}})
	}
	plan.Say("Hello")
	handoff(plan)
	browser.Do(http.MethodPost, plan.Path("/reviews"), args{"verdict": "approve", "revision": 2}).Want(http.StatusCreated)
	colleague := s.NewUser("colleague")
	s.GitHub.Repo("acme/shop").Grant(colleague.GitHub)
	share(plan, "private", "viewer", "colleague:commenter")
	comment(plan.By(colleague.Client), args{"body": "Why?"})
	pending, err := url.Parse(browser.Visit(browser.ToGitHub(key.ConnectLink(hostOrigin), s.ada)).Location())
	s.Must(err)
	secrets := append(s.app.Tokens(s.ada), key.Key, receiver.Secret, pending.Query().Get("groundplan_code"))
	client := s.Client("").Register(args{"redirect_uris": []string{"https://agent.example/cb"}})
	tokens := client.Exchange(client.Approve(browser))
	secrets = append(secrets, client.Secret, tokens.AccessToken, tokens.RefreshToken, client.Approve(browser))
	site, _ := url.Parse(s.URL)
	for _, cookie := range browser.Jar.Cookies(site) {
		secrets = append(secrets, cookie.Value)
	}
	return secrets
}

func TestDumpHoldsNothingUsable(t *testing.T) {
	s := newAppScene(t, expiring)
	secrets := s.fill(s.connected())
	dump, err := exec.Command(pgtest.Tool(t, "pg_dump"), "--data-only", s.DB.AdminURL).Output()
	s.Must(err)
	testkit.Contains(t, string(dump), "second draft")
	for _, held := range append(secrets, "ghr_") {
		testkit.Lacks(t, string(dump), held, hex.EncodeToString([]byte(held)))
	}
	testkit.Lacks(t, string(dump), "Sells things", "a-secret-address")

	thief := s.NewUser("mallory")
	s.Exec("UPDATE github_connections SET sealed = (SELECT sealed FROM github_connections WHERE login = 'ada') WHERE login = 'mallory'")
	testkit.Contains(t, thief.TryPlan("acme/shop").Failure(409).Message, "decrypted")
	testkit.Equal(t, "needsReconnect", thief.Me().Connection.NeedsReconnect, true)
}

func TestExportAndDeletion(t *testing.T) {
	s := newAppScene(t, expiring)
	browser := s.connected()
	secrets := s.fill(browser)
	answer := browser.Visit("/api/me/export")
	testkit.Lacks(t, string(answer.Body), append(secrets, "Sells things")...)
	export := apptest.Decode[api.Export](answer, 200)
	plan := export.Plans[0]
	testkit.Equal(t, "export", []string{export.Account.Name, export.Connection.Login, export.Keys[0].Name, plan.Revisions[0].Document.Body, plan.Revisions[1].Document.Body, plan.Reads[1].Path, plan.Served[1].Path},
		[]string{"ada", "ada", "a key", "- [ ] `README.md`", "second draft", "README.md", "README.md"})

	testkit.Equal(t, "turn", plan.Turns[0].Message, "Hello")
	tables := append(apptest.Column[string](s.World, accountTables), "river_job WHERE kind = 'turn'")
	for _, table := range tables {
		if s.rows(table) == 0 {
			t.Errorf("fill puts nothing in %s, so its deletion is not tested", table)
		}
	}
	live := len(s.app.Tokens(s.ada))
	browser.Do(http.MethodDelete, "/api/me", nil).Want(200)
	s.Exec("DELETE FROM accounts WHERE name = 'colleague'")
	for _, table := range tables {
		testkit.Equal(t, "rows in "+table, s.rows(table), 0)
	}
	testkit.Equal(t, "tokens at GitHub", len(s.app.Tokens(s.ada)), live-2) // the connection's, and one that awaited redeeming
	browser.Visit("/api/me").Failure(401)
}

func TestAuthenticationIsOneRoundTrip(t *testing.T) {
	t.Parallel()
	world := apptest.NewWorld(t)
	world.UseApp(githubfake.AppOptions{})
	proxy := world.DB.Proxy(t)
	separator := map[bool]string{true: "&", false: "?"}[strings.Contains(proxy.URL, "?")]
	replica := world.Start("DATABASE_URL=" + proxy.URL + separator + "pool_max_conns=1")
	world.Must(replica.Sweep(context.Background()))
	browser := replica.Browser().SignIn(world.GitHub.AddUser("ada"))
	for name, client := range map[string]apptest.Client{"cookie": browser, "key": browser.NewKey("plans:read")} {
		fewest := 100
		for range 5 { // the first prepares its statement, and the pool pings after a pause
			world.Exec("UPDATE api_keys SET last_used_at = NULL")
			before := proxy.RoundTrips()
			client.Visit("/api/tools").Want(200)
			fewest = min(fewest, proxy.RoundTrips()-before)
		}
		testkit.Equal(t, "round trips by "+name, fewest, 1)
	}
}
