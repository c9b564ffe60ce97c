package plan_test

import (
	"testing"

	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestAPlanDoesNotCountAmongItsOwnNeighbours(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	p.Plans.PerAccount = 2 * plan.MaxNeighbours
	first := p.Plan
	for range plan.MaxNeighbours + 1 {
		started, err := p.Plans.Start(t.Context(), p.Owner, plan.Start{Name: "Another", Owner: "acme", Repository: "shop"})
		p.Must(err)
		p.Plan = started.ID
		p.Save(p.Owner, "Create `src/refund.go`.")
	}
	for name, id := range map[string]plan.ID{"the latest": p.Plan, "the earliest": first} {
		p.Plan = id
		found, areAll, err := p.Open(p.Owner, plan.Reading).Neighbours(t.Context(), plan.Places{Paths: []string{"src/refund.go"}})
		p.Must(err)
		testkit.Equal(t, "neighbours of "+name, len(found), plan.MaxNeighbours)
		testkit.Equal(t, "are all", areAll, false)
	}
}
