// Package api is the door for web apps: the routes of api/openapi.yaml. It establishes the
// caller, holds the request to the document, calls one service and encodes the answer.
package api

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"
	"golang.org/x/sync/semaphore"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/account/oauth"
	"github.com/groundplan/groundplan/internal/account/signin"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/door/download"
	"github.com/groundplan/groundplan/internal/door/gate"
	"github.com/groundplan/groundplan/internal/plan/export"
	"github.com/groundplan/groundplan/internal/plan/planning"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/plan/turn"
	"github.com/groundplan/groundplan/internal/plan/webhook"
)

//go:generate go tool -modfile=../../../.ci/tools/go.mod oapi-codegen -config codegen.yaml ../../../api/openapi.yaml

// Services are what the routes call.
type Services struct {
	planning.Planning
	Accounts    *account.Service
	Connections *connection.Service
	Tools       *tool.Registry
	SignIn      *signin.Service
	Exports     *export.Service
	Webhooks    *connection.Webhooks // GitHub's
	Outgoing    *webhook.Service
	Gate        *gate.Gate
	Downloads   *download.Shelf

	Turns   *turn.Service
	Streams *limit.Slots // by account
	// Draining is closed when event streams should end.
	Draining <-chan struct{}

	OAuth *oauth.Service
	// OtherDoors are served beside the API, by path, with its request ids and log.
	OtherDoors map[string]http.Handler
	// ShowError explains a failure to a browser that opened an address outside the API.
	ShowError func(w http.ResponseWriter, r *http.Request, status int, failure *fault.Error, isNoRoute bool, restart string)

	AllowedOrigins []string
	// Ready reports why the service should get no traffic.
	Ready func(context.Context) error
	Log   *slog.Logger
}

type server struct {
	Services
	contract *contract
	// unverified is the room, in bytes, for the bodies of webhooks.
	unverified *semaphore.Weighted

	downloads          *semaphore.Weighted
	downloadsByAddress *limit.Slots
}

// New returns the API's handler.
func New(services Services) (http.Handler, error) {
	contract, err := loadContract()
	if err != nil {
		return nil, err
	}
	s := &server{
		Services: services, contract: contract, unverified: semaphore.NewWeighted(unverifiedBytes),
		downloads: semaphore.NewWeighted(downloadsAtOnce), downloadsByAddress: limit.NewSlots(downloadsPerAddress),
	}
	router := echo.New()
	router.HTTPErrorHandler = s.answerError
	router.Use(s.observe, allowOrigins(s.AllowedOrigins), s.admit)
	RegisterHandlers(router, s)
	router.HEAD("/healthz", s.GetHealth)
	router.HEAD("/readyz", s.GetReadiness)
	for path, door := range services.OtherDoors {
		router.Any(path, echo.WrapHandler(door))
	}
	return router, nil
}

func (s *server) GetHealth(c echo.Context) error { return answer(c, api.Health{Status: "ok"}) }

func (s *server) GetReadiness(c echo.Context) error {
	if err := s.Ready(ctx(c)); err != nil {
		return err
	}
	return answer(c, api.Health{Status: "ready"})
}

func (s *server) GetOpenAPI(c echo.Context) error { return c.JSONBlob(http.StatusOK, s.contract.json) }

func mapSlice[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, value := range from {
		to[i] = convert(value)
	}
	return to
}
