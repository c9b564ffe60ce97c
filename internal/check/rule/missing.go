package rule

import (
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/resolve"
	"github.com/groundplan/groundplan/internal/repo/source"
)

var missing = &Rule{
	ID: "missing", Severity: citation.Error, State: citation.Missing,
	Doc: "The plan takes a file or a folder for granted that does not exist. A glob that matches nothing counts, and so do lines that a " +
		"successor has marked as deleted. A name that is one letter from a file in the same folder is missing whatever its sentence says, " +
		"unless it is marked as new or may be a name of its own, as a plural or a very short name may.",
	Run: func(pass *Pass) {
		for s, finding := range pass.Where(func(s *Subject) bool { return isAbsent(s) || s.Gone && s.Meant.Standing == resolve.Present }) {
			if isAbsent(s) && !s.Meant.IsGlob {
				finding.Suggestions = pass.Paths.Suggest(s.Meant.Path)
			}
			similar := citation.CodeList(finding.Suggestions)
			switch {
			case !isAbsent(s):
				finding.Say("was deleted before this commit, so its numbers mean nothing here. Cite what replaces it, and drop the note.")
			case s.Meant.IsGlob:
				finding.Say("matches no file.")
			case s.States(claim.Delete) && similar != "":
				finding.Say("does not exist, so it cannot be deleted. Similar, but perhaps to be kept: %s.", similar)
			case s.States(claim.Delete):
				finding.Say("does not exist, so it cannot be deleted.")
			case similar != "":
				finding.Say("does not exist. Similar: %s.", similar)
			default:
				finding.Say("does not exist. If the plan creates it, put (new) after it.")
			}
			if len(finding.Suggestions) == 1 && strings.EqualFold(source.Base(finding.Suggestions[0]), source.Base(s.Path)) {
				finding.Fix = new(citation.At(finding.Suggestions[0], s.Lines))
			}
		}
	},
}
