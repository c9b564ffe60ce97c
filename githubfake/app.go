package githubfake

import (
	"cmp"
	"slices"
	"time"
)

// AppOptions describes an app to register.
type AppOptions struct {
	// Kind is AppUser for a GitHub App, which is the default, or OAuth for an OAuth App.
	Kind TokenKind
	// Slug names the app in addresses: "groundplan" if empty.
	Slug string
	// TokenLifetime is how long an access token lasts. Zero means for ever, with no refresh token.
	TokenLifetime time.Duration
}

// App is a GitHub App or an OAuth App that users can authorise.
type App struct {
	ClientID      string
	ClientSecret  string
	WebhookSecret string

	fake          *Fake
	options       AppOptions
	codes         map[string]authorization
	refreshTokens map[string]string // to the access token that each renews
	refreshes     int
	tokenLag      int
	installations []*Installation
}

// AddApp registers an app with random credentials. It accepts any redirect address.
func (f *Fake) AddApp(options AppOptions) *App {
	options.Kind, options.Slug = cmp.Or(options.Kind, AppUser), cmp.Or(options.Slug, "groundplan")
	app := &App{
		ClientID: "Iv23" + randomText(16), ClientSecret: randomText(40), WebhookSecret: randomText(32),
		fake: f, options: options, codes: map[string]authorization{}, refreshTokens: map[string]string{},
	}
	f.locked(func() { f.apps[app.ClientID] = app })
	return app
}

// SetTokenLifetime changes [AppOptions.TokenLifetime] for the tokens that are issued from now on.
func (a *App) SetTokenLifetime(d time.Duration) {
	a.fake.locked(func() { a.options.TokenLifetime = d })
}

// SetTokenLag has each token that is issued from now on answer 401 to its first requests, as a token
// does that has not yet reached all of GitHub (coder/coder#8956, octokit/auth-app.js#65).
func (a *App) SetTokenLag(requests int) { a.fake.locked(func() { a.tokenLag = requests }) }

// Refreshes is how many refresh requests the app has made, refused ones included.
func (a *App) Refreshes() (count int) {
	a.fake.locked(func() { count = a.refreshes })
	return count
}

// Tokens returns the user's access tokens for this app that have not been revoked or replaced.
func (a *App) Tokens(u *User) (tokens []string) {
	a.fake.locked(func() {
		for token, c := range a.fake.tokens {
			if c.app == a && c.user == u {
				tokens = append(tokens, token)
			}
		}
	})
	return tokens
}

// ExpireTokens ends every access token of the app now. Refresh tokens still work.
func (a *App) ExpireTokens() {
	a.fake.locked(func() {
		for token, c := range a.fake.tokens {
			if c.app == a {
				c.expires = time.Now()
				a.fake.tokens[token] = c
			}
		}
	})
}

// RevokeGrant ends all the user's tokens for the app, as the user's settings page does.
func (a *App) RevokeGrant(u *User) {
	for _, token := range a.Tokens(u) {
		a.fake.Revoke(token)
	}
}

// Installation is a GitHub App installed on one user or organisation.
type Installation struct {
	app      *App
	id       int64
	owner    *User
	selected []*Repo // nil means all the owner's
}

// Install installs a GitHub App on the owner's chosen repositories, or on all if none is given.
func (a *App) Install(owner string, repos ...*Repo) *Installation {
	a.fake.mu.Lock()
	defer a.fake.mu.Unlock()
	a.fake.lastID++
	installation := &Installation{app: a, id: a.fake.lastID, selected: slices.Clone(repos)}
	installation.owner = a.fake.account(owner)
	a.installations = append(a.installations, installation)
	return installation
}

// Select replaces the installation's repositories. With none, it grants nothing.
func (i *Installation) Select(repos ...*Repo) {
	i.app.fake.locked(func() { i.selected = append([]*Repo{}, repos...) })
}

// Uninstall removes the installation.
func (i *Installation) Uninstall() {
	i.app.fake.locked(func() {
		i.app.installations = slices.DeleteFunc(i.app.installations, func(other *Installation) bool { return other == i })
	})
}

// grants needs f.mu held.
func (i *Installation) grants(r *Repo) bool {
	return r.state.owner == i.owner && (i.selected == nil || slices.Contains(i.selected, r))
}

// reaches reports whether the credential's app, if it is a GitHub App, is installed on r. It needs f.mu held.
func (c credential) reaches(r *Repo) bool {
	return c.app == nil || c.app.options.Kind != AppUser ||
		slices.ContainsFunc(c.app.installations, func(i *Installation) bool { return i.grants(r) })
}

// Join makes the user an active member of an organisation.
func (u *User) Join(organization string) {
	u.fake.locked(func() { u.organizations = append(u.organizations, u.fake.account(organization)) })
}

// Leave ends the user's membership of an organisation.
func (u *User) Leave(organization string) {
	u.fake.locked(func() { u.organizations = without(u.organizations, u.fake.account(organization)) })
}
