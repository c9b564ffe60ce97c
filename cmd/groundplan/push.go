package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/source"
)

type pushCommand struct {
	File       string  `arg:"" help:"A plan in Markdown; - is standard input."`
	Plan       string  `placeholder:"ID" help:"Save a revision of this plan, given by its id or address, and not a new plan."`
	Share      bool    `help:"Let those who can push to the repository comment on it and review it. The key needs the manage scope."`
	Repo       string  `default:"." placeholder:"DIR" help:"A folder of the clone; by default the current one."`
	Repository string  `placeholder:"OWNER/NAME" help:"The repository on GitHub, if it is not the clone's remote."`
	Service    service `embed:""`
}

func (pushCommand) Help() string {
	return "It needs an API key in GROUNDPLAN_KEY. The plan's address goes to standard output, and what needs attention to standard error."
}

func (c pushCommand) Run(ctx context.Context) error {
	client, err := c.Service.client()
	if err != nil {
		return err
	}
	file, err := offline.ReadFile(c.File)
	if err != nil {
		return err
	}
	if strings.TrimSpace(file.Body()) == "" {
		return fmt.Errorf("%s is empty", c.File)
	}
	local, err := clone.Open(ctx, c.Repo, "")
	if err != nil {
		return err
	}
	repository, err := c.repository(ctx, local)
	if err != nil {
		return err
	}
	plan, err := c.planFor(ctx, client, repository, file.Title())
	if err != nil {
		return err
	}
	request := api.DocumentRequest{BaseRevision: plan.Revision, Body: file.Body(), Assumptions: []api.AssumptionInput{}}
	for _, kept := range plan.Document.Assumptions {
		request.Assumptions = append(request.Assumptions, api.AssumptionInput{Text: kept.Text, Confirmed: kept.Confirmed})
	}
	saved, err := client.PutDocumentWithResponse(ctx, plan.ID, request)
	if err != nil || saved.JSON200 == nil {
		if err == nil && c.Plan == "" { // the plan is empty, and would only be clutter
			_, _ = client.DeletePlanWithResponse(ctx, plan.ID)
		}
		return apiError("save the plan", saved, err)
	}
	fmt.Println(c.Service.pageOf(plan.ID))
	if err := c.report(ctx, local, saved); err != nil || !c.Share {
		return err
	}
	if err := c.share(ctx, plan.ID); err != nil {
		return fmt.Errorf("the plan is saved, but not shared: %w", err)
	}
	return nil
}

// share gives a private plan an audience. It takes nothing from anyone who has the plan already.
func (c pushCommand) share(ctx context.Context, id api.PlanID) error {
	path := "/api/plans/" + id.String() + "/sharing"
	sharing, err := call[api.Sharing](ctx, c.Service, http.MethodGet, path, nil)
	if err == nil && sharing.Audience == api.AudiencePrivate {
		wanted := api.SharingRequest{Audience: api.AudienceWriters, Role: api.RoleCommenter, People: sharing.People}
		sharing, err = call[api.Sharing](ctx, c.Service, http.MethodPut, path, wanted)
	}
	if err == nil {
		fmt.Fprintf(os.Stderr, "Shared with the repository's %s, as %ss.\n", sharing.Audience, sharing.Role)
	}
	return err
}

// repository returns the one that the flag or the clone's remote names. A plan that exists has its own, so with --plan it may
// return none.
func (c pushCommand) repository(ctx context.Context, local *clone.Clone) (source.Repository, error) {
	if c.Repository != "" {
		return source.ParseRepository(c.Repository)
	}
	remote, exists := local.Remote(ctx)
	if !exists && c.Plan == "" {
		return source.Repository{}, errors.New("no remote of this clone is on GitHub; name the repository with --repository OWNER/NAME")
	}
	return remote.Repository, nil
}

// planFor returns the plan that --plan names, or else starts one.
func (c pushCommand) planFor(
	ctx context.Context, client *api.ClientWithResponses, repository source.Repository, title string,
) (api.Plan, error) {
	if c.Plan == "" {
		return startPlan(ctx, client, repository, source.Address(c.Repository), title)
	}
	id, err := parsePlanID(c.Plan)
	if err != nil {
		return api.Plan{}, err
	}
	found, err := client.GetPlanWithResponse(ctx, id)
	if err != nil || found.JSON200 == nil {
		return api.Plan{}, apiError("get the plan", found, err)
	}
	plan := found.JSON200.Plan
	its := plan.Repository.Owner + "/" + plan.Repository.Name
	if repository != (source.Repository{}) && !strings.EqualFold(its, repository.String()) {
		return plan, fmt.Errorf("that plan is on %s, not %s; if it is the one you mean, add --repository %[1]s", its, repository)
	}
	if plan.ContentWithheld {
		return plan, errors.New("the key lacks plans:read, without which the plan's assumptions would be lost")
	}
	return plan, nil
}

// report prints what the service found, and how the clone differs from what it was checked against.
func (c pushCommand) report(ctx context.Context, local *clone.Clone, saved *api.PutDocumentResponse) error {
	plan := saved.JSON200.Plan
	pinned := source.ObjectID(plan.Repository.Commit)
	fmt.Fprintf(os.Stderr, "Saved revision %d on %s/%s · %s @ %s\n", plan.Revision, plan.Repository.Owner, plan.Repository.Name,
		forTerminal(plan.Repository.Branch), pinned.Short())
	if plan.PlainText != "" {
		fmt.Fprintln(os.Stderr, forTerminal(plan.PlainText))
	}
	var answer struct{ Plan offline.Result } // a plan has its citations and unknown names in the same shape
	if err := json.Unmarshal(saved.Body, &answer); err != nil {
		return err
	}
	answer.Plan.File = c.File
	if err := offline.Text.Print(os.Stderr, []offline.Result{answer.Plan}); err != nil {
		return err
	}
	differences, err := offline.Differences(ctx, local, pinned, answer.Plan)
	fmt.Fprint(os.Stderr, differences)
	return err
}
