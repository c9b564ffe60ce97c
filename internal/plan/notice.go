package plan

import (
	"slices"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
)

// NoticeKind is why someone is notified.
type NoticeKind string

// The kinds.
const (
	NoticeOfRequest   NoticeKind = "review-requested"
	NoticeOfReview    NoticeKind = "review"
	NoticeOfComment   NoticeKind = "comment"
	NoticeOfReply     NoticeKind = "reply"
	NoticeOfMention   NoticeKind = "mention"
	NoticeOfTurnEnd   NoticeKind = "turn-ended"
	NoticeOfStaleness NoticeKind = "stale"
	NoticeOfHandover  NoticeKind = "handed-over"
	// NoticeOfRevision tells a reviewer that the text has changed, which has ended their review.
	NoticeOfRevision  NoticeKind = "revised"
	NoticeOfDismissal NoticeKind = "dismissed"
)

// Notice is a notification that is still to be written.
type Notice struct {
	// To is an account or, if that is not set, a GitHub user.
	To   account.Member
	Kind NoticeKind
}

// Notices gathers those of one cause. Each person gets only the first that is added for them, and who caused it gets none.
type Notices struct {
	By account.Member
	// Subject is the thread or turn that they are about, if any.
	Subject *uuid.UUID
	// Verdict is that of the review that they are about, if any.
	Verdict Verdict
	All     []Notice
}

// Add notifies people.
func (n *Notices) Add(kind NoticeKind, people ...account.Member) {
	for _, person := range people {
		if !person.Is(n.By) && !slices.ContainsFunc(n.All, func(earlier Notice) bool { return earlier.To.Is(person) }) {
			n.All = append(n.All, Notice{person, kind})
		}
	}
}

// noticesOfRevision tells those whose reviews stood before a change that it has ended them.
func noticesOfRevision(by account.Member, before Summary, now StatusFacts) Notices {
	notices := Notices{By: by}
	for _, ended := range Standing(now.Decisions, before.ContentRevision) {
		if ended.Weight == Counts && ended.Revision < now.ContentRevision {
			notices.Add(NoticeOfRevision, ended.Author)
		}
	}
	return notices
}
