// Package task starts goroutines whose panic fails their own work, and not the process. Every goroutine
// of a replica is started here, which a test holds to.
package task

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// restartAfter is how long a loop that panicked is left alone.
const restartAfter = time.Second

// PanicError is a panic that was caught. Its text is for the log only.
type PanicError struct {
	cause string
	stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprintf("panic: %s\n%s", e.cause, e.stack) }

// Do calls work on this goroutine, and returns its error, or its panic as a *PanicError.
func Do(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &PanicError{fmt.Sprint(cause), debug.Stack()}
		}
	}()
	return work()
}

// Start calls Do on a new goroutine. The channel gets its result, whether or not anybody waits for it.
func Start(work func() error) <-chan error {
	done := make(chan error, 1)
	go func() { done <- Do(work) }()
	return done
}

// Group is an errgroup.Group in which a panic is an error. The zero value is ready for use.
type Group struct {
	create sync.Once
	group  *errgroup.Group
}

func (g *Group) inner() *errgroup.Group {
	g.create.Do(func() { g.group = cmp.Or(g.group, &errgroup.Group{}) })
	return g.group
}

// WithContext returns a group, and a context that ends at the group's first error or when Wait returns.
func WithContext(ctx context.Context) (*Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	return &Group{group: group}, ctx
}

// SetLimit makes Go wait while that many goroutines are running.
func (g *Group) SetLimit(n int) { g.inner().SetLimit(n) }

// Go calls work on a new goroutine.
func (g *Group) Go(work func() error) {
	g.inner().Go(func() error { return Do(work) })
}

// Keep runs a loop that lasts until ctx ends. If it panics, that is logged and the loop is started again.
func (g *Group) Keep(ctx context.Context, log *slog.Logger, name string, loop func(context.Context)) {
	g.Go(func() error {
		for ctx.Err() == nil {
			err := Do(func() error { loop(ctx); return nil })
			if err == nil {
				break
			}
			log.ErrorContext(ctx, "background work failed, and starts again", "work", name, "error", err)
			_ = Sleep(ctx, restartAfter)
		}
		return nil
	})
}

// Wait returns the first error, once every goroutine has ended.
func (g *Group) Wait() error { return g.inner().Wait() }

// Sleep waits for a time. It returns the context's error if that ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
