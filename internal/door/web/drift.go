package web

import (
	"net/http"
	"slices"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/drift"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// wholeReportChars holds the longest report, so that the page can filter it.
	wholeReportChars = 32 << 20
	driftedPerPage   = 50
)

// changesByUrgency is the order of the filters, and of the citations.
var changesByUrgency = []drift.Change{drift.Deleted, drift.Edited, drift.Created, drift.Used, drift.Moved, drift.Own, drift.Unchanged}

type driftPage struct {
	found[tool.Drift]
	// Show is the one change that is listed. With none, all but the unchanged are.
	Show    drift.Change
	Totals  []changeTotal
	Changed int
	Rows    []driftedRow
	Paging  paging
	// Successors are shown so that colleagues do not each start one.
	Successors []plan.ID
}

// IsUpToDate reports whether the plan's base goes on, and is still at its commit. The page must have a result.
func (page driftPage) IsUpToDate() bool {
	return page.Result.Head == page.Result.Commit && page.Result.Ended == nil
}

type changeTotal struct {
	Change drift.Change
	Count  int
}

type driftedRow struct {
	drift.Drifted
	// NowOnGitHub leads to the place at the branch's head.
	NowOnGitHub           string
	HasMoved, RepeatsHunk bool
}

func showDrift(v visit) (err error) {
	page := driftPage{Show: drift.Change(v.text("show"))}
	if page.Successors, err = v.plan.Successors(v.r.Context()); err != nil {
		return err
	}
	if page.found, _, err = look[tool.Drift](v, tool.CheckDrift, pagedArguments{}, source.Budget{Chars: wholeReportChars}); err != nil {
		return err
	}
	if found := page.Result; found != nil {
		for _, change := range changesByUrgency {
			if found.Counts[change] > 0 || change != drift.Created && change != drift.Own && change != drift.Used {
				page.Totals = append(page.Totals, changeTotal{change, found.Counts[change]})
			}
		}
		page.Changed = len(found.Citations) - found.Counts[drift.Unchanged]
		listed := slices.DeleteFunc(found.Citations, func(d drift.Drifted) bool {
			return d.Change != page.Show && (page.Show != "" || d.Change == drift.Unchanged)
		})
		slices.SortStableFunc(listed, func(a, b drift.Drifted) int {
			return slices.Index(changesByUrgency, a.Change) - slices.Index(changesByUrgency, b.Change)
		})
		listed, page.Paging = pageOf(v, listed, driftedPerPage)
		shownHunks := map[string]bool{}
		for _, drifted := range listed {
			row := driftedRow{Drifted: drifted}
			if hunk := drifted.Path + drifted.Hunk; drifted.Hunk != "" && shownHunks[hunk] {
				row.Hunk, row.RepeatsHunk = "", true
			} else {
				shownHunks[hunk] = true
			}
			if drifted.Now != nil {
				row.HasMoved = *drifted.Now != drifted.Target
				row.NowOnGitHub = citation.Permalink(v.Plans.GitHubWeb, source.Pin{Repository: v.plan.Repository, Commit: found.Head}, *drifted.Now)
			}
			page.Rows = append(page.Rows, row)
		}
	}
	return render(v, http.StatusOK, "drift", page)
}
