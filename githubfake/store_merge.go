package githubfake

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// treeMerge is the three trees that go into a merge.
type treeMerge struct{ ancestor, ours, theirs string }

// mergeTrees returns the tree that has the changes of both sides, or ErrConflict. It needs s.updating held.
func (s *store) mergeTrees(ancestor, ours, theirs string) (string, error) {
	switch {
	case ours == ancestor:
		return theirs, nil
	case theirs == ancestor, theirs == ours:
		return ours, nil
	}
	key := treeMerge{ancestor, ours, theirs}
	tree, known := s.mergedTrees[key]
	if !known {
		var err error
		if tree, err = s.runMergeTree(key); err != nil {
			return "", err
		}
		s.mergedTrees[key] = tree
	}
	if tree == "" {
		return "", ErrConflict
	}
	return tree, nil
}

// runMergeTree returns "" for a conflict. It works on a copy of the three trees, because git sets the
// modification time of an object that it writes and already has, even in a followed folder.
func (s *store) runMergeTree(m treeMerge) (tree string, err error) {
	// Before Git 2.40 merge-tree cannot be told the ancestor, so each side gets a commit with that as its parent.
	standIn := func(tree string, parents ...string) (string, error) {
		who := fakeAuthor.at(firstCommitDate)
		return s.writeCommitObject(commit{tree: tree, parents: parents, author: who, committer: who, message: "Merge input"})
	}
	ancestor, ancestorErr := standIn(m.ancestor)
	ours, oursErr := standIn(m.ours, ancestor)
	theirs, theirsErr := standIn(m.theirs, ancestor)
	if err := errors.Join(ancestorErr, oursErr, theirsErr); err != nil {
		return "", err
	}
	scratch := filepath.Join(s.dir, "merge")
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	if err := os.MkdirAll(filepath.Join(scratch, "pack"), 0o700); err != nil {
		return "", err
	}
	pack := gitCommand(s.dir, "pack-objects", "--revs", "--quiet", "--window=0", filepath.Join(scratch, "pack", "inputs"))
	pack.Stdin = strings.NewReader(ours + "\n" + theirs + "\n")
	if _, err := output(pack); err != nil {
		return "", err
	}

	merge := gitCommand(s.dir, "merge-tree", "--write-tree", "--no-messages", ours, theirs)
	merge.Env = append(merge.Env, "GIT_OBJECT_DIRECTORY="+scratch)
	tree, err = output(merge)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	return tree, s.takeLooseObjects(scratch)
}

// takeLooseObjects moves the loose objects of another object folder into the store.
func (s *store) takeLooseObjects(from string) error {
	folders, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, folder := range folders {
		if !isHex(folder.Name()) {
			continue
		}
		source, target := filepath.Join(from, folder.Name()), filepath.Join(s.dir, "objects", folder.Name())
		objects, err := os.ReadDir(source)
		if err := errors.Join(err, os.MkdirAll(target, 0o700)); err != nil {
			return err
		}
		for _, object := range objects {
			if err := os.Rename(filepath.Join(source, object.Name()), filepath.Join(target, object.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

// rebase copies the commits of head that base lacks onto base, and returns the last copy. Each keeps its
// author and message. It reports ErrCannotRebase if one of them conflicts.
func (s *store) rebase(base, head *commit, committer signature) (string, error) {
	originals, err := s.oldestFirst("--no-merges", "--cherry-pick", "--right-only", base.id+"..."+head.id)
	if err != nil {
		return "", err
	}
	tip, tipTree := base.id, base.tree
	for _, original := range originals {
		if len(original.parents) == 0 {
			return "", ErrCannotRebase
		}
		parent, err := s.commit(original.parents[0])
		if err != nil {
			return "", err
		}
		tree, err := s.mergeTrees(parent.tree, tipTree, original.tree)
		switch {
		case errors.Is(err, ErrConflict):
			return "", ErrCannotRebase
		case err != nil:
			return "", err
		case tree == tipTree:
			continue
		}
		copied := commit{tree: tree, parents: []string{tip}, author: original.author, committer: committer, message: original.message}
		if tip, err = s.writeCommitObject(copied); err != nil {
			return "", err
		}
		tipTree = tree
	}
	return tip, nil
}
