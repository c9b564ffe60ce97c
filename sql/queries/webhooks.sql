-- name: WebhookInsert :one
INSERT INTO webhooks (account_id, id, events, format, sealed, shared)
SELECT @account_id, @id, @events::text[], @format, @sealed, @shared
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
INSERT INTO deliveries (account_id, webhook_id, plan_account, plan_id, event, data, plan_name, repository, by_login)
SELECT w.account_id, w.id, @plan_account::uuid, @plan_id, @event::text, @data, @plan_name, @repository, @by_login
FROM webhooks w
WHERE w.account_id = @account_id AND @event::text = ANY (w.events) AND NOT w.disabled AND (w.shared OR @is_addressed::boolean)
  AND EXISTS (SELECT FROM accounts a WHERE a.id = @account_id AND a.disabled_at IS NULL AND a.unlisted_at IS NULL)
FOR KEY SHARE OF w;

-- name: PlanFollowers :many
-- The other accounts that have a webhook and may have a shared plan: by name or, if it has an audience, as its guests or by its repository.
SELECT c.account_id, c.github_user_id FROM github_connections c
WHERE c.account_id <> @owner AND c.account_id = ANY (ARRAY(
    SELECT named.account_id FROM people n JOIN github_connections named ON named.github_user_id = n.github_user
    WHERE n.account_id = @owner AND n.plan_id = @plan_id
    UNION
    SELECT g.guest_account FROM guests g WHERE @has_audience::boolean AND g.account_id = @owner AND g.plan_id = @plan_id
    UNION
    SELECT s.account_id FROM webhooks s WHERE @has_audience::boolean AND s.shared AND @repository_id::bigint = ANY (s.repositories)
)) AND EXISTS (SELECT FROM webhooks w WHERE w.account_id = c.account_id AND NOT w.disabled AND (w.shared OR c.github_user_id = ANY (@addressed::bigint[])))
ORDER BY c.account_id LIMIT @most::integer;

-- name: FollowersDue :many
SELECT account_id FROM webhooks WHERE shared AND repositories_at < now() - make_interval(secs => sqlc.arg(seconds)::float8)
GROUP BY account_id ORDER BY min(repositories_at) LIMIT @most::integer;

-- name: FollowerRepositoriesSet :exec
UPDATE webhooks SET repositories = coalesce(@repositories::bigint[], repositories), repositories_at = now() WHERE account_id = @account_id AND shared;

-- name: DeliveryDelete :exec
DELETE FROM deliveries WHERE account_id = @account_id AND id = @id;

-- name: DeliveryList :many
-- One about another's plan is tried only after GitHub's yes, and until then it does not show.
SELECT * FROM deliveries WHERE account_id = @account_id AND webhook_id = @webhook_id AND (plan_account = account_id OR attempts > 0)
ORDER BY created_at DESC LIMIT @most::integer;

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
