package rule

import (
	"fmt"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Drift has no pass of its own: it takes the place of another rule's error, once the plan's history is known.
var Drift = &Rule{
	ID: "drift", Severity: citation.Error,
	Doc: "In a clone, a citation held when the plan was committed, and somebody else's change has broken it since. What the plan's own " +
		"work has changed is no error, and its state is `own`.",
	Run: func(*Pass) {},
}

// AsDrift returns a finding of something that held at an earlier commit. The citation keeps the state that the finding gave it.
func AsDrift(finding Finding, heldAt source.ObjectID) *Finding {
	as := *Drift
	as.State = finding.Rule.State
	finding.Rule = &as
	finding.Message += fmt.Sprintf(" It held at %s, and the plan's own work does not explain the change.", heldAt.Short())
	return &finding
}
