package review

import (
	"context"
	"slices"

	"github.com/groundplan/groundplan/internal/check/doc"

	"github.com/groundplan/groundplan/internal/plan"
)

// Carry prepares what a successor gets: the open threads, the requests for changes that stand, and who wrote its text. The
// replacements, in order and in the text on which threads hang, have made its document from the predecessor's.
func (s *Service) Carry(ctx context.Context, h *plan.Handle, before, after plan.Document, made []doc.Replacement) (plan.Carry, error) {
	ref, err := h.For(plan.Succeeding)
	if err != nil {
		return nil, err
	}
	writers, err := s.writersOf(ctx, ref, before)
	if err != nil {
		return nil, err
	}
	var moved []Thread
	if len(made) > 0 {
		threads, err := s.Store.OpenThreads(ctx, ref)
		if err != nil {
			return nil, err
		}
		if moved, err = moveThreads(ctx, h, threads, textOf(h, before), textOf(h, after), made); err != nil {
			return nil, err
		}
	}
	return func(ctx context.Context, from, to *plan.Tx) error {
		if err := s.Store.MarkFirstWriters(ctx, to, writers); err != nil {
			return err
		}
		if err := s.Store.CopyThreads(ctx, from, to, moved); err != nil {
			return err
		}
		decisions, err := s.Store.Decisions(ctx, from)
		if err != nil {
			return err
		}
		return s.Store.CopyReviews(ctx, from, to, requestsAmong(plan.Standing(decisions, from.Before().ContentRevision)))
	}, nil
}

// moveThreads returns those threads that have a passage, anchored anew.
func moveThreads(ctx context.Context, h *plan.Handle, threads []Thread, before, after Text, made []doc.Replacement) (moved []Thread, err error) {
	for some := range slices.Chunk(threads, plan.PageSize) {
		err := h.Share().Run(ctx, func() error {
			before.Place(some)
			for _, thread := range some {
				if thread.At != (Span{}) {
					moved = append(moved, movedThread(thread, made, after))
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return moved, nil
}

func movedThread(thread Thread, made []doc.Replacement, after Text) Thread {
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
	thread.Anchor = after.AnchorAt(now)
	if isChanged {
		thread.Quote = after.source[now.Start:now.End]
	}
	return thread
}
