package coverage

import (
	"context"

	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// loggedAs is the tool under which the log of reads has a diff.
const loggedAs = "get_diff"

// Patches returns the redacted diffs of some of a comparison's files, in their order, as far as history.Service.Patches goes.
// They are released only once the read is on record.
func (s *Service) Patches(ctx context.Context, h *plan.Handle, compared Coverage, files []gitdata.Change) ([]history.FileDiff, error) {
	if len(files) == 0 {
		return nil, nil
	}
	diffs, err := source.Read(ctx, h.Repo(), func(ctx context.Context, access source.Access) ([]history.FileDiff, error) {
		return s.History.Patches(ctx, access, files)
	})
	if err != nil {
		return nil, err
	}
	logged := make([]source.Excerpt, len(diffs))
	for i, diff := range diffs {
		logged[i] = source.Excerpt{Path: diff.Path, Blob: diff.Blob}
	}
	if err := h.Record(ctx, plan.Call{Tool: loggedAs, Status: "diff", Commit: compared.Head}, logged, nil); err != nil {
		return nil, err
	}
	return diffs, nil
}

// OpenPulls returns the latest open pull requests of the plan's repository.
func (s *Service) OpenPulls(ctx context.Context, h *plan.Handle) ([]history.PullRequest, error) {
	return source.Read(ctx, h.Repo(), s.History.OpenPulls)
}
