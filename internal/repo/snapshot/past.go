package snapshot

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/groundplan/groundplan/internal/base/gitcmd"
	"github.com/groundplan/groundplan/internal/repo/past"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// maxPastBytes bounds the pack of a commit's history, and pastTimeout the time for fetching and reading it.
	maxPastBytes = 128 << 20
	pastTimeout  = 2 * time.Minute
	// pastRetry is how long a history that could not be had is not asked for again.
	pastRetry      = 10 * time.Minute
	pastCacheBytes = 32 << 20
)

// knownPast is a commit's history or, without one, when it may be asked for again.
type knownPast struct {
	log     past.Log
	retryAt time.Time
}

// HasPast reports whether Past would return a history.
func (st *Store) HasPast(pin source.Pin) bool {
	known, _ := st.pasts.Get(st.name(pin))
	return known.log != nil
}

// Past returns the commits that led to one, if they are at hand. Otherwise it starts to fetch them in the background, and returns nil.
// Like a snapshot they are shared between accounts, so it may be called only within source.Read.
func (st *Store) Past(access source.Access) past.Log {
	st.mu.Lock()
	defer st.mu.Unlock()
	name := st.name(access.Pin)
	known, _ := st.pasts.Get(name)
	if !st.options.WithHistory || known.log != nil || time.Now().Before(known.retryAt) {
		return known.log
	}
	st.pasts.Put(name, knownPast{retryAt: time.Now().Add(pastRetry)}, 0)
	building := st.jobs[name]
	st.running.Go(func() error {
		st.learnPast(access, building)
		return nil
	})
	return nil
}

// learnPast keeps a commit's history. It lets the build of its snapshot, if there is one, go first, since calls wait for that.
func (st *Store) learnPast(access source.Access, building *job) {
	name := st.name(access.Pin)
	if building != nil {
		<-building.done
		if building.err != nil {
			st.pasts.Remove(name)
			return
		}
	}
	log, err := st.fetchPast(st.lifetime, access)
	if err == nil {
		st.pasts.Put(name, knownPast{log: log}, log.Bytes())
	} else if st.lifetime.Err() == nil {
		st.log.WarnContext(st.lifetime, "a commit's history could not be fetched", "snapshot", name, "error", err)
	}
}

// fetchPast gets the commits and their folders in one fetch, without any file, and keeps only which paths each changed.
func (st *Store) fetchPast(ctx context.Context, access source.Access) (past.Log, error) {
	release, err := st.pastsPerAccount.Wait(ctx, access.Credential.Holder)
	if err != nil {
		return nil, err
	}
	defer release()
	slot, err := st.pastFetches.Wait(ctx, "")
	if err != nil {
		return nil, err
	}
	defer slot()
	ctx, cancel := context.WithTimeout(ctx, pastTimeout)
	defer cancel()
	if free, _ := diskSpace(st.options.Dir); free < 2*maxPastBytes { // no snapshot is evicted for it
		return nil, errors.New("the disk has too little room")
	}
	work, removeWork, err := st.newWork()
	if err != nil {
		return nil, err
	}
	defer removeWork()
	b := &builder{Store: st, access: access, job: &job{}, work: work, gitDir: filepath.Join(work, "git")}
	err = b.download(ctx, maxPastBytes, func(ctx context.Context) error { return st.github.FetchHistory(ctx, access, b.gitDir, past.Depth+1) })
	if err != nil {
		return nil, err
	}
	return past.Read(gitcmd.New(ctx, b.gitDir, nil, past.Arguments(access.Commit)...))
}
