package rule

import (
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/evidence"
	"github.com/groundplan/groundplan/internal/check/resolve"
)

// Unchecked is also what is said of a plan whose commit could not be read.
var Unchecked = &Rule{
	ID: "unchecked", Severity: citation.Note, State: citation.Unchecked,
	Doc: "A citation could not be checked. It is in a submodule or a link, or is a commit that no branch or tag reaches. " +
		"Or its file was not read, or has a hidden credential where the plan quotes it.",
	Run: func(pass *Pass) {
		for s, finding := range pass.Where(func(s *Subject) bool { return whyUnchecked(pass, s) != "" }) {
			finding.Say("%s", whyUnchecked(pass, s))
		}
	},
}

func whyUnchecked(pass *Pass, s *Subject) string {
	switch {
	case s.Facts.IsUnread && pass.Unfetched > 0:
		return "could not be checked, since this partial clone has not fetched the file."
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
	}
	return ""
}
