package plan

import (
	"context"
	"time"

	"github.com/groundplan/groundplan/internal/check/doc"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
)

// repliesTimeout is short, since a conversation is of use without its citations.
const repliesTimeout = 3 * time.Second

// Preview returns the report that a document would have if it were saved. What cannot be learnt is unchecked.
func (h *Handle) Preview(ctx context.Context, document Document) (citation.Report, error) {
	if err := h.Require(Reading); err != nil {
		return citation.Report{}, err
	}
	if err := document.check(); err != nil {
		return citation.Report{}, err
	}
	claims := &claim.Plan{}
	err := h.Share().Run(ctx, func() error {
		claims, _ = h.Claims(document)
		return nil
	})
	if err != nil || claims.IsEmpty() {
		return citation.EmptyReport(), err
	}
	return h.checkUnsaved(ctx, claims, CheckTimeout)
}

// CheckReplies returns one report for texts about the plan, which it numbers from 1. A file that the plan creates is new there too.
func (h *Handle) CheckReplies(ctx context.Context, replies []string) (citation.Report, error) {
	if err := h.Require(Reading); err != nil {
		return citation.Report{}, err
	}
	claims := &claim.Plan{}
	err := h.Share().Run(ctx, func() error {
		for i, reply := range replies {
			if parsed, err := doc.Parse(reply); err == nil { // plain text claims nothing
				claims.Add(i+1, parsed, h.Site())
			}
		}
		return nil
	})
	if err != nil || len(claims.Mentions) == 0 {
		return citation.EmptyReport(), err
	}
	p, err := h.service.Store.Plan(ctx, h.ref)
	if err != nil {
		return citation.Report{}, err
	}
	created := map[string]bool{}
	for _, c := range p.Citations {
		created[c.Path] = created[c.Path] || c.State == citation.New
	}
	for i, m := range claims.Mentions {
		if created[m.Path] {
			claims.Mentions[i].Purpose = claim.Purpose{Intent: claim.New}
		}
	}
	claims.Names = nil
	return h.checkUnsaved(ctx, claims, repliesTimeout)
}

func (h *Handle) checkUnsaved(ctx context.Context, claims *claim.Plan, patience time.Duration) (citation.Report, error) {
	report, _ := h.checkClaims(ctx, claims, patience)
	served, err := h.service.Store.ServedLines(ctx, h.ref)
	report.Citations = citation.Verify(report.Citations, served)
	return report, err
}
