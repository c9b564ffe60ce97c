package handoff

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/plan/step"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// The room that the parts of a brief have, in bytes.
const (
	briefOpening = 2_500
	briefStep    = 24_000
	briefOthers  = 4_000
)

// lastHeadings are those that end a plan's opening, such as "## Steps". They have nothing under them there.
var lastHeadings = regexp.MustCompile(`(?:\n#{2,6} .*\s*?)+\s*$`)

// Brief is what an agent needs to do one step of a plan, and no more: what has changed under the plan, how it opens, the step,
// what became of the others, the assumptions, and what reviewers have asked for.
func (s *Service) Brief(ctx context.Context, h *plan.Handle, p plan.Plan, chosen step.WithPaths) (string, error) {
	comparing, cancel := context.WithTimeout(ctx, plan.CheckTimeout)
	defer cancel()
	d, notCompared := s.Watch.Drift(comparing, h, source.Head{}) // first, since it may find steps merged
	steps, err := s.Steps.List(ctx, h, &p)
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(steps, func(other step.WithPaths) bool { return other.ID == chosen.ID })
	if at < 0 {
		return "", fault.New(fault.Conflict, "Step %s has just been taken out of the plan.", chosen.ID)
	}
	approval, err := s.approvalNote(ctx, h, p.Summary)
	if err != nil {
		return "", err
	}
	var text, others strings.Builder
	body := p.Document.Body
	fmt.Fprintf(&text, "%sStep %s is %s. It is number %d of %d in %q, on %s @ %s. %s\n", stalenessOf(d, notCompared),
		chosen.ID, steps[at].Status, at+1, len(steps), p.Name, p.Repository, p.Commit, approval)
	now := &today{}
	if notCompared == nil && d.Plan.Revision == p.Revision {
		now = s.todayOf(comparing, h, d, steps)
	}
	own, opening := now.text(body, doc.Between(steps[at].Start, steps[at].End)), now.text(body, doc.Between(0, steps[0].Start))
	fmt.Fprintf(&text, "%s\n<step>\n%s\n</step>\n", now.note(), cutTo(own, briefStep))
	if opening := cutTo(lastHeadings.ReplaceAllString(opening, ""), briefOpening); opening != "" {
		fmt.Fprintf(&text, "\n<plan_opening>\n%s\n</plan_opening>\n", opening)
	}
	for _, other := range steps {
		if other.ID != chosen.ID && other.Status != step.Todo {
			others.WriteString(other.Line())
		}
	}
	if others.Len() > 0 {
		fmt.Fprintf(&text, "\nOther steps:\n%s\n", cutTo(others.String(), briefOthers))
	}
	if len(p.Document.Assumptions) > 0 {
		fmt.Fprintf(&text, "\nAssumptions:\n%s\n", cutTo(plan.Checklist(p.Document.Assumptions), briefOthers))
	}
	requests, err := s.Reviews.ChangeRequests(ctx, h)
	if err != nil {
		return "", err
	}
	threads, _, err := s.Reviews.Threads(ctx, h, "", false)
	threads = slices.DeleteFunc(threads, func(t review.Thread) bool { return t.At.End <= steps[at].Start || t.At.Start >= steps[at].End })
	digest, _ := review.Digest(threads, briefOthers)
	if comments := review.DigestRequests(requests, briefOthers) + digest; comments != "" {
		fmt.Fprintf(&text, "\nOpen comments on the step. %s\n%s", review.AreData, comments)
	}
	return text.String(), err
}

func cutTo(text string, bytes int) string {
	text = strings.TrimSpace(text)
	if len(text) > bytes {
		return source.Beginning(text, bytes) + "\n[Cut here. The plan has the rest.]"
	}
	return text
}
