package hosted

import (
	"context"
	"slices"

	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Verifier works within the share of the access's account.
func (s *Service) Verifier(access source.Access) verify.Verifier {
	return verify.Verifier{Parsers: s.Parsers, Share: s.Processor.For(access.Credential.Holder)}
}

// Work returns the work between two commits, given the files that differ.
func (s *Service) Work(access source.Access, before, after source.ObjectID, files []gitdata.Change) verify.Work {
	view := s.Data.View(access)
	return verify.Work{Before: commit{s, access, view, before}, After: commit{s, access, view, after}, Files: files}
}

// WorkSince returns what has happened to a plan's paths between the access's commit and another. However much else has, it costs
// only what those paths do.
func (s *Service) WorkSince(ctx context.Context, access source.Access, head source.ObjectID, plan verify.Plan) (verify.Work, error) {
	if head == access.Commit {
		return s.Work(access, head, head, nil), nil
	}
	view, isNamed := s.Data.View(access), plan.Names()
	found, err := view.CompareAt(ctx, access.Commit, head, plan.Watched(), nil)
	if err != nil {
		return verify.Work{}, err
	}
	// What others have done elsewhere cannot be the plan's work in another file.
	files := slices.DeleteFunc(found.Files, func(file gitdata.Change) bool {
		return file.Old.Path != "" && file.New.Path != "" && !isNamed(file.Path())
	})
	files, _, err = view.FindRenames(ctx, files, isNamed)
	return s.Work(access, access.Commit, head, files), err
}

// commit is one on GitHub, of which only the files that are asked for are fetched.
type commit struct {
	service *Service
	access  source.Access
	view    *gitdata.View
	id      source.ObjectID
}

func (c commit) Lookup(ctx context.Context, path string) (source.Entry, error) {
	entry, err := c.view.Lookup(ctx, c.id, path)
	if err != nil && !source.FromGitHub(err) && ctx.Err() == nil {
		return source.Entry{}, nil
	}
	return entry, err
}

func (c commit) Listing(ctx context.Context) (tree source.Tree, isWhole bool, err error) {
	return c.view.Whole(ctx, c.id)
}

func (c commit) Texts(ctx context.Context, files []source.Entry) (map[string][]byte, error) {
	return c.service.texts(ctx, c.access, c.view, files)
}

// texts fetches some files, and returns them as they may be shown.
func (s *Service) texts(ctx context.Context, access source.Access, view *gitdata.View, files []source.Entry) (map[string][]byte, error) {
	blobs, err := view.Blobs(ctx, files)
	if err != nil {
		return nil, err
	}
	texts, share := map[string][]byte{}, s.Processor.For(access.Credential.Holder)
	for _, entry := range files {
		s.fetched.Put(entry.ID, true, 0)
		err := share.Run(ctx, func() error {
			texts[entry.Path], _ = gitdata.Text(s.Redactor, entry, blobs) // what is refused is not text
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return texts, nil
}
