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
)

const (
	// roundLength is for how long SendDue begins posts, so that accounts take turns.
	roundLength = 3 * time.Second
	// LongestRound is longer than SendDue takes, with a last post that the Poster gives up on.
	LongestRound = 20 * time.Second
)

// retryPauses come after each attempt that fails. After the last, the delivery has failed.
var retryPauses = []time.Duration{
	2 * time.Second, 15 * time.Second, time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 8 * time.Hour, 12 * time.Hour,
}

// SendDue sends an account's deliveries that are due, one at a time and in order. It may return while some still are.
func (s *Service) SendDue(ctx context.Context, owner account.ID) error {
	for began := time.Now(); time.Since(began) < roundLength; {
		delivery, isDue, err := s.Store.DueDelivery(ctx, owner)
		if err != nil || !isDue {
			return err
		}
		if err := s.attempt(ctx, delivery); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) attempt(ctx context.Context, delivery Delivery) error {
	hooks, err := s.Store.Webhooks(ctx, delivery.Account)
	at := slices.IndexFunc(hooks, func(hook Webhook) bool { return hook.ID == delivery.Webhook })
	if err != nil || at < 0 { // one that was just deleted has taken its deliveries along
		return err
	}
	isActive, err := s.Accounts.IsActive(ctx, delivery.Account)
	switch hook := hooks[at]; {
	case err != nil:
		return err
	case hook.Disabled || !isActive:
		delivery.State = Failed
	case !hook.PausedUntil.After(delivery.NextAttemptAt):
		if isAdmitted, err := s.admit(ctx, delivery); !isAdmitted {
			return err
		}
		return s.deliver(ctx, hook, delivery)
	}
	return s.Store.SettleDelivery(ctx, delivery, 0, Hold{})
}

// deliver posts a delivery once, and stores what became of it and what the receiver asked for.
func (s *Service) deliver(ctx context.Context, hook Webhook, delivery Delivery) error {
	status, answer, err := s.post(ctx, hook, delivery)
	hold := holdAskedBy(status, answer)
	var retryIn time.Duration
	delivery.Status = status
	delivery.Attempts++
	switch {
	case err == nil && status/100 == 2:
		delivery.State = Delivered
	case err != nil && errors.Is(ctx.Err(), context.Canceled): // the replica is stopping, so it stays due for another
	case delivery.Attempts > len(retryPauses) || hold.ForGood:
		delivery.State = Failed
	default:
		retryIn = retryPauses[delivery.Attempts-1]
	}
	return s.Store.SettleDelivery(context.WithoutCancel(ctx), delivery, retryIn, hold)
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
