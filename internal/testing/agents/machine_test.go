//go:build agents

package agents

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/groundplan/groundplan/internal/testing/modelfake"
	"github.com/groundplan/groundplan/internal/testing/pgtest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// patience is how long an agent may run.
const patience = 2 * time.Minute

// work is the folder with the binary, in which the tests make their homes.
var work = os.Getenv("AGENTS_WORK")

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "groundplan" {
		os.Exit(recordHook())
	}
	// The agents' defaults name their makers' hosts.
	if interfaces, err := net.Interfaces(); err != nil || work == "" || slices.ContainsFunc(interfaces, leadsOut) {
		fmt.Fprintln(os.Stderr, "These tests run only through .ci/agents/run, in a network namespace that has only loopback.")
		os.Exit(1)
	}
	pgtest.Main(m)
}

func leadsOut(i net.Interface) bool { return i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 }

// machine is a new user's: a home, a clone of the shop, Groundplan on PATH, and one agent that is pointed at a scripted model.
type machine struct {
	t          *testing.T
	home, shop string
	env        []string
	model      *modelfake.Server
}

func newMachine(t *testing.T, a agent) *machine {
	home, err := os.MkdirTemp(work, "home")
	m := &machine{t: t, home: home, shop: filepath.Join(home, "shop"), model: modelfake.Start(t)}
	m.must(err)
	m.env = []string{"HOME=" + home, "PATH=" + filepath.Join(home, "bin") + ":" + os.Getenv("PATH"), "TERM=dumb", "SHELL=/bin/bash"}
	shop, err := txtar.ParseFile("../../door/offline/testdata/shop.txtar")
	m.must(err)
	for _, file := range shop.Files {
		m.write("shop/"+file.Name, string(file.Data))
	}
	testkit.Git(t, m.shop, "init", "--quiet", "--initial-branch", "main")
	testkit.Git(t, m.shop, "add", "--all")
	testkit.Git(t, m.shop, "commit", "--quiet", "--message", "Open the shop")
	m.must(os.Mkdir(filepath.Join(home, "bin"), 0o700))
	m.must(os.Link(filepath.Join(work, "groundplan"), m.program()))
	a.pointAtModel(m)
	return m
}

func (m *machine) program() string { return filepath.Join(m.home, "bin", "groundplan") }

func (m *machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

// write makes a file below the home.
func (m *machine) write(name, text string) {
	m.must(os.MkdirAll(filepath.Dir(filepath.Join(m.home, name)), 0o700))
	m.must(os.WriteFile(filepath.Join(m.home, name), []byte(text), 0o600))
}

// command returns one that runs in the shop, and ends with all that it has started when the test does.
func (m *machine) command(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(m.t.Context(), patience)
	command := exec.CommandContext(ctx, name, args...)
	command.Dir, command.Env, command.WaitDelay = m.shop, append(m.env, "PWD="+m.shop), time.Second
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	m.t.Cleanup(cancel)
	return command
}

// run requires a command to succeed, and returns what it printed.
func (m *machine) run(name string, args ...string) string {
	m.t.Helper()
	printed, err := m.command(name, args...).CombinedOutput()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		m.t.Fatalf("%s %s: %v:\n%s", name, strings.Join(args, " "), err, printed)
	}
	return string(printed)
}

func (m *machine) groundplan(args ...string) string {
	m.t.Helper()
	return m.run(m.program(), args...)
}

// dialogue is a program that takes and gives lines of JSON.
type dialogue struct {
	m      *machine
	input  io.Writer
	output *bufio.Reader
}

func (m *machine) talkTo(name string, args ...string) dialogue {
	command := m.command(name, args...)
	input, err := command.StdinPipe()
	m.must(err)
	output, err := command.StdoutPipe()
	m.must(err)
	m.must(command.Start())
	m.t.Cleanup(func() { _ = command.Wait() }) // it has been killed
	return dialogue{m, input, bufio.NewReader(output)}
}

func (d dialogue) send(format string, args ...any) {
	_, err := fmt.Fprintf(d.input, format+"\n", args...)
	d.m.must(err)
}

// await returns the submatches of the next line that fits a pattern.
func (d dialogue) await(pattern string) []string {
	d.m.t.Helper()
	var skipped strings.Builder
	for {
		line, err := d.output.ReadString('\n')
		if match := regexp.MustCompile(pattern).FindStringSubmatch(line); match != nil {
			return match
		}
		if fmt.Fprintf(&skipped, "%.400s\n", line); err != nil {
			d.m.t.Fatalf("%s was not printed:\n%s", pattern, &skipped)
		}
	}
}
