package verify_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/groundplan/groundplan/internal/check"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/checktest"
)

const cart = `package cart

// Add puts an item in.
func Add(price int) int {
	return price + 1
}

func Total(items []int) int {
	return roundCents(len(items))
}

func roundCents(n int) int {
	return n / 100
}
`

// shop is the commit that every plan here is written against.
var shop = files{
	"README.md": "# Shop\n", "go.mod": "module shop\n", "go.sum": "a\n", "main.go": "package main\n\nfunc main() {}\n",
	"cart/cart.go": cart, "cart/cart_test.go": "package cart\n", "cart/legacy.go": "package cart\n\nfunc OldTotal() int { return 0 }\n",
	"cart/old.go": "package cart // old\n", "cart/old_test.go": "package cart\n",
	"cart/tip.go": "package cart\n\nfunc Tip() int { return roundCents(5) } // see roundCents\n",
	"tax/tax.go":  "package tax\n\nfunc Rate() int { return 19 }\n", "docs/a.md": "A\n", "docs/b.md": "B\n",
	"web/src/loan.ts": "export const days = 14\n", "db/0001_init.sql": "create table a ();\n", "ios/Cart.swift": "struct Cart {}\n",
}

// files is a state of the repository.
type files map[string]string

// gone stands for the deletion of a file.
const gone = "\x00"

func (f files) with(changes files) files {
	next := maps.Clone(f)
	maps.Copy(next, changes)
	maps.DeleteFunc(next, func(_, text string) bool { return text == gone })
	return next
}

// appending returns the change that adds some code to a file of the shop.
func appending(path, code string) files { return files{path: shop[path] + code + "\n"} }

func (f files) entry(path string) source.Entry {
	if text, exists := f[path]; exists {
		return source.Entry{Path: path, Type: source.TypeFile, ID: source.BlobID([]byte(text))}
	}
	return source.Entry{}
}

func (f files) Lookup(_ context.Context, path string) (source.Entry, error) {
	return f.entry(path), nil
}

func (f files) Listing(context.Context) (tree source.Tree, isWhole bool, err error) {
	var entries []source.Entry
	for path := range f {
		entries = append(entries, f.entry(path))
	}
	return source.NewTree(entries), true, nil
}

func (f files) Texts(_ context.Context, entries []source.Entry) (map[string][]byte, error) {
	texts := map[string][]byte{}
	for _, entry := range entries {
		texts[entry.Path] = []byte(f[entry.Path])
	}
	return texts, nil
}

// between takes a file that is gone and one that is new for a renaming if they have the same text.
func between(before, after files) verify.Work {
	work, renamed := verify.Work{Before: before, After: after}, map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(after)) {
		change := gitdata.Change{Old: before.entry(path), New: after.entry(path)}
		for _, old := range slices.Sorted(maps.Keys(before)) {
			if _, stays := after[old]; change.Old.Path == "" && !stays && before[old] == after[path] {
				change.Old, renamed[old] = before.entry(old), true
			}
		}
		if change.Old != change.New {
			work.Files = append(work.Files, change)
		}
	}
	for path := range before {
		if _, stays := after[path]; !stays && !renamed[path] {
			work.Files = append(work.Files, gitdata.Change{Old: before.entry(path)})
		}
	}
	return work
}

// bench checks plans against the shop.
type bench struct {
	testing.TB
	checker check.Checker
	verify.Verifier
}

func newBench(t testing.TB) bench {
	archive := &txtar.Archive{}
	for path, text := range shop {
		archive.Files = append(archive.Files, txtar.File{Name: path, Data: []byte(text)})
	}
	checker := checktest.Checker(t, archive)
	return bench{t, checker, verify.Verifier{Parsers: checker.Parsers}}
}

// plan reads a text. A step that is ticked is done.
func (b bench) plan(text string) verify.Plan {
	checked := checktest.Check(b, b.checker, text)
	plan := verify.Plan{Texts: []string{text}, Changes: checked.Changes, ChangesTruncated: checked.ChangesCut != nil, Cited: map[string]bool{}}
	for i, step := range checked.Plan.Steps {
		plan.Steps = append(plan.Steps, verify.Step{ID: change.StepID(i + 1), Title: step.Title, Start: step.Start, End: step.End, IsDone: step.Ticked})
	}
	for _, cited := range checked.Report().Citations {
		plan.Cited[cited.Path] = cited.IsPlace()
	}
	return plan
}

// hold verifies some work on top of what was merged before it. description is its pull request's.
func (b bench) hold(plan verify.Plan, merged, work files, description string) verify.Report {
	b.Helper()
	base := shop.with(merged)
	scope, err := verify.ReadScope(plan.Steps, "", description)
	if err != nil {
		b.Fatal(err)
	}
	report, err := b.Verify(b.Context(), verify.Request{Plan: plan, Past: between(shop, base), Work: between(base, base.with(work)), Scope: scope})
	if err != nil {
		b.Fatal(err)
	}
	return report
}

func findingsOf(report verify.Report) string {
	var lines []string
	for _, finding := range report.Findings {
		lines = append(lines, string(finding.Kind)+": "+finding.Message)
	}
	return strings.Join(lines, "\n")
}

func statesOf(report verify.Report) string {
	var states []string
	for _, step := range report.Steps {
		states = append(states, string(step.State))
	}
	return strings.Join(states, " ")
}
