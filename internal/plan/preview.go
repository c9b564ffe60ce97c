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

// Preview returns a plan of just a document, with the report that it would have if it were saved. What cannot be learnt is unchecked.
func (h *Handle) Preview(ctx context.Context, document Document) (Plan, error) {
	if err := h.Require(Reading); err != nil {
		return Plan{}, err
	}
	if err := document.check(); err != nil {
		return Plan{}, err
	}
	p, claims := Plan{Document: document, Report: citation.EmptyReport()}, &claim.Plan{}
	err := h.Share().Run(ctx, func() error {
		claims, _ = h.Claims(document)
		return nil
	})
	if err == nil && !claims.IsEmpty() {
		p.Report, p.CheckFailure = h.checkClaims(ctx, claims, CheckTimeout)
		err = h.verify(ctx, &p.Report)
	}
	p.ShownChanges = h.shownChanges(ctx, h.Revision+1, document.Body, p.Changes)
	return p, err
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
	claims.Names, claims.Orders, claims.Values, claims.Usages, claims.Needed = nil, nil, nil, nil, nil
	report, _ := h.checkClaims(ctx, claims, repliesTimeout) // the plan's own check says why not
	err = h.verify(ctx, &report)
	return report, err
}

// verify marks those of a report's citations whose lines were served.
func (h *Handle) verify(ctx context.Context, report *citation.Report) error {
	served, err := h.service.Store.ServedLines(ctx, h.ref)
	report.Citations = citation.Verify(report.Citations, served)
	return err
}
