// Package gate turns a request's credential into a Caller, for every door. It owns the cookies, and
// the limits on requests.
package gate

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/oauth"
	"github.com/groundplan/groundplan/internal/account/signin"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/secret"
)

const (
	sessionCookie = "groundplan_session"
	browserCookie = "groundplan_browser"
)

// HostVerifier checks a host app's JWT.
type HostVerifier interface {
	Verify(ctx context.Context, token string) (identity account.Identity, name string, err error)
}

// Gate authenticates requests.
type Gate struct {
	limits   limiter
	accounts *account.Service
	clients  *oauth.Service
	host     HostVerifier
	secure   bool
	origins  *http.CrossOriginProtection
}

// New returns the gate of the site at publicURL. A nil host accepts no JWT.
func New(accounts *account.Service, clients *oauth.Service, host HostVerifier, publicURL string, limits Limits) (*Gate, error) {
	g := &Gate{limits: newLimiter(limits), accounts: accounts, clients: clients, host: host, secure: strings.HasPrefix(publicURL, "https:"),
		origins: http.NewCrossOriginProtection()}
	return g, g.origins.AddTrustedOrigin(publicURL) // a proxy may rewrite Host
}

// Bearer returns the request's bearer token, or "".
func Bearer(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

// Caller authenticates an API key, the command's token, a host app's JWT or, without an Authorization header, the session.
// Like Session, it counts nothing: a new request goes through Admit.
func (g *Gate) Caller(r *http.Request) (account.Caller, error) {
	switch token := Bearer(r); {
	case r.Header.Get("Authorization") == "":
		return g.Session(r)
	case oauth.IsAccessToken(token):
		return g.clients.AuthenticateCommand(r.Context(), token)
	case g.host == nil || strings.Count(token, ".") != 2:
		return g.accounts.AuthenticateKey(r.Context(), token)
	default:
		identity, name, err := g.host.Verify(r.Context(), token)
		if err != nil {
			return account.Caller{}, err
		}
		return g.accounts.Owner(r.Context(), identity, name)
	}
}

// Session authenticates the browser's cookie. A request from another site may not change anything with it.
func (g *Gate) Session(r *http.Request) (account.Caller, error) {
	token := g.cookie(r, sessionCookie)
	if token == "" {
		return account.Caller{}, fault.New(fault.InvalidToken, `Sign in, or send an API key in the header "Authorization: Bearer KEY".`)
	}
	if err := g.SameSite(r); err != nil {
		return account.Caller{}, err
	}
	return g.accounts.AuthenticateSession(r.Context(), token)
}

// SessionSecret returns a secret that only the same session and the same purpose give again.
func (g *Gate) SessionSecret(r *http.Request, purpose string) string {
	return secret.DeriveToken("", g.cookie(r, sessionCookie), purpose)
}

// SameSite refuses a request that another site made a browser send, unless its method is a safe one.
func (g *Gate) SameSite(r *http.Request) error {
	if g.origins.Check(r) != nil {
		return fault.New(fault.Forbidden, "The session cookie cannot be used from another site. Send a bearer token instead.")
	}
	return nil
}

// Browser identifies a browser that goes to GitHub or comes back, and gives it a secret if it has none.
func (g *Gate) Browser(w http.ResponseWriter, r *http.Request) (signin.Browser, error) {
	browser := signin.Browser{Secret: g.cookie(r, browserCookie)}
	if browser.Secret == "" {
		browser.Secret = secret.NewToken("")
	}
	g.setCookie(w, browserCookie, browser.Secret, signin.TicketLifetime)
	var err error
	if browser.Caller, err = g.Session(r); fault.Is(err, fault.InvalidToken) {
		err = nil
	}
	return browser, err
}

// Arrive ends a trip: it signs the browser in, in place of any earlier session, and sends it on.
func (g *Gate) Arrive(w http.ResponseWriter, r *http.Request, arrival signin.Arrival) error {
	if arrival.Session != "" {
		if err := g.endSession(r); err != nil {
			return err
		}
		g.setCookie(w, sessionCookie, arrival.Session, account.SessionLifetime)
	}
	w.Header().Set("Location", arrival.Location) // http.Redirect would clean a checked path into another
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.WriteHeader(http.StatusSeeOther)
	return nil
}

// SignOut ends the browser's session, if it has one.
func (g *Gate) SignOut(w http.ResponseWriter, r *http.Request) error {
	if err := g.SameSite(r); err != nil {
		return err
	}
	if err := g.endSession(r); err != nil {
		return err
	}
	g.setCookie(w, sessionCookie, "", -time.Second)
	return nil
}

func (g *Gate) endSession(r *http.Request) error {
	if token := g.cookie(r, sessionCookie); token != "" {
		return g.accounts.EndSession(r.Context(), token)
	}
	return nil
}

// cookieName adds, over HTTPS, the prefix that keeps a sibling subdomain from setting the cookie.
func (g *Gate) cookieName(name string) string {
	if g.secure {
		return "__Host-" + name
	}
	return name
}

func (g *Gate) cookie(r *http.Request, name string) string {
	cookie, err := r.Cookie(g.cookieName(name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (g *Gate) setCookie(w http.ResponseWriter, name, value string, lifetime time.Duration) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Secure wherever the site has HTTPS
		Name: g.cookieName(name), Value: value, Path: "/", MaxAge: int(lifetime / time.Second),
		HttpOnly: true, Secure: g.secure, SameSite: http.SameSiteLaxMode,
	})
}
