package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/account/signin"
)

// travel runs one step of a browser's trip, and sends the browser on.
func (s *server) travel(c echo.Context, step func(signin.Browser) (signin.Arrival, error)) error {
	browser, err := s.Gate.Browser(c.Response(), c.Request())
	if err != nil {
		return err
	}
	arrival, err := step(browser)
	if err != nil {
		return err
	}
	return s.Gate.Arrive(c.Response(), c.Request(), arrival)
}

func (s *server) BeginSignIn(c echo.Context, params api.BeginSignInParams) error {
	return s.travel(c, func(browser signin.Browser) (signin.Arrival, error) {
		page, err := s.SignIn.Begin(ctx(c), browser, params.ReturnTo)
		return signin.Arrival{Location: page}, err
	})
}

func (s *server) BeginConnect(c echo.Context, params api.BeginConnectParams) error {
	return s.travel(c, func(browser signin.Browser) (signin.Arrival, error) {
		page, err := s.SignIn.BeginConnect(ctx(c), browser, params.Ticket)
		return signin.Arrival{Location: page}, err
	})
}

func (s *server) FinishAuthorization(c echo.Context, params api.FinishAuthorizationParams) error {
	return s.travel(c, func(browser signin.Browser) (signin.Arrival, error) {
		return s.SignIn.Finish(ctx(c), browser, signin.Callback{State: params.State, Code: params.Code, Error: params.Error})
	})
}

func (s *server) FollowSignInLink(c echo.Context, params api.FollowSignInLinkParams) error {
	return s.travel(c, func(signin.Browser) (signin.Arrival, error) { return s.SignIn.FollowLink(ctx(c), params.Ticket) })
}

func (s *server) SignOut(c echo.Context) error {
	if err := s.Gate.SignOut(c.Response(), c.Request()); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

func (s *server) CreateConnectLink(c echo.Context) error {
	request, err := bind[api.ConnectLinkRequest](s, c)
	if err != nil {
		return err
	}
	link, err := s.SignIn.ConnectLink(ctx(c), callerOf(c), request.ReturnTo)
	if err != nil {
		return err
	}
	return answer(c, api.ConnectLink{URL: link})
}

func (s *server) RedeemConnection(c echo.Context) error {
	request, err := bind[api.RedeemRequest](s, c)
	if err != nil {
		return err
	}
	status, err := s.SignIn.Redeem(ctx(c), callerOf(c), request.Code)
	if err != nil {
		return err
	}
	return answer(c, toConnection(status))
}
