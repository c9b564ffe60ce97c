package tool

import (
	"context"
	"fmt"
	"strings"

	"github.com/groundplan/groundplan/internal/plan/verify"
	"github.com/groundplan/groundplan/internal/repo/history"
)

type changeArguments struct {
	Pull int    `json:"pull,omitempty" min:"0" max:"1000000000"`
	Ref  string `json:"ref,omitempty" max:"500"`
}

var checkChange = define(Tool{
	Name:        "check_change",
	Description: "Hold a pull request or a pushed branch against the plan.",
}, func(ctx context.Context, c *call, arguments changeArguments) (Result, error) {
	found, err := c.Verifier.Coverage(ctx, c.plan, history.Proposal{Pull: arguments.Pull, Ref: arguments.Ref})
	return Change{Origin: c.origin("coverage"), Coverage: found, room: c.budget.Chars / 2}, err
})

// Change is a pull request or a ref against the plan. Its JSON is whole, and its text says what it leaves out.
type Change struct {
	Origin
	verify.Coverage
	Truncated bool `json:"truncated"`

	room int
}

// Outcome implements Result.
func (r Change) Outcome() Outcome { return Outcome{Status: r.Status, Commit: r.Head} }

// Text implements Result.
func (r Change) Text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\nPlanned and done: %d. Absent: %d. Contradicted: %d. Unplanned: %d. Tests and lock files that go with it: %d.\n",
		strings.TrimSpace(r.Compared+" "+r.Warning), len(r.Touched), len(r.Untouched), len(r.Contradicted), len(r.Unplanned), len(r.Accompanying))
	var lines []string
	for _, finding := range r.Findings {
		lines = append(lines, fmt.Sprintf("%s: %s\n", finding.Kind, oneLine(finding.Message)))
	}
	for _, step := range r.Steps {
		lines = append(lines, fmt.Sprintf("step %s [%s] is %s: %s\n", step.ID, step.Status, step.State, step.Title))
	}
	for i, line := range lines {
		if text.Len()+len(line) > r.room {
			fmt.Fprintf(&text, "[%d more lines are left out. The plan's page and `groundplan verify` have them all.]\n", len(lines)-i)
			break
		}
		text.WriteString(line)
	}
	return text.String()
}
