package rule

import (
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Drift has no pass of its own, since it takes a plan's history.
var Drift = &Rule{
	ID: "drift", Severity: citation.Warning,
	Doc: "In a clone, somebody else has changed what a committed plan cites. It takes the place and the severity of the rule that would " +
		"have spoken, so it may be an error. What the plan's own work has changed raises nothing, and its state is `own`.",
	Run: func(*Pass) {},
}

// AsDrift returns a finding of something that held at an earlier commit.
func AsDrift(finding Finding, heldAt source.ObjectID) *Finding {
	finding.Rule = &Rule{ID: Drift.ID, Doc: Drift.Doc, Severity: finding.Rule.Severity, State: finding.Rule.State}
	finding.Say(" It held at %s, and the plan's own work does not explain the change.", heldAt.Short())
	return &finding
}

// DriftOf returns the finding of lines that are still there, and that somebody else has edited or else moved since a commit.
func (p *Pass) DriftOf(s Subject, isEdited bool, since source.ObjectID) *Finding {
	finding := &Finding{Rule: Drift, IsIgnored: p.silences.has(Drift.ID, s.Text, s.Place.Start)}
	if isEdited {
		finding.Say("has been edited since %s, and not by the plan's own work.", since.Short())
	} else {
		finding.Say("has moved since %s, and not by the plan's own work.", since.Short())
	}
	return finding
}
