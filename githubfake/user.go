package githubfake

import (
	"crypto/rand"
	"regexp"
	"slices"
	"strings"
	"time"
)

// User is a GitHub account. It reads public repositories, those under its own
// login, and those it has been granted.
type User struct {
	fake  *Fake
	id    int64
	login string

	person        bool // false for an owner that AddUser never named: an organization
	quota         quota
	organizations []*User
}

// AddUser returns the user with this login, creating it if need be.
func (f *Fake) AddUser(login string) *User {
	f.mu.Lock()
	defer f.mu.Unlock()
	u := f.account(login)
	u.person = true
	return u
}

// account finds or creates a user or organization. The caller holds f.mu.
func (f *Fake) account(login string) *User {
	key := strings.ToLower(login)
	if f.users[key] == nil {
		f.lastID++
		f.users[key] = &User{fake: f, id: f.lastID, login: login}
	}
	return f.users[key]
}

// ID is the user's numeric id.
func (u *User) ID() int64 { return u.id }

// Login is the user's name.
func (u *User) Login() string { return u.login }

// Rename gives the user a login that nobody has, and leaves the old one free for another. Call it between requests.
func (u *User) Rename(login string) {
	u.fake.locked(func() {
		delete(u.fake.users, strings.ToLower(u.login))
		u.login, u.fake.users[strings.ToLower(login)] = login, u
	})
}

// TokenKind is a kind of credential. Its value is the prefix GitHub gives it.
type TokenKind string

// The kinds of token that act for a user.
const (
	Classic     TokenKind = "ghp_"
	FineGrained TokenKind = "github_pat_"
	OAuth       TokenKind = "gho_"
	AppUser     TokenKind = "ghu_"
)

// credential is what a token stands for.
type credential struct {
	user    *User
	scoped  bool // only classic and OAuth tokens have scopes
	scopes  []string
	app     *App      // that issued it, if one did
	expires time.Time // zero for never
	lag     int       // how many more requests are refused because it is new
	// workflow is set for a workflow's token.
	workflow *workflowGrant
}

func (c credential) expired() bool { return !c.expires.IsZero() && !time.Now().Before(c.expires) }

func (c credential) readsPrivate() bool { return !c.scoped || slices.Contains(c.scopes, "repo") }

// NewToken returns a new random token of GitHub's shape. Classic and OAuth
// tokens have the repo scope.
func (u *User) NewToken(kind TokenKind) string {
	token := string(kind) + randomText(36)
	if kind == FineGrained {
		token = string(kind) + randomText(22) + "_" + randomText(59)
	}
	u.AddToken(token)
	return token
}

// AddToken makes the given string a token of this user, even if it was revoked.
// The MCP endpoint accepts it only if [HasTokenShape] does.
func (u *User) AddToken(token string) {
	scoped := strings.HasPrefix(token, string(Classic)) || strings.HasPrefix(token, string(OAuth))
	u.fake.locked(func() { u.fake.tokens[token] = credential{user: u, scoped: scoped, scopes: []string{"repo"}} })
}

// SetScopes replaces the scopes of a live classic or OAuth token. Without
// "repo" it sees no private repository.
func (f *Fake) SetScopes(token string, scopes ...string) {
	f.locked(func() {
		if c, ok := f.tokens[token]; ok {
			c.scopes = slices.Clone(scopes)
			f.tokens[token] = c
		}
	})
}

// Revoke makes a token answer 401 from the next request on.
func (f *Fake) Revoke(token string) { f.locked(func() { delete(f.tokens, token) }) }

var tokenShape = regexp.MustCompile(`^(gh[pous]_|github_pat_|[0-9a-f]{40}$)`)

// HasTokenShape reports whether GitHub's MCP server would take token for one of
// GitHub's: it has a known prefix, or is 40 hexadecimal digits.
func HasTokenShape(token string) bool { return tokenShape.MatchString(token) }

func randomText(n int) string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	text := make([]byte, n)
	_, _ = rand.Read(text) // documented never to fail
	for i, b := range text {
		text[i] = alphabet[int(b)%len(alphabet)]
	}
	return string(text)
}
