package plan_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/branch"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

var shop = githubfake.Files(githubfake.Text("src/order.go", "one\ntwo\nthree\nfour\n"))

// errorOf drops a call's value.
func errorOf[T any](_ T, err error) error { return err }

func pageErrorOf[T any](_ T, _ string, err error) error { return err }

func limitedTo(caller account.Caller, id plan.ID) account.Caller {
	caller.Plans = []plan.ID{id}
	return caller
}

func TestOpenDecidesEachAction(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	const yes, no, unknown = "", fault.Forbidden, fault.NotFound
	for name, c := range map[string]struct {
		caller account.Caller
		want   [4]fault.Code // for reading, writing, conversing and succeeding
	}{
		"the owner":               {p.Owner, [4]fault.Code{yes, yes, yes, yes}},
		"a reader":                {servicetest.WithScopes(p.Owner, account.ReadPlans), [4]fault.Code{yes, no, no, no}},
		"a writer":                {servicetest.WithScopes(p.Owner, account.WritePlans), [4]fault.Code{no, yes, no, no}},
		"a manager":               {servicetest.WithScopes(p.Owner, account.Manage), [4]fault.Code{no, no, no, no}},
		"the zero caller":         {account.Caller{}, [4]fault.Code{no, no, no, no}},
		"limited to this plan":    {limitedTo(p.Owner, p.Plan), [4]fault.Code{yes, yes, yes, no}},
		"limited to another plan": {limitedTo(p.Owner, uuid.New()), [4]fault.Code{unknown, unknown, unknown, unknown}},
		"another account":         {p.NewAccount("grace"), [4]fault.Code{unknown, unknown, unknown, unknown}},
	} {
		for i, action := range []plan.Action{plan.Reading, plan.Writing, plan.Conversing, plan.Succeeding} {
			_, err := p.Plans.Open(t.Context(), c.caller, p.Plan, action)
			testkit.Equal(t, fmt.Sprint(name, ", action ", i), servicetest.Code(err), c.want[i])
			if c.want[i] != yes {
				_, forNoPlan := p.Plans.Open(t.Context(), c.caller, uuid.New(), action)
				if c.caller.Plans == nil || c.want[i] == unknown {
					testkit.Equal(t, name+", against a plan that does not exist", fmt.Sprint(err), fmt.Sprint(forNoPlan))
				}
			}
		}
	}
}

// A door that opens a plan for the wrong action must gain nothing by it.
func TestHandleHoldsEachMethodToItsAction(t *testing.T) {
	p, ctx := servicetest.NewPlanning(t, shop), t.Context()
	p.Save(p.Owner, "`src/order.go`", plan.AssumptionInput{Text: "x"})
	writer := p.Open(servicetest.WithScopes(p.Owner, account.WritePlans), plan.Writing)
	reader := p.Open(servicetest.WithScopes(p.Owner, account.ReadPlans), plan.Reading)
	draft, before := plan.Draft{Base: 1, Document: plan.Document{Body: "new"}}, p.Now()
	readSource := func(context.Context, source.Access) (string, error) { return "source", nil }
	for name, err := range map[string]error{
		"a writer's Get":        errorOf(writer.Get(ctx)),
		"a writer's RevisionAt": errorOf(writer.RevisionAt(ctx, 1)),
		"a writer's Revisions":  pageErrorOf(writer.Revisions(ctx, "")),
		"a writer's Compare":    errorOf(writer.Compare(ctx, 0, 1)),
		"a writer's Reads":      pageErrorOf(writer.Reads(ctx, plan.Everyone, "")),
		"a writer's Served":     errorOf(writer.Served(ctx)),
		"a writer's Record":     writer.Record(ctx, plan.Call{}, nil, nil),
		"a writer's Events":     errorOf(writer.Events(ctx, 0)),
		"a writer's Handoff":    errorOf(p.Handoffs.Linked(ctx, writer, before)),
		"a writer's Drift":      errorOf(p.Watch.Drift(ctx, writer, source.Head{})),
		"a writer's Coverage":   errorOf(p.Verifier.Coverage(ctx, writer, history.ParseProposal("main"), "")),
		"a writer's Succeed":    errorOf(p.Successors.Start(ctx, writer, "", branch.Choice{})),
		"a writer's SaveDraft":  writer.SaveDraft(ctx, draft), // whose overlaps would quote the plan
		"a writer's Repo":       errorOf(source.Read(ctx, writer.Repo(), readSource)),

		"a reader's Rename":             errorOf(reader.Rename(ctx, "new")),
		"a reader's Delete":             reader.Delete(ctx),
		"a reader's Save":               errorOf(reader.Save(ctx, nil, plan.DocumentInput{})),
		"a reader's Edit":               errorOf(reader.Edit(ctx, nil, []plan.Edit{{Old: "order", New: "x"}}, nil)),
		"a reader's Restore":            errorOf(reader.Restore(ctx, nil, 1)),
		"a reader's SaveDraft":          reader.SaveDraft(ctx, draft),
		"a reader's ToggleConfirmation": reader.ToggleConfirmation(ctx, 1, 0),
		"a reader's Succeed":            errorOf(p.Successors.Start(ctx, reader, "", branch.Choice{})),
	} {
		testkit.Equal(t, name, servicetest.Code(err), fault.Forbidden)
	}
	testkit.Equal(t, "the plan", p.Now(), before)
}

func TestStartIsLimitedAndRepeatable(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	p.Plans.PerAccount = 2
	start := func(caller account.Caller, name, key string) (plan.Plan, error) {
		return p.Plans.Start(t.Context(), caller, plan.Start{Name: name, Owner: "acme", Repository: "shop", IdempotencyKey: key})
	}
	testkit.Equal(t, "limited to a plan", servicetest.Code(errorOf(start(limitedTo(p.Owner, p.Plan), "A", ""))), fault.Forbidden)
	first, err := start(p.Owner, "A", "key")
	p.Must(err)
	p.Repo.MustPush("main", githubfake.Text("new.txt", "new"))
	again, err := start(p.Owner, "A", "key")
	p.Must(err)
	testkit.Equal(t, "a repeat, at the limit and after a push", again.Summary, first.Summary)
	testkit.Equal(t, "the key of another request", servicetest.Code(errorOf(start(p.Owner, "B", "key"))), fault.Conflict)
	testkit.Equal(t, "one too many", servicetest.Code(errorOf(start(p.Owner, "B", ""))), fault.RateLimited)
	testkit.Equal(t, "another account's key", source.ReasonOf(errorOf(start(p.NewAccount("grace"), "A", "key"))), source.NotConnected)
}

func TestOpenManyGivesWhatOpenWould(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	ids := []plan.ID{uuid.New()}
	grace, linus, eve := p.NewTeammate("grace", p.Repo.Grant), p.NewTeammate("linus", p.Repo.GrantRead), p.NewTeammate("eve", nil)
	for _, share := range []func(){
		func() {}, func() { p.Share(plan.Writers, plan.Editor) }, func() { p.Share(plan.Readers, plan.Viewer) },
		func() { p.Share(plan.Private, plan.Viewer, "linus", "eve") },
	} {
		started, err := p.Plans.Start(t.Context(), p.Owner, plan.Start{Name: "A plan", Owner: "acme", Repository: "shop"})
		p.Must(err)
		p.Plan, ids = started.ID, append(ids, started.ID)
		share()
	}
	ownOnly, opened := grace.Caller, 0
	ownOnly.OwnPlansOnly = true
	for who, caller := range []account.Caller{
		p.Owner, limitedTo(p.Owner, ids[2]), servicetest.WithScopes(p.Owner, account.WritePlans), account.System(p.Owner.Account),
		grace.Caller, limitedTo(grace.Caller, ids[3]), ownOnly, account.System(grace.Account), linus.Caller, eve.Caller,
	} {
		for _, action := range []plan.Action{plan.Reading, plan.Writing, plan.Reviewing, plan.Sharing} {
			many, _, err := p.Plans.OpenMany(t.Context(), caller, ids, action)
			p.Must(err)
			for which, id := range ids {
				var role plan.Role
				if h, err := p.Plans.Open(t.Context(), caller, id, action); err == nil {
					role = h.Role
					opened++
				}
				testkit.Equal(t, fmt.Sprint("caller ", who, ", action ", action, ", plan ", which), many[id].Role, role)
			}
		}
	}
	testkit.Equal(t, "times that a plan was opened", opened, 37)
}
