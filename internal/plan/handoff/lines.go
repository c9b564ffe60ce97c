package handoff

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/step"
	"github.com/groundplan/groundplan/internal/plan/watch"
)

// asOfToday returns a step's text with the line numbers that the code has now, and a sentence that says so if any differ. Now is the
// commit of the step that was last done, while that is not merged, and otherwise the default branch.
func (s *Service) asOfToday(ctx context.Context, h *plan.Handle, d watch.Drift, steps []step.WithPaths, own step.Step) (text, note string) {
	place := citation.Code(d.Head.Branch) + " at " + d.Head.Commit.Short()
	if last, exists := lastUnmerged(steps); exists {
		if after, err := s.Watch.CompareWithCommit(ctx, h, last.Commit); err == nil && after.Plan.Revision == d.Plan.Revision { // it may not be pushed
			d, place = after, fmt.Sprintf("%s, the commit of step %s", after.Head.Commit.Short(), last.ID)
		}
	}
	body := d.Plan.Document.Body
	if d.Head.Commit == d.Plan.Commit {
		return body[own.Start:own.End], ""
	}
	var replacements []doc.Replacement
	var elsewhere []string
	_ = h.Share().Run(ctx, func() error { // if the caller has gone, nobody reads the numbers
		for _, m := range claim.MentionsIn(0, body, h.Site()) {
			switch drifted := d.Of(m); {
			case m.Place.Start < own.Start || m.Place.Start >= own.End || drifted.Now == nil || m.Form == claim.Permalink:
			case drifted.Now.Path != drifted.Path && len(elsewhere) < staleShown:
				elsewhere = append(elsewhere, citation.Code(drifted.String())+" is now "+citation.Code(drifted.Now.String())+".")
			case drifted.Now.Path == drifted.Path && m.HasLines() && drifted.Now.HasLines():
				for _, r := range m.MoveLines(body, drifted.Now.Lines()) {
					replacements = append(replacements, doc.Between(r.Start-own.Start, r.End-own.Start).To(r.Text))
				}
			}
		}
		return nil
	})
	written := body[own.Start:own.End]
	if text = doc.Apply(written, replacements); text == written && elsewhere == nil {
		return text, ""
	}
	return text, strings.Join(append([]string{"The step's line numbers are those of " + place + "."}, slices.Compact(elsewhere)...), " ") + "\n"
}

func lastUnmerged(steps []step.WithPaths) (last step.WithPaths, exists bool) {
	for _, each := range steps {
		if each.Status == step.Done && !each.ChangedAt.Before(last.ChangedAt) {
			last = each
		}
	}
	return last, last.Commit != "" && last.MergedAt == ""
}
