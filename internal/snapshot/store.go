package snapshot

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/groundplan/groundplan/internal/cache"
	"github.com/groundplan/groundplan/internal/gitdata"
	"github.com/groundplan/groundplan/internal/limit"
	"github.com/groundplan/groundplan/internal/source"
	"github.com/groundplan/groundplan/internal/telemetry"
)

// How many snapshots are fetched at once.
const (
	BuildsAtOnce     = 4
	BuildsPerAccount = 1
	// BuildsQueued more of one account may wait their turn.
	BuildsQueued = 16
)

// GitHub is what a snapshot needs of GitHub. Its errors are *source.Refusal.
type GitHub interface {
	// Fetch puts the commit alone into the bare repository at gitDir, without blobs above largestBlob.
	Fetch(ctx context.Context, access source.Access, gitDir string, largestBlob int64) error
	Authorize(ctx context.Context, access source.Access) error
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
}

// Store holds a replica's snapshots, which all accounts share.
type Store struct {
	options  Options
	suffix   string
	github   GitHub
	data     *gitdata.Store
	redactor *source.Redactor
	log      *slog.Logger

	lifetime   context.Context
	stop       context.CancelFunc
	running    sync.WaitGroup
	builds     *limit.Slots
	perAccount *limit.Slots
	tooLarge   *cache.Cache[string, error]

	mu     sync.Mutex
	opened map[string]*Snapshot
	jobs   map[string]*job
}

// job opens or builds one snapshot, for everyone who waits.
type job struct {
	credential source.Credential
	progress   atomic.Pointer[source.Progress]
	started    atomic.Bool // false while it is queued
	// shared ends when a second account wants the snapshot, which must not wait for the first one's turn.
	shared   context.Context
	share    context.CancelFunc
	cancel   context.CancelFunc
	done     chan struct{}
	err      error
	waiters  int       // guarded by the store's lock
	snapshot *Snapshot // retained for each waiter
}

func (j *job) report(progress source.Progress) { j.progress.Store(&progress) }

// NewStore returns a store. It touches the disk only when a snapshot is wanted. Its fetches
// have the values of ctx, and end with Close.
func NewStore(ctx context.Context, options Options, github GitHub, data *gitdata.Store, redactor *source.Redactor, log *slog.Logger) *Store {
	variant := sha256.Sum256([]byte(format + options.Variant))
	st := &Store{
		options: options, suffix: fmt.Sprintf("%x.snapshot", variant[:6]), github: github, data: data, redactor: redactor, log: log,
		builds: limit.NewSlots(BuildsAtOnce), perAccount: limit.NewQueuedSlots(BuildsPerAccount, BuildsQueued), tooLarge: cache.New[string, error](1 << 20),
		opened: map[string]*Snapshot{}, jobs: map[string]*job{},
	}
	st.lifetime, st.stop = context.WithCancel(context.WithoutCancel(ctx))
	return st
}

// Close stops the builds and unmaps the snapshots. No call may be running.
func (st *Store) Close() {
	st.stop()
	st.running.Wait()
	st.mu.Lock()
	defer st.mu.Unlock()
	for name := range st.opened {
		st.retire(name)
	}
}

func (st *Store) name(pin source.Pin) string {
	return fmt.Sprintf("%d-%s-%s", pin.Repository.ID, pin.Commit, st.suffix)
}

func (st *Store) path(name string) string { return filepath.Join(st.options.Dir, name) }

// Begin starts making the commit's snapshot in the background, unless there is one.
func (st *Store) Begin(access source.Access) {
	st.mu.Lock()
	defer st.mu.Unlock()
	if name := st.name(access.Pin); st.opened[name] == nil {
		st.jobFor(name, access)
	}
}

// Ready reports whether Read would find the snapshot open.
func (st *Store) Ready(pin source.Pin) bool {
	st.mu.Lock()
	defer st.mu.Unlock()
	return st.opened[st.name(pin)] != nil
}

// Read calls fn with the commit's snapshot. Beside that it asks GitHub whether the account may read
// the commit, and releases no outcome, not even progress, unless GitHub says yes.
func Read[T any](ctx context.Context, st *Store, access source.Access, fn func(context.Context, *Snapshot) (T, error)) (T, error) {
	work, stop := context.WithCancel(ctx)
	defer stop()
	allowed := make(chan error, 1)
	go func() {
		err := st.github.Authorize(ctx, access)
		if allowed <- err; err != nil {
			stop()
		}
	}()
	result, err := use(work, st, access, fn)
	if errors.Is(err, errDamaged) {
		result, err = use(work, st, access, fn)
	}
	if refusal := <-allowed; refusal != nil {
		return *new(T), refusal
	}
	return result, err
}

func use[T any](ctx context.Context, st *Store, access source.Access, fn func(context.Context, *Snapshot) (T, error)) (result T, err error) {
	s, err := st.acquire(ctx, access)
	if err != nil {
		return result, err
	}
	defer st.release(s)
	if s.Guard(func() { result, err = fn(ctx, s) }); s.damaged.Load() {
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
			if s.unchanged(st.path(name)) {
				return s, nil
			}
			st.discard(name, s)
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

// join retains the open snapshot, or else becomes a waiter of its job.
func (st *Store) join(name string, access source.Access) (*Snapshot, *job) {
	st.mu.Lock()
	defer st.mu.Unlock()
	if s := st.opened[name]; s != nil {
		s.users, s.lastUsed = s.users+1, time.Now()
		return s, nil
	}
	j := st.jobFor(name, access)
	j.waiters++
	return nil, j
}

func (st *Store) leave(j *job) {
	st.mu.Lock()
	j.waiters--
	retained := j.snapshot
	st.mu.Unlock()
	if retained != nil {
		st.release(retained)
	}
}

// jobFor needs the lock held.
func (st *Store) jobFor(name string, access source.Access) *job {
	if j := st.jobs[name]; j != nil {
		if j.credential.Holder != access.Credential.Holder {
			j.share()
		}
		return j
	}
	ctx, cancel := context.WithCancel(st.lifetime)
	j := &job{credential: access.Credential, cancel: cancel, done: make(chan struct{})}
	j.shared, j.share = context.WithCancel(ctx)
	j.report(source.Progress{Phase: "queued"})
	st.jobs[name] = j
	st.running.Go(func() {
		defer cancel()
		s, err := st.obtain(ctx, access, name, j)
		st.mu.Lock()
		defer st.mu.Unlock()
		delete(st.jobs, name)
		if j.snapshot, j.err = s, err; err == nil {
			s.users, s.lastUsed, st.opened[name] = j.waiters, time.Now(), s
			st.trimMemory()
		}
		close(j.done)
	})
	return j
}

// obtain opens the snapshot on disk, or builds it if that is absent or damaged.
func (st *Store) obtain(ctx context.Context, access source.Access, name string, j *job) (*Snapshot, error) {
	_ = os.Chtimes(st.path(name), time.Now(), time.Now()) // eviction goes by this once it is closed
	s, err := open(st.path(name), name)
	if err == nil {
		return s, nil
	}
	if !errors.Is(err, fs.ErrNotExist) {
		st.log.WarnContext(ctx, "rebuilding a snapshot", "snapshot", name, "error", err)
	}
	if endTurn, err := st.perAccount.Wait(j.shared, access.Credential.Holder); err == nil {
		defer endTurn()
	} else if errors.Is(err, limit.ErrCrowded) {
		j.started.Store(true) // so that its waiter does not ask again
		return nil, limit.Snapshots.Refuse(ctx, source.Busy("This account has too many commits waiting to be prepared for searching."))
	}
	slot, err := st.builds.Wait(ctx, "")
	if err != nil {
		return nil, err
	}
	defer slot()
	j.started.Store(true)
	ctx, op := telemetry.Start(ctx, telemetry.Snapshot, "build")
	if err = st.build(ctx, access, name, j); err == nil {
		s, err = open(st.path(name), name)
	}
	switch {
	case err == nil:
		op.End(telemetry.OK, false)
		return s, nil
	case source.ReasonOf(err) == source.TooLarge:
		st.tooLarge.Put(name, err, 0)
	case source.ReasonOf(err) == "":
		failure := source.Refuse(source.Failed, "The commit could not be prepared for searching. Try again shortly; get_file_contents still reads it.")
		failure.Cause = err.Error()
		err = failure
	}
	if ctx.Err() != nil {
		op.End("cancelled", false)
	} else {
		op.End(string(source.ReasonOf(err)), source.ReasonOf(err) == source.Failed)
	}
	return nil, err
}

// discard lets go of a snapshot whose file has changed, so that it is checked or built again.
func (st *Store) discard(name string, s *Snapshot) {
	st.mu.Lock()
	if st.opened[name] == s {
		st.retire(name)
		if s.damaged.Load() {
			_ = os.Remove(st.path(name))
		}
	}
	st.mu.Unlock()
	st.release(s)
}
