package postgres

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/plan"
)

// AppendRevision implements plan.RevisionStore.
func (db *DB) AppendRevision(ctx context.Context, tx *plan.Tx, document plan.Document, changesContent bool) (plan.Revision, error) {
	author := tx.Author().Actor
	row, err := within(tx).RevisionAppend(ctx, query.RevisionAppendParams{
		AccountID: tx.Tenant().ID(), PlanID: tx.Plan(), AuthorKind: string(author.Kind), AuthorName: author.Name,
		Body: document.Body, Assumptions: toJSON(document.Assumptions), Origin: orNull(tx.Author().Origin()), ChangesContent: changesContent,
		AuthorAccount: guestAccount(tx.Ref, author.For), AuthorUser: author.For.GitHubID, AuthorLogin: author.For.Login,
	})
	return plan.Revision{Number: row.Number, Author: author, CreatedAt: row.CreatedAt.UTC(), Document: document}, db.translate("plan", err)
}

// RevisionByOrigin implements plan.RevisionStore.
func (db *DB) RevisionByOrigin(ctx context.Context, tx *plan.Tx, origin string) (plan.Revision, error) {
	return db.toRevision(within(tx).RevisionByOrigin(ctx, tx.Tenant().ID(), tx.Plan(), origin))
}

// Revision implements plan.RevisionStore.
func (db *DB) Revision(ctx context.Context, at plan.RefOrTx, number int) (plan.Revision, error) {
	return db.toRevision(db.on(at).RevisionGet(ctx, at.Tenant().ID(), at.Plan(), number))
}

func (db *DB) toRevision(row query.Revision, err error) (plan.Revision, error) {
	author := toMember(row.AccountID, row.AuthorAccount, row.AuthorUser, row.AuthorLogin)
	revision := plan.Revision{Number: row.Number, Author: toActor(row.AuthorKind, row.AuthorName, author), CreatedAt: row.CreatedAt.UTC()}
	if err == nil {
		revision.Document, err = toDocument(row.Body, row.Assumptions)
	}
	return revision, db.translate("revision", err)
}

// ListRevisions implements plan.RevisionStore.
func (db *DB) ListRevisions(ctx context.Context, ref plan.Ref, before, limit int) ([]plan.Revision, error) {
	rows, err := db.on(ref).RevisionList(ctx, ref.Tenant().ID(), ref.Plan(), before, limit)
	return mapSlice(rows, func(row query.RevisionListRow) plan.Revision {
		author := toMember(ref.Tenant().ID(), row.AuthorAccount, row.AuthorUser, row.AuthorLogin)
		return plan.Revision{Number: row.Number, Author: toActor(row.AuthorKind, row.AuthorName, author), CreatedAt: row.CreatedAt.UTC()}
	}), db.translate("plan", err)
}

// PutReport implements plan.RevisionStore.
func (db *DB) PutReport(ctx context.Context, ref plan.Ref, revision int, report citation.Report) error {
	return db.translate("plan", db.on(ref).CitationsPut(ctx, ref.Tenant().ID(), ref.Plan(), revision, toJSON(report)))
}

// FirmChanges implements plan.RevisionStore, with one query for each owner.
func (db *DB) FirmChanges(ctx context.Context, plans []plan.Ref, at plan.Places) (_ map[plan.ID][]change.Change, areAll bool, _ error) {
	const mostRows = 5000 // the LIMIT of the query
	byOwner, changes := map[account.ID][]plan.ID{}, map[plan.ID][]change.Change{}
	for _, ref := range plans {
		byOwner[ref.Tenant().ID()] = append(byOwner[ref.Tenant().ID()], ref.Plan())
	}
	asText := func(path string) string { return strings.ToValidUTF8(path, "\uFFFD") }
	areAll = true
	for owner, ids := range byOwner {
		rows, err := db.as(owner).FirmChangesList(ctx, owner, ids, mapSlice(at.Paths, asText), mapSlice(at.Folders, asText))
		if err != nil {
			return nil, false, db.translate("plan", err)
		}
		areAll = areAll && len(rows) < mostRows
		for _, row := range rows {
			var planned change.Change
			if err := json.Unmarshal(row.Change, &planned); err != nil {
				return nil, false, fmt.Errorf("read a change of plan %s: %w", row.PlanID, err)
			}
			changes[row.PlanID] = append(changes[row.PlanID], planned)
		}
	}
	return changes, areAll, nil
}

func toActor(kind, name string, member account.Member) account.Actor {
	return account.Actor{Kind: account.ActorKind(kind), Name: name, For: member}
}
