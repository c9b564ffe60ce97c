package omission_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/groundplan/groundplan/internal/check"
	"github.com/groundplan/groundplan/internal/check/omission"
	"github.com/groundplan/groundplan/internal/check/uses"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/testing/checktest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// Each archive is a repository. Its files "case: …" are plans, and after "=>" the places that they are certain to break.
func TestWhatAPlanBreaks(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			repository := checktest.Archive(t, name)
			repository.Files = slices.DeleteFunc(repository.Files, func(file txtar.File) bool { return strings.HasPrefix(file.Name, "case: ") })
			for i, file := range repository.Files {
				repository.Files[i].Data = []byte(strings.ReplaceAll(string(file.Data), "\n", lineEnd))
			}
			checker := checktest.Checker(t, repository)
			for _, c := range checktest.Cases(t, name) {
				if strings.HasPrefix(c.Name, "case: ") {
					testkit.Equal(t, fmt.Sprintf("%s, %s, with %q", name, c.Name, lineEnd), broken(checktest.Check(t, checker, c.Plan)), strings.Fields(c.Want))
				}
			}
		}
	}
}

func broken(result check.Result) (places []string) {
	for _, left := range result.Omissions {
		if left.Certain {
			places = append(places, left.Target().String())
		}
	}
	slices.Sort(places)
	return places
}

func TestANameWithTooManyUsesSaysThatItWasCutShort(t *testing.T) {
	const unread = 7
	repository := &txtar.Archive{Files: []txtar.File{{Name: "fees.py", Data: []byte("def late_fee(days):\n    pass\n")}}}
	for i := range uses.MaxFiles + unread - 1 {
		repository.Files = append(repository.Files, txtar.File{Name: fmt.Sprintf("user%03d.py", i), Data: []byte("from fees import late_fee\nlate_fee(1)\n")})
	}
	report := checktest.Check(t, checktest.Checker(t, repository), "Remove `late_fee` from `fees.py`.").Report()
	testkit.Equal(t, "listed", len(report.Omissions), omission.MaxCertain)
	testkit.Equal(t, "cut short", report.OmissionsTruncated, true)
	testkit.Contains(t, fmt.Sprint(report.Diagnostics), fmt.Sprintf("The search for uses of `late_fee` was cut short: %d more files", unread))
}

func TestAParameterThatMayGetADefaultIsOnlyLikelyToBreakItsCallers(t *testing.T) {
	checker := checktest.Checker(t, txtar.Parse([]byte("-- fees.py --\ndef late_fee(days):\n    pass\n-- loans.py --\nfrom fees import late_fee\nlate_fee(1)\n")))
	left := checktest.Check(t, checker, "Add a `rate` parameter to `late_fee` in `fees.py`.").Omissions
	testkit.Equal(t, "omissions", fmt.Sprint(len(left), " ", left[0].Path, " ", left[0].Certain), "1 loans.py false")
}

func TestTheFilesThatHaveARenamedOptionAreLikelyToChange(t *testing.T) {
	files := "-- options.ts --\nexport type Options = { prefixUrl?: string }\n-- other.ts --\nexport const prefix = 1\n"
	for _, name := range []string{"a.ts", "b.ts", "c.ts", "d.test.ts"} {
		files += "-- " + name + " --\n\nget({prefixUrl: 'a'})\n"
	}
	checker := checktest.Checker(t, txtar.Parse([]byte(files)))
	left := checktest.Check(t, checker, "In `options.ts`, rename `prefixUrl` to `prefix`.").Omissions
	testkit.Equal(t, "omissions", len(left), omission.MaxLikely)
	testkit.Equal(t, "certain", left[0].Certain, false)
	testkit.Equal(t, "the first", left[0].Sentence(),
		"`a.ts:2` has `prefixUrl`, which the plan renames. It is one of 4 such files that the plan does not name.")
}

// withHistory returns a checker of a repository whose commits, the oldest first, change some files.
func withHistory(t *testing.T, commits ...string) check.Checker {
	dir := t.TempDir()
	testkit.Git(t, dir, "init", "--quiet")
	for i, files := range commits {
		for name := range strings.FieldsSeq(files) {
			if err := os.WriteFile(filepath.Join(dir, name), fmt.Appendln(nil, i), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		testkit.Git(t, dir, "add", "--all")
		testkit.Git(t, dir, "commit", "--quiet", "--message", "Change")
	}
	local, err := clone.Open(t.Context(), dir, "")
	if err != nil {
		t.Fatal(err)
	}
	checker := checktest.Checker(t, &txtar.Archive{})
	checker.Commit = local
	return checker
}

func TestWhatUsuallyChangesTogether(t *testing.T) {
	checker := withHistory(t, slices.Concat(
		[]string{"rare.py once.py", "rare.py once.py", "schema.py"},
		slices.Repeat([]string{"schema.py client.ts sometimes.py"}, 5), slices.Repeat([]string{"schema.py client.ts"}, 4),
		slices.Repeat([]string{"all.py a.py b.py c.py d.py"}, 10),
	)...)
	for plan, want := range map[string][]string{
		"Edit `schema.py`.":                             {"`client.ts` changed with `schema.py` in 9 of that file's last 10 commits."},
		"Edit `schema.py`. `client.ts` stays as it is.": nil,
		"Edit `rare.py`.":                               nil,
		"See `schema.py`.":                              nil,
	} {
		var got []string
		for _, left := range checktest.Check(t, checker, plan).Omissions {
			got = append(got, left.Sentence())
		}
		testkit.Equal(t, plan, got, want)
	}
	testkit.Equal(t, "of four companions", len(checktest.Check(t, checker, "Edit `all.py`.").Omissions), omission.MaxLikely)
}

func TestAPlanPastALimitSaysFromWhereItIsNotChecked(t *testing.T) {
	checker := checktest.Checker(t, checktest.Archive(t, "../testdata/shop.txtar"))
	for what, line := range map[string]string{
		"100 names that are to go": "Rename `oldName%d` to `newName`.", "50 claims of who uses something": "`oldName%d` is unused.",
		"100 values": "Raise `LIMIT_%d` from 1 to 2.", "300 commands": "Run `make goal%d`.",
	} {
		var plan strings.Builder
		for i := range 302 {
			fmt.Fprintf(&plan, "- "+line+"\n", i)
		}
		testkit.Contains(t, fmt.Sprint(checktest.Check(t, checker, plan.String()).Report().Diagnostics), "cut short after "+what)
	}
}
