package postgres

import (
	"context"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/inbox"
)

// NotifiedPlans implements inbox.Store.
func (db *DB) NotifiedPlans(ctx context.Context, reader account.Member, onlyUnread bool, most int) ([]plan.ID, error) {
	ids, err := db.as(reader.Account).NotifiedPlans(ctx, reader.Account, reader.GitHubID, onlyUnread, most)
	return ids, db.translate("notification", err)
}

// ListNotifications implements inbox.Store.
func (db *DB) ListNotifications(
	ctx context.Context, reader account.Member, about []plan.ID, before plan.Position, limit int,
) ([]inbox.Notification, int, error) {
	q, before := db.as(reader.Account), orLatest(before)
	unread, err := q.NotificationsUnread(ctx, reader.Account, reader.GitHubID, about)
	if err != nil {
		return nil, 0, db.translate("notification", err)
	}
	rows, err := q.NotificationList(ctx, query.NotificationListParams{
		RecipientAccount: reader.Account, RecipientUser: reader.GitHubID, PlanIds: about, BeforeTime: before.At, BeforeID: before.ID, PageSize: limit,
	})
	return mapSlice(rows, func(row query.Notification) inbox.Notification {
		return inbox.Notification{
			ID: row.ID, Kind: plan.NoticeKind(row.Kind), Plan: row.PlanID, By: row.ActorLogin, Subject: row.SubjectID,
			Verdict: plan.Verdict(row.Verdict), Read: row.Read, CreatedAt: row.CreatedAt.UTC(),
		}
	}), unread, db.translate("notification", err)
}

// MarkRead implements inbox.Store.
func (db *DB) MarkRead(ctx context.Context, reader account.Member, ids []uuid.UUID, about *plan.ID) error {
	return db.translate("notification", db.as(reader.Account).NotificationsRead(ctx, reader.Account, reader.GitHubID, ids, about))
}

// NoteSeen implements inbox.Store.
func (db *DB) NoteSeen(ctx context.Context, ref plan.Ref, reader account.ID, revision int, isCaughtUp bool) error {
	if reader == ref.Tenant().ID() {
		return db.translate("plan", db.on(ref).OwnerNoteSeen(ctx, isCaughtUp, revision, reader, ref.Plan()))
	}
	return db.translate("plan", db.on(ref).GuestNoteSeen(ctx, query.GuestNoteSeenParams{
		AccountID: ref.Tenant().ID(), PlanID: ref.Plan(), GuestAccount: reader, Revision: revision, CaughtUp: isCaughtUp,
	}))
}

// Seen implements inbox.Store.
func (db *DB) Seen(ctx context.Context, ref plan.Ref, reader account.ID) (last, before int, err error) {
	if reader == ref.Tenant().ID() {
		row, err := db.on(ref).OwnerSeen(ctx, reader, ref.Plan())
		return row.OwnerSeen, row.OwnerSeenBefore, db.translate("plan", err)
	}
	row, err := db.on(ref).GuestSeen(ctx, ref.Tenant().ID(), ref.Plan(), reader)
	return row.Seen, row.SeenBefore, db.translate("plan", err)
}
