package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// CreatePlan implements plan.Store.
func (db *DB) CreatePlan(ctx context.Context, ref plan.Ref, created plan.Summary, request plan.Request, most int, inherit plan.Inherit) error {
	owner := ref.Tenant().ID()
	params := query.PlanInsertParams{
		AccountID: owner, ID: created.ID, Name: created.Name, Branch: created.Branch,
		CommitID: string(created.Commit), PredecessorID: created.Predecessor,
		RepositoryID: created.Repository.ID, RepositoryOwner: created.Repository.Owner, RepositoryName: created.Repository.Name,
		BaseBranch: created.Base.Branch, BasePull: created.Base.Pull, BaseAhead: created.Base.IsAhead, IsPort: created.IsPort,
		BaseEnded: string(created.Freshness.Ended.How), BaseWentTo: created.Freshness.Ended.WentTo,
	}
	if request.Key != "" {
		params.RequestKey, params.RequestDigest = &request.Key, request.Digest
	}
	return db.translate("plan", db.inTx(ctx, owner, func(ctx context.Context, tx transaction) error {
		if _, err := tx.AccountLock(ctx, owner); err != nil { // so that the count holds until the commit
			return err
		}
		if _, err := tx.PlanInsert(ctx, params); errors.Is(err, pgx.ErrNoRows) {
			return callbackError{plan.ErrRepeated}
		} else if err != nil {
			return err
		}
		count, err := tx.PlanCount(ctx, owner)
		if err == nil && count > most {
			return callbackError{plan.ErrTooMany}
		}
		if err != nil || created.Predecessor == nil {
			return err
		}
		predecessor, err := db.lock(ctx, tx, owner, *created.Predecessor)
		if err != nil {
			return err
		}
		successor, err := db.lock(ctx, tx, owner, created.ID) // which nobody else can see yet
		if err != nil {
			return err
		}
		return fromCallback(inherit(ctx, predecessor, successor))
	}))
}

// StoredBytes implements plan.Store.
func (db *DB) StoredBytes(ctx context.Context, owner account.ID) (int64, error) {
	bytes, err := db.as(owner).StoredBytes(ctx, owner)
	return bytes, db.translate("account", err)
}

// PlanByRequest implements plan.Store.
func (db *DB) PlanByRequest(ctx context.Context, owner plan.Tenant, key string) (plan.ID, []byte, error) {
	row, err := db.as(owner.ID()).PlanByRequest(ctx, owner.ID(), key)
	return row.ID, row.RequestDigest, db.translate("plan", err)
}

// PlanWithConnection implements plan.Store.
func (db *DB) PlanWithConnection(ctx context.Context, ref plan.Ref) (plan.Summary, connection.Stored, error) {
	row, err := db.on(ref).PlanWithConnection(ctx, ref.Tenant().ID(), ref.Plan())
	stored := connection.Stored{Sealed: row.Sealed, NeedsReconnect: row.NeedsReconnect, WaitUntil: row.WaitUntil}
	return ownSummary(row.Plan, row.GithubUser, row.Login), stored, db.translate("plan", err)
}

// Plan implements plan.Store.
func (db *DB) Plan(ctx context.Context, at plan.RefOrTx) (plan.Plan, error) {
	row, err := db.on(at).PlanGet(ctx, at.Tenant().ID(), at.Plan())
	if err != nil {
		return plan.Plan{}, db.translate("plan", err)
	}
	found := plan.Plan{Summary: toSummary(row.Plan), Successors: row.Successors}
	if json.Unmarshal(row.Citations, &found.Report) != nil {
		found.Report = citation.Report{} // it is only a cache, which may have none for this revision
	}
	found.Document, err = toDocument(row.Body, row.Assumptions)
	return found, db.translate("plan", err)
}

// ListPlans implements plan.Store.
func (db *DB) ListPlans(ctx context.Context, owner account.ID, q plan.Query) ([]plan.Summary, error) {
	before := orLatest(q.Before)
	rows, err := db.as(owner).PlanList(ctx, query.PlanListParams{
		AccountID: owner, BeforeTime: before.At, BeforeID: before.ID, ChangedAfter: q.After, PageSize: q.Limit,
		OnlyIds: q.Only, Status: string(q.Status), Repository: q.Repository, Patterns: patternsOf(q.Words), OpenOn: q.OpenOn,
		WithoutArchived: q.WithoutArchived, SearchesRepository: q.SearchesRepository, Following: q.Following,
	})
	return mapSlice(rows, func(row query.PlanListRow) plan.Summary { return ownSummary(row.Plan, 0, row.Login) }), db.translate("plan", err)
}

// orLatest turns the start of a list into a position that is after every row.
func orLatest(position plan.Position) plan.Position {
	if position.At.IsZero() {
		return plan.Position{At: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC), ID: uuid.Max}
	}
	return position
}

var escapeLike = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

// patternsOf returns those for LIKE that find words, or nil for none.
func patternsOf(words []string) (patterns []string) {
	for _, word := range words {
		patterns = append(patterns, "%"+escapeLike.Replace(word)+"%")
	}
	return patterns
}

// RenamePlan implements plan.Store.
func (db *DB) RenamePlan(ctx context.Context, tx *plan.Tx, name string) error {
	return db.translate("plan", within(tx).PlanRename(ctx, name, tx.Tenant().ID(), tx.Plan()))
}

// SetArchived implements plan.Store.
func (db *DB) SetArchived(ctx context.Context, tx *plan.Tx, archived bool) error {
	return db.translate("plan", within(tx).PlanArchive(ctx, archived, tx.Tenant().ID(), tx.Plan()))
}

// DeletePlan implements plan.Store.
func (db *DB) DeletePlan(ctx context.Context, ref plan.Ref) error {
	_, err := db.on(ref).PlanDelete(ctx, ref.Tenant().ID(), ref.Plan())
	return db.translate("plan", err)
}

// ownSummary is a plan as its owner has it, who is known by their present connection.
func ownSummary(row query.Plan, githubID int64, login string) plan.Summary {
	summary := toSummary(row)
	summary.Role, summary.Owner.GitHubID, summary.Owner.Login = plan.Owner, githubID, login
	return summary
}

func toSummary(row query.Plan) plan.Summary {
	return plan.Summary{
		ID: row.ID, Name: row.Name, Branch: row.Branch, Revision: row.Revision, LastEvent: row.LastEvent, Predecessor: row.PredecessorID,
		Pin: source.Pin{
			Repository: source.Repository{ID: row.RepositoryID, Owner: row.RepositoryOwner, Name: row.RepositoryName},
			Commit:     source.ObjectID(row.CommitID),
		},
		Base: source.BaseRef{Branch: row.BaseBranch, Pull: row.BasePull, IsAhead: row.BaseAhead}, IsPort: row.IsPort,
		CreatedAt: row.CreatedAt.UTC(), UpdatedAt: row.UpdatedAt.UTC(),
		Owner: account.Member{Account: row.AccountID, GitHubID: row.OwnerUser, Login: row.OwnerLogin}, IsShared: row.Shared,
		Reach: plan.Reach{
			Audience: plan.Audience(row.Audience), Role: plan.Role(row.AudienceRole), IsPublic: row.SharedPublicly, IsInternal: row.SharedInternally,
		},
		State:           plan.State{Status: plan.Status(row.Status), Approval: plan.Approval(row.Approval), ApprovedRevision: row.ApprovedRevision},
		ContentRevision: row.ContentRevision, Progress: plan.Progress{Total: row.StepsTotal, Closed: row.StepsClosed, Begun: row.StepsBegun},
		Freshness: plan.Freshness{
			Head: source.ObjectID(row.FreshHead), CheckedAt: row.FreshAt.UTC(), Moved: row.FreshMoved, Edited: row.FreshEdited, Deleted: row.FreshDeleted,
			Own: row.FreshOwn, Ended: source.Ending{How: source.EndKind(row.BaseEnded), WentTo: row.BaseWentTo},
		},
		ToldStaleAt: row.StaleTold,
	}
}

func toDocument(body string, assumptions []byte) (plan.Document, error) {
	document := plan.Document{Body: body}
	if err := json.Unmarshal(assumptions, &document.Assumptions); err != nil {
		return document, callbackError{fmt.Errorf("decode stored assumptions: %w", err)}
	}
	return document, nil
}
