package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/check"
	"github.com/groundplan/groundplan/internal/testing/checktest"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/fix"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func shopChecker(t testing.TB) check.Checker {
	t.Helper()
	return checktest.Checker(t, checktest.Archive(t, "testdata/shop.txtar"))
}

// summary has a line for each citation and unknown name. What holds, as evidence and by its path alone, is just its target.
func summary(report citation.Report) string {
	var lines []string
	for _, c := range report.Citations {
		words := []string{c.String() + c.Commit}
		add := func(wanted bool, word any) {
			if wanted {
				words = append(words, fmt.Sprint(word))
			}
		}
		add(c.Symbol != "" && slices.Contains(c.Checked, citation.OfSymbol), c.Symbol)
		add(slices.Contains(c.Checked, citation.OfQuote), "quote")
		add(c.Intent != claim.Evidence && c.State != citation.New, "("+c.Intent+")")
		add(!c.Holds(), strings.ToUpper(string(c.State)))
		add(c.Found != nil, fmt.Sprint("at ", c.Found))
		add(len(c.Suggestions) > 0, c.Suggestions)
		lines = append(lines, strings.Join(words, " "))
	}
	for _, name := range report.UnknownNames {
		lines = append(lines, fmt.Sprint("unknown ", name.Name, " ", name.Suggestions))
	}
	return strings.Join(lines, "\n")
}

// Each case of testdata/plans.txtar is a plan, a line "=>", and its summary.
func TestPlansAreCheckedAsTheyAreWritten(t *testing.T) {
	checker := shopChecker(t)
	for _, c := range checktest.Cases(t, "testdata/plans.txtar") {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			report := checktest.Check(t, checker, strings.ReplaceAll(c.Plan, "\n", lineEnd)).Report()
			if got := summary(report); got != c.Want {
				t.Errorf("%s, with %q:\n%s\nwant:\n%s", c.Name, lineEnd, got, c.Want)
				break
			}
		}
	}
}

func TestProblemSaysWhereAndWhat(t *testing.T) {
	report := checktest.Check(t, shopChecker(t), "# Plan\n\n`Total` in `cart.go:3` adds up.\n").Report()
	testkit.Equal(t, "the citation", report.Citations, []citation.Citation{{
		Target: citation.Target{Path: "app/cart/cart.go", StartLine: 3, EndLine: 3}, Written: "cart.go", Symbol: "Total", Line: 3,
		Intent: claim.Evidence, State: citation.Mismatch, Checked: []citation.Aspect{citation.OfPath, citation.OfLines, citation.OfSymbol},
		Rule: "mismatch", Problem: "`cart.go:3` does not have `Total`, which is at `app/cart/cart.go:11-17`.",
		Found: &citation.Target{Path: "app/cart/cart.go", StartLine: 11, EndLine: 17},
	}})
	served := []source.Excerpt{{Path: "app/cart/cart.go", Lines: []source.LineRange{{Start: 1, End: 20}}}}
	testkit.Equal(t, "once it was served", citation.Verify(report.Citations, served)[0].State, citation.Mismatch)
}

func TestProblemDoesNotMislead(t *testing.T) {
	report := checktest.Check(t, shopChecker(t), "`app/cart/util.go:4` calls `errors.errMissing()`.\n\nDelete: `app/cart/wallet.go`").Report()
	testkit.Equal(t, "of a name", report.Citations[0].Problem,
		"`app/cart/util.go:4` does not have `errors.errMissing`. The word `errMissing` is in `app/store/store.go`.")
	testkit.Equal(t, "of a file", report.Citations[1].Problem, "`app/cart/wallet.go` does not exist, so it cannot be deleted.")
}

func TestFixEndsARangeAtTheLastLine(t *testing.T) {
	checker := shopChecker(t)
	for plan, want := range map[string]string{
		"`cart.go:11-20`":                "`cart.go:11-19`",
		"[a](app/cart/cart.go#L3-L20)":   "[a](app/cart/cart.go#L3-L19)",
		"`Total` in `cart.go:1-20`":      "`Total` in `cart.go:1-19`",
		"`Total` in `cart.go:19-20`":     "`Total` in `cart.go:11-17`",
		"`cart.go:11-21`, `cart.go:20`.": "`cart.go:11-21`, `cart.go:20`.",
	} {
		result := checktest.Check(t, checker, plan)
		fixed, _ := fix.Apply(plan, result.Plan.Mentions, result.Report())
		testkit.Equal(t, plan, fixed, want)
	}
}

func TestListOfRangesCannotMultiplyALongPath(t *testing.T) {
	for path, want := range map[string]int{"src/a.go": 200, strings.Repeat("a", 999): 0} {
		mentions := claim.MentionsIn(0, "`"+path+":1"+strings.Repeat(",2", 199)+"`", checktest.Site)
		testkit.Equal(t, "mentions", len(mentions), want)
	}
}

// FuzzCheck holds that every span is within the text, that numbers are where they are said to be, and that a fix leaves a text.
func FuzzCheck(f *testing.F) {
	checker := shopChecker(f)
	for _, c := range checktest.Cases(f, "testdata/plans.txtar") {
		f.Add(c.Plan)
	}
	f.Fuzz(func(t *testing.T, text string) {
		result := checktest.Check(t, checker, text)
		for _, m := range result.Plan.Mentions {
			for _, span := range []doc.Span{m.Place, m.PathAt, m.StartAt, m.EndAt, m.Note} {
				if span.Start < 0 || span.End > len(text) {
					t.Fatalf("%+v is outside the text", m)
				}
			}
			if path, err := source.LiteralPath(m.Path); err != nil || path != m.Path {
				t.Fatalf("bad path: %+v", m)
			}
			if strings.Trim(text[m.StartAt.Start:m.StartAt.End]+text[m.EndAt.Start:m.EndAt.End], "0123456789０１２３４５６７８９") != "" {
				t.Fatalf("the numbers of %+v are elsewhere", m)
			}
		}
		if fixed, count := fix.Apply(text, result.Plan.Mentions, result.Report()); count == 0 && fixed != text {
			t.Fatalf("no fix made %q", fixed)
		}
	})
}

// BenchmarkShapes checks the longest bodies of the costliest shapes, and a tenth of each.
func BenchmarkShapes(b *testing.B) {
	checker := shopChecker(b)
	for _, piece := range []string{
		"`a` ", "`a.go` ", "`cart.go:3` `Total` ", "a.go:1, ", "a.b/", "line 1, ", "`:1`, ", "- add `a` to `b.go`\n", "| `a.go` | new |\n", "[a](b.go) ",
		"# `a.go`\n", "Now `cart.go:1`:\n```go\nx\n```\n", "`{a,b,c,d}/{e,f,g,h}.go` ", "`a/*.go` ", "1. ", "【F:a", "`/a/b/c/d/e/f.go` ", "`doThing` ",
		"改a.go", "第 1 行", "a.b", "(a)[b]", "<!-- groundplan: ignore missing -->\n`a/b.go`\n\n", "ż ", "`a.go` (", "删除`a.go`、",
		"- [ ] Add `f()` to `app/cart/cart.go`\n", "rename `Total` to `b` ", "move `app/cart/cart.go` to `b.go`, ", "```go\nfunc A(\n```\n", "(or `a` ",
		"`Total` ([`cart.go:3`](app/cart/cart.go#L3)). ", "Run `make a`. ", "```sh\ncd a && pytest b/test_c.py::d\n```\n", "raise `A_B` from 1 to 2, ",
		"`applyTax` is only called from `a`, ", "upgrade React from 1 to 2 ", "keep an alias. ", "- [ ] Call `f`\n- [ ] Delete `app/cart/util.go`\n",
		"add a `b` parameter to `Total` ", "- [ ] Modify `app/cart/cart.go`:\n```go\ntype Cart interface {\n\tA()\n}\napplyTax(1)\n```\n",
	} {
		for _, size := range []int{20_000, 200_000} {
			b.Run(fmt.Sprintf("%q/%d", piece, size), func(b *testing.B) {
				for text := "| a | b |\n|-|-|\n"[:16*min(1, strings.Count(piece, "|"))] + testkit.Fill(piece, size); b.Loop(); {
					checktest.Check(b, checker, text)
				}
			})
		}
	}
}

func TestAnUnconfirmedNameIsShownAndNotCountedAsFound(t *testing.T) {
	result := checktest.Check(t, shopChecker(t), "`app/cart/cart.go` has `Total` and `SaveOrder`.")
	shown, _ := result.Report().Of(result.Subjects[0].Mention)
	testkit.Equal(t, "rule", shown.Rule, "unconfirmed")
	testkit.Equal(t, "checked", shown.Checked, []citation.Aspect{citation.Aspects[0]})
}
