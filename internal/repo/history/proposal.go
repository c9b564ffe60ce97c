package history

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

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

// PullRequest is what plans need to know of one. Its Head is "" if there is no such pull request.
type PullRequest struct {
	Number     int
	Base, Head source.ObjectID
	// Branch is the repository's own that it comes from. For one from a fork, ForkBranch is OWNER:BRANCH, if GitHub still knows that.
	Branch, ForkBranch string
	BaseBranch         string
	IsOpen             bool
	MergedAt           time.Time
	// Description is left out of lists. From GitHub, neither it nor the title is redacted.
	Title, Description string
}

// IsMerged reports whether it was.
func (p PullRequest) IsMerged() bool { return !p.MergedAt.IsZero() }

// Label names where it comes from.
func (p PullRequest) Label() string { return cmp.Or(p.Branch, p.ForkBranch, fmt.Sprint("#", p.Number)) }

// OpenPulls returns the repository's latest open pull requests, with titles that are fit to show.
func (s *Service) OpenPulls(ctx context.Context, access source.Access) ([]PullRequest, error) {
	pulls, err := s.GitHub.OpenPulls(ctx, access)
	pulls = slices.Clone(pulls) // the list may be a remembered one
	for i := range pulls {
		pulls[i].Title = s.prose(pulls[i].Title)
	}
	return pulls, err
}

// Origin is why some work is taken from the commit that it is.
type Origin int

// The origins.
const (
	// Fork is where the work left the branch that it is for.
	Fork Origin = iota
	// PlanCommit is where it left the plan's commit, since that branch has all of the work already.
	PlanCommit
	// PlanBase is where it left the plan's base, whose earlier commits it brings along but does not answer for.
	PlanBase
	// BeforePlan is Fork for work that was all done before the plan was pinned on it.
	BeforePlan
)

// Work is what a proposal changed.
type Work struct {
	// Proposal is as it was understood.
	Proposal
	Base, Head source.ObjectID
	Origin     Origin
	Changes    []gitdata.Change
	// Earlier counts the files that it proposes to change only because the plan's base had.
	Earlier int
	// Title and Description are a pull request's. Only the title is fit to show.
	Title, Description string
}

// Footing is a plan's base, and where that stands. The zero one is the default branch.
type Footing struct {
	Base source.BaseRef
	Now  source.Head
}

// Proposed returns what a proposal changed for a plan at the access's commit. A ref is for the plan's base. Renames with edits are
// looked for among the wanted paths.
func (s *Service) Proposed(ctx context.Context, access source.Access, proposal Proposal, on Footing, wanted func(path string) bool) (Work, error) {
	ref, err := CheckRef("ref", proposal.Ref)
	if err != nil {
		return Work{}, err
	}
	if (proposal.Pull == 0) == (ref == "") {
		return Work{}, source.BadArgument("pull", "Give either the number of a pull request or a ref.")
	}
	work := Work{Proposal: Proposal{Pull: proposal.Pull, Ref: ref}}
	onto, isBase, err := s.findHead(ctx, access, &work, on, proposal.MayBeBranch)
	if err != nil {
		return Work{}, err
	}
	fork, err := s.GitHub.MergeBase(ctx, access, onto, work.Head)
	if err != nil {
		return Work{}, err
	}
	switch {
	case fork == work.Head || fork == "":
		if fork != "" {
			work.Origin = PlanCommit
		}
		work.Base, err = s.GitHub.MergeBase(ctx, access, access.Commit, work.Head)
		work.Base = cmp.Or(work.Base, access.Commit)
	case on.Base.IsDefault():
		work.Base = fork
	default:
		work.Base, work.Origin, err = s.startOn(ctx, access, on, isBase, fork, work.Head)
	}
	if err != nil {
		return Work{}, err
	}
	view := s.Data.View(access)
	work.Changes, err = view.Changes(ctx, work.Base, work.Head)
	if err == nil && work.Origin == PlanBase {
		err = work.leaveOutEarlier(ctx, view, fork, access.Commit, wanted)
	}
	if err == nil {
		work.Changes, _, err = view.FindRenames(ctx, work.Changes, wanted)
	}
	return work, err
}

// leaveOutEarlier keeps the changes that are both proposed since the fork, and made since the plan's commit.
func (w *Work) leaveOutEarlier(ctx context.Context, view *gitdata.View, fork, pinned source.ObjectID, wanted func(path string) bool) error {
	proposed, err := view.Changes(ctx, fork, w.Head)
	if err != nil {
		return err
	}
	w.Changes = gitdata.Among(w.Changes, proposed, wanted)
	if w.Base == pinned && gitdata.IsAllEarlier(w.Changes, proposed, wanted) {
		w.Base, w.Origin, w.Changes = fork, BeforePlan, proposed
		return nil
	}
	if w.Base != pinned { // a squash has brought the base's commits under other ids
		sincePinned, err := view.Changes(ctx, pinned, w.Head)
		if err != nil {
			return err
		}
		w.Changes = gitdata.Among(w.Changes, sincePinned, wanted)
	}
	w.Earlier = max(0, len(proposed)-len(w.Changes))
	return nil
}

// startOn returns where some work begins whose plan is not on the default branch: at its fork, unless commits of the plan's base
// come after that. isBase says that the work goes on in that base itself.
func (s *Service) startOn(
	ctx context.Context, access source.Access, on Footing, isBase bool, fork, head source.ObjectID,
) (source.ObjectID, Origin, error) {
	start, err := access.Commit, error(nil)
	if !isBase {
		start, err = s.GitHub.MergeBase(ctx, access, on.Now.Last, head)
	}
	if !isBase && start == head { // the base has taken the work in
		start, err = s.GitHub.MergeBase(ctx, access, access.Commit, head)
	}
	if err != nil || start == "" || start == fork {
		return fork, Fork, err
	}
	common, err := s.GitHub.MergeBase(ctx, access, start, fork)
	if common == start || common == "" {
		return fork, Fork, err
	}
	return start, PlanBase, err
}

// findHead sets the work's head. It returns that of the branch which the work is for, and whether the work is the plan's base itself.
func (s *Service) findHead(
	ctx context.Context, access source.Access, work *Work, on Footing, mayBeBranch bool,
) (onto source.ObjectID, isBase bool, err error) {
	if mayBeBranch {
		if work.Head, err = s.GitHub.RefCommit(ctx, access, Branch, strconv.Itoa(work.Pull)); work.Head != "" {
			work.Proposal = Proposal{Ref: strconv.Itoa(work.Pull)}
		}
	}
	switch {
	case err != nil:
		return "", false, err
	case work.Pull != 0:
		pull, err := s.GitHub.Pull(ctx, access, work.Pull)
		work.Head, work.Title, work.Description = pull.Head, s.prose(pull.Title), pull.Description
		if err == nil && work.Head == "" {
			err = source.Refuse(source.NotFound, "The repository has no pull request %d.", work.Pull)
		}
		from := source.BaseRef{Branch: pull.Branch, Pull: work.Pull}
		return pull.Base, on.Base.Is(from) || on.Now.Ended.How == source.Renamed && on.Now.Base.Is(from), err
	case work.Head == "":
		if work.Head, err = s.Resolve(ctx, access, "ref", work.Ref); err != nil {
			return "", false, err
		}
	}
	// Others work on a lasting branch too, so what it has gained is not one change.
	isBase = !on.Base.IsDefault() && !on.Base.IsLasting() && work.Head == on.Now.Last
	if isBase && on.Now.Ended.IsSameBranch() {
		onto = on.Now.Onto
	} else {
		onto = on.Now.Commit
	}
	if onto == "" {
		onto, err = s.GitHub.ExpandCommit(ctx, access, "HEAD")
	}
	return onto, isBase, err
}

// DiffersAt reports whether any of some files or folders differs between another commit and the access's.
func (s *Service) DiffersAt(ctx context.Context, access source.Access, other source.ObjectID, paths []string) (bool, error) {
	return s.Data.View(access).DiffersAt(ctx, other, access.Commit, paths)
}
