// Package inbox shows people what they have been notified of, and keeps track of what they have seen. A notification is written
// with its cause, as a part of the plan.News.
package inbox

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/plan"
)

const (
	// MaxEach is how many notifications one person keeps about one plan. The oldest make room.
	MaxEach = 100
	// maxPlans is how many plans an inbox has notifications of: those with the latest.
	maxPlans = 1000
)

// Notification tells one person of something that happened to a plan.
type Notification struct {
	ID   uuid.UUID
	Kind plan.NoticeKind
	Plan plan.ID
	// About is that plan's row. A store leaves it empty.
	About plan.Summary
	// By is the login of who caused it, if anyone did. Subject is the thread or turn that it is about, if any.
	By      string
	Subject *uuid.UUID
	// Verdict is that of the review that it tells of. It is "" for any other kind, and for an old one.
	Verdict   plan.Verdict
	Read      bool
	CreatedAt time.Time
}

// Page is some of a person's notifications.
type Page struct {
	Notifications []Notification
	Unread        int // over all pages
	Next          string
	// Truncated says that those about some shared plans are left out, since they are on too many repositories.
	Truncated bool
}

// Store keeps notifications, and the revisions that people have seen.
type Store interface {
	// NotifiedPlans returns the plans about which someone has notifications, or only unread ones, the latest first.
	NotifiedPlans(ctx context.Context, reader account.Member, onlyUnread bool, most int) ([]plan.ID, error)
	// ListNotifications returns those about some plans from before a position, newest first, and counts all that are unread.
	ListNotifications(ctx context.Context, reader account.Member, about []plan.ID, before plan.Position, limit int) ([]Notification, int, error)
	// MarkRead marks those with some ids, those about a plan, or, if both are nil, all.
	MarkRead(ctx context.Context, reader account.Member, ids []uuid.UUID, about *plan.ID) error
	// NoteSeen notes a later revision than the last. With isCaughtUp, that is the one before it too.
	NoteSeen(ctx context.Context, ref plan.Ref, reader account.ID, revision int, isCaughtUp bool) error
	// Seen returns the last two revisions that were noted.
	Seen(ctx context.Context, ref plan.Ref, reader account.ID) (last, before int, err error)
}

// Service lists notifications.
type Service struct {
	Store Store
	Plans *plan.Service
}

// List returns the caller's notifications, newest first. It has none about a plan that they cannot open now.
func (s *Service) List(ctx context.Context, caller account.Caller, after string) (Page, error) {
	return s.list(ctx, caller, after, false)
}

// Unread counts those of List. Unless there are some, it asks nothing of GitHub.
func (s *Service) Unread(ctx context.Context, caller account.Caller) (int, error) {
	page, err := s.list(ctx, caller, "", true)
	return page.Unread, err
}

func (s *Service) list(ctx context.Context, caller account.Caller, after string, ofPlansWithUnread bool) (Page, error) {
	if err := caller.Require(account.ReadPlans); err != nil {
		return Page{}, err
	}
	at, err := cursor.Decode[plan.Position](after)
	if err != nil {
		return Page{}, err
	}
	reader, err := s.Plans.Member(ctx, caller)
	if err != nil {
		return Page{}, err
	}
	notified, err := s.Store.NotifiedPlans(ctx, reader, ofPlansWithUnread, maxPlans)
	if err != nil || len(notified) == 0 {
		return Page{}, err
	}
	plans, isTruncated, err := s.Plans.OpenMany(ctx, caller, notified, plan.Reading)
	if err != nil {
		return Page{}, err
	}
	found, unread, err := s.Store.ListNotifications(ctx, reader, slices.Collect(maps.Keys(plans)), at, plan.PageSize+1)
	found, next := cursor.Page(found, plan.PageSize, func(last Notification) plan.Position { return plan.Position{At: last.CreatedAt, ID: last.ID} })
	for i := range found {
		found[i].About = plans[found[i].Plan]
	}
	return Page{found, unread, next, isTruncated}, err
}

// MarkRead marks some of the caller's notifications as read or, if ids is nil, all.
func (s *Service) MarkRead(ctx context.Context, caller account.Caller, ids []uuid.UUID) error {
	if err := caller.RequireUnlimited(account.WritePlans); err != nil {
		return err
	}
	reader, err := s.Plans.Member(ctx, caller)
	if err != nil {
		return err
	}
	return s.Store.MarkRead(ctx, reader, ids, nil)
}

// NotePageView notes that the caller has the plan's page before them, and marks their notifications about it as read.
func (s *Service) NotePageView(ctx context.Context, h *plan.Handle) error {
	ref, err := h.For(plan.Reading)
	if err != nil {
		return err
	}
	if err := s.Store.MarkRead(ctx, h.Caller().Actor.For, nil, &h.ID); err != nil {
		return err
	}
	return s.Store.NoteSeen(ctx, ref, h.Caller().Account, h.Revision, false)
}

// NoteCaughtUp notes that the caller is done with what changed up to a revision.
func (s *Service) NoteCaughtUp(ctx context.Context, h *plan.Handle, revision int) error {
	ref, err := h.For(plan.Reading)
	if err != nil {
		return err
	}
	return s.Store.NoteSeen(ctx, ref, h.Caller().Account, min(revision, h.Revision), true)
}

// LastSeen returns the latest revision before the present one that the caller saw on the plan's page, or the present one if they
// have caught up with that. It is 0 if there is none.
func (s *Service) LastSeen(ctx context.Context, h *plan.Handle) (int, error) {
	ref, err := h.For(plan.Reading)
	if err != nil {
		return 0, err
	}
	last, before, err := s.Store.Seen(ctx, ref, h.Caller().Account)
	if last >= h.Revision {
		return before, err
	}
	return last, err
}
