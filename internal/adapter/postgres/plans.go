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
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/citation"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/plan/step"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// CreatePlan implements plan.Store.
func (db *DB) CreatePlan(
	ctx context.Context, ref plan.Ref, created plan.Summary, request plan.Request, inherited *plan.Inheritance, most int,
) error {
	owner := ref.Tenant().ID()
	params := query.PlanInsertParams{
		AccountID: owner, ID: created.ID, Name: created.Name, Branch: created.Branch,
		CommitID: string(created.Commit), PredecessorID: created.Predecessor,
		RepositoryID: created.Repository.ID, RepositoryOwner: created.Repository.Owner, RepositoryName: created.Repository.Name,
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
		if err != nil || inherited == nil {
			return err
		}
		return inherit(ctx, tx, *created.Predecessor, ref, inherited)
	}))
}

func inherit(ctx context.Context, tx transaction, from plan.ID, to plan.Ref, inherited *plan.Inheritance) error {
	predecessor, err := tx.PlanLock(ctx, to.Tenant().ID(), from) // so that its sharing, threads and reviews stand still
	if err != nil {
		return err
	}
	if _, err := appendRevision(ctx, tx, to, inherited.Author, nil, inherited.Document, true); err != nil {
		return err
	}
	if err := tx.SharingCopy(ctx, to.Tenant().ID(), from, to.Plan()); err != nil {
		return err
	}
	writers := mapSlice(inherited.Writers, func(writer account.Member) account.ID { return writer.Account })
	if err := tx.GuestsWroteFirst(ctx, writers, to.Tenant().ID(), to.Plan()); err != nil {
		return err
	}
	if err := copyThreads(ctx, tx, from, to, inherited.Moved); err != nil {
		return err
	}
	if err := copyRequests(ctx, tx, predecessor, to); err != nil {
		return err
	}
	if err := rewriteSteps(ctx, tx, from, to, func(list *step.List) { list.Carry(inherited.Revision, inherited.Steps) }); err != nil {
		return err
	}
	return addServed(ctx, tx, to, inherited.Served)
}

// StoredBytes implements plan.Store. Each call measures some more of the plans of an earlier release, if any are left.
func (db *DB) StoredBytes(ctx context.Context, owner account.ID) (int64, error) {
	row, err := db.as(owner).StoredBytes(ctx, owner)
	if err == nil && row.Unmeasured > 0 {
		if err = db.as(owner).StoredBytesMeasure(ctx, owner); err == nil {
			row, err = db.as(owner).StoredBytes(ctx, owner)
		}
	}
	return row.Bytes, db.translate("account", err)
}

// PlanByRequest implements plan.Store.
func (db *DB) PlanByRequest(ctx context.Context, owner plan.Tenant, key string) (plan.ID, []byte, error) {
	row, err := db.as(owner.ID()).PlanByRequest(ctx, owner.ID(), key)
	return row.ID, row.RequestDigest, db.translate("plan", err)
}

// PlanWithConnection implements plan.Store.
func (db *DB) PlanWithConnection(ctx context.Context, ref plan.Ref) (plan.Summary, connection.Stored, error) {
	row, err := db.as(ref.Tenant().ID()).PlanWithConnection(ctx, ref.Tenant().ID(), ref.Plan())
	stored := connection.Stored{Sealed: row.Sealed, NeedsReconnect: row.NeedsReconnect, WaitUntil: row.WaitUntil}
	return ownSummary(row.Plan, row.GithubUser, row.Login), stored, db.translate("plan", err)
}

// Plan implements plan.Store.
func (db *DB) Plan(ctx context.Context, ref plan.Ref) (plan.Plan, error) {
	found, err := getPlan(ctx, db.as(ref.Tenant().ID()), ref)
	return found, db.translate("plan", err)
}

func getPlan(ctx context.Context, q *query.Queries, ref plan.Ref) (plan.Plan, error) {
	row, err := q.PlanGet(ctx, ref.Tenant().ID(), ref.Plan())
	if err != nil {
		return plan.Plan{}, err
	}
	found := plan.Plan{Summary: toSummary(row.Plan), Successors: row.Successors}
	if json.Unmarshal(row.Citations, &found.Report) != nil {
		found.Report = citation.Report{} // none is kept for this revision, or it is the list that an earlier release kept
	}
	found.Document, err = toDocument(row.Body, row.Assumptions)
	return found, err
}

// ListPlans implements plan.Store.
func (db *DB) ListPlans(ctx context.Context, owner account.ID, q plan.Query) ([]plan.Summary, error) {
	before := orLatest(q.Before)
	rows, err := db.as(owner).PlanList(ctx, query.PlanListParams{
		AccountID: owner, BeforeTime: before.At, BeforeID: before.ID, ChangedAfter: q.After, PageSize: q.Limit,
		OnlyIds: q.Only, Status: string(q.Status), Repository: q.Repository, Patterns: patternsOf(q.Words),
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
func (db *DB) RenamePlan(ctx context.Context, ref plan.Ref, name string) error {
	_, err := db.as(ref.Tenant().ID()).PlanRename(ctx, name, ref.Tenant().ID(), ref.Plan())
	return db.translate("plan", err)
}

// DeletePlan implements plan.Store.
func (db *DB) DeletePlan(ctx context.Context, ref plan.Ref) error {
	_, err := db.as(ref.Tenant().ID()).PlanDelete(ctx, ref.Tenant().ID(), ref.Plan())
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
		CreatedAt: row.CreatedAt.UTC(), UpdatedAt: row.UpdatedAt.UTC(),
		Owner: account.Member{Account: row.AccountID, GitHubID: row.OwnerUser, Login: row.OwnerLogin}, IsShared: row.Shared,
		Reach: plan.Reach{
			Audience: plan.Audience(row.Audience), Role: plan.Role(row.AudienceRole), IsPublic: row.SharedPublicly, IsInternal: row.SharedInternally,
		},
		State:           review.State{Status: review.Status(row.Status), Approval: review.Approval(row.Approval), ApprovedRevision: row.ApprovedRevision},
		ContentRevision: row.ContentRevision, Progress: step.Progress{Total: row.StepsTotal, Closed: row.StepsClosed, Begun: row.StepsBegun},
		Freshness: plan.Freshness{
			Head: source.ObjectID(row.FreshHead), CheckedAt: row.FreshAt.UTC(), Moved: row.FreshMoved, Edited: row.FreshEdited, Deleted: row.FreshDeleted,
		},
	}
}

func toDocument(body string, assumptions []byte) (plan.Document, error) {
	document := plan.Document{Body: body}
	if err := json.Unmarshal(assumptions, &document.Assumptions); err != nil {
		return document, callbackError{fmt.Errorf("decode stored assumptions: %w", err)}
	}
	return document, nil
}
