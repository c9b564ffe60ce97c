package handoff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/drift"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/watch"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// staleShown is how many stale citations a note names.
const staleShown = 15

// StalenessNote says what has been edited or deleted under the plan, or that this could not be learnt, and whether it has
// a successor or its base has ended. It goes before all else that an agent is given, and is "" if the plan still stands.
func (s *Service) StalenessNote(ctx context.Context, h *plan.Handle) string {
	if h.Revision == 0 {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, plan.CheckTimeout)
	defer cancel()
	return stalenessOf(s.Watch.Drift(ctx, h, source.Head{}))
}

func stalenessOf(d watch.Drift, err error) string {
	if err != nil {
		return "> Whether the code that this plan cites has changed could not be checked just now. Check its drift before you start.\n\n"
	}
	succeeded := cmp.Or(successorNote(d.Plan), endingNote(d))
	stale := slices.DeleteFunc(slices.Clone(d.Citations), func(c drift.Drifted) bool { return !c.Stale() })
	if len(stale) == 0 {
		return succeeded
	}
	var note strings.Builder
	fmt.Fprintf(&note, "> **This plan is stale.** On %s, now at %s, code that it cites has changed:\n",
		citation.Code(source.Printable(d.Head.Branch, 100)), d.Head.Commit.Short())
	for _, drifted := range stale[:min(len(stale), staleShown)] {
		if drifted.Change == drift.Used {
			fmt.Fprintf(&note, "> - There is a new use: %s\n", drifted.Reason)
			continue
		}
		fmt.Fprintf(&note, "> - %s was %s\n", citation.Code(source.Printable(drifted.String(), 150)), whatHappened(drifted))
	}
	if len(stale) > staleShown {
		fmt.Fprintf(&note, "> - and %d more\n", len(stale)-staleShown)
	}
	advice := "> If that is the plan's own work, mark its step done. Otherwise read its drift (check_drift) first, or start its successor " +
		"(start_plan with predecessorId).\n\n"
	return note.String() + ">\n" + cmp.Or(succeeded, advice)
}

func whatHappened(drifted drift.Drifted) string {
	if drifted.Change == drift.Created {
		return "created, and not as the plan says"
	}
	return string(drifted.Change)
}

// successorNote keeps agents from each starting a successor, and from doing a step both here and there.
func successorNote(p plan.Plan) string {
	if len(p.Successors) == 0 {
		return ""
	}
	return fmt.Sprintf("> **This plan has a successor,** planId %s. Work from that one: a step that is taken or done here is not there.\n\n",
		p.Successors[len(p.Successors)-1])
}

func endingNote(d watch.Drift) string {
	if d.Head.Ended.How == "" {
		return ""
	}
	return "> **This plan's base has ended.** " + d.Head.Ended.Sentence(d.Plan.Branch, citation.Code) +
		" If work is left, start its successor there (start_plan with predecessorId).\n\n"
}
