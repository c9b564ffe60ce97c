package api

import (
	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/account/connection"
)

func (s *server) GetConnection(c echo.Context) error {
	status, err := s.Connections.Status(ctx(c), callerOf(c))
	if err != nil {
		return err
	}
	return answer(c, toConnection(status))
}

func (s *server) PutConnection(c echo.Context) error {
	request, err := bind[api.TokenRequest](s, c)
	if err != nil {
		return err
	}
	status, err := s.Connections.Connect(ctx(c), callerOf(c), request.Token)
	if err != nil {
		return err
	}
	return answer(c, toConnection(status))
}

func (s *server) DeleteConnection(c echo.Context) error {
	if err := s.Connections.Disconnect(ctx(c), callerOf(c)); err != nil {
		return err
	}
	return answer(c, api.Connection{})
}

func toConnection(status connection.Status) api.Connection {
	return api.Connection{
		Connected: status.Connected, Login: status.Login, Kind: api.ConnectionKind(status.Kind), NeedsReconnect: status.NeedsReconnect,
	}
}

func (s *server) ListRepositories(c echo.Context, params api.ListRepositoriesParams) error {
	listing, err := s.Connections.Repositories(ctx(c), callerOf(c), params.Q, params.Cursor)
	if err != nil {
		return err
	}
	return answer(c, api.RepositoryList{
		Repositories: mapSlice(listing.Repositories, func(r connection.Repository) api.ListedRepository {
			return api.ListedRepository{Owner: r.Owner, Name: r.Name, Private: r.Private}
		}),
		Truncated: listing.Cursor != "", Cursor: listing.Cursor, Detail: api.Policy(listing.HiddenBy), GrantURL: listing.GrantURL,
		Host: s.SignIn.GitHubHost,
	})
}
