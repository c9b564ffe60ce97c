package main

import (
	"context"
	_ "embed"
	"encoding/json"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/door/remote"
)

//go:embed sampleplan.md
var samplePlan string

// sampleRepository is the colleague's copy of the bundled sample.
var sampleRepository = api.RepositoryName{Owner: demoColleague, Name: "shop"}

// shareSample has the colleague write a plan, and ask the demo's user to review it. It returns the plan's id.
func shareSample(ctx context.Context, service string) (api.PlanID, error) {
	colleague, err := signIn(ctx, service, demoColleague)
	if err != nil {
		return api.PlanID{}, err
	}
	asAgent, err := api.NewClientWithResponses(service, api.WithKey(colleague.key))
	if err != nil {
		return api.PlanID{}, err
	}
	asPerson, err := api.NewClientWithResponses(service, api.WithHTTPClient(colleague.browser))
	if err != nil {
		return api.PlanID{}, err
	}
	started, err := asAgent.StartPlanWithResponse(ctx, nil, api.StartRequest{Name: "Sample: add refunds", Repository: sampleRepository})
	if err != nil || started.JSON201 == nil {
		return api.PlanID{}, remote.Failure("start the sample plan", started, err)
	}
	id := started.JSON201.Plan.ID
	for _, path := range []string{"order/order.go", "order/handler.go"} {
		read, err := asAgent.CallToolWithResponse(ctx, id, "get_file_contents", json.RawMessage(`{"path": "`+path+`"}`))
		if err != nil || read.JSON200 == nil {
			return id, remote.Failure("read for the sample plan", read, err)
		}
	}
	return id, putSampleUpForReview(ctx, asPerson, id)
}

func putSampleUpForReview(ctx context.Context, client *api.ClientWithResponses, id api.PlanID) error {
	saved, err := client.PutDocumentWithResponse(ctx, id, api.DocumentRequest{Body: samplePlan, Assumptions: []api.AssumptionInput{
		{Text: "A refund is in whole cents, in the order's own currency.", Confirmed: new(true)},
		{Text: "Only support staff can reach the new route."},
	}})
	if err != nil || saved.JSON200 == nil {
		return remote.Failure("save the sample plan", saved, err)
	}
	shared, err := client.PutSharingWithResponse(ctx, id, api.SharingRequest{Audience: api.AudienceWriters, Role: api.RoleEditor})
	if err != nil || shared.JSON200 == nil {
		return remote.Failure("share the sample plan", shared, err)
	}
	asked, err := client.RequestReviewWithResponse(ctx, id, api.ReviewersRequest{Logins: []string{demoUser}})
	if err != nil || asked.JSON201 == nil {
		return remote.Failure("ask for a review of the sample plan", asked, err)
	}
	commented, err := client.AddCommentWithResponse(ctx, id, nil, api.CommentRequest{
		Quote: "A refund is recorded beside its order",
		Body:  "@" + demoUser + " should a refund name the lines that it is for? I went with a plain amount, which is simpler.",
	})
	if err != nil || commented.JSON201 == nil {
		return remote.Failure("comment on the sample plan", commented, err)
	}
	return nil
}
