// Package tool is the one registry of planning tools. Every door runs tools through it, so a tool
// is bound to its plan, checked and recorded in the same way whoever calls it.
package tool

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/planning"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/issue"
	"github.com/groundplan/groundplan/internal/repo/reader"
	"github.com/groundplan/groundplan/internal/repo/redact"
	"github.com/groundplan/groundplan/internal/repo/snapshot"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// all is every tool, by subject. A new one goes beside those that it is like.
var all = []*Tool{
	listRepositories, listPlans, startPlan, getPlan,
	getOverview, listFiles, getFileContents, readFiles,
	findFiles, searchCode, getOutline, findSymbol, findReferences,
	listRefs, getHistory, getDiff, getBlame, getFileAt, getIssue,
	getWorkingFile, getWorkingChanges,
	updatePlan, editPlan, reviewCitations, checkDrift, checkChange,
	listComments, addComment, getSteps, updateStep,
}

// All returns every tool that a turn may be given, whether or not it can work here.
func All() []*Tool {
	return slices.DeleteFunc(slices.Clone(all), func(t *Tool) bool { return t.Kind != OnPlan })
}

// Services are what tools work with.
type Services struct {
	planning.Planning
	Reader      *reader.Reader
	Redactor    *redact.Redactor
	Parsers     *symbol.Parsers
	Connections *connection.Service

	Snapshots  *snapshot.Store // nil when they are off
	Searches   *limit.Slots    // by account
	SearchTime time.Duration

	History   *history.Service
	Issues    *issue.Service
	checkouts []OfferedCheckout
}

// Kind is what a tool is bound to.
type Kind int

// The kinds. Only an agent is offered the last two, since at the other doors a plan is chosen and shown already.
const (
	OnPlan Kind = iota
	// OnNamedPlan shows the plan itself, and no source.
	OnNamedPlan
	OnAccount
)

// Tool describes one tool.
type Tool struct {
	Name        string
	Description string
	Kind        Kind
	// Action is what the tool does to a plan. Writing saves a revision, and the zero one only reads.
	Action plan.Action
	// ReadsOnlyPlans is set for a tool that reads nothing from GitHub.
	ReadsOnlyPlans bool
	// InputSchema is derived from the type of the tool's arguments. AgentSchema adds what an agent must also give, and is briefer.
	InputSchema, AgentSchema json.RawMessage

	// offered says whether the tool can work for the call. Nil means always.
	offered func(*call) bool
	run     func(ctx context.Context, c *call, arguments []byte) (Result, error)
	// takesCursor is set for a tool whose answer can go on in another call.
	takesCursor bool
	// own is InputSchema. addedForAgent is what an agent must also give, and wholeForAgent has both.
	own, wholeForAgent, addedForAgent func() *openapi3.Schema
}

// call is one use of a tool. Its repository and commit come from the plan's row, never from the arguments.
type call struct {
	*Services
	caller  account.Caller
	isAgent bool
	limit   AnswerLimit // of an agent
	// plan is nil for a tool on the account, and while tools are listed for no plan. namedPlan is its id if the arguments gave that.
	plan      *plan.Handle
	namedPlan plan.ID
	budget    source.Budget
	tool      string
	base      *int
	// commit is the one being read: the plan's, unless a ref resolved to another. It is "" for the working tree.
	commit source.ObjectID
	// runOther runs another tool within so many characters of the budget. That is checked and recorded as a call of its own. The result
	// is nil if the caller may not make it.
	runOther func(ctx context.Context, request Request, chars int) Result
}

// define completes a tool with its typed function, which is given only arguments that fit the schema of their type.
func define[Fields any](tool Tool, run func(context.Context, *call, Fields) (Result, error)) *Tool {
	own := schemaOf(reflect.TypeFor[Fields](), "")
	tool.InputSchema, tool.own = Arguments(own), own.parsed()
	tool.AgentSchema, tool.wholeForAgent = Arguments(own.withoutFarBounds()), tool.own
	if tool.Kind != OnAccount {
		forAgent := own.withPlanID(tool.saves())
		tool.AgentSchema, tool.wholeForAgent = Arguments(forAgent.withoutFarBounds()), forAgent.parsed()
		forAgent.AdditionalProperties, forAgent.Required = nil, forAgent.Required[:len(forAgent.Required)-len(own.Required)]
		forAgent.Properties = slices.DeleteFunc(slices.Clone(forAgent.Properties), func(p property) bool { return !slices.Contains(forAgent.Required, p.name) })
		tool.addedForAgent = forAgent.parsed()
	}
	tool.takesCursor = slices.ContainsFunc(own.Properties, func(p property) bool { return p.name == cursorArgument })
	tool.run = func(ctx context.Context, c *call, raw []byte) (Result, error) {
		arguments, err := decodeArguments[Fields](c, tool.own(), raw)
		if err != nil {
			return nil, err
		}
		result, err := run(ctx, c, arguments)
		return result, c.advisePath(tool.own(), raw, err)
	}
	return &tool
}

// schemaFor returns the schema that the call's arguments are to fit.
func (t *Tool) schemaFor(c *call) *openapi3.Schema {
	if c.isAgent {
		return t.wholeForAgent()
	}
	return t.own()
}

// isOffered reports whether the tool can work for the call, scopes aside.
func (t *Tool) isOffered(c *call) bool {
	return (c.isAgent || t.Kind == OnPlan) && (t.offered == nil || t.offered(c))
}

// Writes reports whether the tool changes something.
func (t *Tool) Writes() bool { return t.Action != plan.Reading }

func (t *Tool) saves() bool { return t.Action == plan.Writing }

// Scope is what a caller needs to use the tool.
func (t *Tool) Scope() account.Scope {
	if t.Writes() {
		return account.WritePlans
	}
	return account.ReadPlans
}

func (c *call) origin(status string) Origin {
	return Origin{
		Status: status, Pin: source.Pin{Repository: c.plan.Repository, Commit: c.commit},
		IsPlanCommit: c.commit == c.plan.Commit, WorkingTree: c.commit == "",
	}
}
