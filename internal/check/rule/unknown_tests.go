package rule

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/check/command"
	"github.com/groundplan/groundplan/internal/check/resolve"
	"github.com/groundplan/groundplan/internal/check/uses"
	"github.com/groundplan/groundplan/internal/repo/source"
)

var unknownTests = &Rule{
	ID: "unknown-tests", Severity: citation.Error,
	Doc: "A command runs a file, a folder or a test that is not there. It keeps quiet if the plan names that anywhere but in a command, " +
		"or writes tests and names no file of them, and of a test's name also if the plan changes the tests around it.",
	Run: func(pass *Pass) {
		if pass.Plan.HasUnnamedTests && !slices.ContainsFunc(pass.Changes, func(c change.Planned) bool { return uses.IsTest(c.Path) }) {
			return
		}
		for _, need := range pass.needs() {
			switch need.Kind {
			case command.TestPath, command.TestPart:
				if len(pass.testsAt(need, need.Name)) == 0 && !pass.mayWrite(need.Name) && !pass.mayBeUnseen(need.Name) {
					pass.sayAt(need.at, "%s", pass.explainAbsentTests(need))
				}
			case command.TestName:
				files := pass.testsAt(need, need.Path)
				mayHave := func(file string) bool { return !pass.Code.Lacks(file, need.Name) || pass.changes(file) }
				if len(files) > 0 && !slices.ContainsFunc(files, mayHave) && !pass.mayAddTest(need.Name) {
					names, _ := pass.Code.Functions(files[0])
					pass.sayAt(need.at, "%s has no test %s.%s", citation.Code(files[0]), citation.Code(need.Name), pass.similarIn(files[0], need.Name, names))
				}
			case command.GoTests:
				if pass.matchesNoGoTest(need) {
					pass.sayAt(need.at, "No test in %s matches %s, so the command would pass without running any.",
						citation.Code(need.Path), citation.Code(need.Name))
				}
			default:
			}
		}
	},
}

// testsAt returns the paths that a command's argument may mean.
func (p *Pass) testsAt(n need, written string) (paths []string) {
	const enough = 5
	folders := p.foldersOf(n)
	if n.Kind == command.TestPart || len(folders) == 0 {
		written = strings.TrimLeft(strings.ReplaceAll(written, "../", ""), "/")
		for _, entry := range p.Paths.Tree {
			hasMoreFolders := strings.HasSuffix(written, "/"+entry.Path) && strings.Contains(entry.Path, "/")
			isMeant := entry.Path == written || strings.HasSuffix(entry.Path, "/"+written) || hasMoreFolders
			if (isMeant || n.Kind == command.TestPart && strings.Contains(entry.Path, written)) && len(paths) < enough {
				paths = append(paths, entry.Path)
			}
		}
		return paths
	}
	for _, folder := range folders {
		if joined := path.Join(folder, written); p.Paths.Has(joined) || joined == "." {
			paths = append(paths, joined)
		}
	}
	return paths
}

// mayWrite reports whether the plan names a test's file or folder outside its commands, and so may create it.
func (p *Pass) mayWrite(written string) bool {
	name := strings.Trim(source.Base(written), ".")
	stem, _, _ := strings.Cut(name, ".")
	isNamed := func(s Subject) bool {
		return s.Form != claim.InCommand && s.Meant.Standing != resolve.Present && strings.Contains(s.Path+"/", name)
	}
	isChanged := func(c change.Planned) bool {
		return !c.Exists && strings.Contains(c.Path, name) || strings.Contains(c.To, name)
	}
	isDrawn := slices.ContainsFunc(slices.Collect(maps.Keys(p.Plan.Drawn)), func(drawn string) bool { return strings.Contains(drawn, name) })
	return slices.ContainsFunc(p.Subjects, isNamed) || slices.ContainsFunc(p.Changes, isChanged) || isDrawn || p.mayAddTest(stem) && !p.Paths.HasNamesake(written)
}

// mayAddTest reports whether the plan has a name in a code span or a listing.
func (p *Pass) mayAddTest(name string) bool {
	return p.Plan.Uses[name] > 0 || slices.ContainsFunc(p.Plan.Listings, func(l claim.Listing) bool { return strings.Contains(l.Code, name) })
}

// changes reports whether the plan may change a file.
func (p *Pass) changes(file string) bool {
	return slices.ContainsFunc(p.Changes, func(c change.Planned) bool { return c.Path == file })
}

func (p *Pass) explainAbsentTests(n need) string {
	name := strings.Trim(n.Name, "/.")
	message := "There are no tests at " + citation.Code(name)
	if folders := p.foldersOf(n); len(folders) > 0 && n.Kind == command.TestPath && folders[0] != "." {
		message += " in " + citation.Code(folders[0])
	}
	if similar := p.Paths.Suggest(name); len(similar) > 0 {
		return message + ". Similar: " + citation.CodeList(similar) + "."
	}
	return message + ". If the plan creates them, name their file, and put (new) after it."
}

// similarIn names what a file has that is like a name. Only what may be shown counts.
func (p *Pass) similarIn(file, name string, names []string) string {
	const most = 3
	text := p.Text(file)
	similar := slices.DeleteFunc(similarNames(name, names), func(other string) bool {
		isOnlyAnotherTest := !slices.ContainsFunc(code.Parts(other), func(part string) bool { return part != "test" && slices.Contains(code.Parts(name), part) })
		return !strings.Contains(text, other) || isOnlyAnotherTest && !resolve.IsTypoOf(name, other)
	})
	if len(similar) == 0 {
		return ""
	}
	return " Similar: " + citation.CodeList(similar[:min(len(similar), most)]) + "."
}

func (p *Pass) matchesNoGoTest(n need) bool {
	const mostFiles = 200
	pattern, err := regexp.Compile(n.Name)
	folders := p.testsAt(n, n.Path)
	if n.Path == "." && len(n.Folders) == 0 {
		folders = []string{"."}
	}
	if err != nil || len(folders) != 1 {
		return false
	}
	folder := strings.TrimPrefix(folders[0], ".")
	isInside := func(path string) bool { return folder == "" || strings.HasPrefix(path, folder+"/") }
	var files []string
	for _, entry := range p.Paths.Tree.Below(folder) {
		if strings.HasSuffix(entry.Path, "_test.go") {
			files = append(files, entry.Path)
		}
	}
	addsTests := slices.ContainsFunc(p.Changes, func(c change.Planned) bool {
		return isInside(c.Path) && (uses.IsTest(c.Path) || c.Kind == change.Create)
	})
	isWritten := slices.ContainsFunc(p.Plan.Listings, func(l claim.Listing) bool { return l.IsTest }) ||
		slices.ContainsFunc(slices.Collect(maps.Keys(p.Plan.Uses)), pattern.MatchString)
	if addsTests || isWritten || p.Plan.HasUnnamedTests {
		return false
	}
	if len(files) > mostFiles {
		p.skip(n.at, "%s was not looked for, since there are over %d files of tests.", citation.Code(n.Name), mostFiles)
		return false
	}
	p.Code.Load(files...)
	return !slices.ContainsFunc(files, func(file string) bool {
		names, isRead := p.Code.Functions(file)
		return !isRead || slices.ContainsFunc(names, pattern.MatchString)
	})
}

// mayBeUnseen reports whether some tests may be there although the tree does not have their path.
func (p *Pass) mayBeUnseen(written string) bool {
	return p.HasSubmodules || p.Paths.IsIgnored(written) || p.isCargoTarget(written)
}

// isCargoTarget reports whether some Cargo.toml gives a name to a test, whose file may then have any.
func (p *Pass) isCargoTarget(written string) bool {
	name, isOfCargo := strings.CutPrefix(written, "tests/")
	isManifest := func(file string) bool { return source.Base(file) == "Cargo.toml" }
	return isOfCargo && path.Ext(name) == "" && slices.ContainsFunc(p.Code.Holders(strings.Split(name, "-")[0]), isManifest)
}
