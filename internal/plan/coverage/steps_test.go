package coverage_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/groundplan/groundplan/internal/check"
	"github.com/groundplan/groundplan/internal/check/doc"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/drift"
	"github.com/groundplan/groundplan/internal/plan/coverage"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/checktest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// newShop returns a checker of a repository in which all files have the same two functions. Total is at lines 7-9.
func newShop(t *testing.T) check.Checker {
	shop := &txtar.Archive{}
	for name := range strings.FieldsSeq("README.md go.mod go.sum cart/cart.go cart/legacy.go cart/old.go tax/tax.go tax/rate.go " +
		"docs/a.md docs/b.md lib/docs/c.md") {
		const text = "package cart\n\nfunc Add() int {\n\treturn 1\n}\n\nfunc Total() int {\n\treturn 2\n}\n"
		shop.Files = append(shop.Files, txtar.File{Name: name, Data: []byte(text)})
	}
	return checktest.Checker(t, shop)
}

// stepsOf finds a plan's steps. One that is ticked is done.
func stepsOf(body string) (steps []coverage.Step) {
	parsed, _ := doc.Parse(body) // none is past a limit
	for i, written := range parsed.Steps() {
		steps = append(steps, coverage.Step{ID: fmt.Sprint("s", i+1), Title: written.Title, Start: written.Start, End: written.End, IsDone: written.Ticked})
	}
	return steps
}

// judge holds work against a plan. Each word of work is +added, -deleted, an edited file, or @ and the name or first line of a place
// that changed.
func judge(t *testing.T, shop check.Checker, body, work string) coverage.Report {
	report := checktest.Check(t, shop, body).Report()
	in, done := coverage.Intended(report, stepsOf(body)), strings.Fields(work)

	facts, after := coverage.Facts{Remaining: map[string]bool{}}, slices.Clone(shop.Commit.Tree())
	for _, word := range done {
		switch entry := (source.Entry{Path: strings.TrimLeft(word, "+-"), Type: source.TypeFile}); word[0] {
		case '@':
		case '+':
			facts.Changes, after = append(facts.Changes, gitdata.Change{New: entry}), append(after, entry)
		case '-':
			facts.Changes = append(facts.Changes, gitdata.Change{Old: entry})
			after = slices.DeleteFunc(after, func(e source.Entry) bool { return e.Path == entry.Path })
		default:
			facts.Changes = append(facts.Changes, gitdata.Change{Old: entry, New: entry})
		}
	}
	for _, path := range in.Deletions() {
		_, facts.Remaining[path] = source.NewTree(after).Find(path)
	}
	for _, pattern := range in.DeletedGlobs() {
		facts.Remaining[pattern] = in.IsLeftIn(after, pattern)
	}
	touches := func(places []citation.Citation) (all []drift.Touch) {
		for i, c := range places {
			all = append(all, drift.Touch{Target: c.Target, Symbol: c.Symbol, Outcome: drift.NotChanged})
			if slices.Contains(done, "@"+c.Symbol) || slices.Contains(done, fmt.Sprint("@", c.StartLine)) {
				all[i].Outcome = drift.WasChanged
			}
		}
		return all
	}
	facts.Places, facts.UnmarkedPlaces = touches(in.Places()), touches(in.UnmarkedPlaces())
	return coverage.Judge(in, stepsOf(body), facts)
}

// summary is a report, with spaces between paths and commas between findings.
type summary struct {
	Touched, Untouched, Contradicted, Unplanned, Accompanying, Steps, Findings string
	Places                                                                     int
}

func summarize(r coverage.Report) summary {
	var steps, findings []string
	for _, s := range r.Steps {
		steps = append(steps, string(s.State))
	}
	for _, f := range r.Findings {
		findings = append(findings, string(f.Kind)+" "+f.Path+f.Step)
	}
	join := func(words []string) string { return strings.Join(words, " ") }
	return summary{
		join(r.Touched), join(r.Untouched), join(r.Contradicted), join(r.Unplanned), join(r.Accompanying), join(steps),
		strings.Join(findings, ", "), len(r.Places),
	}
}

func TestCoverageGoesByIntentAndByStep(t *testing.T) {
	const (
		tasks = "Rates are in `tax/rate.go:1`, and the shop's purpose in `README.md:3`.\n\n" +
			"### Task 1: Totals\n\n- Modify: `cart/cart.go::Total`\n- Modify: `go.mod`\n\n" +
			"### Task 2: Refunds\n\n- Create: `cart/refund.go`\n\n" +
			"### Task 3: Tidy\n\n- Delete: `cart/legacy.go`\n- Delete: `cart/old.go`\n\n" +
			"### Task 4: Tax\n\n- [x] Modify: `tax/tax.go`\n\n" +
			"### Task 5: Manual\n\n- Modify: `docs/*.md`\n\n" +
			"### Task 6: Announce it\n"
		oneFile = "- [ ] Count items in `cart/cart.go` (edit)\n- [ ] In `Total` (`cart/cart.go:7-9`), round as `cart/cart.go:1` says\n"
		glob    = "- [ ] `docs/*.md` (delete)\n- [ ] `docs/index.md` (new)\n"
	)
	shop := newShop(t)
	for _, c := range []struct {
		name, plan, work string
		want             summary
	}{
		{"some of each", tasks, "README.md cart/cart.go -cart/old.go +cart/refund.go +cart/refund_test.go docs/b.md go.mod go.sum +stray.txt", summary{
			Touched: "cart/cart.go cart/old.go cart/refund.go docs/*.md go.mod", Untouched: "tax/tax.go", Contradicted: "cart/legacy.go",
			Unplanned: "README.md stray.txt", Accompanying: "cart/refund_test.go go.sum", Places: 1,
			Steps: "partial covered partial absent covered unchecked",
			Findings: "contradicted cart/legacy.go, absent tax/tax.go, place-unchanged cart/cart.go, done-but-absent s4, " +
				"unplanned README.md, unplanned stray.txt",
		}},
		{"another step's change to the file", oneFile, "cart/cart.go", summary{Touched: "cart/cart.go", Steps: "covered partial"}},
		{"a change at one of a step's places", oneFile, "cart/cart.go @7", summary{Touched: "cart/cart.go", Steps: "covered covered"}},
		{"a glob to delete, with a file left", glob, "-docs/a.md +docs/index.md", summary{
			Touched: "docs/index.md", Contradicted: "docs/*.md", Steps: "absent covered", Findings: "contradicted docs/*.md",
		}},
		{"a glob to delete, with none left", glob, "-docs/a.md -docs/b.md +docs/index.md", summary{
			Touched: "docs/*.md docs/index.md", Steps: "covered covered",
		}},
		{"a file that a step only names", "- [ ] Create `tax/vat.go`, but do not change `tax/tax.go`\n", "+tax/vat.go", summary{
			Touched: "tax/vat.go", Steps: "covered",
		}},
	} {
		testkit.Equal(t, c.name, summarize(judge(t, shop, c.plan, c.work)), c.want)
	}
	testkit.Contains(t, fmt.Sprint(judge(t, shop, tasks, "README.md").Findings), "`README.md` changed, but the plan cites it only as evidence")
}
