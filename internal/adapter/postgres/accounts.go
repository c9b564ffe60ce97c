package postgres

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/secret"
)

// CreateAccount implements account.Store.
func (db *DB) CreateAccount(ctx context.Context, created account.Account, key account.Key, hash secret.Hash) error {
	return db.translate("account", db.inTx(ctx, created.ID, func(ctx context.Context, q transaction) error {
		if err := q.AccountInsert(ctx, created.ID, created.Name); err != nil {
			return err
		}
		_, err := insertKey(ctx, q, created.ID, key, hash)
		return err
	}))
}

// EnsureAccount implements account.Store.
func (db *DB) EnsureAccount(ctx context.Context, identity account.Identity, name string) (account.Account, error) {
	q := db.before(byIdentity)
	row, err := q.AccountByIdentity(ctx, identity.Issuer, identity.Subject)
	if errors.Is(err, pgx.ErrNoRows) {
		if err = q.AccountInsertIdentity(ctx, uuid.New(), name, identity.Issuer, identity.Subject); err == nil {
			row, err = q.AccountByIdentity(ctx, identity.Issuer, identity.Subject)
		}
	}
	return toAccount(row), db.translate("account", err)
}

// Account implements account.Store.
func (db *DB) Account(ctx context.Context, id account.ID) (account.Account, account.Identity, error) {
	row, err := db.as(id).AccountGet(ctx, id)
	var identity account.Identity
	if row.Issuer != nil && row.Subject != nil {
		identity = account.Identity{Issuer: *row.Issuer, Subject: *row.Subject}
	}
	return toAccount(row), identity, db.translate("account", err)
}

func toAccount(row query.Account) account.Account {
	return account.Account{ID: row.ID, Name: row.Name, CreatedAt: row.CreatedAt, Disabled: row.DisabledAt != nil, Unlisted: row.UnlistedAt != nil}
}

// AccountsKnownAs implements account.Store.
func (db *DB) AccountsKnownAs(ctx context.Context, name string) ([]account.ID, error) {
	ids, err := db.before(byIdentity).AccountsNamed(ctx, name)
	if err != nil {
		return nil, db.translate("account", err)
	}
	connected, err := db.before(bySweep).ConnectionOwnersByLogin(ctx, name)
	for _, id := range connected {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, db.translate("account", err)
}

// ListAccounts implements account.Store.
func (db *DB) ListAccounts(ctx context.Context) ([]account.Listed, error) {
	rows, err := db.before(byIdentity).AccountList(ctx)
	if err != nil {
		return nil, db.translate("account", err)
	}
	holdings, err := db.before(bySweep).AccountsHoldings(ctx)
	logins, plans := map[account.ID]string{}, map[account.ID]int{}
	for _, held := range holdings {
		logins[held.AccountID] += held.Login
		plans[held.AccountID] += held.Plans
	}
	return mapSlice(rows, func(row query.Account) account.Listed {
		return account.Listed{Account: toAccount(row), Login: logins[row.ID], Plans: plans[row.ID]}
	}), db.translate("account", err)
}

// SetDisabled implements account.Store.
func (db *DB) SetDisabled(ctx context.Context, id account.ID, disabled bool) (account.Account, error) {
	row, err := db.as(id).AccountSetDisabled(ctx, disabled, id)
	return toAccount(row), db.translate("account", err)
}

// UseKey implements account.KeyStore.
func (db *DB) UseKey(ctx context.Context, hash secret.Hash) (account.ID, account.Key, error) {
	row, err := db.before(byCredential).KeyUse(ctx, hash)
	return row.AccountID, toKey(row), db.translate("key", err)
}

// CreateKey implements account.KeyStore.
func (db *DB) CreateKey(ctx context.Context, owner account.ID, key account.Key, hashFor func(uuid.UUID) secret.Hash) (account.Key, error) {
	err := db.inTx(ctx, owner, func(ctx context.Context, q transaction) error {
		if _, err := q.AccountLock(ctx, owner); err != nil {
			return err
		}
		held, err := q.KeyList(ctx, owner)
		if err != nil {
			return err
		}
		for _, row := range held {
			if bytes.Equal(row.Hash, hashFor(row.ID)) {
				key = toKey(row)
				return nil
			}
		}
		key, err = insertKey(ctx, q, owner, key, hashFor(key.ID))
		return err
	})
	return key, db.translate("account", err)
}

func insertKey(ctx context.Context, q transaction, owner account.ID, key account.Key, hash secret.Hash) (account.Key, error) {
	row, err := q.KeyInsert(ctx, query.KeyInsertParams{
		ID: key.ID, AccountID: owner, Name: key.Name, Hash: hash, Hint: key.Hint,
		Scopes: recast[string](key.Scopes), ExpiresAt: key.ExpiresAt, MaxKeys: account.MaxKeys,
	})
	if errors.Is(err, pgx.ErrNoRows) {
		err = callbackError{fault.New(fault.Conflict, "The account has %d keys, which is the limit. Revoke one first.", account.MaxKeys)}
	}
	return toKey(row), err
}

// ListKeys implements account.KeyStore.
func (db *DB) ListKeys(ctx context.Context, owner account.ID) ([]account.Key, error) {
	rows, err := db.as(owner).KeyList(ctx, owner)
	return mapSlice(rows, toKey), db.translate("key", err)
}

// DeleteKey implements account.KeyStore.
func (db *DB) DeleteKey(ctx context.Context, owner account.ID, key uuid.UUID) error {
	_, err := db.as(owner).KeyDelete(ctx, owner, key)
	return db.translate("key", err)
}

func toKey(row query.ApiKey) account.Key {
	return account.Key{
		ID: row.ID, Name: row.Name, Hint: row.Hint, Scopes: recast[account.Scope](row.Scopes),
		CreatedAt: row.CreatedAt, ExpiresAt: row.ExpiresAt, LastUsedAt: row.LastUsedAt,
	}
}
