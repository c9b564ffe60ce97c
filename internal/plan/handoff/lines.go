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

// today gives parts of a plan's body the line numbers that the code has now.
type today struct {
	drift    watch.Drift
	mentions []claim.Mention
	// place says which commit that is, and elsewhere what is in another file there.
	place     string
	elsewhere []string
	differs   bool
}

// todayOf takes for now the commit of the step that was last done, while that is not merged, and otherwise the plan's base.
func (s *Service) todayOf(ctx context.Context, h *plan.Handle, d watch.Drift, steps []step.WithPaths) *today {
	t := &today{drift: d, place: citation.Code(d.Head.Branch) + " at " + d.Head.Commit.Short()}
	if last, exists := lastUnmerged(steps); exists {
		if after, err := s.Watch.CompareWithCommit(ctx, h, last.Commit); err == nil && after.Plan.Revision == d.Plan.Revision { // it may not be pushed
			t.drift, t.place = after, fmt.Sprintf("%s, the commit of step %s", after.Head.Commit.Short(), last.ID)
		}
	}
	if t.drift.Head.Commit != d.Plan.Commit {
		_ = h.Share().Run(ctx, func() error { // if the caller has gone, nobody reads the numbers
			t.mentions = claim.MentionsIn(0, d.Plan.Document.Body, h.Site())
			return nil
		})
	}
	return t
}

// text returns some bytes of the body as they would be written now.
func (t *today) text(body string, part doc.Span) string {
	var replacements []doc.Replacement
	for _, m := range t.mentions {
		switch drifted := t.drift.Of(m); {
		case m.Place.Start < part.Start || m.Place.Start >= part.End || drifted.Now == nil || m.Form == claim.Permalink:
		case drifted.Now.Path != drifted.Path && len(t.elsewhere) < staleShown:
			t.elsewhere = append(t.elsewhere, citation.Code(drifted.String())+" is now "+citation.Code(drifted.Now.String())+".")
		case drifted.Now.Path == drifted.Path && m.HasLines() && drifted.Now.HasLines():
			for _, r := range m.MoveLines(body, drifted.Now.Lines()) {
				replacements = append(replacements, doc.Between(r.Start-part.Start, r.End-part.Start).To(r.Text))
			}
		}
	}
	t.differs = t.differs || len(replacements) > 0 || len(t.elsewhere) > 0
	return doc.Apply(part.In(body), replacements)
}

// note says whose line numbers the texts have, if any differ from the plan's.
func (t *today) note() string {
	if !t.differs {
		return ""
	}
	return strings.Join(append([]string{"The line numbers are those of " + t.place + "."}, slices.Compact(t.elsewhere)...), " ") + "\n"
}

func lastUnmerged(steps []step.WithPaths) (last step.WithPaths, exists bool) {
	for _, each := range steps {
		if each.Status == step.Done && !each.ChangedAt.Before(last.ChangedAt) {
			last = each
		}
	}
	return last, last.Commit != "" && last.MergedAt == ""
}
