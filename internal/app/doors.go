package app

import (
	"context"
	"fmt"
	"maps"
	"net/http"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/account/oauth"
	"github.com/groundplan/groundplan/internal/adapter/github"
	"github.com/groundplan/groundplan/internal/adapter/hostauth"
	"github.com/groundplan/groundplan/internal/adapter/publicweb"
	"github.com/groundplan/groundplan/internal/config"
	apidoor "github.com/groundplan/groundplan/internal/door/api"
	"github.com/groundplan/groundplan/internal/door/download"
	"github.com/groundplan/groundplan/internal/door/gate"
	mcpdoor "github.com/groundplan/groundplan/internal/door/mcp"
	oauthdoor "github.com/groundplan/groundplan/internal/door/oauth"
	"github.com/groundplan/groundplan/internal/door/web"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/export"
)

// openDoors puts the API, the pages, OAuth and MCP behind one handler.
func (a *App) openDoors(settings config.Config, version string) error {
	var host gate.HostVerifier
	if settings.OIDCIssuer != "" {
		host = hostauth.NewVerifier(settings.OIDCIssuer, settings.OIDCAudience)
	}
	a.OAuth = &oauth.Service{Store: a.database.DB, Issuer: a.URL, Grace: settings.OAuthRefreshGrace, Log: a.log}
	entrance, err := gate.New(a.Accounts, a.OAuth, host, a.URL, gate.Limits{
		PerAccount: settings.RateLimit, PerAddress: settings.AddressRateLimit, TrustedProxies: settings.TrustedProxies, Processor: a.processor,
	})
	if err != nil {
		return err
	}
	a.OAuth.CheckPlan = func(ctx context.Context, caller account.Caller, id plan.ID) error {
		_, err := a.Plans.Open(ctx, caller, id, plan.Reading)
		return err
	}
	if settings.OAuthMetadataFetch {
		a.OAuth.Documents = publicweb.New(settings.OAuthMetadataProxy.URL)
	}

	downloads, err := download.Open(settings.Downloads, version)
	if err != nil {
		return fmt.Errorf("GROUNDPLAN_DOWNLOADS: %w", err)
	}
	a.onClose(downloads.Close)

	site, err := web.New(web.Services{
		Gate: entrance, SignIn: a.SignIn, Accounts: a.Accounts, Connections: a.Connections, Planning: a.Planning,
		Tools: a.tools, Turns: a.turns, OAuth: a.OAuth, Webhooks: a.Webhooks, Downloads: downloads, Log: a.log,
	})
	if err != nil {
		return err
	}
	others := site.Routes()
	maps.Copy(others, oauthdoor.Routes(a.OAuth, entrance, a.log))
	mcp, err := mcpdoor.New(mcpdoor.Services{
		Authenticate: func(r *http.Request) (account.Caller, error) { return entrance.Admit(r, a.authenticateClient) },
		Tools:        a.tools, Plans: a.Plans, Instructions: a.turns.Instructions,
		PublicURL: a.URL, AllowedOrigins: settings.AllowedOrigins, Version: version, Log: a.log,
	})
	if err != nil {
		return err
	}
	others[oauth.ResourcePath], others[oauth.ResourcePath+"/"] = mcp, mcp
	a.handler, err = apidoor.New(apidoor.Services{
		Accounts: a.Accounts, Connections: a.Connections, Planning: a.Planning, Tools: a.tools, SignIn: a.SignIn, Turns: a.turns, OAuth: a.OAuth,
		Exports: &export.Service{
			Accounts: a.Accounts, Connections: a.Connections, OAuth: a.OAuth, Planning: a.Planning, Turns: a.turns, Webhooks: a.Webhooks,
		},
		Outgoing: a.Webhooks, Downloads: downloads,
		Webhooks: &connection.Webhooks{
			Connections: a.Connections, Pushed: a.database.NotePush, Secret: settings.GitHubWebhookSecret, IsSigned: github.IsSigned,
		},
		Gate: entrance, Streams: a.streams, Draining: a.draining, OtherDoors: others, ShowError: site.ShowError,
		AllowedOrigins: settings.AllowedOrigins, Ready: a.ready, Log: a.log,
	})
	return err
}

// authenticateClient accepts an API key or one of our access tokens, and never a cookie.
func (a *App) authenticateClient(r *http.Request) (account.Caller, error) {
	token := gate.Bearer(r)
	if !account.IsKey(token) {
		return a.OAuth.Authenticate(r.Context(), token)
	}
	caller, err := a.Accounts.AuthenticateKey(r.Context(), token)
	return caller.As(account.Client), err
}
