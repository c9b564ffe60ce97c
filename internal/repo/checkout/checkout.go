// Package checkout reads a developer's working tree. It writes nothing there, and Git never loads the
// checkout's configuration, so nothing that the configuration names is run.
package checkout

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// Checkout is a Git work tree. It holds nothing open, and is safe for concurrent use.
type Checkout struct {
	dir       string // the top of the work tree, absolute and free of links
	gitDir    string // HEAD and the index
	commonDir string // objects, refs and configuration, which linked worktrees share
}

// Open finds the work tree that holds dir. It does not ask Git, which would obey core.worktree and
// refuse a folder that another user owns.
func Open(ctx context.Context, dir string) (*Checkout, error) {
	c, err := discover(dir)
	if err == nil {
		_, err = c.config(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open %s as a Git work tree: %w", dir, err)
	}
	return c, nil
}

// Origin returns the repository that the remote "origin" names. The error never holds the URL, which
// may carry a token.
func (c *Checkout) Origin(ctx context.Context) (source.Repository, error) {
	config, err := c.config(ctx)
	if err != nil {
		return source.Repository{}, fmt.Errorf("read the configuration of %s: %w", c.dir, err)
	}
	urls := config["remote.origin.url"]
	if len(urls) == 0 {
		return source.Repository{}, fmt.Errorf(`%s has no remote named "origin"`, c.dir)
	}
	address := urls[0] // the one that Git fetches from
	if parsed, err := url.Parse(address); err == nil && (parsed.Scheme == "https" || parsed.Scheme == "http") {
		parsed.User = nil
		address = parsed.String()
	}
	repository, err := source.ParseRepository(address)
	if err != nil {
		return source.Repository{}, fmt.Errorf(`the remote "origin" of %s is not the address of a repository on GitHub`, c.dir)
	}
	return repository, nil
}

func discover(dir string) (*Checkout, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	for {
		info, err := os.Stat(filepath.Join(dir, ".git"))
		switch {
		case err == nil:
			return locate(dir, info.IsDir())
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		case isGitName(filepath.Base(dir)):
			return nil, errors.New("it is inside Git's own folder")
		case filepath.Dir(dir) == dir:
			return nil, errors.New("neither it nor a folder above it holds .git")
		}
		dir = filepath.Dir(dir)
	}
}

// locate finds the Git folders of the work tree at dir, whose .git is a folder or points to one.
func locate(dir string, isFolder bool) (*Checkout, error) {
	c := &Checkout{dir: dir, gitDir: filepath.Join(dir, ".git")}
	var err error
	if !isFolder {
		if c.gitDir, err = readPointer(c.gitDir, "gitdir: "); err != nil {
			return nil, err
		}
	}
	c.commonDir, err = readPointer(filepath.Join(c.gitDir, "commondir"), "")
	if errors.Is(err, fs.ErrNotExist) {
		c.commonDir = c.gitDir
	} else if err != nil {
		return nil, err
	}
	for _, needed := range []string{filepath.Join(c.gitDir, "HEAD"), filepath.Join(c.commonDir, "objects")} {
		if _, err := os.Lstat(needed); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// readPointer returns the path that file holds after prefix.
func readPointer(file, prefix string) (string, error) {
	data, err := readMetadata(file)
	if err != nil {
		return "", err
	}
	target, ok := strings.CutPrefix(strings.TrimRight(string(data), "\r\n"), prefix)
	if !ok || target == "" {
		return "", fmt.Errorf("%s does not name a Git folder", file)
	}
	return resolve(filepath.Dir(file), target), nil
}

func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

// failure makes a refusal of any error. The detail may name the operator's folders, so only the log gets it.
func failure(err error) *source.Refusal {
	if refusal, ok := errors.AsType[*source.Refusal](err); ok {
		return refusal
	}
	refusal := source.Refuse(source.Failed,
		"The working tree could not be read. This says nothing about what it holds. Try again, or ask the operator to check the checkout.")
	refusal.Cause = err.Error()
	return refusal
}
