package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/base/telemetry"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// How many snapshots are fetched at once.
const (
	BuildsAtOnce     = 4
	BuildsPerAccount = 1
	// BuildsQueued more of one account may wait for a slot.
	BuildsQueued = 16
)

// job opens or builds one snapshot, for everyone who waits.
type job struct {
	credential source.Credential
	progress   atomic.Pointer[source.Progress]
	started    atomic.Bool // false while it is queued
	// shared ends when a second account wants the snapshot, which must not wait for the first one's slot.
	shared   context.Context
	share    context.CancelFunc
	cancel   context.CancelFunc
	done     chan struct{}
	err      error
	waiters  int       // guarded by the store's lock
	snapshot *Snapshot // retained for each waiter
}

func (j *job) report(progress source.Progress) { j.progress.Store(&progress) }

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
	st.running.Go(func() error {
		defer cancel()
		var s *Snapshot
		err := task.Do(func() (err error) {
			s, err = st.obtain(ctx, access, name, j)
			return err
		})
		st.mu.Lock()
		defer st.mu.Unlock()
		delete(st.jobs, name)
		j.snapshot, j.err = s, err
		if err == nil {
			s.users, s.lastUsed, st.opened[name] = j.waiters, time.Now(), s
			if slices.ContainsFunc(s.segments, func(g *segment) bool { return g.dropped.Load() }) {
				st.retire(name) // it serves those who have waited, and the next call opens it anew
			}
			st.trimMemory()
		}
		close(j.done)
		return nil
	})
	return j
}

// obtain opens the snapshot on disk, or builds it if that is absent or damaged.
func (st *Store) obtain(ctx context.Context, access source.Access, name string, j *job) (*Snapshot, error) {
	_ = os.Chtimes(st.path(name), time.Now(), time.Now()) // eviction goes by this once it is closed
	s, err := st.open(name)
	if err == nil {
		return s, nil
	}
	if !errors.Is(err, fs.ErrNotExist) {
		st.log.WarnContext(ctx, "rebuilding a snapshot", "snapshot", name, "error", err)
	}
	if release, err := st.perAccount.Wait(j.shared, access.Credential.Holder); err == nil {
		defer release()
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
	s, err = st.build(ctx, access, name, j)
	switch {
	case err == nil:
		st.tidySoon(st.repository(access.Repository))
		op.End(telemetry.OK, false)
		return s, nil
	case source.ReasonOf(err) == source.TooLarge:
		st.tooLarge.Put(name, err, 0)
	case source.ReasonOf(err) == "":
		err = st.explainBuild(ctx, err)
	}
	if ctx.Err() != nil {
		op.End("cancelled", false)
	} else {
		op.End(string(source.ReasonOf(err)), source.ReasonOf(err) == source.Failed)
	}
	return nil, err
}

// explainBuild words a failure on this side of the fetch, and tells one that will last from one that may pass.
// It logs it too, since a build in the background has no caller to tell.
func (st *Store) explainBuild(ctx context.Context, err error) *source.Refusal {
	if ctx.Err() == nil {
		if problem := st.problemBehind(ctx, err); problem != nil {
			st.log.ErrorContext(ctx, "a commit could not be prepared for searching", "cause", string(problem.Cause), "error", problem)
			return problem.refusal()
		}
	}
	failure := source.Refuse(source.Failed, "The commit could not be prepared for searching. Try again shortly.").Because(source.NoSnapshot)
	failure.Cause = err.Error()
	return failure
}

// problemBehind returns the problem that made a build fail, or nil. Git's exit status names none, so the machine is checked.
func (st *Store) problemBehind(ctx context.Context, err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	if isFull(err) {
		return &Problem{DiskFull, err}
	}
	if problems := Problems(ctx, st.options.Dir); len(problems) > 0 {
		return problems[0]
	}
	return nil
}
