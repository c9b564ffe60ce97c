package postgres

import (
	"context"
	"encoding/json"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
)

// threadPageBytes ends a page of threads that have long comments.
const threadPageBytes = 1 << 20

// InsertThread implements review.CommentStore.
func (db *DB) InsertThread(ctx context.Context, tx *plan.Tx, thread review.Thread) error {
	return db.translate("comment", within(tx).ThreadInsert(ctx, query.ThreadInsertParams{
		AccountID: tx.Tenant().ID(), PlanID: tx.Plan(), ID: thread.ID, Revision: thread.Revision, Quote: thread.Quote, Anchor: toJSON(thread.Anchor),
	}))
}

// InsertComment implements review.CommentStore.
func (db *DB) InsertComment(ctx context.Context, tx *plan.Tx, comment review.Comment, origin string) (review.Comment, error) {
	by := comment.Author
	row, err := within(tx).CommentInsert(ctx, query.CommentInsertParams{
		AccountID: tx.Tenant().ID(), PlanID: tx.Plan(), ID: comment.ID, ThreadID: comment.Thread, Body: comment.Body, Origin: orNull(origin),
		AuthorAccount: by.For.Account, AuthorUser: by.For.GitHubID, AuthorLogin: by.For.Login, AuthorKind: string(by.Kind), AuthorName: by.Name,
	})
	return toComment(row), db.translate("comment", err)
}

// CommentByOrigin implements review.CommentStore.
func (db *DB) CommentByOrigin(ctx context.Context, tx *plan.Tx, origin string) (review.Comment, error) {
	row, err := within(tx).CommentByOrigin(ctx, tx.Tenant().ID(), tx.Plan(), origin)
	return toComment(row), db.translate("comment", err)
}

// CountComments implements review.CommentStore.
func (db *DB) CountComments(ctx context.Context, tx *plan.Tx, author account.ID) (inPlan, byAuthor int, err error) {
	counts, err := within(tx).CommentCounts(ctx, author, tx.Tenant().ID(), tx.Plan())
	return counts.InPlan, counts.ByAuthor, db.translate("plan", err)
}

// ListThreads implements review.CommentStore.
func (db *DB) ListThreads(ctx context.Context, ref plan.Ref, after int, withResolved bool) (threads []review.Thread, more bool, err error) {
	rows, err := db.on(ref).ThreadList(ctx, query.ThreadListParams{
		AccountID: ref.Tenant().ID(), PlanID: ref.Plan(), After: after, WithResolved: withResolved,
		PageSize: plan.PageSize + 1, MostBytes: threadPageBytes,
	})
	for i, row := range rows {
		if row.Fits && i < plan.PageSize {
			threads = append(threads, toThread(query.Thread{
				ID: row.ID, Number: row.Number, Revision: row.Revision, Quote: row.Quote, Anchor: row.Anchor, Resolved: row.Resolved,
			}))
		}
	}
	if len(threads) > 0 {
		err = db.loadComments(ctx, ref, threads)
	}
	return threads, len(rows) > len(threads), db.translate("plan", err)
}

func (db *DB) loadComments(ctx context.Context, at plan.RefOrTx, threads []review.Thread) error {
	ids := mapSlice(threads, func(thread review.Thread) uuid.UUID { return thread.ID })
	rows, err := db.on(at).CommentList(ctx, at.Tenant().ID(), at.Plan(), ids)
	byThread := map[uuid.UUID][]review.Comment{}
	for _, row := range rows {
		byThread[row.ThreadID] = append(byThread[row.ThreadID], toComment(row))
	}
	for i := range threads {
		threads[i].Comments = byThread[threads[i].ID]
	}
	return err
}

// OpenThreads implements review.CommentStore.
func (db *DB) OpenThreads(ctx context.Context, ref plan.Ref) ([]review.Thread, error) {
	rows, err := db.on(ref).ThreadsOpen(ctx, ref.Tenant().ID(), ref.Plan())
	return mapSlice(rows, toThread), db.translate("plan", err)
}

// Thread implements review.CommentStore.
func (db *DB) Thread(ctx context.Context, at plan.RefOrTx, id uuid.UUID) (review.Thread, error) {
	row, err := db.on(at).ThreadOf(ctx, at.Tenant().ID(), at.Plan(), id)
	threads := []review.Thread{toThread(row)}
	if err == nil {
		err = db.loadComments(ctx, at, threads)
	}
	return threads[0], db.translate("comment", err)
}

// EditComment implements review.CommentStore.
func (db *DB) EditComment(ctx context.Context, tx *plan.Tx, id uuid.UUID, body string) error {
	_, err := within(tx).CommentEdit(ctx, body, tx.Tenant().ID(), tx.Plan(), id)
	return db.translate("comment", err)
}

// DeleteComment implements review.CommentStore.
func (db *DB) DeleteComment(ctx context.Context, tx *plan.Tx, id uuid.UUID) error {
	err := within(tx).CommentDelete(ctx, tx.Tenant().ID(), tx.Plan(), id)
	if err == nil {
		err = within(tx).ThreadsDropEmpty(ctx, tx.Tenant().ID(), tx.Plan())
	}
	return db.translate("comment", err)
}

// ResolveThread implements review.CommentStore.
func (db *DB) ResolveThread(ctx context.Context, tx *plan.Tx, thread uuid.UUID, resolved bool) error {
	return db.translate("comment", within(tx).ThreadResolve(ctx, resolved, tx.Tenant().ID(), tx.Plan(), thread))
}

// CopyThreads implements review.CommentStore.
func (db *DB) CopyThreads(ctx context.Context, from, to *plan.Tx, moved []review.Thread) error {
	return db.translate("plan", within(to).ThreadsCopy(ctx, query.ThreadsCopyParams{
		AccountID: to.Tenant().ID(), PlanID: from.Plan(), SuccessorID: to.Plan(),
		Ids:     mapSlice(moved, func(thread review.Thread) uuid.UUID { return thread.ID }),
		Quotes:  mapSlice(moved, func(thread review.Thread) string { return thread.Quote }),
		Anchors: mapSlice(moved, func(thread review.Thread) []byte { return toJSON(thread.Anchor) }),
	}))
}

func toThread(row query.Thread) review.Thread {
	thread := review.Thread{ID: row.ID, Number: row.Number, Revision: row.Revision, Quote: row.Quote, Resolved: row.Resolved}
	_ = json.Unmarshal(row.Anchor, &thread.Anchor) // without one, the thread is outdated
	return thread
}

func toComment(row query.Comment) review.Comment {
	author := account.Member{Account: row.AuthorAccount, GitHubID: row.AuthorUser, Login: row.AuthorLogin}
	return review.Comment{
		ID: row.ID, Thread: row.ThreadID, Author: toActor(row.AuthorKind, row.AuthorName, author),
		Body: row.Body, CreatedAt: row.CreatedAt.UTC(), EditedAt: row.EditedAt,
	}
}
