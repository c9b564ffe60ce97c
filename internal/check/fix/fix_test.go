package fix_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/check"
	"github.com/groundplan/groundplan/internal/testing/checktest"

	"pgregory.net/rapid"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/fix"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func libraryChecker(t *testing.T) check.Checker {
	t.Helper()
	return checktest.Checker(t, checktest.Archive(t, "testdata/library.txtar"))
}

func fixed(t testing.TB, checker check.Checker, plan string) string {
	result := checktest.Check(t, checker, plan)
	text, _ := fix.Apply(plan, result.Plan.Mentions, result.Report())
	return text
}

func TestFixChangesOnlyWhatIsCertain(t *testing.T) {
	checker := libraryChecker(t)
	for _, c := range checktest.Cases(t, "testdata/fixes.txtar") {
		plan := strings.TrimSpace(c.Plan)
		if len(checktest.Check(t, checker, plan).Report().Diagnostics) == 0 {
			t.Errorf("%s: nothing is wrong, so the case shows nothing", c.Name)
		}
		testkit.Equal(t, c.Name, fixed(t, checker, plan), cmp.Or(c.Want, plan))
	}
}

// An agent makes the corrections that a message names, so those must not mislead either.
func TestAdviceKeepsTheRole(t *testing.T) {
	checker := libraryChecker(t)
	for plan, want := range map[string]string{
		"Do it before the `closeDialog` call (dialog.go:4).": "`dialog.go:4` does not have `closeDialog`, which is used at `desk/dialog.go:6`.",
		"`render` is called at `dialog.go:3`.":               "`dialog.go:3` does not have `render`, which is defined at `desk/dialog.go:26-35`.",
		"`dialog.go:9-15`: `submit` saves.":                  "`dialog.go:9-15` does not have `submit`, which is used at `desk/dialog.go:23`.",
		"`keep.go` calls `countShelves`.":                    "`keep.go` does not have `countShelves`, which is defined at `stock/v2/shelves.go:3-5`.",
		"See `src/loan/mod.rs`":                              "`src/loan/mod.rs` does not exist. Similar: `src/loan.rs`.",
		"See `src/loan/index.ts`":                            "`src/loan/index.ts` does not exist. Similar: `src/loan.ts`.",
		"- Delete: `src/v1/client.ts`": "`src/v1/client.ts` does not exist, so it cannot be deleted. " +
			"Similar, but perhaps to be kept: `src/v2/client.ts`.",
		"Old code in `handlers.go`:\n```go\nseen := tree.seenEntries\n```": "`handlers.go` does not have the code that is shown: " +
			"`seen := tree.seenEntries` is not in the file.",
	} {
		report := checktest.Check(t, checker, plan).Report()
		testkit.Equal(t, plan, report.Citations[0].Problem, want)
	}
}

// A drawnLine is a line of a plan: words, and between them the bytes of its citations.
type drawnLine struct {
	text string
	// shape matches the line with any paths and numbers, and captures each path with its lines.
	shape *regexp.Regexp
	// keepsPath is set if the line says that its file is to be made, moved or deleted.
	keepsPath bool
	isLink    bool
}

func drawLine(t *rapid.T) drawnLine {
	pick := func(label string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, label) }
	path := pick("folder", "desk/", "desks/", "dsek/", "src/", "src/v1/", "src/v2/", "src/loan/", "") +
		pick("file", "dialog.go", "dialog.go", "handlers.go", "client.ts", "mod.rs", "loan.ts")
	lines := ""
	if start := rapid.IntRange(0, 38).Draw(t, "first line"); start > 0 {
		lines = fmt.Sprint(start, pick("last line", "", fmt.Sprint("-", start+2), fmt.Sprint("-", start+9), "-8", "-38"))
	}
	place, address := strings.TrimSuffix(path+":"+lines, ":"), strings.TrimSuffix(path+"#L"+lines, "#L")
	form := pick("form", "`§`", "§", "@§", "[`§`](§)", "[§](../§)", "`/home/ada/shop/§`")
	keeps := []string{"- Delete: ¶", "- Create: ¶", "¶ (delete)", "- Move ¶ to the attic", "- Delete: ¶ (`NAME`)"}
	sentence := pick("sentence", append(keeps, "- Modify: ¶", "See ¶.", "`NAME` is defined in ¶.", "`NAME` (¶) does it.", "¶ calls `NAME`.",
		"Do it before the `NAME` call (¶).", "不要修改¶。", "先读¶再说", "Update `NAME` in ¶ (edit)", "Do not touch ¶.")...)
	words := strings.NewReplacer("¶", form, "NAME", pick("name", "closeDialog", "render", "submit", "fetchBooks")).Replace(sentence)
	return drawnLine{
		text:      strings.Replace(strings.Replace(words, "§", place, 1), "§", address, 1),
		shape:     regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(words), "§", `([\w/]+\.\w+)(?:(?::|#L)([\dL-]+))?`) + "$"),
		keepsPath: slices.Contains(keeps, sentence), isLink: form[0] == '[',
	}
}

func intentsIn(plan string) (intents []claim.Intent) {
	for _, m := range claim.MentionsIn(0, plan, checktest.Site) {
		intents = append(intents, m.Intent)
	}
	return intents
}

func TestFixChangesOnlyTheBytesOfCitationsAndNoIntent(t *testing.T) {
	testkit.SeedProperties()
	checker, corrected := libraryChecker(t), 0
	rapid.Check(t, func(r *rapid.T) {
		drawn := rapid.SliceOfN(rapid.Custom(drawLine), 1, 12).Draw(r, "lines")
		var paragraphs []string
		for _, line := range drawn {
			paragraphs = append(paragraphs, line.text)
		}
		plan := strings.Join(paragraphs, "\n\n")
		after := fixed(t, checker, plan)
		if !slices.Equal(intentsIn(plan), intentsIn(after)) {
			r.Fatalf("the intents of\n%s\nchanged in\n%s", plan, after)
		}
		for i, text := range strings.Split(after, "\n\n") {
			line := drawn[i]
			was, is := line.shape.FindStringSubmatch(line.text), line.shape.FindStringSubmatch(text)
			switch {
			case is == nil:
				r.Fatalf("more than a citation changed: %s became %s", line.text, text)
			case line.keepsPath && is[1] != was[1]:
				r.Fatalf("the plan acts on another file: %s became %s", line.text, text)
			case line.isLink && (is[1] != is[3] || is[2] != strings.ReplaceAll(is[4], "L", "")):
				r.Fatalf("a label and its target parted: %s became %s", line.text, text)
			case text != line.text:
				corrected++
			}
		}
	})
	if corrected < 10 {
		t.Errorf("only %d lines were corrected, which shows too little", corrected)
	}
}
