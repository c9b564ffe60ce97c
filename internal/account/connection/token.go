package connection

import (
	"context"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const refreshMargin = time.Minute // longer than any one use of a token

// Tokens is the seam through which a credential is had.
type Tokens interface {
	// Token returns the account's credential, refreshed if need be, or a *source.Refusal.
	Token(ctx context.Context, owner account.ID) (source.Credential, error)
	// Renew returns the credential to use after GitHub refused one.
	Renew(ctx context.Context, owner account.ID, refused source.Credential) (source.Credential, error)
	// HoldOff has Token refuse, on every replica, for as long as GitHub told the credential to wait.
	HoldOff(ctx context.Context, owner account.ID, told source.Credential, wait time.Duration)
	// Loaded returns the Tokens of an account whose connection has just been loaded, or found absent.
	Loaded(stored Stored) Tokens
}

// retryPauses come before each further try of a read whose token GitHub refused.
var retryPauses = []time.Duration{0, 250 * time.Millisecond, time.Second}

// WithCredential calls read with the account's credential. If GitHub refuses the token, as it does when another
// replica has just refreshed it, it calls read again with the renewed one. Only Renew decides that
// a person must reconnect.
func WithCredential[T any](ctx context.Context, seam Tokens, owner account.ID, read func(source.Credential) (T, error)) (T, error) {
	credential, err := seam.Token(ctx, owner)
	if err != nil {
		return *new(T), err
	}
	result, err := read(credential)
	for try := 0; source.IsDeadToken(err); try++ {
		if try == len(retryPauses) {
			return *new(T), source.Outage("status 401 for a token that GitHub otherwise accepts")
		}
		if err := task.Sleep(ctx, retryPauses[try]); err != nil {
			return *new(T), err
		}
		if credential, err = seam.Renew(ctx, owner, credential); err != nil {
			return *new(T), err
		}
		result, err = read(credential)
	}
	if wait := source.WaitOf(err); wait > 0 {
		seam.HoldOff(ctx, owner, credential, wait)
	}
	return result, err
}

// Token implements Tokens.
func (s *Service) Token(ctx context.Context, owner account.ID) (source.Credential, error) {
	stored, err := s.store.Connection(ctx, owner)
	if err != nil {
		return source.Credential{}, notConnected(err)
	}
	return s.Loaded(stored).Token(ctx, owner)
}

// Loaded implements Tokens.
func (s *Service) Loaded(stored Stored) Tokens { return loaded{s, stored} }

type loaded struct {
	*Service
	stored Stored
}

func (l loaded) Token(ctx context.Context, owner account.ID) (source.Credential, error) {
	s, stored := l.Service, l.stored
	if stored.Sealed == nil {
		return source.Credential{}, errNotConnected()
	}
	if stored.NeedsReconnect {
		return source.Credential{}, source.Revoked()
	}
	if wait := time.Until(stored.WaitUntil); wait > 0 {
		return source.Credential{}, limit.GitHubWait.Refuse(ctx, source.Throttled(wait))
	}
	pair, err := s.open(owner, stored)
	if err != nil || !pair.expiresWithin(refreshMargin) {
		return credentialOf(owner, pair), err
	}
	renewed, err := s.Renew(ctx, owner, credentialOf(owner, pair))
	if source.FromGitHub(err) && !source.IsDeadToken(err) && !pair.expiresWithin(0) {
		return credentialOf(owner, pair), nil // GitHub cannot refresh it now, but it is still good
	}
	return renewed, err
}

// HoldOff implements Tokens. A connection that has been replaced since owes no wait.
func (s *Service) HoldOff(ctx context.Context, owner account.ID, told source.Credential, wait time.Duration) {
	ctx, until := context.WithoutCancel(ctx), time.Now().Add(wait)
	stored, err := s.store.Connection(ctx, owner)
	if pair, openErr := s.open(owner, stored); err == nil && openErr == nil && pair.Access == told.Reveal() {
		_ = s.store.HoldOffConnection(ctx, owner, stored.Sealed, until) // otherwise GitHub says it once more
	}
}

func (g TokenPair) expiresWithin(d time.Duration) bool {
	return g.Refresh != "" && !g.Expiry.IsZero() && time.Until(g.Expiry) < d
}

func credentialOf(owner account.ID, pair TokenPair) source.Credential {
	return source.NewCredential(owner.String(), pair.Access)
}

func notConnected(err error) error {
	if fault.Is(err, fault.NotFound) {
		return errNotConnected()
	}
	return err
}

func errNotConnected() error {
	return source.Refuse(source.NotConnected, "This account has not connected GitHub. Connect it in the web app's settings, then try again.")
}
