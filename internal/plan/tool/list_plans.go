package tool

import (
	"context"
	"fmt"
	"time"

	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

type listPlansArguments struct {
	View   plan.View `json:"view,omitempty" max:"20" about:"mine (the default), shared, all or to-review"`
	Query  string    `json:"query,omitempty" max:"500" about:"Words in the name or the body"`
	Cursor string    `json:"cursor,omitempty" max:"8192"`
}

var listPlans = define(Tool{
	Name:        "list_plans",
	Description: "List plans, last changed first, each with its planId.",
	Kind:        OnAccount, ReadsOnlyPlans: true,
}, func(ctx context.Context, c *call, arguments listPlansArguments) (Result, error) {
	at, err := cursor.Decode[listPosition](arguments.Cursor)
	if err != nil {
		return nil, err
	}
	filter := plan.Filter{View: arguments.View, Search: arguments.Query}
	if filter.View == "" && c.caller.Plans != nil { // the plans were chosen one by one, whoever's they are
		filter.View = plan.AllPlans
	}
	page, err := c.Plans.List(ctx, c.caller, filter, at.Page)
	if err != nil {
		return nil, err
	}
	plans, nextPage := page.Plans, page.Next
	lines := make([]string, len(plans))
	for i, p := range plans {
		lines[i] = describePlan(p)
	}
	if _, end := at.fitting(c.budget, lines); end < uint(len(lines)) { // plans move, so a count of them is no place to go on from
		lines, nextPage = lines[:end], plan.CursorAfter(at.Page, plans[:end])
	}
	text, next := at.fit(c.budget, lines, nextPage)
	switch {
	case next != "":
		arguments.Cursor = next
		text += goOn(c, arguments).notice()
	case text == "":
		text = "There are no plans.\n"
	}
	if page.Truncated {
		text += "[Some shared plans are left out, since they are on too many repositories.]\n"
	}
	return Prose(text), nil
})

// describePlan gives a plan in one line.
func describePlan(p plan.Summary) string {
	return describePlanAt(p, fmt.Sprint("revision ", p.Revision))
}

// describePlanAt is describePlan with other words in place of the revision.
func describePlanAt(p plan.Summary, revision string) string {
	standing := string(p.Status)
	if p.Freshness.Stale() > 0 {
		standing += ", stale"
	}
	if ended := p.Freshness.Ended; ended.How != "" {
		standing += fmt.Sprintf(", its base is %s (a successor would be on %s)", ended.How, source.Printable(ended.WentTo, 100))
	}
	if p.Role != plan.Owner {
		standing += fmt.Sprintf(", @%s's (your role: %s)", p.Owner.Login, p.Role)
	}
	return fmt.Sprintf("planId %s: %q, %s, on %s @ %s (%s), changed %s, %s\n",
		p.ID, p.Name, revision, p.Repository, p.Commit, source.Printable(p.Branch, 100), p.UpdatedAt.UTC().Format(time.RFC3339), standing)
}
