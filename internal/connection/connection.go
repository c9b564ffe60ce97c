// Package connection owns an account's GitHub credential, and the list of what that can read.
// Everything that reads GitHub gets its credential from Token.
package connection

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/fault"
	"github.com/groundplan/groundplan/internal/secret"
	"github.com/groundplan/groundplan/internal/source"
)

// Kind is how an account connected GitHub.
type Kind string

// PastedToken is a personal access token, or any other that the account supplied.
const PastedToken Kind = "token"

// User is a GitHub user. ID is the identity; the login can change.
type User struct {
	ID    int64
	Login string
}

// Stored is a connection at rest.
type Stored struct {
	Kind   Kind
	User   User
	Sealed []byte
}

// Store keeps connections. An absent one is fault.NotFound.
type Store interface {
	Connection(ctx context.Context, owner account.ID) (Stored, error)
	PutConnection(ctx context.Context, owner account.ID, stored Stored) error
	DeleteConnection(ctx context.Context, owner account.ID) error
}

// GitHub is what this package asks of GitHub. Its errors are *source.Refusal.
type GitHub interface {
	User(ctx context.Context, credential source.Credential) (User, error)
	// RepositoryPage returns one page of PageSize repositories, newest push first, counted from 1.
	RepositoryPage(ctx context.Context, credential source.Credential, page int) (Page, error)
}

// Status is what an account may know of its connection.
type Status struct {
	Connected bool
	Login     string
	Kind      Kind
}

// Service manages connections.
type Service struct {
	store   Store
	github  GitHub
	keyring *secret.Keyring
}

// NewService returns a service that encrypts with keyring.
func NewService(store Store, github GitHub, keyring *secret.Keyring) *Service {
	return &Service{store: store, github: github, keyring: keyring}
}

// tokens is the plain text of Stored.Sealed.
type tokens struct {
	Access string `json:"access"`
}

var tokenForm = regexp.MustCompile(`^(?i:(?:bearer|token)\s+)?([A-Za-z0-9._~+/=-]+)$`)

// Connect tries a token and, if GitHub accepts it, keeps it in place of any earlier connection.
func (s *Service) Connect(ctx context.Context, caller account.Caller, pasted string) (Status, error) {
	if err := caller.Require(account.Manage); err != nil {
		return Status{}, err
	}
	match := tokenForm.FindStringSubmatch(strings.TrimSpace(pasted))
	if match == nil {
		return Status{}, fault.Invalid("token", "That is not a GitHub token. Paste it alone, without quotes or spaces inside it.")
	}
	user, err := s.github.User(ctx, source.NewCredential(caller.Account.String(), match[1]))
	if err != nil {
		return Status{}, err
	}
	stored := Stored{Kind: PastedToken, User: user, Sealed: s.seal(caller.Account, tokens{Access: match[1]})}
	if err := s.store.PutConnection(ctx, caller.Account, stored); err != nil {
		return Status{}, err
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
	return stored.status(), err
}

func (c Stored) status() Status { return Status{Connected: true, Login: c.User.Login, Kind: c.Kind} }

// Disconnect deletes the credential. Plans stay.
func (s *Service) Disconnect(ctx context.Context, caller account.Caller) error {
	if err := caller.Require(account.Manage); err != nil {
		return err
	}
	return s.store.DeleteConnection(ctx, caller.Account)
}

// Token returns the account's credential, or a not-connected refusal.
func (s *Service) Token(ctx context.Context, owner account.ID) (source.Credential, error) {
	stored, err := s.store.Connection(ctx, owner)
	if fault.Is(err, fault.NotFound) {
		return source.Credential{}, source.Refuse(source.NotConnected, "This account has not connected GitHub. Connect it, then try again.")
	}
	if err != nil {
		return source.Credential{}, err
	}
	held, err := s.open(owner, stored.Sealed)
	if err != nil {
		return source.Credential{}, err
	}
	return source.NewCredential(owner.String(), held.Access), nil
}

// Tokens is the seam through which a credential is had.
type Tokens interface {
	Token(ctx context.Context, owner account.ID) (source.Credential, error)
}

// Use calls read with the account's credential. If GitHub refuses a token that was replaced
// meanwhile, it calls read once more with the new one.
func Use[T any](ctx context.Context, seam Tokens, owner account.ID, read func(source.Credential) (T, error)) (T, error) {
	credential, err := seam.Token(ctx, owner)
	if err != nil {
		return *new(T), err
	}
	result, err := read(credential)
	if source.IsDeadToken(err) {
		if newer, tokenErr := seam.Token(ctx, owner); tokenErr == nil && newer.Reveal() != credential.Reveal() {
			return read(newer)
		}
	}
	return result, err
}

func binding(owner account.ID) string { return "github-connection/" + owner.String() }

func (s *Service) seal(owner account.ID, held tokens) []byte {
	plain, _ := json.Marshal(held) //nolint:errchkjson // strings always encode
	return s.keyring.Seal(plain, binding(owner))
}

func (s *Service) open(owner account.ID, sealed []byte) (tokens, error) {
	var held tokens
	plain, err := s.keyring.Open(sealed, binding(owner))
	if err == nil {
		err = json.Unmarshal(plain, &held)
	}
	if err != nil {
		refusal := source.Refuse(source.AccessDenied, "The stored GitHub credential can no longer be decrypted. Connect GitHub again.")
		refusal.Cause = secret.ErrUnreadable.Error()
		return tokens{}, refusal
	}
	return held, nil
}
