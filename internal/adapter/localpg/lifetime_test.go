//go:build unix

package localpg

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func TestServerLivesAsLongAsAnyHolder(t *testing.T) {
	t.Parallel()
	opts := testOptions(t.TempDir())
	for name, end := range map[string]func(*holder, *testing.T){
		"exit": (*holder).exit,
		"kill": func(h *holder, _ *testing.T) { h.kill() },
	} {
		t.Run(name, func(t *testing.T) {
			starter := startHolder(t, opts)
			url := starter.line(t)
			joiner := startHolder(t, opts)
			if joined := joiner.line(t); joined != url {
				t.Fatalf("the second command got %s, want %s", joined, url)
			}
			addr, err := readAddress(homeOf(opts))
			must(t, err)

			end(starter, t)
			// A late arrival would get a new server, and so a new URL, had this one begun to stop.
			late := mustOpen(t, opts)
			must(t, late.Close())
			if late.URL() != url {
				t.Error("the server stopped with the command that started it")
			}
			expect(t, url, "SELECT 1", "1")

			end(joiner, t)
			eventually(t, "the server has stopped", func() bool { return stopped(t, opts) })
			if exists(addr.SocketDir) || exists(filepath.Join(homeOf(opts).cluster(), "postmaster.pid")) {
				t.Error("the server did not shut down cleanly")
			}
		})
	}
}

func TestCommandsStartingAtOnceShareOneServer(t *testing.T) {
	t.Parallel()
	opts := testOptions(t.TempDir())
	holders := []*holder{startHolder(t, opts), startHolder(t, opts), startHolder(t, opts)}
	server := mustOpen(t, opts)
	for _, h := range holders {
		if url := h.line(t); url != server.URL() {
			t.Errorf("a command got %s, want %s", url, server.URL())
		}
	}
	for _, h := range holders {
		must(t, h.stdin.Close())
	}
	must(t, server.Close())
	for _, h := range holders {
		must(t, h.cmd.Wait())
	}
	if exists(server.address.SocketDir) {
		t.Error("every command has closed, but the server has not stopped")
	}
}

func TestOpeningWhileOthersCloseGetsALiveServer(t *testing.T) {
	t.Parallel()
	opts := testOptions(t.TempDir())
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			for range 8 {
				server, err := Open(t.Context(), opts)
				if err == nil {
					err = errors.Join(server.address.ping(t.Context()), server.Close())
				}
				if err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	wg.Wait()
}

func TestCtrlCLeavesTheServerToADrainingHolder(t *testing.T) {
	t.Parallel()
	h := startHolder(t, testOptions(t.TempDir()))
	url := h.line(t)
	must(t, syscall.Kill(-h.cmd.Process.Pid, syscall.SIGINT))
	if got := h.line(t); got != "draining" {
		t.Fatalf("the holder said %q", got)
	}
	expect(t, url, "SELECT pg_sleep(0.1)", "")
	h.exit(t)
}

func TestACrashBlocksNothingEvenIfItsProcessIDIsReused(t *testing.T) {
	t.Parallel()
	opts := testOptions(t.TempDir())
	crashed := mustOpen(t, opts)
	query(t, crashed.URL(), "CREATE TABLE kept AS SELECT 42")
	pidFile := filepath.Join(homeOf(opts).cluster(), "postmaster.pid")
	content, err := os.ReadFile(pidFile)
	must(t, err)
	first, rest, _ := strings.Cut(string(content), "\n")
	pid, err := strconv.Atoi(first)
	must(t, err)
	must(t, syscall.Kill(pid, syscall.SIGKILL))
	eventually(t, "the crashed server has gone", func() bool { return stopped(t, opts) })
	must(t, crashed.Close())

	// PostgreSQL only believes in a process of its own user.
	bystander := identityFor(homeOf(opts).cluster()).command(t.Context(), "cat")
	stdin, err := bystander.StdinPipe()
	must(t, err)
	must(t, bystander.Start())
	must(t, os.WriteFile(pidFile, []byte(strconv.Itoa(bystander.Process.Pid)+"\n"+rest), 0o600))

	server := mustOpen(t, opts)
	expect(t, server.URL(), "TABLE kept", "42")
	must(t, server.Close())
	must(t, stdin.Close())
	if err := bystander.Wait(); err != nil {
		t.Errorf("the unrelated process was disturbed: %v", err)
	}
}

func TestAnInterruptedFirstStartBlocksNothing(t *testing.T) {
	t.Parallel()
	opts := testOptions(t.TempDir())
	initdbBegan := func() bool { return exists(filepath.Join(homeOf(opts).staging(), "PG_VERSION")) }

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error, 1)
	go func() {
		_, err := Open(ctx, opts)
		done <- err
	}()
	eventually(t, "initdb has begun", initdbBegan)
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled Open returned %v", err)
	}

	must(t, os.RemoveAll(homeOf(opts).staging()))
	h := startHolder(t, opts)
	eventually(t, "initdb has begun again", initdbBegan)
	h.kill()

	expect(t, mustOpen(t, opts).URL(), "SELECT current_database()", "groundplan")
}

func TestAnEphemeralFolderGoesWithItsKilledHolder(t *testing.T) {
	t.Parallel()
	opts := testOptions(filepath.Join(t.TempDir(), "data"))
	opts.Ephemeral = true
	h := startHolder(t, opts)
	h.line(t)
	h.kill()
	eventually(t, "the folder is gone", func() bool { return !exists(opts.Dir) })
}
