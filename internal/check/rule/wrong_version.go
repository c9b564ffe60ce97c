package rule

import (
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/setting"
	"github.com/groundplan/groundplan/internal/repo/filekind"
)

var wrongVersion = &Rule{
	ID: "wrong-version", Severity: citation.Error,
	Doc: "The plan says which version of a dependency is in use, or upgrades it from one, and no manifest allows that version. It reads " +
		"those of npm, Go, Cargo, Python, Bundler, Composer and Dart.",
	Run: func(pass *Pass) {
		if len(pass.values()) == 0 {
			return
		}
		var files []string
		for _, entry := range pass.Paths.Tree {
			if setting.IsManifest(entry.Path) && filekind.OfPath(entry.Path) != filekind.Derived {
				files = append(files, entry.Path)
			}
		}
		if len(files) > maxManifests {
			for _, value := range pass.values() {
				if isOfDependency(value) && strings.Contains(value.Is, ".") { // a bare number is seldom a version
					pass.skip(value.At, "The version of %s was not checked, since there are over %d manifests.", citation.Code(value.Name), maxManifests)
				}
			}
			return
		}
		pass.Load(files...)
		for _, value := range pass.values() {
			var first citation.Target
			var all []setting.Requirement
			for i := 0; i < len(files) && isOfDependency(value); i++ {
				if all = append(all, setting.Requirements(files[i], pass.Text(files[i]), value.Name)...); first.Path == "" && len(all) > 0 {
					first = citation.Target{Path: files[i], StartLine: all[0].Line, EndLine: all[0].Line}
				}
			}
			isAllowed := slices.ContainsFunc(all, func(r setting.Requirement) bool { return r.Allows(value.Is) })
			if len(all) > 0 && !isAllowed && !pass.isSaid(value.At) && !pass.sets(value) {
				pass.sayAt(value.At, "%s has %s at %s, not %s.", citation.Code(first.String()), citation.Code(value.Name), citation.Code(all[0].Written),
					citation.Code(value.Is))
			}
		}
	},
}

// isOfDependency reports whether a value may be the version of a dependency.
func isOfDependency(value claim.Value) bool {
	return setting.IsVersion(value.Is) && value.Name != "version"
}
