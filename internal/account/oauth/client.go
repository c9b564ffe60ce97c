package oauth

import (
	"cmp"
	"context"
	"crypto/subtle"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/secret"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	maxRedirects  = 20
	maxURLBytes   = 2000
	maxClientName = 100
	maxUnapproved = 100_000 // clients that registered within a day
)

// AuthMethods are the ways in which a client can authenticate.
func AuthMethods() []string { return []string{"none", "client_secret_post", "client_secret_basic"} }

// Client is a registered client, or a copy of a Client ID Metadata Document.
type Client struct {
	ID           string
	Name         string
	RedirectURIs []string
	SecretHash   secret.Hash // nil for a public client
	FreshUntil   *time.Time  // of a document's copy
}

// Metadata is what a client says of itself. Other members are ignored, as RFC 7591 requires.
type Metadata struct {
	ClientID     string   `json:"client_id,omitempty"`
	Name         string   `json:"client_name,omitempty"`
	RedirectURIs []string `json:"redirect_uris"`
	AuthMethod   string   `json:"token_endpoint_auth_method"`
	AuthMethods  []string `json:"token_endpoint_auth_methods_supported,omitempty"`
}

func (m Metadata) client(id string) (Client, error) {
	if len(m.RedirectURIs) == 0 || len(m.RedirectURIs) > maxRedirects {
		return Client{}, refuse("invalid_redirect_uri", "redirect_uris must have 1 to %d addresses.", maxRedirects)
	}
	for _, address := range m.RedirectURIs {
		if err := checkRedirect(address); err != nil {
			return Client{}, err
		}
	}
	// Characters that turn text around could make a name pass for another on the consent page.
	name := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, source.Printable(strings.TrimSpace(m.Name), maxClientName))
	return Client{ID: id, Name: cmp.Or(strings.TrimSpace(name), "An unnamed client"), RedirectURIs: m.RedirectURIs}, nil
}

// Register makes a client, and returns its metadata as stored and its secret, if it has one.
func (s *Service) Register(ctx context.Context, metadata Metadata) (Metadata, string, error) {
	method := cmp.Or(metadata.AuthMethod, "client_secret_basic")
	if !slices.Contains(AuthMethods(), method) {
		return Metadata{}, "", refuse("invalid_client_metadata", "token_endpoint_auth_method must be one of: %s.",
			strings.Join(AuthMethods(), ", "))
	}
	client, err := metadata.client(secret.NewToken("gpc_")[:36])
	if err != nil {
		return Metadata{}, "", err
	}
	var password string
	if method != "none" {
		password = secret.NewToken("gpx_")
		client.SecretHash = secret.HashOf(password)
	}
	if err := s.putClient(ctx, client); err != nil {
		return Metadata{}, "", err
	}
	return Metadata{ClientID: client.ID, Name: client.Name, RedirectURIs: client.RedirectURIs, AuthMethod: method}, password, nil
}

func (s *Service) putClient(ctx context.Context, client Client) error {
	waiting, err := s.Store.UnapprovedClients(ctx)
	if err != nil {
		return err
	}
	if waiting >= maxUnapproved {
		return &fault.Error{Code: fault.RateLimited, Message: "Too many clients have registered today.", RetryAfter: time.Hour}
	}
	return s.Store.PutClient(ctx, client)
}

var errUnknownClient = refuse("invalid_client",
	"The client is unknown, or its secret is wrong. Remove this server from the client and add it again.")

func (s *Service) storedClient(ctx context.Context, id string) (Client, error) {
	if len(id) > maxURLBytes || !utf8.ValidString(id) || strings.ContainsRune(id, 0) {
		return Client{}, errUnknownClient
	}
	client, err := s.Store.Client(ctx, id)
	if fault.Is(err, fault.NotFound) {
		return Client{}, errUnknownClient
	}
	return client, err
}

// Credentials are how a client names itself at the token endpoint.
type Credentials struct{ ID, Secret string }

func (s *Service) authenticateClient(ctx context.Context, credentials Credentials) (Client, error) {
	if credentials.ID == CommandID {
		return commandClient(), nil
	}
	client, err := s.storedClient(ctx, credentials.ID)
	if err == nil && client.SecretHash != nil && subtle.ConstantTimeCompare(client.SecretHash, secret.HashOf(credentials.Secret)) != 1 {
		return Client{}, errUnknownClient
	}
	return client, err
}
