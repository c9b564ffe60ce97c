// Package uses finds the code that depends on a definition or on a file: callers, overrides, importers and implementations. A name alone
// proves nothing, so it follows imports, packages and receivers, and leaves out whatever it cannot tell from a namesake.
//
// It has no parser. Blocks are read from indentation, so it is quick on a cold start, and the same in every build.
package uses

import (
	"cmp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// MaxFiles is how many of the files that have a name are read for it, the nearest first.
	MaxFiles = 200
	// maxBytes is how much one finder reads in all.
	maxBytes = 8 << 20
	// maxPerFile is how many places of one name in one file are looked at.
	maxPerFile = 100
)

// Repository is one commit, all of which is at hand.
type Repository interface {
	Tree() source.Tree
	// Holders returns all the files that have each word, in one pass. It is nil if the commit cannot be searched.
	Holders(words []string) map[string][]string
	// Skim returns files in order, for as long as they fit in so many bytes. Nothing of their text may be shown.
	Skim(files []source.Entry, room int) map[string][]byte
	// Pace is called before each search of one file. It waits while the caller is past their share of the processor.
	Pace()
}

// Role is what some code does with the thing that it depends on.
type Role string

// The roles, as verbs.
const (
	Calls      Role = "calls"
	Overrides  Role = "overrides"
	Declares   Role = "declares"
	Implements Role = "implements"
	Imports    Role = "imports"
	Refers     Role = "uses"
)

// Use is a line that depends on something.
type Use struct {
	Path string
	Line int
	Role Role
	// Arguments are those of a call, or the parameters of an override. They are nil if they are not known, and must not be shown.
	Arguments []string
	// IsIndirect says that it gets the definition through another module, which passes it on.
	IsIndirect bool
	// Within are the definitions that it stands in, the innermost first. They must not be shown.
	Within []string
}

// Found is the uses of one thing, by path and line.
type Found struct {
	Uses []Use
	// Unread counts the files that have the name, and were past a limit.
	Unread int
}

// Finder answers the questions of one check. It reads each file once.
type Finder struct {
	repository Repository
	tree       source.Tree
	files      map[string]*file
	room       int
	holders    map[string][]string
	// IsBlind says that the commit could not be searched, so that nothing is found.
	IsBlind bool

	modules *moduleIndex
}

// NewFinder returns one that has read nothing yet.
func NewFinder(repository Repository) *Finder {
	return &Finder{repository: repository, tree: repository.Tree(), files: map[string]*file{}, room: maxBytes, holders: map[string][]string{}}
}

// Seek looks for all of some words at once. Without it each question searches for its own, which in a clone reads every file again.
func (f *Finder) Seek(words ...string) {
	var wanted []string
	for _, word := range words {
		if _, isKnown := f.holders[word]; !isKnown && word != "" {
			wanted, f.holders[word] = append(wanted, word), nil
		}
	}
	if len(wanted) == 0 || f.IsBlind {
		return
	}
	found := f.repository.Holders(wanted)
	f.IsBlind = found == nil
	for _, word := range wanted {
		f.holders[word] = found[word]
	}
}

// WasSought reports whether Holders would need no search for a word.
func (f *Finder) WasSought(word string) bool {
	_, isKnown := f.holders[word]
	return isKnown
}

// Holders returns the files that have a word anywhere, in the order of their paths.
func (f *Finder) Holders(word string) []string {
	f.Seek(word)
	return f.holders[word]
}

// Load reads some files at once.
func (f *Finder) Load(paths ...string) {
	var wanted []source.Entry
	for _, path := range paths {
		_, isAsked := f.files[path]
		if entry, _ := f.tree.Find(path); !isAsked && entry.IsReadable() {
			wanted, f.files[path] = append(wanted, entry), nil
		}
	}
	if len(wanted) == 0 {
		return
	}
	for path, text := range f.repository.Skim(wanted, f.room) {
		read := newFile(path, text)
		read.pace = f.repository.Pace
		f.files[path], f.room = read, f.room-len(text)
	}
}

// file returns one, or nil if it cannot be had.
func (f *Finder) file(path string) *file {
	f.Load(path)
	return f.files[path]
}

// readHolders reads the files that have all of some words and can use the code of another. It counts those that are past a limit.
func (f *Finder) readHolders(home string, most int, words ...string) (files []*file, unread int) {
	f.Seek(words...)
	paths := slices.DeleteFunc(slices.Clone(f.holders[words[0]]), func(path string) bool {
		return familyOf(path) != familyOf(home) || slices.ContainsFunc(words[1:], func(word string) bool {
			_, has := slices.BinarySearch(f.holders[word], path)
			return !has
		})
	})
	unread = len(paths)
	if len(paths) > most {
		slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(sharedFolders(b, home), sharedFolders(a, home)) })
		paths = paths[:most]
		slices.Sort(paths)
	}
	f.Load(paths...)
	for _, path := range paths {
		if read := f.files[path]; read != nil {
			files = append(files, read)
		}
	}
	return files, unread - len(files)
}

// sharedFolders counts the folders with which two paths start alike.
func sharedFolders(a, b string) (count int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			count++
		}
	}
	return count
}

// isUnder reports whether a path is in a folder, at any depth.
func isUnder(path, folder string) bool { return folder == "" || strings.HasPrefix(path, folder+"/") }

// IsTest reports whether a file is one of tests, by its path.
func IsTest(path string) bool {
	stem := stemOf(path)
	return filekind.OfPath(path) == filekind.Test || strings.HasSuffix(stem, "Test") || strings.HasSuffix(stem, "Tests") || stem == "tests" ||
		strings.Contains(path, "Tests/")
}
