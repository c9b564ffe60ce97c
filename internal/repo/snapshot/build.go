package snapshot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/groundplan/groundplan/internal/base/gitcmd"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const buildTimeout = 15 * time.Minute

// builder makes one commit's snapshot.
type builder struct {
	*Store
	access source.Access
	job    *job
	name   string
	// held are the repository's segments. They stay mapped, so the snapshot is whole even if some are removed meanwhile.
	held         []*segment
	work, gitDir string
	// writer makes the new segments, and written are the blobs that it has been given.
	writer  *writer
	written map[blobKey]bool
	// isIndexing is set once progress is told in files, and no longer in bytes fetched.
	isIndexing atomic.Bool
}

// open returns a commit's snapshot if all of it is on disk.
func (st *Store) open(name string) (*Snapshot, error) {
	tree, err := st.readList(name)
	if err != nil {
		return nil, err
	}
	segments, err := st.openSegments(filepath.Dir(name))
	if err != nil {
		return nil, err
	}
	defer st.releaseSegments(segments)
	s, err := assemble(name, tree, segments)
	if err == nil {
		st.adopt(s)
	}
	return s, err
}

// build fetches what the repository's segments lack of a commit, in a folder of its own, and publishes the result.
func (st *Store) build(ctx context.Context, access source.Access, name string, job *job) (_ *Snapshot, err error) {
	ctx, cancel := context.WithTimeout(ctx, buildTimeout)
	defer cancel()
	if err := os.MkdirAll(st.options.Dir, 0o700); err != nil {
		return nil, err
	}
	known, _ := st.outgrown.Get(name)
	if err := st.requireRoom(ctx, known); err != nil {
		return nil, err
	}
	st.makeRoom(ctx, 0, fetchRoom)
	work, removeWork, err := st.newWork()
	if err != nil {
		return nil, err
	}
	defer removeWork()
	b := &builder{Store: st, access: access, job: job, name: name, work: work, gitDir: filepath.Join(work, "git")}
	b.writer, b.written = &writer{work: work, repository: filepath.Dir(name)}, map[blobKey]bool{}
	defer b.writer.abandon()
	if b.held, err = st.openSegments(filepath.Dir(name)); err != nil {
		return nil, err
	}
	defer func() { st.releaseSegments(b.held) }()
	job.report(source.Progress{Phase: "fetching"})
	tree, err := b.fetch(ctx)
	if err != nil {
		return nil, err
	}
	missing := b.missing(tree)
	st.makeRoom(ctx, storedBytes(missing), 0)
	err = b.write(ctx, tree, missing)
	if isFull(err) { // so that the pack is not fetched again until there is room for more than was written
		pack := b.packBytes()
		written := measure(work, "").bytes - pack
		st.outgrown.Put(name, pack+max(storedBytes(missing), written+written/8), 0)
	}
	if err != nil {
		return nil, err
	}
	s, err := assemble(name, tree, b.held)
	if err == nil {
		st.adopt(s)
	}
	return s, err
}

// newGitDir gives the builder an empty repository to fetch into. It must have GitHub's hash, which is not the default of Git 3.
func (b *builder) newGitDir(ctx context.Context) error {
	create := gitcmd.New(ctx, b.gitDir, nil, "init", "--quiet", "--bare", "--template=", "--object-format=sha1")
	err := errors.Join(os.RemoveAll(b.gitDir), create.Run())
	if err != nil {
		return fmt.Errorf("git init: %w", err)
	}
	return nil
}

// missing returns one entry for each blob of a tree that is wanted, and in no segment, old or new.
func (b *builder) missing(tree source.Tree) (missing []source.Entry) {
	blobs, listed := finder{segments: b.held}, map[blobKey]bool{}
	for _, entry := range tree {
		if !wanted(entry) {
			continue
		}
		key := keyOf(entry)
		if _, r := blobs.find(key); r == nil && !listed[key] && !b.written[key] {
			missing, listed[key] = append(missing, entry), true
		}
	}
	return missing
}

// write publishes a commit's list and new segments of the missing blobs, which have been fetched. The list goes first, so that
// no text is ever on disk without a commit that accounts for it.
func (b *builder) write(ctx context.Context, tree source.Tree, missing []source.Entry) error {
	err := b.fill(ctx, len(missing), func(ctx context.Context, emit func(source.Entry, []byte)) error {
		return readBlobs(ctx, b.gitDir, missing, emit)
	})
	if err != nil {
		return err
	}
	w := b.writer
	if err := errors.Join(w.finish(), writeList(filepath.Join(b.work, filepath.Base(b.name)), b.name, tree)); err != nil {
		return err
	}
	// While this is held, no merge can take the new segments before they are open.
	release, err := b.tidying.Wait(ctx, w.repository)
	if err != nil {
		return err
	}
	defer release()
	if err := b.publish(b.work, slices.Concat([]string{b.name}, w.finished)...); err != nil {
		return err
	}
	for _, name := range w.finished {
		g, err := b.openSegment(name)
		if err != nil {
			return err
		}
		b.held = append(b.held, g)
	}
	return nil
}
