package plan

import (
	"context"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/repo/branch"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Inheritance is what a successor starts with, beside its predecessor's name and sharing.
type Inheritance struct {
	Head     source.Head
	IsPort   bool
	Document Document
	// Served are the lines of the Head that count as read.
	Served  []source.Excerpt
	Carries []Carry
}

// Carry gives a successor what one service keeps for its predecessor. Both are locked.
type Carry func(ctx context.Context, from, to *Tx) error

// StartSuccessor starts a plan that follows this one, with what prepare returns. It has the same owner, whoever starts it. A
// repeat of the request, which names the same base, returns the first one and prepares nothing.
func (h *Handle) StartSuccessor(ctx context.Context, idempotencyKey string, base branch.Wanted, prepare func() (Inheritance, error)) (Plan, error) {
	ref, err := h.For(Succeeding)
	if err != nil {
		return Plan{}, err
	}
	if err := h.RequireRoom(ctx); err != nil {
		return Plan{}, err
	}
	request := NewRequest(h.OwnKey(idempotencyKey), append([]string{"successor", h.ID.String()}, base.Key()...)...)
	if earlier, err := h.service.repeat(ctx, h.caller, ref.tenant, request); !fault.Is(err, fault.NotFound) {
		return earlier, err
	}
	inherited, err := prepare()
	if err != nil {
		return Plan{}, err
	}
	if err := inherited.Document.check(); err != nil {
		return Plan{}, fault.New(fault.Conflict, "With its citations flagged the document would be too long, so shorten it first: %s", err)
	}
	successor := startedAt(inherited.Head, uuid.New(), h.Name)
	successor.Predecessor, successor.IsPort = &h.ID, inherited.IsPort
	inherit := func(ctx context.Context, predecessor, created Lock) error {
		_, err := apply(ctx, predecessor, h.caller, func(ctx context.Context, from *Tx) (*News, error) {
			_, err := apply(ctx, created, h.caller, func(ctx context.Context, to *Tx) (*News, error) {
				return h.service.inherit(ctx, from, to, inherited)
			})
			return NoNews(), err
		})
		return err
	}
	return h.service.create(ctx, h.caller, ref.sibling(successor.ID), successor, request, inherit)
}

func (s *Service) inherit(ctx context.Context, from, to *Tx, inherited Inheritance) (*News, error) {
	first, err := s.Store.AppendRevision(ctx, to, inherited.Document, true)
	if err != nil {
		return nil, err
	}
	if err := s.Store.CopyShares(ctx, from, to); err != nil {
		return nil, err
	}
	for _, carry := range inherited.Carries {
		if err := carry(ctx, from, to); err != nil {
			return nil, err
		}
	}
	return Tell(savedEvent(first)), s.Store.AddServed(ctx, to, inherited.Served)
}

// Successors returns the plan's successors that the caller may know of, oldest first.
func (h *Handle) Successors(ctx context.Context) ([]ID, error) {
	ref, err := h.For(Reading)
	if err != nil {
		return nil, err
	}
	p, err := h.service.Store.Plan(ctx, ref)
	if err != nil {
		return nil, err
	}
	return h.withRelatives(ctx, p).Successors, nil
}
