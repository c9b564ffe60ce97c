// Package signin runs the browser's trips to GitHub and back: signing in, and connecting.
package signin

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/secret"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// The paths that links point to.
const (
	StartPath    = "/auth/github"
	CallbackPath = "/auth/github/callback"
	ConnectPath  = "/auth/github/connect"
	LinkPath     = "/auth/link"
)

const maxReturnBytes = 4000

// GitHub is the OAuth side of GitHub. Its errors are *source.Refusal.
type GitHub interface {
	AuthorizeURL(state, verifier string, scopes []string) string
	Exchange(ctx context.Context, code, verifier string) (Authorization, error)
	User(ctx context.Context, credential source.Credential) (connection.User, error)
	// Ping reports whether GitHub answers, without a credential.
	Ping(ctx context.Context) error
}

// Authorization is what a person granted at GitHub.
type Authorization struct {
	Kind   connection.Kind      `json:"kind"`
	Grant  connection.TokenPair `json:"grant"`
	Scopes []string             `json:"-"` // of an OAuth App
}

// Settings are the operator's choices.
type Settings struct {
	// Enabled says that a GitHub client is configured. Without one, only links sign in.
	Enabled   bool
	PublicURL string
	// GitHubHost tells this GitHub's numeric ids from another's.
	GitHubHost string
	// AllowedOrigins are where a return address may be, besides this site.
	AllowedOrigins []string
	Lists          Lists
}

// Service signs people in and connects them.
type Service struct {
	Settings
	Store       Store
	GitHub      GitHub
	Accounts    *account.Service
	Connections *connection.Service
	Keyring     *secret.Keyring
}

// Browser is what a browser shows of itself.
type Browser struct {
	// Secret is a random cookie, which binds a state to the browser that was sent to GitHub.
	Secret string
	// Caller is its session's. It is the zero value if the browser is not signed in.
	Caller account.Caller
}

// Arrival is where a trip ends.
type Arrival struct {
	Location string
	Session  string // of a new session, if there is one
}

var errDisabled = fault.New(fault.Conflict, "This service has no GitHub app. "+
	"The operator can set GROUNDPLAN_GITHUB_CLIENT_ID and GROUNDPLAN_GITHUB_CLIENT_SECRET; until then, connect with a token.")

// Begin returns the page at GitHub where the browser signs in.
func (s *Service) Begin(ctx context.Context, browser Browser, returnTo string) (string, error) {
	returnTo, err := s.checkReturn(returnTo)
	if err != nil {
		return "", err
	}
	var scopes []string // signing in asks for no repository
	if len(s.Lists.Organizations) > 0 {
		scopes = []string{"read:org"}
	}
	return s.depart(ctx, browser, Ticket{ReturnTo: returnTo}, scopes)
}

func (s *Service) depart(ctx context.Context, browser Browser, ticket Ticket, scopes []string) (string, error) {
	if !s.Enabled {
		return "", errDisabled
	}
	state, err := s.issue(ctx, stateTicket, secret.HashOf(browser.Secret), ticket)
	if err != nil {
		return "", err
	}
	return s.GitHub.AuthorizeURL(state, verifier(browser, state), scopes), nil
}

// verifier is the PKCE secret. It is derived from the browser's cookie, so the database never holds it.
func verifier(browser Browser, state string) string {
	mac := hmac.New(sha256.New, []byte(browser.Secret))
	mac.Write([]byte(state))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// Callback is what GitHub sends the browser back with.
type Callback struct{ State, Code, Error string }

// Finish ends a trip that this browser began. If it fails, RestartOf says where to try again.
func (s *Service) Finish(ctx context.Context, browser Browser, callback Callback) (Arrival, error) {
	ticket, err := s.take(ctx, stateTicket, secret.HashOf(browser.Secret), callback.State,
		fault.Invalid("state", "The state is missing, used, expired, or from another browser. Start again from the beginning."))
	if err != nil {
		return Arrival{}, err
	}
	arrival, err := s.finish(ctx, browser, ticket, callback)
	return arrival, ticket.broken(err)
}

func (s *Service) finish(ctx context.Context, browser Browser, ticket Ticket, callback Callback) (Arrival, error) {
	authorization, err := s.authorization(ctx, browser, callback)
	switch {
	case ticket.Account != nil && err != nil:
		return failConnect(ticket, err)
	case ticket.Account != nil:
		return s.finishConnect(ctx, browser, ticket, authorization)
	case err != nil:
		return Arrival{}, err
	}
	// Signing in keeps no token. One left alive would count towards GitHub's ten, and evict a connection's.
	defer s.Connections.Discard(ctx, authorization.Kind, authorization.Grant)
	var owner account.Caller
	_, err = s.Connections.Identify(ctx, authorization.Grant, func() (connection.User, error) {
		credential := source.NewCredential("", authorization.Grant.Access)
		user, err := s.GitHub.User(ctx, credential)
		if err == nil {
			owner, err = s.admit(ctx, credential, user)
		}
		return user, err
	})
	if err != nil {
		return Arrival{}, err
	}
	session, err := s.Accounts.StartSession(ctx, owner.Account)
	return Arrival{Location: ticket.ReturnTo, Session: session}, err
}

func (s *Service) authorization(ctx context.Context, browser Browser, callback Callback) (Authorization, error) {
	switch {
	case callback.Error == "access_denied":
		return Authorization{}, fault.New(fault.Forbidden, "The authorisation was declined at GitHub. Nothing has changed.")
	case callback.Error != "" || callback.Code == "":
		return Authorization{}, fault.Invalid("code", "GitHub did not complete the authorisation. "+
			"If this goes on, the operator should check the app's callback address and that it is not suspended.")
	}
	return s.GitHub.Exchange(ctx, callback.Code, verifier(browser, callback.State))
}

// Link returns an address that signs one browser in to an account, once. It is the operator's act.
func (s *Service) Link(ctx context.Context, owner account.ID, returnTo string) (string, error) {
	token, err := s.issue(ctx, linkTicket, nil, Ticket{Account: &owner, ReturnTo: returnTo})
	return s.PublicURL + LinkPath + "?ticket=" + token, err
}

// FollowLink uses a Link.
func (s *Service) FollowLink(ctx context.Context, token string) (Arrival, error) {
	ticket, err := s.take(ctx, linkTicket, nil, token,
		fault.Invalid("ticket", "The sign-in link was used already or has expired. Ask for a new one."))
	if err != nil {
		return Arrival{}, err
	}
	session, err := s.Accounts.StartSession(ctx, *ticket.Account)
	return Arrival{Location: ticket.ReturnTo, Session: session}, err
}

// MayReturnTo reports whether a trip may end at an address.
func (s *Service) MayReturnTo(address string) bool {
	_, err := s.checkReturn(address)
	return err == nil
}

// checkReturn accepts a path of this site, or an address on an allowed origin.
func (s *Service) checkReturn(address string) (string, error) {
	if address == "" {
		return "/", nil
	}
	parsed, err := url.Parse(address)
	// Browsers read a backslash as a slash, so /\host is another site.
	if err == nil && len(address) <= maxReturnBytes && utf8.ValidString(address) && parsed.User == nil &&
		!strings.ContainsFunc(address, func(r rune) bool { return r == '\\' || unicode.IsControl(r) }) {
		// String escapes what is not ASCII. ToLower would turn İ into i, but to a browser that is another host.
		origin := strings.ToLower((&url.URL{Scheme: parsed.Scheme, Host: parsed.Host}).String())
		if strings.HasPrefix(address, "/") && !strings.HasPrefix(address, "//") ||
			origin == s.PublicURL || slices.Contains(s.AllowedOrigins, origin) {
			return address, nil
		}
	}
	return "", fault.Invalid("returnTo", "The return address must be a path of this site, or on an origin in GROUNDPLAN_ALLOWED_ORIGINS.")
}
