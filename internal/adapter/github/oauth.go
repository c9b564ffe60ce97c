package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/account/signin"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const maxTokenAnswerBytes = 64 << 10

// App is the GitHub App or OAuth App through which people sign in and connect.
type App struct {
	ClientID     string
	ClientSecret string
	Slug         string // of a GitHub App
	RedirectURL  string
}

func (c *Client) oauth(scopes []string) *oauth2.Config {
	base := c.options.Host.Web.String() + "/login/oauth"
	return &oauth2.Config{
		ClientID: c.options.App.ClientID, ClientSecret: c.options.App.ClientSecret, RedirectURL: c.options.App.RedirectURL, Scopes: scopes,
		// Left unset, the style is guessed by sending a single-use code or token twice.
		Endpoint: oauth2.Endpoint{AuthURL: base + "/authorize", TokenURL: base + "/access_token", AuthStyle: oauth2.AuthStyleInParams},
	}
}

// oauthContext gives x/oauth2 a client with a timeout, which talks to GitHub's web host alone.
func (c *Client) oauthContext(ctx context.Context) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, &http.Client{
		Timeout: c.options.Timeout,
		Transport: roundTripFunc(func(request *http.Request) (*http.Response, error) {
			return c.send(request, source.Credential{}, destination{"oauth", c.options.Host.Web, maxTokenAnswerBytes})
		}),
	})
}

// AuthorizeURL implements signin.GitHub.
func (c *Client) AuthorizeURL(state, verifier string, scopes []string) string {
	return c.oauth(scopes).AuthCodeURL(state, oauth2.S256ChallengeOption(verifier))
}

// Exchange implements signin.GitHub.
func (c *Client) Exchange(ctx context.Context, code, verifier string) (signin.Authorization, error) {
	token, err := c.oauth(nil).Exchange(c.oauthContext(ctx), code, oauth2.VerifierOption(verifier))
	if err != nil {
		return signin.Authorization{}, classifyOAuth(err)
	}
	scope, _ := token.Extra("scope").(string)
	authorization := signin.Authorization{
		Kind: connection.OAuthApp, Grant: grantOf(token), Scopes: strings.FieldsFunc(scope, func(r rune) bool { return r == ',' || r == ' ' }),
	}
	if strings.HasPrefix(token.AccessToken, "ghu_") {
		authorization.Kind = connection.GitHubApp
	}
	return authorization, nil
}

// Refresh implements connection.GitHub.
func (c *Client) Refresh(ctx context.Context, refreshToken string) (connection.TokenPair, error) {
	token, err := c.oauth(nil).TokenSource(c.oauthContext(ctx), &oauth2.Token{RefreshToken: refreshToken}).Token()
	if err != nil {
		return connection.TokenPair{}, classifyOAuth(err)
	}
	return grantOf(token), nil
}

func grantOf(token *oauth2.Token) connection.TokenPair {
	return connection.TokenPair{Access: token.AccessToken, Refresh: token.RefreshToken, Expiry: token.Expiry, Issued: time.Now()}
}

// classifyOAuth reads an error of the token endpoint, whose text may hold the whole answer.
func classifyOAuth(err error) error {
	refused, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return source.Outage("token endpoint: " + transportCause(err))
	}
	switch status := refused.Response.StatusCode; {
	case status == http.StatusTooManyRequests:
		return source.Throttled(waitIn(refused.Response.Header))
	case status >= http.StatusInternalServerError:
	case refused.ErrorCode == "bad_refresh_token", refused.ErrorCode == "invalid_grant":
		return source.Revoked()
	case refused.ErrorCode == "bad_verification_code":
		return source.Refuse(source.AccessDenied, "GitHub did not accept the authorisation code. Start again from the beginning.")
	case refused.ErrorCode == "unverified_user_email":
		return source.Refuse(source.AccessDenied, "GitHub requires a verified email address for this. Verify yours there, then start again.")
	case refused.ErrorCode == "incorrect_client_credentials":
		return source.Outage("GitHub refuses GROUNDPLAN_GITHUB_CLIENT_ID or GROUNDPLAN_GITHUB_CLIENT_SECRET")
	case refused.ErrorCode == "redirect_uri_mismatch":
		return source.Outage("the app's callback address is not GROUNDPLAN_PUBLIC_URL" + signin.CallbackPath)
	}
	return source.Outage(fmt.Sprintf("token endpoint: status %d", refused.Response.StatusCode))
}

// RevokeToken implements connection.GitHub.
func (c *Client) RevokeToken(ctx context.Context, accessToken string) error {
	client := c.rest(source.Credential{})
	request, err := client.NewRequest(http.MethodDelete, "applications/"+url.PathEscape(c.options.App.ClientID)+"/token", struct {
		AccessToken string `json:"access_token"`
	}{accessToken})
	if err != nil {
		return source.Outage("the request cannot be formed")
	}
	request.SetBasicAuth(c.options.App.ClientID, c.options.App.ClientSecret)
	if err := classify(client.Do(ctx, request, nil)); !absent(err) {
		return err
	}
	return nil
}

// IsMember implements connection.GitHub.
func (c *Client) IsMember(ctx context.Context, credential source.Credential, organization string) (bool, error) {
	membership, response, err := c.rest(credential).Organizations.GetOrgMembership(ctx, "", url.PathEscape(organization))
	if err = classify(response, err); absent(err) {
		return false, nil
	}
	return membership.GetState() == "active", err
}
