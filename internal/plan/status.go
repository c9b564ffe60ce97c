package plan

import (
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
)

// Status is where a plan stands.
type Status string

// The statuses.
const (
	StatusDraft            Status = "draft"
	StatusInReview         Status = "in-review"
	StatusChangesRequested Status = "changes-requested"
	StatusApproved         Status = "approved"
	StatusInProgress       Status = "in-progress"
	StatusDone             Status = "done"
	StatusArchived         Status = "archived"
)

// Statuses returns every status, in the order in which a plan passes through them.
func Statuses() []Status {
	return []Status{StatusDraft, StatusInReview, StatusChangesRequested, StatusApproved, StatusInProgress, StatusDone, StatusArchived}
}

// IsOpen reports whether work on a plan may still be to come.
func (s Status) IsOpen() bool { return s != StatusDone && s != StatusArchived }

// Approval says whose approval the plan's present text has.
type Approval string

// The approvals.
const (
	Unapproved  Approval = "none"
	ByOwner     Approval = "self"
	ByColleague Approval = "colleague"
)

// State is what follows from a plan's StatusFacts. Nothing sets it but the end of a Change.
type State struct {
	Status   Status
	Approval Approval
	// ApprovedRevision is the last one that was approved, even if that approval has ended. It is 0 if none was.
	ApprovedRevision int
}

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

// Decision is a review without its text: a person's verdict on one revision.
type Decision struct {
	ID        uuid.UUID
	Author    account.Member
	Verdict   Verdict
	Revision  int
	Weight    Weight
	CreatedAt time.Time
	// IsDismissed says that the owner has set this request for changes aside.
	IsDismissed bool
}

// StandsAt reports whether the decision is on the text that a plan has had since contentRevision, and was not dismissed.
func (d Decision) StandsAt(contentRevision int) bool {
	return d.Revision >= contentRevision && !d.IsDismissed
}

// LastWords returns each reviewer's last decision. Both lists are oldest first.
func LastWords(decisions []Decision) (last []Decision) {
	for _, decision := range decisions {
		last = append(slices.DeleteFunc(last, func(earlier Decision) bool { return earlier.Author.Is(decision.Author) }), decision)
	}
	return last
}

// Standing returns those of the LastWords that stand at contentRevision.
func Standing(decisions []Decision, contentRevision int) []Decision {
	return slices.DeleteFunc(LastWords(decisions), func(last Decision) bool { return !last.StandsAt(contentRevision) })
}

// Progress sums up a plan's steps.
type Progress struct {
	Total, Closed int
	// Begun says that work on some step has begun.
	Begun bool
}

// StatusFacts are all that a plan's State depends on.
type StatusFacts struct {
	// Decisions are those that are not advisory, oldest first.
	Decisions       []Decision
	ContentRevision int
	// IsAwaited says that someone has been asked for a review and has not given it.
	IsAwaited  bool
	Progress   Progress
	IsArchived bool
}

// State decides the status. Being archived outweighs work on the steps, which outweighs the reviews.
func (f StatusFacts) State() State {
	state := f.stateOfReviews()
	switch {
	case f.IsArchived:
		state.Status = StatusArchived
	case f.Progress.Total > 0 && f.Progress.Closed == f.Progress.Total:
		state.Status = StatusDone
	case f.Progress.Begun:
		state.Status = StatusInProgress
	}
	return state
}

// stateOfReviews lets one colleague's request for changes outweigh any approval.
func (f StatusFacts) stateOfReviews() State {
	state := State{Status: StatusDraft, Approval: Unapproved}
	for _, decision := range f.Decisions {
		if decision.Verdict == Approve {
			state.ApprovedRevision = decision.Revision
		}
	}
	standing := Standing(f.Decisions, f.ContentRevision)
	stands := func(verdict Verdict, weight Weight) bool {
		return slices.ContainsFunc(standing, func(d Decision) bool { return d.Verdict == verdict && d.Weight == weight })
	}
	switch {
	case stands(RequestChanges, Counts):
		state.Status = StatusChangesRequested
	case stands(Approve, Counts):
		state.Status, state.Approval = StatusApproved, ByColleague
	case f.IsAwaited:
		state.Status = StatusInReview
	case stands(Approve, Self):
		state.Status, state.Approval = StatusApproved, ByOwner
	case slices.ContainsFunc(f.Decisions, func(d Decision) bool { return d.Weight == Counts }):
		state.Status = StatusInReview
	}
	return state
}
