package drift

import (
	"context"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// findChanges compares the followed paths. It looks further only if a cited file or folder has gone, for what that is now called.
func (f *follower) findChanges(ctx context.Context, drift *Drift) error {
	found, err := f.view.CompareAt(ctx, f.base, f.head, f.paths, nil)
	if err != nil {
		return err
	}
	gone := f.goneIn(found)
	if len(gone) > 0 && !found.Complete {
		if found, err = f.view.CompareAt(ctx, f.base, f.head, f.paths, gone); err != nil {
			return err
		}
	}
	sawAllRenames, err := f.take(ctx, found)
	if err != nil {
		return err
	}
	f.index(f.cited)
	f.folders, drift.Created = map[string]gitdata.Change{}, map[string]bool{}
	for _, change := range found.Folders {
		f.folders[change.Path()] = change
	}
	for _, change := range found.Files {
		if change.Old.Path == "" {
			drift.Created[change.New.Path] = true
		}
	}
	isLost := func(path string) bool { return f.changed[path].New.Path == "" }
	drift.CreatedIsPartial = f.isPartial
	drift.RenamesIncomplete = !sawAllRenames || f.isPartial && slices.ContainsFunc(gone, isLost)
	return nil
}

// goneIn returns the cited files that have gone, and a path within each cited folder that has.
func (f *follower) goneIn(found gitdata.Comparison) (gone []string) {
	for _, change := range slices.Concat(found.Files, found.Folders) {
		switch {
		case change.New.Path != "" || !f.cited[change.Old.Path]:
		case change.Old.Type == source.TypeDir:
			gone = append(gone, change.Old.Path+"/.")
		default:
			gone = append(gone, change.Old.Path)
		}
	}
	return gone
}

// lookAround adds the changes near some files, from which lines or names have gone.
func (f *follower) lookAround(ctx context.Context, files []string) error {
	if !f.isPartial || len(files) == 0 {
		return nil
	}
	found, err := f.view.CompareAt(ctx, f.base, f.head, f.paths, files)
	if err == nil {
		_, err = f.take(ctx, found)
	}
	return err
}

// take makes a comparison the follower's changes, with the cited files' renames found.
func (f *follower) take(ctx context.Context, found gitdata.Comparison) (sawAllRenames bool, err error) {
	f.isPartial = !found.Complete
	f.changes, sawAllRenames, err = f.view.FindRenames(ctx, found.Files, func(path string) bool { return f.cited[path] })
	return sawAllRenames, err
}

// index files the changes under their old paths, and under the cited folders above them.
func (f *follower) index(cited map[string]bool) {
	f.changed, f.within = map[string]gitdata.Change{}, map[string][]gitdata.Change{}
	for _, change := range f.changes {
		f.changed[change.Old.Path] = change
		for dir := source.Parent(change.Old.Path); dir != ""; dir = source.Parent(dir) {
			if cited[dir] {
				f.within[dir] = append(f.within[dir], change)
			}
		}
		for dir := source.Parent(change.New.Path); dir != ""; dir = source.Parent(dir) {
			if cited[dir] && !strings.HasPrefix(change.Old.Path, dir+"/") {
				f.within[dir] = append(f.within[dir], change)
			}
		}
	}
}
