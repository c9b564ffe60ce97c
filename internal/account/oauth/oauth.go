// Package oauth is the OAuth 2.1 authorisation server through which MCP clients and the command get access. All of
// its state is in the store, so any replica can take any step, before or after a restart.
package oauth

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/secret"
)

// Lifetimes and bounds.
const (
	CodeLifetime    = 10 * time.Minute
	AccessLifetime  = time.Hour
	RefreshLifetime = 90 * 24 * time.Hour // from the last refresh
	MaxGrants       = 200                 // of one account
	MaxChosenPlans  = 500
)

// Scopes returns what an MCP client can be granted. No client gets account.Manage.
func Scopes() []account.Scope { return []account.Scope{account.ReadPlans, account.WritePlans} }

// Error is a refusal with one of OAuth's codes. A failure of the store is never one: a client that is
// told invalid_grant throws good credentials away.
type Error struct{ Code, Description string }

func (e *Error) Error() string { return e.Code + ": " + e.Description }

// Fault is the refusal as a page shows it.
func (e *Error) Fault() *fault.Error { return fault.Invalid("", "%s", e.Description) }

func refuse(code, format string, args ...any) *Error {
	return &Error{code, fmt.Sprintf(format, args...)}
}

// Grant is one approval, and the family of all tokens that come from it.
type Grant struct {
	ID         uuid.UUID
	Account    account.ID
	ClientID   string
	ClientName string
	Resource   string
	Scopes     []account.Scope
	Plans      []uuid.UUID // nil means all
	// OwnPlansOnly is set for a grant from before plans could be shared.
	OwnPlansOnly bool
	Grace        time.Duration // how long each refresh token goes on working after its first use
	CreatedAt    time.Time
	LastUsedAt   *time.Time
}

// Kind is what a token is for.
type Kind string

// The kinds of token.
const (
	Code      Kind = "code"
	LoginCode Kind = "login"
	Access    Kind = "access"
	Refresh   Kind = "refresh"
)

// NewToken is a token to store.
type NewToken struct {
	Hash                   secret.Hash
	Kind                   Kind
	Scopes                 []account.Scope
	Lifetime               time.Duration
	Challenge, RedirectURI string // of a code
}

// Presented is a stored token that a client has shown.
type Presented struct {
	Grant                  Grant
	Kind                   Kind
	Scopes                 []account.Scope
	Challenge, RedirectURI string
	Expired, Used          bool
	UsedAgo                time.Duration
	SuccessorUsed          bool
}

// Verdict is what to do about a presented token.
type Verdict struct {
	RevokeFamily bool
	Delete       bool       // this token alone
	Issue        []NewToken // and mark this one as used
}

// Store keeps clients, grants and tokens. What is absent is fault.NotFound.
type Store interface {
	LoginStore
	PutClient(ctx context.Context, client Client) error
	Client(ctx context.Context, id string) (Client, error)
	UnapprovedClients(ctx context.Context) (int, error)
	// CreateGrant adds only the code if the grant exists already.
	CreateGrant(ctx context.Context, grant Grant, code NewToken) error
	ListGrants(ctx context.Context, owner account.ID) ([]Grant, error)
	DeleteGrant(ctx context.Context, owner account.ID, id uuid.UUID) error
	// Judge locks a token's family, and commits the verdict on it.
	Judge(ctx context.Context, hash secret.Hash, judge func(Presented) Verdict) error
	// UseAccessToken returns the grant of a live access token, with the token's own scopes.
	UseAccessToken(ctx context.Context, hash secret.Hash) (Grant, error)
}

// Service is the authorisation server.
type Service struct {
	Store Store
	// CheckPlan refuses a plan that the caller may not read, and so may not grant.
	CheckPlan func(ctx context.Context, caller account.Caller, id uuid.UUID) error
	Documents Documents // nil when none are fetched
	Log       *slog.Logger
	// Issuer is the public URL.
	Issuer string
	// Grace is how long, in any grant, the newest used refresh token goes on working.
	Grace time.Duration
}

// parseScopes returns the scopes asked for, which must be among those allowed; if none is, all of those.
func parseScopes(text string, allowed []account.Scope) ([]account.Scope, error) {
	asked := slices.DeleteFunc(strings.Fields(text), func(name string) bool { return name == "offline_access" })
	if len(asked) == 0 {
		return allowed, nil
	}
	for _, name := range asked {
		if !slices.Contains(allowed, account.Scope(name)) {
			return nil, refuse("invalid_scope", "The scopes that can be had are: %s.", JoinScopes(allowed))
		}
	}
	return slices.DeleteFunc(slices.Clone(allowed), func(scope account.Scope) bool { return !slices.Contains(asked, string(scope)) }), nil
}

// JoinScopes writes scopes as OAuth does.
func JoinScopes(scopes []account.Scope) string { return strings.Trim(fmt.Sprint(scopes), "[]") }

// Authenticate returns the caller behind an access token for MCP, or fault.InvalidToken.
func (s *Service) Authenticate(ctx context.Context, token string) (account.Caller, error) {
	return s.authenticate(ctx, token, s.Resource())
}

func (s *Service) authenticate(ctx context.Context, token, resource string) (account.Caller, error) {
	grant, err := s.Store.UseAccessToken(ctx, secret.HashOf(token))
	if fault.Is(err, fault.NotFound) || err == nil && grant.Resource != resource {
		return account.Caller{}, fault.New(fault.InvalidToken, "The access token is missing, unknown, expired or revoked.")
	}
	if err != nil {
		return account.Caller{}, err
	}
	return account.Caller{
		Account: grant.Account, Actor: account.Actor{Kind: account.Client, Name: grant.ClientName}, Scopes: grant.Scopes, Plans: grant.Plans,
		OwnPlansOnly: grant.OwnPlansOnly,
	}, nil
}

// Grants lists the account's grants, oldest first.
func (s *Service) Grants(ctx context.Context, caller account.Caller) ([]Grant, error) {
	if err := caller.Require(account.Manage); err != nil {
		return nil, err
	}
	return s.Store.ListGrants(ctx, caller.Account)
}

// RevokeGrant ends a grant and all its tokens.
func (s *Service) RevokeGrant(ctx context.Context, caller account.Caller, id uuid.UUID) error {
	if err := caller.Require(account.Manage); err != nil {
		return err
	}
	return s.Store.DeleteGrant(ctx, caller.Account, id)
}
