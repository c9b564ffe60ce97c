package verify_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

type scene struct {
	plan string
	work files
	want string
}

func holdEach(t *testing.T, scenes map[string]scene) {
	b := newBench(t)
	for name, s := range scenes {
		report := b.hold(b.plan(s.plan), nil, s.work, "")
		testkit.Equal(t, name, findingsOf(report), s.want)
		testkit.Equal(t, name+" passes", report.Passes, !strings.HasPrefix(s.want, "absent") && !strings.HasPrefix(s.want, "contradicted"))
	}
}

func TestFilesAreHeldToThePlan(t *testing.T) {
	const refund = "package cart\n\nfunc Refund() {}\n"
	edit := appending("cart/cart.go", "var past []string")
	holdEach(t, map[string]scene{
		"absent and contradicted": {"- 新建：`cart/refund.go`\n- 修改：`tax/tax.go`\n- 删除：`cart/old.go`\n", files{"cart/refund.go": refund},
			"absent: `tax/tax.go` was to be changed, and was not.\ncontradicted: `cart/old.go` was to be deleted, and is still there."},
		"deleted, and not edited": {"- Modify: `tax/tax.go`", files{"tax/tax.go": gone}, "contradicted: `tax/tax.go` was to be changed, and is deleted."},
		"what is left open": {"- [ ] Modify `cart/cart.go` (rather than create `cart/queries/`)\n- [ ] Update `README.md` if needed\n", edit,
			"tentative: The plan may mean to edit `README.md`, and the change does not."},
		"a sub-project":   {"- Modify: `src/loan.ts`\n- Create: `src/due.ts`\n", files{"web/src/loan.ts": "let a\n", "web/src/due.ts": "let b\n"}, ""},
		"a short name":    {"- [ ] Create `refund.go`", files{"cart/refund.go": refund}, ""},
		"a placeholder":   {"- Create: `db/<rev>_add_due.sql`", files{"db/9f3c_add_due.sql": "select 1;\n"}, ""},
		"a serial number": {"- Create: `db/0002_add_due.sql`", files{"db/0007_add_due.sql": "select 1;\n"}, ""},
		"another name": {"- Create: `cart/refund.go`", files{"cart/refunds.go": refund},
			"elsewhere: The work of `cart/refund.go` seems to be in `cart/refunds.go`."},
		"an unrelated file": {"- Create: `cart/refund.go`", files{"cart/coupon.go": "package cart\n"},
			"absent: `cart/refund.go` was to be created, and was not.\nunplanned: `cart/coupon.go` changed, and the plan does not name it."},
		"tests beside": {"- Create: `cart/refund_test.go`", appending("cart/cart_test.go", "func TestRefund() {}"),
			"elsewhere: The work of `cart/refund_test.go` seems to be in `cart/cart_test.go`."},
		"no test and no document": {"- Modify: `cart/cart.go`\n- Create: `cart/refund_test.go`\n- Modify: `README.md`\n", edit,
			"test-absent: `cart/refund_test.go` was to be created, and was not.\ndocument-absent: `README.md` was to be changed, and was not."},
		"a move": {"- [ ] Move `cart/legacy.go` to `tax/legacy.go`", files{"cart/legacy.go": gone, "tax/legacy.go": "package tax\n"}, ""},
		"a copy for a move": {"- [ ] Move `cart/legacy.go` to `tax/legacy.go`", files{"tax/legacy.go": "package tax\n"},
			"contradicted: `cart/legacy.go` was to be moved to `tax/legacy.go`, and is still there too."},
		"a glob with a file left": {"- [ ] `cart/old*.go` (delete)", files{"cart/old.go": gone},
			"contradicted: `cart/old*.go` was to be deleted, and is still there."},
		"a glob with none left": {"- [ ] `docs/*.md` (delete)\n- [ ] `docs/index.md` (new)\n", files{"docs/a.md": gone, "docs/b.md": gone, "docs/index.md": "I\n"}, ""},
		"other lines": {"- Modify: `cart/cart.go::Total`", files{"cart/cart.go": strings.Replace(cart, "+ 1", "+ 2", 1)},
			"place-unchanged: `cart/cart.go` changed, but not at `Total`, which the plan names."},
		"nothing": {"It should be quicker.", nil, "nothing-planned: The plan names no file to change. Mark its files (new), (edit) or (delete)."},
	})
}

func TestCommentsAreNoCode(t *testing.T) {
	const onlyComments = "absent: `cart/cart.go` changed only in comments and white space."
	holdEach(t, map[string]scene{
		"a comment":      {"- [ ] Add `pageRows` to `cart/cart.go`", appending("cart/cart.go", "// TODO: pageRows"), onlyComments + " It was to define `pageRows`."},
		"white space":    {"- Modify: `cart/cart.go`", files{"cart/cart.go": strings.ReplaceAll(strings.ReplaceAll(cart, "\t", "    "), "\n", "\r\n")}, onlyComments},
		"a new file":     {"- Create: `cart/refund.go`", files{"cart/refund.go": "/* later */\n"}, "absent: `cart/refund.go` was created with no code in it."},
		"a stub":         {"- Create: `cart/refund.go`", files{"cart/refund.go": "package cart\n\n// TODO\n"}, "absent: `cart/refund.go` was created with no code in it."},
		"line ends":      {"- Modify: `cart/cart.go`", files{"cart/cart.go": strings.ReplaceAll(cart, "\n", "\r\n")}, onlyComments},
		"an empty input": {"- Create: `cart/testdata/empty.txt`", files{"cart/testdata/empty.txt": ""}, ""},
		"an empty one":   {"- Create: `cart/refund.go`", files{"cart/refund.go": ""}, "absent: `cart/refund.go` was created with no code in it."},
		"no parser": {"- Modify: `ios/Cart.swift`", appending("ios/Cart.swift", "// soon"),
			"absent: `ios/Cart.swift` changed only in comments and white space."},
		"comments that were asked for": {"- [ ] Update the comment of `Add` in `cart/cart.go`", files{"cart/cart.go": strings.Replace(cart, "an item", "a price", 1)}, ""},
		"a TODO in their place":        {"- [ ] Update the comments in `cart/cart.go`", appending("cart/cart.go", "// TODO"), onlyComments},
		"a plan with nothing firm": {"The fault is in `cart/cart.go:4-6`.", appending("cart/cart.go", "// TODO"),
			"absent: No code changed. Only comments and white space did, in `cart/cart.go`.\n" +
				"nothing-planned: The plan names no file to change. Mark its files (new), (edit) or (delete).\n" +
				"unplanned: `cart/cart.go` changed, but the plan cites it only as evidence. If that is meant, mark it (edit)."},
	})
}

func TestDefinitionsAreHeldToThePlan(t *testing.T) {
	const adds, renames = "- [ ] Add `pageRows` to `cart/cart.go`", "- [ ] Rename `roundCents` to `toCents`"
	const member = "- [ ] Add `Store.Refund` to `cart/cart.go`"
	const undefined = "absent: `pageRows` was to be added in `cart/cart.go`, and is not defined."
	renamed := files{"cart/cart.go": strings.ReplaceAll(cart, "roundCents", "toCents")}
	holdEach(t, map[string]scene{
		"defined":                   {adds, appending("cart/cart.go", "func pageRows() {}"), ""},
		"as a field":                {adds, appending("cart/cart.go", "type view struct{ pageRows int }"), ""},
		"only called":               {adds, appending("cart/cart.go", "var n = pageRows()"), undefined},
		"only in a comment":         {adds, appending("cart/cart.go", "var n = 1 // pageRows"), undefined},
		"a call of somebody else's": {"- [ ] Add `Flush()` to `cart/cart.go`", appending("cart/cart.go", "var n = log.Flush()"), ""},
		"a member":                  {member, appending("cart/cart.go", "type Store struct{}\n\nfunc (s *Store) Refund() {}"), ""},
		"of another type": {member, appending("cart/cart.go", "type Store struct{ all []Refund }\n\nfunc (o *Order) Refund(s Store) {}"),
			"absent: `Store.Refund` was to be added in `cart/cart.go`, and is not defined."},
		"something else": {adds, appending("cart/cart.go", "func flush() {}"), undefined},
		"another name": {adds, appending("cart/cart.go", "func rowsPerPage() {}"),
			"elsewhere: `pageRows` is not defined. It seems to be `rowsPerPage` in `cart/cart.go`."},
		"another file": {adds, files{"cart/paging.go": "package cart\n\nfunc pageRows() {}\n"},
			"elsewhere: The work of `cart/cart.go` seems to be in `cart/paging.go`.\nelsewhere: `pageRows` is in `cart/paging.go`, and not in `cart/cart.go`."},
		"with no parser": {"- [ ] Add `subtotal()` to `ios/Cart.swift`", appending("ios/Cart.swift", "func subtotal() -> Int { 0 }"), ""},
		"removed":        {"- [ ] Remove `OldTotal` from `cart/legacy.go`", files{"cart/legacy.go": "package cart\n"}, ""},
		"not removed": {"- [ ] Remove `OldTotal` from `cart/legacy.go`", appending("cart/legacy.go", "var n = 1"),
			"contradicted: `OldTotal` was to be removed, and is still defined in `cart/legacy.go`."},
		"renamed": {renames, renamed.with(files{"cart/tip.go": strings.Replace(shop["cart/tip.go"], "roundCents", "toCents", 1)}), ""},
		"a use is left": {renames, renamed,
			"contradicted: `roundCents` was to be renamed to `toCents`, and the old name is still in `cart/tip.go`."},
		"an alias that was asked for": {renames + ", and keep an alias", appending("cart/cart.go", "func toCents() {}"), ""},
		"not renamed":                 {renames, nil, "absent: `roundCents` was to be renamed to `toCents` in `cart/cart.go`, and was not."},
		"a signature":                 {"- [ ] Add a `country` parameter to `Rate` in `tax/tax.go`", files{"tax/tax.go": "package tax\n\nfunc Rate(country string) int { return 19 }\n"}, ""},
		"the same signature": {"- [ ] Add a `country` parameter to `Rate` in `tax/tax.go`", files{"tax/tax.go": "package tax\n\nfunc Rate() int { return 7 }\n"},
			"absent: `Rate` was to get another signature in `tax/tax.go`, and has the one that it had."},
	})
}

func TestWhatIsRemovedMustBePlanned(t *testing.T) {
	const testIsGone = "unplanned: `cart/cart_test.go` was deleted, and the plan does not ask for that. If that is meant, mark it (delete)."
	edit := appending("cart/cart.go", "var n = 1")
	withoutTest := edit.with(nil)
	withoutTest["cart/cart_test.go"] = gone
	holdEach(t, map[string]scene{
		"the test of an edited file":   {"- Modify: `cart/cart.go`", withoutTest, testIsGone},
		"a test in an edited folder":   {"- Modify: `cart/`", withoutTest, testIsGone},
		"a test in an edited glob":     {"- Modify: `cart/*.go`", withoutTest, testIsGone},
		"a test beside a deleted file": {"- Delete: `cart/old.go`", files{"cart/old.go": gone, "cart/cart_test.go": gone}, testIsGone},
		"a test that is set aside": {"- Modify: `cart/cart.go`", files{"cart/cart.go": edit["cart/cart.go"], "cart/cart_test.go": gone, "cart/_cart_test.go": "package cart\n"},
			"unplanned: `cart/cart_test.go` was moved to `cart/_cart_test.go`, and the plan does not ask for that."},
		"a lock file": {"- Modify: `go.mod`", files{"go.mod": "module store\n", "go.sum": gone},
			"unplanned: `go.sum` was deleted, and the plan does not ask for that. If that is meant, mark it (delete)."},
		"a lock file with its manifest":  {"- Modify: `go.mod`", files{"go.mod": "module store\n", "go.sum": "b\n"}, ""},
		"a test that goes with its file": {"- Delete: `cart/old.go`", files{"cart/old.go": gone, "cart/old_test.go": gone}, ""},
		"a test that is named":           {"- Delete: `cart/cart_test.go`", files{"cart/cart_test.go": gone}, ""},
		"a test that is added":           {"- Modify: `cart/cart.go`", edit.with(files{"cart/a_test.go": "package cart // a\n"}), ""},
	})
}

func TestUnplannedFilesAreGroupedWithDeletionsFirst(t *testing.T) {
	b, work := newBench(t), appending("cart/cart.go", "var n = 1").with(files{"README.md": "# Store\n"})
	for i := range 10 {
		work[fmt.Sprintf("web/src/page%d/view.ts", i)] = fmt.Sprint("let a = ", i)
	}
	work["tax/tax.go"] = gone
	var said []string
	for _, finding := range b.hold(b.plan("- Modify: `cart/cart.go`"), nil, work, "").Digest() {
		said = append(said, finding.Message)
	}
	testkit.Equal(t, "groups", said, []string{
		"Deleted beyond the plan: `tax/tax.go`.",
		"Added in `web/src/` beyond the plan: `page0/view.ts`, `page1/view.ts`, `page2/view.ts`, `page3/view.ts`, `page4/view.ts`, " +
			"`page5/view.ts`, `page6/view.ts`, `page7/view.ts`, and 2 more.",
		"Documents changed beyond the plan: `README.md`.",
	})
}

const inThreeSteps = "- [ ] Create `cart/refund.go` with `Refund`\n- [ ] Add `refundedTotal` to `cart/cart.go`\n- [ ] Modify `cart/cart.go` to add `RefundAll`\n"

func TestAPlanLandsInSeveralChanges(t *testing.T) {
	first := files{"cart/refund.go": "package cart\n\nfunc Refund() {}\n"}
	second := appending("cart/cart.go", "func refundedTotal() {}")
	third := appending("cart/cart.go", "func refundedTotal() {}\nfunc RefundAll() {}")
	colleagues := appending("cart/cart.go", "func Clear() {}")
	b := newBench(t)
	for _, c := range []struct {
		name, plan    string
		merged, work  files
		description   string
		states, kinds string
	}{
		{"the first, as if it were all", inThreeSteps, nil, first, "", "covered absent absent", "absent absent"},
		{"the first", inThreeSteps, nil, first, "Refunds.\r\n\r\n**Steps:** 1 (the model)\r\n", "covered remaining remaining", ""},
		{"the second", inThreeSteps, first, second, "Steps: s2", "merged covered remaining", ""},
		{"the last needs no list", inThreeSteps, first.with(second), third, "", "merged merged covered", ""},
		{"an earlier step's edit of the file", inThreeSteps, first.with(second), nil, "Steps: 3", "merged merged absent", "absent"},
		{"a colleague's edit of the file", inThreeSteps, first.with(colleagues), nil, "Steps: 2", "merged absent remaining", "absent"},
		{"a colleague's file in its place", inThreeSteps, files{"cart/refund.go": "package cart\n\nfunc Policy() {}\n"}, nil, "Steps: 1",
			"absent remaining remaining", "absent"},
		{"a step that is merged already", inThreeSteps, first, nil, "Steps: 1", "merged remaining remaining", "nothing-asked"},
		{"a skipped step", inThreeSteps, first, second, "Skip: 3, support does not want it", "merged covered partial", "skipped"},
		{"an edit that may be anyone's", "- Modify: `cart/cart.go`\n- Modify: `tax/tax.go`", colleagues, appending("tax/tax.go", "var n = 1"), "", "", "unconfirmed"},
		{"the same, once it is ticked", "- [x] Modify `cart/cart.go`\n- [ ] Modify `tax/tax.go`", colleagues, appending("tax/tax.go", "var n = 1"), "",
			"merged covered", ""},
		{"the steps that are done", "- [ ] Modify `cart/cart.go`\n- [x] Modify `tax/tax.go`", nil, nil, "Steps: done", "remaining absent", "absent done-but-absent"},
		{"what no step has, while some remain", "`go.mod` (edit)\n\n" + inThreeSteps, nil, first, "Steps: 1", "covered remaining remaining", ""},
		{"what no step has, at the end", "`go.mod` (edit)\n\n" + inThreeSteps, first.with(second), third, "Steps: 3", "merged merged covered", "absent"},
		{"a file that a colleague renamed", "- [ ] Add `Reduced` to `tax/tax.go`", files{"tax/tax.go": gone, "tax/vat.go": shop["tax/tax.go"]},
			files{"tax/vat.go": shop["tax/tax.go"] + "func Reduced() {}\n"}, "", "covered", ""},
		{"another step's lines", "- [ ] Modify `cart/cart.go:4-6`\n- [ ] Modify `cart/cart.go:8-10`\n", nil, replacing("+ 1", "+ 2"),
			"Steps: 1-2", "covered absent", "absent"},
		{"the same, in a whole plan", "- [ ] Modify `cart/cart.go:4-6`\n- [ ] Modify `cart/cart.go:8-10`\n", nil, replacing("+ 1", "+ 2"),
			"", "covered partial", "place-unchanged"},
		{"earlier work that is taken out", inThreeSteps, first.with(second), appending("cart/cart.go", "func RefundAll() {}"), "Steps: 3",
			"merged partial covered", "contradicted"},
		{"a reason that starts with a number", inThreeSteps, first, nil, "Skip: 3, 2 callers remain", "merged absent absent", "absent skipped"},
		{"several that are skipped", inThreeSteps, first, nil, "Skip: 2, 3: not now", "merged absent absent", "skipped skipped"},
		{"a step that names only its lines", "- [ ] Count items in `cart/cart.go` (edit)\n- [ ] Round in `cart/cart.go:8-10`\n", nil, colleagues, "", "covered partial", ""},
	} {
		report := b.hold(b.plan(c.plan), c.merged, c.work, c.description)
		var kinds []string
		for _, finding := range report.Findings {
			kinds = append(kinds, string(finding.Kind))
		}
		testkit.Equal(t, c.name+": "+findingsOf(report), []string{statesOf(report), strings.Join(kinds, " ")}, []string{c.states, c.kinds})
	}
	skipped := b.hold(b.plan(inThreeSteps), first, second, "Skip: 3, support does not want it")
	testkit.Contains(t, findingsOf(skipped), "is skipped. The reason: `support does not want it`")
	undone := b.hold(b.plan(inThreeSteps), first, files{"cart/cart.go": second["cart/cart.go"], "cart/refund.go": gone}, "Steps: 2")
	testkit.Contains(t, findingsOf(undone), "contradicted: `cart/refund.go`")
}

func TestAListOfStepsIsReadAsPeopleWriteIt(t *testing.T) {
	b := newBench(t)
	plan := b.plan("- [ ] 1.1 Create `a/a.go`\n- [x] 1.2 Create `a/b.go`\n- [ ] T007 Create `a/c.go`\n- [ ] Create `a/d.go`\n")
	plan.Steps[3].ID = "s9"
	asked := func(description string) (positions string) {
		for i, step := range b.hold(plan, nil, nil, description).Steps {
			if step.State != verify.Remaining {
				positions += fmt.Sprint(i + 1)
			}
		}
		return positions
	}
	for description, want := range map[string]string{
		"Steps: 1-3": "123", "steps:1–2, S9": "124", "- **Steps**: `s1,s3`": "13", "Step: 2.": "2", "Steps: 1 and 4 of 4": "14", "Steps: done": "2",
		"Steps: 1\nSteps: 3": "13", "Steps: 3 - 4": "34", "Steps：1、2": "12", "Steps: all": "1234", "Steps: 1.2-T007": "23",
		"<!-- Steps: 1 -->": "1234", "```\nSteps: 1\n```": "1234", "Steps: open the cart": "1234", "Steps: 1. Open the cart": "1234", "Next steps: 2": "1234",
	} {
		testkit.Equal(t, description, asked(description), want)
	}
	for list, want := range map[string]string{
		"5": "no step 5; its steps are 1 to 4", "0": "no step 0", "s4": "no step with the id s4", "3-1": "runs backwards", "first": `"first" is no list`,
		"1,x": `"1,x" is no list`, "1.7": "title starts with 1.7", strings.Repeat("1,", verify.MaxScopeChars): "longer than",
	} {
		_, err := verify.ReadScope(plan.Steps, list, "")
		testkit.Contains(t, fmt.Sprint(err), want)
	}
	_, err := verify.ReadScope(plan.Steps, "", "Skip: 2")
	testkit.Contains(t, fmt.Sprint(err), "say why it is skipped")
}
