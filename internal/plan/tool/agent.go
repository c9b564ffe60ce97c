package tool

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/strictjson"
	"github.com/groundplan/groundplan/internal/plan"
)

// An agent, unlike the other doors' callers, has no plan chosen for it, and so names one in each call.
const planIDArgument = "planId"

// ListForAgent returns the tools that an agent may use.
func (r *Registry) ListForAgent(caller account.Caller) []*Tool {
	return offeredTo(&call{Services: &r.services, caller: caller, isAgent: true})
}

// RunForAgent is Run for arguments that fit the tool's AgentSchema. Every failure is a Result, and no Result's text is
// beyond the limit.
func (r *Registry) RunForAgent(ctx context.Context, caller account.Caller, limit AnswerLimit, name string, arguments []byte) Result {
	c := &call{caller: caller, isAgent: true, limit: limit}
	result, err := r.dispatch(ctx, c, Request{Tool: name, Arguments: arguments, Budget: limit.budget()})
	if err != nil {
		result = r.refusal(ctx, name, err)
	}
	if result.Outcome().Reason != "" { // a refusal may repeat what it was sent
		return limit.cutShort(name, result)
	}
	return result
}

// takePlanID checks what an agent's schema adds to a tool's, and returns the plan and the tool's own arguments.
func takePlanID(added *openapi3.Schema, arguments []byte) (plan.ID, []byte, error) {
	given, err := strictjson.Decode[members](added, arguments)
	if err != nil {
		return plan.ID{}, nil, err
	}
	id, err := given.planID()
	delete(given, planIDArgument)
	return id, Arguments(given), err
}

func (m members) planID() (plan.ID, error) {
	var text string
	_ = json.Unmarshal(m[planIDArgument], &text) // what is not a string is refused as the empty one
	return ParsePlanID(text)
}

// ParsePlanID reads the id or address of a plan as an agent gives it.
func ParsePlanID(text string) (plan.ID, error) {
	id, ok := plan.ParseID(text)
	if !ok {
		return id, fault.Invalid(planIDArgument, `"planId" must be the id of a plan, as list_plans gives it.`)
	}
	return id, nil
}

// withPlanID adds the plan that a call named, if it named one, to the encoded arguments of a call that may follow.
func withPlanID(id plan.ID, arguments []byte) []byte {
	if id == (plan.ID{}) {
		return arguments
	}
	separator := ","
	if string(arguments) == "{}" {
		separator = ""
	}
	return fmt.Appendf(nil, `{%q:"%s"%s%s`, planIDArgument, id, separator, arguments[1:])
}
