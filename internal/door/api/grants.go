package api

import (
	"github.com/google/uuid"
	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/account/oauth"
)

func (s *server) ListGrants(c echo.Context) error {
	grants, err := s.OAuth.Grants(ctx(c), callerOf(c))
	if err != nil {
		return err
	}
	return answer(c, api.GrantList{Grants: mapSlice(grants, toGrant)})
}

func (s *server) RevokeGrant(c echo.Context, grant uuid.UUID) error {
	if err := s.OAuth.RevokeGrant(ctx(c), callerOf(c), grant); err != nil {
		return err
	}
	return answer(c, api.Deletion{Deleted: true})
}

func toGrant(g oauth.Grant) api.Grant {
	return api.Grant{
		ID: g.ID, ClientID: g.ClientID, ClientName: g.ClientName, Scopes: toScopes(g.Scopes), Plans: g.Plans,
		CreatedAt: g.CreatedAt, LastUsedAt: orZero(g.LastUsedAt),
		RefreshGraceSeconds: int(g.Grace.Seconds()), OwnPlansOnly: g.OwnPlansOnly && g.Plans == nil,
	}
}
