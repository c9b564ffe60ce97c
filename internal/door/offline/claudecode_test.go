package offline

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const (
	passed = `{"systemMessage":"Groundplan checked 2 citations: 0 errors. ` +
		`The check looked for what is cited (2 paths, 2 line ranges, 1 name), not at whether the plan is right about it."}`
	denied = `"permissionDecision":"deny"`
)

// hook returns the JSON of the answer to an input.
func (f folder) hook(input string) string {
	answer, err := json.Marshal(ClaudeCodeHook(f.t.Context(), strings.NewReader(input)))
	f.must(err)
	return string(answer)
}

func (f folder) exitPlanMode(event, plan, file string) string {
	const form = `{"session_id":"abc","cwd":%q,"hook_event_name":%q,"tool_name":"ExitPlanMode","tool_input":{"plan":%q,"planFilePath":%q}}`
	return f.hook(fmt.Sprintf(form, f.dir, event, plan, file))
}

func (f folder) propose(plan string) string { return f.exitPlanMode(preToolUse, plan, "") }

func TestHookSendsAPlanBackUntilItIsCorrectedOrInsistedOn(t *testing.T) {
	shop := newShop(t)
	testkit.Contains(t, shop.propose(wrongPlan), denied, "line 3: error", "order/order.go:14-20")
	testkit.Equal(t, "answer", shop.propose(rightPlan), passed)
	testkit.Contains(t, shop.exitPlanMode(permissionRequest, "", shop.write("plan.md", wrongPlan)), `"behavior":"deny"`)
	testkit.Contains(t, shop.propose("Truly.\n\n"+wrongPlan), `{"systemMessage":"Groundplan found errors that are still`)
}

func TestHookGivesUpOnAPlanThatIsWrongInEverNewWays(t *testing.T) {
	shop := newShop(t)
	for try := range 4 {
		testkit.Equal(t, "sent back", strings.Contains(shop.propose(fmt.Sprintf("See `main.go:90%d`.", try)), denied), try < 3)
	}
}

func TestHookDeniesNothingThatItCannotCheckOrRemember(t *testing.T) {
	shop := newShop(t)
	t.Setenv("HOME", shop.path("main.go"))
	for want, answer := range map[string]string{
		"not a git repository":  newFolder(t).propose(wrongPlan),
		"neither its text nor":  shop.propose(""),
		"not the JSON":          shop.hook("hello"),
		"errors that are still": shop.propose(wrongPlan),
	} {
		testkit.Contains(t, answer, want)
		testkit.Lacks(t, answer, "hookSpecificOutput")
	}
}

// The event's copy of the plan is from before the edits of the same message.
func TestHookChecksTheFileAndNotItsOlderCopy(t *testing.T) {
	shop := newShop(t)
	shop.write("mended.md", rightPlan)
	for _, c := range []struct {
		older, file string
		want        []string
	}{
		{wrongPlan, "mended.md", []string{passed}},
		{rightPlan, shop.write("broken.md", wrongPlan), []string{denied}},
		{rightPlan, "absent.md", []string{passed}},
		{rightPlan, "order", []string{"did not check this plan", "is a directory"}},
	} {
		testkit.Contains(t, shop.exitPlanMode(preToolUse, c.older, c.file), c.want...)
	}
}
