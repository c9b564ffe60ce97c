package postgres

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// outsideAChange are the queries that write to a plan's rows without a *plan.Tx, by the reason why neither its status nor its
// events depend on them.
var outsideAChange = map[string][]string{
	"the plan begins, moves or ends":  {"PlanInsert", "PlansMove", "PlanDelete"},
	"it is a cache, or a log":         {"CitationsPut", "PlansUnaffected", "ReadsRecord"},
	"it is one reader's own":          {"GuestPut", "GuestNoteSeen", "OwnerNoteSeen", "NotificationsRead"},
	"it queues, leases or charges":    {"TurnInsert", "TurnClaim", "TurnRenew", "TurnsRequeue", "TurnCharge", "DeliverySettle", "DeliveryDelete"},
	"it deletes what has grown stale": {"ReadsExpire", "EventsExpire", "NotificationsExpire", "DeliveriesSweep"},
}

func readAll(t *testing.T, pattern string) string {
	t.Helper()
	names, err := filepath.Glob(pattern)
	must(t, err)
	var all strings.Builder
	for _, name := range names {
		text, err := os.ReadFile(name)
		must(t, err)
		all.Write(text)
	}
	return all.String()
}

// queriesThatChangePlans returns the names of those that write to plans, or to a table with a plan_id.
func queriesThatChangePlans(t *testing.T) (names []string) {
	tables := []string{"plans"}
	for _, table := range regexp.MustCompile(`(?s)CREATE TABLE (?:IF NOT EXISTS )?(\w+) \((.*?)\n\);`).FindAllStringSubmatch(readAll(t, "../../../sql/migrations/*.sql"), -1) {
		if regexp.MustCompile(`\bplan_id\b`).MatchString(table[2]) {
			tables = append(tables, table[1])
		}
	}
	writes := regexp.MustCompile(`(?i)\b(?:INSERT\s+INTO|UPDATE|DELETE\s+FROM)\s+(?:` + strings.Join(tables, "|") + `)\b`)
	for _, query := range strings.Split(readAll(t, "../../../sql/queries/*.sql"), "-- name: ")[1:] {
		if writes.MatchString(query) {
			names = append(names, strings.Fields(query)[0])
		}
	}
	return names
}

// isWithinAChange reports whether a function can be called only while a plan.Change runs.
func isWithinAChange(function *ast.FuncDecl) bool {
	fields := function.Type.Params.List
	if function.Recv != nil {
		fields = slices.Concat(function.Recv.List, fields)
	}
	return slices.ContainsFunc(fields, func(field *ast.Field) bool {
		return slices.Contains([]string{"*plan.Tx", "lockedPlan"}, types.ExprString(field.Type))
	})
}

// A new query that writes to a plan fails this until it takes a *plan.Tx, and so has its status settled and its news stored.
func TestAQueryThatChangesAPlanTakesATx(t *testing.T) {
	changing := queriesThatChangePlans(t)
	names, err := filepath.Glob("*.go")
	must(t, err)
	var outside []string
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		must(t, err)
		ast.Inspect(file, func(node ast.Node) bool {
			if selector, isSelector := node.(*ast.SelectorExpr); isSelector && slices.Contains(changing, selector.Sel.Name) {
				outside = append(outside, selector.Sel.Name)
			}
			function, isFunction := node.(*ast.FuncDecl)
			return !isFunction || !isWithinAChange(function)
		})
	}
	var excused []string
	for _, queries := range outsideAChange {
		excused = append(excused, queries...)
	}
	testkit.Equal(t, "queries that change a plan without a *plan.Tx", slices.Compact(slices.Sorted(slices.Values(outside))), slices.Sorted(slices.Values(excused)))
}
