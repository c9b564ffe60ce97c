package postgres

import (
	"context"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/connection"
	"github.com/groundplan/groundplan/internal/postgres/query"
)

// Connection implements connection.Store.
func (db *DB) Connection(ctx context.Context, owner account.ID) (connection.Stored, error) {
	row, err := db.as(owner).ConnectionGet(ctx, owner)
	return connection.Stored{
		Kind: connection.Kind(row.Kind), User: connection.User{ID: row.GithubUserID, Login: row.Login}, Sealed: row.Sealed,
	}, db.translate("connection", err)
}

// PutConnection implements connection.Store.
func (db *DB) PutConnection(ctx context.Context, owner account.ID, stored connection.Stored) error {
	return db.translate("connection", db.as(owner).ConnectionPut(ctx, query.ConnectionPutParams{
		AccountID: owner, Kind: string(stored.Kind), Login: stored.User.Login, GithubUserID: stored.User.ID, Sealed: stored.Sealed,
	}))
}

// DeleteConnection implements connection.Store.
func (db *DB) DeleteConnection(ctx context.Context, owner account.ID) error {
	return db.translate("connection", db.as(owner).ConnectionDelete(ctx, owner))
}
