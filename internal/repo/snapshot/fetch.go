package snapshot

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	watchEvery = 200 * time.Millisecond
	// maxBlobsByID is the most blobs that are asked for by name. For more, GitHub has the whole commit's pack sooner.
	maxBlobsByID = 10_000
)

// fetch returns the commit's entries, and puts at least its missing blobs in the builder's Git folder. Whatever keeps it from
// fetching those alone, the whole commit is tried, and that failure is the one to explain.
func (b *builder) fetch(ctx context.Context) (source.Tree, error) {
	tree, isListed := b.listCheaply(ctx)
	if !isListed {
		return b.fetchWhole(ctx)
	}
	if err := b.admit(tree); err != nil {
		return nil, err
	}
	missing := b.missing(tree)
	if err := b.requireRoom(ctx, storedBytes(missing)); err != nil {
		return nil, err
	}
	if len(missing) == 0 || len(missing) <= maxBlobsByID && b.fetchBlobs(ctx, missing) == nil {
		return tree, nil
	}
	return b.fetchWhole(ctx)
}

// listCheaply lists the commit without fetching it, if the repository has segments that make that worthwhile.
func (b *builder) listCheaply(ctx context.Context) (_ source.Tree, isListed bool) {
	if len(b.held) == 0 {
		return nil, false
	}
	if tree, err := b.readList(b.name); err == nil {
		return tree, true
	}
	var known source.Tree
	if lists := b.filesOf(b.repository(b.access.Repository), listSuffix); len(lists) > 0 {
		known, _ = b.readList(slices.MaxFunc(lists, func(a, b stored) int { return a.lastUsed.Compare(b.lastUsed) }).name)
	}
	tree, err := b.data.View(b.access).TreeBeside(ctx, b.access.Commit, known, b.options.Limits.Files)
	// JSON cannot carry a name that is not UTF-8, and only Git's own listing is held to the limit on a path.
	return tree, err == nil && !slices.ContainsFunc(tree, func(e source.Entry) bool {
		return strings.Contains(e.Path, string(utf8.RuneError)) || len(e.Path) > maxPathBytes/2
	})
}

// admit refuses a tree that is over the limits, or could never fit the disk's budget.
func (st *Store) admit(tree source.Tree) error {
	budget := st.options.Limits.budget()
	for _, entry := range tree {
		if err := budget.spend(entry); err != nil {
			return err
		}
	}
	if storedBytes(tree) > st.options.DiskBytes {
		return source.Refuse(source.TooLarge,
			"The commit does not fit GROUNDPLAN_SNAPSHOT_DISK, so it cannot be searched.").Because(source.NoSnapshot)
	}
	return nil
}

func (b *builder) fetchBlobs(ctx context.Context, entries []source.Entry) error {
	ids := make([]source.ObjectID, len(entries))
	for i, entry := range entries {
		ids[i] = entry.ID
	}
	slices.Sort(ids)
	return b.download(ctx, b.options.Limits.Bytes, func(ctx context.Context) error {
		return b.github.FetchBlobs(ctx, b.access, b.gitDir, slices.Compact(ids))
	})
}

// fetchWhole downloads the commit, and stops as soon as it is seen to be over a limit: by the size of the
// pack, or by GitHub's own listing, which shows what a small pack would expand to. Unless the disk has room
// for any commit, the download waits for that listing to show that this one fits.
func (b *builder) fetchWhole(ctx context.Context) (source.Tree, error) {
	group, groupCtx := task.WithContext(ctx)
	fetched := make(chan struct{})
	download := func() error {
		defer close(fetched)
		return b.download(groupCtx, b.options.Limits.Bytes, func(ctx context.Context) error {
			return b.github.Fetch(ctx, b.access, b.gitDir, source.MaxTextBytes)
		})
	}
	roomy := b.roomForAnyCommit()
	if roomy {
		group.Go(download)
	}
	var listed source.Tree
	group.Go(func() error {
		// If the listing fails, the same limits are applied to what was fetched.
		listed, _, _ = b.data.View(b.access).Whole(groupCtx, b.access.Commit)
		if err := b.admit(listed); err != nil {
			return err
		}
		if roomy {
			return b.fillFromArrivingPack(groupCtx, b.missing(listed), fetched)
		}
		if err := b.requireRoom(groupCtx, storedBytes(listed)); err != nil {
			return err
		}
		return download()
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	tree, err := listTree(ctx, b.gitDir, b.access.Commit, b.options.Limits)
	if err != nil {
		return nil, err
	}
	for i, entry := range tree {
		if entry.Type == source.TypeFile && entry.Size == nil { // the filter left it out
			known, _ := listed.Find(entry.Path)
			tree[i].Size = known.Size
		}
	}
	return tree, b.admit(tree)
}

// fillFromArrivingPack writes as many of the missing blobs as can be had without waiting for Git. fetched is closed when Git has ended.
func (b *builder) fillFromArrivingPack(ctx context.Context, missing []source.Entry, fetched <-chan struct{}) error {
	b.makeRoom(ctx, storedBytes(missing), 0)
	return b.fill(ctx, len(missing), func(ctx context.Context, emit func(source.Entry, []byte)) error {
		pack := &arrivingPack{ctx: ctx, gitDir: b.gitDir, fetched: fetched}
		defer pack.close()
		readPackedBlobs(pack, missing, emit)
		return nil
	})
}

// download runs a fetch into an empty Git folder, reports its progress, and ends it if the pack outgrows a limit.
func (b *builder) download(ctx context.Context, mostBytes int64, fetch func(context.Context) error) error {
	if err := b.newGitDir(ctx); err != nil {
		return err
	}
	group, ctx := task.WithContext(ctx)
	fetched := make(chan struct{})
	group.Go(func() error {
		defer close(fetched)
		return fetch(ctx)
	})
	group.Go(func() error {
		for tick := time.Tick(watchEvery); ; {
			select {
			case <-fetched:
				return nil
			case <-tick:
			}
			received := b.packBytes()
			if received > mostBytes {
				return b.options.Limits.exceeded()
			}
			if !b.isIndexing.Load() {
				b.job.report(source.Progress{Phase: "fetching", Bytes: received})
			}
		}
	})
	return group.Wait()
}

func (b *builder) packBytes() int64 { return measure(b.gitDir, "objects/pack").bytes }
