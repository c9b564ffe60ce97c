package rule

import (
	"regexp"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/evidence"
	"github.com/groundplan/groundplan/internal/check/resolve"
)

// Unchecked is also what is said of a plan whose commit could not be read.
var Unchecked = &Rule{
	ID: "unchecked", Severity: citation.Note, State: citation.Unchecked,
	Doc: "A citation could not be checked. It is in a submodule or a link, is a planning document that may not be committed yet, or is " +
		"a commit that no branch or tag reaches. Or its file was not read, or has a hidden credential where the plan quotes it.",
	Run: func(pass *Pass) {
		for s, finding := range pass.Where(func(s *Subject) bool { return whyUnchecked(s) != "" }) {
			finding.Say("%s", whyUnchecked(s))
		}
	},
}

var planningDocument = regexp.MustCompile(`(?:^|/)(?:plans?|specs|brainstorms|thoughts|research|tickets|ideation|reports|openspec)/.*\.md$|` +
	`\d{4}-?\d\d-?\d\d.*\.md$`)

func whyUnchecked(s *Subject) string {
	switch {
	case s.Meant.Standing == resolve.Untried || s.Facts.IsUnread:
		return "could not be checked."
	case s.Facts.Code.Verdict == evidence.Hidden:
		return "has a credential that is hidden, so the code that is shown cannot be compared."
	case s.Meant.Standing != resolve.Absent:
		return ""
	case s.Commit != "":
		return "is no commit that a branch or tag here reaches. It may have been squashed, or be of another repository."
	case s.IsSubmoduleGuessed:
		return "is not in this commit. It may be within " + s.Submodule + ", which is not read."
	case s.Submodule != "":
		return "is within " + s.Submodule + ", which is not read."
	case claim.IsDocument(s.Path) && planningDocument.MatchString(s.Meant.Path) && s.Form != claim.Permalink:
		return "is not in this commit. It may be a planning document that is not committed yet."
	}
	return ""
}
