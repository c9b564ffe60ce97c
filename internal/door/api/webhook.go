package api

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/internal/base/fault"
)

const (
	webhookPath     = "/webhooks/github"
	maxWebhookBytes = 25 << 20 // GitHub sends nothing over 25 MB
)

func (s *server) ReceiveWebhook(c echo.Context) error {
	request := c.Request()
	s.Gate.Meter(request) // so that one address cannot take all the room
	body := &countedBody{ReadCloser: request.Body, room: s.unverified}
	defer body.release()
	request.Body = body
	header := request.Header
	err := s.Webhooks.Receive(ctx(c), header.Get("X-GitHub-Event"), header.Get("X-Hub-Signature-256"),
		func() ([]byte, error) { return readBody(c, maxWebhookBytes) })
	if body.refusal != nil {
		c.Response().Header().Set("Connection", "close") // or net/http would wait for more of the body before it answers
		return body.refusal
	}
	if fault.Is(err, fault.InvalidToken) { // only what GitHub did not sign counts against its address
		return cmp.Or(s.Gate.Anonymous(request), err)
	}
	if err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
