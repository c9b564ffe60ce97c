package webhook

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/task"
)

const (
	// sendsAtOnce is for a replica. An account has one at a time, so a slow receiver holds up only its own.
	sendsAtOnce = 64
	pollEvery   = 500 * time.Millisecond
	// lease is longer than a Poster takes.
	lease = 15 * time.Second
)

// retryPauses come after each attempt that fails. After the last, the delivery has failed.
var retryPauses = []time.Duration{
	2 * time.Second, 15 * time.Second, time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 8 * time.Hour, 12 * time.Hour,
}

// Send works on the deliveries that are due, beside any other replicas, until ctx ends.
func (s *Service) Send(ctx context.Context) {
	var busy []account.ID
	var sending task.Group
	defer func() { _ = sending.Wait() }()
	finished := make(chan account.ID, sendsAtOnce)
	for tick := time.Tick(pollEvery); ; {
		select {
		case owner := <-finished:
			busy = slices.DeleteFunc(busy, func(other account.ID) bool { return other == owner })
		case <-tick:
		case <-ctx.Done():
			return
		}
		due, _ := s.Store.ClaimDeliveries(ctx, busy, sendsAtOnce-len(busy), lease) // readiness reports a database that is down
		for _, delivery := range due {
			busy = append(busy, delivery.Account)
			sending.Go(func() error {
				defer func() { finished <- delivery.Account }()
				if err := task.Do(func() error { return s.attempt(ctx, delivery) }); err != nil && ctx.Err() == nil {
					s.Log.WarnContext(ctx, "a webhook's delivery is left for later", "delivery", delivery.ID, "error", err)
				}
				return nil
			})
		}
	}
}

func (s *Service) attempt(ctx context.Context, delivery Delivery) error {
	hooks, err := s.Store.Webhooks(ctx, delivery.Account)
	at := slices.IndexFunc(hooks, func(hook Webhook) bool { return hook.ID == delivery.Webhook })
	if err != nil || at < 0 {
		return err
	}
	isActive, err := s.Accounts.IsActive(ctx, delivery.Account)
	if err != nil {
		return err
	}
	hook := hooks[at]
	mustStop, pause := hook.Disabled || !isActive, time.Until(hook.PausedUntil)
	if !mustStop && pause <= 0 {
		return s.deliver(ctx, hook, delivery)
	}
	delivery.Attempts-- // claiming it counted one
	if mustStop {
		delivery.State = Failed
	}
	return s.Store.SettleDelivery(ctx, delivery, max(pause, 0))
}

// deliver posts a delivery once, and stores what became of it and what the receiver asked for.
func (s *Service) deliver(ctx context.Context, hook Webhook, delivery Delivery) error {
	status, answer, err := s.post(ctx, hook, delivery)
	hold := holdAskedBy(status, answer)
	var retryIn time.Duration
	delivery.Status = status
	switch {
	case err == nil && status/100 == 2:
		delivery.State = Delivered
	case errors.Is(ctx.Err(), context.Canceled): // the replica is stopping, so another goes on at once
	case delivery.Attempts > len(retryPauses) || hold.ForGood:
		delivery.State = Failed
	default:
		retryIn = max(retryPauses[delivery.Attempts-1], hold.Wait)
	}
	ctx = context.WithoutCancel(ctx)
	if hold != (Hold{}) {
		if err := s.Store.HoldWebhook(ctx, delivery.Account, hook.ID, hold); err != nil {
			return err
		}
	}
	return s.Store.SettleDelivery(ctx, delivery, retryIn)
}

func (s *Service) post(ctx context.Context, hook Webhook, delivery Delivery) (status int, answer http.Header, err error) {
	to, err := s.open(delivery.Account, hook)
	if err != nil {
		return 0, nil, err
	}
	signer, err := standardwebhooks.NewWebhook(to.Secret)
	if err != nil {
		return 0, nil, err
	}
	body, id, now := s.bodyOf(delivery, hook.Format), delivery.ID.String(), time.Now()
	signature, err := signer.Sign(id, now, body)
	if err != nil {
		return 0, nil, err
	}
	header := http.Header{"Content-Type": {"application/json"}}
	header.Set(standardwebhooks.HeaderWebhookID, id)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return s.Poster.Post(ctx, to.URL, header, body)
}
