package tool

import (
	"testing"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestOneOfAThingIsSingular(t *testing.T) {
	wrong := []citation.Citation{{State: citation.Missing, Problem: "It does not exist."}}
	saved := Saved{Revision: 1, Citations: wrong, report: citation.Report{Citations: wrong}}
	testkit.Contains(t, saved.Text(), "with 1 citation, of which 1 needs attention.")
}
