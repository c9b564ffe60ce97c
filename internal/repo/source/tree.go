package source

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// EntryType is the kind of thing at a path.
type EntryType string

// The entry types.
const (
	TypeFile      EntryType = "file"
	TypeDir       EntryType = "dir"
	TypeSymlink   EntryType = "symlink"
	TypeSubmodule EntryType = "submodule"
)

// TypeOfMode maps a Git file mode, in octal, to its type. It returns "" for an unknown mode.
func TypeOfMode(mode string) EntryType {
	switch {
	case mode == "040000" || mode == "40000":
		return TypeDir
	case mode == "120000":
		return TypeSymlink
	case mode == "160000":
		return TypeSubmodule
	case strings.HasPrefix(mode, "100"):
		return TypeFile
	}
	return ""
}

// Entry is one path of a commit.
type Entry struct {
	Path       string    `json:"path"`
	Type       EntryType `json:"type"`
	Size       *int64    `json:"size,omitempty"` // files only
	ID         ObjectID  `json:"-"`
	Executable bool      `json:"-"`
}

// Bytes returns the size of a file, and 0 for anything else.
func (e Entry) Bytes() int64 {
	if e.Size == nil {
		return 0
	}
	return *e.Size
}

// IsReadable reports whether the entry is a file whose lines may be looked at.
func (e Entry) IsReadable() bool {
	return e.Type == TypeFile && !IsSecret(e.Path) && e.Bytes() <= MaxTextBytes
}

// Tree is a set of entries in the order of their paths.
type Tree []Entry

// NewTree sorts entries in place.
func NewTree(entries []Entry) Tree {
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return entries
}

// Seek returns the index of the first entry whose path is not before path.
func (t Tree) Seek(path string) int {
	i, _ := slices.BinarySearchFunc(t, path, func(e Entry, path string) int { return strings.Compare(e.Path, path) })
	return i
}

// Find returns the entry at path.
func (t Tree) Find(path string) (Entry, bool) {
	if i := t.Seek(path); i < len(t) && t[i].Path == path {
		return t[i], true
	}
	return Entry{}, false
}

// Below returns everything under the folder dir, at any depth.
func (t Tree) Below(dir string) Tree {
	if dir == "" {
		return t
	}
	return t[t.Seek(dir+"/"):t.Seek(dir+"0")] // '0' follows '/'
}

// Children returns the entries directly in the folder dir.
func (t Tree) Children(dir string) Tree {
	children := Tree{}
	for _, entry := range t.Below(dir) {
		if Parent(entry.Path) == dir {
			children = append(children, entry)
		}
	}
	return children
}

const maxSuggestions = 3

// Suggest returns the paths most like one that does not exist, best first.
func (t Tree) Suggest(missing string) []string {
	type candidate struct {
		path string
		rank int
	}
	if module, exists := t.flatModule(missing); exists {
		return []string{module}
	}
	var found []candidate
	missing = norm.NFC.String(missing) // macOS may have committed an accent as a mark of its own
	dir, name := Parent(missing), Base(missing)
	stem := strings.TrimSuffix(name, path.Ext(name))
	for _, entry := range t {
		composed := norm.NFC.String(entry.Path)
		other, rank := Base(composed), 0
		sameName := len(other) == len(name) && strings.EqualFold(other, name)
		switch {
		case sameName && strings.EqualFold(composed, missing):
		case sameName && strings.HasSuffix(composed, "/"+missing):
			rank = 1
		case sameName:
			rank = 2
		case Parent(composed) != dir:
			continue
		case stem != "" && strings.EqualFold(strings.TrimSuffix(other, path.Ext(other)), stem):
			rank = 3
		case oneTypoApart(other, name):
			rank = 4
		default:
			continue
		}
		found = append(found, candidate{entry.Path, rank})
	}
	slices.SortStableFunc(found, func(a, b candidate) int {
		return cmp.Or(a.rank-b.rank, commonPrefix(b.path, missing)-commonPrefix(a.path, missing))
	})
	var paths []string
	for _, c := range found[:min(len(found), maxSuggestions)] {
		paths = append(paths, c.path)
	}
	return paths
}

// flatModule returns a/b.rs for a/b/mod.rs, and the like in other languages. Such a file is named by its folder, so those of the same
// name in other folders are not like it.
func (t Tree) flatModule(file string) (module string, exists bool) {
	extension := path.Ext(file)
	if !slices.Contains([]string{"mod", "index", "__init__"}, strings.TrimSuffix(Base(file), extension)) || Parent(file) == "" {
		return "", false
	}
	entry, _ := t.Find(Parent(file) + extension)
	return entry.Path, entry.Type == TypeFile
}

// oneTypoApart reports whether two names differ in one place, of at most two bytes.
func oneTypoApart(a, b string) bool {
	if min(len(a), len(b)) < 5 {
		return false
	}
	start := commonPrefix(a, b)
	a, b = a[start:], b[start:]
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) <= 2
}

func commonPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
