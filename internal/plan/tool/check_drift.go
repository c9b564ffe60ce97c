package tool

import (
	"context"
	"fmt"
	"strings"

	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/drift"
	"github.com/groundplan/groundplan/internal/plan/watch"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// CheckDrift is the tool's name, for the doors that have a route of its own for it.
const CheckDrift = "check_drift"

const driftOverhead = 120 // characters for a citation's keys

type driftPosition struct {
	Branch   string `json:"b"`
	Revision int    `json:"r"`
	Done     int    `json:"d"`
}

var checkDrift = define(Tool{
	Name:        CheckDrift,
	Description: "Say what became of the plan's citations on its branch.",
}, func(ctx context.Context, c *call, arguments cursorArguments) (Result, error) {
	var (
		head source.Head
		at   driftPosition
	)
	subject := history.Subject{Kind: c.tool, Path: c.plan.ID.String()}
	if arguments.Cursor != "" {
		place, err := c.History.Locate(ctx, source.Access{Pin: c.plan.Pin}, subject, "", arguments.Cursor)
		if err == nil {
			at, err = cursor.Decode[driftPosition](place.Within)
		}
		if err != nil {
			return nil, err
		}
		head.Commit, head.Branch = place.Commit, at.Branch
	}
	found, err := c.Watch.Drift(ctx, c.plan, head)
	if err != nil {
		return nil, err
	}
	if arguments.Cursor != "" && at.Revision != found.Plan.Revision {
		return nil, source.BadArgument("cursor", "The plan was saved since the first page. Start again without the cursor.")
	}
	result := Drift{
		Origin: c.origin("drift"), Head: found.Head.Commit, Branch: found.Head.Branch, RenamesIncomplete: found.RenamesIncomplete,
		UsesIncomplete: found.UsesIncomplete,
		Counts:         map[drift.Change]int{}, Citations: []drift.Drifted{}, Assumptions: []watch.ShakenAssumption{},
	}
	if ended := found.Head.Ended; ended.How != "" {
		result.Ended = &BaseEnding{ended, ended.Sentence(found.Plan.Branch, citation.Code)}
	}
	// The assumptions come first, and are paged with the citations.
	left := c.budget.Chars
	for i := at.Done; i < len(found.Shaken)+len(found.Citations); i++ {
		if i < len(found.Shaken) {
			left -= c.budget.Cost(found.Shaken[i].Text) + driftOverhead
		} else {
			drifted := found.Citations[i-len(found.Shaken)]
			left -= c.budget.Cost(drifted.Path+drifted.Hunk+drifted.Reason) + driftOverhead
		}
		if left < 0 && i > at.Done {
			rest := cursor.Encode(driftPosition{result.Branch, found.Plan.Revision, i})
			result.More = goOn(c, cursorArguments{c.History.Cursor(c.plan.Repository, subject, history.Place{Commit: result.Head, Within: rest})})
			break
		}
		if i < len(found.Shaken) {
			result.Assumptions = append(result.Assumptions, found.Shaken[i])
		} else {
			result.Citations = append(result.Citations, found.Citations[i-len(found.Shaken)])
		}
	}
	for _, drifted := range found.Citations {
		result.Counts[drifted.Change]++
	}
	result.NotCompared = max(0, len(found.Plan.Citations)-len(found.Citations)+result.Counts[drift.Used])
	return result, nil
})

// Drift is a page of a plan's citations against its base.
type Drift struct {
	Origin
	Head   source.ObjectID      `json:"head"`
	Branch string               `json:"branch"`
	Ended  *BaseEnding          `json:"ended,omitempty"` // on the first page
	Counts map[drift.Change]int `json:"counts"`          // over all pages
	// NotCompared counts the citations that are not known to exist at the plan's commit.
	NotCompared       int                      `json:"notCompared,omitempty"`
	Assumptions       []watch.ShakenAssumption `json:"assumptions"`
	Citations         []drift.Drifted          `json:"citations"`
	RenamesIncomplete bool                     `json:"renamesIncomplete,omitempty"`
	UsesIncomplete    bool                     `json:"usesIncomplete,omitempty"`
	More[cursorArguments]
}

// BaseEnding says that the plan's base has ended, so that the drift is against another branch.
type BaseEnding struct {
	source.Ending
	Message string `json:"message"`
}

// Outcome implements Result. Hunks are logged as reads of the head, so they serve no line of the plan's commit.
func (d Drift) Outcome() Outcome {
	outcome := Outcome{Status: d.Status, Commit: d.Head}
	for _, drifted := range d.Citations {
		if drifted.Hunk != "" {
			outcome.Excerpts = append(outcome.Excerpts, source.Excerpt{Path: drifted.Now.Path})
		}
	}
	return outcome
}

// Text implements Result.
func (d Drift) Text() string {
	text := d.heading("citations against %s as it is now, at %s", oneLine(d.Branch), d.Head)
	if d.Ended != nil {
		fmt.Fprintf(text, "%s A successor would start there.\n", d.Ended.Message)
	}
	for _, assumption := range d.Assumptions {
		fmt.Fprintf(text, "Assumption %d cites lines that changed: %s\n", assumption.Index+1, strings.Join(strings.Fields(assumption.Text), " "))
	}
	shownAt := map[[2]string]citation.Target{} // by path and hunk
	for _, drifted := range d.Citations {
		if drifted.Change == drift.Used {
			fmt.Fprintf(text, "new use: %s\n", drifted.Reason)
			continue
		}
		fmt.Fprintf(text, "%s %s", drifted.Change, drifted.Target)
		if drifted.Symbol != "" {
			fmt.Fprintf(text, " (%s)", drifted.Symbol)
		}
		if drifted.Change == drift.Own {
			text.WriteString(", changed by the plan's own work")
		}
		if drifted.MayHaveMoved {
			text.WriteString(", or moved to a file that was not searched")
		}
		if drifted.Reindented {
			text.WriteString(", with other white space")
		}
		if drifted.Now != nil && *drifted.Now != drifted.Target {
			fmt.Fprintf(text, ", now %s", oneLine(drifted.Now.String()))
		}
		if drifted.Withheld != "" {
			fmt.Fprintf(text, " (hunk withheld: %s)", drifted.Withheld)
		}
		hunk := [2]string{drifted.Path, drifted.Hunk}
		if earlier, isShown := shownAt[hunk]; isShown && drifted.Hunk != "" && !drifted.HunkCut {
			fmt.Fprintf(text, ", with the same hunk as %s\n", earlier)
			continue
		}
		shownAt[hunk] = drifted.Target
		text.WriteByte('\n')
		writeIndented(text, drifted.Hunk)
		if drifted.HunkCut {
			text.WriteString("[The hunk is cut here; get_diff has it all.]\n")
		}
	}
	if d.NotCompared > 0 {
		fmt.Fprintf(text, "[Not compared: %s, being new, missing, unchecked or of no one file.]\n", counted(d.NotCompared, "citation"))
	}
	if d.RenamesIncomplete {
		text.WriteString("[A file called deleted may have been renamed and edited.]\n")
	}
	if d.UsesIncomplete {
		text.WriteString("[New uses of what the plan changes could not all be looked for.]\n")
	}
	return d.finish(text)
}
