package citation_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

var site = claim.Site{Host: "github.com", Pin: source.Pin{Repository: source.Repository{Owner: "acme", Name: "shop"},
	Commit: source.EmptyBlob}}

// withSubmodule adds one to a commit, and a commit to its history.
type withSubmodule struct{ citation.Commit }

func (w withSubmodule) Tree() source.Tree {
	return source.NewTree(append(slices.Clone(w.Commit.Tree()), source.Entry{Path: "engine", Type: source.TypeSubmodule}))
}

func (withSubmodule) HasCommit(_ context.Context, id string) (bool, error) {
	return id == "1a2b3c4", nil
}

// shopChecker checks against testdata/shop.txtar, as a clone on disk.
func shopChecker(t testing.TB) citation.Checker {
	t.Helper()
	return checkerOf(t, "testdata/shop.txtar")
}

func checkerOf(t testing.TB, repository string) citation.Checker {
	t.Helper()
	archive, err := txtar.ParseFile(repository)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	files, err := txtar.FS(archive)
	if err != nil || os.CopyFS(dir, files) != nil {
		t.Fatal("the shop cannot be written: ", err)
	}
	testkit.Git(t, dir, "init", "--quiet")
	shop, err := clone.Open(t.Context(), dir, "")
	if err != nil {
		t.Fatal(err)
	}
	parsers := symbol.NewParsers()
	t.Cleanup(parsers.Close)
	return citation.Checker{Commit: withSubmodule{shop}, Parsers: parsers, Repository: "shop"}
}

func checkText(t testing.TB, checker citation.Checker, text string) (claim.Claims, citation.Report) {
	t.Helper()
	var claims claim.Claims
	_ = claims.Add(0, text, site)
	report, err := checker.Check(context.Background(), claims)
	if err != nil {
		t.Fatal(err)
	}
	return claims, report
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
func planCases(t testing.TB) map[string][2]string { return casesIn(t, "testdata/plans.txtar") }

func casesIn(t testing.TB, name string) map[string][2]string {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	cases := map[string][2]string{}
	for _, file := range archive.Files {
		plan, want, _ := strings.Cut(string(file.Data), "=>\n")
		cases[file.Name] = [2]string{plan, strings.TrimSpace(want)}
	}
	return cases
}

func TestPlansAreCheckedAsTheyAreWritten(t *testing.T) {
	checker, cases := shopChecker(t), planCases(t)
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			_, report := checkText(t, checker, strings.ReplaceAll(cases[name][0], "\n", lineEnd))
			if got := summary(report); got != cases[name][1] {
				t.Errorf("%s, with %q:\n%s\nwant:\n%s", name, lineEnd, got, cases[name][1])
				break
			}
		}
	}
}

func TestProblemSaysWhereAndWhat(t *testing.T) {
	_, report := checkText(t, shopChecker(t), "# Plan\n\n`Total` in `cart.go:3` adds up.\n")
	testkit.Equal(t, "the citation", report.Citations, []citation.Citation{{
		Target: citation.Target{Path: "app/cart/cart.go", StartLine: 3, EndLine: 3}, Written: "cart.go", Symbol: "Total", Line: 3,
		Intent: claim.Evidence, State: citation.Mismatch, Checked: []citation.Aspect{citation.OfPath, citation.OfLines, citation.OfSymbol},
		Problem: "`cart.go:3` does not have `Total`, which is at `app/cart/cart.go:11-17`.",
		Found:   &citation.Target{Path: "app/cart/cart.go", StartLine: 11, EndLine: 17},
	}})
	served := []source.Excerpt{{Path: "app/cart/cart.go", Lines: []source.LineRange{{Start: 1, End: 20}}}}
	testkit.Equal(t, "once it was served", citation.Verify(report.Citations, served)[0].State, citation.Mismatch)
}

func TestProblemDoesNotMislead(t *testing.T) {
	_, report := checkText(t, shopChecker(t), "`app/cart/util.go:4` calls `errors.errMissing()`.\n\nDelete: `app/cart/wallet.go`")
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
		claims, report := checkText(t, checker, plan)
		fixed, _ := citation.Fix(plan, claims.Mentions, report)
		testkit.Equal(t, plan, fixed, want)
	}
}

func mentionsOf(text string) []claim.Mention {
	var claims claim.Claims
	_ = claims.Add(0, text, site) // a text that is past a limit has none
	return claims.Mentions
}

func TestListOfRangesCannotMultiplyALongPath(t *testing.T) {
	for path, want := range map[string]int{"src/a.go": 200, strings.Repeat("a", 999): 0} {
		mentions := mentionsOf("`" + path + ":1" + strings.Repeat(",2", 199) + "`")
		testkit.Equal(t, "mentions", len(mentions), want)
	}
}

// FuzzCheck holds that every span is within the text, that numbers are where they are said to be, and that a fix leaves a text.
func FuzzCheck(f *testing.F) {
	checker := shopChecker(f)
	for _, c := range planCases(f) {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		claims, report := checkText(t, checker, text)
		for _, m := range claims.Mentions {
			for _, span := range []claim.Span{m.Place, m.PathAt, m.StartAt, m.EndAt, m.Note} {
				if span.Start < 0 || span.End > len(text) {
					t.Fatalf("%+v is outside the text", m)
				}
			}
			if path, err := source.LiteralPath(m.Path); err != nil || path != m.Path {
				t.Fatalf("bad path: %+v", m)
			}
			if strings.Trim(text[m.StartAt.Start:m.StartAt.End]+text[m.EndAt.Start:m.EndAt.End], "0123456789") != "" {
				t.Fatalf("the numbers of %+v are elsewhere", m)
			}
		}
		if fixed, count := citation.Fix(text, claims.Mentions, report); count == 0 && fixed != text {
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
		"改a.go", "`Total` ([`cart.go:3`](app/cart/cart.go#L3)). ",
	} {
		for _, size := range []int{20_000, 200_000} {
			b.Run(fmt.Sprintf("%q/%d", piece, size), func(b *testing.B) {
				for text := "| a | b |\n|-|-|\n"[:16*min(1, strings.Count(piece, "|"))] + testkit.Fill(piece, size); b.Loop(); {
					checkText(b, checker, text)
				}
			})
		}
	}
}
