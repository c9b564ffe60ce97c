package clone

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// At returns the same repository at a commit.
func (c *Clone) At(ctx context.Context, commit source.ObjectID) (*Clone, error) {
	if commit == c.Commit {
		return c, nil
	}
	other := &Clone{Root: c.Root, Commit: commit, Unsearched: c.Unsearched, Redactor: c.Redactor, hasWorkTree: c.hasWorkTree}
	return other, other.listCommit(ctx)
}

// Lookup returns the entry of a path, which is the zero entry if there is none.
func (c *Clone) Lookup(_ context.Context, path string) (source.Entry, error) {
	if entry, exists := c.tree.Find(path); exists {
		return entry, nil
	}
	return source.Entry{}, nil
}

// Listing returns every path.
func (c *Clone) Listing(context.Context) (tree source.Tree, isWhole bool, err error) {
	return c.tree, true, nil
}

// ChangesFrom returns the files that differ from those of a commit, with their renames found. On disk that takes in the files that are
// not tracked yet.
func (c *Clone) ChangesFrom(ctx context.Context, base *Clone) (changes []gitdata.Change, err error) {
	if base == c {
		return nil, nil
	}
	arguments := []string{"diff", "--name-status", "-z", "--find-renames", "--no-relative", "--ignore-submodules=dirty", string(base.Commit)}
	if len(c.unfetched)+len(base.unfetched) > 0 { // renames are found by content, which a partial clone may lack
		arguments[3] = "--no-renames"
	}
	if c.Commit != "" {
		arguments = append(arguments, string(c.Commit))
	}
	listing, err := c.Git(ctx, append(arguments, "--")...)
	isListed := map[string]bool{}
	add := func(before, after string) {
		older, _ := base.Lookup(ctx, before)
		if newer := c.entryOf(ctx, after); !isListed[after] && (older.Type != source.TypeDir || newer.Type != source.TypeDir) {
			changes, isListed[after] = append(changes, gitdata.Change{Old: fileOnly(older), New: fileOnly(newer)}), true
		}
	}
	for fields := records(listing); len(fields) > 1; fields = fields[2:] {
		before := fields[1]
		if fields[0][0] == 'R' {
			fields = fields[1:]
		}
		add(before, fields[1])
	}
	for _, entry := range c.tree {
		if _, wasThere := base.tree.Find(entry.Path); c.Commit == "" && !wasThere && entry.Type == source.TypeFile {
			add("", entry.Path)
		}
	}
	return slices.DeleteFunc(changes, func(change gitdata.Change) bool { return change.Path() == "" }), err
}

func fileOnly(entry source.Entry) source.Entry {
	if entry.Type == source.TypeDir {
		return source.Entry{}
	}
	return entry
}

// entryOf is Lookup, but gives a file on disk its size, and its id if it is empty.
func (c *Clone) entryOf(ctx context.Context, path string) source.Entry {
	entry, _ := c.Lookup(ctx, path)
	if c.Commit == "" && entry.Type == source.TypeFile {
		if info, err := os.Lstat(filepath.Join(c.Root, path)); err == nil {
			if entry.Size = new(info.Size()); info.Size() == 0 {
				entry.ID = source.EmptyBlob
			}
		}
	}
	return entry
}

// Fork returns the commit at which what is read left a branch. With no branch named, that is the default one. If it left
// one of some others later, it is that commit. It returns the branch's name too.
func (c *Clone) Fork(ctx context.Context, branch string, others ...string) (commit source.ObjectID, name string, err error) {
	head := c.Head(ctx)
	if head == "" {
		return "", "", errors.New("the repository has no commit yet, so there is nothing to compare with")
	}
	tips := []string{branch}
	if branch == "" {
		if tips = c.defaultBranch(ctx); len(tips)+len(others) == 0 {
			return "", "", fmt.Errorf("no default branch is known in %s; name the branch that the change is for, as with --base origin/main.%s",
				c.Root, c.shallowAdvice(ctx))
		}
	} else if !c.hasRevision(ctx, branch) {
		return "", "", fmt.Errorf("%q names no commit in %s.%s", branch, c.Root, c.shallowAdvice(ctx))
	}
	tips = append(tips, others...)
	found, err := c.Git(ctx, append([]string{"merge-base", "--end-of-options", string(head)}, tips...)...)
	if err != nil {
		return "", "", fmt.Errorf("%s and %s have no commit in common.%s", head.Short(), tips[0], c.shallowAdvice(ctx))
	}
	commit, name = source.ObjectID(strings.TrimSpace(found)), tips[0]
	if len(others) > 0 && c.MergeBase(ctx, commit, source.ObjectID(name)) != commit {
		name = others[0]
	}
	return commit, name, nil
}

// ReleaseFork returns the commit at which what is read left one of origin's release branches, and that branch, if it did so after
// another fork. Only a branch's first parents count, since one that has merged the work is not where the work came from.
func (c *Clone) ReleaseFork(ctx context.Context, after source.ObjectID) (commit source.ObjectID, name string, err error) {
	listed, err := c.Git(ctx, "for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes/origin/")
	if err != nil {
		return "", "", err
	}
	var releases []string
	for branch := range strings.FieldsSeq(listed) {
		if (source.BaseRef{Branch: branch}).IsRelease() {
			releases = append(releases, "origin/"+branch)
		}
	}
	if releases == nil {
		return "", "", nil
	}
	released, err := c.Git(ctx, append([]string{"log", "--first-parent", "--no-show-signature", "--format=%H %S", "^" + string(after)}, append(releases, "--")...)...)
	if err != nil {
		return "", "", err
	}
	branchOf := map[string]string{}
	for line := range strings.Lines(released) {
		id, branch, _ := strings.Cut(strings.TrimSpace(line), " ")
		branchOf[id] = branch
	}
	own, err := c.Git(ctx, "rev-list", "--topo-order", "^"+string(after), string(c.Head(ctx)), "--")
	for id := range strings.FieldsSeq(own) {
		if branch, isReleased := branchOf[id]; isReleased {
			return source.ObjectID(id), branch, nil
		}
	}
	return "", "", err
}

func (c *Clone) hasRevision(ctx context.Context, ref string) bool {
	_, err := c.Git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	return err == nil
}

// defaultBranch returns its TipsOf.
func (c *Clone) defaultBranch(ctx context.Context) (tips []string) {
	named, _ := c.Git(ctx, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD") // it fails if there is none
	for _, name := range []string{strings.TrimPrefix(strings.TrimSpace(named), "origin/"), "main", "master", "trunk", "develop"} {
		if name != "" && tips == nil {
			tips = c.TipsOf(ctx, name)
		}
	}
	return tips
}

// ShallowAdvice follows a sentence on what a shallow clone lacks.
const ShallowAdvice = " This clone is shallow: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`."

// IsShallow reports whether the clone has only the last part of its history.
func (c *Clone) IsShallow(ctx context.Context) bool {
	answer, _ := c.Git(ctx, "rev-parse", "--is-shallow-repository")
	return strings.TrimSpace(answer) == "true"
}

func (c *Clone) shallowAdvice(ctx context.Context) string {
	if c.IsShallow(ctx) {
		return ShallowAdvice
	}
	return ""
}
