package githubfake

import (
	"bytes"
	"compress/zlib"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// Commits have a fixed author and predictable dates, so that the same pushes
// give the same ids on every run.
var (
	fakeAuthor      = signature{Name: "GitHub Fake", Email: "githubfake@example.com"}
	firstCommitDate = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
)

// gitHubCommitter commits the merges of pull requests.
var gitHubCommitter = signature{Name: "GitHub", Email: "noreply@github.com"}

// writeCommit commits changes on top of parent, which may be nil.
func (s *store) writeCommit(parent *commit, message string, changes []File) (string, error) {
	var parents []string
	base, date := "", firstCommitDate
	if parent != nil {
		base, parents, date = parent.tree, []string{parent.id}, parent.committer.Date.Add(time.Minute)
	}
	tree, err := s.writeTree(base, changes)
	if err != nil {
		return "", err
	}
	who := fakeAuthor.at(date)
	return s.writeCommitObject(commit{tree: tree, parents: parents, author: who, committer: who, message: message})
}

// writeCommitObject writes a commit of a tree that exists, and returns its id.
func (s *store) writeCommitObject(c commit) (string, error) {
	data := fmt.Appendf(nil, "tree %s\n", c.tree)
	for _, parent := range c.parents {
		data = fmt.Appendf(data, "parent %s\n", parent)
	}
	return s.writeObject(kindCommit, fmt.Appendf(data, "author %s\ncommitter %s\n\n%s\n", c.author.header(), c.committer.header(), c.message))
}

// writeTree applies changes, in order, to the tree base ("" for none).
func (s *store) writeTree(base string, changes []File) (string, error) {
	entries := map[string]treeEntry{}
	if base != "" {
		existing, err := s.tree(base)
		if err != nil {
			return "", err
		}
		for _, entry := range existing {
			entries[entry.name] = entry
		}
	}
	below := map[string][]File{}
	for _, file := range changes {
		name, rest, nested := strings.Cut(file.Path, "/")
		if nested {
			file.Path = rest
			below[name] = append(below[name], file)
			continue
		}
		delete(below, name)
		if err := s.apply(entries, file); err != nil {
			return "", err
		}
	}
	for name, files := range below {
		subtree := ""
		if entries[name].mode == modeTree {
			subtree = entries[name].id
		}
		id, err := s.writeTree(subtree, files)
		switch {
		case err != nil:
			return "", err
		case id != objectID(kindTree, nil):
			entries[name] = treeEntry{name: name, mode: modeTree, id: id}
		case subtree != "": // Git keeps no empty folder
			delete(entries, name)
		}
	}
	return s.writeObject(kindTree, encodeTree(entries))
}

func (s *store) apply(entries map[string]treeEntry, file File) (err error) {
	if file.Mode == Deleted {
		delete(entries, file.Path)
		return nil
	}
	id := file.Content
	if file.Mode != Submodule {
		id, err = s.writeObject(kindBlob, []byte(file.Content))
	}
	entries[file.Path] = treeEntry{name: file.Path, mode: gitModes[file.Mode], id: id}
	return err
}

func encodeTree(entries map[string]treeEntry) []byte {
	sortKey := func(e treeEntry) string {
		if e.mode == modeTree {
			return e.name + "/"
		}
		return e.name
	}
	var data []byte
	for _, e := range slices.SortedFunc(maps.Values(entries), func(a, b treeEntry) int {
		return strings.Compare(sortKey(a), sortKey(b))
	}) {
		data = fmt.Appendf(data, "%s %s\x00", strings.TrimPrefix(string(e.mode), "0"), e.name)
		data, _ = hex.AppendDecode(data, []byte(e.id)) // ids come from Git or objectID, or were checked
	}
	return data
}

// A compressor costs more to make than a small file does to compress.
var compressors = sync.Pool{New: func() any { return zlib.NewWriter(nil) }}

// writeObject writes a loose object directly, which spares a process for each.
func (s *store) writeObject(kind objectKind, data []byte) (string, error) {
	id := objectID(kind, data)
	var packed bytes.Buffer
	z, _ := compressors.Get().(*zlib.Writer)
	defer compressors.Put(z)
	z.Reset(&packed)
	_, _ = z.Write(objectHeader(kind, len(data))) // writing to a buffer cannot fail
	_, _ = z.Write(data)
	_ = z.Close()

	dir := filepath.Join(s.dir, "objects", id[:2])
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	if err := replaceFile(filepath.Join(dir, id[2:]), packed.Bytes()); err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.known[id] = object{id: id, kind: kind, size: len(data)}
	delete(s.dropped, id)
	return id, nil
}
