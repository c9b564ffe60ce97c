//go:build unix

package localpg

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/internal/base/task"
)

const holderName = "localpg-test-holder"

func TestMain(m *testing.M) {
	if os.Args[0] != holderName {
		os.Exit(m.Run())
	}
	if err := hold(os.Args[1], os.Args[2] == "true"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// hold is a command in miniature. It prints its URL, reports interrupts as it
// would while draining, and closes the server when its input ends.
func hold(dir string, ephemeral bool) error {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	opts := testOptions(dir)
	opts.Ephemeral = ephemeral
	server, err := Open(context.Background(), opts)
	if err != nil {
		return err
	}
	fmt.Println(server.URL())
	go func() {
		for range interrupts {
			fmt.Println("draining")
		}
	}()
	_, _ = io.Copy(io.Discard, os.Stdin)
	return server.Close()
}

// holder is a process that runs hold, in its own process group as a shell's job is.
type holder struct {
	cmd    *exec.Cmd
	stdin  io.Closer
	stdout *bufio.Reader
}

func startHolder(t *testing.T, opts Options) *holder {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	cmd := exec.CommandContext(t.Context(), self, opts.Dir, fmt.Sprint(opts.Ephemeral))
	cmd.Args[0] = holderName
	cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0", "GROUNDPLAN_POSTGRES_BIN="+opts.BinDir)
	cmd.Stderr = os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, err := cmd.StdinPipe()
	must(t, err)
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	h := &holder{cmd: cmd, stdin: stdin, stdout: bufio.NewReader(stdout)}
	t.Cleanup(h.kill)
	return h
}

func (h *holder) line(t *testing.T) string {
	t.Helper()
	line, err := h.stdout.ReadString('\n')
	must(t, err)
	return strings.TrimSpace(line)
}

func (h *holder) exit(t *testing.T) {
	t.Helper()
	must(t, h.stdin.Close())
	must(t, h.cmd.Wait())
}

func (h *holder) kill() {
	_ = h.cmd.Process.Kill()
	_ = h.cmd.Wait()
}

func testOptions(dir string) Options {
	return Options{Dir: dir, BinDir: os.Getenv(binSetting), NoSync: true}
}

func mustOpen(t *testing.T, opts Options) *Server {
	t.Helper()
	server, err := Open(t.Context(), opts)
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	return server
}

func homeOf(opts Options) folder { return folder(opts.Dir + "/postgres") }

// stopped reports whether every process of the server has gone.
func stopped(t *testing.T, opts Options) bool {
	t.Helper()
	running, err := openLock(homeOf(opts).serverLock())
	must(t, err)
	defer running.release()
	free, err := running.available(exclusive)
	must(t, err)
	return free
}

// query runs sql on a new connection and returns its first value, if any, as text.
func query(t *testing.T, url, sql string) string {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	defer func() { _ = conn.Close(t.Context()) }()
	results, err := conn.PgConn().Exec(t.Context(), sql).ReadAll()
	must(t, err)
	if rows := results[len(results)-1].Rows; len(rows) > 0 {
		return string(rows[0][0])
	}
	return ""
}

func expect(t *testing.T, url, sql, want string) {
	t.Helper()
	if got := query(t, url, sql); got != want {
		t.Errorf("%s = %q, want %q", sql, got, want)
	}
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for !happened() {
		if task.Sleep(ctx, pollInterval) != nil {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
