package plan_test

import (
	"fmt"
	"testing"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestStatusFollowsFromTheFacts(t *testing.T) {
	ada, grace, linus := account.Member{GitHubID: 1}, account.Member{GitHubID: 2}, account.Member{GitHubID: 3}
	by := func(author account.Member, verdict plan.Verdict, revision int) plan.Decision {
		weight := plan.Counts
		if author == ada {
			weight = plan.Self
		}
		return plan.Decision{Author: author, Verdict: verdict, Revision: revision, Weight: weight}
	}
	at := func(contentRevision int, decisions ...plan.Decision) plan.StatusFacts {
		return plan.StatusFacts{ContentRevision: contentRevision, Decisions: decisions}
	}
	awaited := func(facts plan.StatusFacts) plan.StatusFacts {
		facts.IsAwaited = true
		return facts
	}
	worked := func(closed int, isArchived bool) plan.StatusFacts {
		facts := at(2, by(grace, plan.Approve, 2))
		facts.Progress, facts.IsArchived = plan.Progress{Total: 2, Closed: closed, Begun: true}, isArchived
		return facts
	}
	const yes, no = plan.Approve, plan.RequestChanges
	for name, c := range map[string]struct {
		facts plan.StatusFacts
		want  string
	}{
		"nothing":                   {at(0), "{draft none 0}"},
		"asked":                     {awaited(at(0)), "{in-review none 0}"},
		"approved, another awaited": {awaited(at(2, by(grace, yes, 2))), "{approved colleague 2}"},
		"changed since":             {at(3, by(grace, yes, 2)), "{in-review none 2}"},
		"one objects":               {at(2, by(linus, no, 2), by(grace, yes, 2)), "{changes-requested none 2}"},
		"the objection withdrawn":   {at(2, by(grace, no, 2), by(grace, yes, 2)), "{approved colleague 2}"},
		"the objection answered":    {at(3, by(grace, no, 2)), "{in-review none 0}"},
		"alone":                     {at(1, by(ada, yes, 1)), "{approved self 1}"},
		"alone, and changed since":  {at(2, by(ada, yes, 1)), "{draft none 1}"},
		"alone, and then asked":     {awaited(at(1, by(ada, yes, 1))), "{in-review none 1}"},
		"begun":                     {worked(1, false), "{in-progress colleague 2}"},
		"all steps closed":          {worked(2, false), "{done colleague 2}"},
		"archived":                  {worked(2, true), "{archived colleague 2}"},
	} {
		testkit.Equal(t, name, fmt.Sprint(c.facts.State()), c.want)
	}
}
