package tool

import (
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/drift"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestDriftSaysNothingTwice(t *testing.T) {
	edited := func(target citation.Target) drift.Drifted {
		drifted := drift.Drifted{Change: drift.Edited, Now: &target, Hunk: "-old\n+new\n"}
		drifted.Target = target
		return drifted
	}
	result := Drift{Citations: []drift.Drifted{
		edited(citation.Target{Path: "a.go", StartLine: 3, EndLine: 9}), edited(citation.Target{Path: "a.go"}), edited(citation.Target{Path: "b.go"}),
	}}
	_, citations, _ := strings.Cut(result.Text(), "\n")
	testkit.Equal(t, "text", citations,
		"edited a.go:3-9\n\t-old\n\t+new\nedited a.go, with the same hunk as a.go:3-9\nedited b.go\n\t-old\n\t+new\n")
}
