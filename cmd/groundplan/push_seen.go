package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/door/offline"
)

var withLF = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace

// isSameText ignores what editors change unasked: line ends, and white space at either end.
func isSameText(a, b string) bool {
	return strings.TrimSpace(withLF(a)) == strings.TrimSpace(withLF(b))
}

// requireSeen refuses to replace a plan's body unless the file's writer has seen it. Revisions that left the body as it was,
// such as those that confirm an assumption, do not stand in the way.
func (c pushCommand) requireSeen(ctx context.Context, client *api.ClientWithResponses, plan api.Plan, link offline.Link) error {
	seen := c.Revision
	if seen == 0 && link.Plan == plan.ID {
		seen = link.Revision
	}
	switch {
	case seen == plan.Revision || strings.TrimSpace(plan.Document.Body) == "" && seen == 0:
		return nil
	case seen > plan.Revision || seen < 0:
		return fmt.Errorf("nothing was saved: the plan has no revision %d; it is at %d", seen, plan.Revision)
	case seen == 0:
		return fmt.Errorf("nothing was saved: the plan is at revision %d, and nothing says that %s has seen it.\n"+
			"Read it at %s, bring in what should stay, and push again with --revision %[1]d",
			plan.Revision, c.fileName(), c.Service.pageOf(plan.ID))
	}
	known, err := client.GetRevisionWithResponse(ctx, plan.ID, seen)
	if err != nil || known.JSON200 == nil {
		return apiError("get the revision that was last pushed", known, err)
	}
	if isSameText(known.JSON200.Revision.Document.Body, plan.Document.Body) {
		return nil
	}
	return fmt.Errorf("nothing was saved: the plan has been edited since revision %d, which %s has seen, and is at %d.\n"+
		"Read the changes at %s/revisions?base=%[1]d&number=%[3]d, bring in what should stay, and push again with --revision %[3]d",
		seen, c.fileName(), plan.Revision, c.Service.pageOf(plan.ID))
}

func (c pushCommand) fileName() string {
	if c.File == offline.StandardInput {
		return "this text"
	}
	return inert.Line(c.File)
}
