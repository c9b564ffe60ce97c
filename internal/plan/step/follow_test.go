package step

import (
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// doneAfter marks some steps of a body as done, saves another body, and returns its steps with an x for each that is done.
func doneAfter(before, after string, done ...string) string {
	var list List
	list.Follow(1, find(before))
	for _, id := range done {
		_, _ = list.Apply(id, Change{Status: Done, By: person("ada")})
	}
	list.Follow(2, find(after))
	var marks strings.Builder
	for _, step := range list.Steps {
		marks.WriteString(map[bool]string{true: "x", false: "-"}[step.Status == Done])
	}
	return marks.String()
}

func TestDoneDoesNotPassToOtherWork(t *testing.T) {
	for _, c := range [][2]string{
		{"Add the legacy column to the users table", "Drop the legacy column from the users table"},
		{"Add the column", "Drop the column"},
		{"Add `cache.go`", "Delete `cache.go`"},
		{"Enable the nightly export job", "Disable the nightly export job"},
		{"Add pagination and sorting to the orders page", "Add pagination and sorting to the invoices page"},
		{"Add the column", "Add tests for the column"},
		{"Add the status column", "Add the status column and its index"},
		{"Cache the price list", "Do not cache the price list"},
		{"Add the archive table for orders", "Add the archive table tests for orders"},
		{"Copy the reports to the bucket", "Copy the reports from the bucket"},
		{"Turn the beta flag on", "Turn the beta flag off"},
		{"Move `a.go` to `b.go`", "Move `b.go` to `a.go`"},
		{"Raise the request timeout to 30 seconds", "Raise the request timeout to 60 seconds"},
		{"Modify `orders/model.go`", "Modify `invoices/model.go`"},
		{"Make the loader synchronous", "Make the loader asynchronous"},
		{"Add the model\n  - one row for each order", "Add the model\n  - one row for each invoice"},
		{"Write the handler\n  - in `order.go`, with checks and logging", "Write the handler\n  - in `invoice.go`, with checks and logging"},
		{"Schema\n  - Add the column `total` to the orders table", "Schema\n  - Drop the column `total` from the orders table"},
		{"Add the user table", "Add the user table index"},
		{"Add retry to the client", "Add retry to the client mock"},
		{"Check that count > 0", "Check that count < 0"},
		{"Support C in the parser", "Support C++ in the parser"},
		{"Add the column", "~~Add the column~~, drop it"},
		{"添加订单表的状态字段", "删除订单表的状态字段"},
	} {
		testkit.Equal(t, c[0]+" → "+c[1], doneAfter("- [ ] "+c[0], "- [ ] "+c[1], "s1"), "-")
	}
}

func TestDoneStaysWithWorkThatIsReworded(t *testing.T) {
	for _, c := range [][2]string{
		{"Add the status column", "Create a **status** column"},
		{"Remove the old exporter", "Drop the old exporters."},
		{"Write the migraton for refunds", "Write the migration for refunds"},
		{"Subtract refunds in `order.go:4-9`", "Subtract refunds in `src/order.go:14-19` (edit)"},
		{"Add the model", "Add the model\n  - one row for each order"},
		{"Add the model\n  - one row for each order\n  - with an index", "Add the model\n  - one row for each order"},
		{"Add the status column", "Add the status column (for support)"},
		{"T001 Add the model", "T004 Add the model"},
	} {
		testkit.Equal(t, c[0]+" → "+c[1], doneAfter("- [ ] "+c[0], "- [ ] "+c[1], "s1"), "x")
	}
}

func TestAStepIsKnownByWhereItStands(t *testing.T) {
	const tests, cart, tax = "- [ ] Run the tests\n", "- [ ] Round totals in `cart.go`\n", "- [ ] Look up rates in `tax.go`\n"
	for name, c := range map[string]struct{ before, after, done, want string }{
		"its section is deleted":      {"## Cart\n" + tests + "## Tax\n" + tests, "## Tax\n" + tests, "s1", "-"},
		"the other is deleted":        {"## Cart\n" + tests + "## Tax\n" + tests, "## Tax\n" + tests, "s2", "x"},
		"its section is replaced":     {"## Cart\n" + cart + tests, "## Tax\n" + tax + tests, "s1 s2", "--"},
		"its section is renamed":      {"## Cart\n" + cart + tests, "## Basket\n" + cart + tests, "s1 s2", "xx"},
		"a section is put before it":  {"## Phase 1: Tax\n" + tests, "## Phase 1: Cart\n" + tests + "## Phase 2: Tax\n" + tests, "s1", "-x"},
		"the sections change places":  {"## Cart\n" + tests + "## Tax\n" + tests, "## Tax\n" + tests + "## Cart\n" + tests, "s1", "-x"},
		"its outer section goes":      {"## Cart\n### Tests\n" + tests + "## Tax\n### Tests\n" + tests, "## Tax\n### Tests\n" + tests, "s1", "-"},
		"its group is deleted":        {"- Cart\n  " + tests + "- Tax\n  " + tests, "- Tax\n  " + tests, "s1", "-"},
		"its label is deleted":        {"**Cart:**\n\n" + tests + "\n**Tax:**\n\n" + tests, "**Tax:**\n\n" + tests, "s1", "-"},
		"the plan's title changes":    {"# Cart\n## Steps\n" + tests, "# Basket\n## Implementation steps\n" + tests, "s1", "x"},
		"particular work moves":       {"## Now\n" + cart + tests + "## Later\n" + tax, "## Now\n" + tests + "## Later\n" + tax + cart, "s1", "--x"},
		"its environment changes":     {"## Staging\n" + cart, "## Production\n" + cart, "s1", "-"},
		"its twin is left":            {cart + tests + tax + tests, tax + tests, "s1 s2", "--"},
		"it is left":                  {cart + tests + tax + tests, cart + tests, "s1 s2", "xx"},
		"either twin may be left":     {cart + tests + tax + tests, "- [ ] Mail it\n" + tests, "s2", "--"},
		"twins stay as they are":      {tests + tests + tests, tests + tests + tests, "s2", "-x-"},
		"numbered steps are replaced": {"## Step 1\nAdd the orders table.\n", "## Step 1\nAdd the invoices table.\n", "s1", "-"},
		"it gains an open sub-task":   {"- [ ] Add due dates\n", "- [ ] Add due dates\n  - [ ] Show the date\n", "s1", "-"},
	} {
		testkit.Equal(t, name, doneAfter(c.before, c.after, strings.Fields(c.done)...), c.want)
	}
}

func TestNoOpenBoxIsLost(t *testing.T) {
	for body, want := range map[string]plan.Progress{
		"- [x] Add due dates\n  - [ ] Show the date\n":                   {Total: 1, Begun: true},
		"- [x] Add due dates\n  - [x] Show the date\n":                   {Total: 1, Closed: 1, Begun: true},
		"## Task 1: Dates\n- [x] Store\n  - Pages\n    - [ ] Show\n":     {Total: 1, Begun: true},
		"- [x] Store the date\n- [/] Show the date\n":                    {Total: 2, Closed: 1, Begun: true},
		"- [x] Store\n- [!] Show\n- [>] Mail\n- [?] Print\n":             {Total: 4, Closed: 1, Begun: true},
		"- [x] 1. Store\n- [ ]* 2. Test it\n- [ ]\\* 3. Test it again\n": {Total: 3, Closed: 1, Begun: true},
		"- [/] Show the date\n":                                          {Total: 1, Begun: true},
		"- [a] is a name\n- [1] is a note\n":                             {},
	} {
		var list List
		list.Follow(1, find(body))
		testkit.Equal(t, body, list.Progress(), want)
	}
	testkit.Equal(t, "titles", titles("- [ ]* 2. Test it\n- [/] Show it\n"), "2. Test it | Show it")
}

func TestABlockedStepIsItsBlockers(t *testing.T) {
	var list List
	follow(&list, "[ ] One")
	_, _ = list.Apply("s1", Change{Status: Blocked, By: person("ada")})
	for _, status := range []Status{Doing, Todo, Done} {
		if _, err := list.Apply("s1", Change{Status: status, By: person("grace")}); err == nil {
			t.Fatalf("someone else made a blocked step %s", status)
		}
	}
	for who, change := range map[string]Change{"its blocker": {By: person("ada")}, "the owner": {By: person("grace"), ByOwner: true}} {
		again := List{Steps: slices.Clone(list.Steps)}
		change.Status = Doing
		_, err := again.Apply("s1", change)
		testkit.Equal(t, who, err, nil)
	}
	list.Forget(person("ada").For.Account)
	testkit.Equal(t, "blocked by a deleted account", list.Steps[0].Status, Todo)
}
