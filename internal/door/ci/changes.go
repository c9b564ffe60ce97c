package ci

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/door/planfile"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// changes is what a pull request does to a clone.
type changes struct {
	// head is its last commit, and fork the one at which it left its base.
	head, fork   *clone.Clone
	base, branch string
	files        []gitdata.Change

	// top leads from the current folder to the top of the clone.
	top    string
	root   *os.Root
	finder planfile.Finder
}

func openChanges(ctx context.Context, pull Pull) (*changes, error) {
	checkedOut, err := clone.Open(ctx, pull.Dir, "HEAD")
	if err != nil {
		return nil, fmt.Errorf("the repository must be checked out first: %w", err)
	}
	head := cmp.Or(source.ObjectID(pull.Head), checkedOut.Commit)
	if checkedOut.IsShallow(ctx) {
		return nil, fmt.Errorf("a shallow clone does not show what the pull request changes.%s", clone.ShallowAdvice)
	}
	if !head.Valid() || checkedOut.MergeBase(ctx, head, checkedOut.Commit) != head {
		return nil, fmt.Errorf("%s is checked out, which does not have the pull request's commit %s; check that out", checkedOut.Commit.Short(), head)
	}
	c := &changes{base: pull.Base, branch: cmp.Or(pull.HeadBranch, checkedOut.Branch(ctx))}
	if c.head, err = checkedOut.At(ctx, head); err != nil {
		return nil, err
	}
	fork, _, err := c.head.Fork(ctx, c.base)
	if (err != nil || fork == head) && pull.BaseCommit != "" { // the base was deleted, or has merged the pull request since
		c.base = pull.BaseCommit
		fork, _, err = c.head.Fork(ctx, c.base)
	}
	if err != nil {
		return nil, err
	}
	if c.fork, err = c.head.At(ctx, fork); err != nil {
		return nil, err
	}
	if c.files, err = c.head.ChangesFrom(ctx, c.fork); err != nil {
		return nil, err
	}
	return c, c.openFinder(checkedOut.Root)
}

func (c *changes) openFinder(top string) (err error) {
	c.top = fromHere(top)
	if c.root, err = os.OpenRoot(top); err != nil {
		return err
	}
	if c.finder, err = planfile.NewFinder(c.root.FS()); err != nil {
		c.close()
	}
	return err
}

func (c *changes) close() { _ = c.root.Close() }

// fromHere returns a folder's path from the current one if it can, so that messages name files as a person would.
func fromHere(folder string) string {
	here, _ := os.Getwd()
	here, _ = filepath.EvalSymlinks(here)
	if relative, err := filepath.Rel(here, folder); err == nil {
		return relative
	}
	return folder
}

func (c *changes) onDisk(inRepository string) string { return filepath.Join(c.top, inRepository) }

// plans returns those that are added or edited, in order. One that is only moved, or is put away as done, is nobody's new word.
func (c *changes) plans() (plans []planfile.Plan) {
	for _, file := range c.files {
		found, isPlan := c.finder.PlanOf(file.New.Path)
		isOld := file.Old.Path != "" && (found.IsArchived || file.Old.ID == file.New.ID)
		if isPlan && !isOld {
			plans = append(plans, found)
		}
	}
	slices.SortFunc(plans, func(a, b planfile.Plan) int { return strings.Compare(a.Path, b.Path) })
	return slices.Compact(plans)
}

// hasWork reports whether anything changes that is no part of a plan.
func (c *changes) hasWork() bool {
	return slices.ContainsFunc(c.files, func(file gitdata.Change) bool {
		_, isPlan := c.finder.PlanOf(file.Path())
		return !isPlan && !c.isPlanFolder(path.Dir(file.Path()))
	})
}

// isPlanFolder reports whether a folder is one plan, or lies in such a folder.
func (c *changes) isPlanFolder(folder string) bool {
	asked := path.Join(folder, "plan.md")
	found, isPlan := c.finder.PlanOf(asked)
	return isPlan && found.Path != asked
}

// pathIn returns the file or folder of the repository that a path names, or a link to its page.
func (c *changes) pathIn(text string) (string, bool) {
	rest := strings.Trim(path.Clean(text), "/")
	page := filePage.FindStringSubmatch(text)
	if page != nil {
		rest = strings.Trim(unescape(page[1]), "/")
	}
	for rest != "" {
		if _, exists := c.head.Tree().Find(rest); exists {
			return rest, true
		}
		if page == nil {
			break
		}
		_, rest, _ = strings.Cut(rest, "/") // a branch's name may have slashes
	}
	return "", false
}

// resolve returns the plan that a description names. Being named makes it one, wherever it lies.
func (c *changes) resolve(named string) (plan string, exists bool) {
	found, exists := c.pathIn(named)
	if whole, isPlan := c.finder.PlanOf(found); isPlan {
		return whole.Path, true
	}
	return found, exists
}

// planAt returns the plan that a link leads to, unless that is put away as done.
func (c *changes) planAt(link string) (string, bool) {
	file, exists := c.pathIn(link)
	if exists && c.isPlanFolder(file) {
		file = path.Join(file, "plan.md")
	}
	found, isPlan := c.finder.PlanOf(file)
	return found.Path, isPlan && !found.IsArchived
}

// refuseLinks fails for a plan with a symbolic link in it, by which a pull request could have any file of the machine quoted.
func (c *changes) refuseLinks(plan string) error {
	for _, entry := range c.head.Tree() {
		isRead := entry.Path == plan || strings.HasPrefix(entry.Path, plan+"/") && planfile.IsMarkdown(entry.Path)
		if isRead && entry.Type == source.TypeSymlink {
			return fmt.Errorf("%s is a symbolic link, so it is not read as a plan", entry.Path)
		}
	}
	return nil
}
