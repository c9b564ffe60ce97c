package githubfake

import (
	"fmt"
	"strings"
)

// Mode is what a [File] is.
type Mode int

// The kinds of file.
const (
	Regular    Mode = iota
	Executable      // a file with the executable bit
	Symlink         // Content is the target
	Submodule       // Content is the id of its commit
	Deleted         // in a push, removes the file or folder
)

// File is a file to commit.
type File struct {
	Path    string // from the repository's root, with forward slashes
	Content string // any bytes
	Mode    Mode
}

// Text returns a regular file.
func Text(path, content string) File { return File{Path: path, Content: content} }

// Link returns a symbolic link.
func Link(path, target string) File { return File{Path: path, Content: target, Mode: Symlink} }

// Remove returns the deletion of a file or folder.
func Remove(path string) File { return File{Path: path, Mode: Deleted} }

var gitModes = map[Mode]gitMode{
	Regular: modeFile, Executable: modeExecutable, Symlink: modeSymlink, Submodule: modeSubmodule,
}

// checkFiles refuses what a Git tree cannot hold.
func checkFiles(files []File) error {
	for _, file := range files {
		for name := range strings.SplitSeq(file.Path, "/") {
			if name == "" || name == "." || name == ".." || strings.EqualFold(name, ".git") || strings.Contains(name, "\x00") {
				return fmt.Errorf("path %q is not valid in a Git tree", file.Path)
			}
		}
		if _, known := gitModes[file.Mode]; !known && file.Mode != Deleted {
			return fmt.Errorf("file %q has unknown mode %d", file.Path, file.Mode)
		}
		if file.Mode == Submodule && !isObjectID(file.Content) {
			return fmt.Errorf("submodule %q needs a commit id as its content", file.Path)
		}
	}
	return nil
}
