package oauth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"time"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/secret"
)

// Tokens is the token endpoint's answer.
type Tokens struct {
	AccessToken  string `json:"access_token"`
	TokenType    string `json:"token_type"`
	ExpiresIn    int    `json:"expires_in"`
	RefreshToken string `json:"refresh_token"`
	Scope        string `json:"scope"`
}

const accessPrefix = "gpa_"

var errInvalidGrant = refuse("invalid_grant", "The code or refresh token is unknown, expired, used, revoked or another client's.")

// Exchange trades a code or a refresh token for new tokens, which are returned only once committed.
func (s *Service) Exchange(ctx context.Context, credentials Credentials, form url.Values) (Tokens, error) {
	client, err := s.authenticateClient(ctx, credentials)
	if err != nil {
		return Tokens{}, err
	}
	kind, presented := Code, form.Get("code")
	switch form.Get("grant_type") {
	case "authorization_code":
	case "refresh_token":
		kind, presented = Refresh, form.Get("refresh_token")
	case loginGrantType:
		kind, presented = LoginCode, form.Get("device_code")
		if err := s.requireAnswered(ctx, presented); err != nil {
			return Tokens{}, err
		}
	default:
		return Tokens{}, refuse("unsupported_grant_type", "grant_type must be authorization_code or refresh_token.")
	}
	if presented == "" {
		return Tokens{}, refuse("invalid_request", "The code or refresh_token is missing.")
	}
	tokens := Tokens{AccessToken: secret.NewToken(accessPrefix), RefreshToken: secret.NewToken("gpr_"),
		TokenType: "Bearer", ExpiresIn: int(AccessLifetime / time.Second)}
	var refusal error = errInvalidGrant
	// Once asked for, the verdict is committed even if the client hangs up, so that a replay always revokes.
	err = s.Store.Judge(context.WithoutCancel(ctx), secret.HashOf(presented), func(token Presented) Verdict {
		// The client and its proof come first: whoever lacks them can neither use a token nor revoke its family.
		if token.Kind != kind || token.Grant.ClientID != client.ID || kind == Code && !proves(form, token) {
			return Verdict{}
		}
		if token.Used && !s.forgives(token) {
			return Verdict{RevokeFamily: true}
		}
		if token.Expired || token.Grant.Resource != s.Resource() && token.Grant.Resource != s.apiResource() {
			return Verdict{}
		}
		scopes, err := parseScopes(form.Get("scope"), token.Scopes)
		if kind == Code { // clients repeat what they asked for, which the person may have narrowed
			_, err = parseScopes(form.Get("scope"), Scopes())
			scopes = token.Scopes
		}
		if refusal = cmp.Or(s.checkResource(form.Get("resource")), err); refusal != nil {
			return Verdict{}
		}
		tokens.Scope = JoinScopes(scopes)
		return Verdict{Issue: []NewToken{
			{Hash: secret.HashOf(tokens.AccessToken), Kind: Access, Scopes: scopes, Lifetime: AccessLifetime},
			{Hash: secret.HashOf(tokens.RefreshToken), Kind: Refresh, Scopes: token.Scopes, Lifetime: RefreshLifetime},
		}}
	})
	if fault.Is(err, fault.NotFound) {
		err = errInvalidGrant
	}
	if err = cmp.Or(err, refusal); err != nil {
		return Tokens{}, err
	}
	return tokens, nil
}

// proves reports whether a request has the code's verifier and, if it names one, its redirect address.
func proves(form url.Values, code Presented) bool {
	digest := sha256.Sum256([]byte(form.Get("code_verifier")))
	return base64.RawURLEncoding.EncodeToString(digest[:]) == code.Challenge &&
		cmp.Or(form.Get("redirect_uri"), code.RedirectURI) == code.RedirectURI
}

// Revoke ends one of the client's access tokens, or the whole family of a refresh token. As RFC 7009
// has it, an unknown token is no error.
func (s *Service) Revoke(ctx context.Context, credentials Credentials, presented string) error {
	client, err := s.authenticateClient(ctx, credentials)
	if err != nil {
		return err
	}
	err = s.Store.Judge(ctx, secret.HashOf(presented), func(token Presented) Verdict {
		own := token.Grant.ClientID == client.ID
		return Verdict{Delete: own && token.Kind == Access, RevokeFamily: own && token.Kind == Refresh}
	})
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	return err
}
