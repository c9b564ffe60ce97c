package apptest

import (
	"context"
	"net/http"
	"net/url"

	"golang.org/x/oauth2"

	"github.com/groundplan/groundplan/internal/account/oauth"
)

// OAuthClient is an MCP client's side of OAuth. It can be pointed at any replica.
type OAuthClient struct {
	Client
	ID, Secret, Redirect string
}

const verifier = "a-verifier-that-is-long-enough-for-pkce-0123456789"

// Register registers a client with the metadata, or a public one on loopback if that is nil.
func (c Client) Register(metadata Args) OAuthClient {
	c.world.T.Helper()
	if metadata == nil {
		metadata = Args{"client_name": "Agent", "redirect_uris": []string{"http://127.0.0.1/callback"}, "token_endpoint_auth_method": "none"}
	}
	c.Key, c.Jar = "", nil
	registered := Decode[struct {
		oauth.Metadata
		Secret string `json:"client_secret"`
	}](c.Do(http.MethodPost, "/oauth/register", metadata), http.StatusCreated)
	return OAuthClient{c, registered.ClientID, registered.Secret, registered.RedirectURIs[0]}
}

// At returns the client talking to another address.
func (c OAuthClient) At(address string) OAuthClient {
	c.URL = address
	return c
}

// Post sends a form.
func (c Client) Post(path string, form url.Values, headers ...string) Response {
	c.world.T.Helper()
	return c.Do(http.MethodPost, path, form.Encode(), append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
}

func withPairs(form url.Values, pairs []string) url.Values {
	for i := 0; i < len(pairs); i += 2 {
		form.Set(pairs[i], pairs[i+1])
	}
	return form
}

// AuthorizePath is the client's authorisation request, with pairs of parameters on top.
func (c OAuthClient) AuthorizePath(pairs ...string) string {
	return "/oauth/authorize?" + withPairs(url.Values{
		"client_id": {c.ID}, "redirect_uri": {c.Redirect}, "response_type": {"code"}, "state": {"s"},
		"code_challenge_method": {"S256"}, "code_challenge": {oauth2.S256ChallengeFromVerifier(verifier)},
	}, pairs).Encode()
}

// Approve has a signed-in browser grant everything, but for pairs of fields, and returns the code.
func (c OAuthClient) Approve(browser Client, pairs ...string) string {
	c.world.T.Helper()
	form := withPairs(url.Values{"decision": {"approve"}, "access": {"read-write"}, "plans": {"all"}}, pairs)
	return must(url.Parse(browser.Post(c.AuthorizePath(), form).Location())).Query().Get("code")
}

// TokenAnswer is tokens, or the error and status of a refusal.
type TokenAnswer struct {
	oauth.Tokens
	Error  string
	Status int `json:"-"`
}

func (c OAuthClient) token(form url.Values, pairs []string) TokenAnswer {
	c.world.T.Helper()
	response := c.Post("/oauth/token", withPairs(form, append([]string{"client_id", c.ID, "client_secret", c.Secret}, pairs...)))
	answer := Decode[TokenAnswer](response, response.Status)
	answer.Status = response.Status
	return answer
}

// Exchange redeems a code.
func (c OAuthClient) Exchange(code string, pairs ...string) TokenAnswer {
	c.world.T.Helper()
	return c.token(url.Values{"grant_type": {"authorization_code"}, "code": {code}, "code_verifier": {verifier}, "redirect_uri": {c.Redirect}}, pairs)
}

// Refresh redeems a refresh token.
func (c OAuthClient) Refresh(token string, pairs ...string) TokenAnswer {
	c.world.T.Helper()
	return c.token(url.Values{"grant_type": {"refresh_token"}, "refresh_token": {token}}, pairs)
}

// CallMCP calls a tool with a bearer token.
func (c OAuthClient) CallMCP(token, tool string, arguments Args) Response {
	c.world.T.Helper()
	c.Key = token
	return c.Do(http.MethodPost, "/mcp", Args{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": Args{"name": tool, "arguments": arguments}},
		"Content-Type", "application/json", "Accept", "application/json, text/event-stream", "MCP-Protocol-Version", "2025-06-18")
}

// Access returns the status with which the MCP server answers a token.
func (c OAuthClient) Access(token string) int { return c.CallMCP(token, "list_plans", Args{}).Status }

// SignedIn returns a browser with a session of the user's account.
func (r *Replica) SignedIn(user *User) Client {
	r.T.Helper()
	link, err := r.SignIn.Link(context.Background(), user.Account, "/")
	r.Must(err)
	browser := r.Browser()
	browser.Visit(must(url.Parse(link)).RequestURI()).Location()
	return browser
}

// Command returns the OAuth side of the command groundplan.
func (c Client) Command() OAuthClient {
	c.Key, c.Jar = "", nil
	return OAuthClient{Client: c, ID: oauth.CommandID}
}

// BeginLogin asks for the code that a person is to enter.
func (c OAuthClient) BeginLogin() oauth.Login {
	c.world.T.Helper()
	return Decode[oauth.Login](c.Post("/oauth/device", url.Values{"client_id": {c.ID}}), http.StatusOK)
}

// Poll asks for the tokens of a login.
func (c OAuthClient) Poll(login oauth.Login) TokenAnswer {
	c.world.T.Helper()
	return c.token(url.Values{"grant_type": {"urn:ietf:params:oauth:grant-type:device_code"}, "device_code": {login.DeviceCode}}, nil)
}

// EnterCode has a signed-in browser sign in the command that shows a code.
func (c Client) EnterCode(code string) {
	c.world.T.Helper()
	c.Post(oauth.LoginPath, url.Values{"decision": {"approve"}, "code": {code}}).Want(http.StatusOK)
}

// LoggedIn returns the access token of a command that a user has signed in.
func (r *Replica) LoggedIn(user *User) string {
	r.T.Helper()
	command := r.Client("").Command()
	login := command.BeginLogin()
	r.SignedIn(user).EnterCode(login.UserCode)
	return command.Poll(login).AccessToken
}
