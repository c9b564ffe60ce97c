package postgres

import (
	"context"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/watch"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// PutComparison implements watch.Store.
func (db *DB) PutComparison(ctx context.Context, tx *plan.Tx, c watch.Comparison, toldStaleAt int) error {
	return db.translate("plan", within(tx).ComparisonPut(ctx, query.ComparisonPutParams{
		AccountID: tx.Tenant().ID(), PlanID: tx.Plan(), Revision: c.Revision, Head: string(c.Head), CheckedAt: c.CheckedAt,
		Moved: c.Moved, Edited: c.Edited, Deleted: c.Deleted, Own: c.Own, StaleTold: toldStaleAt,
		BaseEnded: string(c.Ended.How), BaseWentTo: c.Ended.WentTo,
		Paths: mapSlice(c.Paths, func(path string) string { return strings.ToValidUTF8(path, "\uFFFD") }),
	}))
}

// WatchingAccounts implements watch.Store.
func (db *DB) WatchingAccounts(ctx context.Context, push source.Push) ([]account.ID, error) {
	owners, err := db.before(bySweep).WatchingAccounts(ctx, push.Repository, push.IsToDefault)
	return owners, db.translate("plan", err)
}

// WatchedPlans implements watch.Store.
func (db *DB) WatchedPlans(ctx context.Context, owner account.ID, repository int64) ([]watch.Watched, error) {
	rows, err := db.as(owner).WatchedPlans(ctx, owner, repository)
	return mapSlice(rows, func(row query.WatchedPlansRow) watch.Watched {
		return watch.Watched{Summary: toSummary(row.Plan), Since: source.ObjectID(row.Since), Paths: row.Paths, IsUnchecked: row.IsUnchecked}
	}), db.translate("plan", err)
}

// MarkUnaffected implements watch.Store.
func (db *DB) MarkUnaffected(ctx context.Context, owner account.ID, plans []watch.Watched, head source.ObjectID, askedAt time.Time) error {
	return db.translate("plan", db.as(owner).PlansUnaffected(ctx, query.PlansUnaffectedParams{
		AccountID: owner, Head: string(head), CheckedAt: askedAt,
		Ids:       mapSlice(plans, func(p watch.Watched) plan.ID { return p.ID }),
		Revisions: mapSlice(plans, func(p watch.Watched) int { return p.Revision }),
		Sinces:    mapSlice(plans, func(p watch.Watched) string { return string(p.Since) }),
	}))
}
