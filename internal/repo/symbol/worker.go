package symbol

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"syscall"

	"github.com/groundplan/groundplan/internal/base/procgroup"
	"github.com/groundplan/groundplan/internal/base/self"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

const (
	workerName = "groundplan-parser" // argv[0] of a worker
	// workerMemory is all that a worker may take. Linux enforces it; elsewhere MaxFileBytes alone bounds a worker.
	workerMemory = 1 << 30
	// A file gets this many seconds of processor time, and as many again for each MiB. A busy machine does not shorten them.
	workerSeconds = 3
	// workerGCPercent keeps the collector out of most parses: a worker holds next to nothing between files.
	workerGCPercent = 400
	exitTimedOut    = 3
)

type request struct {
	Language syntax.Language
	Text     []byte
}

// init turns the process into a worker before main or any test can run.
func init() {
	if len(os.Args) != 1 || os.Args[0] != workerName {
		return
	}
	if err := serve(os.Stdin, os.Stdout); !errors.Is(err, io.EOF) {
		syscall.Exit(1)
	}
	syscall.Exit(0) // os.Exit lingers for a second under the race detector
}

// serve answers requests until its input ends. Its first answer is empty, and says that it has started.
func serve(in io.Reader, out io.Writer) error {
	debug.SetMemoryLimit(workerMemory / 2)
	if err := confine(); err != nil {
		return err
	}

	requests, answers := gob.NewDecoder(bufio.NewReader(in)), gob.NewEncoder(out)
	for answer := (Parsed{}); ; {
		var asked request
		if err := answers.Encode(answer); err != nil {
			return err
		}
		if err := requests.Decode(&asked); err != nil {
			return err
		}
		if err := allowSeconds(workerSeconds + workerSeconds*len(asked.Text)>>20); err != nil {
			return err
		}
		file, err := syntax.Parse(asked.Language, asked.Text)
		answer = Parsed{File: file}
		if errors.Is(err, syntax.ErrTooComplex) {
			answer.Skipped = source.TooLarge
		} else if err != nil {
			return err
		}
	}
}

// worker is the server's end of one worker process.
type worker struct {
	process  *exec.Cmd
	requests *gob.Encoder
	answers  *gob.Decoder
	used     bool
}

// startWorker starts this program again, with no environment, and out of reach of the terminal's signals.
func startWorker() (*worker, error) {
	program, err := self.Executable()
	if err != nil {
		return nil, err
	}
	process := &exec.Cmd{
		Path: program, Args: []string{workerName}, Dir: "/", Env: []string{"GOMAXPROCS=2", fmt.Sprint("GOGC=", workerGCPercent)},
		SysProcAttr: procgroup.New(),
	}
	in, inErr := process.StdinPipe()
	out, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	w := &worker{process: process, requests: gob.NewEncoder(in), answers: gob.NewDecoder(out)}
	if err := w.answers.Decode(&Parsed{}); err != nil {
		w.stop()
		return nil, fmt.Errorf("the worker ended at once: %w", err)
	}
	return w, nil
}

// ask has a file parsed. After an error the worker is of no more use.
func (w *worker) ask(asked request) (answer Parsed, err error) {
	if err := w.requests.Encode(asked); err != nil {
		return Parsed{}, err
	}
	err = w.answers.Decode(&answer)
	return answer, err
}

func (w *worker) kill() { _ = w.process.Process.Kill() }

// stop ends the process, and reports whether it had run out of time before that.
func (w *worker) stop() (timedOut bool) {
	w.kill()
	_ = w.process.Wait() // the state below says how it ended
	return w.process.ProcessState.ExitCode() == exitTimedOut
}
