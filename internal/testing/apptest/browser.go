package apptest

import (
	"net/http"
	"net/http/cookiejar"
	"strings"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
)

// UseApp registers an app at GitHub, and configures the replicas that start from now on with it, open to anyone.
func (w *World) UseApp(options githubfake.AppOptions) *githubfake.App {
	app := w.GitHub.AddApp(options)
	w.Env = append(w.Env, "GROUNDPLAN_GITHUB_CLIENT_ID="+app.ClientID, "GROUNDPLAN_GITHUB_CLIENT_SECRET="+app.ClientSecret,
		"GROUNDPLAN_GITHUB_WEBHOOK_SECRET="+app.WebhookSecret, "GROUNDPLAN_ALLOWED_USERS=*")
	return app
}

// Browser returns a client that keeps cookies, and has none yet.
func (r *Replica) Browser() Client { return r.Client("").WithCookies() }

// WithCookies returns the client with an empty cookie jar.
func (c Client) WithCookies() Client {
	c.Jar = must(cookiejar.New(nil))
	return c
}

// Visit gets a path of the service, or a full address on it.
func (c Client) Visit(address string) Response {
	c.world.T.Helper()
	return c.Do(http.MethodGet, strings.TrimPrefix(address, c.URL), nil)
}

// Location returns where an answer that must be a redirect leads.
func (r Response) Location() string {
	r.world.T.Helper()
	return r.Want(http.StatusSeeOther).Header.Get("Location")
}

// ToGitHub visits an address that leads to GitHub, answers there as the user, and returns the address
// of the callback. A nil user declines.
func (c Client) ToGitHub(address string, user *githubfake.User) string {
	c.world.T.Helper()
	callback, err := c.world.GitHub.Authorize(c.Visit(address).Location(), user)
	c.world.Must(err)
	return callback
}

// SignIn signs the browser in with GitHub.
func (c Client) SignIn(user *githubfake.User) Client {
	c.world.T.Helper()
	c.Visit(c.ToGitHub("/auth/github", user)).Location()
	return c
}

// ConnectLink asks for the address that connects GitHub.
func (c Client) ConnectLink(returnTo string) string {
	c.world.T.Helper()
	return Decode[api.ConnectLink](c.Do(http.MethodPost, "/api/github/connection/link", api.ConnectLinkRequest{ReturnTo: returnTo}), http.StatusCreated).URL
}

// ConnectApp connects a signed-in browser's account through the app.
func (c Client) ConnectApp(user *githubfake.User) Client {
	c.world.T.Helper()
	c.Visit(c.ToGitHub(c.ConnectLink(""), user)).Location()
	return c
}

// NewKey makes an API key with the scopes, and returns a client that uses it.
func (c Client) NewKey(scopes ...api.Scope) Client {
	c.world.T.Helper()
	created := Decode[api.NewKey](c.Do(http.MethodPost, "/api/keys", api.KeyRequest{Name: "a key", Scopes: scopes}), http.StatusCreated)
	return c.world.ClientAt(c.URL, created.Secret)
}

// Me describes the client's account.
func (c Client) Me() api.Me {
	c.world.T.Helper()
	return Get[api.Me](c, "/api/me")
}
