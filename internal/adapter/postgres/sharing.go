package postgres

import (
	"context"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
)

// SharedPlans implements plan.SharingStore.
func (db *DB) SharedPlans(ctx context.Context, guest account.Member, ids []plan.ID) ([]plan.SharedPlan, error) {
	rows, err := db.before(byShare).SharedPlans(ctx, guest.GitHubID, guest.Account, ids)
	return mapSlice(rows, func(row query.SharedPlansRow) plan.SharedPlan {
		return plan.SharedPlan{Summary: toSummary(row.Plan), Named: plan.Role(row.NamedRole), KnownAs: row.GuestLogin}
	}), db.translate("plan", err)
}

// RepositoriesNaming implements plan.SharingStore.
func (db *DB) RepositoriesNaming(ctx context.Context, guest account.Member) ([]int64, error) {
	ids, err := db.before(byShare).SharedRepositories(ctx, guest.GitHubID)
	return ids, db.translate("plan", err)
}

// ListSharedPlans implements plan.SharingStore.
func (db *DB) ListSharedPlans(ctx context.Context, guest account.Member, reach plan.Reachable, q plan.Query) ([]plan.SharedPlan, error) {
	before := orLatest(q.Before)
	rows, err := db.before(byShare).SharedPlanList(ctx, query.SharedPlanListParams{
		GithubUser: guest.GitHubID, GuestAccount: guest.Account, Readable: reach.Readable, AsWriter: reach.AsWriter, AsReader: reach.AsReader,
		BeforeTime: before.At, BeforeID: before.ID, ChangedAfter: q.After, PageSize: q.Limit,
		OnlyIds: q.Only, Status: string(q.Status), Repository: q.Repository, Patterns: patternsOf(q.Words),
	})
	return mapSlice(rows, func(row query.SharedPlanListRow) plan.SharedPlan {
		return plan.SharedPlan{Summary: toSummary(row.Plan), Named: plan.Role(row.NamedRole)}
	}), db.translate("plan", err)
}

// People implements plan.SharingStore.
func (db *DB) People(ctx context.Context, ref plan.Ref) ([]plan.Person, error) {
	people, err := listPeople(ctx, db.as(ref.Tenant().ID()), ref)
	return people, db.translate("plan", err)
}

func listPeople(ctx context.Context, q *query.Queries, ref plan.Ref) ([]plan.Person, error) {
	rows, err := q.PeopleList(ctx, ref.Tenant().ID(), ref.Plan())
	return mapSlice(rows, func(row query.PeopleListRow) plan.Person {
		return plan.Person{GitHubID: row.GithubUser, Login: row.Login, Role: plan.Role(row.Role), Asked: row.Asked}
	}), err
}

// ChangeShares implements plan.SharingStore.
func (db *DB) ChangeShares(
	ctx context.Context, ref plan.Ref, owner account.Member, notices review.Notices, change func(*plan.Shares) error,
) (shares plan.Shares, err error) {
	err = db.withPlanLocked(ctx, ref, func(ctx context.Context, tx transaction, before plan.Summary) (err error) {
		shares.Reach = before.Reach
		if shares.People, err = listPeople(ctx, tx.Queries, ref); err != nil {
			return err
		}
		if err := change(&shares); err != nil {
			return callbackError{err}
		}
		slices.SortFunc(shares.People, func(a, b plan.Person) int { return strings.Compare(strings.ToLower(a.Login), strings.ToLower(b.Login)) })
		if !before.IsShared { // the turns of an earlier release were not marked as they ran
			if err := tx.TurnsMarkCheckout(ctx, ref.Tenant().ID(), ref.Plan()); err != nil {
				return err
			}
		}
		if owner.GitHubID == 0 && before.Owner.GitHubID != 0 { // they have disconnected, and are still the same person
			owner = before.Owner
		}
		if err := putShares(ctx, tx, ref, before.Repository.ID, owner, shares); err != nil {
			return err
		}
		if err := announce(ctx, tx, ref, plan.NewEvent(plan.SharingChanged, struct{}{}), notices); err != nil {
			return err
		}
		return settleStatus(ctx, tx, ref)
	})
	return shares, db.translate("plan", err)
}

func putShares(ctx context.Context, tx transaction, ref plan.Ref, repository int64, owner account.Member, shares plan.Shares) error {
	err := tx.SharingSet(ctx, query.SharingSetParams{
		AccountID: ref.Tenant().ID(), ID: ref.Plan(), OwnerUser: owner.GitHubID, OwnerLogin: owner.Login,
		Shared: shares.Any(), Audience: string(shares.Audience), AudienceRole: string(shares.Role),
		SharedPublicly: shares.IsPublic, SharedInternally: shares.IsInternal,
	})
	if err != nil {
		return err
	}
	return tx.PeopleSet(ctx, query.PeopleSetParams{
		AccountID: ref.Tenant().ID(), PlanID: ref.Plan(), RepositoryID: repository,
		Users:  mapSlice(shares.People, func(p plan.Person) int64 { return p.GitHubID }),
		Logins: mapSlice(shares.People, func(p plan.Person) string { return p.Login }),
		Roles:  mapSlice(shares.People, func(p plan.Person) string { return string(p.Role) }),
		Asked:  mapSlice(shares.People, func(p plan.Person) bool { return p.Asked }),
	})
}

// PutGuest implements plan.SharingStore.
func (db *DB) PutGuest(ctx context.Context, ref plan.Ref, guest account.Member) error {
	return db.translate("plan", db.as(ref.Tenant().ID()).GuestPut(ctx, query.GuestPutParams{
		AccountID: ref.Tenant().ID(), PlanID: ref.Plan(), GuestAccount: guest.Account, GithubUser: guest.GitHubID, Login: guest.Login,
	}))
}

// NoteLook implements plan.SharingStore.
func (db *DB) NoteLook(ctx context.Context, ref plan.Ref, guest account.ID, revision int) error {
	return db.translate("plan", db.as(ref.Tenant().ID()).GuestLook(ctx, revision, ref.Tenant().ID(), ref.Plan(), guest))
}

// Looks implements plan.SharingStore.
func (db *DB) Looks(ctx context.Context, ref plan.Ref, guest account.ID) (seen, seenBefore int, err error) {
	row, err := db.as(ref.Tenant().ID()).GuestSeen(ctx, ref.Tenant().ID(), ref.Plan(), guest)
	return row.Seen, row.SeenBefore, db.translate("plan", err)
}

// guestAccount is an actor's account as a plan's rows keep it: null for the owner's.
func guestAccount(ref plan.Ref, member account.Member) *account.ID {
	if member.Account == ref.Tenant().ID() {
		return nil
	}
	return &member.Account
}

// toMember reverses guestAccount.
func toMember(owner account.ID, guest *account.ID, githubID int64, login string) account.Member {
	member := account.Member{Account: owner, GitHubID: githubID, Login: login}
	if guest != nil {
		member.Account = *guest
	}
	return member
}
