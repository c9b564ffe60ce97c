package plan

import (
	"context"

	"github.com/groundplan/groundplan/internal/account"
)

// maxSuccessorsListed bounds those that are looked up for a page of plans, the latest first.
const maxSuccessorsListed = 10 * PageSize

// Listed is a plan of a list, with its relatives. Its Predecessor and its Successor are only ever plans that the caller may open.
type Listed struct {
	Summary
	// Successor is the one that was changed last, if it has any. A port is none.
	Successor *ID
}

// ListWithRelatives is List for people, who must tell a plan from its successor of the same name. It asks GitHub no more than List.
func (s *Service) ListWithRelatives(ctx context.Context, caller account.Caller, filter Filter, after string) (Page[Listed], error) {
	l, err := s.lister(ctx, caller, filter)
	if err != nil {
		return Page[Listed]{}, err
	}
	plans, next, err := l.page(ctx, after)
	if err != nil {
		return Page[Listed]{}, err
	}
	var own, shared []ID
	family := lineage{predecessors: map[ID]*ID{}, successors: map[ID]*ID{}}
	for _, p := range plans {
		if p.Owner.Account != caller.Account {
			shared = append(shared, p.ID)
			continue
		}
		own = append(own, p.ID)
		if p.Predecessor != nil && caller.Sees(*p.Predecessor) {
			family.predecessors[p.ID] = p.Predecessor
		}
	}
	if err := family.addOwn(ctx, l, own); err != nil {
		return Page[Listed]{}, err
	}
	if err := family.addShared(ctx, l, shared); err != nil {
		return Page[Listed]{}, err
	}
	listed := make([]Listed, len(plans))
	for i, p := range plans {
		p.Predecessor = family.predecessors[p.ID]
		listed[i] = Listed{p, family.successors[p.ID]}
	}
	return Page[Listed]{listed, next, l.isTruncated()}, nil
}

// lineage has the relatives of some plans, by their ids.
type lineage struct{ predecessors, successors map[ID]*ID }

// addSuccessor keeps the first that it is given for each plan.
func (f lineage) addSuccessor(p Summary) {
	if f.successors[*p.Predecessor] == nil {
		f.successors[*p.Predecessor] = &p.ID
	}
}

func (f lineage) addOwn(ctx context.Context, l lister, ids []ID) error {
	if len(ids) == 0 {
		return nil
	}
	later, err := l.store.ListPlans(ctx, l.caller.Account, Query{Following: ids, Only: l.caller.Plans, Limit: maxSuccessorsListed})
	for _, p := range later {
		f.addSuccessor(p)
	}
	return err
}

// addShared admits the guest to each relative, since those are shared one by one. They are on repositories that GitHub has spoken of.
func (f lineage) addShared(ctx context.Context, l lister, ids []ID) error {
	if len(ids) == 0 {
		return nil
	}
	later, err := l.store.ListSharedPlans(ctx, l.guest.Member, l.reach, Query{Following: ids, Limit: maxSuccessorsListed})
	if err != nil {
		return err
	}
	for _, p := range later {
		if len(l.guest.withRoles([]SharedPlan{p})) > 0 {
			f.addSuccessor(p.Summary)
		}
	}
	stored, err := l.store.SharedPlans(ctx, l.guest.Member, ids) // a list has them without their predecessors
	if err != nil {
		return err
	}
	var earlier []ID
	followers := map[ID][]ID{}
	for _, p := range stored {
		if p.Predecessor != nil {
			earlier, followers[*p.Predecessor] = append(earlier, *p.Predecessor), append(followers[*p.Predecessor], p.ID)
		}
	}
	admitted, err := l.guest.admit(ctx, earlier...)
	for _, p := range admitted {
		for _, id := range followers[p.ID] {
			f.predecessors[id] = &p.ID
		}
	}
	return err
}
