package source

import (
	"fmt"
	"regexp"
)

// BaseRef is the line of work that a plan starts from and follows. The zero one is the default branch, whatever that is called.
type BaseRef struct {
	// Branch is "" for a pull request from a fork. Pull is 0 unless the plan was started from one.
	Branch string
	Pull   int
	// IsAhead says that the base had commits of its own when the plan was started. Without any, being part of the default branch
	// does not show that it was merged.
	IsAhead bool
}

// IsDefault reports whether the base is the default branch.
func (b BaseRef) IsDefault() bool { return b.Branch == "" && b.Pull == 0 }

// Is reports whether two bases are one line of work, as a branch and its pull request are.
func (b BaseRef) Is(other BaseRef) bool {
	return b.Branch == other.Branch && (b.Branch != "" || b.Pull == other.Pull)
}

var (
	mainlineName = regexp.MustCompile(`(?i)^(?:main|master|trunk|dev|develop|development|next|staging|prod|production)$`)
	releaseName  = regexp.MustCompile(`(?i)^(?:(?:releases?|rel|stable|maint|maintenance|support|lts)(?:/.*|[_-]v?\d.*)?|` +
		`\d+(?:-\d+)+-stable|(?:branch-|v)?\d+(?:\.(?:\d+|x))+(?:-stable|-maintenance)?|v\d+)$`)
)

// IsRelease reports whether the branch is named as those are on which a release is maintained.
func (b BaseRef) IsRelease() bool { return releaseName.MatchString(b.Branch) }

// IsLasting reports whether the branch is named as those are on which a team goes on working, even after a merge into another.
func (b BaseRef) IsLasting() bool { return b.IsRelease() || mainlineName.MatchString(b.Branch) }

// Head is where a base stands.
type Head struct {
	Pin
	// Branch names the line of work that Commit is the head of. For a pull request from a fork, it is OWNER:BRANCH.
	Branch string
	// Base is that line of work. It is not the one that was asked about if that has Ended.
	Base  BaseRef
	Ended Ending
	// Last is the latest commit that is known to have been on the base which was asked about.
	Last ObjectID
	// Onto is the commit that the base's open pull request is for, if it has one.
	Onto ObjectID
}

// EndKind is how a base has ended.
type EndKind string

// The ways to end.
const (
	Merged  EndKind = "merged"
	Deleted EndKind = "deleted"
	Renamed EndKind = "renamed"
	Closed  EndKind = "closed" // a pull request from a fork, without a merge
)

// Ending says that there will be no more work on a base. The zero one says nothing of the kind.
type Ending struct {
	How EndKind `json:"how"`
	// WentTo is the branch that has the work or, if it was not merged, the one that it was meant for.
	WentTo string `json:"wentTo"`
}

// IsSameBranch reports whether the work goes on where it did, if perhaps under another name.
func (e Ending) IsSameBranch() bool { return e.How == "" || e.How == Renamed }

// Sentence tells of the end of a branch, whose name and that of the other are written by quote.
func (e Ending) Sentence(branch string, quote func(string) string) string {
	name, wentTo := quote(Printable(branch, 100)), quote(Printable(e.WentTo, 100))
	switch e.How {
	case Merged:
		return fmt.Sprintf("%s was merged, and its work is now on %s.", name, wentTo)
	case Closed:
		return fmt.Sprintf("The pull request from %s was closed without a merge, so the plan is compared with %s.", name, wentTo)
	case Renamed:
		return fmt.Sprintf("%s was renamed to %s.", name, wentTo)
	case Deleted:
		return fmt.Sprintf("%s was deleted, so the plan is compared with %s.", name, wentTo)
	}
	return ""
}

// Push is GitHub's word that a branch of a repository has moved, or is gone.
type Push struct {
	Repository  int64
	IsToDefault bool
}
