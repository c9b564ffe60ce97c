package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/oauth"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/secret"
)

// PutClient implements oauth.Store.
func (db *DB) PutClient(ctx context.Context, client oauth.Client) error {
	return db.translate("client", db.before(byCredential).ClientPut(ctx, query.ClientPutParams{
		ID: client.ID, Name: client.Name, RedirectUris: client.RedirectURIs, SecretHash: client.SecretHash, FreshUntil: client.FreshUntil,
	}))
}

// Client implements oauth.Store.
func (db *DB) Client(ctx context.Context, id string) (oauth.Client, error) {
	row, err := db.before(byCredential).ClientGet(ctx, id)
	return oauth.Client{ID: row.ID, Name: row.Name, RedirectURIs: row.RedirectUris, SecretHash: row.SecretHash,
		FreshUntil: row.FreshUntil}, db.translate("client", err)
}

// UnapprovedClients implements oauth.Store.
func (db *DB) UnapprovedClients(ctx context.Context) (int, error) {
	count, err := db.before(byCredential).ClientsUnapproved(ctx)
	return count, db.translate("client", err)
}

// CreateGrant implements oauth.Store.
func (db *DB) CreateGrant(ctx context.Context, grant oauth.Grant, code oauth.NewToken) error {
	return db.translate("client", db.inTx(ctx, grant.Account, func(ctx context.Context, tx transaction) error {
		return insertGrant(ctx, tx, grant, code)
	}))
}

func insertGrant(ctx context.Context, tx transaction, grant oauth.Grant, code oauth.NewToken) error {
	_, err := tx.GrantInsert(ctx, query.GrantInsertParams{
		ID: grant.ID, AccountID: grant.Account, ClientID: grant.ClientID, ClientName: grant.ClientName, Resource: grant.Resource,
		Scopes: recast[string](grant.Scopes), PlanIds: grant.Plans, RefreshGraceSeconds: seconds(grant.Grace), MaxGrants: oauth.MaxGrants,
		OwnOnly: grant.OwnPlansOnly,
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return callbackError{
			fault.New(fault.Conflict, "The account has %d connected clients, which is the limit. Revoke one first.", oauth.MaxGrants),
		}
	}
	if err != nil {
		return err
	}
	return insertToken(ctx, tx, grant, code, nil)
}

func insertToken(ctx context.Context, tx transaction, grant oauth.Grant, token oauth.NewToken, parent secret.Hash) error {
	return tx.TokenInsert(ctx, query.TokenInsertParams{
		Hash: token.Hash, GrantID: grant.ID, AccountID: grant.Account, Kind: string(token.Kind), Scopes: recast[string](token.Scopes),
		Parent: parent, Challenge: token.Challenge, RedirectUri: token.RedirectURI, Seconds: seconds(token.Lifetime),
	})
}

// ListGrants implements oauth.Store.
func (db *DB) ListGrants(ctx context.Context, owner account.ID) ([]oauth.Grant, error) {
	rows, err := db.as(owner).GrantList(ctx, owner)
	return mapSlice(rows, toGrant), db.translate("grant", err)
}

// DeleteGrant implements oauth.Store.
func (db *DB) DeleteGrant(ctx context.Context, owner account.ID, id uuid.UUID) error {
	_, err := db.as(owner).GrantDelete(ctx, owner, id)
	return db.translate("grant", err)
}

// Judge implements oauth.Store. The token is read after the lock, so that it shows what the last holder did.
func (db *DB) Judge(ctx context.Context, hash secret.Hash, judge func(oauth.Presented) oauth.Verdict) error {
	return db.translate("token", db.ofLookup(byCredential).begin(ctx, queryTimeout, func(ctx context.Context, tx transaction) error {
		owner, err := tx.TokenOwner(ctx, hash)
		if err == nil {
			err = tx.actAs(ctx, owner)
		}
		if err == nil {
			_, err = tx.AccountLock(ctx, owner) // to which a new token will refer
		}
		if err != nil {
			return err
		}
		locked, err := tx.GrantLock(ctx, hash)
		if err != nil {
			return err
		}
		row, err := tx.TokenGet(ctx, hash)
		if err != nil {
			return err
		}
		grant := toGrant(locked)
		verdict := judge(oauth.Presented{
			Grant: grant, Kind: oauth.Kind(row.Kind), Scopes: recast[account.Scope](row.Scopes),
			Challenge: row.Challenge, RedirectURI: row.RedirectUri,
			Expired: row.Expired, Used: row.Used, UsedAgo: time.Duration(row.UsedSecondsAgo * float64(time.Second)),
			SuccessorUsed: row.SuccessorUsed,
		})
		switch {
		case verdict.RevokeFamily:
			_, err = tx.GrantDelete(ctx, grant.Account, grant.ID)
		case verdict.Delete:
			err = tx.TokenDelete(ctx, hash)
		case len(verdict.Issue) > 0:
			err = tx.TokenSpend(ctx, hash)
			for i := 0; i < len(verdict.Issue) && err == nil; i++ {
				err = insertToken(ctx, tx, grant, verdict.Issue[i], hash)
			}
		}
		return err
	}))
}

// UseAccessToken implements oauth.Store. It is a write, so a read-only database refuses it: one that
// cannot record a revocation must not honour tokens.
func (db *DB) UseAccessToken(ctx context.Context, hash secret.Hash) (oauth.Grant, error) {
	row, err := db.before(byCredential).AccessTokenUse(ctx, hash)
	row.OauthGrant.Scopes = row.TokenScopes
	return toGrant(row.OauthGrant), db.translate("token", err)
}

func toGrant(row query.OauthGrant) oauth.Grant {
	return oauth.Grant{
		ID: row.ID, Account: row.AccountID, ClientID: row.ClientID, ClientName: row.ClientName, Resource: row.Resource,
		Scopes: recast[account.Scope](row.Scopes), Plans: row.PlanIds, CreatedAt: row.CreatedAt.UTC(), LastUsedAt: row.LastUsedAt,
		Grace: time.Duration(row.RefreshGraceSeconds) * time.Second, OwnPlansOnly: row.OwnOnly,
	}
}
