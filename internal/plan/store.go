package plan

import (
	"context"
	"errors"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// ErrRepeated is a store's answer to a Request whose key it has seen.
var ErrRepeated = errors.New("the idempotency key was used before")

// ErrTooMany is a store's answer when there is no room for another of something.
var ErrTooMany = errors.New("there are too many")

// Store keeps plans. A plan that is absent, or another account's, is fault.NotFound.
type Store interface {
	SharingStore
	RevisionStore
	ReadStore
	HandoverStore

	// WithLock runs fn in a transaction that holds the plan, and commits unless fn fails.
	WithLock(ctx context.Context, ref Ref, fn func(context.Context, Lock) error) error
	// CreatePlan reports ErrRepeated, or ErrTooMany if the account would have more than most. For a plan that has a predecessor
	// it calls inherit, in the same transaction.
	CreatePlan(ctx context.Context, ref Ref, plan Summary, request Request, most int, inherit Inherit) error
	PlanByRequest(ctx context.Context, owner Tenant, key string) (id ID, digest []byte, err error)
	// PlanWithConnection returns a plan's row, and what connection.Tokens needs of the account's connection: the zero one if it has none.
	PlanWithConnection(ctx context.Context, ref Ref) (Summary, connection.Stored, error)
	Plan(ctx context.Context, at RefOrTx) (Plan, error)
	// ListPlans returns an account's own plans, last changed first.
	ListPlans(ctx context.Context, owner account.ID, query Query) ([]Summary, error)
	// StoredBytes returns what counts toward an account's storage limit.
	StoredBytes(ctx context.Context, owner account.ID) (int64, error)
	RenamePlan(ctx context.Context, tx *Tx, name string) error
	SetArchived(ctx context.Context, tx *Tx, archived bool) error
	DeletePlan(ctx context.Context, ref Ref) error
	// DeleteAccount deletes all that an account holds. In the same transaction it calls leave for each plan of another's that the
	// account has opened, with the login that it had there.
	DeleteAccount(ctx context.Context, id account.ID, leave func(ctx context.Context, visited Lock, guest account.Member) error) error
	// ListEvents leaves out those of turns that read a working tree, unless withCheckout is set.
	ListEvents(ctx context.Context, ref Ref, after int64, limit int, withCheckout bool) ([]Event, error)
}

// Inherit fills a successor that has just been created.
type Inherit func(ctx context.Context, predecessor, created Lock) error

// SharingStore keeps who has a plan.
type SharingStore interface {
	// Connection returns an account's own, or fault.NotFound.
	Connection(ctx context.Context, owner account.ID) (connection.Stored, error)
	// SharedPlans returns those of some plans, whoever's they are, that name the guest or have an audience.
	SharedPlans(ctx context.Context, guest account.Member, ids []ID) ([]SharedPlan, error)
	RepositoriesNaming(ctx context.Context, guest account.Member) ([]int64, error)
	// ListSharedPlans is ListPlans for other people's.
	ListSharedPlans(ctx context.Context, guest account.Member, reach Reachable, query Query) ([]SharedPlan, error)
	People(ctx context.Context, at RefOrTx) ([]Person, error)
	// PutShares also stores how guests are to know the owner.
	PutShares(ctx context.Context, tx *Tx, owner account.Member, shares Shares) error
	// CopyShares copies the audience, the people and the guests, but no request for a review.
	CopyShares(ctx context.Context, from, to *Tx) error
	// PutGuest notes that an account has opened another's plan, so that deleting the account can find what it left there.
	PutGuest(ctx context.Context, ref Ref, guest account.Member) error
	// EraseGuest deletes a guest's comments and reviews, and takes their name off the revisions, reads and turns that stay.
	EraseGuest(ctx context.Context, tx *Tx, guest account.Member) error
}

// RevisionStore keeps a plan's documents.
type RevisionStore interface {
	// AppendRevision stores the next revision, with the author of the change and their Origin.
	AppendRevision(ctx context.Context, tx *Tx, document Document, changesContent bool) (Revision, error)
	RevisionByOrigin(ctx context.Context, tx *Tx, origin string) (Revision, error)
	Revision(ctx context.Context, at RefOrTx, number int) (Revision, error)
	ListRevisions(ctx context.Context, ref Ref, before, limit int) ([]Revision, error)
	// PutReport keeps a revision's report, unless a later one's is kept.
	PutReport(ctx context.Context, ref Ref, revision int, report citation.Report) error
	// FirmChanges returns those at some places, from the reports that are kept for the plans' current revisions.
	FirmChanges(ctx context.Context, plans []Ref, at Places) (changes map[ID][]change.Change, areAll bool, err error)
}

// ReadStore keeps the log of reads, and the lines that were served.
type ReadStore interface {
	// RecordReads logs one read for each excerpt, and adds to the lines that were served.
	RecordReads(ctx context.Context, ref Ref, call Call, logged, served []source.Excerpt) error
	// ListReads returns reads older than the one with the id before, or than all if that is 0. Of a working tree, it has
	// only the reader's own.
	ListReads(ctx context.Context, ref Ref, reader account.ID, whose ReadsBy, before int64, limit int) ([]Read, error)
	AddServed(ctx context.Context, tx *Tx, served []source.Excerpt) error
	ServedLines(ctx context.Context, ref Ref) ([]source.Excerpt, error)
}
