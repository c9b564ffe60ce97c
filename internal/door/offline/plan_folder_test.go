package offline

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestAFolderIsOnePlan(t *testing.T) {
	shop := newShop(t)
	shop.commit()
	shop.write("specs/001-fees/plan.md", "# Fees\n\n- Create: `order/fee.go`\n\nSee [the model](./data-model.md) and `contracts/fees.yaml`.\n")
	model := shop.write("specs/001-fees/data-model.md", "# Model\n\nThe fee is in `order/fee.go`, beside `Total` (`order/order.go:2-3`).\n")
	shop.write("specs/001-fees/contracts/fees.yaml", "paths: {}\n")
	shop.write("specs/001-fees/.obsidian/cache.md", "`order/gone.go`\n")
	folder := shop.path("specs/001-fees")
	understood := folder + "/plan.md: creates `order/fee.go`\n"

	testkit.Contains(t, shop.says(wrong, Text, Request{Paths: []string{model}}), "`order/fee.go` does not exist")
	for _, ref := range []string{"", "main"} {
		testkit.Equal(t, "the folder", shop.says(wrong, Text, Request{Paths: []string{folder}, Ref: ref}),
			model+":3: error: `order/order.go:2-3` does not have `Total`, which is at `order/order.go:14-20`. [mismatch]\n"+
				understood+"5 citations: 1 error.\n")
	}
	testkit.Equal(t, "once it is fixed", shop.says(right, Text, Request{Paths: []string{folder}, Fix: true}),
		understood+"Made 1 correction. 5 citations: 0 errors.\n")
	testkit.Contains(t, shop.read("specs/001-fees/data-model.md"), "order.go:14-20")
}

func TestAFolderHasLimits(t *testing.T) {
	shop := newShop(t)
	for i := range doc.MaxFolderFiles + 1 {
		shop.write(fmt.Sprintf("many/%d.md", i), "A plan.\n")
	}
	for i := range 5 {
		shop.write(fmt.Sprintf("large/%d.md", i), strings.Repeat("a", MaxFileBytes))
	}
	testkit.Contains(t, shop.says(notChecked, Text, Request{Paths: []string{shop.path("many"), shop.path("large")}}),
		"many: a folder is one plan, and may have up to 500 files", "large: a folder is one plan, and may have up to 8 MiB")
}

func TestALinkStartsAtThePlansOwnFolder(t *testing.T) {
	shop := newShop(t)
	shop.write("README.md", "root\n")
	shop.write("specs/fees/README.md", "a\nb\nc\n")
	plan := shop.write("specs/fees/plan.md", "See [the notes](./README.md#L3), [the top](../../README.md#L1) and [the order](order/order.go).\n")
	results, err := Request{Repo: shop.dir, Paths: []string{plan}}.Check(t.Context())
	shop.must(err)
	var cited []string
	for _, c := range results[0].Citations {
		cited = append(cited, c.String()+" "+string(c.State))
	}
	testkit.Equal(t, "citations", cited, []string{"specs/fees/README.md:3 verified", "README.md:1 verified", "order/order.go verified"})
}

func TestExplainSaysWhichRuleSpokeOrKeptQuiet(t *testing.T) {
	shop := newShop(t)
	plan := shop.write("plan.md", "`Total` (`order.go:14-20`) is slow.\n\nThere is no `order/fee.go`.\n\n- [ ] Implement it in `order/tax.go`\n\n"+
		"<!-- groundplan: ignore missing -->\nDelete: `order/old.go`\n")
	testkit.Contains(t, shop.says(right, Text, Request{Paths: []string{plan}, Explain: true}),
		":1: explain: `order.go:14-20` is read as evidence, meaning `order/order.go`, said to have `Total`. These hold: path, lines, symbol.\n",
		":3: explain: `order/fee.go` is read as evidence. Rule missing keeps quiet, because the plan says that it is not there", "(denied). It is no citation.\n",
		":5: explain: `order/tax.go` is read as edit, as implied, in a proposal. Rule missing keeps quiet", "(may-be-new). Rule unmarked speaks.\n",
		":8: explain: `order/old.go` is read as delete, as stated, in a proposal. Rule missing is silenced by a comment.\n")
}

func TestSARIFHasEachDiagnosticWithItsRule(t *testing.T) {
	shop := newShop(t)
	var log sarifLog
	shop.must(json.Unmarshal([]byte(shop.says(wrong, SARIF, Request{Paths: []string{shop.write("my plans/#1.md", wrongPlan)}})), &log))
	described := map[string]string{}
	for _, rule := range log.Runs[0].Tool.Driver.Rules {
		described[rule.ID] = rule.Short.Text
	}
	var found []string
	for _, result := range log.Runs[0].Results {
		place := result.Locations[0].Physical
		found = append(found, fmt.Sprint(place.Artifact.URI, ":", place.Region.StartLine, " ", result.Level, " ", described[result.RuleID]))
	}
	testkit.Equal(t, "results", found, []string{
		"my%20plans/%231.md:3 error A name is not at the place that the plan gives for it.",
		"my%20plans/%231.md:5 error The plan takes a file or a folder for granted that does not exist.",
	})
}
