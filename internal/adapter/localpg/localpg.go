//go:build unix

package localpg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/groundplan/groundplan/internal/base/task"
)

const (
	pollInterval = 10 * time.Millisecond
	startTimeout = 5 * time.Minute  // covers crash recovery and another command's first start
	stopGrace    = 30 * time.Second // before each harsher way to stop the server
	closeTimeout = 3 * stopGrace
)

// Server is one hold on a running server. It is safe for concurrent use.
type Server struct {
	address address
	close   func() error
}

// Open starts the server on opts.Dir, or joins the one already running there,
// and returns once it accepts connections. ctx bounds only the call: the server
// runs until its last holder calls Close or exits.
func Open(ctx context.Context, opts Options) (*Server, error) {
	if opts.Logger == nil {
		opts.Logger = slog.New(slog.DiscardHandler)
	}
	server, err := open(ctx, opts)
	if err != nil {
		return nil, fmt.Errorf("open the private PostgreSQL in %q: %w", opts.Dir, err)
	}
	return server, nil
}

func open(ctx context.Context, opts Options) (*Server, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()

	home, err := makeFolder(opts.Dir)
	if err != nil {
		return nil, err
	}
	// This waits out a keeper that has begun to stop its server.
	hold, err := acquire(ctx, home.holdersLock(), shared)
	if err != nil {
		return nil, err
	}
	addr, err := startOrJoin(ctx, home, opts)
	if err != nil {
		hold.release()
		return nil, err
	}
	return &Server{address: addr, close: sync.OnceValue(func() error { return leave(home, hold) })}, nil
}

// URL is the pgx and psql URL of the database "groundplan", as a role that owns
// it, is no superuser and cannot bypass row-level security. It differs from one
// start of the server to the next.
func (s *Server) URL() string { return s.OwnerURL(databaseName) }

// OwnerURL is URL for another database.
func (s *Server) OwnerURL(database string) string { return s.address.url(OwnerRole, database) }

// AdminURL is the superuser's URL for a database. It is meant for tests.
func (s *Server) AdminURL(database string) string { return s.address.url(adminRole, database) }

// BinDir is the folder of the binaries that the server runs from.
func (s *Server) BinDir() string { return s.address.BinDir }

// Close gives up this hold. If it was the last, Close returns once the server
// has stopped. Later calls return the first one's result.
func (s *Server) Close() error { return s.close() }

func startOrJoin(ctx context.Context, home folder, opts Options) (address, error) {
	running, err := openLock(home.serverLock())
	if err != nil {
		return address{}, err
	}
	defer running.leaveToChildren()

	var unreachable error
	for {
		won, err := running.try(exclusive)
		if err != nil {
			return address{}, err
		}
		if won {
			return start(ctx, home, running, opts)
		}
		addr, err := join(ctx, home)
		if err == nil {
			opts.Logger.DebugContext(ctx, "joined the private PostgreSQL", "dir", string(home))
			return addr, nil
		}
		if unreachable == nil || ctx.Err() == nil {
			unreachable = err
		}
		if err := task.Sleep(ctx, pollInterval); err != nil {
			return address{}, fmt.Errorf("another process is using the folder, but its server does not answer: %w", errors.Join(err, unreachable))
		}
	}
}

func join(ctx context.Context, home folder) (address, error) {
	addr, err := readAddress(home)
	if err != nil {
		return address{}, err
	}
	return addr, addr.ping(ctx)
}

// leave releases hold, then waits until the server has stopped or is seen to
// have another holder.
func leave(home folder, hold *lock) error {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	defer hold.release()

	err := awaitHandover(ctx, home, hold)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // a deleted folder leaves nothing to watch
		return fmt.Errorf("stop the private PostgreSQL in %q: %w", string(home), err)
	}
	return nil
}

func awaitHandover(ctx context.Context, home folder, hold *lock) error {
	// One process leaves at a time, or each would take the other's probes for a hold.
	turn, err := acquire(ctx, home.leavingLock(), exclusive)
	if err != nil {
		return err
	}
	defer turn.release()
	running, err := openLock(home.serverLock())
	if err != nil {
		return err
	}
	defer running.release()

	hold.unlock()
	for {
		if stopped, err := running.available(exclusive); err != nil || stopped {
			return err
		}
		if others, err := hold.heldShared(); err != nil || others {
			return err
		}
		if err := task.Sleep(ctx, pollInterval); err != nil {
			return err
		}
	}
}

func isRoot() bool { return os.Geteuid() == 0 }
