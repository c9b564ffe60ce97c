package rule_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/groundplan/groundplan/internal/check"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/omission"
	"github.com/groundplan/groundplan/internal/check/rule"
	"github.com/groundplan/groundplan/internal/repo/syntax"
	"github.com/groundplan/groundplan/internal/testing/checktest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// needsGrammars ends the name of a case that a build without a C compiler cannot parse.
const needsGrammars = " (with grammars)"

// Each rule has testdata/ID.txtar, whose cases are plans about ../testdata/shop.txtar and the archive's other files.
//
// A case "true: …" is followed by "=>" and all that the rule says of it. In a case "false: …" the rule says nothing, and there is no
// error. After its "=>" it names each reason for which a rule keeps quiet.
func TestRules(t *testing.T) {
	reasonsShown := map[string]bool{}
	for _, r := range rule.All() {
		if r == rule.Drift { // it takes a history, so package offline tests it
			continue
		}
		t.Run(r.ID, func(t *testing.T) {
			name := "testdata/" + r.ID + ".txtar"
			checker, kinds := checkerFor(t, name), map[string]bool{}
			for _, c := range checktest.Cases(t, name) {
				kind, _, _ := strings.Cut(c.Name, ": ")
				kinds[kind] = true
				if strings.HasSuffix(c.Name, needsGrammars) && !syntax.HasGrammars {
					continue
				}
				switch kind {
				case "true":
					testkit.Equal(t, c.Name, said(checktest.Check(t, checker, c.Plan), r.ID), c.Want)
				case "false":
					result := checktest.Check(t, checker, c.Plan)
					testkit.Equal(t, c.Name, said(result, r.ID, "error"), "")
					testkit.Equal(t, c.Name+": the reasons", strings.Join(reasonsIn(result), " "), c.Want)
					for _, reason := range reasonsIn(result) {
						reasonsShown[reason] = true
					}
				}
			}
			if !kinds["true"] || !kinds["false"] {
				t.Errorf("%s needs true cases and false ones", name)
			}
		})
	}
	for _, reason := range rule.Reasons {
		if !reasonsShown[reason.ID] {
			t.Errorf("no case shows the reason %s", reason.ID)
		}
	}
}

func TestReasonsNameRulesThatExist(t *testing.T) {
	for _, reason := range rule.Reasons {
		for _, id := range reason.Rules {
			if !slices.ContainsFunc(rule.All(), func(r *rule.Rule) bool { return r.ID == id }) {
				t.Errorf("%s names %s, which is no rule", reason.ID, id)
			}
		}
	}
}

// partial is a clone that lacks two files.
type partial struct{ check.Clone }

func (partial) UnfetchedFiles() int { return 2 }

func checkerFor(t *testing.T, name string) check.Checker {
	repository, own := checktest.Archive(t, "../testdata/shop.txtar"), checktest.Archive(t, name)
	repository.Files = slices.DeleteFunc(append(repository.Files, own.Files...), func(file txtar.File) bool {
		isUnused := file.Name == "engine.submodule" && !strings.Contains(name, "unchecked")
		return isUnused || strings.HasPrefix(file.Name, "true: ") || strings.HasPrefix(file.Name, "false: ")
	})
	for i := 0; i <= omission.MaxBreaks && strings.Contains(name, "cut-short"); i++ {
		repository.Files = append(repository.Files, txtar.File{Name: fmt.Sprintf("gen/module%03d.py", i), Data: []byte("pass\n")})
	}
	checker := checktest.Checker(t, repository)
	if strings.Contains(name, "partial-clone") {
		checker.Clone = partial{}
	}
	return checker
}

// said returns the diagnostics that have one of some rules or severities.
func said(result check.Result, wanted ...string) string {
	var lines []string
	for _, d := range result.Report().Diagnostics {
		if slices.Contains(wanted, d.Rule) || slices.Contains(wanted, string(d.Severity)) {
			lines = append(lines, fmt.Sprint(d.Line, ": ", d.Message))
		}
	}
	return strings.Join(lines, "\n")
}

// reasonsIn leaves out that a word of code is no path, which is so in most plans.
func reasonsIn(result check.Result) (reasons []string) {
	for i, outcome := range result.Outcomes {
		for _, quiet := range outcome.Quiet {
			if result.Subjects[i].Naming != claim.Word && !slices.Contains(reasons, quiet.Reason.ID) {
				reasons = append(reasons, quiet.Reason.ID)
			}
		}
	}
	return reasons
}
