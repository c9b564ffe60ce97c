package rank

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/filekind"
)

const (
	batchFiles      = 256     // analysed in parallel
	segmentPostings = 8 << 20 // eight bytes each until they are compressed
	segmentFiles    = 1 << 23 // with a batch more, still fits a posting
	maxSmallLayers  = 8       // of less than a batch, before their files are indexed together
)

// A Corpus is a fixed list of files, safe for concurrent use.
type Corpus interface {
	Len() int
	Path(i int) string
	// Text is UTF-8, or nil for a file that is ranked by path alone. It is not retained.
	Text(i int) []byte
}

// An Index ranks the files of one Corpus. It never changes once built, and may share segments with others.
type Index struct {
	layers     []layer
	identities []uint64
	kinds      []filekind.Kind
	lengths    []uint32
	words      float64 // in all files
}

// A layer is a segment as one index uses it.
type layer struct {
	*segment
	// files gives the corpus's number for each file of the segment, or absent.
	files []int32
}

const absent = -1

// Build indexes the corpus, and reads only the files that an earlier index, which may be nil, does not have. Files have the same
// identity if their path and text are the same. The answers are those of an index built from nothing. It fails only when ctx ends.
func Build(ctx context.Context, c Corpus, identities []uint64, earlier *Index) (*Index, error) {
	x := newIndex(c.Len())
	if x.identities = identities; earlier != nil {
		x.inherit(earlier)
	}
	analyzers := sync.Pool{New: func() any { return newAnalyzer() }}
	return x.complete(ctx, segmentPostings, func(i int) document {
		a := analyzers.Get().(*analyzer)
		defer analyzers.Put(a)
		return a.analyze(c.Path(i), c.Text(i))
	})
}

func newIndex(files int) *Index {
	return &Index{kinds: make([]filekind.Kind, files), lengths: make([]uint32, files)}
}

// inherit takes over the layers of an earlier index, but not those that are mostly stale, nor the smallest if there are many.
func (x *Index) inherit(earlier *Index) {
	numbers := make(map[uint64]int32, len(x.identities))
	for file, identity := range x.identities {
		numbers[identity] = int32(file)
	}
	for _, old := range earlier.layers {
		kept, present := layer{old.segment, slices.Repeat([]int32{absent}, len(old.files))}, 0
		for i, before := range old.files {
			if before == absent {
				continue
			}
			if now, isPresent := numbers[earlier.identities[before]]; isPresent {
				kept.files[i], x.kinds[now], x.lengths[now] = now, earlier.kinds[before], earlier.lengths[before]
				present++
			}
		}
		if 2*present >= len(kept.files) {
			x.layers = append(x.layers, kept)
		}
	}
	slices.SortStableFunc(x.layers, func(a, b layer) int { return len(b.files) - len(a.files) })
	firstSmall := slices.IndexFunc(x.layers, func(l layer) bool { return len(l.files) < batchFiles })
	if firstSmall >= 0 && len(x.layers)-firstSmall >= maxSmallLayers {
		x.layers = x.layers[:firstSmall]
	}
}

// complete adds layers for the files that are in none.
func (x *Index) complete(ctx context.Context, maxPostings int, analyze func(file int) document) (*Index, error) {
	var pending [256][]posting
	var files []int32
	postings := 0
	for rest := x.unindexed(); len(rest) > 0; {
		batch := make([]document, min(batchFiles, len(rest)))
		if err := inParallel(ctx, len(batch), func(i int) { batch[i] = analyze(int(rest[i])) }); err != nil {
			return nil, err
		}
		for i, d := range batch {
			x.kinds[rest[i]], x.lengths[rest[i]] = d.kind, d.length
			for j, t := range d.terms {
				pending[t>>24] = append(pending[t>>24], posting(t)<<32|posting(len(files))<<8|posting(d.usages[j]))
			}
			files, postings = append(files, rest[i]), postings+len(d.terms)
		}
		if rest = rest[len(batch):]; len(rest) == 0 || postings >= maxPostings || len(files) >= segmentFiles {
			g := &segment{}
			err := inParallel(ctx, len(pending), func(i int) { g.shards[i], pending[i] = encode(pending[i]), pending[i][:0] })
			if err != nil {
				return nil, err
			}
			x.layers, files, postings = append(x.layers, layer{g, files}), nil, 0
		}
	}
	for _, length := range x.lengths {
		x.words += float64(length)
	}
	return x, nil
}

func (x *Index) unindexed() (files []int32) {
	isIndexed := make([]bool, len(x.kinds))
	for _, l := range x.layers {
		for _, file := range l.files {
			if file != absent {
				isIndexed[file] = true
			}
		}
	}
	for file, is := range isIndexed {
		if !is {
			files = append(files, int32(file))
		}
	}
	return files
}

func inParallel(ctx context.Context, n int, do func(i int)) error {
	var next atomic.Int64
	var workers task.Group
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() error {
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				do(i)
			}
			return ctx.Err()
		})
	}
	return cmp.Or(workers.Wait(), ctx.Err())
}

// Bytes returns the heap that the index holds.
func (x *Index) Bytes() int {
	total := cap(x.kinds) + 4*cap(x.lengths) + 8*cap(x.identities)
	for _, l := range x.layers {
		total += int(unsafe.Sizeof(*l.segment)) + 4*cap(l.files)
		for _, s := range &l.shards {
			total += 4*cap(s.terms) + 4*cap(s.ends) + cap(s.data)
		}
	}
	return total
}
