package app_test

import (
	"bytes"
	"net/http"
	"strconv"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/modelfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const (
	noListedUsers = "GROUNDPLAN_ALLOWED_USERS="
	onlyAcme      = "GROUNDPLAN_ALLOWED_ORGS=acme"
)

// restartedWith replaces the replica by one with other settings, and waits until that has checked the accounts.
func (s appScene) restartedWith(env ...string) appScene {
	s.Stop()
	rounds := func() int { return bytes.Count(s.Log.Bytes(), []byte("accounts checked against the allow-lists")) }
	before := rounds()
	s.Replica = s.Start(append(env, withPrivateWebhooks)...)
	testkit.Eventually(s.T, "the accounts are checked", func() bool { return rounds() > before })
	return s
}

// aDayLater ages what is known of each account by a day, and has it checked under the settings.
func (s appScene) aDayLater(env ...string) appScene {
	s.Stop()
	s.Exec("UPDATE accounts SET lists_due_at = lists_due_at - interval '1 day', listed_at = listed_at - interval '1 day'")
	return s.restartedWith(env...)
}

func (s appScene) statusOf(client apptest.Client) int {
	client.URL = s.LocalURL()
	return client.Do(http.MethodGet, "/api/me", nil).Status
}

func (s appScene) refusedSignIn(user *githubfake.User) string {
	browser := s.Browser()
	return browser.Visit(browser.ToGitHub("/auth/github", user)).Failure(http.StatusForbidden).Message
}

func TestNobodyMakesAnAccountUntilTheOperatorChooses(t *testing.T) {
	s := newAppScene(t, githubfake.AppOptions{}, "GROUNDPLAN_ALLOWED_USERS=*")
	key := s.Browser().SignIn(s.ada).NewKey("manage")

	s.Replica = s.Start(noListedUsers)
	testkit.Contains(t, s.refusedSignIn(s.GitHub.AddUser("mallory")), "GROUNDPLAN_ALLOWED_USERS")
	testkit.Equal(t, "accounts", s.rows("accounts"), 1)
	testkit.Equal(t, "the key of an account that exists", s.statusOf(key), http.StatusOK)
	s.Browser().SignIn(s.ada).Me()
}

func TestEveryCredentialEndsWithItsPlaceOnTheLists(t *testing.T) {
	s := newAppScene(t, githubfake.AppOptions{}, "GROUNDPLAN_ALLOWED_USERS=ada")
	browser, operators := s.connected(), s.NewAccount("made-by-the-operator")
	key, client := browser.NewKey("manage"), s.Client("").Register(nil)
	token := client.Exchange(client.Approve(browser)).AccessToken
	statuses := func() []int {
		return []int{s.statusOf(browser), s.statusOf(key), client.At(s.LocalURL()).Access(token), s.statusOf(operators.Client)}
	}
	sameAddress := "GROUNDPLAN_PUBLIC_URL=" + s.URL

	s = s.restartedWith("GROUNDPLAN_ALLOWED_USERS=grace", sameAddress)
	testkit.Equal(t, "session, key, grant and the operator's account, off the list", statuses(), []int{401, 401, 401, 200})
	s = s.restartedWith("GROUNDPLAN_ALLOWED_USERS=id:"+strconv.FormatInt(s.ada.ID(), 10), sameAddress)
	testkit.Equal(t, "the same, back on it", statuses(), []int{200, 200, 200, 200})
}

func TestLeavingTheOrganizationEndsAccessWithinADay(t *testing.T) {
	s := newAppScene(t, githubfake.AppOptions{}, noListedUsers, onlyAcme)
	s.ada.Join("acme")
	key := s.connected().NewKey("manage")
	s = s.aDayLater(noListedUsers, onlyAcme)
	testkit.Equal(t, "a member", s.statusOf(key), http.StatusOK)

	s.ada.Leave("acme")
	recovers := s.GitHub.Outage()
	s = s.aDayLater(noListedUsers, onlyAcme)
	testkit.Equal(t, "while GitHub is down", s.statusOf(key), http.StatusOK)
	recovers()
	s = s.aDayLater(noListedUsers, onlyAcme)
	testkit.Equal(t, "once it answers", s.statusOf(key), http.StatusUnauthorized)
}

func TestMembershipThatCannotBeAskedAboutLastsADay(t *testing.T) {
	s := newAppScene(t, githubfake.AppOptions{}, noListedUsers, onlyAcme)
	colleague := s.GitHub.AddUser("grace")
	s.ada.Join("acme")
	colleague.Join("acme")
	key := s.Browser().SignIn(s.ada).NewKey("manage")
	key.Connect(colleague.NewToken(githubfake.Classic)) // which says nothing of ada

	s = s.restartedWith("GROUNDPLAN_ALLOWED_USERS=linus", onlyAcme)
	testkit.Equal(t, "on the day of signing in", s.statusOf(key), http.StatusOK)
	recovers := s.GitHub.Outage()
	s = s.aDayLater(noListedUsers, onlyAcme)
	testkit.Equal(t, "while she could not sign in again", s.statusOf(key), http.StatusOK)
	recovers()
	s = s.aDayLater(noListedUsers, onlyAcme)
	testkit.Equal(t, "a day later", s.statusOf(key), http.StatusUnauthorized)
	s.Browser().SignIn(s.ada)
	testkit.Equal(t, "after signing in again", s.statusOf(key), http.StatusOK)
}

func TestARefusedSignInEndsTheAccountsWork(t *testing.T) {
	t.Parallel()
	world, model := apptest.NewWorld(t), modelfake.Start(t)
	s := appScene{app: world.UseApp(githubfake.AppOptions{}), ada: world.GitHub.AddUser("ada")}
	s.repo = world.GitHub.MustAddRepo(githubfake.RepoOptions{Name: "ada/shop", Source: shop})
	s.Replica = world.Start(append(model.Env("openai"), noListedUsers, onlyAcme, withPrivateWebhooks)...)
	s.ada.Join("acme")
	browser := s.connected()
	plan := browser.StartPlan("ada/shop")
	browser.NewReceiver(api.WebhookRequest{}, http.StatusServiceUnavailable, http.StatusServiceUnavailable, http.StatusServiceUnavailable)
	comment(plan, args{"body": "Hello"})
	asked, answer := make(chan struct{}, 100), make(chan struct{})
	model.Script(func(modelfake.Request) modelfake.Step {
		asked <- struct{}{}
		return modelfake.Step{Pause: answer, Calls: readOrder.Calls}
	})
	plan.Post("Plan it.")
	<-asked

	s.ada.Leave("acme")
	testkit.Contains(t, s.refusedSignIn(s.ada), "ada may not")
	close(answer)
	testkit.Equal(t, "the session", s.statusOf(browser), http.StatusUnauthorized)
	testkit.Eventually(t, "the turn has ended", func() bool { return s.rows("turns WHERE ended_at IS NULL") == 0 })
	testkit.Equal(t, "requests to the model", len(model.Requests()), 1)
	testkit.Eventually(t, "the delivery is settled", func() bool { return s.rows("deliveries WHERE state = 'pending'") == 0 })
	testkit.Equal(t, "deliveries", apptest.Column[string](world, "SELECT state FROM deliveries"), []string{"failed"})
	refreshed, err := s.Watch.Refresh(t.Context(), source.Push{Repository: s.repo.ID(), IsToDefault: true})
	s.Must(err)
	testkit.Equal(t, "plans that a push refreshes", refreshed.Compared+refreshed.Unaffected+refreshed.Left, 0)
}
