package verify

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
)

// manifests gives, for each lock file, the files whose change rewrites it.
var manifests = map[string][]string{
	"go.sum": {"go.mod"}, "go.work.sum": {"go.work", "go.mod"},
	"package-lock.json": {"package.json"}, "npm-shrinkwrap.json": {"package.json"}, "yarn.lock": {"package.json"},
	"pnpm-lock.yaml": {"package.json", "pnpm-workspace.yaml"}, "bun.lock": {"package.json"}, "bun.lockb": {"package.json"},
	"deno.lock": {"deno.json", "deno.jsonc"}, "Cargo.lock": {"Cargo.toml"}, "Gemfile.lock": {"Gemfile"}, "composer.lock": {"composer.json"},
	"poetry.lock": {"pyproject.toml"}, "uv.lock": {"pyproject.toml"}, "pdm.lock": {"pyproject.toml"}, "Pipfile.lock": {"Pipfile"},
	"gradle.lockfile": {"build.gradle", "build.gradle.kts"}, "mix.lock": {"mix.exs"}, "pubspec.lock": {"pubspec.yaml"},
	"Podfile.lock": {"Podfile"}, "Package.resolved": {"Package.swift"}, "flake.lock": {"flake.nix"},
}

// company knows which other files go with the planned ones that changed.
type company struct {
	// stems are their names without extensions, folders their folders, and namesBelow each name in every folder above it.
	stems, folders, namesBelow map[string]bool
	// deleted has the paths of those that are gone, and deletedSubjects the same as subjectOf gives them.
	deleted, deletedSubjects map[string]bool
}

func newCompany() company {
	return company{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
}

func (c company) add(change gitdata.Change) {
	file := change.Path()
	c.stems[stemOf(file)], c.folders[path.Dir(file)] = true, true
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		c.namesBelow[path.Join(dir, path.Base(file))] = true
	}
	if change.New.Path == "" {
		c.deleted[file], c.deletedSubjects[subjectOf(file)] = true, true
	}
}

// includes reports whether a change is to the lock file of a planned manifest, or to a test that is named after a planned file or
// stands beside one. Removing either takes more: the very file that it belongs to must be deleted too.
func (c company) includes(change gitdata.Change) bool {
	file, dir := change.Path(), path.Dir(change.Path())
	if removesTest(change) {
		return change.New.Path == "" && c.deletedSubjects[subjectOf(file)]
	}
	owners := c.namesBelow
	if change.New.Path == "" {
		owners = c.deleted
	}
	for _, manifest := range manifests[path.Base(file)] {
		if owners[path.Join(dir, manifest)] {
			return true
		}
	}
	return isTest(file) && (c.stems[stemOf(file)] || c.folders[dir] || path.Base(dir) == "__tests__" && c.folders[path.Dir(dir)])
}

func isTest(file string) bool { return filekind.OfPath(file) == filekind.Test }

// setAside matches the names by which people keep a test from running, and Go's tools from seeing it.
var setAside = regexp.MustCompile(`(?i)(?:^|/)[._][^/_][^/]*$|(?:\.(?:bak|old|orig|off|disabled|skip|ignore)|~)$`)

// removesTest reports whether a change deletes a test, or gives it a name under which it does not run.
func removesTest(change gitdata.Change) bool {
	before, after := change.Old.Path, change.New.Path
	return isTest(before) && (!isTest(after) || setAside.MatchString(after) && !setAside.MatchString(before))
}

// treeFolders only part the tests from the code, as in src/main/java and src/test/java, or app/models and spec/models.
var treeFolders = []string{"test", "tests", "__tests__", "spec", "src", "main", "app", "lib"}

// subjectOf is the same for a file and for its own test, whether that stands beside it or in a tree of tests that mirrors it.
func subjectOf(file string) string {
	folders := slices.DeleteFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool { return slices.Contains(treeFolders, folder) })
	return path.Join(append(folders, stemOf(file))...)
}

var testMark = regexp.MustCompile(`^tests?_|_(?:tests?|spec)$|(?:Tests?|Spec)$`)

func stemOf(file string) string {
	stem, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file), "."), ".")
	return strings.ToLower(strings.TrimLeft(testMark.ReplaceAllString(stem, ""), "_"))
}
