// Package app wires the service together. The commands and the tests both start it from here.
package app

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/account/oauth"
	"github.com/groundplan/groundplan/internal/account/signin"
	"github.com/groundplan/groundplan/internal/adapter/github"
	"github.com/groundplan/groundplan/internal/adapter/postgres"
	"github.com/groundplan/groundplan/internal/adapter/publicweb"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/base/telemetry"
	"github.com/groundplan/groundplan/internal/check/drift"
	"github.com/groundplan/groundplan/internal/check/hosted"
	"github.com/groundplan/groundplan/internal/config"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/planning"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/plan/turn"
	"github.com/groundplan/groundplan/internal/plan/webhook"
	"github.com/groundplan/groundplan/internal/repo/branch"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/issue"
	"github.com/groundplan/groundplan/internal/repo/reader"
	"github.com/groundplan/groundplan/internal/repo/redact"
	"github.com/groundplan/groundplan/internal/repo/snapshot"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// What one account may have at once, on one replica.
const (
	searchesPerAccount = 16
	streamsPerAccount  = 100
)

// App is one replica, listening but not yet serving.
type App struct {
	// URL is the public address.
	URL         string
	Accounts    *account.Service
	Connections *connection.Service
	SignIn      *signin.Service
	OAuth       *oauth.Service
	planning.Planning
	Webhooks *webhook.Service

	log       *slog.Logger
	telemetry *telemetry.Telemetry
	database  *Database
	snapshots *snapshot.Store
	health    *snapshotHealth // nil when snapshots are off
	tools     *tool.Registry
	turns     *turn.Service
	events    *postgres.Listener
	closers   []func()

	listener        net.Listener
	metricsListener net.Listener // nil when metrics are off
	handler         http.Handler
	streams         *limit.Slots
	processor       *limit.Processor

	retention    time.Duration
	plansDeleted chan struct{}

	drainDelay time.Duration
	stopping   atomic.Bool
	draining   chan struct{} // closed once the delay is over
}

// Open checks the settings, listens, and migrates the database.
func Open(ctx context.Context, settings config.Config, version string, log *slog.Logger) (*App, error) {
	a := &App{
		log: log, streams: limit.NewSlots(streamsPerAccount), processor: limit.NewProcessor(),
		retention: time.Duration(settings.Retention), drainDelay: settings.DrainDelay,
		draining: make(chan struct{}), plansDeleted: make(chan struct{}, 1),
	}
	if err := a.open(ctx, settings, version); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

func (a *App) open(ctx context.Context, settings config.Config, version string) error {
	keyring, err := Keyring(settings)
	if err != nil {
		return err
	}
	if a.listener, err = a.listen(ctx, "GROUNDPLAN_LISTEN", settings.Listen); err != nil {
		return err
	}
	a.URL = cmp.Or(settings.PublicURL, a.LocalURL())
	settings.PublicURL = a.URL
	if err := a.openTelemetry(ctx, settings, version); err != nil {
		return err
	}
	gh, endpoint, err := GitHub(settings, version, a.processor)
	if err != nil {
		return err
	}
	a.onClose(gh.Close)
	redactor := redact.New(settings.Redaction)
	task.Start(func() error { redactor.Warm(); return nil }) // if it fails, so does the first read, which reports it
	if err := a.openDatabase(ctx, settings); err != nil {
		return err
	}

	db := a.database.DB
	var viaMCP reader.MCP
	if endpoint != nil {
		viaMCP = endpoint
	}
	data := gitdata.NewStore(gh, a.processor)
	if err := a.openSnapshots(ctx, settings, gh, data, redactor); err != nil {
		return err
	}
	a.Accounts = account.NewService(db)
	a.Connections = connection.NewService(db, gh, keyring, a.log)
	a.onClose(a.Connections.Wait)
	a.Accounts.BeforeDelete = append(a.Accounts.BeforeDelete, a.Connections.Disconnect)
	a.SignIn = &signin.Service{
		Settings: signin.Settings{
			Enabled: settings.GitHubClientID != "", PublicURL: a.URL, GitHubHost: gh.Host().Web.Host, AllowedOrigins: settings.AllowedOrigins,
			Lists: signin.Lists{Users: settings.AllowedUsers, Organizations: settings.AllowedOrganizations},
		},
		Store: db, GitHub: gh, Accounts: a.Accounts, Connections: a.Connections, Keyring: keyring,
	}
	a.Accounts.BeforeDelete = append(a.Accounts.BeforeDelete, a.SignIn.DiscardPending)
	revisions := history.NewService(gh, data, redactor, keyring, a.processor)
	a.events = db.NewListener()
	parsers := symbol.NewParsers()
	a.onClose(parsers.Close)
	citations := hosted.NewService(hosted.Sources{
		Data: data, Snapshots: a.snapshots, History: revisions, Redactor: redactor, Parsers: parsers, Processor: a.processor,
	})
	plans := &plan.Service{
		Store: db, GitHub: gh, Bases: &branch.Service{GitHub: gh}, Tokens: a.Connections,
		Snapshots: a.snapshots, Deleted: a.pruneSoon, PerAccount: settings.PlansPerAccount,
		StoragePerAccount: int64(settings.StoragePerAccount),
		Drifts:            drift.NewService(drift.Sources{Data: data, Redactor: redactor, Parsers: parsers, Processor: a.processor}),
		Citations:         citations, Repositories: a.Connections.AllRepositories,
		Processor: a.processor, GitHubWeb: gh.Host().Web, Listener: a.events,
	}
	poster := publicweb.New(settings.WebhooksProxy.URL)
	poster.AllowsPrivate = bool(settings.WebhooksPrivate)
	a.Planning, a.Accounts.Erase = planning.New(plans, db, gh, revisions), plans.EraseAccount
	a.Webhooks = &webhook.Service{Store: db, Accounts: a.Accounts, Plans: plans, Poster: poster, Keyring: keyring, PublicURL: a.URL}
	a.tools = tool.NewRegistry(tool.Services{
		Planning: a.Planning, Connections: a.Connections, Reader: reader.New(viaMCP, data, a.log), Redactor: redactor,
		Snapshots: a.snapshots, Searches: limit.NewSlots(searchesPerAccount), SearchTime: settings.SearchTime, History: revisions,
		Issues:  &issue.Service{GitHub: gh, Redactor: redactor},
		Parsers: parsers,
	}, a.log)
	if err := a.openTurns(settings); err != nil {
		return err
	}
	for _, checkout := range settings.Checkouts {
		if err := a.OfferCheckout(ctx, checkout); err != nil {
			return fmt.Errorf("GROUNDPLAN_CHECKOUTS: %w", err)
		}
	}
	return a.openDoors(settings, version)
}

// GitHub returns the client of the configured GitHub, and that of its MCP endpoint unless it is off. processor may be nil.
func GitHub(settings config.Config, version string, processor *limit.Processor) (*github.Client, *github.MCP, error) {
	host, err := github.ParseHost(settings.GitHubURL, settings.GitHubMCPURL)
	if err != nil {
		return nil, nil, err
	}
	app := github.App{
		ClientID: settings.GitHubClientID, ClientSecret: settings.GitHubClientSecret, Slug: settings.GitHubAppSlug,
		RedirectURL: settings.PublicURL + signin.CallbackPath,
	}
	client := github.NewClient(github.Options{
		Host: host, App: app, Version: version, Timeout: settings.GitHubTimeout, PerMinute: settings.GitHubRateLimit, Processor: processor,
	})
	if host.MCP == "" {
		return client, nil, nil
	}
	endpoint, err := client.MCP()
	return client, endpoint, err
}

func (a *App) onClose(closer func()) { a.closers = append(a.closers, closer) }

// Close releases everything. Call it after Serve has returned.
func (a *App) Close() {
	for _, closer := range slices.Backward(a.closers) {
		closer()
	}
	a.closers = nil
}
