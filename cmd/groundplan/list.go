package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/door/remote"
	"github.com/groundplan/groundplan/internal/repo/source"
)

type listCommand struct {
	All        bool           `help:"Also list your plans that are done, archived or carried to a successor."`
	Repository string         `placeholder:"OWNER/NAME" help:"Only those on this repository."`
	Format     offline.Format `enum:"text,json" default:"text" help:"text or json."`
	Service    service        `embed:""`
}

// listing is what the command prints.
type listing struct {
	ToReview []api.PlanSummary `json:"toReview"`
	Plans    []api.PlanSummary `json:"plans"`
}

func (c listCommand) Run(ctx context.Context) error {
	there, err := c.Service.connect(ctx)
	if err != nil {
		return err
	}
	var found listing
	if found.Plans, err = c.plansIn(ctx, there, "mine"); err != nil {
		return err
	}
	if !c.All {
		found.Plans = openAmong(found.Plans)
	}
	found.ToReview, err = c.plansIn(ctx, there, "to-review")
	switch {
	case c.Format == offline.JSON && err == nil:
		return offline.PrintJSON(os.Stdout, found)
	case c.Format == offline.JSON:
	case err != nil: // one's own plans need no answer from GitHub
		printPlans(there, "Your plans", found.Plans)
	default:
		printPlans(there, "Awaiting your review", found.ToReview)
		fmt.Println()
		printPlans(there, "Your plans", found.Plans)
	}
	return err
}

func (c listCommand) plansIn(ctx context.Context, there remote.Service, view string) ([]api.PlanSummary, error) {
	plans, isListed := []api.PlanSummary{}, map[api.PlanID]bool{}
	for params := (api.ListPlansParams{View: view, Repository: c.Repository}); ; {
		page, err := there.ListPlansWithResponse(ctx, &params)
		if err != nil || page.JSON200 == nil {
			return nil, there.Explain(ctx, "list the plans", page, err)
		}
		for _, p := range page.JSON200.Plans {
			if !isListed[p.ID] { // one that changes meanwhile comes twice
				plans, isListed[p.ID] = append(plans, p), true
			}
		}
		if params.Cursor = page.JSON200.Cursor; params.Cursor == "" {
			return plans, nil
		}
	}
}

func openAmong(plans []api.PlanSummary) []api.PlanSummary {
	open, isSucceeded := []api.PlanSummary{}, map[api.PlanID]bool{}
	for _, p := range plans {
		if p.PredecessorID != nil && !p.Port {
			isSucceeded[*p.PredecessorID] = true
		}
	}
	for _, p := range plans {
		base := source.BaseRef{Branch: p.Base.Branch, Pull: p.Base.Pull}
		awaitsMerge := !base.IsDefault() && !base.IsLasting() && p.Base.Ended.How == ""
		if !isSucceeded[p.ID] && p.Status != api.PlanStatusArchived && (p.Status != api.PlanStatusDone || awaitsMerge) {
			open = append(open, p)
		}
	}
	return open
}

func printPlans(there remote.Service, heading string, plans []api.PlanSummary) {
	if len(plans) == 0 {
		fmt.Println(heading + ": none.")
		return
	}
	fmt.Println(heading + ":")
	for _, p := range plans {
		facts := []string{p.Repository.Owner + "/" + p.Repository.Name, p.Repository.Branch, strings.ReplaceAll(string(p.Status), "-", " ")}
		if p.Role != api.RoleOwner {
			facts = append(facts, "by @"+p.Owner.Login)
		}
		if p.Progress.Total > 0 {
			facts = append(facts, fmt.Sprintf("%d of %d steps", p.Progress.Closed, p.Progress.Total))
		}
		if how := p.Base.Ended.How; how != "" {
			facts = append(facts, "branch "+string(how))
		} else if p.Freshness.Edited+p.Freshness.Deleted > 0 {
			facts = append(facts, "stale")
		}
		fmt.Printf("  %s\n    %s\n    %s\n", inert.Line(p.Name), inert.Line(strings.Join(facts, " · ")), there.PageOf(p.ID))
	}
}
