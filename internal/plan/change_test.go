package plan_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/step"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// A kind of write that no service makes: it changes what the status depends on, and says nothing of the status.
func closeAllSteps(p servicetest.Planning, news *plan.News, failure error) (plan.State, error) {
	return p.Open(p.Owner, plan.Working).Change(p.T.Context(), plan.Working, func(ctx context.Context, tx *plan.Tx) (*plan.News, error) {
		return news, cmp.Or(p.DB.PutSteps(ctx, tx, step.List{Steps: []step.Step{{ID: "s1", Status: step.Done}}}), failure)
	})
}

func TestAChangeCannotForgetTheStatus(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	state, err := closeAllSteps(p, plan.Tell(plan.NewEvent(plan.StepChanged, struct{}{})), nil)
	p.Must(err)
	testkit.Equal(t, "returned and stored", []plan.Status{state.Status, p.Now().Status}, []plan.Status{plan.StatusDone, plan.StatusDone})
	testkit.Equal(t, "events", p.EventTypes(), []plan.EventType{plan.StepChanged, plan.StatusChanged})

	p.Must(errorOf(closeAllSteps(p, plan.NoNews(), nil)))
	testkit.Equal(t, "events, once the status stays", len(p.EventTypes()), 2)
}

func TestAChangeThatFailsOrHasNoNewsLeavesNothing(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	before, refusal := p.Now(), errors.New("refused")
	testkit.Contains(t, fmt.Sprint(errorOf(closeAllSteps(p, nil, nil))), "neither Tell nor NoNews")
	_, err := closeAllSteps(p, plan.Tell(plan.NewEvent(plan.StepChanged, struct{}{})), refusal)
	testkit.Equal(t, "its own error", errors.Is(err, refusal), true)
	testkit.Equal(t, "the plan", p.Now(), before)
}

func TestUpkeepIsTheSystemsAndAChangeTheCallers(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	p.Share(plan.Writers, plan.Viewer)
	viewer := p.Open(p.NewTeammate("grace", p.Repo.Grant).Caller, plan.Reading)
	var authors []account.Caller
	note := func(_ context.Context, tx *plan.Tx) (*plan.News, error) {
		authors = append(authors, tx.Author())
		return plan.NoNews(), nil
	}
	testkit.Equal(t, "a viewer's change", servicetest.Code(errorOf(viewer.Change(t.Context(), plan.Writing, note))), fault.Forbidden)
	p.Must(errorOf(viewer.Upkeep(t.Context(), note)))
	testkit.Equal(t, "authors", authors, []account.Caller{account.System(p.Owner.Account)})
}
