package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/githubfake"
)

const (
	addressVariable = "GROUNDPLAN_GITHUB_URL"
	requestDeadline = 2 * time.Minute // a merge copies the repository's files, and waits for its webhook
)

// client calls a running fake as one of its users.
type client struct {
	*github.Client
	address *url.URL
	token   string
}

// connect finds the fake that the environment names. The same variables may be set for a real GitHub, so the
// token goes only to a server on this machine that says it is the fake.
func connect(ctx context.Context, token string) (*client, error) {
	address, err := loopbackAddress(os.Getenv(addressVariable))
	if err != nil {
		return nil, err
	}
	if token == "" {
		return nil, errors.New("set GITHUB_TOKEN or --token to a token that the fake printed")
	}
	api := github.NewClient(directClient(requestDeadline))
	api.BaseURL = address.JoinPath(githubfake.RESTPath + "/")
	request, err := api.NewRequest(http.MethodGet, "meta", nil)
	if err != nil {
		return nil, err
	}
	var meta struct {
		Version string `json:"installed_version"`
	}
	_, err = api.Do(ctx, request, &meta)
	if unreachable, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("no fake answers at %s: %w", address, unreachable.Err)
	}
	if meta.Version != "githubfake" {
		return nil, errors.Join(fmt.Errorf("the server at %s did not answer as githubfake does", address), err)
	}
	return &client{Client: api.WithAuthToken(token), address: address, token: token}, nil
}

// loopbackAddress parses the fake's address. It looks up no name.
func loopbackAddress(text string) (*url.URL, error) {
	if text == "" {
		return nil, fmt.Errorf("set %s to the URL that the fake printed", addressVariable)
	}
	address, err := url.Parse(text)
	if err != nil || !isWebAddress(address) {
		return nil, fmt.Errorf("%s is not an address such as http://127.0.0.1:4321", addressVariable)
	}
	if host := address.Hostname(); !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback() {
		return nil, fmt.Errorf("%s names %s, which is not a loopback address; this command only talks to a fake on this machine", addressVariable, host)
	}
	return &url.URL{Scheme: address.Scheme, Host: address.Host}, nil
}

func isWebAddress(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// directClient uses no proxy and follows no redirect.
func directClient(deadline time.Duration) *http.Client {
	return &http.Client{
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       deadline,
	}
}

// gitURL is where git can fetch a repository without asking for a password.
func (c *client) gitURL(repo repoName) string {
	address := c.address.JoinPath(repo.String() + ".git")
	address.User = url.UserPassword("x-access-token", c.token)
	return address.String()
}

// explain shortens a refusal to its reasons. GitHub gives none with a 404, so notFound is said instead.
func explain(err error, notFound string) error {
	refusal, ok := errors.AsType[*github.ErrorResponse](err)
	switch {
	case !ok:
		return err
	case refusal.Response.StatusCode == http.StatusUnauthorized:
		return errors.New("the fake does not know the token; set GITHUB_TOKEN or --token to one that it printed")
	case refusal.Response.StatusCode == http.StatusNotFound:
		return errors.New(notFound)
	}
	var reasons []string
	for _, detail := range refusal.Errors {
		reason := cmp.Or(detail.Message, detail.Field+" is missing")
		if detail.Code == "invalid" {
			reason = "--" + detail.Field + " is not a branch of the repository"
		}
		reasons = append(reasons, reason)
	}
	return errors.New(cmp.Or(strings.Join(reasons, "; "), refusal.Message))
}
