// Package checktest runs the checker on small repositories that are written as txtar archives.
package checktest

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/groundplan/groundplan/internal/check"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/evidence"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// Site is that of every such repository.
var Site = claim.Site{Host: "github.com", Pin: source.Pin{Repository: source.Repository{Owner: "acme", Name: "shop"}, Commit: source.EmptyBlob}}

// withHistory gives a commit one ancestor, 1a2b3c4, and makes a submodule of each file that ends in .submodule.
type withHistory struct {
	evidence.Commit
	tree source.Tree
}

func (w withHistory) Tree() source.Tree { return w.tree }

func (withHistory) HasCommit(_ context.Context, id string) (bool, error) { return id == "1a2b3c4", nil }

// Archive reads a txtar file.
func Archive(t testing.TB, name string) *txtar.Archive {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

// Checker checks against the files of an archive, as a clone on disk.
func Checker(t testing.TB, archive *txtar.Archive) check.Checker {
	t.Helper()
	dir := t.TempDir()
	files, err := txtar.FS(archive)
	if err != nil || os.CopyFS(dir, files) != nil {
		t.Fatal("the repository cannot be written: ", err)
	}
	testkit.Git(t, dir, "init", "--quiet")
	local, err := clone.Open(t.Context(), dir, "")
	if err != nil {
		t.Fatal(err)
	}
	entries := slices.Clone(local.Tree())
	for i, entry := range entries {
		if path, isSubmodule := strings.CutSuffix(entry.Path, ".submodule"); isSubmodule {
			entries[i] = source.Entry{Path: path, Type: source.TypeSubmodule}
		}
	}
	parsers := symbol.NewParsers()
	t.Cleanup(parsers.Close)
	return check.Checker{Commit: withHistory{local, source.NewTree(entries)}, Parsers: parsers, Redactor: local.Redactor, Repository: "shop"}
}

// Check checks a plan of one text. One that is past a limit of Markdown claims nothing.
func Check(t testing.TB, checker check.Checker, text string) check.Result {
	t.Helper()
	plan := &claim.Plan{}
	if parsed, err := doc.Parse(text); err == nil {
		plan.Add(0, parsed, Site)
		plan.AddSteps(0, parsed)
	}
	result, err := checker.Check(context.Background(), plan)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// Case is a plan, and what is expected of it.
type Case struct{ Name, Plan, Want string }

// Cases reads an archive in which each file is a plan, and then perhaps a line "=>" and what is expected.
func Cases(t testing.TB, name string) (cases []Case) {
	t.Helper()
	for _, file := range Archive(t, name).Files {
		plan, want, _ := strings.Cut(string(file.Data), "=>\n")
		cases = append(cases, Case{file.Name, plan, strings.TrimSpace(want)})
	}
	return cases
}
