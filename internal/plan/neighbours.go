package plan

import (
	"cmp"
	"context"
	"slices"

	"github.com/groundplan/groundplan/internal/check/change"
)

// MaxNeighbours is how many of the caller's own open plans on a repository are held against another, and how many of other people's.
// They are those that changed last.
const MaxNeighbours = 100

// Neighbour is another open plan on the same repository, with some of its changes.
type Neighbour struct {
	Summary
	Changes []change.Change
}

// Places chooses changes by their paths: those of the very paths, and those within the folders.
type Places struct{ Paths, Folders []string }

// Neighbours returns the other open plans on the repository that the caller's list of plans has, and that firmly change something at
// some places. A plan that has a successor is left out, and so is this one's own successor. areAll says that no limit has
// left out any other.
func (h *Handle) Neighbours(ctx context.Context, at Places) (neighbours []Neighbour, areAll bool, err error) {
	if err := h.Require(Reading); err != nil {
		return nil, false, err
	}
	query := Query{OpenOn: h.Repository.ID, Only: h.caller.Plans, Limit: neighboursListed}
	own, err := h.service.Store.ListPlans(ctx, h.caller.Account, query)
	if err != nil {
		return nil, false, err
	}
	shared, err := h.sharedNeighbours(ctx, query)
	if err != nil {
		return nil, false, err
	}
	own, areAllOwn := h.othersAmong(own)
	shared, areAllShared := h.othersAmong(shared)
	plans := slices.DeleteFunc(append(own, shared...), func(p Summary) bool { return !p.mayMeet(h.Summary) })
	var (
		changes       map[ID][]change.Change
		areAllChanges bool
	)
	// The query goes through each plan's whole report, so an account must not run many at once.
	paced := h.Share().Meter().Step(ctx, true, func() { changes, areAllChanges, err = h.service.Store.FirmChanges(ctx, listedRefs(plans), at) })
	for _, p := range plans {
		if len(changes[p.ID]) > 0 {
			neighbours = append(neighbours, Neighbour{p, changes[p.ID]})
		}
	}
	return neighbours, areAllOwn && areAllShared && areAllChanges, cmp.Or(err, paced)
}

// neighboursListed leaves room for the plan itself, and for one more that shows a list to be cut.
const neighboursListed = MaxNeighbours + 2

// othersAmong returns the first MaxNeighbours of a list, without this plan and its successors, and whether those are all.
func (p Summary) othersAmong(listed []Summary) (others []Summary, areAll bool) {
	others = slices.DeleteFunc(slices.Clone(listed), func(other Summary) bool {
		return other.ID == p.ID || other.Predecessor != nil && *other.Predecessor == p.ID
	})
	return others[:min(len(others), MaxNeighbours)], len(listed) < neighboursListed && len(others) <= MaxNeighbours
}

// mayMeet reports whether the work of two plans may come together. A backport's never does with that of its original.
func (p Summary) mayMeet(other Summary) bool {
	return p.Base.Is(other.Base) || !p.Base.IsLasting() && !other.Base.IsLasting()
}

// sharedNeighbours asks GitHub for the caller's rights only if some other plan might be theirs to see.
func (h *Handle) sharedNeighbours(ctx context.Context, query Query) (plans []Summary, err error) {
	g, repository := h.guest, []int64{h.Repository.ID}
	if g == nil {
		if g, err = h.service.guestOf(ctx, h.caller); err != nil || g.GitHubID == 0 {
			return nil, err
		}
	}
	possible, err := h.service.Store.ListSharedPlans(ctx, g.Member, Reachable{repository, repository, repository}, query)
	if err != nil || len(possible) == 0 {
		return nil, err
	}
	if err := g.ask(ctx, repository); err != nil {
		return nil, err
	}
	found, err := h.service.Store.ListSharedPlans(ctx, g.Member, g.reach(), query)
	for _, p := range g.withRoles(found) {
		plans = append(plans, p.Summary)
	}
	return plans, err
}
