package watch

import (
	"context"
	"slices"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/drift"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// findOwn tells the plan's own progress from the rest of a drift. It also adds the files that the plan would create, and that somebody
// else has.
func (s *Service) findOwn(ctx context.Context, access source.Access, d *Drift, promised verify.Plan) error {
	d.Citations = slices.Clone(d.Citations) // the drift may be shared
	if len(promised.Changes) == 0 || d.Head.Commit == access.Commit {
		return nil
	}
	since, err := s.Plans.Citations.WorkSince(ctx, access, d.Head.Commit, promised)
	if err != nil {
		return err
	}
	isFolder := map[string]bool{}
	for _, c := range d.Plan.Citations {
		isFolder[c.Path] = c.Folder
	}
	var stale []*drift.Drifted
	var places []citation.Citation
	for i, drifted := range d.Citations {
		if drifted.Stale() {
			stale = append(stale, &d.Citations[i])
			places = append(places, citation.Citation{Target: drifted.Target, Symbol: drifted.Symbol, Folder: isFolder[drifted.Path]})
		}
	}
	progress, err := s.Plans.Citations.Verifier(access).Progress(ctx, promised, since, places)
	if err != nil {
		return err
	}
	for i, drifted := range stale {
		drifted.IsOwn = progress.Fates[i].IsOwn
	}
	d.Taken = map[string]bool{}
	for _, path := range progress.Taken {
		target := citation.Target{Path: path}
		d.Citations, d.Taken[path] = append(d.Citations, drift.Drifted{Target: target, Change: drift.Created, Now: &target}), true
	}
	for _, step := range promised.Steps {
		if slices.Contains(progress.Merged, step.ID) {
			d.Merged = append(d.Merged, step)
		}
	}
	return nil
}

// MergedSteps returns the ids of the steps whose work the head has.
func (d Drift) MergedSteps() (ids []string) {
	for _, step := range d.Merged {
		ids = append(ids, step.ID)
	}
	return ids
}
