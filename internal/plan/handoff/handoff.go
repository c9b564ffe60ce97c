// Package handoff writes what a coding agent is given to carry a plan out: all of it, or one step.
package handoff

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/plan/step"
	"github.com/groundplan/groundplan/internal/plan/watch"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// handoffCommentBytes is the room that open comments have in a handoff.
const handoffCommentBytes = 200_000

var escapeMarkdown = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "<", `\<`, "&", `\&`)

// Service writes handoffs and briefs.
type Service struct {
	// GitHubWeb is where permalinks lead.
	GitHubWeb *url.URL
	Watch     *watch.Service
	Reviews   *review.Service
	Steps     *step.Service
}

// Linked returns a plan that Get returned as Markdown, which a coding agent can work from with nothing else.
// Its StalenessNote belongs before it.
func (s *Service) Linked(ctx context.Context, h *plan.Handle, p plan.Plan) (string, error) {
	linked, err := s.withPermalinks(ctx, h, p)
	if err != nil {
		return "", err
	}
	return s.handoff(ctx, h, p, linked)
}

// Compact is Linked with the citations as they are written. It states the commit once.
func (s *Service) Compact(ctx context.Context, h *plan.Handle, p plan.Plan) (string, error) {
	return s.handoff(ctx, h, p, p.Document)
}

// handoff writes a plan's handoff, with its document in the form that is to be shown.
func (s *Service) handoff(ctx context.Context, h *plan.Handle, p plan.Plan, shown plan.Document) (string, error) {
	approval, err := s.approvalNote(ctx, h, p.Summary)
	if err != nil {
		return "", err
	}
	comments, err := s.Reviews.OpenComments(ctx, h, handoffCommentBytes)
	if err != nil {
		return "", err
	}
	now := p // which its steps may bring to a later revision
	steps, err := s.Steps.List(ctx, h, &now)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n\nRepository: <%s/%s>\nBranch: %s\nCommit: `%s`\nPlan revision: %d\nApproval: %s\n\n",
		escapeMarkdown.Replace(p.Name), s.GitHubWeb, p.Repository, citation.Code(p.Branch), p.Commit, p.Revision, approval)
	text.WriteString("Paths and line numbers are those of that commit. " +
		"If the branch has moved since, find the code again before changing it.")
	text.WriteString(checkNote(p))

	var unverified strings.Builder
	if p.PlainText != "" {
		fmt.Fprintf(&unverified, "- %s\n", p.PlainText)
	}
	for _, problem := range p.AttentionInBrief() {
		fmt.Fprintf(&unverified, "- %s\n", problem)
	}
	for _, mistake := range p.Mistakes {
		fmt.Fprintf(&unverified, "- %s\n", mistake.Sentence())
	}
	body := strings.TrimPrefix(strings.TrimSpace(shown.Body), "# "+p.Name+"\n") // the title is above already
	fmt.Fprintf(&text, "%s\n", strings.TrimSpace(body))
	if len(shown.Assumptions) > 0 {
		fmt.Fprintf(&text, "\n## Assumptions\n\nCheck those that no person has confirmed before you rely on them.\n\n%s",
			plan.Checklist(shown.Assumptions))
	}
	if unverified.Len() > 0 {
		fmt.Fprintf(&text, "\n## Not verified\n\n%s", &unverified)
	}
	if len(p.Omissions) > 0 {
		text.WriteString("\n## Left out\n\nThe plan does not name these files, and the work may have to change them.\n\n")
	}
	for _, left := range p.Omissions {
		fmt.Fprintf(&text, "- %s\n", left.Sentence())
	}
	if len(p.UnknownNames) > 0 {
		fmt.Fprintf(&text, "\n## Unknown names\n\n%s\n\n", citation.UnknownNamesHeading)
	}
	for _, name := range p.UnknownNames {
		fmt.Fprintf(&text, "- %s\n", name)
	}
	if now.Progress.Begun || now.Progress.Closed > 0 {
		text.WriteString("\n## State of the steps\n\n")
		for _, each := range steps {
			text.WriteString(each.Line())
		}
	}
	if comments != "" {
		fmt.Fprintf(&text, "\n## Open comments\n\n%s", comments)
	}
	return text.String(), nil
}

// checkNote says what was checked of a plan or, if nothing could be, why, and that errors are therefore missing from its handoff.
func checkNote(p plan.Plan) string {
	if p.CheckFailure == nil {
		return " The cited paths, lines, names and quotes were looked for there; what the plan says about them was not checked.\n\n"
	}
	cause := "The commit could not be read in time."
	if refusal, isRefusal := errors.AsType[*source.Refusal](p.CheckFailure); isRefusal {
		cause = refusal.Message
	}
	missing := "Whatever the plan has wrong or has left out is not listed below."
	if p.HiddenErrors > 0 {
		missing = fmt.Sprintf("It was checked earlier, and had errors then (%d), which are not listed below.", p.HiddenErrors)
	}
	return fmt.Sprintf("\n\n> **This plan could not be checked just now.** %s\n> %s Get the handoff again before you start.\n\n", cause, missing)
}

// approvalNote says in a sentence or two who approved which revision of a plan, or that nobody has.
func (s *Service) approvalNote(ctx context.Context, h *plan.Handle, p plan.Summary) (string, error) {
	standing, err := s.Reviews.Standing(ctx, h, p)
	if err != nil {
		return "", err
	}
	var approvals, objections []string
	for _, given := range standing {
		if given.Weight == plan.Counts && given.Verdict == plan.Approve {
			approvals = append(approvals, fmt.Sprintf("@%s approved revision %d.", given.Author.Login, given.Revision))
		} else if given.Weight == plan.Counts {
			objections = append(objections, fmt.Sprintf("@%s asked for changes to revision %d.", given.Author.Login, given.Revision))
		}
	}
	switch {
	case len(objections) > 0:
		return "This plan is not approved. " + strings.Join(append(objections, approvals...), " "), nil
	case p.Approval == plan.ByColleague:
		return strings.Join(approvals, " "), nil
	case p.Approval == plan.ByOwner:
		return fmt.Sprintf("Only its owner, @%s, approved revision %d. No colleague has.", h.Owner.Login, p.ApprovedRevision), nil
	case p.ApprovedRevision > 0:
		return fmt.Sprintf("Nobody has approved this revision. The approval of revision %d has ended.", p.ApprovedRevision), nil
	}
	return "Nobody has approved this plan.", nil
}
