package api

import (
	"time"

	"github.com/google/uuid"
	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/account"
)

func (s *server) GetMe(c echo.Context) error {
	caller := callerOf(c)
	found, err := s.Accounts.Get(ctx(c), caller)
	if err != nil {
		return err
	}
	me := api.Me{Account: toAccount(found), Scopes: toScopes(caller.Scopes)}
	if caller.Can(account.Manage) {
		status, err := s.Connections.Status(ctx(c), caller)
		if err != nil {
			return err
		}
		me.Connection = new(toConnection(status))
	}
	return answer(c, me)
}

func (s *server) DeleteMe(c echo.Context) error {
	if err := s.Accounts.Delete(ctx(c), callerOf(c)); err != nil {
		return err
	}
	return answer(c, api.Deletion{Deleted: true})
}

func (s *server) ListKeys(c echo.Context) error {
	keys, err := s.Accounts.Keys(ctx(c), callerOf(c))
	if err != nil {
		return err
	}
	return answer(c, api.KeyList{Keys: mapSlice(keys, toKey)})
}

func (s *server) CreateKey(c echo.Context) error {
	request, err := bind[api.KeyRequest](s, c)
	if err != nil {
		return err
	}
	scopes := mapSlice(request.Scopes, func(scope api.Scope) account.Scope { return account.Scope(scope) })
	key, token, err := s.Accounts.CreateKey(ctx(c), callerOf(c), request.Name, scopes, request.ExpiresAt)
	if err != nil {
		return err
	}
	return answer(c, api.NewKey{Key: toKey(key), Secret: token})
}

func (s *server) RevokeKey(c echo.Context, key uuid.UUID) error {
	if err := s.Accounts.RevokeKey(ctx(c), callerOf(c), key); err != nil {
		return err
	}
	return answer(c, api.Deletion{Deleted: true})
}

func toAccount(a account.Account) api.Account {
	return api.Account{ID: a.ID, Name: a.Name, CreatedAt: a.CreatedAt.UTC()}
}

func toScopes(scopes []account.Scope) []api.Scope {
	return mapSlice(scopes, func(scope account.Scope) api.Scope { return api.Scope(scope) })
}

func toKey(key account.Key) api.Key {
	return api.Key{
		ID: key.ID, Name: key.Name, Hint: key.Hint, Scopes: toScopes(key.Scopes),
		CreatedAt: key.CreatedAt.UTC(), ExpiresAt: orZero(key.ExpiresAt), LastUsedAt: orZero(key.LastUsedAt),
	}
}

func orZero(t *time.Time) time.Time {
	if t == nil {
		return time.Time{}
	}
	return t.UTC()
}
