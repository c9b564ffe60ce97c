package history

import (
	"cmp"
	"context"
	"regexp"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Proposal is a pull request or a ref. Exactly one is set.
type Proposal struct {
	Pull int
	Ref  string
	// MayBeBranch says that Pull was typed as a bare number, so that a branch of that name is meant if there is one.
	MayBeBranch bool
}

var pullRequest = regexp.MustCompile(`^(?:#|https?://\S+/pull/)?([1-9]\d{0,8})(?:[/?#]\S*)?$`)

// ParseProposal reads what a person typed: a pull request's number or address, or else a ref.
func ParseProposal(text string) Proposal {
	text = strings.TrimSpace(text)
	// A ref may start with digits, as in 12/fix, so only an address may go on after the number.
	if match := pullRequest.FindStringSubmatch(text); match != nil &&
		(strings.Contains(text, "://") || strings.TrimPrefix(text, "#") == match[1]) {
		number, _ := strconv.Atoi(match[1])
		return Proposal{Pull: number, MayBeBranch: text == match[1]}
	}
	return Proposal{Ref: text}
}

// PullRequest is the commits of one, and its description. Its Head is "" if there is no such pull request.
type PullRequest struct {
	Base, Head  source.ObjectID
	Description string
}

// Work is what a proposal changed.
type Work struct {
	// Proposal is as it was understood.
	Proposal
	Base, Head source.ObjectID
	// IsOnBase says that the branch which it is for has its head already, so that Base was found from the access's commit.
	IsOnBase bool
	Changes  []gitdata.Change
	// Description is a pull request's.
	Description string
}

// Proposed returns what a proposal changed since it left the branch that it is for. A ref that the
// default branch already has is taken from the access's commit instead. Renames with edits are
// looked for among the wanted paths.
func (s *Service) Proposed(ctx context.Context, access source.Access, proposal Proposal, wanted func(path string) bool) (Work, error) {
	ref, err := CheckRef("ref", proposal.Ref)
	if err != nil {
		return Work{}, err
	}
	if (proposal.Pull == 0) == (ref == "") {
		return Work{}, source.BadArgument("pull", "Give either the number of a pull request or a ref.")
	}
	work := Work{Proposal: Proposal{Pull: proposal.Pull, Ref: ref}}
	onto, err := s.findHead(ctx, access, &work, proposal.MayBeBranch)
	if err == nil && onto != "" {
		work.Base, err = s.GitHub.MergeBase(ctx, access, onto, work.Head)
	}
	if work.IsOnBase = work.Base == work.Head; err == nil && (work.IsOnBase || work.Base == "") {
		work.Base, err = s.GitHub.MergeBase(ctx, access, access.Commit, work.Head)
	}
	if err != nil {
		return Work{}, err
	}
	work.Base = cmp.Or(work.Base, access.Commit)
	view := s.Data.View(access)
	changes, err := view.Changes(ctx, work.Base, work.Head)
	if err == nil {
		work.Changes, _, err = view.FindRenames(ctx, changes, wanted)
	}
	return work, err
}

// findHead sets the work's head, and returns that of the branch which it is for.
func (s *Service) findHead(ctx context.Context, access source.Access, work *Work, mayBeBranch bool) (onto source.ObjectID, err error) {
	if mayBeBranch {
		if work.Head, err = s.GitHub.RefCommit(ctx, access, Branch, strconv.Itoa(work.Pull)); work.Head != "" {
			work.Proposal = Proposal{Ref: strconv.Itoa(work.Pull)}
		}
	}
	switch {
	case err != nil:
		return "", err
	case work.Pull != 0:
		pull, err := s.GitHub.Pull(ctx, access, work.Pull)
		if work.Head, work.Description = pull.Head, pull.Description; err == nil && work.Head == "" {
			err = source.Refuse(source.NotFound, "The repository has no pull request %d.", work.Pull)
		}
		return pull.Base, err
	case work.Head == "":
		if work.Head, err = s.Resolve(ctx, access, "ref", work.Ref); err != nil {
			return "", err
		}
	}
	return s.GitHub.ExpandCommit(ctx, access, "HEAD")
}

// DiffersAt reports whether any of some files or folders differs between another commit and the access's.
func (s *Service) DiffersAt(ctx context.Context, access source.Access, other source.ObjectID, paths []string) (bool, error) {
	return s.Data.View(access).DiffersAt(ctx, other, access.Commit, paths)
}
