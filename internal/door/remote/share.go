package remote

import (
	"context"
	"fmt"
	"strings"

	"github.com/groundplan/groundplan/api"
)

// Share gives a private plan an audience, and says who has it. It takes nothing from anyone who has the plan already.
func (s Service) Share(ctx context.Context, id api.PlanID) (string, error) {
	found, err := s.GetSharingWithResponse(ctx, id)
	if err != nil || found.JSON200 == nil {
		return "", Failure("get its sharing", found, err)
	}
	sharing := found.JSON200
	if sharing.Audience == api.AudiencePrivate {
		wanted := api.SharingRequest{Audience: api.AudienceWriters, Role: api.RoleCommenter, People: sharing.People}
		changed, err := s.PutSharingWithResponse(ctx, id, wanted)
		if err != nil || changed.JSON200 == nil {
			return "", Failure("set its audience", changed, err)
		}
		sharing = changed.JSON200
	}
	return fmt.Sprintf("Shared with the repository's %s, as %ss.", sharing.Audience, sharing.Role), nil
}

// AskForReview shares a plan with some people, asks for their review, and says so.
func (s Service) AskForReview(ctx context.Context, id api.PlanID, logins []string) (string, error) {
	asked, err := s.RequestReviewWithResponse(ctx, id, api.ReviewersRequest{Logins: logins})
	if err != nil || asked.JSON201 == nil {
		return "", Failure("ask for a review", asked, err)
	}
	var awaited []string
	for _, person := range asked.JSON201.People {
		if person.ReviewRequested {
			awaited = append(awaited, "@"+person.Login)
		}
	}
	said := fmt.Sprintf("It awaits the review of %s.", strings.Join(awaited, ", "))
	return strings.Join(append([]string{said}, asked.JSON201.Warnings...), " "), nil
}
