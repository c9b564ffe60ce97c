package githubfake

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// badRef matches what git check-ref-format refuses.
var badRef = regexp.MustCompile(`[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|/\.|\.lock(/|$)|[/.]$`)

func branchRef(branch string) string { return "refs/heads/" + branch }

func checkBranch(branch string) error {
	if branch == "HEAD" || badRef.MatchString(branchRef(branch)) {
		return fmt.Errorf("%q is not a valid branch name", branch)
	}
	return nil
}

// ref returns the id of the object that a full ref points at.
func (s *store) ref(name string) (string, error) {
	s.mu.Lock()
	id, ok := s.refs[name]
	deleted, merged := s.deleted[name], s.merged[name]
	s.mu.Unlock()
	switch {
	case deleted:
		return "", errMissing
	case !ok:
		return s.upstreamRef(name)
	case merged:
		return s.mergedRef(name, id)
	}
	return id, nil
}

// mergedRef returns the followed folder's tip of a branch if that has the merge, and else the merge. So the
// folder's commits are like pushes, which are accepted only if they lose nothing.
func (s *store) mergedRef(name, merge string) (string, error) {
	theirs, err := s.upstreamRef(name)
	if errors.Is(err, errMissing) {
		return merge, nil
	}
	if err != nil {
		return "", err
	}
	if pulled, err := s.contains(theirs, merge); err != nil || !pulled {
		return merge, err
	}
	return theirs, nil
}

// upstreamRef is ref for the followed folder alone.
func (s *store) upstreamRef(name string) (string, error) {
	switch {
	case s.upstream == nil, !strings.HasPrefix(name, "refs/"), badRef.MatchString(name):
		return "", errMissing
	case name == s.headAlias:
		name = "HEAD"
	}
	obj, err := s.upstream.get(name)
	return obj.id, err
}

// tip returns a branch's commit, or nil if there is no such branch.
func (s *store) tip(branch string) (*commit, error) {
	c, err := s.resolve(branchRef(branch))
	if errors.Is(err, errMissing) {
		return nil, nil //nolint:nilnil // To every caller an unborn branch is an answer.
	}
	return c, err
}

// resolve returns the commit that an id, an abbreviated id or a ref names, with
// or without its refs/, refs/heads/ or refs/tags/.
func (s *store) resolve(rev string) (*commit, error) {
	lower := strings.ToLower(rev)
	if isObjectID(lower) {
		return s.peel(lower)
	}
	for _, prefix := range []string{"", "refs/", "refs/heads/", "refs/tags/"} {
		switch id, err := s.ref(prefix + rev); {
		case err == nil:
			return s.peel(id)
		case !errors.Is(err, errMissing):
			return nil, err
		}
	}
	if len(lower) < 4 || !isHex(lower) {
		return nil, errMissing
	}
	obj, err := s.headers.get(lower)
	if err != nil {
		return nil, err
	}
	return s.peel(obj.id)
}

// peel follows annotated tags to their commit.
func (s *store) peel(id string) (*commit, error) {
	obj, err := s.header(id)
	if err == nil && obj.kind == kindTag {
		obj, err = s.headers.get(id + "^{commit}")
	}
	if err != nil {
		return nil, err
	}
	if obj.kind != kindCommit {
		return nil, errMissing
	}
	return s.commit(obj.id)
}

// empty reports whether nothing was ever committed.
func (s *store) empty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.nonEmpty && s.upstream != nil {
		_, err := s.upstream.get("HEAD")
		if errors.Is(err, errMissing) { // HEAD may be unborn beside other branches
			_, err = runGit(s.upstream.dir, "show-ref", "--quiet", "--heads")
		}
		s.nonEmpty = err == nil
	}
	return !s.nonEmpty
}

// setRef moves a ref, in memory and on disk.
func (s *store) setRef(name, id string) error {
	if !isObjectID(id) {
		return fmt.Errorf("no commit for %s", name)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refs[name], s.nonEmpty = id, true
	delete(s.deleted, name)
	delete(s.merged, name)
	return s.packRefs()
}

// setMergedRef is setRef for a merge, which hides a followed folder's branch only until that has the merge too.
func (s *store) setMergedRef(name, id string) error {
	if err := s.setRef(name, id); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.merged[name] = true
	return nil
}

// deleteRef removes a ref, and hides upstream's of that name.
func (s *store) deleteRef(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.refs, name)
	s.deleted[name] = true
	if s.upstream != nil { // showBranch may have left a loose ref
		if _, err := runGit(s.dir, "update-ref", "-d", name); err != nil {
			return err
		}
	}
	return s.packRefs()
}

// refNames returns what follows prefix in each ref that may exist under it, sorted.
func (s *store) refNames(prefix string) ([]string, error) {
	refs := []string{s.headAlias}
	if s.upstream != nil {
		listing, err := runGit(s.upstream.dir, "for-each-ref", "--format=%(refname)", prefix)
		if err != nil {
			return nil, err
		}
		refs = append(refs, strings.Split(listing, "\n")...)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var names []string
	for _, ref := range slices.AppendSeq(refs, maps.Keys(s.refs)) {
		if name, ok := strings.CutPrefix(ref, prefix); ok && !s.deleted[ref] {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// packRefs needs s.mu held.
func (s *store) packRefs() error {
	var packed []byte
	for _, ref := range slices.Sorted(maps.Keys(s.refs)) {
		packed = fmt.Appendf(packed, "%s %s\n", s.refs[ref], ref)
	}
	return replaceFile(filepath.Join(s.dir, "packed-refs"), packed)
}

func (s *store) setHead(branch string) error {
	return replaceFile(filepath.Join(s.dir, "HEAD"), []byte("ref: "+branchRef(branch)+"\n"))
}

// replaceFile writes a file so that a running git never sees a part of it.
func replaceFile(path string, data []byte) error {
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
