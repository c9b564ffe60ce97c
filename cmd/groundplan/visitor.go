package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/account/signin"
	"github.com/groundplan/groundplan/internal/door/remote"
)

// visitor is someone who has signed in and connected GitHub.
type visitor struct {
	api.Me
	browser *http.Client
	key     string
}

// signIn does what a person does in a browser: it signs in with the fake GitHub, connects it, and makes an API key.
func signIn(ctx context.Context, service, login string) (visitor, error) {
	jar, err := cookiejar.New(nil)
	if err != nil {
		return visitor{}, err
	}
	browser := &http.Client{Jar: jar, Timeout: time.Minute}
	if err := authorize(ctx, browser, service+signin.StartPath+"?returnTo=/healthz", login); err != nil {
		return visitor{}, fmt.Errorf("sign in: %w", err)
	}
	client, err := api.NewClientWithResponses(service, api.WithHTTPClient(browser))
	if err != nil {
		return visitor{}, err
	}
	link, err := client.CreateConnectLinkWithResponse(ctx, api.ConnectLinkRequest{ReturnTo: "/healthz"})
	if err != nil || link.JSON201 == nil {
		return visitor{}, remote.Failure("ask to connect GitHub", link, err)
	}
	if err := authorize(ctx, browser, link.JSON201.URL, login); err != nil {
		return visitor{}, fmt.Errorf("connect GitHub: %w", err)
	}
	me, err := client.GetMeWithResponse(ctx)
	if err != nil || me.JSON200 == nil {
		return visitor{}, remote.Failure("describe the account", me, err)
	}
	key, err := client.CreateKeyWithResponse(ctx, api.KeyRequest{Name: "demo", Scopes: me.JSON200.Scopes})
	if err != nil || key.JSON201 == nil {
		return visitor{}, remote.Failure("make a key", key, err)
	}
	return visitor{*me.JSON200, browser, key.JSON201.Secret}, nil
}

// authorize opens an address that leads to GitHub's authorisation page, and approves there.
func authorize(ctx context.Context, browser *http.Client, address, login string) error {
	visit := func(method, address string, form url.Values) (*url.URL, error) {
		request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(form.Encode()))
		if err != nil {
			return nil, err
		}
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		response, err := browser.Do(request)
		if err != nil {
			return nil, err
		}
		_ = response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return nil, fmt.Errorf("%s answered %s", response.Request.URL.Path, response.Status)
		}
		return response.Request.URL, nil
	}
	page, err := visit(http.MethodGet, address, nil)
	if err == nil && page.Path == githubfake.AuthorizePath {
		_, err = visit(http.MethodPost, page.String(), url.Values{"login": {login}})
	}
	return err
}
