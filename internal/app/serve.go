package app

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/task"
)

const (
	headerTimeout  = 10 * time.Second
	readTimeout    = time.Minute
	writeTimeout   = 2 * time.Minute
	idleTimeout    = 2 * time.Minute
	drainTimeout   = 25 * time.Second // within the 30 seconds that orchestrators allow
	maxHeaderBytes = 64 << 10
)

// Serve answers requests until ctx ends. Then it hands its turns on, fails its readiness check for the
// drain delay, and lets the requests in flight finish.
func (a *App) Serve(ctx context.Context) error {
	ctx, stop := context.WithCancel(a.telemetry.Attach(ctx))
	// Requests, and the event streams among them, outlast ctx.
	lasting, end := context.WithCancel(context.WithoutCancel(ctx))
	var background task.Group
	defer func() { _ = background.Wait() }()
	defer stop()
	defer end()
	background.Keep(ctx, a.log, "jobs", a.runJobs)
	background.Keep(ctx, a.log, "pruning", a.keepPruning)
	background.Keep(ctx, a.log, "allow-lists", a.keepToLists)
	background.Keep(lasting, a.log, "events", a.events.Run)
	if a.health != nil {
		background.Keep(ctx, a.log, "health", a.health.watch)
	}
	if a.turns.Model != nil {
		// This is no periodic job: River takes longer to replace a dead leader than a turn's lease lasts.
		background.Keep(ctx, a.log, "recovery of turns", a.turns.Recover)
	}

	server, failed := a.startServer(lasting, a.listener, a.handler)
	defer func() { _ = server.Close() }()
	var metricsFailed <-chan error
	if a.metricsListener != nil {
		var metrics *http.Server
		metrics, metricsFailed = a.startServer(lasting, a.metricsListener, a.telemetry.Handler())
		defer func() { _ = metrics.Close() }()
	}
	a.log.InfoContext(ctx, "serving", "listen", a.listener.Addr().String(), "url", a.URL, "metrics", a.MetricsURL())
	select {
	case err := <-failed:
		return err
	case err := <-metricsFailed:
		return err
	case <-ctx.Done():
	}

	a.stopping.Store(true)
	a.log.InfoContext(ctx, "draining")
	time.Sleep(a.drainDelay)
	close(a.draining)
	drain, cancel := context.WithTimeout(lasting, drainTimeout)
	defer cancel()
	if server.Shutdown(drain) != nil {
		a.log.WarnContext(ctx, "requests were cut off at shutdown")
	}
	return nil
}

func (a *App) startServer(ctx context.Context, listener net.Listener, handler http.Handler) (*http.Server, <-chan error) {
	server := &http.Server{
		Handler:           handler,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(a.log.Handler(), slog.LevelWarn),
	}
	return server, task.Start(func() error { return server.Serve(listener) })
}

func (a *App) ready(ctx context.Context) error {
	if a.stopping.Load() {
		return fault.New(fault.Unavailable, "This replica is shutting down.")
	}
	return a.database.Ready(ctx)
}
