package tool

import (
	"context"
	"errors"
	"strings"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/branch"
	"github.com/groundplan/groundplan/internal/repo/source"
)

type startArguments struct {
	Repository  string `json:"repository" about:"OWNER/NAME"`
	Name        string `json:"name" about:"The plan's title"`
	Task        string `json:"task" max:"20000" about:"The request or bug report, whole"`
	Predecessor string `json:"predecessorId" about:"Or carry this plan to today's commit"`
	Branch      string `json:"branch"`
	Pull        int    `json:"pull"`
}

func (a startArguments) base() branch.Choice {
	return branch.Choice{Branch: a.Branch, Pull: a.Pull, Address: source.Address(a.Repository)}
}

// withOwnFields names the argument that a refusal of the base is about, which here is not nested.
func withOwnFields(err error) error {
	if refusal, isRefusal := errors.AsType[*source.Refusal](err); isRefusal && strings.HasPrefix(refusal.Field, "base.") {
		return fault.Invalid(strings.TrimPrefix(refusal.Field, "base."), "%s", refusal.Message)
	}
	return err
}

var startPlan = define(Tool{
	Name:        "start_plan",
	Description: "Start an empty plan on the default branch, another, or a pull request. With task, also shows the likely files and code.",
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
		Name: arguments.Name, Owner: repository.Owner, Repository: repository.Name, Base: arguments.base(),
	})
	if err != nil {
		return nil, withOwnFields(err)
	}
	return Prose("Started " + describePlan(started.Summary) + c.firstLook(ctx, started.ID, arguments.Task)), nil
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
	started, err := c.Successors.Start(ctx, h, "", arguments.base())
	return Prose("Started the successor, which keeps the name. Read it with get_plan, and mend what is flagged as edited or deleted.\n" +
		describePlan(started.Summary)), withOwnFields(err)
}

// isUnlimited offers a tool that reaches beyond any one plan.
func isUnlimited(c *call) bool { return c.caller.Plans == nil }
