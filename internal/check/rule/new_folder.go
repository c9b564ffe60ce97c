package rule

import (
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/resolve"
)

var newFolder = &Rule{
	ID: "new-folder", Severity: citation.Warning,
	Doc: "A new file is in a folder that does not exist, and whose name is one letter from one that does.",
	Run: func(pass *Pass) {
		isInTypo := func(s *Subject) bool {
			return s.Meant.Standing == resolve.Planned && pass.Paths.FolderMeant(s.Meant.Path) != ""
		}
		for s, finding := range pass.Where(isInTypo) {
			finding.Suggestions = []string{pass.Paths.FolderMeant(s.Meant.Path)}
			finding.Say("is in a folder that does not exist. Did you mean %s?", citation.CodeList(finding.Suggestions))
		}
	},
}
