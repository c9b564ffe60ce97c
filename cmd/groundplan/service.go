package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// service is the settings of the commands that are clients of a running service.
type service struct {
	URL string `env:"GROUNDPLAN_URL" default:"http://127.0.0.1:8080" help:"The running service."`
}

func (s service) client() (*api.ClientWithResponses, error) {
	key := strings.TrimSpace(os.Getenv("GROUNDPLAN_KEY"))
	if key == "" {
		return nil, errors.New("set GROUNDPLAN_KEY to an API key; `groundplan local` and `groundplan account create` print one")
	}
	return api.NewClientWithResponses(s.URL, api.WithKey(key))
}

func (s service) pageOf(id api.PlanID) string {
	return strings.TrimRight(s.URL, "/") + "/plans/" + id.String()
}

// parsePlanID takes a plan's id, or the address of its page.
func parsePlanID(text string) (api.PlanID, error) {
	id, ok := plan.ParseID(text)
	if !ok {
		return id, fmt.Errorf("%q is neither the id of a plan nor its address", text)
	}
	return id, nil
}

// startPlan starts a plan that is named by the beginning of a text. address is how the repository was given, if it was.
func startPlan(
	ctx context.Context, client *api.ClientWithResponses, repository source.Repository, address source.Address, about string,
) (api.Plan, error) {
	started, err := client.StartPlanWithResponse(ctx, nil, api.StartRequest{
		Name:       source.Printable(strings.Join(strings.Fields(about), " "), 80),
		Repository: api.RepositoryName{Owner: repository.Owner, Name: repository.Name},
	})
	if err != nil || started.JSON201 == nil {
		return api.Plan{}, apiError("start a plan", started, err)
	}
	plan := started.JSON201.Plan
	if err := address.RequireDefaultBranch(repository, plan.Repository.Branch); err != nil { // only the service knows that branch
		_, _ = client.DeletePlanWithResponse(ctx, plan.ID) // the plan is empty, and would only be clutter
		return api.Plan{}, err
	}
	return plan, nil
}
