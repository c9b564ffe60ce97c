package rule

import (
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/uses"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

var otherUsers = &Rule{
	ID: "other-users", Severity: citation.Error,
	Doc: "The plan says that a definition is unused, or is only called from some places, and other code uses it. Tests do not count.",
	Seeks: func(pass *Pass) (words []string) {
		for _, usage := range pass.usages() {
			words = append(words, usage.Name.Word())
		}
		return words
	},
	Run: func(pass *Pass) {
		const mostNamed = 3
		for _, usage := range pass.usages() {
			definitions, files := pass.Code.Definers(usage.Name), pass.filesAt(usage.Text, usage.Files)
			if len(definitions) > 1 || usage.IsOfItsFile && len(files) > 0 {
				definitions = slices.DeleteFunc(definitions, func(d uses.Definition) bool { return !slices.Contains(files, d.Path) })
			}
			if len(definitions) != 1 || definitions[0].Owner != "" && definitions[0].Parameters == nil { // a field may be only written
				continue
			}
			var places []string
			for _, use := range pass.Code.Of(definitions[0]).Uses {
				place := citation.Target{Path: use.Path, StartLine: use.Line, EndLine: use.Line}.String()
				if pass.contradicts(usage, definitions[0], use) && !slices.Contains(places, place) {
					places = append(places, place)
				}
			}
			if len(places) == 0 {
				continue
			}
			list := citation.CodeList(places[:min(len(places), mostNamed)])
			if len(places) > mostNamed {
				list += " and " + citation.Counted(len(places)-mostNamed, "more place")
			}
			if len(usage.Users)+len(usage.UserFiles) == 0 {
				pass.sayAt(usage.At, "%s is said to be unused, but is used at %s.", citation.Code(usage.Name.String()), list)
			} else {
				pass.sayAt(usage.At, "%s is also used at %s.", citation.Code(usage.Name.String()), list)
			}
		}
	},
}

// maxUsages is how many of a plan's claims of who uses something are held against the commit.
const maxUsages = 50

func (p *Pass) usages() []claim.Usage { return p.Plan.Usages[:min(len(p.Plan.Usages), maxUsages)] }

// contradicts reports whether a use is one that the plan says there is not. Code that the plan takes away is as good as gone.
func (p *Pass) contradicts(usage claim.Usage, d uses.Definition, use uses.Use) bool {
	if use.Role != uses.Calls && use.Role != uses.Refers || uses.IsTest(use.Path) || slices.Contains(use.Within, "tests") || slices.Contains(use.Within, d.Name) {
		return false
	}
	isUser := func(name symbol.Name) bool {
		return slices.Contains(use.Within, name.Word()) || strings.Contains(strings.ToLower(use.Path), strings.ToLower(name.Word()))
	}
	userFiles := p.filesAt(usage.Text, usage.UserFiles)
	isUserFile := func(file string) bool { return use.Path == file || strings.HasPrefix(use.Path, file+"/") }
	isGoing := slices.ContainsFunc(p.Changes, func(c change.Planned) bool {
		return c.Kind == change.Delete && strings.HasPrefix(use.Path+"/", c.Path+"/") || c.Kind == change.Remove && slices.Contains(use.Within, c.Word()) ||
			c.Path == use.Path && usage.IsOfItsFile
	})
	return !slices.ContainsFunc(usage.Users, isUser) && !slices.ContainsFunc(userFiles, isUserFile) && len(userFiles) == len(usage.UserFiles) && !isGoing
}
