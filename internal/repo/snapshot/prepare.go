package snapshot

import (
	"context"
	"runtime"

	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// Files go to the workers in batches, and only a few batches wait, which bounds a build's memory.
	batchBytes    = 256 << 10
	batchFiles    = 256
	batchesQueued = 8
	// largeBlobBytes is the size above which one file's redaction can keep a core for long.
	largeBlobBytes = 256 << 10
)

// batch is some entries on their way from git, through a worker, to the writer.
type batch struct {
	entries []source.Entry
	texts   [][]byte // blobs, until a worker has been at them
	bytes   int
	records []record
	done    chan struct{}
}

func newBatch() *batch { return &batch{done: make(chan struct{})} }

// blobReader emits some entries, each with its bytes.
type blobReader func(ctx context.Context, emit func(source.Entry, []byte)) error

// queueBatches sends what is read to each of some queues, in batches.
func queueBatches(ctx context.Context, read blobReader, queues ...chan<- *batch) error {
	next := newBatch()
	send := func() {
		for _, queue := range queues {
			select {
			case queue <- next:
			case <-ctx.Done():
			}
		}
		next = newBatch()
	}
	defer send()
	return read(ctx, func(entry source.Entry, blob []byte) {
		next.entries, next.texts, next.bytes = append(next.entries, entry), append(next.texts, blob), next.bytes+len(blob)
		if next.bytes >= batchBytes || len(next.texts) == batchFiles {
			send()
		}
	})
}

// fill streams up to so many blobs through the source rules, on all cores, and writes the texts in the order in which they are read.
func (b *builder) fill(ctx context.Context, count int, read blobReader) error {
	if count == 0 {
		return nil
	}
	share, total := b.options.Processor.For(b.job.credential.Holder), len(b.written)+count
	group, ctx := task.WithContext(ctx)
	toWork, toWrite := make(chan *batch, batchesQueued), make(chan *batch, batchesQueued)
	group.Go(func() error {
		defer close(toWork)
		defer close(toWrite)
		return queueBatches(ctx, read, toWork, toWrite)
	})
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			for next := range toWork {
				if err := b.prepare(ctx, share, next); err != nil {
					return err
				}
				close(next.done)
			}
			return nil
		})
	}
	group.Go(func() error {
		for next := range toWrite {
			select {
			case <-next.done:
			case <-ctx.Done():
				return ctx.Err()
			}
			for i, text := range next.texts {
				if err := b.writer.add(next.records[i], text); err != nil {
					return err
				}
				b.written[next.records[i].Key] = true
			}
			b.isIndexing.Store(true)
			b.job.report(source.Progress{Phase: "indexing", Files: len(b.written), TotalFiles: total, Bytes: b.writer.written})
		}
		return ctx.Err() // batches are dropped once it has ended
	})
	return group.Wait()
}

func (st *Store) prepare(ctx context.Context, share limit.Share, b *batch) error {
	meter := share.Meter()
	b.records = make([]record, len(b.texts))
	for i, blob := range b.texts {
		entry, r := b.entries[i], &b.records[i]
		b.texts[i], r.Key, r.Skipped = nil, keyOf(entry), skipReason(entry)
		if blob == nil { // a link whose target is too long to follow
			continue
		}
		if source.BlobID(blob) != entry.ID {
			return source.Outage("a fetched blob does not match its id")
		}
		if entry.Type == source.TypeSymlink {
			r.Target = string(blob)
			continue
		}
		decoded, err := source.Decode(entry.Path, blob)
		if err != nil {
			r.Skipped = source.ReasonOf(err)
			continue
		}
		err = meter.Step(ctx, len(blob) > largeBlobBytes, func() {
			secrets := st.redactor.Scan(entry.Path, decoded.Text)
			b.texts[i] = source.Hide(decoded.Text, secrets)
			r.Content = Content{Encoding: decoded.Encoding, Lines: source.CountLines(b.texts[i]), Redactions: len(secrets)}
			r.LooksDerived = filekind.LooksDerived(entry.Path, b.texts[i])
		})
		if err != nil {
			return err
		}
	}
	return nil
}
