package plan

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan/mention"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/plan/step"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Inheritance is what a successor starts with, beside its predecessor's sharing, open threads and requests for changes.
type Inheritance struct {
	Author   account.Actor
	Document Document
	// Revision is the predecessor's that the Document was made from, and Writers are the guests who wrote that.
	Revision int
	Writers  []account.Member
	Served   []source.Excerpt
	// Moved are the open threads whose passages were rewritten, with their new quotes and anchors.
	Moved []review.Thread
	// Steps are those of the Document. Each takes the id and state of the predecessor's that it is.
	Steps []step.Written
}

// Succeed starts a plan at the default branch's present commit, with this plan's document: moved citations rewritten, edited
// and deleted ones flagged, and the assumptions on those unconfirmed. It has the same owner, whoever starts it.
func (h *Handle) Succeed(ctx context.Context, idempotencyKey string) (Plan, error) {
	ref, err := h.For(Succeeding)
	if err != nil {
		return Plan{}, err
	}
	if err := h.RequireRoom(ctx); err != nil {
		return Plan{}, err
	}
	request := NewRequest(h.OwnKey(idempotencyKey), "successor", h.ID.String())
	if earlier, err := h.service.repeat(ctx, h.caller, ref.tenant, request); !fault.Is(err, fault.NotFound) {
		return earlier, err
	}
	served, err := h.service.Store.ServedLines(ctx, ref)
	if err != nil {
		return Plan{}, err
	}
	d, err := h.drift(ctx, source.Head{}, served)
	if err != nil {
		return Plan{}, err
	}
	inherited, err := h.inheritance(ctx, d)
	if err != nil {
		return Plan{}, err
	}
	if err := inherited.Document.check(); err != nil {
		return Plan{}, fault.New(fault.Conflict, "With its citations flagged the document would be too long, so shorten it first: %s", err)
	}
	successor := Summary{ID: uuid.New(), Name: d.Plan.Name, Pin: d.Head.Pin, Branch: d.Head.Branch, Predecessor: &h.ID}
	return h.service.create(ctx, h.caller, ref.sibling(successor.ID), successor, request, inherited)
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

func (h *Handle) inheritance(ctx context.Context, d Drift) (*Inheritance, error) {
	var made []mention.Replacement // among the passages, in order
	carrier, offset := newCarrier(d, h.service.GitHubWeb), 0
	document, err := h.rewrite(ctx, d.Plan.Document, func(text string, mentions []mention.Mention) []mention.Replacement {
		replacements := mention.Settled(carrier.carry(text, mentions))
		for _, r := range replacements {
			made = append(made, mention.Replacement{Span: mention.Span{Start: offset + r.Start, End: offset + r.End}, Text: r.Text})
		}
		offset += len(text) + len(review.Break)
		return replacements
	})
	if err != nil {
		return nil, err
	}
	for _, shaken := range d.Shaken {
		document.Assumptions[shaken.Index] = Assumption{Text: document.Assumptions[shaken.Index].Text}
	}
	inherited := &Inheritance{Author: h.caller.Actor, Document: document, Revision: d.Plan.Revision, Served: d.Served}
	if inherited.Writers, err = h.writersOf(ctx, d.Plan); err != nil {
		return nil, err
	}
	if _, err := h.followSteps(ctx, &d.Plan); err != nil {
		return nil, err
	}
	if inherited.Steps, err = h.findSteps(ctx, document.Body); err != nil {
		return nil, err
	}
	threads, err := h.service.Store.OpenThreads(ctx, h.ref)
	if err != nil || len(made) == 0 {
		return inherited, err
	}
	rewritten := document.passages()
	before, after := d.Plan.Document.searchable(), document.searchable()
	for some := range slices.Chunk(threads, PageSize) {
		err := h.Share().Run(ctx, func() error {
			before.Place(some)
			for _, thread := range some {
				if thread.At != (review.Span{}) {
					inherited.Moved = append(inherited.Moved, movedThread(thread, made, after, rewritten))
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return inherited, nil
}

// movedThread anchors a thread anew, once replacements have made the text that is rewritten.
func movedThread(thread review.Thread, made []mention.Replacement, text review.Text, rewritten string) review.Thread {
	was, now, isChanged := thread.At, thread.At, false
	for _, r := range made {
		growth := len(r.Text) - (r.End - r.Start)
		switch {
		case r.End <= was.Start:
			now.Start, now.End = now.Start+growth, now.End+growth
		case r.Start < was.End: // the passage takes in all of a replacement that it touches
			now.Start, now.End, isChanged = now.Start-max(0, was.Start-r.Start), now.End+max(0, r.End-was.End)+growth, true
		}
	}
	if thread.Anchor = text.AnchorAt(now); isChanged {
		thread.Quote = rewritten[now.Start:now.End]
	}
	return thread
}
