// Package apptest starts the production wiring for tests, on real PostgreSQL and githubfake. Every
// answer is held to the OpenAPI document, and a test fails if a GitHub token reaches an answer or the log.
package apptest

import (
	"bytes"
	"context"
	"log/slog"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/app"
	"github.com/groundplan/groundplan/internal/base/logging"
	"github.com/groundplan/groundplan/internal/base/secret"
	"github.com/groundplan/groundplan/internal/config"
	"github.com/groundplan/groundplan/internal/testing/pgtest"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
)

// World is a database and a GitHub, on which any number of replicas can be started.
type World struct {
	T      testing.TB
	GitHub *githubfake.Fake
	DB     *pgtest.DB
	// Env is the settings of every replica.
	Env []string
	Log *Log

	measuring bool // a benchmark: nothing is checked that production would not check
}

// Migrate prepares the template of the tests' databases.
var Migrate = servicetest.Migrate

// NewWorld returns a world that ends with the test. A benchmark's database has fsync on.
func NewWorld(t testing.TB) *World {
	t.Helper()
	w := &World{T: t, GitHub: githubfake.Start(t, githubfake.Options{RateLimit: githubfake.Unlimited}), Log: &Log{}}
	if _, w.measuring = t.(*testing.B); w.measuring {
		w.DB = pgtest.Durable(t, Migrate)
	} else {
		w.DB = pgtest.Database(t, Migrate)
	}
	w.Env = []string{
		"DATABASE_URL=" + w.DB.URL, "GROUNDPLAN_SECRET_KEYS=" + secret.NewKey(), "GROUNDPLAN_LISTEN=127.0.0.1:0",
		"GROUNDPLAN_GITHUB_URL=" + w.GitHub.URL(), "GROUNDPLAN_GITHUB_MCP_URL=" + w.GitHub.MCPURL(),
		"GROUNDPLAN_RATE_LIMIT=0", "GROUNDPLAN_GITHUB_RATE_LIMIT=0",
		"GROUNDPLAN_SNAPSHOTS=off", "GROUNDPLAN_SNAPSHOT_HISTORY=off", // so that no background request disturbs a count
	}
	t.Cleanup(func() {
		w.checkForLeaks("the log", w.Log.Bytes())
		if problems := logProblems.FindAll(w.Log.Bytes(), 10); t.Failed() {
			t.Logf("problems in the log:\n%s", bytes.Join(problems, []byte("\n")))
		}
	})
	return w
}

var (
	logProblems = regexp.MustCompile(`(?m)^.*"level":"(?:WARN|ERROR)".*$`)
	githubWords = regexp.MustCompile(`gh[opur]_[A-Za-z0-9]{20,}|github_pat_\w{20,}`)
)

func (w *World) checkForLeaks(where string, text []byte) {
	w.T.Helper()
	if leak := githubWords.Find(text); leak != nil || bytes.Contains(text, []byte(w.GitHub.DownloadToken())) {
		w.T.Errorf("a GitHub token or download URL (%.8s…) is in %s", leak, where)
	}
}

// Log is what the replicas have logged, at every level.
type Log struct {
	mu   sync.Mutex
	text []byte
}

func (l *Log) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text = append(l.text, line...)
	return len(line), nil
}

// Bytes returns the log so far.
func (l *Log) Bytes() []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clip(l.text)
}

// Replica is one running instance of the service.
type Replica struct {
	*World
	*app.App
	// Stop drains and closes the replica. It may be called again.
	Stop func()
}

// Start starts a replica, with env on top of the world's settings.
func (w *World) Start(env ...string) *Replica {
	w.T.Helper()
	settings, err := config.Load(slices.Concat(w.Env, []string{"GROUNDPLAN_DATA_DIR=" + w.T.TempDir()}, env))
	w.Must(err)
	level := slog.LevelDebug
	if w.measuring {
		level = slog.LevelInfo
	}
	service, err := app.Open(context.Background(), settings, "test", logging.New(w.Log, level, false))
	w.Must(err)
	service.Connections.TokenLag = 50 * time.Millisecond // so that a test of a revoked token need not wait seconds
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- service.Serve(ctx) }()
	replica := &Replica{World: w, App: service, Stop: sync.OnceFunc(func() {
		cancel()
		transport.CloseIdleConnections() // a server waits five seconds for one that was never used
		if err := <-served; err != nil {
			w.T.Errorf("serve: %v", err)
		}
		service.Close()
	})}
	w.T.Cleanup(replica.Stop)
	return replica
}

// Start returns a replica in a world of its own.
func Start(t testing.TB, env ...string) *Replica {
	t.Helper()
	return NewWorld(t).Start(env...)
}

// Must ends the test on an error.
func (w *World) Must(err error) {
	w.T.Helper()
	if err != nil {
		w.T.Fatal(err)
	}
}

// Exec runs SQL as the superuser.
func (w *World) Exec(sql string, args ...any) {
	w.T.Helper()
	w.asAdmin(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, sql, args...)
		return err
	})
}

// Column returns the one column of a query that the superuser runs.
func Column[T any](w *World, sql string, args ...any) (values []T) {
	w.T.Helper()
	w.asAdmin(func(ctx context.Context, conn *pgx.Conn) (err error) {
		rows, _ := conn.Query(ctx, sql, args...)
		values, err = pgx.CollectRows(rows, pgx.RowTo[T])
		return err
	})
	return values
}

func (w *World) asAdmin(fn func(context.Context, *pgx.Conn) error) {
	w.T.Helper()
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, w.DB.AdminURL)
	w.Must(err)
	defer func() { _ = conn.Close(ctx) }()
	w.Must(fn(ctx, conn))
}

// User is an account and the GitHub user behind it.
type User struct {
	Client
	Account account.ID
	GitHub  *githubfake.User
	Token   string // GitHub's
}

// NewAccount makes an account that has not connected GitHub.
func (r *Replica) NewAccount(login string) *User {
	r.T.Helper()
	created, key, err := r.Accounts.Create(context.Background(), login)
	r.Must(err)
	user := &User{Client: r.Client(key), Account: created.ID, GitHub: r.GitHub.AddUser(login)}
	user.Token = user.GitHub.NewToken(githubfake.Classic)
	return user
}

// NewUser makes an account that is connected with a token.
func (r *Replica) NewUser(login string) *User {
	r.T.Helper()
	user := r.NewAccount(login)
	user.Connect(user.Token)
	return user
}

// AddRepo adds a private repository that the user can read.
func (u *User) AddRepo(name string, content githubfake.Source) *githubfake.Repo {
	return u.world.GitHub.MustAddRepo(githubfake.RepoOptions{Name: name, Private: true, Members: []*githubfake.User{u.GitHub}, Source: content})
}

// NewPlan adds the private repository acme/shop and starts a plan on it.
func (u *User) NewPlan(content githubfake.Source) (Plan, *githubfake.Repo) {
	u.world.T.Helper()
	repo := u.AddRepo("acme/shop", content)
	return u.StartPlan("acme/shop"), repo
}
