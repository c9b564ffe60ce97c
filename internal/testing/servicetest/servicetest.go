// Package servicetest gives the tests of a service its real store and, for plans, githubfake. There are no doors and
// no background work, so a test decides what happens when. Journeys through the whole product use apptest.
package servicetest

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/adapter/github"
	"github.com/groundplan/groundplan/internal/adapter/postgres"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/base/secret"
	"github.com/groundplan/groundplan/internal/check/drift"
	"github.com/groundplan/groundplan/internal/check/hosted"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/planning"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/repo/branch"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/reader"
	"github.com/groundplan/groundplan/internal/repo/redact"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/testing/pgtest"
)

// Log discards what it is given.
var Log = slog.New(slog.DiscardHandler)

// Migrate prepares the template of the tests' databases.
func Migrate(ctx context.Context, url string) error {
	db, err := postgres.Open(ctx, postgres.Address{URL: url})
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.Migrate(ctx)
	return err
}

// Store is a database that one test has to itself.
type Store struct {
	T  *testing.T
	DB *postgres.DB

	adminURL string
}

// NewStore makes the test parallel, and returns a store that ends with it.
func NewStore(t *testing.T) Store {
	t.Helper()
	t.Parallel()
	database := pgtest.Database(t, Migrate)
	db, err := postgres.Open(t.Context(), postgres.Address{URL: database.URL})
	s := Store{t, db, database.AdminURL}
	s.Must(err)
	t.Cleanup(db.Close)
	return s
}

// Must ends the test on an error.
func (s Store) Must(err error) {
	s.T.Helper()
	if err != nil {
		s.T.Fatal(err)
	}
}

func (s Store) asAdmin(run func(*pgx.Conn) error) {
	s.T.Helper()
	conn, err := pgx.Connect(s.T.Context(), s.adminURL)
	s.Must(err)
	defer func() { _ = conn.Close(s.T.Context()) }()
	s.Must(run(conn))
}

// Exec runs SQL as the superuser.
func (s Store) Exec(sql string, args ...any) {
	s.T.Helper()
	s.asAdmin(func(conn *pgx.Conn) error {
		_, err := conn.Exec(s.T.Context(), sql, args...)
		return err
	})
}

// Count counts, as the superuser, the rows of a table and an optional WHERE clause.
func (s Store) Count(rows string) (count int) {
	s.T.Helper()
	s.asAdmin(func(conn *pgx.Conn) error {
		return conn.QueryRow(s.T.Context(), "SELECT count(*) FROM "+rows).Scan(&count)
	})
	return count
}

// NewAccount makes an account, and returns its owner with every scope.
func (s Store) NewAccount(name string) account.Caller {
	s.T.Helper()
	owner, err := account.NewService(s.DB).Owner(s.T.Context(), account.Identity{Issuer: "test", Subject: name}, name)
	s.Must(err)
	return owner
}

// Keyring returns a keyring of the keys, which have commas between them.
func (s Store) Keyring(keys string) *secret.Keyring {
	s.T.Helper()
	keyring, err := secret.ParseKeyring(keys)
	s.Must(err)
	return keyring
}

// Planning is a connected account with one empty plan, on a private repository.
type Planning struct {
	Store
	planning.Planning
	Tools *tool.Registry

	GitHub *githubfake.Fake
	Repo   *githubfake.Repo
	// Owner is User on GitHub.
	Owner account.Caller
	User  *githubfake.User
	Plan  plan.ID

	connections *connection.Service
}

// NewPlanning is NewStore with a plan on acme/shop, which holds the content.
func NewPlanning(t *testing.T, content githubfake.Source) Planning {
	t.Helper()
	p := Planning{Store: NewStore(t), GitHub: githubfake.Start(t, githubfake.Options{RateLimit: githubfake.Unlimited})}
	p.Owner, p.User = p.NewAccount("ada"), p.GitHub.AddUser("ada")
	p.Repo = p.GitHub.MustAddRepo(githubfake.RepoOptions{
		Name: "acme/shop", Private: true, Members: []*githubfake.User{p.User}, Source: content,
	})

	host, err := github.ParseHost(p.GitHub.URL(), "off")
	p.Must(err)
	client := github.NewClient(github.Options{Host: host, Timeout: time.Minute})
	t.Cleanup(client.Close)
	keyring := p.Keyring(secret.NewKey())
	p.connections = connection.NewService(p.DB, client, keyring, Log)
	processor, redactor := limit.NewProcessor(), redact.New(redact.Standard)
	data := gitdata.NewStore(client, processor)
	parsers := symbol.NewParsers()
	t.Cleanup(parsers.Close)
	commits := history.NewService(client, data, redactor, keyring, processor)
	citations := hosted.NewService(hosted.Sources{Data: data, History: commits, Redactor: redactor, Parsers: parsers, Processor: processor})
	plans := &plan.Service{
		Store: p.DB, GitHub: client, Bases: &branch.Service{GitHub: client}, Tokens: p.connections,
		Citations: citations, Repositories: p.connections.AllRepositories,
		Listener: p.DB.NewListener(), Processor: processor, GitHubWeb: host.Web, PerAccount: 10, Deleted: func() {},
		Drifts:            drift.NewService(drift.Sources{Data: data, Redactor: redactor, Parsers: parsers, Processor: processor}),
		StoragePerAccount: 1 << 30,
	}
	p.Planning = planning.New(plans, p.DB, client, commits)
	p.Tools = tool.NewRegistry(tool.Services{Planning: p.Planning, Reader: reader.New(nil, data, Log), Redactor: redactor}, Log)

	p.Connect(p.Owner, p.User)
	started, err := p.Plans.Start(t.Context(), p.Owner, plan.Start{Name: "A plan", Owner: "acme", Repository: "shop"})
	p.Must(err)
	p.Plan = started.ID
	return p
}

// Open opens the plan for an action that the caller must be allowed.
func (p Planning) Open(caller account.Caller, action plan.Action) *plan.Handle {
	p.T.Helper()
	h, err := p.Plans.Open(p.T.Context(), caller, p.Plan, action)
	p.Must(err)
	return h
}

// Now returns the plan as its owner sees it.
func (p Planning) Now() plan.Plan {
	p.T.Helper()
	now, err := p.Open(p.Owner, plan.Reading).Get(p.T.Context())
	p.Must(err)
	return now
}

// WithScopes returns the caller with only these scopes.
func WithScopes(caller account.Caller, scopes ...account.Scope) account.Caller {
	caller.Scopes = scopes
	return caller
}

// Code returns the code of a fault, "" for no error, and the text of any other.
func Code(err error) fault.Code {
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		return failure.Code
	} else if err != nil {
		return fault.Code(err.Error())
	}
	return ""
}
