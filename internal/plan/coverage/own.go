package coverage

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// maxAskedForLink is how many of a change's Markdown files are read to see whether they are the plan.
const maxAskedForLink = 30

// ownFiles returns the files that are the plan itself, which a change may bring along without having planned them: those of its folder,
// and those whose front matter names it or its predecessor.
func (s *Service) ownFiles(ctx context.Context, access source.Access, p plan.Plan, changes []gitdata.Change) (map[string]bool, error) {
	own := map[string]bool{}
	if folder, parts := doc.PartsOf(p.Document.Body); folder != "" && parts != nil {
		for _, part := range parts {
			own[path.Join(folder, part.Name)] = true
		}
		return own, nil
	}
	var candidates []source.Entry
	for _, change := range changes {
		if doc.IsPartName(path.Base(change.Path())) && len(candidates) < maxAskedForLink {
			candidates = append(candidates, cmp.Or(change.New, change.Old))
		}
	}
	blobs, err := s.History.Data.View(access).Blobs(ctx, candidates)
	ids := []plan.ID{p.ID, *cmp.Or(p.Predecessor, &p.ID)}
	for _, file := range candidates {
		decoded, _ := source.Decode(file.Path, blobs[file.ID]) // what is not text names no plan
		matter := doc.FrontMatter.Find(decoded.Text)
		if bytes.Contains(matter, []byte("groundplan")) && slices.ContainsFunc(ids, func(id plan.ID) bool { return bytes.Contains(matter, []byte(id.String())) }) {
			own[file.Path] = true
		}
	}
	return own, err
}
