package remote

import (
	"context"
	"fmt"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/door/offline"
)

// Standing returns what the service knows of a linked copy. An approval counts only for the text that was approved, and only on the
// repository OWNER/NAME if that is given: whoever writes the file chooses its link.
func (s Service) Standing(ctx context.Context, local offline.Copy, repository string) (offline.Standing, error) {
	found, err := s.Plan(ctx, local.Link.Plan)
	if err != nil {
		return offline.Standing{}, err
	}
	if repository != "" && !IsOn(found, repository) {
		return offline.Standing{}, fmt.Errorf("the linked plan is on %s, not %s", repositoryOf(found), repository)
	}
	listed, err := s.ListStepsWithResponse(ctx, found.ID)
	if err != nil || listed.JSON200 == nil {
		return offline.Standing{}, Failure("list the plan's steps", listed, err)
	}
	standing := offline.Standing{Address: s.PageOf(found.ID), Link: linkTo(found), Approval: string(found.Approval)}
	for _, step := range listed.JSON200.Steps {
		standing.Steps = append(standing.Steps, verify.Step{
			ID: step.ID, Title: step.Title, Status: string(step.Status), Reason: step.Note, IsInCommit: step.InCommit,
			IsDone: step.Status == api.StepStatusDone, IsSkipped: step.Status == api.StepStatusSkipped,
		})
	}
	if theirs, err := local.Shaped(contentOf(found.Document)); err != nil || !local.SaysTheSame(theirs) {
		standing.Approval = string(api.ApprovalNone)
		standing.Problem = fmt.Sprintf("The plan here is not revision %d on the service, so no approval covers it. Push it, or pull.", found.Revision)
	}
	return standing, nil
}
