package history

import (
	"bytes"
	"context"
	"strings"

	"github.com/groundplan/groundplan/internal/base/linediff"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const patchCacheBytes = 64 << 20

// patchKey is all that decides a file's FileDiff.
type patchKey struct {
	repository   int64
	older, newer patchSide
}

type patchSide struct {
	path       string
	id         source.ObjectID
	kind       source.EntryType
	executable bool
}

// MaxPatches is how many files Patches describes at once.
const MaxPatches = 100

// Patches returns the whole FileDiff, with its counts, of the first of some changes: up to MaxPatches, and as many as one page of a
// diff would fetch the blobs of.
func (s *Service) Patches(ctx context.Context, access source.Access, changes []gitdata.Change) ([]FileDiff, error) {
	page := onePage(changes, MaxPatches)
	patchOf, err := s.patcher(ctx, s.Data.View(access), access, page)
	if err != nil {
		return nil, err
	}
	files := make([]FileDiff, len(page))
	for i, change := range page {
		file, err := patchOf(change)
		if err != nil {
			return nil, err
		}
		files[i] = file.counted()
		files[i].Patch, files[i].Redactions = file.Patch, strings.Count(file.Patch, source.Marker)
	}
	return files, nil
}

// patcher returns the whole FileDiff of a change.
type patcher func(gitdata.Change) (FileDiff, error)

// patcher fetches the blobs of those changes whose patches are not remembered, and returns the way to each patch.
func (s *Service) patcher(ctx context.Context, view *gitdata.View, access source.Access, page []gitdata.Change) (patcher, error) {
	keyOf := func(change gitdata.Change) patchKey {
		side := func(e source.Entry) patchSide { return patchSide{e.Path, e.ID, e.Type, e.Executable} }
		return patchKey{access.Repository.ID, side(change.Old), side(change.New)}
	}
	known := map[patchKey]FileDiff{}
	var unknown []gitdata.Change
	for _, change := range page {
		if file, ok := s.patches.Get(keyOf(change)); ok {
			known[keyOf(change)] = file
		} else {
			unknown = append(unknown, change)
		}
	}
	blobs, err := view.Blobs(ctx, toFetch(unknown))
	return func(change gitdata.Change) (file FileDiff, err error) {
		if file, ok := known[keyOf(change)]; ok {
			return file, nil
		}
		err = s.processor.For(access.Credential.Holder).Run(ctx, func() error {
			file = s.describe(change, blobs)
			s.patches.Put(keyOf(change), file, len(file.Patch)+len(file.Path)+len(file.PreviousPath))
			return nil
		})
		return file, err
	}, err
}

// describe makes a file's patch from its two whole, redacted texts: a hunk from the middle of a
// private key does not look like one.
func (s *Service) describe(change gitdata.Change, blobs map[source.ObjectID][]byte) FileDiff {
	file := FileDiff{Path: change.Path(), Change: KindOf(change)}
	if file.Change == Renamed {
		file.PreviousPath = change.Old.Path
	}
	if change.Old.Executable != change.New.Executable && file.Change != Deleted {
		file.Executable = &change.New.Executable
	}
	if change.IsSecret() {
		file.Withheld = source.SecretPath
		return file
	}
	file.Blob, file.PreviousBlob = change.New.ID, change.Old.ID
	if change.Old.ID == change.New.ID {
		return file
	}
	before, err := gitdata.Text(s.Redactor, change.Old, blobs)
	var after []byte
	if err == nil {
		after, err = gitdata.Text(s.Redactor, change.New, blobs)
	}
	switch {
	case err != nil:
		file.Withheld = source.ReasonOf(err)
	case !linediff.CanCompare(before, after):
		file.Withheld = source.TooLarge
	default:
		file.Patch = linediff.Compare(before, after).Unified()
		if file.Patch == "" && bytes.Contains(after, []byte(source.Marker)) {
			file.Withheld = OnlyRedacted
		}
	}
	return file
}
