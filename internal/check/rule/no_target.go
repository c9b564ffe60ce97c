package rule

import (
	"path"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/check/command"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/check/resolve"
	"github.com/groundplan/groundplan/internal/check/uses"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

var noTarget = &Rule{
	ID: "no-target", Severity: citation.Error,
	Doc: "A command runs a `make`, `just` or Task target, a package script or a tox environment that does not exist. `cd` is followed. " +
		"Without one, a target anywhere in the repository will do. It keeps quiet if the plan adds the target, or may.",
	Run: func(pass *Pass) {
		manifests := manifests{Pass: pass, all: map[*command.Manifest][]string{}, declared: map[string]command.Declared{}}
		for _, need := range pass.needs() {
			if need.Kind != command.Target {
				continue
			}
			files, isKnown := manifests.filesFor(need)
			isDeclared := func(file string) bool { return manifests.read(need.Manifest, file).Has(need.Name) }
			if !isKnown || slices.ContainsFunc(files, isDeclared) || pass.mayDeclare(need) {
				continue
			}
			pass.sayAt(need.at, "%s", manifests.explain(need, files))
		}
	},
}

// manifests reads each file that declares targets once.
type manifests struct {
	*Pass
	all      map[*command.Manifest][]string
	declared map[string]command.Declared
}

// maxManifests is the most files of one kind that a repository may have for a target to be looked for in all of them.
const maxManifests = 100

// filesFor returns those that a command may read, unless that cannot be told.
func (m manifests) filesFor(need need) (files []string, isKnown bool) {
	all, isListed := m.all[need.Manifest]
	if !isListed {
		for _, entry := range m.Paths.Tree {
			if slices.Contains(need.Manifest.Files, source.Base(entry.Path)) && filekind.OfPath(entry.Path) != filekind.Derived {
				all = append(all, entry.Path)
			}
		}
		slices.SortStableFunc(all, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
		m.all[need.Manifest] = all
	}
	for _, folder := range m.foldersOf(need) {
		for ; ; folder = path.Dir(folder) {
			here := slices.DeleteFunc(slices.Clone(all), func(file string) bool { return path.Dir(file) != folder })
			if files = append(files, here...); len(here) > 0 || folder == "." || !need.Manifest.IsFoundAbove {
				break
			}
		}
	}
	if len(need.Folders) == 0 && len(all) > 0 && (len(all) == 1 || !strings.Contains(all[0], "/")) {
		files = all
	}
	if len(files) > maxManifests {
		m.skip(need.at, "%s was not looked for, since over %d files may declare it. Say with `cd` where it runs.", citation.Code(need.Name), maxManifests)
		return nil, false
	}
	m.Load(files...)
	return files, len(files) > 0 && !m.HasSubmodules
}

func (m manifests) read(kind *command.Manifest, file string) command.Declared {
	if _, isRead := m.declared[file]; !isRead {
		m.declared[file] = kind.Read(m.Text(file))
	}
	return m.declared[file]
}

func (m manifests) explain(need need, files []string) string {
	const mostNear = 3
	file := files[max(0, slices.IndexFunc(files, func(file string) bool { return len(m.read(need.Manifest, file).Names) > 0 }))]
	message := citation.Code(file) + " has no " + need.Manifest.Noun + " " + citation.Code(need.Name) + "."
	for _, other := range m.all[need.Manifest][:min(len(m.all[need.Manifest]), maxManifests)] {
		if slices.Contains(m.read(need.Manifest, other).Names, need.Name) {
			return message + " It is in " + citation.Code(other) + "."
		}
	}
	if near := similarNames(need.Name, m.read(need.Manifest, file).Names); len(near) > 0 {
		return message + " Similar: " + citation.CodeList(near[:min(len(near), mostNear)]) + "."
	}
	return message
}

// similarNames returns those that share a word with a name, or are a slip away from it.
func similarNames(name string, names []string) (similar []string) {
	parts := code.Parts(name)
	for _, other := range names {
		isShared := slices.ContainsFunc(code.Parts(other), func(part string) bool { return slices.Contains(parts, part) })
		if (isShared || resolve.IsTypoOf(name, other)) && !slices.Contains(similar, other) {
			similar = append(similar, other)
		}
	}
	slices.SortStableFunc(similar, func(a, b string) int { return edlib.LevenshteinDistance(name, a) - edlib.LevenshteinDistance(name, b) })
	return similar
}

// mayDeclare reports whether the plan may bring in a target: it writes its declaration, says that it adds the command, creates a
// manifest or a file that is named like the target, or speaks both of such a manifest and of its targets.
func (p *Pass) mayDeclare(need need) bool {
	text, parts := p.wholeText(), code.Parts(need.Name)
	has := func(part string) bool { return strings.Contains(text, part) }
	name := need.Name
	declarations := []string{`"` + name + `":`, "\n" + name + ":", " " + name + ":\n", "testenv:" + name, "`" + name + "`", "`" + name + ":"}
	isCreated := func(c change.Planned) bool {
		isNamedLike := len(parts) > 1 && !uses.IsTest(c.Path) && slices.Contains(code.Parts(c.Path), parts[len(parts)-1])
		return !c.Exists && c.IsOfFile() && (slices.Contains(need.Manifest.Files, source.Base(c.Path)) || isNamedLike)
	}
	return slices.ContainsFunc(declarations, has) || slices.ContainsFunc(p.Changes, isCreated) ||
		slices.ContainsFunc(need.Manifest.Files, has) && (has(need.Manifest.Noun) || p.isListedAlone(need.Manifest.Files)) ||
		slices.ContainsFunc(p.Plan.Made, func(made string) bool { return symbol.Occurs([]byte(made), need.Name) })
}

// isListedAlone reports whether the plan changes a file of some names without saying how, or says that it adds something to it.
func (p *Pass) isListedAlone(names []string) bool {
	return slices.ContainsFunc(p.Subjects, func(s Subject) bool {
		isUnexplained := !s.Sentence.Is(lang.Other) || s.Sentence.Is(lang.Makes)
		return slices.Contains(names, source.Base(s.Path)) && s.Intent != claim.Evidence && isUnexplained
	})
}
