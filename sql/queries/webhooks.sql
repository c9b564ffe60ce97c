-- name: WebhookInsert :one
INSERT INTO webhooks (account_id, id, events, format, sealed)
SELECT @account_id, @id, @events::text[], @format, @sealed
WHERE (SELECT count(*) FROM webhooks w WHERE w.account_id = @account_id AND w.id <> @id) < @most::integer
ON CONFLICT (account_id, id) DO UPDATE SET id = excluded.id -- a form that was sent again
RETURNING *;

-- name: WebhookList :many
SELECT * FROM webhooks WHERE account_id = @account_id ORDER BY created_at, id;

-- name: WebhookDelete :one
DELETE FROM webhooks WHERE account_id = @account_id AND id = @id RETURNING id;

-- name: WebhookOwners :many
SELECT DISTINCT account_id FROM webhooks;

-- name: WebhookReseal :exec
UPDATE webhooks SET sealed = @sealed WHERE account_id = @account_id AND id = @id;

-- name: WebhookHold :exec
UPDATE webhooks SET disabled = disabled OR @disabled::boolean,
    paused_until = greatest(paused_until, now() + make_interval(secs => sqlc.arg(seconds)::float8))
WHERE account_id = @account_id AND id = @id;

-- name: DeliveriesInsert :execrows
-- The lock keeps a webhook that is being deleted from failing the event's own transaction.
INSERT INTO deliveries (account_id, webhook_id, plan_id, event, data, plan_name, repository, by_login)
SELECT w.account_id, w.id, p.id, @event::text, @data, p.name, p.repository_owner || '/' || p.repository_name, @by_login
FROM webhooks w JOIN plans p ON p.account_id = w.account_id AND p.id = @plan_id
WHERE w.account_id = @account_id AND @event::text = ANY (w.events) AND NOT w.disabled
  AND EXISTS (SELECT FROM accounts a WHERE a.id = @account_id AND a.disabled_at IS NULL AND a.unlisted_at IS NULL)
FOR KEY SHARE OF w;

-- name: DeliveryList :many
SELECT * FROM deliveries WHERE account_id = @account_id AND webhook_id = @webhook_id ORDER BY created_at DESC LIMIT @most::integer;

-- name: DeliveryNext :one
SELECT sqlc.embed(d), (d.due_at <= clock_timestamp())::boolean AS is_due FROM deliveries d
WHERE d.account_id = @account_id AND d.state = 'pending' ORDER BY d.due_at, d.created_at LIMIT 1;

-- name: AccountsWithDueDeliveries :many
SELECT DISTINCT account_id FROM deliveries WHERE state = 'pending' AND due_at <= now();

-- name: DeliverySettle :exec
-- Those that wait for the same pause get the same time, and so keep their order.
UPDATE deliveries d SET state = @state, status = @status, attempts = @attempts,
    due_at = greatest(w.paused_until, CASE WHEN sqlc.arg(seconds)::float8 > 0 THEN now() + make_interval(secs => sqlc.arg(seconds)::float8) ELSE d.due_at END)
FROM webhooks w
WHERE d.account_id = @account_id AND d.id = @id AND d.state = 'pending' AND (w.account_id, w.id) = (d.account_id, d.webhook_id);

-- name: DeliveriesSweep :exec
DELETE FROM deliveries WHERE created_at < now() - make_interval(secs => sqlc.arg(seconds)::float8);
