package app

import (
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/groundplan/groundplan/internal/fault"
)

const (
	headerTimeout  = 10 * time.Second
	readTimeout    = time.Minute
	writeTimeout   = 2 * time.Minute
	idleTimeout    = 2 * time.Minute
	drainTimeout   = 25 * time.Second // within the 30 seconds that orchestrators allow
	maxHeaderBytes = 64 << 10
)

// Serve answers requests until ctx ends, then lets those in flight finish.
func (a *App) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler:           a.handler,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(a.log.Handler(), slog.LevelWarn),
	}
	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	background.Go(func() { a.sweep(ctx) })
	background.Go(func() { a.events.Run(ctx) })
	background.Go(func() { a.runTurns(ctx) })
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(a.listener) }()
	a.log.InfoContext(ctx, "serving", "listen", a.listener.Addr().String(), "url", a.URL)
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	close(a.draining)
	a.log.InfoContext(ctx, "draining")
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if err := server.Shutdown(drain); err != nil {
		a.log.WarnContext(ctx, "requests were cut off at shutdown")
		return server.Close()
	}
	return nil
}

func (a *App) ready(ctx context.Context) error {
	select {
	case <-a.draining:
		return fault.New(fault.Unavailable, "This replica is shutting down.")
	default:
		return a.database.Ready(ctx)
	}
}
