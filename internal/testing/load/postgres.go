//go:build linux

package load

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"syscall"

	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/localpg"
	"github.com/groundplan/groundplan/internal/adapter/postgres"
	"github.com/groundplan/groundplan/internal/testing/pgtest/pgbouncer"
)

// server is a private PostgreSQL with fsync on. Its socket moves at each start, so clients get a link to it.
type server struct {
	rig       *rig
	dir, link string
	running   *localpg.Server
	// earlierDeadlocks are those in the logs that a restart has set aside.
	earlierDeadlocks int
}

func startPostgres(r *rig) *server {
	// The link is outside the run's private folder, because a pooler may run as another user.
	links, err := os.MkdirTemp("/tmp", "groundplan-link-")
	r.must(err)
	r.Cleanup(func() { _ = os.RemoveAll(links) })
	r.must(os.Chmod(links, 0o711)) //nolint:gosec // the socket's own folder decides who may connect
	s := &server{rig: r, dir: r.newFolder("postgres"), link: filepath.Join(links, "socket")}
	s.start()
	r.Cleanup(func() { _ = s.running.Close() })
	return s
}

func (s *server) start() {
	running, err := localpg.Open(s.rig.ctx, localpg.Options{Dir: s.dir, BinDir: os.Getenv("GROUNDPLAN_POSTGRES_BIN")})
	s.rig.must(err)
	s.running = running
	address, err := url.Parse(running.URL())
	s.rig.must(err)
	_ = os.Remove(s.link)
	s.rig.must(os.Symlink(address.Query().Get("host"), s.link))
}

func (s *server) stop() {
	s.rig.must(s.running.Close())
	s.earlierDeadlocks = s.deadlocks()
}

// deadlocks counts those that the server has broken. Its log has them, while its statistics do not outlast a crash.
func (s *server) deadlocks() int {
	log, err := os.ReadFile(filepath.Join(s.dir, "postgres", "server.log"))
	s.rig.must(err)
	return s.earlierDeadlocks + bytes.Count(log, []byte("ERROR:  deadlock detected"))
}

// crash kills a process of the server, which makes it drop every connection and replay its log.
func (s *server) crash() {
	conn, err := pgx.Connect(s.rig.ctx, s.running.AdminURL("postgres"))
	s.rig.must(err)
	defer func() { _ = conn.Close(s.rig.ctx) }()
	s.rig.must(syscall.Kill(int(conn.PgConn().PID()), syscall.SIGKILL))
	_ = conn.Ping(s.rig.ctx) // returns once the process is gone
}

// database is an empty database, which the first replica migrates.
type database struct {
	*server
	name, url string
	// accounts makes accounts as the operator does.
	accounts *account.Service
}

func (s *server) newDatabase() *database {
	db := &database{server: s, name: "postgres"}
	name := fmt.Sprint("load", s.rig.next())
	db.exec("CREATE DATABASE " + name + " OWNER " + localpg.OwnerRole)
	db.name, db.url = name, fmt.Sprintf("postgres://%s@/%s?sslmode=disable&port=5432&host=%s",
		localpg.OwnerRole, name, url.QueryEscape(s.link))
	store, err := postgres.Open(s.rig.ctx, postgres.Address{URL: db.url + "&application_name=loadtest"})
	s.rig.must(err)
	s.rig.Cleanup(store.Close)
	db.accounts = account.NewService(store)
	return db
}

// behindPgBouncer starts a pooler, and returns the settings with which a replica uses it.
func (db *database) behindPgBouncer() []string {
	pooler, err := pgbouncer.Start(db.url,
		"default_pool_size = 8",  // fewer than the replicas' connections, so that those do share sessions
		"server_login_retry = 1", // by default it stays away from a restarted server for 15 s
	)
	db.rig.must(err)
	db.rig.Cleanup(pooler.Close)
	return []string{"DATABASE_URL=" + pooler.URL, "GROUNDPLAN_DATABASE_DIRECT_URL=" + db.url}
}

func (db *database) asAdmin(use func(context.Context, *pgx.Conn) error) error {
	conn, err := pgx.Connect(db.rig.ctx, db.running.AdminURL(db.name))
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(db.rig.ctx) }()
	return use(db.rig.ctx, conn)
}

func (db *database) exec(sql string, args ...any) {
	db.rig.must(db.asAdmin(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, sql, args...)
		return err
	}))
}

// count returns the number that a query gives, or -1 if the server does not answer.
func (db *database) count(sql string, args ...any) int {
	count := -1
	_ = db.asAdmin(func(ctx context.Context, conn *pgx.Conn) error { return conn.QueryRow(ctx, sql, args...).Scan(&count) })
	return count
}
