package postgres

import (
	"context"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/plan"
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
		OnlyIds: q.Only, Status: string(q.Status), Repository: q.Repository, Patterns: patternsOf(q.Words), OpenOn: q.OpenOn, AskedOnly: q.AskedOnly,
		WithoutArchived: q.WithoutArchived, SearchesRepository: q.SearchesRepository, Following: q.Following,
	})
	return mapSlice(rows, func(row query.SharedPlanListRow) plan.SharedPlan {
		return plan.SharedPlan{Summary: toSummary(row.Plan), Named: plan.Role(row.NamedRole)}
	}), db.translate("plan", err)
}

// People implements plan.SharingStore.
func (db *DB) People(ctx context.Context, at plan.RefOrTx) ([]plan.Person, error) {
	rows, err := db.on(at).PeopleList(ctx, at.Tenant().ID(), at.Plan())
	return mapSlice(rows, func(row query.PeopleListRow) plan.Person {
		return plan.Person{GitHubID: row.GithubUser, Login: row.Login, Role: plan.Role(row.Role), Asked: row.Asked}
	}), db.translate("plan", err)
}

// PutShares implements plan.SharingStore.
func (db *DB) PutShares(ctx context.Context, tx *plan.Tx, owner account.Member, shares plan.Shares) error {
	err := within(tx).SharingSet(ctx, query.SharingSetParams{
		AccountID: tx.Tenant().ID(), ID: tx.Plan(), OwnerUser: owner.GitHubID, OwnerLogin: owner.Login,
		Shared: shares.Any(), Audience: string(shares.Audience), AudienceRole: string(shares.Role),
		SharedPublicly: shares.IsPublic, SharedInternally: shares.IsInternal,
	})
	if err != nil {
		return db.translate("plan", err)
	}
	return db.translate("plan", within(tx).PeopleSet(ctx, query.PeopleSetParams{
		AccountID: tx.Tenant().ID(), PlanID: tx.Plan(), RepositoryID: tx.Before().Repository.ID,
		Users:  mapSlice(shares.People, func(p plan.Person) int64 { return p.GitHubID }),
		Logins: mapSlice(shares.People, func(p plan.Person) string { return p.Login }),
		Roles:  mapSlice(shares.People, func(p plan.Person) string { return string(p.Role) }),
		Asked:  mapSlice(shares.People, func(p plan.Person) bool { return p.Asked }),
	}))
}

// CopyShares implements plan.SharingStore.
func (db *DB) CopyShares(ctx context.Context, from, to *plan.Tx) error {
	return db.translate("plan", within(to).SharingCopy(ctx, to.Tenant().ID(), from.Plan(), to.Plan()))
}

// PutGuest implements plan.SharingStore.
func (db *DB) PutGuest(ctx context.Context, ref plan.Ref, guest account.Member) error {
	return db.translate("plan", db.on(ref).GuestPut(ctx, query.GuestPutParams{
		AccountID: ref.Tenant().ID(), PlanID: ref.Plan(), GuestAccount: guest.Account, GithubUser: guest.GitHubID, Login: guest.Login,
	}))
}

// EraseGuest implements plan.SharingStore.
func (db *DB) EraseGuest(ctx context.Context, tx *plan.Tx, guest account.Member) error {
	err := within(tx).GuestErase(ctx, account.Ghost, tx.Tenant().ID(), tx.Plan(), guest.Account)
	if err == nil {
		err = within(tx).ConfirmationsErase(ctx, guest.Login, account.Ghost, tx.Tenant().ID(), tx.Plan())
	}
	if err == nil {
		err = within(tx).ThreadsDropEmpty(ctx, tx.Tenant().ID(), tx.Plan())
	}
	return db.translate("plan", err)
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
