package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/plan"
)

// requireSeen refuses to replace a plan's body unless the file's writer has seen it. Revisions that left the body as it was,
// such as those that confirm an assumption, do not stand in the way.
func (c pushCommand) requireSeen(ctx context.Context, client *api.ClientWithResponses, stored api.Plan, link offline.Link) error {
	seen := c.Revision
	if seen == 0 && link.Plan == stored.ID {
		seen = link.Revision
	}
	switch {
	case seen == stored.Revision || strings.TrimSpace(stored.Document.Body) == "" && seen == 0:
		return nil
	case seen > stored.Revision || seen < 0:
		return fmt.Errorf("nothing was saved: the plan has no revision %d; it is at %d", seen, stored.Revision)
	case seen == 0:
		return fmt.Errorf("nothing was saved: the plan is at revision %d, and nothing says that %s has seen it.\n"+
			"Read it at %s, bring in what should stay, and push again with --revision %[1]d",
			stored.Revision, c.fileName(), c.Service.pageOf(stored.ID))
	}
	known, err := client.GetRevisionWithResponse(ctx, stored.ID, seen)
	if err != nil || known.JSON200 == nil {
		return apiError("get the revision that was last pushed", known, err)
	}
	if plan.IsSameText(known.JSON200.Revision.Document.Body, stored.Document.Body) {
		return nil
	}
	return fmt.Errorf("nothing was saved: the plan has been edited since revision %d, which %s has seen, and is at %d.\n"+
		"Read the changes at %s/revisions?base=%[1]d&number=%[3]d, bring in what should stay, and push again with --revision %[3]d",
		seen, c.fileName(), stored.Revision, c.Service.pageOf(stored.ID))
}

func (c pushCommand) fileName() string {
	if c.File == offline.StandardInput {
		return "this text"
	}
	return inert.Line(c.File)
}
