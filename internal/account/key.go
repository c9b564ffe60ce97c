package account

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/secret"
)

const (
	keyPrefix = "gpk_"
	// MaxKeys is how many keys an account may hold.
	MaxKeys = 100
)

// Key describes an API key. The key itself is shown once and stored only as a hash.
type Key struct {
	ID         uuid.UUID
	Name       string
	Hint       string // the key's last characters, to tell it from the others
	Scopes     []Scope
	CreatedAt  time.Time
	ExpiresAt  *time.Time
	LastUsedAt *time.Time // to the minute
}

// KeyStore keeps API keys.
type KeyStore interface {
	// UseKey finds an unexpired key and notes its use, in one round trip.
	UseKey(ctx context.Context, hash secret.Hash) (ID, Key, error)
	// CreateKey stores key with the hash hashFor(key.ID). If a key k of the account has the hash hashFor(k.ID), it
	// returns k instead. It reports fault.Conflict if the account holds MaxKeys already.
	CreateKey(ctx context.Context, account ID, key Key, hashFor func(key uuid.UUID) secret.Hash) (Key, error)
	ListKeys(ctx context.Context, account ID) ([]Key, error)
	DeleteKey(ctx context.Context, account ID, key uuid.UUID) error
}

// IsKey reports whether token has the form of an API key.
func IsKey(token string) bool { return strings.HasPrefix(token, keyPrefix) }

func keyHint(token string) string { return token[len(token)-4:] }

// AuthenticateKey returns the caller behind an API key, or fault.InvalidToken.
func (s *Service) AuthenticateKey(ctx context.Context, token string) (Caller, error) {
	if !IsKey(token) {
		return Caller{}, fault.New(fault.InvalidToken, "That is not a Groundplan API key, which starts with %s.", keyPrefix)
	}
	account, key, err := s.store.UseKey(ctx, secret.HashOf(token))
	if fault.Is(err, fault.NotFound) {
		return Caller{}, fault.New(fault.InvalidToken, "The API key is unknown, expired or revoked, or its account is disabled "+
			"or was not found on the operator's allow-lists. Signing in has the lists checked again.")
	}
	if err != nil {
		return Caller{}, err
	}
	return Caller{Account: account, Actor: Actor{Kind: Person, Name: key.Name}, Scopes: key.Scopes, KeyExpiry: key.ExpiresAt}, nil
}

// CreateKey makes a key and returns it with its one showing. The new key can do no more, and lasts
// no longer, than the credential that asks for it. A form that is sent again gets the same key.
func (s *Service) CreateKey(ctx context.Context, caller Caller, name string, scopes []Scope, expiresAt *time.Time) (Key, string, error) {
	if err := caller.RequireUnlimited(Manage); err != nil {
		return Key{}, "", err
	}
	name, err := CleanName("name", name)
	if err != nil {
		return Key{}, "", err
	}
	if len(scopes) == 0 {
		return Key{}, "", fault.Invalid("scopes", "A key needs at least one scope.")
	}
	for _, scope := range scopes {
		if !caller.Can(scope) {
			return Key{}, "", fault.New(fault.Forbidden, "A key cannot make a stronger key: this one lacks the %s scope.", scope)
		}
	}
	switch {
	case expiresAt == nil:
		expiresAt = caller.KeyExpiry
	case !expiresAt.After(time.Now()):
		return Key{}, "", fault.Invalid("expiresAt", "The expiry is in the past.")
	case expiresAt.UTC().Year() > 9999:
		return Key{}, "", fault.Invalid("expiresAt", "The expiry is after the year 9999 in UTC. Leave it out for a key that never expires.")
	case caller.KeyExpiry != nil && expiresAt.After(*caller.KeyExpiry):
		return Key{}, "", fault.New(fault.Forbidden, "A key cannot make a key that outlives it: this one expires at %s.",
			caller.KeyExpiry.UTC().Format(time.RFC3339))
	}
	// The token depends on the key's random id too, so that a form cannot bring a revoked key back.
	seed, id := cmp.Or(caller.Submission, secret.NewToken("")), uuid.New()
	tokenFor := func(key uuid.UUID) string { return secret.DeriveToken(keyPrefix, seed, key.String()) }
	key, err := s.store.CreateKey(ctx, caller.Account, Key{
		ID: id, Name: name, Hint: keyHint(tokenFor(id)), ExpiresAt: expiresAt,
		Scopes: slices.DeleteFunc([]Scope{ReadPlans, WritePlans, SharePlans, Manage}, func(scope Scope) bool { return !slices.Contains(scopes, scope) }),
	}, func(key uuid.UUID) secret.Hash { return secret.HashOf(tokenFor(key)) })
	if err != nil {
		return Key{}, "", err
	}
	return key, tokenFor(key.ID), nil
}

// Keys lists the account's keys, oldest first.
func (s *Service) Keys(ctx context.Context, caller Caller) ([]Key, error) {
	if err := caller.Require(Manage); err != nil {
		return nil, err
	}
	return s.store.ListKeys(ctx, caller.Account)
}

// RevokeKey ends a key from the next request on.
func (s *Service) RevokeKey(ctx context.Context, caller Caller, key uuid.UUID) error {
	if err := caller.Require(Manage); err != nil {
		return err
	}
	return s.store.DeleteKey(ctx, caller.Account, key)
}

// ReplaceKey makes a key with the caller's scopes in place of any of the same name. The commands
// that print a key at each start use it.
func (s *Service) ReplaceKey(ctx context.Context, caller Caller, name string) (string, error) {
	keys, err := s.Keys(ctx, caller)
	if err != nil {
		return "", err
	}
	for _, key := range keys {
		if key.Name != name {
			continue
		}
		if err := s.RevokeKey(ctx, caller, key.ID); err != nil && !fault.Is(err, fault.NotFound) {
			return "", err
		}
	}
	_, token, err := s.CreateKey(ctx, caller, name, caller.Scopes, nil)
	return token, err
}
