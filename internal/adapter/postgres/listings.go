package postgres

import (
	"context"
	"strconv"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/account/signin"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
)

// Listing implements signin.ListingStore.
func (db *DB) Listing(ctx context.Context, identity account.Identity) (signin.Listing, error) {
	row, err := db.before(byIdentity).AccountByIdentity(ctx, identity.Issuer, identity.Subject)
	return toListing(row), db.translate("account", err)
}

// ClaimListings implements signin.ListingStore.
func (db *DB) ClaimListings(ctx context.Context, claim signin.Claim) ([]signin.Listing, error) {
	rows, err := db.before(byIdentity).ListingsClaim(ctx, query.ListingsClaimParams{
		Issuer: claim.Issuer, Digest: claim.Lists, After: claim.After, Most: claim.Most, Seconds: claim.Lease.Seconds(),
	})
	return mapSlice(rows, toListing), db.translate("account", err)
}

// SettleListing implements signin.ListingStore.
func (db *DB) SettleListing(ctx context.Context, listing signin.Listing, lists string, verdict signin.Verdict) error {
	return db.translate("account", db.as(listing.Account).ListingSettle(ctx, query.ListingSettleParams{
		ID: listing.Account, Login: listing.User.Login, ListedAt: listing.ListedAt, Digest: lists,
		IsListed: verdict.Standing == signin.Listed, IsUnlisted: verdict.Standing == signin.Unlisted, Seconds: verdict.NextIn.Seconds(),
	}))
}

func toListing(row query.Account) signin.Listing {
	user := connection.User{Login: row.Name}
	if row.ListedLogin != nil {
		user.Login = *row.ListedLogin
	}
	if row.Subject != nil {
		user.ID, _ = strconv.ParseInt(*row.Subject, 10, 64) // signing in wrote it so
	}
	return signin.Listing{Account: row.ID, User: user, ListedAt: row.ListedAt, IsUnlisted: row.UnlistedAt != nil}
}
