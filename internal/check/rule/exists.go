package rule

import (
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/resolve"
)

var exists = &Rule{
	ID: "exists", Severity: citation.Error, State: citation.Exists,
	Doc: "A file that the plan creates is there already. Whoever follows the plan would overwrite it.",
	Run: func(pass *Pass) {
		isThere := func(s *Subject) bool {
			isSurelyMeant := s.Naming == claim.Named && !s.Meant.IsGlob && !s.Meant.IsShort && !s.HasLines()
			return s.States(claim.New) && s.Meant.Standing == resolve.Present && isSurelyMeant && !pass.Paths.IsFolder(s.Meant.Path) &&
				!pass.Paths.IsOwn(s.Meant.Path)
		}
		for s, finding := range pass.Where(isThere) {
			finding.Say("is marked as new, but exists already")
			if s.Meant.Path != s.Path {
				finding.Say(" as %s", citation.Code(s.Meant.Path))
			}
			finding.Say(". Mark it (edit), or choose another name.")
		}
	},
}
