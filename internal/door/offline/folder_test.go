package offline

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const (
	wrongPlan = "# Café discounts\n\nThe price is déjà computed by `Total` (`order/order.go:2-3`).\n\nSee `orders/handler.go:10`.\n"
	rightPlan = "# Café discounts\n\nThe price is déjà computed by `Total` (`order/order.go:14-20`).\n\nSee `order/handler.go:10`.\n"
	twoRight  = "2 citations: 0 errors.\n"
)

// folder is one that a test has made.
type folder struct {
	t   *testing.T
	dir string
}

func newFolder(t *testing.T) folder { return folder{t, t.TempDir()} }

// newShop returns a repository with no commit, and gives the test a home of its own.
func newShop(t *testing.T) folder {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("XDG_CONFIG_HOME", "")
	f := newFolder(t)
	archive, err := txtar.ParseFile("testdata/shop.txtar")
	f.must(err)
	for _, file := range archive.Files {
		f.write(file.Name, string(file.Data))
	}
	f.git("init", "--quiet")
	return f
}

func (f folder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) git(args ...string) string {
	return strings.TrimSpace(testkit.Git(f.t, f.dir, args...))
}

func (f folder) commit() (id string) {
	f.git("add", "--all")
	f.git("commit", "--quiet", "--message", "Work")
	return f.git("rev-parse", "HEAD")
}

func (f folder) clone(options ...string) folder {
	f.git("config", "uploadpack.allowFilter", "true")
	cloned := newFolder(f.t)
	cloned.git(slices.Concat([]string{"clone", "--quiet"}, options, []string{"file://" + f.dir, "."})...)
	return cloned
}

// write returns the file's whole path.
func (f folder) write(name, text string) string {
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o750))
	f.must(os.WriteFile(f.path(name), []byte(text), 0o600))
	return f.path(name)
}

func (f folder) read(name string) string {
	text, err := os.ReadFile(f.path(name))
	f.must(err)
	return string(text)
}

// outcome is how a check ended.
type outcome string

const (
	right      outcome = "right"
	wrong      outcome = "wrong"
	notChecked outcome = "not checked"
)

// says requires an outcome of a request about the folder, and returns the results in a format, followed by any error.
func (f folder) says(want outcome, format Format, request Request) string {
	f.t.Helper()
	request.Repo = f.dir
	results, err := request.Check(f.t.Context())
	var said strings.Builder
	f.must(format.Print(&said, results))
	got := right
	if err != nil {
		got = notChecked
		fmt.Fprint(&said, err)
	} else if slices.ContainsFunc(results, Result.IsWrong) {
		got = wrong
	}
	if got != want {
		f.t.Errorf("%+v is %s, want %s:\n%s", request, got, want, &said)
	}
	return said.String()
}

// about checks a plan that lies outside the folder.
func (f folder) about(want outcome, ref, plan string) string {
	f.t.Helper()
	return f.says(want, Text, Request{Ref: ref, Paths: []string{newFolder(f.t).write("plan.md", plan)}})
}
