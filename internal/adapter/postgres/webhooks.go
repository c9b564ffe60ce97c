package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/webhook"
)

// CreateWebhook implements webhook.Store.
func (db *DB) CreateWebhook(ctx context.Context, owner account.ID, hook webhook.Webhook) (webhook.Webhook, error) {
	var row query.Webhook
	err := db.inTx(ctx, owner, func(ctx context.Context, tx transaction) (err error) {
		if _, err := tx.AccountLock(ctx, owner); err != nil { // so that the count holds until the commit
			return err
		}
		row, err = tx.WebhookInsert(ctx, query.WebhookInsertParams{
			AccountID: owner, ID: hook.ID, Events: recast[string](hook.Events), Format: string(hook.Format), Sealed: hook.Sealed,
			Shared: hook.Shared, Most: webhook.MaxWebhooks,
		})
		if errors.Is(err, pgx.ErrNoRows) {
			return callbackError{fault.New(fault.Conflict, "The account has %d webhooks, which is the limit. Delete one first.", webhook.MaxWebhooks)}
		}
		return err
	})
	return toWebhook(row), db.translate("account", err)
}

// Webhooks implements webhook.Store.
func (db *DB) Webhooks(ctx context.Context, owner account.ID) ([]webhook.Webhook, error) {
	rows, err := db.as(owner).WebhookList(ctx, owner)
	return mapSlice(rows, toWebhook), db.translate("webhook", err)
}

// Deliveries implements webhook.Store.
func (db *DB) Deliveries(ctx context.Context, owner account.ID, id uuid.UUID, most int) ([]webhook.Delivery, error) {
	rows, err := db.as(owner).DeliveryList(ctx, owner, id, most)
	return mapSlice(rows, toDelivery), db.translate("webhook", err)
}

// DeleteWebhook implements webhook.Store.
func (db *DB) DeleteWebhook(ctx context.Context, owner account.ID, id uuid.UUID) error {
	_, err := db.as(owner).WebhookDelete(ctx, owner, id)
	return db.translate("webhook", err)
}

// WebhookOwners implements webhook.Store.
func (db *DB) WebhookOwners(ctx context.Context) ([]account.ID, error) {
	owners, err := db.before(bySweep).WebhookOwners(ctx)
	return owners, db.translate("webhook", err)
}

// ResealWebhook implements webhook.Store.
func (db *DB) ResealWebhook(ctx context.Context, owner account.ID, id uuid.UUID, sealed []byte) error {
	return db.translate("webhook", db.as(owner).WebhookReseal(ctx, sealed, owner, id))
}

// DueDelivery implements webhook.Store.
func (db *DB) DueDelivery(ctx context.Context, owner account.ID) (delivery webhook.Delivery, isDue bool, err error) {
	next, err := db.as(owner).DeliveryNext(ctx, owner)
	if errors.Is(err, pgx.ErrNoRows) {
		return delivery, false, nil
	}
	return toDelivery(next.Delivery), next.IsDue, db.translate("webhook", err)
}

// SettleDelivery implements webhook.Store.
func (db *DB) SettleDelivery(ctx context.Context, delivery webhook.Delivery, retryIn time.Duration, hold webhook.Hold) error {
	return db.translate("webhook", db.inTx(ctx, delivery.Account, func(ctx context.Context, tx transaction) error {
		if hold != (webhook.Hold{}) {
			if err := tx.WebhookHold(ctx, hold.ForGood, hold.Wait.Seconds(), delivery.Account, delivery.Webhook); err != nil {
				return err
			}
		}
		return tx.DeliverySettle(ctx, query.DeliverySettleParams{
			AccountID: delivery.Account, ID: delivery.ID, State: string(delivery.State), Status: delivery.Status,
			Attempts: delivery.Attempts, Seconds: retryIn.Seconds(),
		})
	}))
}

// DropDelivery implements webhook.Store.
func (db *DB) DropDelivery(ctx context.Context, delivery webhook.Delivery) error {
	return db.translate("webhook", db.as(delivery.Account).DeliveryDelete(ctx, delivery.Account, delivery.ID))
}

// FollowersDue implements webhook.Store.
func (db *DB) FollowersDue(ctx context.Context, age time.Duration, most int) ([]account.ID, error) {
	followers, err := db.before(bySweep).FollowersDue(ctx, age.Seconds(), most)
	return followers, db.translate("webhook", err)
}

// PutFollowedRepositories implements webhook.Store.
func (db *DB) PutFollowedRepositories(ctx context.Context, follower account.ID, ids []int64) error {
	return db.translate("webhook", db.as(follower).FollowerRepositoriesSet(ctx, ids, follower))
}

func toWebhook(row query.Webhook) webhook.Webhook {
	return webhook.Webhook{
		ID: row.ID, Events: recast[plan.EventType](row.Events), Format: webhook.Format(row.Format), Sealed: row.Sealed, CreatedAt: row.CreatedAt.UTC(),
		Disabled: row.Disabled, PausedUntil: row.PausedUntil, Shared: row.Shared,
	}
}

func toDelivery(row query.Delivery) webhook.Delivery {
	return webhook.Delivery{
		ID: row.ID, Webhook: row.WebhookID, Plan: row.PlanID, Account: row.AccountID, Event: plan.EventType(row.Event), Data: []byte(row.Data),
		PlanName: row.PlanName, Repository: row.Repository, By: row.ByLogin, IsOfOthersPlan: row.PlanAccount != nil && *row.PlanAccount != row.AccountID,
		State: webhook.State(row.State), Attempts: row.Attempts, Status: row.Status, CreatedAt: row.CreatedAt.UTC(), NextAttemptAt: row.DueAt.UTC(),
	}
}
