package app_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// BenchmarkCitations saves 200,000 characters that cite 100 files, and follows them after 20 of those changed.
func BenchmarkCitations(b *testing.B) {
	var files, changed []githubfake.File
	for i := range 2000 {
		name := fmt.Sprintf("src/p%d/f.go", i)
		if files = append(files, githubfake.Text(name, numbered(name, 300))); i < 20 {
			changed = append(changed, githubfake.Text(name, "top\n"+strings.Replace(numbered(name, 300), "line 7\n", "edited\n", 1)))
		}
	}
	s := newScene(b, githubfake.Files(files...), withSnapshots)
	s.plan.Want("matches", "search_code", args{"query": "line 1", "glob": "src/p?/*", "limit": 1000})
	s.repo.MustPush("main", changed...)
	s.GitHub.SetLatency(latency)
	for _, count := range []int{500, 5000} {
		var body strings.Builder
		for i := range count {
			fmt.Fprintf(&body, "- `src/p%d/f.go:%d-%d` %s\n", i%100, i/100+1, i/100+9, strings.Repeat("prose and words ", 25))
		}
		var cut strings.Builder
		for line := range strings.Lines(body.String()) {
			cut.WriteString(line[:200_000/count-1] + "\n")
		}
		b.Run(fmt.Sprint("save/", count), func(b *testing.B) { measure(b, s.GitHub, func() { save(s.plan, cut.String()) }) })
		b.Run(fmt.Sprint("drift/", count), func(b *testing.B) { measure(b, s.GitHub, func() { s.plan.Pages("check_drift", args{}) }) })
	}
}

// BenchmarkCitationsWithSymbols saves 500 citations in 100 Go files, half of them with a name, and the same text with none.
func BenchmarkCitationsWithSymbols(b *testing.B) {
	const linesPerFunction = 6
	var files []githubfake.File
	for i := range 2000 {
		text := "package p\n"
		for n := range 50 {
			text += fmt.Sprintf("\nfunc Handle%dStep%d(order Order) error {\n\tcheck(order)\n\tstore(order, %[2]d)\n\treturn nil\n}\n", i, n)
		}
		files = append(files, githubfake.Text(fmt.Sprintf("src/p%d/f.go", i), text))
	}
	s := newScene(b, githubfake.Files(files...), withSnapshots)
	s.plan.Want("files", "list_files", args{})
	var cited, plain strings.Builder
	for i := range 500 {
		file, function := i%100, i/100
		line := 3 + function*linesPerFunction
		citation := fmt.Sprintf("`src/p%d/f.go:%d-%d`", file, line+1, line+3)
		switch i % 4 {
		case 0:
			citation = fmt.Sprintf("`Handle%dStep%d` (%s)", file, function, citation)
		case 1:
			citation = fmt.Sprintf("`src/p%d/f.go::Handle%[1]dStep%d`", file, function)
		}
		const item = "- The order is checked by %s before it is stored, and a failure is returned to the caller as it is.\n"
		fmt.Fprintf(&cited, item, citation)
		fmt.Fprintf(&plain, item, strings.Repeat("x", len(citation)))
	}
	if checked := save(s.plan, cited.String()).Citations; len(checked) != 500 || checked[0].Symbol == "" || checked[0].State != "unread" {
		b.Fatalf("%d citations, of which the first is %+v", len(checked), checked[0])
	}
	b.Run("none", func(b *testing.B) { measure(b, s.GitHub, func() { save(s.plan, plain.String()) }) })
	b.Run("500", func(b *testing.B) { measure(b, s.GitHub, func() { save(s.plan, cited.String()) }) })
}

// sympyPlan leaves its callers out, and gives each rule of changes something to look for.
const sympyPlan = `## Steps

1. In 'sympy/utilities/misc.py', change the signature of 'func_name' to 'func_name(x, style, short=False)'.
2. In 'sympy/utilities/iterables.py', rename 'numbered_symbols' to 'symbol_stream'.
3. Remove 'Basic.count_ops' from 'sympy/core/basic.py'.
4. Delete 'sympy/utilities/timeutils.py'. 'rawlines' is only called from 'strlines'.
5. Edit 'sympy/core/expr.py:100-140', 'sympy/core/function.py', 'sympy/printing/str.py' and 'sympy/solvers/solvers.py', so that
   'StrPrinter', 'AppliedUndef', 'expand_mul' and 'solve_linear' follow.
6. Run 'pytest sympy/utilities/tests/test_misc.py::test_translate'.
`

// BenchmarkLeftOut saves plans on sympy, of which TEST_REPOSITORY names a clone. Its snapshot and its history are at hand.
func BenchmarkLeftOut(b *testing.B) {
	dir := os.Getenv("TEST_REPOSITORY")
	if dir == "" {
		b.Fatal("set TEST_REPOSITORY to a clone of sympy")
	}
	s := newScene(b, githubfake.Path(dir), withSnapshots, withHistory, "GROUNDPLAN_SNAPSHOT_WAIT=45s")
	s.plan.Want("files", "list_files", args{})
	save(s.plan, "Edit `sympy/core/expr.py`.")
	testkit.Eventually(b, "the history is there", func() bool { return !s.plan.Now().WithoutHistory })
	for _, c := range []struct {
		name, plan string
		isCut      bool
	}{
		{"ordinary", sympyPlan, false},
		{"common-names", "In 'sympy/core/symbol.py', rename 'Symbol' to 'Name', and rename 'symbols' to 'names'.", true},
	} {
		b.Run(c.name, func(b *testing.B) {
			measure(b, s.GitHub, func() { save(s.plan, strings.ReplaceAll(c.plan, "'", "`")) })
			b.ReportMetric(float64(len(s.plan.Now().Omissions)), "omissions")
			testkit.Equal(b, "cut short", s.plan.Now().OmissionsTruncated, c.isCut)
		})
	}
}
