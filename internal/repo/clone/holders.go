package clone

import (
	"bytes"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Holders returns all the files that have each of some words, in the order of their paths. What is generated or copied in is left out.
func (c *Clone) Holders(ctx context.Context, sought []string) (map[string][]string, error) {
	var lengths [256]uint64 // for each first byte, a bit for each length that is sought
	indexes, shortest := map[string]int{}, math.MaxInt
	for i, word := range sought {
		indexes[word], shortest = i, min(shortest, len(word))
		lengths[word[0]] |= 1 << min(len(word), 63)
	}
	var mu sync.Mutex
	holders := map[string][]string{}
	err := c.sweepAll(ctx, c.searched(filekind.Prose), func(_ int, entry source.Entry, text []byte) bool {
		has := map[int]bool{}
		for start, end := range words(text, shortest) {
			if lengths[text[start]]>>min(end-start, 63)&1 == 0 {
				continue
			}
			if i, isSought := indexes[string(text[start:end])]; isSought {
				has[i] = true
			}
		}
		if len(has) == 0 || filekind.LooksDerived(entry.Path, text) {
			return true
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
