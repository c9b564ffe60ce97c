package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// shell is a folder in which a test runs commands as a user would.
type shell struct {
	t     testing.TB
	dir   string
	env   []string
	input string
}

// newShell is in a new repository that has the sample's files, and no commit.
func newShell(t testing.TB) shell {
	s := shell{t: t, dir: t.TempDir(), env: []string{"HOME=" + t.TempDir(), "GROUNDPLAN_LISTEN=broken", "GROUNDPLAN_URL=::"}}
	s.git("init", "--quiet")
	for _, file := range txtar.Parse([]byte(sample)).Files {
		s.write(file.Name, string(file.Data))
	}
	return s
}

func (s shell) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s shell) path(name string) string { return filepath.Join(s.dir, name) }

func (s shell) in(dir string) shell { s.dir = dir; return s }

func (s shell) given(input string) shell { s.input = input; return s }

func (s shell) git(args ...string) string {
	return strings.TrimSpace(testkit.Git(s.t, s.dir, args...))
}

func (s shell) commit() (id string) {
	s.git("add", "--all")
	s.git("commit", "--quiet", "--message", "Work")
	return s.git("rev-parse", "HEAD")
}

func (s shell) write(name, text string) {
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o750))
	s.must(os.WriteFile(s.path(name), []byte(text), 0o600))
}

func (s shell) read(name string) string {
	text, err := os.ReadFile(s.path(name))
	s.must(err)
	return string(text)
}

// run requires an exit status of groundplan, and returns what it printed.
func (s shell) run(status int, args ...string) (stdout, stderr string) {
	s.t.Helper()
	self, err := os.Executable()
	s.must(err)
	var out, complaints strings.Builder
	command := exec.Command(self, args...)
	command.Dir, command.Env = s.dir, append([]string{asCommand + "=1", "PATH=" + os.Getenv("PATH")}, s.env...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(s.input), &out, &complaints
	if err := command.Run(); command.ProcessState.ExitCode() != status {
		s.t.Fatalf("%v: %v, want status %d:\n%s%s", args, err, status, &out, &complaints)
	}
	return out.String(), complaints.String()
}

// says is run for both streams at once.
func (s shell) says(status int, args ...string) string {
	s.t.Helper()
	stdout, stderr := s.run(status, args...)
	return stdout + stderr
}

const (
	wrongPlan = "# Café discounts\n\nThe price is déjà computed by `Total` (`order/order.go:2-3`).\n\nSee `orders/handler.go:10`.\n"
	rightPlan = "# Café discounts\n\nThe price is déjà computed by `Total` (`order/order.go:14-20`).\n\nSee `order/handler.go:10`.\n"
)

func TestCheck(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.write("docs/plan.md", wrongPlan+"\nAgain, `orders/handler.go:10`.\n\nToday `ListenAndServer` blocks.\n\nSee `main.go:1`.")
	testkit.Contains(t, s.in(s.path("order")).says(1, "check", "../docs/plan.md"),
		"../docs/plan.md:3: error: ", "[mismatch]\n", "plan.md:5: error: ", "plan.md:7: error: ", "[missing]\n",
		"plan.md:9: note: `ListenAndServer` is nowhere in the repository. Did you mean `ListenAndServe`?", "3 citations: 3 errors, 1 note.\n")

	var answer struct{ Files []offline.Result }
	s.must(json.Unmarshal([]byte(s.says(1, "check", "--format=json", "docs/plan.md")), &answer))
	testkit.Equal(t, "the true citation", answer.Files[0].Citations[2].State, "verified")
	testkit.Equal(t, "unknown name", answer.Files[0].UnknownNames[0].Name, "ListenAndServer")

	s.write("docs/a,b: 5%.md", "See `order/100%.go:1` and `order/none.go:1`.")
	testkit.Contains(t, s.in(s.path("docs")).says(1, "check", "--format=github", "a,b: 5%.md"),
		"::error file=docs/a%2Cb%3A 5%25.md,line=1,title=missing::`order/none.go:1` ")
}

func TestCheckTakesItsOptions(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.commit()
	s.must(os.Remove(s.path("order/handler.go")))
	testkit.Contains(t, s.given(rightPlan).says(1, "check", "-"), "<stdin>:5: error: ")

	outside := s.in(t.TempDir())
	outside.write("plan.md", wrongPlan)
	testkit.Equal(t, "printed", outside.says(0, "check", "--fix", "plan.md", "--repo", s.dir, "--ref", "main"),
		"Made 2 corrections. 2 citations: 0 errors.\n"+
			"The check looked for what is cited (2 paths, 2 line ranges, 1 name), not at whether the plan is right about it.\n")
	testkit.Contains(t, s.says(2, "check", "absent.md", outside.path("plan.md")), "absent.md: no such file", "plan.md:5: error")
	for want, args := range map[string][]string{
		`expected "<path> ..."`:      {"check"},
		"--format must be one of":    {"check", "--format=xml", "plan.md"},
		"cannot take standard input": {"check", "--fix", "-"},
	} {
		testkit.Contains(t, s.says(2, args...), want)
	}
}
