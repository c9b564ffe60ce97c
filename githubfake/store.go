package githubfake

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// store is a bare Git repository of the fake's own. Objects never change, so
// whatever was read or written once is then served from memory.
type store struct {
	dir              string
	headers, objects *catFile
	upstream         *catFile // has the refs of a followed folder; may be nil
	headAlias        string   // the ref that stands for upstream's HEAD
	shallowFile      string   // lists where upstream's history is cut, if it exists

	updating    sync.Mutex           // held for the whole of a push
	mergedTrees map[treeMerge]string // "" for a conflict; guarded by updating

	mu        sync.Mutex
	refs      map[string]string
	deleted   map[string]bool    // refs that upstream may still have
	merged    map[string]bool    // refs that a merge moved last
	ancestry  map[[2]string]bool // whether the first commit contains the second
	nonEmpty  bool
	known     map[string]object // headers only
	commits   map[string]*commit
	trees     map[string][]treeEntry
	blobs     map[string][]byte
	blobBytes int
	dropped   map[string]bool
}

func (f *Fake) openStore(content seed) (*store, error) {
	s, err := f.newStore()
	if err != nil {
		return nil, err
	}
	defer s.updating.Unlock()
	err = errors.Join(
		os.MkdirAll(filepath.Join(s.dir, "objects", "info"), 0o700),
		os.Mkdir(filepath.Join(s.dir, "refs"), 0o700),
		os.WriteFile(filepath.Join(s.dir, "config"), []byte("[core]\n\tbare = true\n"), 0o600),
		s.setHead(content.branch),
	)
	if err == nil && content.fill != nil {
		err = content.fill(s)
	}
	return s, err
}

// newStore returns a store with updating held, so that Close waits until it has
// been filled.
func (f *Fake) newStore() (*store, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.isClosed() {
		return nil, errClosed
	}
	var err error
	if f.tempDir == "" {
		if f.tempDir, err = os.MkdirTemp("", "githubfake-"); err != nil {
			return nil, err
		}
	}
	dir, err := os.MkdirTemp(f.tempDir, "*.git")
	if err != nil {
		return nil, err
	}
	s := &store{
		dir:     dir,
		headers: &catFile{dir: dir},
		objects: &catFile{dir: dir, withData: true},
		refs:    map[string]string{},
		deleted: map[string]bool{},
		known:   map[string]object{},
		commits: map[string]*commit{},
		trees:   map[string][]treeEntry{},
		blobs:   map[string][]byte{},
		dropped: map[string]bool{},
		merged:  map[string]bool{},

		ancestry:    map[[2]string]bool{},
		mergedTrees: map[treeMerge]string{},
	}
	s.updating.Lock()
	f.stores = append(f.stores, s)
	return s, nil
}

func (s *store) close() {
	s.updating.Lock()
	defer s.updating.Unlock()
	s.headers.close()
	s.objects.close()
	if s.upstream != nil {
		s.upstream.close()
	}
}

// cached returns cache[id], loading it on a miss. Failures are not remembered,
// since a missing object may yet arrive.
func cached[T any](s *store, cache map[string]T, id string, load func() (T, error)) (value T, err error) {
	s.mu.Lock()
	hit, ok := cache[id]
	dropped := s.dropped[id]
	s.mu.Unlock()
	switch {
	case dropped:
		return value, errMissing
	case ok:
		return hit, nil
	case !isObjectID(id):
		return value, errMissing
	}
	if value, err = load(); err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		cache[id] = value
	}
	return value, err
}

func (s *store) drop(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropped[id] = true
}

// header returns an object's kind and size.
func (s *store) header(id string) (object, error) {
	return cached(s, s.known, id, func() (object, error) { return s.headers.get(id) })
}

func (s *store) read(id string, kind objectKind) ([]byte, error) {
	obj, err := s.objects.get(id)
	if err == nil && obj.kind != kind {
		return nil, errMissing
	}
	return obj.data, err
}

func (s *store) commit(id string) (*commit, error) {
	return cached(s, s.commits, id, func() (*commit, error) {
		data, err := s.read(id, kindCommit)
		return parseCommit(id, data), err
	})
}

func (s *store) tree(id string) ([]treeEntry, error) {
	return cached(s, s.trees, id, func() ([]treeEntry, error) {
		data, err := s.read(id, kindTree)
		if err != nil {
			return nil, err
		}
		return parseTree(data)
	})
}

// blob returns bytes that the caller must not change.
func (s *store) blob(id string) ([]byte, error) {
	return cached(s, s.blobs, id, func() ([]byte, error) {
		data, err := s.read(id, kindBlob)
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.blobBytes += len(data); s.blobBytes > maxCachedBlobBytes {
			clear(s.blobs)
			s.blobBytes = len(data)
		}
		return data, err
	})
}

// find returns the entry at a path under a tree; "" is the tree itself. It
// follows no symbolic link.
func (s *store) find(treeID, path string) (treeEntry, error) {
	entry := treeEntry{mode: modeTree, id: treeID}
	if path == "" {
		return entry, nil
	}
	for name := range strings.SplitSeq(path, "/") {
		if entry.mode != modeTree {
			return treeEntry{}, errMissing
		}
		entries, err := s.tree(entry.id)
		if err != nil {
			return treeEntry{}, err
		}
		i := slices.IndexFunc(entries, func(e treeEntry) bool { return e.name == name })
		if i < 0 {
			return treeEntry{}, errMissing
		}
		entry = entries[i]
	}
	return entry, nil
}
