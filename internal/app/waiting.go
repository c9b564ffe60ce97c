package app

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/adapter/postgres"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/config"
)

// The pause between two attempts to reach the database doubles from the first to the longest.
const (
	firstPause   = 100 * time.Millisecond
	longestPause = 2 * time.Second
)

// openDatabase connects and migrates. While the database is away, the replica is alive but not ready.
func (a *App) openDatabase(ctx context.Context, settings config.Config) error {
	var database *Database
	var err error
	if settings.DatabaseURL == "" || settings.DatabaseWait == 0 {
		database, err = OpenDatabase(ctx, settings, a.log)
	} else {
		// Until notReady is called, callers wait in the listener's queue, so a quick start refuses nobody.
		notReady, stop := a.whileNotReady(ctx)
		defer stop()
		database, err = a.awaitDatabase(ctx, settings, notReady)
	}
	if err != nil {
		return err
	}
	a.database = database
	a.onClose(database.Close)
	if _, err := database.Migrate(ctx); err != nil {
		return err
	}
	if role, err := database.Role(ctx); err == nil && role.BypassesRLS {
		a.log.WarnContext(ctx, "the database role bypasses row-level security; connect as one that is NOSUPERUSER and NOBYPASSRLS",
			"role", role.Name)
	}
	return nil
}

// awaitDatabase tries to connect for GROUNDPLAN_DATABASE_WAIT. It calls notReady when an attempt fails or is slow.
func (a *App) awaitDatabase(ctx context.Context, settings config.Config, notReady func()) (*Database, error) {
	waiting, cancel := context.WithTimeout(ctx, settings.DatabaseWait)
	defer cancel()
	slow := time.AfterFunc(longestPause, notReady) // a pooler whose server is away answers nothing
	defer slow.Stop()
	var cause error
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		database, err := OpenDatabase(waiting, settings, a.log)
		if !postgres.IsAway(err) {
			return database, err
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if waiting.Err() != nil {
			return nil, fmt.Errorf("gave up after %s (GROUNDPLAN_DATABASE_WAIT): %w", settings.DatabaseWait, cmp.Or(cause, err))
		}
		cause = err
		notReady()
		a.log.WarnContext(ctx, "waiting for the database", "error", err)
		_ = task.Sleep(waiting, pause)
	}
}

// whileNotReady returns start, which begins answerNotReady once however often it is called, and stop, which ends it for good.
func (a *App) whileNotReady(ctx context.Context) (start, stop func()) {
	var once sync.Once
	end := func() {}
	start = func() {
		once.Do(func() {
			stopAnswering, err := a.answerNotReady(ctx)
			if err != nil {
				a.log.WarnContext(ctx, "health checks are not answered while waiting", "error", err)
				return
			}
			end = stopAnswering
		})
	}
	return start, func() {
		once.Do(func() {}) // waits for a start that is under way, and rules out a later one
		end()
	}
}

// answerNotReady answers on the replica's address until stop is called: /healthz with 200, and all else with 503.
func (a *App) answerNotReady(ctx context.Context) (stop func(), err error) {
	// A server closes its listener when it stops, so this one gets a copy.
	socket, err := a.listener.(*net.TCPListener).File() //nolint:forcetypeassert // it listens on TCP
	if err != nil {
		return nil, err
	}
	defer func() { _ = socket.Close() }()
	listener, err := net.FileListener(socket)
	if err != nil {
		return nil, err
	}
	server, ended := a.startServer(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Connection", "close")
		if r.URL.Path == "/healthz" {
			_ = json.NewEncoder(w).Encode(api.Health{Status: "ok"})
			return
		}
		w.Header().Set("Retry-After", "2")
		w.WriteHeader(http.StatusServiceUnavailable)
		_ = json.NewEncoder(w).Encode(api.Error{
			Error: api.ErrorCode(fault.Unavailable), Message: "This replica is waiting for its database. Try again shortly.",
		})
	}))
	a.log.InfoContext(ctx, "not ready", "listen", a.listener.Addr().String())
	return func() {
		finishing, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = server.Shutdown(finishing)
		_ = server.Close()
		<-ended
	}, nil
}
