package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// threadsShown is how many of the open threads a push or a pull names.
const threadsShown = 5

// News returns lines on what else the user should know after a push or a pull: where the plan stands, and who waits for them. The
// work is done by now, so what cannot be had is a line too.
func (s Service) News(ctx context.Context, o Outcome) (lines []string) {
	for _, line := range []string{s.successorNews(o), s.replacementNews(o), approvalNews(o), s.endingNews(ctx, o.Plan)} {
		if line != "" {
			lines = append(lines, line)
		}
	}
	return append(lines, s.commentNews(ctx, o)...)
}

func (s Service) successorNews(o Outcome) string {
	count := len(o.Plan.SuccessorIds)
	switch {
	case count > 0:
		return fmt.Sprintf("This plan has a successor, %s. If the work goes on there, run `groundplan pull %s --into %s`.",
			s.PageOf(o.Plan.SuccessorIds[count-1]), o.Plan.SuccessorIds[count-1], offline.ShellWord(o.Copy.Name))
	case o.WasLinked != offline.Link{} && o.WasLinked.Plan != o.Plan.ID && o.Plan.PredecessorID != nil:
		return fmt.Sprintf("%s now follows the plan's successor, %s.", o.Copy.Name, s.PageOf(o.Plan.ID))
	}
	return ""
}

// replacementNews is for a file that was copied from another plan's, with its link.
func (s Service) replacementNews(o Outcome) string {
	isKept := map[string]bool{}
	for line := range strings.Lines(o.Plan.Document.Body) {
		isKept[strings.TrimSpace(line)] = true
	}
	for line := range strings.Lines(o.Before.Document.Body) {
		if line = strings.TrimSpace(line); isKept[line] && strings.ContainsFunc(line, unicode.IsLetter) && !strings.HasPrefix(line, "##") {
			return ""
		}
	}
	if !o.IsSaved() || strings.TrimSpace(o.Before.Document.Body) == "" {
		return ""
	}
	return fmt.Sprintf("That replaced all the text of %q. If this was to be a new plan, restore revision %d at %s/revisions, "+
		"and delete the key \"groundplan\" from the front matter.", o.Plan.Name, o.Before.Revision, s.PageOf(o.Plan.ID))
}

func approvalNews(o Outcome) string {
	now := o.Plan
	isApproved := func(p api.Plan) bool { return p.Approval == api.ApprovalColleague || p.Approval == api.ApprovalSelf }
	switch {
	case now.Status == api.PlanStatusChangesRequested:
		return "A reviewer has asked for changes."
	case isApproved(o.Before) && !isApproved(now):
		return fmt.Sprintf("That ended the approval of revision %d. Ask for another with --review LOGIN.", o.Before.ApprovedRevision)
	case isApproved(now) && o.HasOwnChanges:
		return fmt.Sprintf("Revision %d is approved. Pushing a change of the text will end that.", now.ApprovedRevision)
	case isApproved(now):
		return fmt.Sprintf("The approval of revision %d holds.", now.ApprovedRevision)
	case now.ApprovedRevision > 0 && o.WasLinked.Revision < o.Before.Revision:
		return fmt.Sprintf("The approval of revision %d has ended.", now.ApprovedRevision)
	}
	return ""
}

// EndOfBase says how a plan's base has ended, and is the zero value if it has not. It compares the plan with its base, since the service
// may not have heard of a merge.
func (s Service) EndOfBase(ctx context.Context, p api.Plan) api.BaseEnding {
	if baseOf(p).IsDefault() {
		return api.BaseEnding{}
	}
	if answer, err := s.GetDriftWithResponse(ctx, p.ID, nil); err == nil && answer.JSON200 != nil {
		var drift api.DriftResult
		if json.Unmarshal(answer.Body, &drift) == nil && drift.Head != "" {
			return drift.Ended
		}
	}
	return p.Base.Ended
}

func (s Service) endingNews(ctx context.Context, p api.Plan) string {
	if len(p.SuccessorIds) > 0 {
		return ""
	}
	ended := s.EndOfBase(ctx, p)
	if ended.How == "" {
		return ""
	}
	return fmt.Sprintf("%s If work is left, start the successor at %s/drift. The next push or pull follows it.", ended.Message, s.PageOf(p.ID))
}

func (s Service) commentNews(ctx context.Context, o Outcome) []string {
	found, err := s.ListCommentsWithResponse(ctx, o.Plan.ID, &api.ListCommentsParams{Open: true})
	if err != nil || found.JSON200 == nil {
		return []string{"Whether comments are waiting could not be checked."}
	}
	threads := found.JSON200.Threads
	if len(threads) == 0 {
		return nil
	}
	count := citation.Counted(len(threads), "comment") + " waiting"
	if found.JSON200.Cursor != "" {
		count = "More than " + count
	}
	lines, places := []string{fmt.Sprintf("%s, at %s:", count, s.PageOf(o.Plan.ID))}, o.Copy.PlacesOf(o.Plan.Document.Body)
	for _, thread := range threads[:min(len(threads), threadsShown)] {
		if len(o.Conflicts) > 0 { // the marks have moved the lines
			thread.Line = 0
		}
		if last := len(thread.Comments) - 1; last >= 0 {
			words := strings.Join(strings.Fields(thread.Comments[last].Body), " ")
			lines = append(lines, fmt.Sprintf("  %s: @%s: %s", places.Name(thread.Line), thread.Comments[last].Author.Login, source.Printable(words, 120)))
		}
	}
	if len(threads) > threadsShown {
		lines = append(lines, fmt.Sprintf("  `groundplan pull %s` prints them all.", o.Plan.ID))
	}
	return lines
}

// Overlaps returns a line for each open plan that gets in the way of one.
func (s Service) Overlaps(ctx context.Context, id api.PlanID) (lines []string) {
	found, err := s.ListOverlapsWithResponse(ctx, id)
	if err != nil || found.JSON200 == nil {
		return []string{"Whether it overlaps with other plans could not be checked."}
	}
	for _, other := range found.JSON200.Overlaps {
		lines = append(lines, fmt.Sprintf("It overlaps with %q, at %s. %s", other.Name, s.PageOf(other.PlanID), other.Reason))
	}
	return lines
}
