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

-- name: DeliveriesInsert :exec
-- The lock keeps a webhook that is being deleted from failing the event's own transaction.
INSERT INTO deliveries (account_id, webhook_id, plan_id, event, data, plan_name, repository, by_login)
SELECT w.account_id, w.id, p.id, @event::text, @data, p.name, p.repository_owner || '/' || p.repository_name, @by_login
FROM webhooks w JOIN plans p ON p.account_id = w.account_id AND p.id = @plan_id
WHERE w.account_id = @account_id AND @event::text = ANY (w.events) AND NOT w.disabled
  AND EXISTS (SELECT FROM accounts a WHERE a.id = @account_id AND a.disabled_at IS NULL AND a.unlisted_at IS NULL)
FOR KEY SHARE OF w;

-- name: DeliveryList :many
SELECT * FROM deliveries WHERE account_id = @account_id AND webhook_id = @webhook_id ORDER BY created_at DESC LIMIT @most::integer;

-- name: DeliveriesClaim :many
WITH due AS (
    SELECT d.account_id, d.id, d.due_at FROM deliveries d
    WHERE d.state = 'pending' AND d.due_at <= now() AND d.account_id <> ALL (coalesce(@busy::uuid[], '{}'))
    ORDER BY d.due_at LIMIT 200 FOR NO KEY UPDATE SKIP LOCKED
), chosen AS (
    SELECT DISTINCT ON (account_id) account_id, id FROM due ORDER BY account_id, due_at LIMIT @most::integer
)
UPDATE deliveries c SET attempts = c.attempts + 1, due_at = now() + make_interval(secs => sqlc.arg(seconds)::float8)
FROM chosen WHERE (c.account_id, c.id) = (chosen.account_id, chosen.id)
RETURNING c.*;

-- name: DeliverySettle :exec
UPDATE deliveries SET state = @state, status = @status, attempts = @attempts, due_at = now() + make_interval(secs => sqlc.arg(seconds)::float8)
WHERE account_id = @account_id AND id = @id AND state = 'pending';

-- name: DeliveriesSweep :exec
DELETE FROM deliveries WHERE created_at < now() - make_interval(secs => sqlc.arg(seconds)::float8);
