package clone

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Holders returns all the files that have each of some words, in the order of their paths. What is generated or copied in is left out.
func (c *Clone) Holders(ctx context.Context, sought []string) (map[string][]string, error) {
	var lengths [256]uint64 // for each first byte, a bit for each length that is sought
	indexes := map[string]int{}
	for i, word := range sought {
		indexes[word] = i
		lengths[word[0]] |= 1 << min(len(word), 63)
	}
	var mu sync.Mutex
	holders := map[string][]string{}
	files := slices.DeleteFunc(c.searched(), func(e source.Entry) bool { return filekind.OfPath(e.Path) == filekind.Derived })
	err := c.sweepAll(ctx, files, func(_ int, entry source.Entry, text []byte) bool {
		if isBinary(text) || filekind.LooksDerived(entry.Path, text) {
			return true
		}
		has := map[int]bool{}
		for start, end := range words(text) {
			if lengths[text[start]]>>min(end-start, 63)&1 == 0 {
				continue
			}
			if i, isSought := indexes[string(text[start:end])]; isSought {
				has[i] = true
			}
		}
		mu.Lock()
		defer mu.Unlock()
		for i := range has {
			holders[sought[i]] = append(holders[sought[i]], entry.Path)
		}
		return true
	})
	for _, paths := range holders {
		slices.Sort(paths)
	}
	return holders, err
}

// Skim returns files as they are stored. Their credentials are not hidden, which would take longer than all the rest of a check, so
// nothing may be shown of them but the numbers of their lines.
func (c *Clone) Skim(ctx context.Context, files []source.Entry, room int) (map[string][]byte, error) {
	texts := map[string][]byte{}
	err := c.each(ctx, files, func(entry source.Entry, data []byte) bool {
		if room -= len(data); room >= 0 {
			texts[entry.Path] = bytes.Clone(data)
		}
		return room >= 0
	})
	return texts, err
}

// sweepAll shares some files out among a worker for each core, which calls visit with each of its own until that returns false.
func (c *Clone) sweepAll(ctx context.Context, files []source.Entry, visit func(worker int, entry source.Entry, text []byte) bool) error {
	checkedOut, cores := c.checkedOut(ctx), runtime.GOMAXPROCS(0)
	group, ctx := task.WithContext(ctx)
	for worker := range cores {
		var share []source.Entry
		for i := worker; i < len(files); i += cores {
			share = append(share, files[i])
		}
		group.Go(func() error {
			return c.eachQuickly(ctx, share, checkedOut, func(entry source.Entry, text []byte) bool { return visit(worker, entry, text) })
		})
	}
	return group.Wait()
}

func isBinary(text []byte) bool {
	const sniffed = 8000
	return bytes.IndexByte(text[:min(len(text), sniffed)], 0) >= 0
}
