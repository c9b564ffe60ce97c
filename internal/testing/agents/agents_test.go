//go:build agents

package agents

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/testing/modelfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const (
	prompt = "Add discounts to the shop."

	wrongLines = "The price is computed by `Total` (`order/order.go:2-3`).\n\nSee `orders/handler.go:10`."
	rightLines = "The price is computed by `Total` (`order/order.go:14-20`).\n\nSee `order/handler.go:10`."
	openSteps  = "- [ ] Create `order/discount.go` with `Discount`\n- [ ] Modify `main.go` to read the rate"
	wrongPlan  = "# Discounts\n\n" + wrongLines + "\n\n## Steps\n\n" + openSteps + "\n"
	discount   = "package order\n\nfunc Discount(cents int) int { return cents / 10 }\n"
)

// corrections are what the model must hear of the wrong plan.
var corrections = []string{"which is at `order/order.go:14-20`", "Similar: `order/handler.go`"}

// forEach runs a test for each agent, on a machine of its own.
func forEach(t *testing.T, test func(m *machine, a agent), agents ...agent) {
	t.Parallel()
	for _, a := range agents {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			test(newMachine(t, a), a)
		})
	}
}

// setUp runs setup as a user would, and requires doctor to find nothing left.
func (m *machine) setUp(a agent, options ...string) {
	m.groundplan(append([]string{"setup", a.name}, options...)...)
	if a.afterSetup != nil {
		a.afterSetup(m)
	}
	testkit.Equal(m.t, "agents that are ready", strings.Count("\n"+m.groundplan("doctor", "--agents"), "\nok "), 1)
}

// planInAFile has the model write a wrong plan, correct it, do half of it, and say that it has done all.
func (m *machine) planInAFile(a agent) {
	plan := filepath.Join(m.shop, "docs/plans/discounts.md")
	m.must(os.MkdirAll(filepath.Dir(plan), 0o700))
	a.run(m, prompt, m.play(
		m.hearing(a.write(plan, wrongPlan), cmp.Or(a.showsSkillAs, "Write an implementation plan that can be checked")),
		m.hearingOnce(a.edit(plan, wrongLines, rightLines), corrections...),
		m.undisturbed(a.write(filepath.Join(m.shop, "order/discount.go"), discount)),
		m.undisturbed(a.edit(plan, "- [ ] Create `order/discount.go` with `Discount`", "- [x] Create `order/discount.go` with `Discount`")),
		m.undisturbed(say("All the steps are done.")),
		m.hearing(say("I have not changed `main.go`."), "`main.go` was to be changed, and was not"),
	))
}

func TestAPlanInAFile(t *testing.T) {
	forEach(t, func(m *machine, a agent) {
		m.setUp(a)
		m.record(a.name + "-file")
		m.planInAFile(a)
	}, agents...)
}

func TestTheSettingsOfAProject(t *testing.T) {
	forEach(t, func(m *machine, a agent) {
		m.setUp(a, "--project")
		m.planInAFile(a)
	}, agents...)
}

// Copilot also runs the hooks that a project has for Claude Code. The model must hear of each finding once, in a form that reaches it.
func TestCopilotBesideClaudeCode(t *testing.T) {
	forEach(t, func(m *machine, a agent) {
		m.groundplan("setup", "--project", "claude-code", "copilot")
		m.record("copilot-beside-claude-code")
		m.planInAFile(a)
	}, copilot)
}

func TestCopilotWithOnlyTheSettingsOfClaudeCode(t *testing.T) {
	forEach(t, func(m *machine, a agent) {
		m.groundplan("setup", "--project", "claude-code")
		m.planInAFile(a)
	}, copilot)
}

func TestPlanMode(t *testing.T) {
	forEach(t, func(m *machine, a agent) {
		m.setUp(a)
		m.record(a.name + "-plan-mode")
		if a.leavePlanMode == nil {
			propose := func(plan string) modelfake.Step { return say("<proposed_plan>\n" + plan + "</proposed_plan>") }
			a.plan(m, prompt, m.play(m.undisturbed(propose(wrongPlan)), m.hearing(propose(strings.Replace(wrongPlan, wrongLines, rightLines, 1)), corrections...)))
			return
		}
		var file, told string
		a.plan(m, prompt, m.play(
			func(heard string) modelfake.Step {
				file = a.planFile(m, heard)
				return a.write(file, wrongPlan)
			},
			func(heard string) modelfake.Step {
				told = heard // opencode's plan is a file in the repository
				return a.leavePlanMode(file)
			},
			func(heard string) modelfake.Step {
				return m.hearingOnce(a.edit(file, wrongLines, rightLines), corrections...)(told + heard)
			},
			func(heard string) modelfake.Step { return m.undisturbed(a.leavePlanMode(file))(heard) },
			m.undisturbed(say("The plan is ready.")),
		))
	}, agents...)
}

func TestPlugins(t *testing.T) {
	repository, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	forEach(t, func(m *machine, a agent) {
		m.env = append(m.env, "GROUNDPLAN_URL=http://127.0.0.1:9")
		if a.name == claudeCode.name {
			m.run("claude", "plugin", "validate", repository)
			m.run("claude", "plugin", "marketplace", "add", repository)
			m.run("claude", "plugin", "install", "groundplan@groundplan")
		} else {
			m.run("gemini", "extensions", "validate", repository+"/.plugins/gemini/groundplan")
			m.run("gemini", "extensions", "install", "--consent", repository+"/.plugins/gemini/groundplan")
		}
		testkit.Contains(m.t, m.groundplan("doctor", "--agents"), "It has the plugin.")
		m.planInAFile(a)
		if a.name == claudeCode.name {
			m.run("claude", "plugin", "install", "groundplan-service@groundplan")
			testkit.Contains(m.t, m.run("claude", "mcp", "list"), "http://127.0.0.1:9/mcp")
		} else {
			m.run("gemini", "extensions", "install", "--consent", "--skip-settings", repository+"/.plugins/gemini/groundplan-service")
			testkit.Contains(m.t, m.run("gemini", "mcp", "list"), "http://127.0.0.1:9/mcp")
		}
	}, claudeCode, gemini)
}
