package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"strings"

	"github.com/pkg/browser"
	"golang.org/x/oauth2"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/account/oauth"
	"github.com/groundplan/groundplan/internal/adapter/credentials"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/door/remote"
)

type loginCommand struct {
	URL       string `arg:"" optional:"" name:"url" help:"The service, or any of its pages; by default GROUNDPLAN_URL, or the last one."`
	NoBrowser bool   `help:"Only print the address to open."`
	NoKeyring bool   `help:"Keep the credential in a file that only you can read, even if the system has a keyring."`
}

func (loginCommand) Help() string {
	return "It shows a code, which you type into a browser on this machine or any other. The login can read, write and share plans, " +
		"and can never approve one. GROUNDPLAN_KEY is used in its place while that is set."
}

func (c loginCommand) Run(ctx context.Context) error {
	address, err := c.address()
	if err != nil {
		return err
	}
	client := oauthAt(address)
	waiting, err := client.DeviceAuth(ctx)
	if err != nil {
		return loginFailure(address, err)
	}
	tell("Open %s in a browser, on any machine, and enter this code:\n\n    %s\n\n", waiting.VerificationURI, waiting.UserCode)
	if !c.NoBrowser && hasScreen() {
		browser.Stdout, browser.Stderr = io.Discard, io.Discard
		task.Start(func() error { return browser.OpenURL(address + oauth.LoginPath) }) // if it fails, the address has been printed
	}
	token, err := client.DeviceAccessToken(ctx, waiting)
	if err != nil {
		return loginFailure(address, err)
	}
	earlier, _ := credentials.Load(address) // there may be none
	login, err := credentials.Add(address, credentials.Login{Token: token, InKeyring: !c.NoKeyring})
	if err != nil {
		return errors.Join(fmt.Errorf("keep the credential: %w", err), revoke(ctx, address, token))
	}
	if earlier.Token != nil {
		_ = revoke(ctx, address, earlier.Token) // otherwise Settings lists it, until it expires
	}
	return greet(ctx, address, login)
}

func (c loginCommand) address() (string, error) {
	chosen := service{URL: c.URL}
	if c.URL == "" {
		chosen.URL = os.Getenv("GROUNDPLAN_URL")
	}
	address, err := chosen.address()
	if err != nil {
		return "", err
	}
	return address, checkServiceAddress(address, chosen.URL)
}

// checkServiceAddress refuses an address that is none, or to which a credential would travel in the clear. typed is how the user gave it.
func checkServiceAddress(address, typed string) error {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || parsed.Hostname() == "" || parsed.User != nil || parsed.Scheme != "https" && parsed.Scheme != "http":
		return fmt.Errorf("%q is not the address of a service, such as https://plans.example.com", typed)
	case parsed.Scheme == "http" && !isLoopback(parsed.Hostname()):
		return fmt.Errorf("%s has no HTTPS, so the credential would travel in the clear; give its https:// address", address)
	}
	return nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// serviceAddress returns a service's address, given that of any of its pages, or only its host.
func serviceAddress(typed string) string {
	typed = strings.TrimSpace(typed)
	if !strings.Contains(typed, "://") {
		typed = "https://" + typed
		if parsed, err := url.Parse(typed); err == nil && isLoopback(parsed.Hostname()) {
			typed = "http" + strings.TrimPrefix(typed, "https")
		}
	}
	parsed, err := url.Parse(typed)
	if err != nil {
		return typed // whoever uses it says what is wrong
	}
	path := parsed.Path + "/"
	for _, page := range []string{"/plans/", "/settings/", "/inbox/", "/login/", "/mcp/", "/auth/"} { // a proxy may have put a path before them
		path, _, _ = strings.Cut(path, page)
		path = strings.TrimSuffix(path, "/") + "/"
	}
	return (&url.URL{Scheme: parsed.Scheme, User: parsed.User, Host: strings.ToLower(parsed.Host), Path: strings.TrimRight(path, "/")}).String()
}

// hasScreen reports whether a browser would open before the user, and not in their terminal or on another machine.
func hasScreen() bool {
	return os.Getenv("SSH_CONNECTION") == "" && (runtime.GOOS != "linux" || os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != "")
}

func loginFailure(address string, err error) error {
	refusal, isRefusal := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return errors.New("not signed in: nobody entered the code in time")
	case errors.Is(err, context.Canceled):
		return errors.New("not signed in: interrupted")
	case isRefusal && refusal.ErrorDescription != "":
		return fmt.Errorf("not signed in: %s", refusal.ErrorDescription)
	case isRefusal:
		return fmt.Errorf("%s answers %s; check that it is a Groundplan service, and of this release", address, refusal.Response.Status)
	}
	return fmt.Errorf("sign in to %s: %w", address, err)
}

func greet(ctx context.Context, address string, login credentials.Login) error {
	client, err := newClient(address, api.WithKey(login.Token.AccessToken))
	if err != nil {
		return err
	}
	me, err := client.GetMeWithResponse(ctx)
	if err != nil || me.JSON200 == nil {
		return remote.Failure("the credential is kept, but did not work", me, err)
	}
	place := "the system's keyring"
	if !login.InKeyring {
		place, _ = credentials.Path() // it has just been written
	}
	tell("Signed in to %s as %s. The credential is in %s.\n", address, me.JSON200.Account.Name, place)
	if os.Getenv("GROUNDPLAN_KEY") != "" {
		tell("GROUNDPLAN_KEY is set, and is used in its place until you unset it.\n")
	}
	if other := os.Getenv("GROUNDPLAN_URL"); other != "" && serviceAddress(other) != address {
		tell("GROUNDPLAN_URL names another service, which is used until you unset it.\n")
	}
	return nil
}

type logoutCommand struct {
	Service service `embed:""`
}

func (c logoutCommand) Run(ctx context.Context) error {
	address, err := c.Service.address()
	if err != nil {
		return err
	}
	login, notRevoked := credentials.Load(address)
	if errors.Is(notRevoked, credentials.ErrNone) {
		tell("You are not signed in to %s.\n", address)
		return nil
	}
	if notRevoked == nil {
		notRevoked = revoke(ctx, address, login.Token)
	}
	if err := credentials.Remove(address); err != nil {
		return err
	}
	if notRevoked != nil {
		return fmt.Errorf("the credential is gone from this machine, but revoke it at %s/settings too: %w", address, notRevoked)
	}
	tell("Signed out of %s.\n", address)
	return nil
}

// revoke ends a login on the service.
func revoke(ctx context.Context, address string, token *oauth2.Token) error {
	ctx, cancel := context.WithTimeout(ctx, answerPatience)
	defer cancel()
	form := url.Values{"client_id": {oauth.CommandID}, "token": {token.RefreshToken}}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address+"/oauth/revoke", strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	if _ = answer.Body.Close(); answer.StatusCode != http.StatusOK {
		return fmt.Errorf("the service answered %s", answer.Status)
	}
	return nil
}
