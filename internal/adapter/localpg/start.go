//go:build unix

package localpg

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/groundplan/groundplan/internal/base/task"
)

const (
	maxConnections = "300" // room for several commands' pools, or for parallel tests
	logTailBytes   = 2 << 10
)

// start runs the server, making the cluster first if need be. The caller holds
// running, so no other process is at work on the cluster.
func start(ctx context.Context, home folder, running *lock, opts Options) (address, error) {
	major, err := clusterMajor(home)
	if err != nil {
		return address{}, err
	}
	as := identityFor(home.cluster())
	binDir, err := findBinaries(ctx, opts, major, as)
	if err != nil {
		return address{}, err
	}
	if as.borrowed() && inheritedPath(firstExtraFD, home.cluster()) == home.cluster() {
		// The borrowed user has to come by the plain path, through our folder.
		if err := os.Chmod(string(home), 0o711); err != nil { //nolint:gosec // a folder: it can be passed, not listed
			return address{}, err
		}
	}
	if major == anyMajor {
		opts.Logger.InfoContext(ctx, "creating the private PostgreSQL", "dir", string(home))
		if err := createCluster(ctx, home, running, binDir, as, opts.NoSync); err != nil {
			return address{}, err
		}
	}
	// A cluster that root restored from a copy belongs to root.
	if err := as.own(home.cluster()); err != nil {
		return address{}, err
	}
	// The lock proves this file stale. PostgreSQL would believe it if its process id were in use again.
	if err := os.Remove(filepath.Join(home.cluster(), "postmaster.pid")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return address{}, err
	}

	addr, err := newAddress(home, binDir, as)
	if err != nil {
		return address{}, err
	}
	exited, err := spawnKeeper(keeper{Home: home, Address: addr, As: as, NoSync: opts.NoSync, Ephemeral: opts.Ephemeral}, running)
	if err != nil {
		_ = os.Remove(addr.SocketDir)
		return address{}, err
	}
	if err := awaitReady(ctx, home, addr, exited); err != nil {
		return address{}, err
	}
	opts.Logger.DebugContext(ctx, "started the private PostgreSQL", "dir", string(home), "binaries", binDir)
	return addr, nil
}

// serverArgs go on the command line, where they override any configuration file.
func serverArgs(addr address, noSync bool) []string {
	settings := []string{
		"listen_addresses=",
		"port=" + port,
		`unix_socket_directories="` + strings.ReplaceAll(addr.SocketDir, `"`, `""`) + `"`,
		"max_connections=" + maxConnections,
		"log_checkpoints=off",
	}
	if noSync {
		settings = append(settings, "fsync=off", "full_page_writes=off")
	}
	var args []string
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	return args
}

func awaitReady(ctx context.Context, home folder, addr address, exited <-chan struct{}) error {
	for {
		refused := addr.ping(ctx)
		if refused == nil {
			return nil
		}
		select {
		case <-exited:
			return fmt.Errorf("the server stopped while starting; %s ends:\n%s", home.log(), logTail(home))
		default:
		}
		if err := task.Sleep(ctx, pollInterval); err != nil {
			return fmt.Errorf("wait for the server, whose log is %s: %w", home.log(), errors.Join(err, refused))
		}
	}
}

func logTail(home folder) string {
	data, err := os.ReadFile(home.log())
	if err != nil {
		return err.Error()
	}
	return string(bytes.TrimSpace(data[max(0, len(data)-logTailBytes):]))
}
