package githubfake

import (
	"errors"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// git runs git on the store, with history ending where a shallow upstream's does.
func (s *store) git(args ...string) (string, error) {
	cmd := gitCommand(s.dir, args...)
	if s.shallowFile != "" {
		cmd.Env = append(cmd.Env, "GIT_SHALLOW_FILE="+s.shallowFile)
	}
	return output(cmd)
}

// revList returns the ids that git rev-list prints.
func (s *store) revList(args ...string) ([]string, error) {
	out, err := s.git(append([]string{"rev-list"}, args...)...)
	return strings.Fields(out), err
}

// oldestFirst returns the commits that git rev-list selects, each after its parents.
func (s *store) oldestFirst(selection ...string) ([]*commit, error) {
	ids, err := s.revList(slices.Concat([]string{"--reverse", "--topo-order"}, selection, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	commits := make([]*commit, len(ids))
	for i, id := range ids {
		if commits[i], err = s.commit(id); err != nil {
			return nil, err
		}
	}
	return commits, nil
}

// contains reports whether a commit is tip or in its history.
func (s *store) contains(tip, id string) (bool, error) {
	key := [2]string{tip, id}
	s.mu.Lock()
	found, known := s.ancestry[key]
	s.mu.Unlock()
	if known {
		return found, nil
	}
	common, err := s.mergeBase(tip, id)
	if err != nil && !errors.Is(err, errMissing) {
		return false, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ancestry[key] = err == nil && common.id == id
	return s.ancestry[key], nil
}

// mergeBase returns errMissing for unrelated histories.
func (s *store) mergeBase(a, b string) (*commit, error) {
	id, err := s.git("merge-base", a, b)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return nil, errMissing
	}
	if err != nil {
		return nil, err
	}
	return s.commit(id)
}

// blameRange is a run of lines, counted from one, that one commit last changed.
type blameRange struct {
	first, last int
	commit      *commit
}

// blame returns a file's ranges in order, or errMissing if path is no file.
func (s *store) blame(at *commit, path string) ([]blameRange, error) {
	entry, err := s.find(at.tree, path)
	if err != nil {
		return nil, err
	}
	if entry.mode.kind() != kindBlob {
		return nil, errMissing
	}
	out, err := s.git("blame", "--porcelain", at.id, "--", path)
	if err != nil {
		return nil, err
	}
	var ranges []blameRange
	for line := range strings.Lines(out) {
		// A range opens with "ID OLD-LINE LINE COUNT". Content starts with a tab.
		fields := strings.Split(strings.TrimSuffix(line, "\n"), " ")
		if len(fields) != 4 || !isObjectID(fields[0]) {
			continue
		}
		first, firstErr := strconv.Atoi(fields[2])
		count, countErr := strconv.Atoi(fields[3])
		origin, err := s.commit(fields[0])
		if err := errors.Join(firstErr, countErr, err); err != nil {
			return nil, err
		}
		ranges = append(ranges, blameRange{first: first, last: first + count - 1, commit: origin})
	}
	return ranges, nil
}
