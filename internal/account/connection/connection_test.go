package connection_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/secret"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// issuer stands for GitHub's side of a token's life. As there, a refresh token works once.
type issuer struct {
	connection.GitHub

	mu      sync.Mutex
	dead    map[string]bool // tokens of either kind
	trouble error           // the answer to a refresh, if it is set
}

func (g *issuer) User(_ context.Context, credential source.Credential) (connection.User, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.dead[credential.Reveal()] {
		return connection.User{}, source.Revoked()
	}
	return connection.User{ID: 1, Login: "ada"}, nil
}

func (g *issuer) Refresh(_ context.Context, token string) (connection.TokenPair, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.dead[token] {
		return connection.TokenPair{}, source.Revoked()
	}
	if g.trouble != nil {
		return connection.TokenPair{}, g.trouble
	}
	g.dead[token] = true
	return connection.TokenPair{Access: "renewed", Refresh: token + " again", Expiry: time.Now().Add(time.Hour)}, nil
}

func (g *issuer) RevokeToken(_ context.Context, token string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.dead[token] = true
	return nil
}

type scene struct {
	servicetest.Store
	*connection.Service
	github *issuer
	key    string
	owner  account.Caller
}

func newScene(t *testing.T) scene {
	s := scene{Store: servicetest.NewStore(t), github: &issuer{dead: map[string]bool{}}, key: secret.NewKey()}
	s.owner = s.NewAccount("ada")
	return s.withKeys(s.key)
}

// withKeys returns the scene on another replica.
func (s scene) withKeys(keys string) scene {
	s.Service = connection.NewService(s.DB, s.github, s.Keyring(keys), servicetest.Log)
	s.TokenLag = 0
	return s
}

// adopt connects the app with the token "first", which has that long to live.
func (s scene) adopt(life time.Duration) {
	s.T.Helper()
	tokens := connection.TokenPair{Access: "first", Refresh: secret.NewToken(""), Expiry: time.Now().Add(life)}
	_, err := s.Adopt(s.T.Context(), s.owner, connection.GitHubApp, tokens)
	s.Must(err)
}

func (s scene) paste(token string) {
	s.T.Helper()
	_, err := s.Connect(s.T.Context(), s.owner, token)
	s.Must(err)
}

// read returns the token with which a read by the owner succeeds, or else the reason why it does not.
func (s scene) read() string {
	token, err := connection.WithCredential(s.T.Context(), s.Service, s.owner.Account, func(credential source.Credential) (string, error) {
		_, err := s.github.User(s.T.Context(), credential)
		return credential.Reveal(), err
	})
	if err != nil {
		return string(source.ReasonOf(err))
	}
	return token
}

func (s scene) needsReconnect() bool {
	s.T.Helper()
	status, err := s.Status(s.T.Context(), s.owner)
	s.Must(err)
	return status.NeedsReconnect
}

func TestOnlyATokenThatWorksReplacesAConnection(t *testing.T) {
	s := newScene(t)
	testkit.Equal(t, "at first", s.read(), "not-connected")
	s.paste(" Bearer good\n")
	s.github.dead["bad"] = true
	_, err := s.Connect(t.Context(), s.owner, "bad")
	testkit.Equal(t, "a token that GitHub refuses", source.IsDeadToken(err), true)
	_, err = s.Connect(t.Context(), s.owner, `"quoted"`)
	testkit.Equal(t, "what is no token", servicetest.Code(err), fault.InvalidRequest)
	unentitled := servicetest.WithScopes(s.owner, account.ReadPlans, account.WritePlans)
	_, err = s.Connect(t.Context(), unentitled, "other")
	testkit.Equal(t, "connecting without the scope", servicetest.Code(err), fault.Forbidden)
	testkit.Equal(t, "disconnecting without it", servicetest.Code(s.Disconnect(t.Context(), unentitled)), fault.Forbidden)
	testkit.Equal(t, "after all that", s.read(), "good")
}

func TestOnlyTheAppsOwnTokensAreRevoked(t *testing.T) {
	s := newScene(t)
	s.adopt(time.Hour)
	s.paste("pasted")
	s.Must(s.Disconnect(t.Context(), s.owner))
	testkit.Equal(t, "revoked", s.github.dead, map[string]bool{"first": true})
	testkit.Equal(t, "read", s.read(), "not-connected")
}

func TestReplicasSpendARefreshTokenOnce(t *testing.T) {
	s := newScene(t)
	s.adopt(0)
	var reads sync.WaitGroup
	for range 4 {
		replica := s.withKeys(s.key)
		for range 2 {
			reads.Go(func() { testkit.Equal(t, "read", replica.read(), "renewed") })
		}
	}
	reads.Wait()
	testkit.Equal(t, "refresh tokens spent", len(s.github.dead), 1)
}

func TestOnlyGitHubsRefusalEndsAConnection(t *testing.T) {
	for name, c := range map[string]struct {
		life          time.Duration
		trouble       error
		want          string
		wantReconnect bool
	}{
		"an outage, with seconds left": {30 * time.Second, source.Outage("down"), "first", false},
		"an outage, after the expiry":  {0, source.Outage("down"), "failed", false},
		"a limit, after the expiry":    {0, source.Throttled(time.Minute), "rate-limited", false},
		"a refusal":                    {30 * time.Second, source.Revoked(), "access-denied", true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.adopt(c.life)
			s.github.trouble = c.trouble
			testkit.Equal(t, "read", s.read(), c.want)
			testkit.Equal(t, "needs reconnecting", s.needsReconnect(), c.wantReconnect)
		})
	}
}

func TestRefusedTokenIsRenewedIfItCanBe(t *testing.T) {
	s := newScene(t)
	s.adopt(time.Hour)
	s.github.dead["first"] = true
	testkit.Equal(t, "the app's token", s.read(), "renewed")
	s.paste("pasted")
	s.github.dead["pasted"] = true
	testkit.Equal(t, "a pasted token", s.read(), "access-denied")
	testkit.Equal(t, "needs reconnecting", s.needsReconnect(), true)
}

func TestCredentialOpensOnlyForItsAccountAndKeys(t *testing.T) {
	s := newScene(t)
	s.paste("pasted")
	stored, err := s.DB.Connection(t.Context(), s.owner.Account)
	s.Must(err)
	other := s
	other.owner = s.NewAccount("grace")
	_, err = s.DB.PutConnection(t.Context(), other.owner.Account, stored)
	s.Must(err)
	testkit.Equal(t, "copied to another account", other.read(), "access-denied")

	newKey := secret.NewKey()
	testkit.Equal(t, "under a new key alone", s.withKeys(newKey).read(), "access-denied")
	rotation, err := s.withKeys(newKey + "," + s.key).Rotate(t.Context())
	s.Must(err)
	testkit.Equal(t, "rotation", rotation, connection.Rotation{Rotated: 1, Unreadable: []account.ID{other.owner.Account}})
	testkit.Equal(t, "under the new key after that", s.withKeys(newKey).read(), "pasted")
}
