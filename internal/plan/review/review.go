// Package review holds the rules by which colleagues comment on a plan and approve it. It does no I/O.
package review

import (
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/plan/step"
)

// MaxReviewsEach is how many reviews one account may leave on one plan.
const MaxReviewsEach = 100

// Verdict is what a reviewer decides.
type Verdict string

// The verdicts.
const (
	Approve        Verdict = "approve"
	RequestChanges Verdict = "request-changes"
)

// Weight says what a review does to its plan's status. It is settled when the review is given.
type Weight string

// The weights.
const (
	// Counts is a colleague's who is named or can push, and did not write the revision.
	Counts Weight = "counts"
	// Self is the owner's, on a plan that is not shared.
	Self Weight = "self"
	// Advisory is any other. It is shown, and changes nothing.
	Advisory Weight = "advisory"
)

// Review is a person's verdict on one revision.
type Review struct {
	ID        uuid.UUID
	Author    account.Member
	Verdict   Verdict
	Revision  int
	Weight    Weight
	Body      string
	CreatedAt time.Time
}

// Status is where a plan stands.
type Status string

// The statuses.
const (
	Draft            Status = "draft"
	InReview         Status = "in-review"
	ChangesRequested Status = "changes-requested"
	Approved         Status = "approved"
	InProgress       Status = "in-progress"
	Done             Status = "done"
	Archived         Status = "archived"
)

// Statuses returns every status, in the order in which a plan passes through them.
func Statuses() []Status {
	return []Status{Draft, InReview, ChangesRequested, Approved, InProgress, Done, Archived}
}

// IsOpen reports whether work on a plan may still be to come.
func (s Status) IsOpen() bool { return s != Done && s != Archived }

// Approval says whose approval the plan's present text has.
type Approval string

// The approvals.
const (
	Unapproved  Approval = "none"
	ByOwner     Approval = "self"
	ByColleague Approval = "colleague"
)

// State is what follows from a plan's reviews.
type State struct {
	Status   Status
	Approval Approval
	// ApprovedRevision is the last one that was approved, even if that approval has ended. It is 0 if none was.
	ApprovedRevision int
}

// Record is all that a plan's reviews make its State depend on.
type Record struct {
	// Reviews are those that are not advisory, oldest first.
	Reviews []Review
	// ContentRevision is the last revision that changed the body or an assumption's text. Earlier reviews have ended.
	ContentRevision int
	// Awaited says that someone has been asked for a review and has not given it.
	Awaited bool
}

// Standing returns each reviewer's last word on the present text, oldest first.
func (r Record) Standing() (standing []Review) {
	for _, review := range r.Reviews {
		standing = slices.DeleteFunc(standing, func(earlier Review) bool { return earlier.Author.Is(review.Author) })
		if review.Revision >= r.ContentRevision {
			standing = append(standing, review)
		}
	}
	return standing
}

// RequestsAmong returns the ids of those reviews that ask for changes.
func RequestsAmong(reviews []Review) (ids []uuid.UUID) {
	for _, review := range reviews {
		if review.Verdict == RequestChanges {
			ids = append(ids, review.ID)
		}
	}
	return ids
}

// State decides the status. One colleague's request for changes outweighs any approval.
func (r Record) State() State {
	state := State{Status: Draft, Approval: Unapproved}
	for _, review := range r.Reviews {
		if review.Verdict == Approve {
			state.ApprovedRevision = review.Revision
		}
	}
	standing := r.Standing()
	stands := func(verdict Verdict, weight Weight) bool {
		return slices.ContainsFunc(standing, func(review Review) bool { return review.Verdict == verdict && review.Weight == weight })
	}
	switch {
	case stands(RequestChanges, Counts):
		state.Status = ChangesRequested
	case stands(Approve, Counts):
		state.Status, state.Approval = Approved, ByColleague
	case r.Awaited:
		state.Status = InReview
	case stands(Approve, Self):
		state.Status, state.Approval = Approved, ByOwner
	case slices.ContainsFunc(r.Reviews, func(review Review) bool { return review.Weight == Counts }):
		state.Status = InReview
	}
	return state
}

// WithWork returns the state of a plan that is archived or has come some way with its steps, which outweighs its reviews.
func (s State) WithWork(progress step.Progress, isArchived bool) State {
	switch {
	case isArchived:
		s.Status = Archived
	case progress.Total > 0 && progress.Closed == progress.Total:
		s.Status = Done
	case progress.Begun:
		s.Status = InProgress
	}
	return s
}

// Reviewer is what is known of someone when they give a review.
type Reviewer struct {
	account.Member
	IsNamed, CanPush bool
}

// WeightOf weighs a review of a revision that authors wrote, on a plan of owner's.
func WeightOf(reviewer Reviewer, owner account.Member, isShared bool, authors ...account.Member) Weight {
	switch {
	case reviewer.Account == owner.Account && !isShared:
		return Self
	case reviewer.Is(owner) || slices.ContainsFunc(authors, reviewer.Is) || !reviewer.IsNamed && !reviewer.CanPush:
		return Advisory
	}
	return Counts
}
