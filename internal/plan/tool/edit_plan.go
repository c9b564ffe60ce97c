package tool

import (
	"cmp"
	"context"

	"github.com/groundplan/groundplan/internal/plan"
)

type editArguments struct {
	Edits       []plan.Edit            `json:"edits" required:"true" max:"200"`
	Assumptions []plan.AssumptionInput `json:"assumptions" max:"200"`
	baseArgument
}

var editPlan = define(Tool{
	Name: "edit_plan",
	Description: "Make small edits to the plan's body, in order and all or none. Each old text must match once. " +
		"assumptions, if given, replaces them all.",
	Action: plan.Writing,
}, func(ctx context.Context, c *call, arguments editArguments) (Result, error) {
	revised, err := c.plan.Edit(ctx, cmp.Or(c.base, arguments.BaseRevision), arguments.Edits, arguments.Assumptions)
	return c.saved(ctx, revised), err
})
