package plan

import (
	"context"
	"errors"

	"github.com/groundplan/groundplan/internal/account"
)

// Lock is a store's hold on one plan's row, for the length of a transaction. Only this file uses its methods.
type Lock interface {
	// Plan is the row as it was when the lock was granted.
	Plan() Summary
	// HoldFence reports ErrFenced if a turn has lost its lease, and otherwise keeps it from losing that until the commit.
	HoldFence(ctx context.Context, fence account.Fence) error
	// StatusFacts sees what the transaction has written.
	StatusFacts(ctx context.Context) (StatusFacts, error)
	SetState(ctx context.Context, state State) error
	Notify(ctx context.Context, notices Notices) error
	// AppendEvents also queues them for the owner's webhooks.
	AppendEvents(ctx context.Context, events []Event) error
}

// Tx is a change to one plan, while it is made. Every query that changes a plan takes one, and only this file makes one. So
// no write can leave the plan's status behind, or commit without saying what happened.
type Tx struct {
	Ref
	lock   Lock
	author account.Caller
}

// RefOrTx names the plan of a query that only reads. Given a *Tx, the query sees what that has written.
type RefOrTx interface {
	Tenant() Tenant
	Plan() ID
}

// Before is the plan's row as it was when the change began. No other writer can change it meanwhile.
func (tx *Tx) Before() Summary { return tx.lock.Plan() }

// Author is who makes the change.
func (tx *Tx) Author() account.Caller { return tx.author }

// Lock is for the store that gave it.
func (tx *Tx) Lock() Lock { return tx.lock }

// Change writes to a plan through queries that take the Tx, and returns what there is to tell of that. Other writers wait for it,
// so it neither asks GitHub nor parses a text.
type Change func(ctx context.Context, tx *Tx) (*News, error)

// News is what a change tells those who follow the plan. That its status has changed is added for it.
type News struct {
	events  []Event
	notices Notices
}

// Tell is the news of some events.
func Tell(events ...Event) *News { return &News{events: events} }

// NoNews is for a change that has no event of its own, or found nothing to do.
func NoNews() *News { return &News{} }

// AndNotify adds the people who are told in their inbox. Who caused the notices caused the events too.
func (n *News) AndNotify(notices Notices) *News {
	n.notices = notices
	for i := range n.events {
		n.events[i].By = notices.By.Login
	}
	return n
}

var errNoNews = errors.New("a change to a plan returned neither Tell nor NoNews")

// Change makes a change as the caller, who must be allowed the action, and returns the plan's state after it.
func (h *Handle) Change(ctx context.Context, action Action, change Change) (State, error) {
	if err := h.Require(action); err != nil {
		return State{}, err
	}
	return h.changeAs(ctx, h.caller, change)
}

// Upkeep makes a change that is not the caller's act, but follows from what is stored or from what GitHub says. It is the
// system's, and so needs no right to write.
func (h *Handle) Upkeep(ctx context.Context, change Change) (State, error) {
	return h.changeAs(ctx, account.System(h.Owner.Account), change)
}

// openAsSystem opens one of an account's own plans for the service's own work.
func (s *Service) openAsSystem(ctx context.Context, owner account.ID, id ID) (*Handle, error) {
	return s.Open(ctx, account.System(owner), id, Reading)
}

func (h *Handle) changeAs(ctx context.Context, author account.Caller, change Change) (state State, err error) {
	err = h.service.Store.WithLock(ctx, h.ref, func(ctx context.Context, lock Lock) (err error) {
		state, err = apply(ctx, lock, author, change)
		return err
	})
	return state, err
}

// apply is the one way in which a plan changes: it runs the change, settles the status, and stores the news.
func apply(ctx context.Context, lock Lock, author account.Caller, change Change) (State, error) {
	if author.Fence != nil {
		if err := lock.HoldFence(ctx, *author.Fence); err != nil {
			return State{}, err
		}
	}
	news, err := change(ctx, &Tx{lockedRef(lock), lock, author})
	if err != nil {
		return State{}, err
	}
	if news == nil {
		return State{}, errNoNews
	}
	facts, err := lock.StatusFacts(ctx)
	if err != nil {
		return State{}, err
	}
	before, now := lock.Plan().State, facts.State()
	if now != before {
		if err := lock.SetState(ctx, now); err != nil {
			return State{}, err
		}
	}
	if now.Status != before.Status {
		news.events = append(news.events, statusEvent(before.Status, now.Status))
	}
	for _, notices := range []Notices{news.notices, noticesOfRevision(author.Actor.For, lock.Plan(), facts)} {
		if err := lock.Notify(ctx, notices); err != nil {
			return State{}, err
		}
	}
	return now, lock.AppendEvents(ctx, news.events)
}
