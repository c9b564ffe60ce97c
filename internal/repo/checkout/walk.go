package checkout

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// ignoreRules holds the text of the .gitignore in each folder on a path, "" being the top level.
type ignoreRules map[string][]byte

// descend opens the folder that holds file, one component at a time, and gathers the ignore rules
// from the very folders that it opened.
func (c *Checkout) descend(file string) (*os.File, ignoreRules, error) {
	dir, err := os.OpenInRoot(c.dir, ".")
	if err != nil {
		return nil, nil, err
	}
	rules, at := ignoreRules{}, ""
	for rest := file; ; {
		if rules[at], err = readIgnoreFile(dir); err != nil {
			_ = dir.Close()
			return nil, nil, err
		}
		name, below, more := strings.Cut(rest, "/")
		if !more {
			return dir, rules, nil
		}
		next, err := c.enter(dir, name)
		_ = dir.Close()
		if err != nil {
			return nil, nil, err
		}
		dir, at, rest = next, path.Join(at, name), below
	}
}

// enter opens a folder of parent, unless it is another repository's or Git's own under another name.
func (c *Checkout) enter(parent *os.File, name string) (*os.File, error) {
	dir, err := openEntry(parent, name, folder)
	if err != nil {
		return nil, err
	}
	if err := c.refuseFolder(dir); err != nil {
		_ = dir.Close()
		return nil, err
	}
	return dir, nil
}

func (c *Checkout) refuseFolder(dir *os.File) error {
	if _, err := typeOf(dir, ".git"); err == nil {
		return nested()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	info, err := dir.Stat()
	if err != nil {
		return err
	}
	for _, path := range []string{c.gitDir, c.commonDir} {
		if own, err := os.Stat(path); err == nil && os.SameFile(info, own) {
			return gitFolder()
		}
	}
	return nil
}

// readIgnoreFile returns nothing for a .gitignore that is absent or, as Git does, for one that is a link.
func readIgnoreFile(dir *os.File) ([]byte, error) {
	file, err := openEntry(dir, ".gitignore", regularFile)
	switch {
	case err == nil:
		return drainMetadata(file)
	case source.ReasonOf(err) == "":
		return nil, err
	}
	return nil, nil
}
