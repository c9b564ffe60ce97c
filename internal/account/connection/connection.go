// Package connection owns an account's GitHub credential, and the list of what that can read.
// Everything that reads GitHub gets its credential from Token.
package connection

import (
	"context"
	"log/slog"
	"regexp"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/secret"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Kind is how an account connected GitHub.
type Kind string

// The kinds of connection.
const (
	PastedToken Kind = "token"
	OAuthApp    Kind = "oauth-app"
	GitHubApp   Kind = "github-app"
)

// User is a GitHub user. ID is the identity; the login can change.
type User struct {
	ID    int64  `json:"id"`
	Login string `json:"login"`
}

// TokenPair is what GitHub issued. Without Refresh it does not expire, as far as is known.
type TokenPair struct {
	Access  string    `json:"access"`
	Refresh string    `json:"refresh,omitempty"`
	Expiry  time.Time `json:"expiry,omitzero"`
	Issued  time.Time `json:"issued,omitzero"` // unknown for a pasted token
}

// Stored is a connection at rest.
type Stored struct {
	Kind           Kind
	User           User
	Sealed         []byte    // the TokenPair
	NeedsReconnect bool      // GitHub has refused the pair for good
	WaitUntil      time.Time // GitHub wants no request before then
}

// Store keeps connections. An absent one is fault.NotFound.
type Store interface {
	Connection(ctx context.Context, owner account.ID) (Stored, error)
	// PutConnection returns the connection that it replaced, or the zero one.
	PutConnection(ctx context.Context, owner account.ID, stored Stored) (Stored, error)
	// ChangeConnection saves what change does to Sealed, NeedsReconnect and WaitUntil. Across all replicas,
	// one change of a connection runs at a time.
	ChangeConnection(ctx context.Context, owner account.ID, change func(*Stored) error) error
	// HoldOffConnection moves WaitUntil later, if the connection is still the sealed one.
	HoldOffConnection(ctx context.Context, owner account.ID, sealed []byte, until time.Time) error
	DeleteConnection(ctx context.Context, owner account.ID) (Stored, error)
	// QueueRevocation has Service.Revoke called with some sealed bytes, and again for as long as that fails.
	QueueRevocation(ctx context.Context, sealed []byte) error
	AccountsConnectedAs(ctx context.Context, githubUser int64) ([]account.ID, error)
	ConnectedAccounts(ctx context.Context) ([]account.ID, error)
}

// GitHub is what this package asks of GitHub. Its errors are *source.Refusal.
type GitHub interface {
	Lister
	User(ctx context.Context, credential source.Credential) (User, error)
	IsMember(ctx context.Context, credential source.Credential, organization string) (bool, error)
	// Refresh spends a refresh token. Only GitHub's definite refusal is a dead token.
	Refresh(ctx context.Context, refreshToken string) (TokenPair, error)
	// RevokeToken ends one token of the app, and not the user's whole authorisation.
	RevokeToken(ctx context.Context, accessToken string) error
}

// Status is what an account may know of its connection.
type Status struct {
	Connected      bool
	Login          string
	Kind           Kind
	NeedsReconnect bool
}

// Service manages connections.
type Service struct {
	// TokenLag is how long after its issue GitHub may still refuse a good token.
	TokenLag time.Duration

	store   Store
	github  GitHub
	keyring *secret.Keyring
	log     *slog.Logger

	renewals singleflight.Group
	slots    chan struct{} // bounds the database connections that renewals hold
	running  task.Group
}

// NewService returns a service that encrypts with keyring.
func NewService(store Store, github GitHub, keyring *secret.Keyring, log *slog.Logger) *Service {
	return &Service{
		TokenLag: usualTokenLag, store: store, github: github, keyring: keyring, log: log, slots: make(chan struct{}, renewalsAtOnce),
	}
}

var tokenForm = regexp.MustCompile(`^(?i:(?:bearer|token)\s+)?([A-Za-z0-9._~+/=-]+)$`)

// Connect tries a token and, if GitHub accepts it, keeps it in place of any earlier connection.
func (s *Service) Connect(ctx context.Context, caller account.Caller, pasted string) (Status, error) {
	match := tokenForm.FindStringSubmatch(strings.TrimSpace(pasted))
	if match == nil {
		return Status{}, fault.Invalid("token", "That is not a GitHub token. Paste it alone, without quotes or spaces inside it.")
	}
	return s.Adopt(ctx, caller, PastedToken, TokenPair{Access: match[1]})
}

// Adopt tries a pair and, if GitHub accepts it, keeps it in place of any earlier connection.
func (s *Service) Adopt(ctx context.Context, caller account.Caller, kind Kind, pair TokenPair) (Status, error) {
	if err := caller.Require(account.Manage); err != nil {
		return Status{}, err
	}
	user, err := s.Identify(ctx, pair, func() (User, error) { return s.github.User(ctx, credentialOf(caller.Account, pair)) })
	if err != nil {
		return Status{}, err
	}
	stored := Stored{Kind: kind, User: user, Sealed: s.seal(caller.Account, pair)}
	earlier, err := s.store.PutConnection(ctx, caller.Account, stored)
	if err != nil {
		return Status{}, err
	}
	if replaced, err := s.open(caller.Account, earlier); err == nil && replaced.Access != pair.Access {
		s.Discard(ctx, earlier.Kind, replaced)
	}
	return stored.status(), nil
}

// Status describes the connection as stored. It does not ask GitHub.
func (s *Service) Status(ctx context.Context, caller account.Caller) (Status, error) {
	if err := caller.Require(account.Manage); err != nil {
		return Status{}, err
	}
	stored, err := s.store.Connection(ctx, caller.Account)
	if fault.Is(err, fault.NotFound) {
		return Status{}, nil
	}
	if _, openErr := s.open(caller.Account, stored); openErr != nil {
		stored.NeedsReconnect = true
	}
	return stored.status(), err
}

func (c Stored) status() Status {
	return Status{Connected: true, Login: c.User.Login, Kind: c.Kind, NeedsReconnect: c.NeedsReconnect}
}

// Disconnect deletes the credential, and revokes it if the app issued it. Plans stay.
func (s *Service) Disconnect(ctx context.Context, caller account.Caller) error {
	if err := caller.Require(account.Manage); err != nil {
		return err
	}
	stored, err := s.store.DeleteConnection(ctx, caller.Account)
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	if pair, openErr := s.open(caller.Account, stored); err == nil && openErr == nil {
		s.Discard(ctx, stored.Kind, pair)
	}
	return err
}
