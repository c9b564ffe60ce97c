package tool

import (
	"cmp"
	"context"
	"strings"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

type startArguments struct {
	Repository  string `json:"repository" about:"OWNER/NAME"`
	Name        string `json:"name" about:"The plan's title"`
	Predecessor string `json:"predecessorId" about:"In place of both: carry this plan to today's commit"`
}

var startPlan = define(Tool{
	Name:        "start_plan",
	Description: "Start an empty plan, pinned to the present commit of a repository's default branch.",
	Action:      plan.Writing, Kind: OnAccount, offered: isUnlimited,
}, func(ctx context.Context, c *call, arguments startArguments) (Result, error) {
	if arguments.Predecessor != "" {
		return c.startSuccessor(ctx, arguments)
	}
	repository, err := source.ParseRepository(arguments.Repository)
	if err != nil {
		return nil, fault.Invalid("repository", `"repository" must be OWNER/NAME, as list_repositories gives it.`)
	}
	started, err := c.Plans.Start(ctx, c.caller, plan.Start{
		Name: arguments.Name, Owner: repository.Owner, Repository: repository.Name, Address: source.Address(arguments.Repository),
	})
	return Prose("Started " + describePlan(started.Summary)), err
})

func (c *call) startSuccessor(ctx context.Context, arguments startArguments) (Result, error) {
	id, err := ParsePlanID(arguments.Predecessor)
	if err != nil {
		return nil, fault.Invalid("predecessorId", `"predecessorId" must be the id of a plan, as list_plans gives it.`)
	}
	h, err := c.Plans.Open(ctx, c.caller, id, plan.Succeeding)
	if err != nil {
		return nil, err
	}
	if named, err := source.ParseRepository(arguments.Repository); err == nil && !strings.EqualFold(named.String(), h.Repository.String()) {
		return nil, fault.Invalid("repository", "A successor is on its predecessor's repository, which is %s.", h.Repository)
	}
	address := source.Address(arguments.Repository)
	if err := cmp.Or(address.RequireHost(c.Plans.GitHubWeb.Host), address.RequireDefaultBranch(h.Repository, h.Branch)); err != nil {
		return nil, err
	}
	started, err := c.Successors.Start(ctx, h, "")
	return Prose("Started the successor, which keeps the name. Read it with get_plan, and mend what is flagged as edited or deleted.\n" +
		describePlan(started.Summary)), err
}

// isUnlimited offers a tool that reaches beyond any one plan.
func isUnlimited(c *call) bool { return c.caller.Plans == nil }
