package tool

import (
	"context"
	"fmt"
	"strings"

	"github.com/groundplan/groundplan/internal/plan/coverage"
	"github.com/groundplan/groundplan/internal/repo/history"
)

type changeArguments struct {
	Pull  int    `json:"pull,omitempty" min:"0" max:"1000000000"`
	Ref   string `json:"ref,omitempty" max:"500"`
	Steps string `json:"steps,omitempty" max:"4000" about:"As 1-3"`
}

var checkChange = define(Tool{
	Name:        "check_change",
	Description: "Hold a pull request or a pushed ref against the plan.",
}, func(ctx context.Context, c *call, arguments changeArguments) (Result, error) {
	found, err := c.Verifier.Coverage(ctx, c.plan, history.Proposal{Pull: arguments.Pull, Ref: arguments.Ref}, arguments.Steps)
	return Change{Origin: c.origin("coverage"), Coverage: found, room: c.budget.Chars / 2}, err
})

// Change is a pull request or a ref against the plan. Its JSON is whole, and its text says what it leaves out.
type Change struct {
	Origin
	coverage.Coverage
	Truncated bool `json:"truncated"`

	room int
}

// Outcome implements Result.
func (r Change) Outcome() Outcome { return Outcome{Status: r.Status, Commit: r.Head} }

// Text implements Result.
func (r Change) Text() string {
	var text strings.Builder
	outcome := "It does not pass."
	if r.Passes {
		outcome = "It passes."
	}
	fmt.Fprintf(&text, "%s\n%s %s\n", strings.TrimSpace(r.Compared+" "+r.Warning), outcome, r.Totals())
	var lines []string
	for _, finding := range r.Digest() {
		lines = append(lines, fmt.Sprintf("%s: %s [%s]\n", finding.Severity, oneLine(finding.Message), finding.Kind))
	}
	for _, step := range r.Steps {
		lines = append(lines, step.String()+"\n")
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
