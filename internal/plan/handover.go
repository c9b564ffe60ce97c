package plan

import (
	"context"
	"errors"
	"slices"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/base/fault"
)

// ErrTurnRunning is a store's answer when a plan cannot move, because a worker holds one of its turns.
var ErrTurnRunning = errors.New("a turn is running")

// HandoverStore moves plans between accounts.
type HandoverStore interface {
	// MoveFamily moves a plan to the heir's account, with its predecessors and successors and all that is kept for them, and returns
	// their ids. In the same transaction it first calls prepare for each. It reports ErrTurnRunning, or ErrTooMany if the heir would have
	// more than the room.
	MoveFamily(ctx context.Context, ref Ref, heir account.ID, room Room, prepare func(context.Context, Lock) error) ([]ID, error)
	// SwapOwner marks what the owner did as a guest's, and what the heir did as the owner's.
	SwapOwner(ctx context.Context, tx *Tx, owner account.Member, heir account.ID) error
	// AccountsOfUser returns those that have a working connection as a GitHub user.
	AccountsOfUser(ctx context.Context, githubID int64) ([]account.ID, error)
	Account(ctx context.Context, id account.ID) (account.Account, account.Identity, error)
}

// Room is what one account may hold.
type Room struct {
	Plans int
	Bytes int64
}

// Handover is what was handed over, and to whom.
type Handover struct {
	Heir  account.Member
	Plans []ID
}

// HandOver makes a colleague the owner of the plan, and of its predecessors and successors. The caller stays as an editor.
func (h *Handle) HandOver(ctx context.Context, login string) (Handover, error) {
	if err := h.Require(HandingOver); err != nil {
		return Handover{}, err
	}
	named, err := h.identify(ctx, []Person{{Login: login}}, "login")
	if err != nil {
		return Handover{}, err
	}
	if named[0].member().Is(h.Owner) {
		return Handover{}, fault.Invalid("login", "%s owns the plan already.", named[0].Login)
	}
	heir, err := h.heirAmong(ctx, named[0])
	if err != nil {
		return Handover{}, err
	}
	return h.handOver(ctx, heir, true)
}

// heirAmong finds the account of a person who can take the plan. Anyone can read a public repository, so there it must be someone who
// can push or has opened the plan: nobody is given a stranger's plans. Whatever the reason for a refusal, its words are the same.
func (h *Handle) heirAmong(ctx context.Context, person Person) (account.Member, error) {
	accounts, err := h.service.Store.AccountsOfUser(ctx, person.GitHubID)
	if err != nil {
		return account.Member{}, err
	}
	var able, acquainted []account.Member
	for _, id := range accounts {
		heir, rights, err := h.service.heirOf(ctx, id, h.Repository.ID)
		if err != nil {
			return account.Member{}, err
		}
		shared, err := h.service.Store.SharedPlans(ctx, heir, []ID{h.ID})
		switch {
		case err != nil:
			return account.Member{}, err
		case rights.CanRead && len(shared) > 0 && shared[0].KnownAs != "":
			acquainted = append(acquainted, heir)
		case rights.CanRead && (rights.CanPush || rights.IsPrivate):
			able = append(able, heir)
		}
	}
	if acquainted != nil {
		able = acquainted
	}
	if len(able) != 1 {
		return account.Member{}, fault.Invalid("login", "%s cannot take the plan yet. They need an account here whose GitHub connection can read %s. "+
			"Share the plan with them, and try again once they have opened it from that account.", person.Login, h.Repository)
	}
	return able[0], nil
}

// heirOf asks GitHub what an account may do in a repository, with its own credential. One that is not active may do nothing.
func (s *Service) heirOf(ctx context.Context, id account.ID, repository int64) (account.Member, connection.Rights, error) {
	found, _, err := s.Store.Account(ctx, id)
	if err != nil {
		return account.Member{}, connection.Rights{}, err
	}
	g, err := s.guestOf(ctx, account.Caller{Account: id})
	if err == nil && g.GitHubID != 0 && !found.Disabled && !found.Unlisted {
		err = g.ask(ctx, []int64{repository})
	}
	return g.Member, g.rights[repository], err
}

// HandOverAsOperator is HandOver for a plan whose owner cannot do it. That owner keeps no role. It is the operator's act, so it takes
// no Caller.
func (s *Service) HandOverAsOperator(ctx context.Context, owner account.ID, id ID, heirsAccount account.ID) (Handover, error) {
	if owner == heirsAccount {
		return Handover{}, fault.Invalid("", "That account owns the plan already.")
	}
	h, err := s.openAsSystem(ctx, owner, id)
	if err != nil {
		return Handover{}, err
	}
	heir, rights, err := s.heirOf(ctx, heirsAccount, h.Repository.ID)
	if err != nil {
		return Handover{}, err
	}
	if !rights.CanRead {
		return Handover{}, fault.New(fault.Conflict, "The new owner's account must be active, with a GitHub connection that can read %s.", h.Repository)
	}
	return h.handOver(ctx, heir, false)
}

func (h *Handle) handOver(ctx context.Context, heir account.Member, isOwnersAct bool) (Handover, error) {
	s := h.service
	prepare := func(ctx context.Context, lock Lock) error {
		_, err := apply(ctx, lock, h.caller, func(ctx context.Context, tx *Tx) (*News, error) {
			return h.changeOwner(ctx, tx, heir, isOwnersAct)
		})
		return err
	}
	moved, err := s.Store.MoveFamily(ctx, h.ref, heir.Account, Room{s.PerAccount, s.StoragePerAccount}, prepare)
	switch {
	case errors.Is(err, ErrTurnRunning):
		err = fault.New(fault.Conflict, "The model is at work on the plan. Wait for its turn to end, or stop it.")
	case errors.Is(err, ErrTooMany):
		err = fault.New(fault.Conflict, "The account of %s has no room for the plan. They must delete some of their own first.", heir.Login)
	}
	return Handover{heir, moved}, err
}

// changeOwner makes ready one plan that is about to move.
func (h *Handle) changeOwner(ctx context.Context, tx *Tx, heir account.Member, isOwnersAct bool) (*News, error) {
	store, owner := h.service.Store, h.ownerIn(tx)
	people, err := store.People(ctx, tx)
	if err != nil {
		return nil, err
	}
	people = slices.DeleteFunc(people, func(person Person) bool { return person.member().Is(heir) || person.member().Is(owner) })
	var notices Notices
	if isOwnersAct {
		notices.By = owner
	}
	if isOwnersAct && owner.GitHubID != 0 && len(people) < MaxPeople {
		people = append(people, Person{GitHubID: owner.GitHubID, Login: owner.Login, Role: Editor})
	}
	if tx.Plan() == h.ID {
		notices.Add(NoticeOfHandover, account.Member{Account: heir.Account})
	}
	if err := store.PutShares(ctx, tx, heir, Shares{tx.Before().Reach, people}); err != nil {
		return nil, err
	}
	return Tell(NewEvent(SharingChanged, struct{}{})).AndNotify(notices), store.SwapOwner(ctx, tx, owner, heir.Account)
}
