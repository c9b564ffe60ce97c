package omission

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/uses"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// locks has the lock files of each manifest.
var locks = map[string][]string{
	"package.json": {"package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"}, "Cargo.toml": {"Cargo.lock"}, "go.mod": {"go.sum"},
	"pyproject.toml": {"uv.lock", "poetry.lock"}, "Gemfile": {"Gemfile.lock"}, "composer.json": {"composer.lock"}, "pubspec.yaml": {"pubspec.lock"},
}

// lockFiles finds that of each planned manifest, beside it or at the top of its workspace.
func (h *hints) lockFiles() {
	for _, c := range slices.Concat(h.edited, h.created) {
		for folder, isFound := path.Dir(c.Path), false; !isFound; folder = path.Dir(folder) {
			isFound = folder == "."
			for _, name := range locks[source.Base(c.Path)] {
				if _, exists := h.tree.Find(path.Join(folder, name)); exists {
					isFound = true
					h.add(Lock, strong, c.At(), citation.Target{Path: path.Join(folder, name)}, "It is the lock file of %s.", citation.Code(c.Path))
				}
			}
		}
	}
}

var testMark = regexp.MustCompile(`^test_|[_-](?:test|tests|spec)$|Tests?$`)

// subjectOf returns what a file is about, which it has in common with its tests.
func subjectOf(file string) string {
	name, _, _ := strings.Cut(source.Base(file), ".")
	if name = testMark.ReplaceAllString(name, ""); isCommonName(name) {
		name = path.Base(path.Dir(strings.Replace(file, "/__tests__/", "/", 1))) + "/" + name
	}
	return strings.ToLower(strings.ReplaceAll(name, "-", "_"))
}

// kinship is how alike the folders of a file and of a test are. It is below 0 if the test's say that it is of something else.
func kinship(file, test string) (score int) {
	if path.Dir(file) == path.Dir(test) {
		return 100
	}
	own := strings.Split(path.Dir(file), "/")
	for folder := range strings.SplitSeq(path.Dir(test), "/") {
		folder = strings.TrimSuffix(testMark.ReplaceAllString(folder, ""), ".")
		switch {
		case slices.Contains([]string{"", "src", "test", "tests", "__tests__", "spec", "unit", "lib"}, folder):
		case slices.Contains(own, folder):
			score += 2
		default:
			score--
		}
	}
	return score
}

// ownTests finds the tests of the planned files. A plan that names other tests has usually chosen where its own go.
func (h *hints) ownTests() {
	namesTests := slices.ContainsFunc(h.Changes, func(c change.Planned) bool { return uses.IsTest(c.Path) })
	tests := map[string][]string{}
	for _, c := range h.edited {
		if claim.IsProgram(c.Path) && !uses.IsTest(c.Path) {
			tests[subjectOf(c.Path)] = nil
		}
	}
	for i := 0; i < len(h.tree) && len(tests) > 0; i++ {
		file := h.tree[i].Path
		if name := source.Base(file); !strings.Contains(name, "est") && !strings.Contains(name, "spec") {
			continue
		}
		if known, isWanted := tests[subjectOf(file)]; isWanted && claim.IsProgram(file) && uses.IsTest(file) {
			tests[subjectOf(file)] = append(known, file)
		}
	}
	for _, c := range h.edited {
		own := slices.DeleteFunc(slices.Clone(tests[subjectOf(c.Path)]), func(test string) bool {
			_, hasOwnSubject := h.tree.Find(path.Join(path.Dir(test), path.Base(c.Path)))
			return !uses.AreAkin(test, c.Path) || hasOwnSubject && path.Dir(test) != path.Dir(c.Path)
		})
		if len(own) == 0 || uses.IsTest(c.Path) {
			continue
		}
		test := slices.MaxFunc(own, func(a, b string) int { return kinship(c.Path, a) - kinship(c.Path, b) })
		weight := weak
		if !namesTests {
			weight = fair
		}
		if kinship(c.Path, test) >= 0 && !slices.ContainsFunc(own, h.Names) {
			h.add(OwnTests, weight, c.At(), citation.Target{Path: test}, "It has the tests of %s.", citation.Code(c.Path))
		}
	}
}
