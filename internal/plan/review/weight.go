package review

import (
	"context"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/plan"
)

// Weight returns what the caller's review of a revision would weigh.
func (s *Service) Weight(ctx context.Context, h *plan.Handle, revision int) (plan.Weight, error) {
	ref, err := h.For(plan.Reading)
	if err != nil {
		return "", err
	}
	return s.weigh(ctx, h, ref, revision)
}

func (s *Service) weigh(ctx context.Context, h *plan.Handle, at plan.RefOrTx, number int) (plan.Weight, error) {
	reviewer := h.Caller().Actor.For
	switch {
	case h.Role == plan.Owner && !h.IsShared:
		return plan.Self, nil
	case reviewer.Is(h.Owner) || !h.IsTrusted():
		return plan.Advisory, nil
	}
	revision, err := s.Store.Revision(ctx, at, number)
	if err != nil {
		return "", err
	}
	writers, err := s.writersOf(ctx, at, revision.Document)
	if reviewer.Is(revision.Author.For) || slices.ContainsFunc(writers, reviewer.Is) {
		return plan.Advisory, err
	}
	return plan.Counts, err
}

// writersOf returns the guests who wrote a plan's text. It goes by the text and not by who saved it last, so that their
// words stay theirs when someone confirms an assumption, restores or saves them again, or starts a successor.
func (s *Service) writersOf(ctx context.Context, at plan.RefOrTx, document plan.Document) ([]account.Member, error) {
	spellings := []string{document.Body}
	for _, ending := range []string{"", "\n", "\n\n"} { // editors and browsers change these unasked
		body := strings.TrimRight(plan.WithLF(document.Body), " \t\n") + ending
		spellings = append(spellings, body, strings.ReplaceAll(body, "\n", "\r\n"))
	}
	return s.Store.GuestWriters(ctx, at, spellings, document.Assumptions)
}
