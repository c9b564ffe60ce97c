//go:build unix

package localpg

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/groundplan/groundplan/internal/base/self"
)

const (
	keeperName   = "groundplan-postgres-keeper" // argv[0] of a keeper
	firstExtraFD = 3                            // where a child finds exec.Cmd.ExtraFiles
)

// keeper is the process that runs the server for as long as it has holders. Its
// fields travel as the process's one argument.
type keeper struct {
	Home      folder
	Address   address
	As        identity
	NoSync    bool
	Ephemeral bool
}

// init turns the process into a keeper before main or any test can run. It also
// keeps the keeper on the main thread, whose life stopWithParent depends on.
func init() {
	if len(os.Args) != 2 || os.Args[0] != keeperName {
		return
	}
	var k keeper
	err := json.Unmarshal([]byte(os.Args[1]), &k)
	if err == nil {
		err = k.run()
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", keeperName, err)
		syscall.Exit(1)
	}
	syscall.Exit(0) // os.Exit lingers for a second under the race detector
}

// spawnKeeper starts k in a session of its own, out of reach of the terminal's
// signals, and hands it running. The channel is closed when it exits.
func spawnKeeper(k keeper, running *lock) (<-chan struct{}, error) {
	program, err := self.Executable()
	if err != nil {
		return nil, err
	}
	arg, err := json.Marshal(k)
	if err != nil {
		return nil, err
	}
	_ = os.Rename(k.Home.log(), k.Home.log()+".old") // the last run's log explains a crash
	log, err := os.OpenFile(k.Home.log(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()

	cmd := &exec.Cmd{
		Path:        program,
		Args:        []string{keeperName, string(arg)},
		Dir:         "/",
		Env:         environment(),
		Stdout:      log,
		Stderr:      log,
		ExtraFiles:  []*os.File{running.file},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("start the server's keeper: %w", err)
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the log has the reason
		close(exited)
	}()
	return exited, nil
}

func (k keeper) run() error {
	// A signal to all of the program's processes must leave the holders time to
	// drain. Catch rather than ignore, which the server would inherit.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)

	running := &lock{os.NewFile(firstExtraFD, k.Home.serverLock())}
	defer running.leaveToChildren()
	holders, err := openLock(k.Home.holdersLock())
	if err != nil {
		return errors.Join(err, os.Remove(k.Address.SocketDir))
	}
	defer runtime.KeepAlive(holders) // left for the exit to close, since serve may still be waiting on it

	err = k.serve(running, holders)
	if err == nil && k.Ephemeral {
		err = k.Home.remove()
	}
	return errors.Join(err, os.RemoveAll(k.Address.SocketDir))
}

// serve runs the server until it wins holders, which it keeps so that nobody
// joins a server that is stopping. It is an error for the server to exit sooner.
func (k keeper) serve(running, holders *lock) error {
	cluster, err := os.Open(k.Home.cluster())
	if err != nil {
		return err
	}
	defer func() { _ = cluster.Close() }()
	server := k.As.clusterCommand(context.Background(), cluster, running,
		filepath.Join(k.Address.BinDir, "postgres"), serverArgs(k.Address, k.NoSync)...)
	server.Stdout, server.Stderr = os.Stdout, os.Stderr
	stopWithParent(server.SysProcAttr)
	if err := server.Start(); err != nil {
		return err
	}

	exited, abandoned := make(chan error, 1), make(chan error, 1)
	go func() { exited <- server.Wait() }()
	go func() { abandoned <- holders.wait(exclusive) }()
	select {
	case err := <-exited:
		return errors.Join(errors.New("the server exited while in use"), err)
	case err := <-abandoned:
		k.stop(server.Process, exited)
		return err
	}
}

// stop asks for a fast shutdown, then an immediate one, then kills.
func (k keeper) stop(server *os.Process, exited <-chan error) {
	signals := []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGKILL}
	if k.Ephemeral {
		signals = signals[1:] // no checkpoint for data that is about to go
	}
	for _, sig := range signals {
		_ = server.Signal(sig) // fails only if it has exited
		select {
		case <-exited:
			return
		case <-time.After(stopGrace):
		}
	}
}
