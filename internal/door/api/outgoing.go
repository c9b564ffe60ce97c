package api

import (
	"github.com/google/uuid"
	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/webhook"
)

func (s *server) CreateWebhook(c echo.Context) error {
	request, err := bind[api.WebhookRequest](s, c)
	if err != nil {
		return err
	}
	events := mapSlice(request.Events, func(event api.WebhookEvent) plan.EventType { return plan.EventType(event) })
	hook, secret, err := s.Outgoing.Create(ctx(c), callerOf(c), webhook.Webhook{
		URL: request.URL, Events: events, Format: webhook.Format(request.Format), Shared: request.Shared,
	})
	if err != nil {
		return err
	}
	return answer(c, api.NewWebhook{Webhook: toWebhook(hook), Secret: secret})
}

func (s *server) ListWebhooks(c echo.Context) error {
	hooks, err := s.Outgoing.List(ctx(c), callerOf(c))
	if err != nil {
		return err
	}
	return answer(c, api.WebhookList{Webhooks: mapSlice(hooks, toWebhook)})
}

func (s *server) DeleteWebhook(c echo.Context, id uuid.UUID) error {
	if err := s.Outgoing.Delete(ctx(c), callerOf(c), id); err != nil {
		return err
	}
	return answer(c, api.Deletion{Deleted: true})
}

func toWebhook(hook webhook.Webhook) api.Webhook {
	return api.Webhook{
		ID: hook.ID, URL: hook.URL, Format: api.WebhookFormat(hook.Format), CreatedAt: hook.CreatedAt, Disabled: hook.Disabled, Shared: hook.Shared,
		Events: mapSlice(hook.Events, func(event plan.EventType) api.WebhookEvent { return api.WebhookEvent(event) }),
		Deliveries: mapSlice(hook.Deliveries, func(d webhook.Delivery) api.Delivery {
			shown := api.Delivery{
				ID: d.ID, Event: api.WebhookEvent(d.Event), PlanID: d.Plan, State: api.DeliveryState(d.State),
				Attempts: d.Attempts, Status: d.Status, CreatedAt: d.CreatedAt,
			}
			if d.State == webhook.Pending {
				shown.NextAttemptAt = d.NextAttemptAt
			}
			return shown
		}),
	}
}
