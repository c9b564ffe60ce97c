package verify_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/checktest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// numbered returns some files, with the number of each for # in its path and its text.
func numbered(count int, path, text string) files {
	made := files{}
	for i := range count {
		number := strings.NewReplacer("#", fmt.Sprintf("%04d", i)).Replace
		made[number(path)] = number(text)
	}
	return made
}

// promising returns a plan of firm changes, with the number of each for # in its path and its symbol.
func promising(count int, like change.Planned) (plan verify.Plan) {
	for i := range count {
		c, number := like, strings.NewReplacer("#", fmt.Sprintf("%04d", i)).Replace
		c.Path, c.Symbol, c.Firm = number(c.Path), number(c.Symbol), true
		plan.Changes = append(plan.Changes, c)
	}
	plan.Texts = []string{""}
	return plan
}

// kindsOf returns the kinds of finding that a report has, but for files that are not planned.
func kindsOf(report verify.Report) string {
	kinds := map[string]bool{}
	for _, finding := range report.Findings {
		kinds[string(finding.Kind)] = true
	}
	delete(kinds, string(verify.IsUnplanned))
	return strings.Join(slices.Sorted(maps.Keys(kinds)), " ")
}

func TestALimitIsNeitherAbsenceNorWork(t *testing.T) {
	b := newBench(t)
	glob := change.Planned{Change: change.Change{Kind: change.Edit, Path: "gen#/*.json"}, IsPattern: true}
	edit := change.Planned{Change: change.Change{Kind: change.Edit, Path: "gen/file#.go"}}
	file := change.Planned{Change: change.Change{Kind: change.Create, Path: "gen/name#.json"}}
	huge := strings.Repeat("// TODO\n", 300_000)
	for name, c := range map[string]struct {
		plan verify.Plan
		work files
		want string
	}{
		"many globs":                   {promising(150, glob), numbered(150, "gen#/a.json", "#"), ""},
		"too many globs":               {promising(1500, glob), numbered(1500, "gen#/a.json", "#"), "unconfirmed"},
		"many files in another place":  {promising(350, file), numbered(350, "other/name#.json", "#"), "elsewhere"},
		"too many in another place":    {promising(2400, file), numbered(2400, "other/name#.json", "#"), "elsewhere unconfirmed"},
		"more files than are read":     {promising(501, edit), numbered(500, "gen/file#.go", "var n = #\n").with(files{"gen/file0500.go": "// TODO\n"}), "unconfirmed"},
		"a program too large to read":  {b.plan("- Modify: `cart/cart.go`"), appending("cart/cart.go", huge), "unconfirmed"},
		"a document too large to read": {b.plan("- Modify: `README.md`"), appending("README.md", huge), ""},
		"a folder of comments":         {b.plan("- Modify: `cart/`"), numbered(30, "cart/a#.go", "// TODO #\n"), "absent"},
		"code after many comments":     {b.plan("- Modify: `cart/`"), numbered(250, "cart/a#.go", "// TODO #\n").with(files{"cart/z.go": "var n = 1\n"}), ""},
		"a definition in an unread file": {b.plan("- [ ] Add `pageRows` to `cart/cart.go`"),
			appending("cart/cart.go", "var n = 1").with(files{"cart/paging.go": "package cart\n\nfunc pageRows() {}\n" + huge}), "unconfirmed"},
		"an unread file in another language": {b.plan("- [ ] Add `pageRows` to `cart/cart.go`"),
			appending("cart/cart.go", "var n = 1").with(files{"web/src/big.ts": huge}), "absent"},
		"an old name in an unread file": {b.plan("- [ ] Rename `roundCents` to `toCents`"),
			files{"cart/cart.go": strings.ReplaceAll(cart, "roundCents", "toCents"), "cart/tip.go": shop["cart/tip.go"] + huge}, "unconfirmed"},
	} {
		report := b.hold(c.plan, nil, c.work, "")
		testkit.Equal(t, name, kindsOf(report), c.want)
		if strings.Contains(c.want, "unconfirmed") {
			testkit.Contains(t, findingsOf(report), "limit")
			testkit.Contains(t, report.Totals(), "Absent: 0.")
		}
	}
}

// benchOf checks plans against other files than the shop's.
func benchOf(t *testing.T, commit files) bench {
	archive := &txtar.Archive{}
	for path, text := range commit {
		archive.Files = append(archive.Files, txtar.File{Name: path, Data: []byte(text)})
	}
	checker := checktest.Checker(t, archive)
	return bench{t, checker, verify.Verifier{Parsers: checker.Parsers}}
}

func (b bench) holdWork(text string, work verify.Work) verify.Report {
	b.Helper()
	report, err := b.Verify(b.Context(), verify.Request{Plan: b.plan(text), Work: work})
	if err != nil {
		b.Fatal(err)
	}
	return report
}

func TestEveryUserOfAnOldNameCounts(t *testing.T) {
	for users, want := range map[int]string{80: "contradicted", 600: "unconfirmed"} {
		before := numbered(users, "cart/use#.go", "package cart\n\nvar n# = roundCents(1)\n").with(files{"cart/cart.go": cart})
		after := before.with(numbered(users-1, "cart/use#.go", "package cart\n\nvar n# = toCents(1)\n"))
		after["cart/cart.go"] = strings.ReplaceAll(cart, "roundCents", "toCents")
		report := benchOf(t, before).holdWork("- [ ] Rename `roundCents` to `toCents`", between(before, after))
		testkit.Equal(t, fmt.Sprint("the last of ", users, " is left"), kindsOf(report), want)
	}
}

func TestPromisesThatAreNotReadAreSaidToBe(t *testing.T) {
	before := numbered(201, "gen/file#.go", "package gen\n\nfunc Old#() {}\n")
	var text strings.Builder
	for i := range 201 {
		fmt.Fprintf(&text, "- [ ] Remove `Old%04d` from `gen/file%04[1]d.go`\n", i)
	}
	b := benchOf(t, before)
	report := b.holdWork(text.String(), between(before, numbered(201, "gen/file#.go", "package gen\n\nvar n# = 1\n")))
	testkit.Contains(t, findingsOf(report), "unconfirmed: The plan promises more than the limit")
	testkit.Contains(t, fmt.Sprint(checktest.Check(t, b.checker, text.String()).Report().Diagnostics), "cut short after 200 files with definitions")

	text.Reset()
	for i := range change.Max + 1 {
		fmt.Fprintf(&text, "- Create: `new/file%d.txt`\n", i)
	}
	testkit.Contains(t, fmt.Sprint(checktest.Check(t, b.checker, text.String()).Report().Diagnostics), "cut short after 3000 promises")
}

// vast is a commit with too many files to list.
type vast struct{ files }

func (vast) Listing(context.Context) (tree source.Tree, isWhole bool, err error) {
	return nil, false, nil
}

func TestWhatIsNotListedIsNotThereforeGone(t *testing.T) {
	work := between(shop, shop.with(files{"cart/old.go": gone}))
	work.After = vast{shop.with(files{"cart/old.go": gone})}
	testkit.Equal(t, "a glob with a file left", kindsOf(newBench(t).holdWork("- [ ] `cart/old*.go` (delete)", work)), "unconfirmed")
}

func (v vast) Lookup(ctx context.Context, path string) (source.Entry, error) {
	if path == "cart" {
		return source.Entry{Path: path, Type: source.TypeDir}, nil
	}
	return v.files.Lookup(ctx, path)
}
