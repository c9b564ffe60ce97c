package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/account/oauth"
	"github.com/groundplan/groundplan/internal/adapter/credentials"
	"github.com/groundplan/groundplan/internal/door/remote"
	"github.com/groundplan/groundplan/internal/plan"
)

const (
	localService = "http://127.0.0.1:8080"
	// answerPatience is longer than the service takes for a full check.
	answerPatience = 3 * time.Minute
)

// service is the settings of the commands that are clients of a running service.
type service struct {
	URL string `env:"GROUNDPLAN_URL" help:"The running service; by default the one that you last signed in to, or else http://127.0.0.1:8080."`
}

var errNotSignedIn = errors.New("run `groundplan login URL`, or set GROUNDPLAN_KEY to an API key")

// address returns that of the service, in the form under which its login is kept.
func (s service) address() (string, error) {
	if strings.TrimSpace(s.URL) != "" {
		return serviceAddress(s.URL), nil
	}
	current, err := credentials.Current()
	return cmp.Or(current, localService), err
}

// connect returns the service, reached with the key in GROUNDPLAN_KEY or else with the login.
func (s service) connect(ctx context.Context) (remote.Service, error) {
	address, err := s.address()
	if err != nil {
		return remote.Service{}, err
	}
	if key := strings.TrimSpace(os.Getenv("GROUNDPLAN_KEY")); key != "" {
		client, err := newClient(address, api.WithKey(key))
		return remote.Service{ClientWithResponses: client, URL: address, HasKey: true}, err
	}
	login, err := credentials.Load(address)
	if errors.Is(err, credentials.ErrNone) {
		return remote.Service{}, fmt.Errorf("you are not signed in to %s; %w", address, errNotSignedIn)
	}
	if err == nil {
		err = renew(ctx, address, &login)
	}
	if err != nil {
		return remote.Service{}, err
	}
	client, err := newClient(address, api.WithRequestEditorFn(func(ctx context.Context, request *http.Request) error {
		err := renew(ctx, address, &login) // a turn may outlast a token
		login.Token.SetAuthHeader(request)
		return err
	}))
	return remote.Service{ClientWithResponses: client, URL: address}, err
}

func newClient(address string, credential api.ClientOption) (*api.ClientWithResponses, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = answerPatience
	return api.NewClientWithResponses(address, credential, api.WithHTTPClient(&http.Client{Transport: transport}))
}

func oauthAt(address string) *oauth2.Config {
	return &oauth2.Config{ClientID: oauth.CommandID, Endpoint: oauth2.Endpoint{
		DeviceAuthURL: address + "/oauth/device", TokenURL: address + "/oauth/token", AuthStyle: oauth2.AuthStyleInParams,
	}}
}

// renew gives a login a new token if its own has expired.
func renew(ctx context.Context, address string, login *credentials.Login) error {
	if login.Token.Valid() {
		return nil
	}
	// A refresh token works once, so none is spent where its successor could not be kept.
	if err := credentials.Update(address, *login); err != nil {
		return fmt.Errorf("the login has to be renewed, and cannot be stored from here: %w", err)
	}
	token, err := oauthAt(address).TokenSource(ctx, login.Token).Token()
	if refusal, isRefusal := errors.AsType[*oauth2.RetrieveError](err); isRefusal && refusal.ErrorCode == "invalid_grant" {
		return fmt.Errorf("the login has expired or was revoked; run `groundplan login %s` again", address)
	} else if err != nil {
		return fmt.Errorf("renew the login: %w", err)
	}
	login.Token = token
	return credentials.Update(address, *login)
}

// parsePlanID takes a plan's id, or the address of its page.
func parsePlanID(text string) (api.PlanID, error) {
	id, ok := plan.ParseID(text)
	if !ok {
		return id, fmt.Errorf("%q is neither the id of a plan nor its address", text)
	}
	return id, nil
}
