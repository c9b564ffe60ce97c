package snapshot

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/groundplan/groundplan/internal/base/cache"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/rank"
	"github.com/groundplan/groundplan/internal/repo/redact"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// GitHub is what a snapshot needs of GitHub. Its errors are *source.Refusal.
type GitHub interface {
	// Fetch puts the commit alone into the bare repository at gitDir, without blobs above largestBlob.
	Fetch(ctx context.Context, access source.Access, gitDir string, largestBlob int64) error
	// FetchBlobs puts some blobs of the commit into it, and nothing else.
	FetchBlobs(ctx context.Context, access source.Access, gitDir string, ids []source.ObjectID) error
	// FetchHistory puts so many generations of commits into it, with their folders and without any file.
	FetchHistory(ctx context.Context, access source.Access, gitDir string, depth int) error
}

// Options configure a Store.
type Options struct {
	Dir string
	// Variant is whatever else decides a snapshot's content: the GitHub host and the redaction rules.
	Variant     string
	Limits      Limits
	DiskBytes   int64
	MemoryBytes int64
	// Patience is how long a call waits for a snapshot before it answers "preparing".
	Patience time.Duration
	// Processor paces a build, as work of the account that asked for it first.
	Processor *limit.Processor
	// WithHistory has each commit's history fetched too.
	WithHistory bool
}

// Store holds a replica's snapshots, which all accounts share.
type Store struct {
	options  Options
	variant  string
	github   GitHub
	data     *gitdata.Store
	redactor *redact.Redactor
	log      *slog.Logger

	lifetime   context.Context
	stop       context.CancelFunc
	running    task.Group
	builds     *limit.Slots
	perAccount *limit.Slots
	tidying    *limit.Slots                      // by repository
	rankings   *cache.Cache[string, *rank.Index] // the last word index of a repository
	tooLarge   *cache.Cache[string, error]
	outgrown   *cache.Cache[string, int64] // the bytes that a build needs, if it has run out of room before

	pasts                        *cache.Cache[string, knownPast]
	pastFetches, pastsPerAccount *limit.Slots

	mu       sync.Mutex
	opened   map[string]*Snapshot
	segments map[string]*segment // those that are in use
	jobs     map[string]*job
}

// NewStore returns a store. It touches the disk only when a snapshot is wanted. Its fetches
// have the values of ctx, and end with Close.
func NewStore(
	ctx context.Context, options Options, github GitHub, data *gitdata.Store, redactor *redact.Redactor, log *slog.Logger,
) *Store {
	variant := sha256.Sum256([]byte(format + options.Variant))
	st := &Store{
		options: options, variant: fmt.Sprintf("%x", variant[:6]), github: github, data: data, redactor: redactor, log: log,
		builds: limit.NewSlots(BuildsAtOnce), perAccount: limit.NewQueuedSlots(BuildsPerAccount, BuildsQueued),
		tidying: limit.NewSlots(1), rankings: cache.New[string, *rank.Index](int(options.MemoryBytes / 4)),
		tooLarge: cache.New[string, error](1 << 20),
		outgrown: cache.New[string, int64](1 << 20),
		pasts:    cache.New[string, knownPast](pastCacheBytes), pastFetches: limit.NewSlots(BuildsAtOnce / 2),
		pastsPerAccount: limit.NewQueuedSlots(BuildsPerAccount, BuildsQueued),
		opened:          map[string]*Snapshot{}, segments: map[string]*segment{}, jobs: map[string]*job{},
	}
	st.lifetime, st.stop = context.WithCancel(context.WithoutCancel(ctx))
	return st
}

// Close stops the builds and unmaps the snapshots. No call may be running.
func (st *Store) Close() {
	st.stop()
	_ = st.running.Wait() // each build has reported its own failure
	st.mu.Lock()
	defer st.mu.Unlock()
	for name := range st.opened {
		st.retire(name)
	}
}

// repository is the name of a repository's folder.
func (st *Store) repository(r source.Repository) string {
	return fmt.Sprintf("%d-%s", r.ID, st.variant)
}

// name is that of a commit's list, and of its snapshot.
func (st *Store) name(pin source.Pin) string {
	return filepath.Join(st.repository(pin.Repository), string(pin.Commit)+listSuffix)
}

// Begin starts making the commit's snapshot in the background, unless there is one, and then fetches its history.
func (st *Store) Begin(access source.Access) {
	st.mu.Lock()
	if name := st.name(access.Pin); st.opened[name] == nil {
		st.jobFor(name, access)
	}
	st.mu.Unlock()
	st.Past(access)
}

// Ready reports whether Read would find the snapshot open.
func (st *Store) Ready(pin source.Pin) bool {
	st.mu.Lock()
	defer st.mu.Unlock()
	return st.opened[st.name(pin)] != nil
}

// Read calls fn with the commit's snapshot, and has GitHub asked meanwhile whether the caller may read it.
func Read[T any](ctx context.Context, st *Store, access source.Access, fn func(context.Context, *Snapshot) (T, error)) (T, error) {
	access.AskAhead()
	result, err := use(ctx, st, access, fn)
	if errors.Is(err, errDamaged) {
		return use(ctx, st, access, fn)
	}
	return result, err
}

func use[T any](
	ctx context.Context, st *Store, access source.Access, fn func(context.Context, *Snapshot) (T, error),
) (result T, err error) {
	s, err := st.acquire(ctx, access)
	if err != nil {
		return result, err
	}
	defer st.release(s)
	s.Guard(func() { result, err = fn(ctx, s) })
	if s.damaged.Load() {
		return *new(T), errDamaged
	}
	return result, err
}

// acquire returns the snapshot, retained. If another credential's fetch of it fails, it tries its own.
func (st *Store) acquire(ctx context.Context, access source.Access) (*Snapshot, error) {
	name := st.name(access.Pin)
	patience := time.NewTimer(st.options.Patience)
	defer patience.Stop()
	for {
		if refusal, known := st.tooLarge.Get(name); known {
			return nil, refusal
		}
		s, j := st.join(name, access)
		if s != nil {
			if st.isSound(s) {
				return s, nil
			}
			st.release(s)
			continue
		}
		select {
		case <-j.done:
		case <-patience.C:
			st.leave(j)
			return nil, source.StillPreparing(*j.progress.Load())
		case <-ctx.Done():
			st.leave(j)
			return nil, ctx.Err()
		}
		if j.err == nil || j.credential.Reveal() == access.Credential.Reveal() && j.started.Load() || st.lifetime.Err() != nil {
			return j.snapshot, j.err
		}
	}
}

// isSound reports whether a snapshot's files are still those that were checked. If not, it closes the snapshot, and has the
// segments in doubt checked again.
func (st *Store) isSound(s *Snapshot) bool {
	damaged := s.damaged.Load()
	doubtful := slices.DeleteFunc(slices.Clone(s.segments), func(g *segment) bool { return !damaged && g.unchanged(st.path(g.Name)) })
	if _, err := os.Stat(st.path(s.name)); err == nil && len(doubtful) == 0 {
		return true
	}
	st.mu.Lock()
	defer st.mu.Unlock()
	for _, g := range doubtful {
		st.drop(g)
	}
	if st.opened[s.name] == s {
		st.retire(s.name)
	}
	return false
}
