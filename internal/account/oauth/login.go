package oauth

import (
	"context"
	"crypto/rand"
	"math/big"
	"strings"
	"time"
	"unicode"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/secret"
)

// The command groundplan signs in as RFC 8628 describes: it shows a short code, which a person types into a browser on any machine.
// It is the one client that may, and its tokens are for the API and not for MCP.
const (
	CommandID   = "groundplan-command"
	commandName = "The groundplan command"
	// LoginPath is the page that takes the code.
	LoginPath = "/login"

	loginGrantType = "urn:ietf:params:oauth:grant-type:device_code"
	loginLifetime  = 15 * time.Minute
	loginPoll      = 2 * time.Second
	// MaxLogins is how many may wait at once.
	MaxLogins = 10_000
	// commandGrace lets commands that run side by side refresh with the same token.
	commandGrace = 10 * time.Minute

	// The letters of a code spell no word, and none is like another.
	codeLetters = "BCDFGHJKLMNPQRSTVWXZ"
	codeLength  = 8
)

// CommandScopes returns what the command may do. Like any client, it is not in person, and so can never approve a plan.
func CommandScopes() []account.Scope {
	return []account.Scope{account.ReadPlans, account.WritePlans, account.SharePlans}
}

// WaitingLogin is one that nobody has approved.
type WaitingLogin struct{ Denied, Expired bool }

// LoginStore keeps the logins that wait for a person.
type LoginStore interface {
	// CreateLogin reports false if too many are waiting, or one has that code.
	CreateLogin(ctx context.Context, userCode string, hash secret.Hash, lifetime time.Duration) (bool, error)
	WaitingLogin(ctx context.Context, hash secret.Hash) (WaitingLogin, error)
	// ApproveLogin ends a login's wait and stores the grant, with the login's own hash as that of the code.
	ApproveLogin(ctx context.Context, userCode string, grant Grant, code NewToken) error
	DenyLogin(ctx context.Context, userCode string) error
}

// Login is the answer to a command that begins to sign in.
type Login struct {
	DeviceCode string `json:"device_code"`
	UserCode   string `json:"user_code"`
	Page       string `json:"verification_uri"`
	ExpiresIn  int    `json:"expires_in"`
	Interval   int    `json:"interval"`
}

// BeginLogin starts a login. There is no address with the code in it, since a link can come from anyone.
func (s *Service) BeginLogin(ctx context.Context, credentials Credentials) (Login, error) {
	if credentials.ID != CommandID {
		return Login{}, refuse("unauthorized_client", "Only the command groundplan signs in with a code.")
	}
	code := make([]byte, codeLength)
	for i := range code {
		letter, _ := rand.Int(rand.Reader, big.NewInt(int64(len(codeLetters)))) // the reader never fails
		code[i] = codeLetters[letter.Int64()]
	}
	login := Login{
		DeviceCode: secret.NewToken("gpd_"), UserCode: string(code[:codeLength/2]) + "-" + string(code[codeLength/2:]), Page: s.Issuer + LoginPath,
		ExpiresIn: int(loginLifetime / time.Second), Interval: int(loginPoll / time.Second),
	}
	isStored, err := s.Store.CreateLogin(ctx, string(code), secret.HashOf(login.DeviceCode), loginLifetime)
	if err == nil && !isStored {
		err = &fault.Error{Code: fault.RateLimited, Message: "Too many commands are signing in.", RetryAfter: time.Minute}
	}
	return login, err
}

// AnswerLogin signs the command that shows a code in to the caller's account, or tells it that it is declined.
func (s *Service) AnswerLogin(ctx context.Context, caller account.Caller, typed string, isApproved bool) error {
	if !caller.InBrowser {
		return fault.New(fault.Forbidden, "Only a person who is signed in can sign a command in.")
	}
	code := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, typed)
	if !isApproved {
		return s.Store.DenyLogin(ctx, code)
	}
	if len(code) != codeLength {
		return fault.Invalid("code", "The code has %d letters, as in BCDF-GHJK.", codeLength)
	}
	if err := s.Store.PutClient(ctx, commandClient()); err != nil { // to which the grant refers
		return err
	}
	grant := Grant{
		ID: uuid.New(), Account: caller.Account, ClientID: CommandID, ClientName: commandName, Resource: s.apiResource(),
		Scopes: CommandScopes(), Grace: commandGrace,
	}
	err := s.Store.ApproveLogin(ctx, code, grant, NewToken{Kind: LoginCode, Scopes: grant.Scopes, Lifetime: CodeLifetime})
	if fault.Is(err, fault.NotFound) {
		return fault.Invalid("code", "No command is waiting with that code: it is mistyped, used or expired. "+
			"If your terminal does not say that you are signed in, check the code or run groundplan login again.")
	}
	return err
}

// commandClient has no redirect address, and so cannot ask for a consent in the usual way.
func commandClient() Client {
	return Client{ID: CommandID, Name: commandName, RedirectURIs: []string{}}
}

func (s *Service) apiResource() string { return s.Issuer + "/api" }

// requireAnswered tells a command whose login is not approved why it has no tokens.
func (s *Service) requireAnswered(ctx context.Context, deviceCode string) error {
	switch login, err := s.Store.WaitingLogin(ctx, secret.HashOf(deviceCode)); {
	case fault.Is(err, fault.NotFound):
		return nil
	case err != nil:
		return err
	case login.Denied:
		return refuse("access_denied", "It was declined in the browser.")
	case login.Expired:
		return refuse("expired_token", "Nobody entered the code in time.")
	}
	return refuse("authorization_pending", "Nobody has entered the code yet.")
}

// AuthenticateCommand is Authenticate for the API.
func (s *Service) AuthenticateCommand(ctx context.Context, token string) (account.Caller, error) {
	return s.authenticate(ctx, token, s.apiResource())
}

// IsAccessToken reports whether a bearer token has the form of one.
func IsAccessToken(token string) bool { return strings.HasPrefix(token, accessPrefix) }
