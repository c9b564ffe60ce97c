package main

import (
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// The event's copy of the plan is from before the edits of the same message.
func TestHookChecksTheFileAndNotItsOlderCopy(t *testing.T) {
	t.Parallel()
	const passed, denied = `{"systemMessage":"Groundplan checked 2 citations: 0 errors."}` + "\n", `"permissionDecision":"deny"`
	s := newShell(t)
	leave := func(older, file string) string {
		return s.exitPlanMode("", map[string]string{"plan": older, "planFilePath": file})
	}
	s.write("mended.md", rightPlan)
	testkit.Equal(t, "a plan that was mended", leave(wrongPlan, "mended.md"), passed)
	s.write("broken.md", wrongPlan)
	testkit.Contains(t, leave(rightPlan, s.path("broken.md")), denied)

	testkit.Equal(t, "a plan that has no file", leave(rightPlan, "absent.md"), passed)
	testkit.Contains(t, leave(rightPlan, "order"), "did not check this plan", "is a directory")
}
