package postgres

import (
	"context"
	"math"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// RecordReads implements plan.ReadStore.
func (db *DB) RecordReads(ctx context.Context, ref plan.Ref, call plan.Call, logged, served []source.Excerpt) error {
	_, err := db.on(ref).ReadsRecord(ctx, query.ReadsRecordParams{
		AccountID: ref.Tenant().ID(), PlanID: ref.Plan(), ActorKind: string(call.Actor.Kind), ActorName: call.Actor.Name,
		ActorAccount: guestAccount(ref, call.Actor.For), ActorLogin: call.Actor.For.Login,
		Tool: call.Tool, Status: call.Status, Reason: string(call.Reason), CommitID: string(call.Commit), Query: call.Query,
		Paths: mapSlice(logged, pathOf), Lines: mapSlice(logged, linesOf),
		Blobs:       mapSlice(logged, func(e source.Excerpt) string { return string(e.Blob) }),
		ServedPaths: mapSlice(served, pathOf), ServedLines: mapSlice(served, linesOf),
	})
	return db.translate("plan", err)
}

// AddServed implements plan.ReadStore.
func (db *DB) AddServed(ctx context.Context, tx *plan.Tx, served []source.Excerpt) error {
	return db.translate("plan", within(tx).ServedAdd(ctx, tx.Tenant().ID(), tx.Plan(), mapSlice(served, pathOf), mapSlice(served, linesOf)))
}

// pathOf is the path as it was shown.
func pathOf(e source.Excerpt) string { return strings.ToValidUTF8(e.Path, "\uFFFD") }

// multirange is an int4multirange. PostgreSQL returns each range with its lower bound and without its upper one.
type multirange = pgtype.Multirange[pgtype.Range[pgtype.Int4]]

// useMultirangeArrays teaches pgx the array of a type that it knows only alone.
func useMultirangeArrays(types *pgtype.Map) {
	element, _ := types.TypeForOID(pgtype.Int4multirangeOID)
	codec := &pgtype.ArrayCodec{ElementType: element}
	types.RegisterType(&pgtype.Type{Name: "_int4multirange", OID: pgtype.Int4multirangeArrayOID, Codec: codec})
}

func linesOf(e source.Excerpt) multirange {
	return mapSlice(e.Lines, func(r source.LineRange) pgtype.Range[pgtype.Int4] {
		return pgtype.Range[pgtype.Int4]{
			Lower: pgtype.Int4{Int32: int32(r.Start), Valid: true}, LowerType: pgtype.Inclusive,
			Upper: pgtype.Int4{Int32: int32(r.End + 1), Valid: true}, UpperType: pgtype.Exclusive, Valid: true,
		}
	})
}

// ListReads implements plan.ReadStore.
func (db *DB) ListReads(
	ctx context.Context, ref plan.Ref, reader account.ID, whose plan.ReadsBy, before int64, limit int,
) ([]plan.Read, error) {
	if before == 0 {
		before = math.MaxInt64
	}
	rows, err := db.on(ref).ReadList(ctx, query.ReadListParams{
		AccountID: ref.Tenant().ID(), PlanID: ref.Plan(), Reader: reader, WithPeople: whose == plan.Everyone, BeforeID: before, PageSize: limit,
	})
	return mapSlice(rows, func(row query.ReadListRow) plan.Read {
		return plan.Read{
			ID: row.ID, At: row.CreatedAt.UTC(),
			Call: plan.Call{
				Actor: toActor(row.ActorKind, row.ActorName, toMember(ref.Tenant().ID(), row.ActorAccount, 0, row.ActorLogin)),
				Tool:  row.Tool, Status: row.Status, Reason: source.Reason(row.Reason), Commit: source.ObjectID(row.CommitID), Query: row.Query,
			},
			Excerpt: source.Excerpt{Path: row.Path, Blob: source.ObjectID(row.BlobID), Lines: fromMultirange(row.Lines)},
		}
	}), db.translate("plan", err)
}

// ServedLines implements plan.ReadStore.
func (db *DB) ServedLines(ctx context.Context, ref plan.Ref) ([]source.Excerpt, error) {
	rows, err := db.on(ref).ServedList(ctx, ref.Tenant().ID(), ref.Plan())
	return mapSlice(rows, func(row query.ServedListRow) source.Excerpt {
		return source.Excerpt{Path: row.Path, Lines: fromMultirange(row.Lines)}
	}), db.translate("plan", err)
}

func fromMultirange(lines multirange) (ranges []source.LineRange) {
	for _, r := range lines {
		ranges = append(ranges, source.LineRange{Start: int(r.Lower.Int32), End: int(r.Upper.Int32) - 1})
	}
	return ranges
}
