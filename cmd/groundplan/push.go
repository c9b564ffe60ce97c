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
	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/source"
)

type pushCommand struct {
	File       string  `arg:"" help:"A plan in Markdown; - is standard input."`
	Plan       string  `placeholder:"ID" help:"Save a revision of this plan, given by its id or address, and not of the one that the file names or of a new plan."`
	Revision   int     `placeholder:"N" help:"Say that the file takes in the plan's revision N, and so may replace it. By default it is the revision that the file last pushed."`
	Share      bool    `help:"Let those who can push to the repository comment on it and review it. The key needs the manage scope."`
	Repo       string  `default:"." placeholder:"DIR" help:"A folder of the clone; by default the current one."`
	Repository string  `placeholder:"OWNER/NAME" help:"The repository on GitHub, if it is not the clone's remote."`
	Service    service `embed:""`
}

func (pushCommand) Help() string {
	return "It notes the plan and the revision in the file's front matter, and never replaces a revision that the file has not seen. " +
		"It needs an API key in GROUNDPLAN_KEY. The plan's address goes to standard output, and what needs attention to standard error."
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
	if strings.TrimSpace(file.BodyWithoutLink()) == "" {
		return fmt.Errorf("%s is empty", c.File)
	}
	link, err := file.Link()
	if err != nil {
		return err
	}
	local, err := clone.Open(ctx, c.Repo, "")
	if err != nil {
		return err
	}
	found, err := c.planFor(ctx, client, local, file, link)
	if err != nil {
		return err
	}
	stored, outcome := found, "Nothing to save. The text is that of revision"
	if body := file.BodyWithoutLink(); !plan.IsSameText(body, found.Document.Body) {
		if err := c.requireSeen(ctx, client, found, link); err != nil {
			return err
		}
		if stored, err = save(ctx, client, found, body, c.Plan == "" && link == offline.Link{}); err != nil {
			return err
		}
		outcome = "Saved revision"
	}
	fmt.Println(c.Service.pageOf(stored.ID))
	pinned := source.ObjectID(stored.Repository.Commit)
	tell("%s %d on %s/%s · %s @ %s\n", outcome, stored.Revision, stored.Repository.Owner, stored.Repository.Name,
		stored.Repository.Branch, pinned.Short())
	if now := (offline.Link{Plan: stored.ID, Revision: stored.Revision, Commit: pinned}); now != link {
		if file, err = file.Remember(now); err != nil {
			tell("That could not be noted in the file, because %s. Push it next with --plan %s --revision %d.\n", err, stored.ID, stored.Revision)
		}
	}
	if err := report(ctx, local, file, stored); err != nil {
		return err
	}
	c.reportOverlaps(ctx, client, stored.ID)
	if !c.Share {
		return nil
	}
	if err := share(ctx, client, stored.ID); err != nil {
		return fmt.Errorf("the plan is saved, but not shared: %w", err)
	}
	return nil
}

func tell(format string, args ...any) {
	fmt.Fprint(os.Stderr, inert.Text(forTerminal(fmt.Sprintf(format, args...))))
}

// save replaces the body of a plan, unless that has been saved since it was fetched. isNew says that it was started for this.
func save(ctx context.Context, client *api.ClientWithResponses, plan api.Plan, body string, isNew bool) (api.Plan, error) {
	request := api.DocumentRequest{BaseRevision: plan.Revision, Body: body, Assumptions: []api.AssumptionInput{}}
	for _, kept := range plan.Document.Assumptions {
		request.Assumptions = append(request.Assumptions, api.AssumptionInput{Text: kept.Text, Confirmed: new(kept.Confirmed)})
	}
	saved, err := client.PutDocumentWithResponse(ctx, plan.ID, request)
	switch {
	case err == nil && saved.JSON200 != nil:
		return saved.JSON200.Plan, nil
	case err == nil && saved.StatusCode() == http.StatusConflict && !isNew:
		return plan, errors.New("nothing was saved: someone saved the plan at the same moment; push again")
	case err == nil && isNew: // the plan is empty, and would only be clutter
		_, _ = client.DeletePlanWithResponse(ctx, plan.ID)
	}
	return plan, apiError("save the plan", saved, err)
}

// share gives a private plan an audience. It takes nothing from anyone who has the plan already.
func share(ctx context.Context, client *api.ClientWithResponses, id api.PlanID) error {
	found, err := client.GetSharingWithResponse(ctx, id)
	if err != nil || found.JSON200 == nil {
		return apiError("get its sharing", found, err)
	}
	sharing := found.JSON200
	if sharing.Audience == api.AudiencePrivate {
		wanted := api.SharingRequest{Audience: api.AudienceWriters, Role: api.RoleCommenter, People: sharing.People}
		changed, err := client.PutSharingWithResponse(ctx, id, wanted)
		if err != nil || changed.JSON200 == nil {
			return apiError("set its audience", changed, err)
		}
		sharing = changed.JSON200
	}
	fmt.Fprintf(os.Stderr, "Shared with the repository's %s, as %ss.\n", sharing.Audience, sharing.Role)
	return nil
}

// repository returns the one that the flag or the clone's remote names, or the zero one.
func (c pushCommand) repository(ctx context.Context, local *clone.Clone) (source.Repository, error) {
	if c.Repository != "" {
		return source.ParseRepository(c.Repository)
	}
	remote, _ := local.Remote(ctx)
	return remote.Repository, nil
}

// planFor returns the plan that --plan or the file names, or else starts one.
func (c pushCommand) planFor(
	ctx context.Context, client *api.ClientWithResponses, local *clone.Clone, file offline.File, link offline.Link,
) (api.Plan, error) {
	repository, err := c.repository(ctx, local)
	id := link.Plan
	switch {
	case err != nil:
	case c.Plan != "":
		id, err = parsePlanID(c.Plan)
	case link != offline.Link{}:
	case c.Revision != 0:
		err = errors.New("--revision is of a plan that exists; name it with --plan")
	case repository == source.Repository{}:
		err = errors.New("no remote of this clone is on GitHub; name the repository with --repository OWNER/NAME")
	default:
		return startPlan(ctx, client, repository, source.Address(c.Repository), file.Title())
	}
	if err != nil {
		return api.Plan{}, err
	}
	found, err := client.GetPlanWithResponse(ctx, id)
	if err == nil && found.StatusCode() == http.StatusNotFound && c.Plan == "" {
		return api.Plan{}, fmt.Errorf(`%s names the plan %s, which is deleted, on another service or not shared with you; `+
			`to start a new plan, delete the key "groundplan" from its front matter`, c.fileName(), id)
	}
	if err != nil || found.JSON200 == nil {
		return api.Plan{}, apiError("get the plan", found, err)
	}
	plan := found.JSON200.Plan
	its := plan.Repository.Owner + "/" + plan.Repository.Name
	// A file that names the plan has been pushed to it before, perhaps from a fork.
	if isChosen := c.Repository != "" || link.Plan != id; isChosen && repository != (source.Repository{}) && !strings.EqualFold(its, repository.String()) {
		return plan, fmt.Errorf("that plan is on %s, not %s; if it is the one you mean, add --repository %[1]s", its, repository)
	}
	if plan.ContentWithheld {
		return plan, errors.New("the key lacks plans:read, without which the plan's assumptions would be lost")
	}
	return plan, nil
}

// report prints what the service found, and how the clone differs from what it was checked against.
func report(ctx context.Context, local *clone.Clone, file offline.File, plan api.Plan) error {
	if plan.PlainText != "" {
		tell("%s\n", plan.PlainText)
	}
	if count := len(plan.SuccessorIds); count > 0 {
		tell("This plan has a successor, %s, which the push does not reach. Name it with --plan if the work goes on there.\n", plan.SuccessorIds[count-1])
	}
	var result offline.Result // a plan has its citations and unknown names in the same shape
	encoded, err := json.Marshal(plan)
	if err == nil {
		err = json.Unmarshal(encoded, &result)
	}
	if err != nil {
		return err
	}
	if err := offline.Text.Print(os.Stderr, []offline.Result{file.Locate(result)}); err != nil {
		return err
	}
	if checked := offline.WhatWasChecked([]offline.Result{result}); checked != "" {
		tell("%s\n", checked)
	}
	differences, err := offline.Differences(ctx, local, source.ObjectID(plan.Repository.Commit), result)
	fmt.Fprint(os.Stderr, differences)
	return err
}

// reportOverlaps names the open plans that get in the way of one. The push has succeeded, whether or not they can be had.
func (c pushCommand) reportOverlaps(ctx context.Context, client *api.ClientWithResponses, id api.PlanID) {
	found, err := client.ListOverlapsWithResponse(ctx, id)
	if err != nil || found.JSON200 == nil {
		tell("Whether it overlaps with other plans could not be checked.\n")
		return
	}
	for _, other := range found.JSON200.Overlaps {
		tell("It overlaps with %q, at %s. %s\n", other.Name, c.Service.pageOf(other.PlanID), other.Reason)
	}
}
