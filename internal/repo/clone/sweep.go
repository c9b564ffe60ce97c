package clone

import (
	"bytes"
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// searched returns the files to read, up to some kind, with a project's own code first.
func (c *Clone) searched(last filekind.Kind) []source.Entry {
	c.sorted.Do(func() {
		for _, entry := range c.tree {
			if entry.Type == source.TypeFile && !source.IsSecret(entry.Path) {
				kind := filekind.OfPath(entry.Path)
				c.byKind[kind] = append(c.byKind[kind], entry)
			}
		}
	})
	return slices.DeleteFunc(slices.Concat(c.byKind[:last+1]...), func(entry source.Entry) bool { return c.Unsearched[entry.Path] })
}

// sweepAll shares some files out among a worker for each core, which calls visit with each of its own that is text, until that
// returns false.
func (c *Clone) sweepAll(ctx context.Context, files []source.Entry, visit func(worker int, entry source.Entry, text []byte) bool) error {
	checkedOut, cores := c.checkedOut(ctx), runtime.GOMAXPROCS(0)
	group, ctx := task.WithContext(ctx)
	for worker := range cores {
		share := make([]source.Entry, 0, len(files)/cores+1)
		for i := worker; i < len(files); i += cores {
			share = append(share, files[i])
		}
		group.Go(func() error {
			return c.eachQuickly(ctx, share, checkedOut, func(entry source.Entry, text []byte) bool { return isBinary(text) || visit(worker, entry, text) })
		})
	}
	return group.Wait()
}

// eachQuickly is each, but takes a file from disk if its blob is checked out, which is several times quicker than unpacking it, and
// may give only the start of one that is not text. Git may have changed line ends on disk, so this is for words, and not for exact text.
func (c *Clone) eachQuickly(
	ctx context.Context, files []source.Entry, checkedOut map[string]source.ObjectID, visit func(source.Entry, []byte) bool,
) error {
	var rest []source.Entry
	buffer := readBuffers.Get().(*readBuffer)
	defer readBuffers.Put(buffer)
	for _, entry := range files {
		text, isRead := []byte(nil), false
		if c.Commit == "" || checkedOut[entry.Path] == entry.ID {
			text, isRead = buffer.read(c.Root+"/"+entry.Path, isBinary)
		}
		if isRead && !visit(entry, text) || ctx.Err() != nil {
			return ctx.Err()
		}
		if !isRead && c.blobOf(entry) != "" {
			rest = append(rest, entry)
		}
	}
	return c.eachBlob(ctx, rest, visit)
}

func isBinary(text []byte) bool {
	const sniffed = 8000
	return bytes.IndexByte(text[:min(len(text), sniffed)], 0) >= 0
}

// readBuffer holds one file after another. It has room for the largest, and the system gives memory only to the part that is used.
type readBuffer [source.MaxTextBytes + 1]byte

var readBuffers = sync.Pool{New: func() any { return new(readBuffer) }}

// read returns a file on disk, if it can be read and is not too large. It stops early if isEnough says so of the file's start.
func (b *readBuffer) read(path string, isEnough func(start []byte) bool) (text []byte, isRead bool) {
	const firstBytes = 64 << 10
	file, err := openPlain(path) // it may have become a link or a pipe since it was listed
	if err != nil {
		return nil, false
	}
	defer func() { _ = file.Close() }()
	size, err := io.ReadFull(file, b[:firstBytes])
	if err == nil && !isEnough(b[:size]) {
		size, err = io.ReadFull(file, b[firstBytes:])
		size += firstBytes
	}
	return b[:size], size <= source.MaxTextBytes && (err == nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF))
}
