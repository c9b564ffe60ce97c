package web

import (
	"fmt"
	"html/template"
	"strings"
	"testing"
	"time"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/plan/coverage"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func editOutcome(step, path string, state verify.State, files ...string) verify.Outcome {
	return verify.Outcome{
		Change: change.Change{Kind: change.Edit, Path: path, Step: step, Firm: true}, State: state, Files: files, IsOwed: state == verify.Absent,
	}
}

func TestEachChangedFileHasOnePlace(t *testing.T) {
	found := coverage.Coverage{Own: map[string]bool{"plan.md": true}}
	for _, path := range strings.Fields("a.go a_test.go docs/a.md docs/b.md plan.md stray.go") {
		found.Work.Changes = append(found.Work.Changes, gitdata.Change{Old: source.Entry{Path: path}, New: source.Entry{Path: path}})
	}
	found.Work.Changes = append(found.Work.Changes, gitdata.Change{Old: source.Entry{Path: "b_test.go"}, New: source.Entry{Path: "b_test.go.off"}})
	found.Steps = []verify.StepReport{{ID: "s1", State: verify.Remaining}, {ID: "s2", State: verify.Partial}}
	found.Groups = []verify.Group{{Paths: []string{"b_test.go"}}, {Paths: []string{"stray.go"}}}
	found.Outcomes = []verify.Outcome{
		editOutcome("", "a.go", verify.Covered, "a.go"), editOutcome("s1", "a.go", verify.Remaining, "a.go"),
		editOutcome("s2", "a.go", verify.Covered, "a.go"), editOutcome("s2", "docs", verify.Covered, "docs/a.md", "docs/b.md"),
		editOutcome("s2", "c.go", verify.Absent),
	}
	var got []string
	for _, section := range breakDown(found).Sections {
		line := section.Anchor + ":"
		for _, file := range section.Files {
			if line += " " + file.Path; file.Home != nil {
				line += "@" + file.Home.Section.Anchor
			}
		}
		if got = append(got, line); section.Number == 2 {
			testkit.Equal(t, "the partial step", section.Remarks, []string{"It lacks a change to `c.go`."})
		}
	}
	testkit.Equal(t, "sections", got, []string{
		"step-1: a.go@step-2", "step-2: c.go a.go docs/a.md docs/b.md", "promised: a.go@step-2",
		"unplanned: b_test.go.off stray.go", "accompanying: a_test.go", "own: plan.md",
	})
}

func TestOnlyWhatWasFoundPassesOutright(t *testing.T) {
	kept := []verify.Outcome{editOutcome("", "a.go", verify.Covered)}
	for want, report := range map[string]verify.Report{
		"Passes":              {Passes: true, Outcomes: kept},
		"Does not pass":       {Outcomes: kept},
		"Nothing to check":    {Passes: true, Findings: []verify.Finding{{Kind: verify.NothingPlanned}}},
		"Passes, with gaps":   {Passes: true, Outcomes: append(kept, editOutcome("", "README.md", verify.Absent))},
		"Passes, with doubts": {Passes: true, Outcomes: kept, Steps: []verify.StepReport{{ID: "s1", State: verify.Partial}}},
	} {
		testkit.Equal(t, "verdict", breakDown(coverage.Coverage{Report: report}).Verdict().Words, want)
	}
}

func TestDiffsAreCutToTheLimits(t *testing.T) {
	var files []*comparedFile
	var diffs []history.FileDiff
	add := func(patch string) {
		files, diffs = append(files, &comparedFile{Path: "a"}), append(diffs, history.FileDiff{Patch: "@@ -0,0 +1 @@\n" + patch})
	}
	add(strings.Repeat("+a\n", 999))
	add("+" + strings.Repeat("minified", 20_000) + "\n")
	for range 14 {
		add(strings.Repeat("+a\n", 999))
	}
	files[0].IsChosen = true
	testkit.Equal(t, "cut", showDiffs(files, diffs), 15)
	var got []string
	for _, i := range []int{0, 1, 2, 14, 15} {
		got = append(got, fmt.Sprint(len(files[i].Lines), " ", files[i].Left))
	}
	testkit.Equal(t, "lines shown and left", got, []string{"1000 0", "1 1", "400 600", "199 801", "0 1000"})
}

func TestColoursKeepADiffsMarksAndItsText(t *testing.T) {
	lines := patchLines("@@ -1 +1 @@\n-return \"a<b\" // old\n+return \"a<b\" // new\n")
	colourPatch("a.go", lines, time.Now().Add(time.Minute))
	testkit.Equal(t, "the new line", lines[2].HTML,
		template.HTML(`<i class=k>return</i> <i class=s>&#34;a&lt;b&#34;</i> <i class=c>// </i><ins><i class=c>new</i></ins>`))
	testkit.Equal(t, "another text", overlaid("a<ins>b</ins>", "<i class=k>ac</i>"), "a<ins>b</ins>")
}
