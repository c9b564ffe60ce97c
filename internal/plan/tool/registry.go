package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/strictjson"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/base/telemetry"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// callTimeout bounds a call, with all its requests to GitHub.
const callTimeout = 50 * time.Second

// loggedQueryChars is how much of a query the log of reads keeps.
const loggedQueryChars = 200

// Registry lists and runs the tools.
type Registry struct {
	services Services
	log      *slog.Logger
}

// NewRegistry returns the registry of all tools.
func NewRegistry(services Services, log *slog.Logger) *Registry {
	return &Registry{services: services, log: log}
}

// List returns the tools that the caller may use on a plan, or on some plan if that is nil.
func (r *Registry) List(caller account.Caller, on *plan.Handle) []*Tool {
	return offeredTo(&call{Services: &r.services, caller: caller, plan: on})
}

func offeredTo(c *call) []*Tool {
	return slices.DeleteFunc(slices.Clone(all), func(tool *Tool) bool { return !c.caller.Can(tool.Scope()) || !tool.isOffered(c) })
}

// Request is a call of a tool.
type Request struct {
	Plan      plan.ID
	Tool      string
	Arguments []byte
	// Budget bounds the result's text. The zero value is source.FullBudget.
	Budget source.Budget
	// BaseRevision, if set, is the revision that a write is held to, whatever its arguments say.
	BaseRevision *int
	// Undelivered says that the result may never reach a model. Its sender counts Outcome.Served once it has.
	Undelivered bool
}

// Writes reports whether the named tool changes something.
func Writes(name string) bool {
	return slices.ContainsFunc(all, func(tool *Tool) bool { return tool.Name == name && tool.Writes() })
}

// Saves reports whether the named tool saves a revision.
func Saves(name string) bool {
	return slices.ContainsFunc(all, func(tool *Tool) bool { return tool.Name == name && tool.saves() })
}

// Decline returns the result of a call that a door does not pass on.
func Decline(name, format string, args ...any) Result {
	refusal := source.Refuse(source.InvalidArguments, format, args...)
	return refused(name, refusal)
}

// Arguments encodes a struct of plain fields as a Request's arguments.
func Arguments[Fields any](fields Fields) []byte {
	encoded, _ := json.Marshal(fields)
	return encoded
}

// Run runs a tool on a plan. Whatever goes wrong with the call itself is a Result; the error is for
// a caller who may not make it: an unknown tool or plan, or a missing scope.
func (r *Registry) Run(ctx context.Context, caller account.Caller, request Request) (Result, error) {
	return r.dispatch(ctx, &call{caller: caller}, request)
}

func (r *Registry) dispatch(ctx context.Context, c *call, request Request) (Result, error) {
	index := slices.IndexFunc(all, func(tool *Tool) bool { return tool.Name == request.Tool && (c.isAgent || tool.Kind == OnPlan) })
	if index < 0 {
		return nil, notOffered(request.Tool)
	}
	c.Services, c.tool, c.budget, c.base = &r.services, request.Tool, cmp.Or(request.Budget, source.FullBudget), request.BaseRevision
	c.runOther = func(ctx context.Context, other Request, chars int) Result {
		other.Budget = c.budget
		other.Budget.Chars = chars
		result, _ := r.dispatch(ctx, &call{caller: c.caller, namedPlan: other.Plan}, other)
		return result
	}
	ctx, op := telemetry.Start(ctx, telemetry.Tool, request.Tool)
	result, err := r.run(ctx, c, all[index], request)
	if isForTheDoor(err) {
		op.End("not-allowed", false)
		return nil, err
	}
	if err != nil {
		result = r.refusal(ctx, request.Tool, err)
	}
	outcome := result.Outcome()
	op.End(cmp.Or(string(outcome.Reason), outcome.Status), outcome.Reason == source.Failed || outcome.Reason == source.StoreUnavailable)
	return result, nil
}

func notOffered(name string) error {
	return fault.New(fault.NotFound, "No tool named %q is offered here.", source.Printable(name, 100))
}

// isForTheDoor reports whether an error says that the caller may not make the call at all.
func isForTheDoor(err error) bool {
	return errors.Is(err, plan.ErrFenced) || fault.Is(err, fault.NotFound) || fault.Is(err, fault.Forbidden)
}

func (r *Registry) run(ctx context.Context, c *call, tool *Tool, request Request) (Result, error) {
	converted, malformed := strictjson.Convert(tool.schemaFor(c), leeways, request.Arguments)
	if malformed == nil { // else it is told once the caller is known to have the plan and the tool
		request.Arguments = converted
	}
	if tool.Kind != OnAccount {
		if err := c.open(ctx, tool, &request); err != nil {
			return nil, err
		}
	}
	if !tool.isOffered(c) {
		return nil, notOffered(tool.Name)
	}
	result, err := Result(nil), malformed
	if err == nil {
		result, err = runContained(ctx, tool, c, request.Arguments)
	}
	if tool.Writes() || tool.ReadsOnlyPlans || tool.Kind != OnPlan || isForTheDoor(err) {
		return result, err
	}
	if err != nil {
		result = r.refusal(ctx, tool.Name, err)
	}
	return result, c.record(ctx, request, result.Outcome()) // source is released only once its read is on record
}

// open binds the call to the request's plan or, for an agent, to the one that it takes out of the arguments.
func (c *call) open(ctx context.Context, tool *Tool, request *Request) (err error) {
	if c.isAgent {
		given := request.Arguments
		if request.Plan, request.Arguments, err = takePlanID(tool.addedForAgent(), given); err != nil {
			return c.withAdvice(tool.wholeForAgent(), given, err)
		}
		c.namedPlan = request.Plan
	}
	if c.plan, err = c.Plans.Open(ctx, c.caller, request.Plan, tool.Action); err != nil {
		return err
	}
	c.commit = c.plan.Commit
	return nil
}

func runContained(ctx context.Context, tool *Tool, c *call, arguments []byte) (result Result, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	err = task.Do(func() (err error) {
		result, err = c.runWithinLimit(ctx, tool, arguments)
		return err
	})
	return result, err
}

// record logs a read. What a person looks at is not served to the plan.
func (c *call) record(ctx context.Context, request Request, outcome Outcome) error {
	entry := plan.Call{Tool: c.tool, Status: outcome.Status, Reason: outcome.Reason, Commit: outcome.Commit}
	var asked struct{ Path, Query, Name string }
	_ = json.Unmarshal(request.Arguments, &asked) // the arguments may be what was refused
	// Colleagues see the log, so it has neither a person's own searches nor words that may be from a working tree.
	if c.caller.Actor.Kind != account.Person && c.checkout() == nil {
		entry.Query = source.Printable(cmp.Or(asked.Query, asked.Name), loggedQueryChars)
	}
	if outcome.Reason != "" {
		outcome.Excerpts = []source.Excerpt{{Path: source.Printable(asked.Path, source.MaxPathChars)}}
		entry.Commit = c.commit
	}
	if request.Undelivered || c.caller.Actor.Kind == account.Person {
		outcome.Served = nil
	}
	ctx = context.WithoutCancel(ctx)
	for _, unread := range outcome.Unread {
		refusal := plan.Call{Tool: c.tool, Status: statusNotRead, Reason: unread.Reason, Commit: c.commit}
		if err := c.plan.Record(ctx, refusal, []source.Excerpt{{Path: unread.Path}}, nil); err != nil {
			return err
		}
	}
	if len(outcome.Unread) > 0 && len(outcome.Excerpts) == 0 {
		return nil
	}
	return c.plan.Record(ctx, entry, outcome.Excerpts, outcome.Served)
}

// refusal encodes an error as the named tool's result.
func (r *Registry) refusal(ctx context.Context, name string, err error) Result {
	failure := fault.Explain(ctx, r.log.With("tool", name), err)
	refusal, isRefusal := errors.AsType[*source.Refusal](err)
	switch {
	case isRefusal:
	case failure.Code == fault.InvalidRequest:
		refusal = source.BadArgument(failure.Field, "%s", failure.Message)
	case failure.Code == fault.Unavailable:
		refusal = source.Refuse(source.StoreUnavailable, "%s", failure.Message)
	case failure.Code == fault.Internal:
		refusal = source.Refuse(source.Failed,
			"This failed or ran out of time. This says nothing about what the repository holds. Try again shortly.")
	default:
		refusal = source.Refuse(source.Reason(failure.Code), "%s", failure.Message)
	}
	result := refused(name, refusal)
	if mistake, ok := errors.AsType[miscalled](err); ok {
		result.Message += mistake.advice
	}
	if stale, ok := errors.AsType[*plan.StaleError](err); ok {
		result.Revision = &stale.Current
	}
	return result
}
