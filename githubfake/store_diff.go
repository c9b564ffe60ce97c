package githubfake

import (
	"errors"
	"fmt"
	"strings"
)

// fileDiff is the change to one file, as the API gives it.
type fileDiff struct {
	SHA       string `json:"sha"`
	Filename  string `json:"filename"`
	Previous  string `json:"previous_filename,omitempty"`
	Status    string `json:"status"`
	Additions int    `json:"additions"`
	Deletions int    `json:"deletions"`
	Changes   int    `json:"changes"`
	Patch     string `json:"patch,omitempty"`
}

// changes compares a commit with its first parent. A root, or the oldest commit
// of a shallow clone, adds all its files.
func (s *store) changes(c *commit) ([]fileDiff, error) {
	if len(c.parents) > 0 {
		if _, err := s.headers.get(c.parents[0]); !errors.Is(err, errMissing) {
			return s.diff(c.parents[0], c.id)
		}
	}
	return s.diff(objectID(kindTree, nil), c.id)
}

// diff compares two commits or trees, finding renames. The list is never nil.
func (s *store) diff(base, head string) ([]fileDiff, error) {
	out, err := s.git("diff-tree", "-r", "-M", "-z", "--raw", "--patch", base, head)
	if err != nil {
		return nil, err
	}
	// Records of ":MODE MODE ID ID STATUS" and paths come first, then the patches in the same order.
	records, text, _ := strings.Cut(out, "\x00\x00")
	patches := strings.Split(text, "\ndiff --git ")
	files := []fileDiff{}
	for records != "" {
		var header string
		var file fileDiff
		header, records, _ = strings.Cut(records, "\x00")
		file.Filename, records, _ = strings.Cut(records, "\x00")
		fields := strings.Fields(header)
		if len(fields) != 5 {
			return nil, fmt.Errorf("malformed diff record %q", header)
		}
		file.SHA, file.Status = fields[3], "modified"
		parts := 1
		switch fields[4][0] {
		case 'A':
			file.Status = "added"
		case 'D':
			file.SHA, file.Status = fields[2], "removed"
		case 'R':
			file.Previous, file.Status = file.Filename, "renamed"
			file.Filename, records, _ = strings.Cut(records, "\x00")
		case 'T': // Git shows a change of type as a removal and an addition
			file.Status, parts = "changed", 2
		}
		if len(patches) < parts {
			return nil, fmt.Errorf("no patch for %q", file.Filename)
		}
		file.setPatch(patches[:parts])
		files, patches = append(files, file), patches[parts:]
	}
	return files, nil
}

// setPatch counts the lines of the hunks, and keeps them unless they are too large.
func (f *fileDiff) setPatch(parts []string) {
	var hunks []string
	for _, part := range parts {
		if start := strings.Index(part, "\n@@ "); start >= 0 {
			hunks = append(hunks, part[start+1:])
		}
	}
	patch := strings.Join(hunks, "\n")
	f.Additions, f.Deletions = strings.Count(patch, "\n+"), strings.Count(patch, "\n-")
	f.Changes = f.Additions + f.Deletions
	if len(patch) <= maxPatchBytes && strings.Count(patch, "\n") <= maxPatchLines {
		f.Patch = patch
	}
}
