package githubfake

import (
	"errors"
	"fmt"
	"time"
)

// Head returns the commit at the tip of the default branch, or "" if there is none.
func (r *Repo) Head() string { return r.Tip(r.DefaultBranch()) }

// Tip returns the commit at the tip of a branch, or "" if there is none. If the
// storage fails, it fails as [Fake.MustAddRepo] does.
func (r *Repo) Tip(branch string) string {
	var id string
	r.fake.must(r.update("read", func(s *store) error {
		tip, err := s.tip(branch)
		if tip != nil {
			id = tip.id
		}
		return err
	}))
	return id
}

// GitDir returns the bare repository that holds the content, for reading with
// git until the fake closes. It has a [Folder]'s objects, but not its refs.
func (r *Repo) GitDir() (string, error) {
	s, err := r.store()
	if err != nil {
		return "", fmt.Errorf("githubfake: open %s: %w", r.FullName(), err)
	}
	return s.dir, nil
}

// Push commits changes on a branch and returns the commit's id. A new branch
// starts from the default branch.
func (r *Repo) Push(branch string, changes ...File) (string, error) {
	return r.Commit(branch, "Update files", changes...)
}

// Commit is [Repo.Push] with a commit message.
func (r *Repo) Commit(branch, message string, changes ...File) (string, error) {
	return r.push(branch, changes, func(s *store) (string, error) {
		parent, err := s.tip(branch)
		if parent == nil && err == nil {
			parent, err = s.tip(r.DefaultBranch())
		}
		if err != nil {
			return "", err
		}
		return s.writeCommit(parent, message, changes)
	})
}

// MustPush is Push, but fails as [Fake.MustAddRepo] does.
func (r *Repo) MustPush(branch string, changes ...File) string {
	id, err := r.Push(branch, changes...)
	r.fake.must(err)
	return id
}

// ForcePush replaces a branch's history with one commit of just these files. As
// on GitHub, the old commits can still be read by id; see [Repo.DropCommit].
func (r *Repo) ForcePush(branch string, files ...File) (string, error) {
	return r.push(branch, files, func(s *store) (string, error) {
		return s.writeCommit(nil, "Rewrite history", files)
	})
}

// PushFork commits changes on top of the default branch and moves no ref. Like
// a commit of a fork, it is served by id all the same.
func (r *Repo) PushFork(changes ...File) (id string, err error) {
	err = r.update("push to a fork of", func(s *store) error {
		parent, err := s.tip(r.DefaultBranch())
		if err := errors.Join(checkFiles(changes), err); err != nil {
			return err
		}
		if parent == nil {
			return errors.New("the default branch has no commit")
		}
		// Its own message keeps a later Push of the same changes from having this id.
		id, err = s.writeCommit(parent, "Update files in a fork", changes)
		return err
	})
	return id, err
}

// Tag creates a tag at an existing commit, or forces it there.
func (r *Repo) Tag(name, commitID string, annotated bool) error {
	return r.update("tag a commit of", func(s *store) error {
		ref := "refs/tags/" + name
		if badRef.MatchString(ref) {
			return fmt.Errorf("%q is not a valid tag name", name)
		}
		target, err := s.commit(commitID)
		if err != nil {
			return fmt.Errorf("commit %q: %w", commitID, err)
		}
		id := target.id
		if annotated {
			id, err = s.writeObject(kindTag, fmt.Appendf(nil, "object %s\ntype commit\ntag %s\ntagger %s\n\n%s\n",
				id, name, fakeAuthor.at(target.committer.Date).header(), name))
			if err != nil {
				return err
			}
		}
		return s.setRef(ref, id)
	})
}

// DeleteBranch removes a branch other than the default. Its commits can still
// be read by id.
func (r *Repo) DeleteBranch(name string) error {
	return r.update("delete a branch of", func(s *store) error {
		if name == r.DefaultBranch() {
			return fmt.Errorf("%q is the default branch", name)
		}
		if _, err := s.ref(branchRef(name)); err != nil {
			return fmt.Errorf("branch %q: %w", name, err)
		}
		return s.deleteRef(branchRef(name))
	})
}

// RenameBranch renames a branch other than the default. As on GitHub, only the branches API redirects from the old name.
func (r *Repo) RenameBranch(name, to string) error {
	return r.update("rename a branch of", func(s *store) error {
		if name == r.DefaultBranch() {
			return fmt.Errorf("%q is the default branch", name)
		}
		tip, err := s.ref(branchRef(name))
		if err != nil {
			return fmt.Errorf("branch %q: %w", name, err)
		}
		if err := s.setRef(branchRef(to), tip); err != nil {
			return err
		}
		r.fake.locked(func() {
			renamed := map[string]string{}
			for old, later := range r.state.renamedBranches {
				if later == name {
					later = to
				}
				renamed[old] = later
			}
			renamed[name] = to
			r.state.renamedBranches = renamed
		})
		return s.deleteRef(branchRef(name))
	})
}

// SetBranch creates a branch at an existing commit, or forces it there.
func (r *Repo) SetBranch(branch, commitID string) error {
	_, err := r.push(branch, nil, func(s *store) (string, error) {
		if _, err := s.commit(commitID); err != nil {
			return "", fmt.Errorf("commit %q: %w", commitID, err)
		}
		return commitID, nil
	})
	return err
}

// SetDefaultBranch makes a branch the default. It must exist, unless the
// repository is empty.
func (r *Repo) SetDefaultBranch(branch string) error {
	return r.update("set the default branch of", func(s *store) error {
		tip, err := s.tip(branch)
		if err := errors.Join(checkBranch(branch), err); err != nil {
			return err
		}
		if tip == nil && !s.empty() {
			return fmt.Errorf("no branch %q", branch)
		}
		r.fake.locked(func() { r.state.defaultBranch = branch })
		return s.setHead(branch)
	})
}

// DropCommit makes a commit unknown to the APIs, as if GitHub had collected it
// after a force-push.
func (r *Repo) DropCommit(commitID string) error {
	return r.update("drop a commit of", func(s *store) error {
		if _, err := s.commit(commitID); err != nil {
			return fmt.Errorf("commit %q: %w", commitID, err)
		}
		s.drop(commitID)
		return nil
	})
}

// push points branch at the commit that build returns.
func (r *Repo) push(branch string, files []File, build func(*store) (string, error)) (id string, err error) {
	err = r.update("push to", func(s *store) error {
		if err := errors.Join(checkBranch(branch), checkFiles(files)); err != nil {
			return err
		}
		if id, err = build(s); err != nil {
			return err
		}
		r.fake.locked(func() { r.state.pushed = time.Now() })
		return s.setRef(branchRef(branch), id)
	})
	return id, err
}

// update runs do while no other update of the repository does. Open pull requests follow their branches
// before it, for what a followed folder has gained, and after it.
func (r *Repo) update(action string, do func(*store) error) error {
	s, err := r.store()
	if err == nil {
		s.updating.Lock()
		defer s.updating.Unlock()
		err = errClosed
		if !r.fake.isClosed() {
			err = r.followPulls(s)
		}
		if err == nil {
			err = errors.Join(do(s), r.followPulls(s))
		}
	}
	if err != nil {
		return fmt.Errorf("githubfake: %s %s: %w", action, r.FullName(), err)
	}
	return nil
}
