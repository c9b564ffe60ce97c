// Package symbol parses files on demand, in worker processes that hold no credentials, and remembers what they found.
// A file that crashes, hangs or outgrows its parser costs that file alone.
package symbol

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/groundplan/groundplan/internal/base/cache"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

const (
	// MaxFileBytes is the largest file that is parsed.
	MaxFileBytes = 4 << 20
	// A worker that has parsed a file of retireBytes is replaced, since C's allocator would keep the memory.
	retireBytes = 512 << 10
	cacheBytes  = 128 << 20
)

// The reasons for which a file is not parsed, beside source.Unsupported and source.TooLarge.
const (
	// ParserFailed is a crash of the parser, or its running out of memory.
	ParserFailed source.Reason = "parser-failed"
	// ParserTimedOut is a parser that used all the processor time that the file gets.
	ParserTimedOut source.Reason = "parser-timed-out"
	// NotYetParsed is a file that the call had no time for. Another call gets further.
	NotYetParsed source.Reason = "not-yet-parsed"
)

// Explain says in a sentence why a file was not parsed.
func Explain(reason source.Reason) string {
	switch reason {
	case source.Unsupported:
		return "There is no parser for this kind of file, only for " + syntax.Parsed() + "."
	case source.TooLarge:
		return fmt.Sprintf("A parser takes files of up to %d MiB and %d definitions, unless they are nested too deeply.",
			MaxFileBytes>>20, syntax.MaxSymbols)
	case ParserFailed:
		return "The parser crashed on this file, or ran out of memory."
	}
	return "The parser took too long on this file."
}

// File is a text to parse, as it may be shown.
type File struct {
	Path string
	Blob source.ObjectID
	Size int
	// Text is called only if the file is not remembered, and on any goroutine.
	Text func() []byte
}

// NewFile returns a File whose text is at hand.
func NewFile(path string, blob source.ObjectID, text []byte) File {
	return File{Path: path, Blob: blob, Size: len(text), Text: func() []byte { return text }}
}

// Parsed is what is known of a file: its syntax, or why there is none. It is shared, and must not be changed.
type Parsed struct {
	*syntax.File
	Skipped source.Reason
}

// key has the size, since how a blob is redacted can depend on its path.
type key struct {
	blob     source.ObjectID
	language syntax.Language
	size     int
}

// Parsers is the workers of one process, which start when they are first needed.
type Parsers struct {
	known *cache.Cache[key, Parsed]
	cores int
	// An account has a worker for each core, and there is one more, so that no account holds them all.
	all, perAccount *limit.Slots

	mu     sync.Mutex
	idle   []*worker
	closed bool
}

// NewParsers returns parsers that have no worker yet.
func NewParsers() *Parsers {
	cores := min(runtime.GOMAXPROCS(0), 8)
	return &Parsers{known: cache.New[key, Parsed](cacheBytes), cores: cores, all: limit.NewSlots(cores + 1), perAccount: limit.NewSlots(cores)}
}

// Close stops the idle workers, and each other one when its file is done.
func (p *Parsers) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, w := range p.idle {
		w.stop()
	}
	p.idle, p.closed = nil, true
}

// Parse returns what is known of each file. It works through them in order, and starts on none after patience has
// passed. Its error is the context's, or says that no worker could be started.
func (p *Parsers) Parse(ctx context.Context, share limit.Share, files []File, patience time.Duration) ([]Parsed, error) {
	results := make([]Parsed, len(files))
	var pending []int
	for i, file := range files {
		if results[i] = p.recall(file); results[i].Skipped == NotYetParsed {
			pending = append(pending, i)
		}
	}
	if len(pending) == 0 {
		return results, nil
	}
	var taken atomic.Int64
	until := time.Now().Add(patience)
	group, ctx := task.WithContext(ctx)
	for range min(p.cores, len(pending)) {
		group.Go(func() (err error) {
			for next := taken.Add(1); int(next) <= len(pending) && err == nil; next = taken.Add(1) {
				if next > 1 && time.Now().After(until) {
					break
				}
				i := pending[next-1]
				results[i], err = p.parseInTurn(ctx, share, files[i])
			}
			return err
		})
	}
	return results, group.Wait()
}

func keyOf(file File) key {
	return key{file.Blob, syntax.LanguageOf(file.Path), file.Size}
}

func (p *Parsers) recall(file File) Parsed {
	name := keyOf(file)
	switch {
	case name.language == "":
		return Parsed{Skipped: source.Unsupported}
	case file.Size > MaxFileBytes:
		return Parsed{Skipped: source.TooLarge}
	}
	if parsed, known := p.known.Get(name); known {
		return parsed
	}
	return Parsed{Skipped: NotYetParsed}
}

// parseInTurn parses a file once the account has a worker, and is within its share of the processor.
func (p *Parsers) parseInTurn(ctx context.Context, share limit.Share, file File) (parsed Parsed, err error) {
	release, err := p.perAccount.Wait(ctx, share.Account())
	if err != nil {
		return Parsed{}, err
	}
	defer release()
	if parsed = p.recall(file); parsed.Skipped != NotYetParsed { // another call has parsed it meanwhile
		return parsed, nil
	}
	name, text := keyOf(file), file.Text()
	if len(text) != file.Size {
		return Parsed{Skipped: NotYetParsed}, nil // its source is damaged, which says nothing of the blob
	}
	paused := share.Meter().Step(ctx, true, func() { parsed, err = p.parse(ctx, request{name.language, text}) })
	if err != nil || parsed == (Parsed{Skipped: NotYetParsed}) {
		return Parsed{}, errors.Join(err, paused)
	}
	size := 0
	if parsed.File != nil {
		size = parsed.Bytes()
	}
	p.known.Put(name, parsed, size)
	return parsed, paused
}

// parse blames a file for a worker's end only if the worker was new, or ran out of time.
func (p *Parsers) parse(ctx context.Context, asked request) (Parsed, error) {
	release, err := p.all.Wait(ctx, "")
	if err != nil {
		return Parsed{}, err
	}
	defer release()
	for w := p.takeIdle(); ; w = nil {
		if w == nil {
			if w, err = startWorker(); err != nil {
				return Parsed{}, fmt.Errorf("start a parser: %w", err)
			}
		}
		keep := context.AfterFunc(ctx, w.kill)
		parsed, err := w.ask(asked)
		if alive := keep(); err == nil {
			p.giveBack(w, alive && len(asked.Text) < retireBytes)
			if parsed.Skipped == "" && parsed.File == nil {
				parsed.File = &syntax.File{}
			}
			return parsed, nil
		}
		switch timedOut := w.stop(); {
		case timedOut:
			return Parsed{Skipped: ParserTimedOut}, nil
		case ctx.Err() != nil:
			return Parsed{}, ctx.Err()
		case !w.used:
			return Parsed{Skipped: ParserFailed}, nil
		}
	}
}

// takeIdle returns the worker that was used last, which is the likeliest to have compiled the right queries.
func (p *Parsers) takeIdle() *worker {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	w := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return w
}

func (p *Parsers) giveBack(w *worker, reusable bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !reusable || p.closed {
		w.stop()
		return
	}
	w.used = true
	p.idle = append(p.idle, w)
}
