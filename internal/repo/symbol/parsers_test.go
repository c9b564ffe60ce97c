package symbol

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/syntax"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func fileOf(path, text string) File { return NewFile(path, source.BlobID([]byte(text)), []byte(text)) }

func outcomes(t *testing.T, parsers *Parsers, files ...File) string {
	t.Helper()
	results, err := parsers.Parse(t.Context(), limit.Share{}, files, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	var words []string
	for _, parsed := range results {
		if parsed.Skipped != "" {
			words = append(words, string(parsed.Skipped))
		} else {
			words = append(words, fmt.Sprint(len(parsed.Symbols)))
		}
	}
	return strings.Join(words, " ")
}

func newParsers(t *testing.T) *Parsers {
	t.Parallel()
	parsers := NewParsers()
	t.Cleanup(parsers.Close)
	return parsers
}

var good = fileOf("good.go", "package a\nfunc f() {}\n")

func TestFilesPastALimitCostOnlyThemselves(t *testing.T) {
	parsers := newParsers(t)
	testkit.Equal(t, "outcomes", outcomes(t, parsers,
		fileOf("a.swift", "func f() {}"), fileOf("large.go", strings.Repeat("\n", MaxFileBytes+1)),
		fileOf("crowded.go", "package a\nvar "+strings.Repeat("a,", syntax.MaxSymbols)+"b int"), fileOf("empty.go", ""), good,
		fileOf("nested.go", "package a\nvar a = "+strings.Repeat("(", 200_000)),
	), "unsupported too-large too-large 0 1 too-large")
}

// slow takes a parser long enough for a test to end the worker meanwhile.
var slow = fileOf("slow.go", "package a\nfunc f() {"+strings.Repeat("g(1)\n", 600_000)+"}")

func TestAFileThatEndsItsWorkerIsRemembered(t *testing.T) {
	for signal, want := range map[syscall.Signal]string{syscall.SIGXCPU: "parser-timed-out 1", syscall.SIGABRT: "parser-failed 1"} {
		t.Run(want, func(t *testing.T) {
			parsers := newParsers(t)
			w, err := startWorker()
			if err != nil {
				t.Fatal(err)
			}
			parsers.idle = append(parsers.idle, w)
			var reads atomic.Int32
			fatal := slow
			fatal.Text = func() []byte {
				reads.Add(1)
				_ = w.process.Process.Signal(signal)
				return slow.Text()
			}
			first := outcomes(t, parsers, fatal)
			testkit.Equal(t, "outcomes", outcomes(t, parsers, fatal, good), want)
			testkit.Equal(t, "the first time", first+" 1", want)
			testkit.Equal(t, "times read", reads.Load(), 1)
		})
	}
}

func TestAWorkerThatDiedWhileIdleIsNotTheFilesFault(t *testing.T) {
	parsers := newParsers(t)
	outcomes(t, parsers, good)
	if environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", parsers.idle[0].process.Process.Pid)); err == nil {
		testkit.Equal(t, "a worker's environment", string(environment), "GOMAXPROCS=2\x00GOGC=400\x00")
	}
	parsers.idle[0].kill()
	testkit.Equal(t, "outcome", outcomes(t, parsers, fileOf("other.go", "package a\ntype A int\n")), "1")
}

func TestParsingEndsWithItsCaller(t *testing.T) {
	parsers := newParsers(t)
	ctx, cancel := context.WithCancel(t.Context())
	abandoned := slow
	abandoned.Text = func() []byte { cancel(); return slow.Text() }
	if _, err := parsers.Parse(ctx, limit.Share{}, []File{abandoned}, time.Minute); err == nil {
		t.Error("the parse went on")
	}
	testkit.Equal(t, "remembered", parsers.recall(slow).Skipped, NotYetParsed)
}
