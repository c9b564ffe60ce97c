package hook

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/groundplan/groundplan/internal/door/hook/event"
	"github.com/groundplan/groundplan/internal/repo/syntax"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const (
	wrongPlan = "# Discounts\n\nThe price is computed by `Total` (`order/order.go:2-3`).\n\nSee `orders/handler.go:10`.\n"
	rightPlan = "# Discounts\n\nThe price is computed by `Total` (`order/order.go:14-20`).\n\nSee `order/handler.go:10`.\n"
	steps     = "\n## Steps\n\n- [ ] Create `order/discount.go` with `Discount`\n- [ ] Modify `main.go` to read the rate\n"
	discount  = "package order\n\nfunc Discount(cents int) int { return cents / 10 }\n"
	planFile  = "docs/plans/discounts.md"

	passed = `{"systemMessage":"Groundplan checked 2 citations: 0 errors. ` +
		`The check looked for what is cited (2 paths, 2 line ranges, 1 name), not at whether the plan is right about it."}`
	denied  = `"permissionDecision":"deny"`
	nothing = "{}"
)

// agent is a session of Claude Code in a clone of the shop.
type agent struct {
	t            *testing.T
	dir, session string
}

func newAgent(t *testing.T) agent {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	a := agent{t, t.TempDir(), "first"}
	shop, err := txtar.ParseFile("../offline/testdata/shop.txtar")
	a.must(err)
	for _, file := range shop.Files {
		a.put(file.Name, string(file.Data))
	}
	testkit.Git(t, a.dir, "init", "--quiet", "--initial-branch", "main")
	a.commit()
	return a
}

func (a agent) must(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

func (a agent) commit() {
	testkit.Git(a.t, a.dir, "add", "--all")
	testkit.Git(a.t, a.dir, "commit", "--quiet", "--message", "Work")
}

// put writes a file behind the hooks' back.
func (a agent) put(name, text string) {
	a.must(os.MkdirAll(filepath.Dir(filepath.Join(a.dir, name)), 0o750))
	a.must(os.WriteFile(filepath.Join(a.dir, name), []byte(text), 0o600))
}

// send returns the JSON of the answer to an event with some more fields.
func (a agent) send(name, fields string) string {
	e, err := event.Read(event.ClaudeCode, strings.NewReader(fmt.Sprintf(`{"session_id":%q,"cwd":%q,"hook_event_name":%q,%s}`, a.session, a.dir, name, fields)))
	a.must(err)
	answer, err := json.Marshal(Respond(a.t.Context(), e))
	a.must(err)
	return string(answer)
}

func writing(name string) string {
	return fmt.Sprintf(`"tool_name":"Write","tool_input":{"file_path":%q}`, name)
}

func (a agent) write(name, text string) string {
	a.send("PreToolUse", writing(name))
	a.put(name, text)
	return a.send("PostToolUse", writing(name))
}

func (a agent) exitPlanMode(name, plan, file string) string {
	return a.send(name, fmt.Sprintf(`"tool_name":"ExitPlanMode","tool_input":{"plan":%q,"planFilePath":%q}`, plan, file))
}

func (a agent) propose(plan string) string { return a.exitPlanMode("PreToolUse", plan, "") }

func (a agent) stop(message string) string {
	return a.send("Stop", fmt.Sprintf(`"last_assistant_message":%q`, message))
}

func (a agent) quiet(what, answer string) {
	a.t.Helper()
	testkit.Equal(a.t, what, answer, nothing)
}

func TestAPlanGoesBackUntilItIsCorrectedOrInsistedOn(t *testing.T) {
	a := newAgent(t)
	testkit.Contains(t, a.propose(wrongPlan), denied, "line 3: error", "order/order.go:14-20")
	testkit.Equal(t, "answer", a.propose(rightPlan), passed)
	testkit.Contains(t, a.propose(wrongPlan), denied)
	testkit.Contains(t, a.propose("Truly.\n\n"+wrongPlan), `{"systemMessage":"Groundplan found errors that are still`)
}

func TestAPlanThatIsWrongInEverNewWaysGoesToTheUser(t *testing.T) {
	a := newAgent(t)
	for try := range 4 {
		testkit.Equal(t, "sent back", strings.Contains(a.propose(fmt.Sprintf("See `main.go:90%d`.", try)), denied), try < 3)
	}
}

func TestNothingIsDeniedThatCannotBeCheckedOrRemembered(t *testing.T) {
	a := newAgent(t)
	t.Setenv("HOME", filepath.Join(a.dir, "main.go"))
	for want, answer := range map[string]string{
		"not a git repository":  agent{t, t.TempDir(), ""}.propose(wrongPlan),
		"neither its text nor":  a.propose(""),
		"errors that are still": a.propose(wrongPlan),
	} {
		testkit.Contains(t, answer, want)
		testkit.Lacks(t, answer, "hookSpecificOutput")
	}
}

// The event's copy of the plan is from before the edits of the same message.
func TestTheFileIsCheckedAndNotItsOlderCopy(t *testing.T) {
	a := newAgent(t)
	a.put("mended.md", rightPlan)
	a.put("broken.md", wrongPlan)
	for _, c := range []struct{ older, file, want string }{
		{wrongPlan, "mended.md", passed}, {rightPlan, "broken.md", denied}, {rightPlan, "absent.md", passed}, {rightPlan, "order", "is a directory"},
	} {
		testkit.Contains(t, a.exitPlanMode("PreToolUse", c.older, c.file), c.want)
	}
}

func TestCertainOmissionsGoBackAndLesserFindingsDoNot(t *testing.T) {
	a := newAgent(t)
	a.put("order/receipt.go", "package order\n\nfunc Receipt(cart []Line) int { return Total(cart) }\n")
	const renaming = "## Steps\n\n1. In `order/order.go`, rename `Total` to `Price`.\n"
	testkit.Contains(t, a.propose(renaming), denied, "order/receipt.go:3", "[breaks]")
	testkit.Contains(t, a.write(planFile, renaming), "additionalContext", planFile+":3: warning", "[breaks]")
	const doubtful = "Today `ListenAndServer` blocks. Put it in `order/rates.go`.\n"
	testkit.Contains(t, a.propose(doubtful), `{"systemMessage":"Groundplan checked`, "0 errors, 1 ")
	a.quiet("a plan with notes", a.write("docs/plans/other.md", doubtful))
}

func TestAWriteIsToldOnlyWhatItHasMadeWrong(t *testing.T) {
	a := newAgent(t)
	a.quiet("other Markdown", a.write("docs/guide.md", wrongPlan))
	a.quiet("an archived plan", a.write("docs/plans/done/old.md", wrongPlan))
	testkit.Contains(t, a.write(planFile, wrongPlan), planFile+":3: error", planFile+":5: error")
	a.quiet("an edit that moves the errors", a.write(planFile, "Draft.\n\n"+wrongPlan))

	a.session = "second"
	a.quiet("an edit of an old plan", a.write(planFile, wrongPlan))
	added := a.write(planFile, wrongPlan+"\nSee `main.go:900`.\n")
	testkit.Contains(t, added, "main.go:900")
	testkit.Lacks(t, added, "Total")
}

func TestWorkDoesNotMakeItsOwnPlanWrong(t *testing.T) {
	a := newAgent(t)
	a.quiet("the plan", a.write(planFile, rightPlan+steps))
	a.write("order/discount.go", discount)
	a.write("order/order.go", "package order\n\nfunc Total() int { return 0 }\n")
	ticked := rightPlan + strings.Replace(steps, "[ ]", "[x]", 1)
	a.quiet("a tick", a.write(planFile, ticked))
	a.quiet("a note", a.write(planFile, ticked+"\nStatus: under way.\n"))
	a.write("order/extra.go", discount)
	a.quiet("a step that it has done meanwhile", a.write(planFile, ticked+"- [x] Create `order/extra.go`\n"))
	testkit.Contains(t, a.write(planFile, ticked+"\nSee `main.go:900`.\n"), "main.go:900")
	a.quiet("the stop", a.stop("Step 1 is done."))
}

func TestNoCredentialIsTold(t *testing.T) {
	a, token := newAgent(t), testkit.GitHubToken(1)
	a.put("auth.py", `def login(user, token="`+token+"\"):\n    return user\n")
	const plan = "`def login(tenant: str, realm: str)` in `auth.py` signs in.\n"
	for _, answer := range []string{a.propose(plan), a.write(planFile, plan)} {
		if syntax.HasGrammars { // it takes a parser to know the signature
			testkit.Contains(t, answer, "other parameters than it has", "[REDACTED]")
		}
		testkit.Lacks(t, answer, token)
	}
}

func TestAFolderIsOnePlan(t *testing.T) {
	a := newAgent(t)
	a.quiet("the tasks", a.write("specs/001-discounts/tasks.md", steps))
	a.quiet("a file that they create", a.write("specs/001-discounts/data-model.md", "See `order/discount.go`.\n"))
	testkit.Contains(t, a.write("specs/001-discounts/research.md", wrongPlan), "specs/001-discounts/research.md:3: error")
}

func TestTheRepositorysOwnPatterns(t *testing.T) {
	a := newAgent(t)
	a.put(".groundplan.json", `{"plans": ["rfcs/*.md"]}`)
	testkit.Contains(t, a.write("rfcs/1.md", wrongPlan), "rfcs/1.md:3: error")
	a.put(".groundplan.json", `{"plans": [`)
	testkit.Contains(t, a.send("PostToolUse", writing("rfcs/1.md")), `{"systemMessage":"Groundplan did not check this plan: .groundplan.json is not JSON`)
	a.quiet("the same failure again", a.send("PostToolUse", writing("rfcs/1.md")))
}

func TestAHomeInGitIsNotWhatItsPlansAreAbout(t *testing.T) {
	a := newAgent(t)
	home := agent{t: t, dir: os.Getenv("HOME")}
	testkit.Git(t, home.dir, "init", "--quiet")
	home.put(".claude/plans/a.md", rightPlan)
	a.quiet("the plan of plan mode", a.send("PostToolUse", writing(filepath.Join(home.dir, ".claude/plans/a.md"))))
}

func TestHooksThatRunAtOnceSayAThingOnce(t *testing.T) {
	a := newAgent(t)
	a.put(planFile, wrongPlan)
	answers := make([]string, 4)
	var all sync.WaitGroup
	for i := range answers {
		all.Go(func() { answers[i] = a.send("PostToolUse", writing(planFile)) })
	}
	all.Wait()
	testkit.Equal(t, "times", strings.Count(strings.Join(answers, ""), "[mismatch]"), 1)
}

func TestAStopIsToldOnceOfATickWithNoWork(t *testing.T) {
	a := newAgent(t)
	a.write(planFile, steps)
	a.quiet("a stop after planning", a.stop("All the steps are done."))
	a.write("order/discount.go", discount)
	a.commit()
	a.write(planFile, strings.ReplaceAll(steps, "[ ]", "[x]"))
	a.quiet("a stop that another hook has put off", a.send("Stop", `"stop_hook_active":true`))
	told := a.stop("Done.")
	testkit.Contains(t, told, `"decision":"block"`, planFile+":5: `main.go` was to be changed, and was not.")
	testkit.Lacks(t, told, "discount.go")
	a.quiet("the next stop", a.stop("Done."))

	a.session = "second"
	a.write(planFile, strings.ReplaceAll(steps, "[ ]", "[x]")+"\nA note.\n")
	a.quiet("the ticks of an earlier session", a.stop("Done."))
}

func TestWorkThatIsCommittedToTheDefaultBranchCounts(t *testing.T) {
	a := newAgent(t)
	a.propose(steps)
	a.write("order/discount.go", discount)
	a.write("main.go", "package main\n\nvar rate = 10\n")
	a.commit()
	a.quiet("the stop", a.stop("I implemented the plan."))
}

func TestAStopIsHeldToItsLastMessage(t *testing.T) {
	a := newAgent(t)
	a.put(planFile, steps)
	for message, isTold := range map[string]bool{
		"All tasks are complete.": true, "I've implemented the plan.": true, "Steps 1-2 are done.": true, "✅ Step 2: read the rate": true,
		"Completed steps 1 and 2.": true, "- Updated `main.go` to read the rate": true, "Updated `order/discount.go` and `main.go`.": true,
		"All tasks are complete.\n\n## Next steps\n\n12 passed, 1 skipped": true, "All 2 tasks are complete and the branch is ready for review.": true,
		"| Step 2 | The rate | ✅ |": true, "**Step 2** is now complete.": true, "All steps are done.\n- `main.go` reads the rate before it starts": true,

		"Step 1 is done, moving on to step 2.": false, "Step 1 is done, steps 2 and 3 are still open.": false, "Step 1 is done, and step 2 failed.": false,
		"✅ Step 1 · ⏳ Step 2": false, "✅ Task 1 - 3 tests pass": false, "All tasks complete for Phase 1.": false, "Completed step 2.1.": false,
		"Completed step 2 of task 1.": false, "All steps are done except the last.": false, "Is step 2 done?": false,

		"Done.": false, "Step 1 is done.": false, "Step 1 is done; step 2 is next.": false, "Step 2 is not done yet.": false,
		"The plan is complete.": false, "Once step 2 is done, run the tests.": false, "All tasks in phase 1 are complete.": false,
		"All steps are done. I skipped step 2.": false, "All steps are done. `main.go` needed no change.": false,
		"Added `main.go` to the plan.": false, "Added a helper like that in `main.go`.": false, "Step 2.1 is done.": false,
	} {
		a.session = message
		a.send("UserPromptSubmit", `"prompt":"Carry out @`+planFile+`, please."`)
		a.write("order/discount.go", discount)
		testkit.Equal(t, message, strings.Contains(a.stop(message), "`main.go` was to be changed"), isTold)
	}
}

func TestWorkIsLookedForWhereTheAgentDidIt(t *testing.T) {
	const rate = "package main\n\nvar rate = 10\n"
	a := newAgent(t)
	a.write(planFile, steps)
	a.commit()
	testkit.Git(t, a.dir, "worktree", "add", "--quiet", ".worktrees/work")
	a.write(".worktrees/work/order/discount.go", discount)
	told := a.stop("Step 2 is done.")
	testkit.Contains(t, told, "`main.go` was to be changed")
	a.session = "in a worktree"
	a.send("UserPromptSubmit", `"prompt":"Do `+planFile+`"`)
	a.write(".worktrees/work/main.go", rate)
	a.quiet(a.session, a.stop("All tasks are complete."))

	a = newAgent(t)
	a.write(planFile, steps)
	a.commit()
	testkit.Git(t, a.dir, "checkout", "--quiet", "-b", "work")
	a.write("order/discount.go", discount)
	a.write("main.go", rate)
	a.commit()
	testkit.Git(t, a.dir, "checkout", "--quiet", "main")
	a.write("order/discount.go", discount)
	a.quiet("on a branch that it has left", a.stop("All tasks are complete."))
	a.put(planFile, strings.ReplaceAll(steps, "[ ]", "[x]"))
	testkit.Git(t, a.dir, "reflog", "expire", "--expire=now", "--all")
	a.quiet("ticks that came from elsewhere", a.stop("Done."))
}

func TestAReportIsOfThePlanThatWasWorkedOn(t *testing.T) {
	a := newAgent(t)
	a.write(planFile, steps)
	a.write("order/unrelated.go", discount)
	a.quiet("other work", a.stop("All tasks are complete."))
	a.write("order/discount.go", discount)
	a.commit()

	a.session = "a later one"
	a.send("UserPromptSubmit", `"prompt":"Finish `+planFile+`"`)
	a.write("main.go", "package main\n\nvar rate = 10\n")
	a.write("docs/plans/later.md", "- [ ] Modify `main.go` to log\n- [ ] Create `order/log.go`\n")
	a.quiet("a plan for later", a.stop("All tasks are complete."))
}

func TestAnOptionalTaskIsNotOwed(t *testing.T) {
	a := newAgent(t)
	const tasks = "- [ ] 1. Discounts\n  - [ ] 1.1 Create `order/discount.go`\n  - [ ]* 1.2 Test it\n    - Create `order/discount_test.go`\n"
	a.write(".kiro/specs/discounts/tasks.md", tasks)
	a.write("order/discount.go", discount)
	a.write(".kiro/specs/discounts/tasks.md", strings.Replace(tasks, "[ ]", "[x]", 2))
	a.quiet("the stop", a.stop("All tasks are complete."))
}

func TestARequestForPermissionIsDeniedAfterADenialThatWentUnheard(t *testing.T) {
	a := newAgent(t)
	a.propose(wrongPlan)
	testkit.Contains(t, a.exitPlanMode("PermissionRequest", wrongPlan, ""), `"behavior":"deny"`)
	testkit.Contains(t, a.exitPlanMode("PermissionRequest", wrongPlan, ""), "errors that are still")
}
