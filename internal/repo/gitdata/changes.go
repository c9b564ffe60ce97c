package gitdata

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// What bounds the requests for a change between commits too large to list at once: all of it, and the part near some files.
const (
	maxFoldersCompared = 500
	maxFoldersNear     = 200
)

// Change is one file's difference between two commits. The side that lacks it has the zero entry.
type Change struct{ Old, New source.Entry }

// Path is the file's present name, or its last one.
func (c Change) Path() string { return cmp.Or(c.New.Path, c.Old.Path) }

// IsSecret reports whether either name is a secret path, so that no patch may be shown.
func (c Change) IsSecret() bool { return source.IsSecret(c.Old.Path) || source.IsSecret(c.New.Path) }

// Comparison is some of what differs between two commits. A rename shows as a deletion and an addition; see FindRenames.
type Comparison struct {
	Files, Folders []Change
	// Complete says that nothing else differs.
	Complete bool
}

// Changes returns all the files that differ between two commits. It compares tree to tree, so that none of the caps of GitHub's
// comparison applies. A base of "" is the empty tree.
func (v *View) Changes(ctx context.Context, base, head source.ObjectID) ([]Change, error) {
	found, err := v.compare(ctx, base, head, walk{distance: func(string) int { return 1 }, budget: maxFoldersCompared})
	if err == nil && !found.Complete {
		return nil, source.Refuse(source.TooLarge,
			"The commits are too large for GitHub to list, and differ in over %d folders. Compare closer commits.", maxFoldersCompared)
	}
	return found.Files, err
}

// CompareAt returns at least what differs at some paths. In a large repository its cost follows the paths, whatever else has
// changed. It then also looks into a bounded number of other folders, the nearest to the paths in near first.
func (v *View) CompareAt(ctx context.Context, base, head source.ObjectID, paths, near []string) (Comparison, error) {
	return v.compare(ctx, base, head, walkTo(paths, near))
}

func walkTo(paths, near []string) walk {
	needed, around := foldersAbove(slices.Concat(paths, near)), foldersAbove(near)
	return walk{budget: maxFoldersNear, distance: func(folder string) (distance int) {
		switch {
		case needed[folder]:
			return 0
		case len(near) == 0:
			return -1
		}
		// The more of its path a folder shares with one of those, the nearer it is.
		shared := folder
		for shared != "" && !around[shared] {
			shared = source.Parent(shared)
		}
		return math.MaxInt32 - len(shared)
	}}
}

func foldersAbove(paths []string) map[string]bool {
	folders := map[string]bool{}
	for _, path := range paths {
		for folder := source.Parent(path); folder != "" && !folders[folder]; folder = source.Parent(folder) {
			folders[folder] = true
		}
	}
	return folders
}

// DiffersAt reports whether any of some files or folders differs between two commits.
func (v *View) DiffersAt(ctx context.Context, base, head source.ObjectID, paths []string) (bool, error) {
	if v.isSmall() {
		sides, complete, err := v.listWhole(ctx, Change{source.Entry{ID: base}, source.Entry{ID: head}})
		if err != nil || complete {
			return slices.ContainsFunc(paths, func(path string) bool {
				older, _ := sides[0].Find(path)
				newer, _ := sides[1].Find(path)
				return !isSame(older, newer)
			}), err
		}
	}
	found, err := v.walk(ctx, base, head, walkTo(paths, nil))
	changed := map[string]bool{}
	for _, change := range slices.Concat(found.Files, found.Folders) {
		changed[change.Path()] = true
	}
	return slices.ContainsFunc(paths, func(path string) bool { return changed[path] }), err
}

// compare lists both commits whole, which takes one round trip, unless the repository is too large for that.
func (v *View) compare(ctx context.Context, base, head source.ObjectID, w walk) (Comparison, error) {
	if v.isSmall() {
		if found, err := v.compareWhole(ctx, Change{source.Entry{ID: base}, source.Entry{ID: head}}); err != nil || found.Complete {
			return found, err
		}
	}
	return v.walk(ctx, base, head, w)
}

func isSame(a, b source.Entry) bool {
	return a.ID == b.ID && a.Type == b.Type && a.Executable == b.Executable
}

// compareTrees returns the files, and apart from them the folders, that differ.
func compareTrees(before, after source.Tree) (files, folders []Change) {
	for len(before) > 0 || len(after) > 0 {
		var older, newer source.Entry
		if len(after) == 0 || len(before) > 0 && before[0].Path <= after[0].Path {
			older, before = before[0], before[1:]
		}
		if len(after) > 0 && (older.Path == "" || older.Path == after[0].Path) {
			newer, after = after[0], after[1:]
		}
		if isSame(older, newer) {
			continue
		}
		file, folder := Change{older, newer}, Change{}
		if older.Type == source.TypeDir {
			file.Old, folder.Old = source.Entry{}, older
		}
		if newer.Type == source.TypeDir {
			file.New, folder.New = source.Entry{}, newer
		}
		if file.Path() != "" {
			files = append(files, file)
		}
		if folder.Path() != "" {
			folders = append(folders, folder)
		}
	}
	return files, folders
}

func sortChanges(changes []Change) []Change {
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path(), b.Path()) })
	return changes
}

// Among returns those of a branch's changes since some commit whose files it proposes to change at all, or that are wanted. The others
// came with a merge or a rebase from the branch that it is for.
func Among(since, proposed []Change, isWanted func(path string) bool) []Change {
	isProposed := map[string]bool{}
	for _, change := range proposed {
		isProposed[change.Path()], isProposed[change.Old.Path] = true, true
	}
	return slices.DeleteFunc(slices.Clone(since), func(change Change) bool { return !isProposed[change.Path()] && !isWanted(change.Path()) })
}

// IsAllEarlier reports whether a branch had changed wanted files before some commit, and since then only documents that are not wanted.
func IsAllEarlier(since, proposed []Change, isWanted func(path string) bool) bool {
	isWork := func(change Change) bool {
		return isWanted(change.Path()) || !strings.HasSuffix(strings.ToLower(change.Path()), ".md")
	}
	return !slices.ContainsFunc(since, isWork) && slices.ContainsFunc(proposed, func(change Change) bool { return isWanted(change.Path()) })
}
