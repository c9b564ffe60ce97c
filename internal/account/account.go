// Package account owns accounts, their credentials for this service, and the Caller that every
// other service is handed.
package account

import (
	"context"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/secret"
)

// ID identifies an account.
type ID = uuid.UUID

// MaxNameChars bounds every name: of an account, a key or a plan.
const MaxNameChars = 200

// Account is one tenant.
type Account struct {
	ID        ID
	Name      string
	CreatedAt time.Time
	// Disabled says that none of its credentials work.
	Disabled bool
	// Unlisted says the same of an account that the operator's allow-lists leave out. Signing in has that decided anew.
	Unlisted bool
}

// Store keeps accounts and their credentials. What is absent is fault.NotFound.
type Store interface {
	KeyStore
	SessionStore
	Account(ctx context.Context, id ID) (Account, Identity, error)
	// AccountsKnownAs returns those that have a name, or whose connection has it as its login, in any case.
	AccountsKnownAs(ctx context.Context, name string) ([]ID, error)
	ListAccounts(ctx context.Context) ([]Listed, error)
	SetDisabled(ctx context.Context, id ID, disabled bool) (Account, error)
	// CreateAccount stores an account together with its first key.
	CreateAccount(ctx context.Context, account Account, key Key, hash secret.Hash) error
	// EnsureAccount returns the account of an identity, creating it with that name if need be.
	EnsureAccount(ctx context.Context, identity Identity, name string) (Account, error)
}

// Identity is how something outside this service knows a person. Each has one account.
type Identity struct {
	Issuer  string
	Subject string
}

// Service manages accounts.
type Service struct {
	store Store
	// BeforeDelete lets go of what an account holds outside the database.
	BeforeDelete []func(context.Context, Caller) error
	// Erase deletes an account with all that it holds in the database. That takes in plans, so their service gives it.
	Erase func(context.Context, ID) error
}

// NewService returns a service over store.
func NewService(store Store) *Service { return &Service{store: store} }

// Create makes an account and returns its first key, which has every scope. It is the operator's
// act, so it takes no Caller.
func (s *Service) Create(ctx context.Context, name string) (Account, string, error) {
	name, err := CleanName("name", name)
	if err != nil {
		return Account{}, "", err
	}
	created := Account{ID: uuid.New(), Name: name}
	token := secret.NewToken(keyPrefix)
	key := Key{ID: uuid.New(), Name: "first key", Hint: keyHint(token), Scopes: AllScopes()}
	if err := s.store.CreateAccount(ctx, created, key, secret.HashOf(token)); err != nil {
		return Account{}, "", err
	}
	return created, token, nil
}

// Owner returns a caller with every scope for an identity that the door has verified, creating its
// account on first sight.
func (s *Service) Owner(ctx context.Context, identity Identity, name string) (Caller, error) {
	found, err := s.store.EnsureAccount(ctx, identity, name)
	if err != nil {
		return Caller{}, err
	}
	if found.Disabled {
		return Caller{}, fault.New(fault.Forbidden, "This account has been disabled. Ask the service's operator.")
	}
	return Caller{Account: found.ID, Actor: Actor{Kind: Person, Name: found.Name}, Scopes: AllScopes(), InPerson: true}, nil
}

// Get returns the caller's account.
func (s *Service) Get(ctx context.Context, caller Caller) (Account, error) {
	found, _, err := s.store.Account(ctx, caller.Account)
	return found, err
}

// IsActive reports whether work may be done for an account. One that is deleted, disabled or unlisted gets none.
func (s *Service) IsActive(ctx context.Context, id ID) (bool, error) {
	found, _, err := s.store.Account(ctx, id)
	if fault.Is(err, fault.NotFound) {
		return false, nil
	}
	return err == nil && !found.Disabled && !found.Unlisted, err
}

// Identity returns who vouches for the account's owner. It is empty if the operator made the account.
func (s *Service) Identity(ctx context.Context, caller Caller) (Identity, error) {
	if err := caller.Require(Manage); err != nil {
		return Identity{}, err
	}
	_, identity, err := s.store.Account(ctx, caller.Account)
	return identity, err
}

// Delete removes the caller's account and everything that it holds.
func (s *Service) Delete(ctx context.Context, caller Caller) error {
	if err := caller.RequireUnlimited(Manage); err != nil {
		return err
	}
	for _, release := range s.BeforeDelete {
		if err := release(ctx, caller); err != nil {
			return err
		}
	}
	return s.Erase(ctx, caller.Account)
}

// SetDisabled stops all of an account's keys, sessions and grants and its signing in, or lets them work again. Nothing is
// deleted. who is as for Find. It is the operator's act, so it takes no Caller.
func (s *Service) SetDisabled(ctx context.Context, who string, disabled bool) (Account, error) {
	found, err := s.Find(ctx, who)
	if err != nil {
		return Account{}, err
	}
	return s.store.SetDisabled(ctx, found.ID, disabled)
}

// Find returns, for the operator, the account that has an id, a name or a GitHub login.
func (s *Service) Find(ctx context.Context, who string) (Account, error) {
	who = strings.TrimSpace(who)
	id, err := uuid.Parse(who)
	if err != nil {
		ids, err := s.store.AccountsKnownAs(ctx, strings.TrimPrefix(who, "@"))
		switch {
		case err != nil:
			return Account{}, err
		case len(ids) == 0:
			return Account{}, fault.New(fault.NotFound, "No account has the name or the GitHub login %q.", who)
		case len(ids) > 1:
			return Account{}, fault.New(fault.Conflict, "Several accounts are known as %q. Give one of their ids: %v.", who, ids)
		}
		id = ids[0]
	}
	found, _, err := s.store.Account(ctx, id)
	return found, err
}

// Listed is an account as the operator's list has it.
type Listed struct {
	Account
	// Login is that of its connection, if it has one.
	Login string
	Plans int
}

// List returns every account, by name. It is for the operator.
func (s *Service) List(ctx context.Context) ([]Listed, error) { return s.store.ListAccounts(ctx) }

// CleanName trims a name and checks that it is one line of at most MaxNameChars.
func CleanName(field, name string) (string, error) {
	name = strings.TrimSpace(name)
	switch {
	case name == "":
		return "", fault.Invalid(field, "%q must not be empty.", field)
	case utf8.RuneCountInString(name) > MaxNameChars:
		return "", fault.Invalid(field, "%q is longer than %d characters.", field, MaxNameChars)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }):
		return "", fault.Invalid(field, "%q must be one line of text, without control characters.", field)
	}
	return name, nil
}
