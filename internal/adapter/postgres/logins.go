package postgres

import (
	"context"
	"time"

	"github.com/groundplan/groundplan/internal/account/oauth"
	"github.com/groundplan/groundplan/internal/base/secret"
)

// CreateLogin implements oauth.LoginStore.
func (db *DB) CreateLogin(ctx context.Context, userCode string, hash secret.Hash, lifetime time.Duration) (bool, error) {
	stored, err := db.before(byCredential).LoginInsert(ctx, userCode, hash, seconds(lifetime), oauth.MaxLogins)
	return stored == 1, db.translate("login", err)
}

// WaitingLogin implements oauth.LoginStore.
func (db *DB) WaitingLogin(ctx context.Context, hash secret.Hash) (oauth.WaitingLogin, error) {
	row, err := db.before(byCredential).LoginByHash(ctx, hash)
	return oauth.WaitingLogin(row), db.translate("login", err)
}

// ApproveLogin implements oauth.LoginStore.
func (db *DB) ApproveLogin(ctx context.Context, userCode string, grant oauth.Grant, code oauth.NewToken) error {
	return db.translate("login", db.inTx(ctx, grant.Account, func(ctx context.Context, tx transaction) (err error) {
		if code.Hash, err = tx.LoginTake(ctx, userCode); err != nil {
			return err
		}
		return insertGrant(ctx, tx, grant, code)
	}))
}

// DenyLogin implements oauth.LoginStore.
func (db *DB) DenyLogin(ctx context.Context, userCode string) error {
	return db.translate("login", db.before(byCredential).LoginDeny(ctx, userCode))
}
